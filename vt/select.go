package vt

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/farfield/farfield/internal/glsl"
)

// Above fastSpeed metres a second, a page outside the visible set is read only if it covers minShare of the picture.
const fastSpeed, minShare = 15, 0.01

// A selector decides which pages the cache holds. From BeginSelect to EndSelect it belongs to the goroutine that selects, and so does
// all that it points to.
type selector struct {
	*pyramid
	cache    *cache
	sources  *sourcePool
	pictures *pictures
	batch    *batch // takes the pages to compose

	frame   uint64 // the device's
	view    View
	centre  [2]int32      // of the page table's windows
	elapsed time.Duration // the length of a frame
	finest  int           // the finest level in use
	reports *reports      // the feedback since the last selection
	covered coverage      // by those reports

	bias     MipBias
	missing  []missingPage // sorted; from the last result and, while the view stands still, the rest of the cycle
	outdated []int32       // slots to compose again, the coarsest last

	requests []request // the missing pages, each once, with all their missing ancestors
	indexOf  []uint16  // by page table entry, an index into requests; valid only where that request has the same page
	loads    []request // those of the baked ones that the streamer must be told of
	sent     *sentRequests
	best     []request // scratch
	needed   float64   // slots that the view would take without the bias
	spare    int       // slots that predicted pages could have
}

// A request is a page that is wanted and not resident.
type request struct {
	page       page
	priority   float32 // on the streamer's scale, and never above its parent's
	visible    bool    // it is in view, and not only predicted
	urgent     bool    // without it the picture is blurred, and not just short of its best
	composable bool    // its ancestor on level 0 is resident, so it can be composed now
	intoSlot   bool    // it is baked, and there is a slot for it
}

func newSelector(y *pyramid, c *cache, sources *sourcePool, own *pictures) selector {
	return selector{
		pyramid: y, cache: c, sources: sources, pictures: own, sent: new(sentRequests),
		requests: make([]request, 0, 2*glsl.FeedbackPages), missing: make([]missingPage, 0, glsl.FeedbackPages), indexOf: make([]uint16, y.entryCount()),
	}
}

// Update selects the pages that the frame wants, and requests the missing baked ones from the streamer. It is BeginSelect, Select
// and EndSelect in one call.
func (t *Texture) Update() {
	if t.BeginSelect(t.view) {
		t.Select()
		t.EndSelect()
	}
}

// BeginSelect starts a selection for a view, which may be that of a later frame. It returns false if nothing has changed, or
// the cache is about to change its size.
//
// The cache is too large to copy for each selection, and a large picture uses thousands of its pages in every frame. So the cache is
// handed over: until EndSelect, selection marks, evicts and inserts pages, and the main loop integrates none.
func (t *Texture) BeginSelect(v View) bool {
	t.quietFrames++
	if t.atRest() || t.sizing.due {
		return false
	}
	if v.predicts() {
		t.cache.predictionClock++
	}
	f, s := &t.feedback, &t.selector
	f.latest, f.selected = f.selected, f.latest
	f.latest.pages, f.latest.replace, f.latest.covered = f.latest.pages[:0], false, noPixels
	s.covered = noPixels
	if v.NoFeedback { // prediction then says which pages are visible
		t.agePages(sampledPixels)
	} else if f.selected.covered != noPixels {
		f.selected.replace = f.selected.replace || t.viewChanged
		t.agePages(f.selected.covered)
	}
	if t.cameraMoved {
		t.cameraMoved = false
		s.bias.ResetDamping()
	}
	s.frame, s.view, s.centre, s.elapsed, s.finest = t.o.Device.Frame(), v, t.window.centre, t.elapsed, t.finest()
	s.reports, s.batch = f.selected, t.composer.batch(t.cache.batch)
	t.selecting, t.selectOnce = true, sync.Once{}
	return true
}

// Select does the selection that BeginSelect has started. It may run on another goroutine, while the main loop calls any
// method but EndSelect and Resize.
func (t *Texture) Select() { t.selectOnce.Do(t.selector.run) }

// awaitSelection lets the main loop use the cache at any time, for what is rare enough to wait. Whichever goroutine gets there first
// selects, so the result does not depend on their timing.
func (t *Texture) awaitSelection() {
	if t.selecting {
		t.Select()
	}
}

// run marks the resident pages that feedback has reported and that geometry predicts, lists the missing ones, and composes what it can.
func (s *selector) run() {
	s.cache.recentre(s.centre)
	s.cache.advanceFades(s.elapsed)
	s.requests = s.requests[:0]
	s.takeReports()
	s.wantMissing()
	s.wantCover()
	if s.view.predicts() {
		s.predict()
	}
	s.adjustBias()
	s.listLoads()
	s.planComposing()
}

