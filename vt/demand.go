package vt

import (
	"math"

	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/streamer"
)

const (
	pinnedPriority = 100

	// lookAhead is how far ahead of the motion pages are fetched, in seconds.
	lookAhead = 2
	// guessEvery spreads the guessing over frames. The streamer is patient enough for that.
	guessEvery = 4
	guessShare = 0.1
)

// Prime asks for the pinned pages, and reports whether the waiting for them is over. It fails if the coarsest is lost.
func (t *Texture) Prime() (done bool, err error) {
	done = true
	for level := t.levels - 1; level >= t.cache.pinned; level-- {
		for i := range t.grids[level][0] * t.grids[level][1] {
			p := pageAt(level, i%t.grids[level][0], i/t.grids[level][0])
			if !t.cache.holds(p) && t.wantChain(p, p.level(), pinnedPriority) {
				done = false
			}
		}
	}
	return done, t.o.Streamer.Story(t.key(pageAt(t.levels-1, 0, 0))).Err
}

// Update asks for the pages in view that are missing, and prefetches those that a camera's motion will bring into view.
// Its velocity is in metres a second.
func (t *Texture) Update(camera, velocity [3]float64) {
	turn := int(t.o.Device.Frame() % guessEvery)
	for _, s := range t.feedback.seen {
		// However small a page is on screen, it has some claim.
		priority := 0.2 + 10*s.share
		if !t.cache.holds(s.page) {
			t.wantChain(s.page, s.page.level(), priority)
		}
		if velocity != [3]float64{} && (s.page.x()+2*s.page.z())%guessEvery == turn {
			t.guess(s.page, camera, velocity, priority*guessShare)
		}
	}
}

// wantChain asks for a page's missing ancestors and then for the page. It reports whether the page can still come,
// which it cannot if it or an ancestor is damaged.
func (t *Texture) wantChain(p page, seenLevel int, priority float32) bool {
	if t.cache.touch(p) {
		return true
	}
	if p.level() < t.cache.top && !t.wantChain(p.parent(), seenLevel, priority) || t.o.Streamer.State(t.key(p)) == streamer.Failed {
		return false
	}
	// The last level only sharpens a little; each before it cures a plain blur, and holds up those after it.
	priority *= 0.5 + 1.5*float32(p.level()-seenLevel)
	if entry, ok := t.o.Index.Locate(p.address(), priority); ok {
		t.o.Streamer.Want(t.kind, block.Item(p.id(), entry.Block), priority)
	}
	return true
}

// guess prefetches two successors of a page in view: the one that will lie where it lies now, as seen from the camera,
// and its own children if the camera is closing in on it.
func (t *Texture) guess(p page, camera, velocity [3]float64, priority float32) {
	var shift, now, then [2]float64 // in pages of this level
	for c, middle := range [2]float64{float64(p.x()) + 0.5, float64(p.z()) + 0.5} {
		perMetre := t.perMetre(c) / float64(int(1)<<p.level())
		shift[c] = velocity[2*c] * lookAhead * perMetre
		now[c] = middle - camera[2*c]*perMetre
		then[c] = now[c] - shift[c]
	}
	t.prefetch(p.level(), p.x()+int(math.Round(shift[0])), p.z()+int(math.Round(shift[1])), priority)
	if p.level() > 0 && math.Hypot(then[0], then[1]) < 0.85*math.Hypot(now[0], now[1]) {
		for q := range 4 {
			t.prefetch(p.level()-1, 2*p.x()+q&1, 2*p.z()+q>>1, priority/2)
		}
	}
}

func (t *Texture) prefetch(level, x, z int, priority float32) {
	if p := pageAt(level, x, z); t.exists(level, x, z) && !t.cache.holds(p) {
		if entry, ok := t.o.Index.Locate(p.address(), priority); ok {
			t.o.Streamer.Prefetch(t.kind, block.Item(p.id(), entry.Block), priority)
		}
	}
}
