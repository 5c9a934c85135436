package vt

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/streamer"
)

// Kind returns the streamer's number for pages.
func (t *Texture) Kind() streamer.Kind { return t.kind }

// Key returns the streamer's name for a page.
func (t *Texture) Key(a assets.Address) streamer.Key { return t.key(pageOf(a)) }

// Slots returns how many of the cache's slots hold a page, and how many it has.
func (t *Texture) Slots() (filled, all int) { return len(t.cache.byPage), len(t.cache.slots) }

// Slot returns where one of the filled slots lies in the cache, in pages, and whether its page is in view.
func (t *Texture) Slot(i int) (x, y, layer int, inView bool) {
	x, y, layer = place(i)
	return x, y, layer, t.cache.slots[i].used >= t.cache.frame-protectedFrames
}

// Noted returns the page that a pixel's note asks for, and the page that is shown for it now.
func (t *Texture) Noted(note [4]byte, w Window) (wanted, shown assets.Address) {
	p := pageAt(unwrap(pageAt(int(note[2])-1, int(note[0]), int(note[1])).entry(), w.Centre))
	wanted = p.address()
	for p.level() < t.cache.top && !t.cache.holds(p) {
		p = p.parent()
	}
	return wanted, p.address()
}