// wantMissing requests the pages that feedback has reported and that are not resident.
func (s *selector) wantMissing() {
	v := &s.view
	fast := v.VisibleSet != nil && v.Velocity.Len() >= fastSpeed
	// Feedback comes too late for composed pages that the camera passes quickly, so those are left to prediction.
	finest := min(s.finestLasting(v), 0)
	for _, m := range s.missing {
		p := m.page.ancestor(finest)
		for fast && m.share < minShare && p.level() < s.cache.pinnedFrom && !v.VisibleSet.MayBeVisible(p.ancestor(0).address()) {
			p = p.ancestor(0).parent()
		}
		s.want(request{page: p, priority: 0.1 + 5*m.share, visible: true})
	}
}

// adjustBias sets the mip bias by how many pages are visible, and works out how many slots are left for predicted pages.
func (s *selector) adjustBias() {
	c := s.cache
	needed, spare := c.countSlots()
	for i := range s.requests {
		if s.requests[i].visible {
			needed++
			spare--
		}
	}
	if c.transientBelow > c.bottom { // the slots of pages that a fast camera has just passed are needed in the next frames
		spare -= len(c.slots) / 6
	}
	s.spare, s.needed = spare, float64(needed)*math.Exp2(2*s.bias.levels) // one level coarser takes a quarter of the pages
	if s.view.NoBias {
		s.bias = MipBias{}
	} else if s.covered != noPixels {
		s.bias.Adjust(float64(needed)/float64(len(c.slots)), s.covered == allPixels)
	}
}

// A missingPage is one that feedback has reported and that is not resident.
type missingPage struct {
	page       page
	share      float32 // of the pixels that are not sky
	reportedAt int64   // on the cache's feedback clock
}

// takeReports marks the reported pages that are resident, and lists the others as missing.
func (s *selector) takeReports() {
	r, c := s.reports, s.cache
	if r.replace {
		s.missing = s.missing[:0]
	}
	// A thin sliver of a page is reported once in a cycle. If it were forgotten in between, it would arrive with a low
	// rank and be the first page to be evicted.
	s.missing = slices.DeleteFunc(s.missing, func(m missingPage) bool {
		return c.feedbackClock-m.reportedAt >= visibleFor || c.find(m.page) != none
	})
	if len(r.pages) == 0 {
		return
	}
	for _, reported := range r.pages {
		level, x, z := s.unwrap(int(reported.entry), r.tag.centre)
		if !s.exists(level, x, z) {
			continue
		}
		p := pageAt(level, x, z)
		i := c.nearest(p)
		c.markVisible(i)
		if i == none || c.slots[i].page != p {
			s.missing = append(s.missing, missingPage{p, min(float32(reported.pixels)*r.sharePerPixel, 1), c.feedbackClock})
		}
	}
	// The GPU lists pages in the order in which its threads happened to run, which must not decide anything.
	slices.SortFunc(s.missing, func(a, b missingPage) int {
		return cmp.Or(cmp.Compare(a.page, b.page), cmp.Compare(b.reportedAt, a.reportedAt))
	})
	s.missing = slices.CompactFunc(s.missing, func(a, b missingPage) bool { return a.page == b.page })
}

// want requests a page and its missing ancestors. A page that finds the list full waits for a later frame.
func (s *selector) want(r request) {
	r.page = r.page.ancestor(s.finest)
	resident := s.top + 1 // the level of the nearest resident ancestor
	if i := s.cache.nearest(r.page); i != none {
		resident = s.cache.slots[i].page.level()
		if r.visible {
			s.cache.markVisible(i)
		}
	}
	r.composable = resident <= 0 && r.page.composed()

	// The page itself only sharpens the picture a little. Each ancestor cures a plain blur and holds up its descendants,
	// so it gets a higher priority.
	gain := r.priority * 3
	for ; r.page.level() < resident; r.page = r.page.parent() {
		switch known := s.find(r.page); {
		case known == nil && len(s.requests) < cap(s.requests):
			s.indexOf[s.entry(r.page)] = uint16(len(s.requests))
			s.requests = append(s.requests, r)
		case known == nil:
		case known.priority >= r.priority && (known.visible || !r.visible) && (known.urgent || !r.urgent):
			return
		default:
			known.priority = max(known.priority, r.priority)
			known.visible, known.urgent = known.visible || r.visible, known.urgent || r.urgent
		}
		r.priority, r.urgent = r.priority+gain, r.urgent || r.visible
	}
}

// find returns the request for a page, or nil.
func (s *selector) find(p page) *request {
	if i := int(s.indexOf[s.entry(p)]); i < len(s.requests) && s.requests[i].page == p {
		return &s.requests[i]
	}
	return nil
}
