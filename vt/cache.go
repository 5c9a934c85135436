package vt

import (
	"github.com/farfield/farfield/internal/lru"
	"github.com/farfield/farfield/shaders"
)

// protectedFrames is how long a page counts as in view after feedback last named it: a whole cycle of the jitter, in
// which every pixel is asked once, and the frames whose feedback is still on its way.
const protectedFrames = shaders.FeedbackStride*shaders.FeedbackStride + 4

// A cache decides which page lives in which slot. It always holds a tree: a page's parent is there too.
type cache struct {
	top    int // the coarsest level
	pinned int // this level and those above it are never replaced
	frame  int64

	slots  []slot
	free   []int32
	byPage map[page]int32
	order  lru.List // of the slots that may be replaced
	table  table
}

type slot struct {
	page     page
	parent   int32 // lru.None on the top level
	children int32
	used     int64 // frame
	filled   int64
}

func newCache(slots, levels, pinned int) *cache {
	c := &cache{
		top: levels - 1, pinned: pinned, table: newTable(levels),
		slots: make([]slot, slots), byPage: make(map[page]int32, 2*slots),
	}
	for i := slots - 1; i >= 0; i-- {
		c.slots[i].page = noPage
		c.free = append(c.free, int32(i))
		c.order.Touch(i) // grows the list now rather than in flight
		c.order.Remove(i)
	}
	return c
}

func (c *cache) holds(p page) bool {
	_, ok := c.byPage[p]
	return ok
}

// touch marks a page and its ancestors as in view, and reports whether the page is there.
func (c *cache) touch(p page) bool {
	i, ok := c.byPage[p]
	if ok {
		c.touchSlot(i)
	}
	return ok
}

func (c *cache) touchSlot(i int32) {
	for ; i != lru.None && c.slots[i].used != c.frame; i = c.slots[i].parent {
		s := &c.slots[i]
		s.used = c.frame
		if s.page.level() < c.pinned {
			c.order.Touch(int(i))
		}
		c.table.show(s.page, int(i))
	}
}

// choose returns the slot that a page should go into, or lru.None if nothing there is worth less.
func (c *cache) choose(p page) int {
	if len(c.free) > 0 {
		return int(c.free[len(c.free)-1])
	}
	finest, parent := lru.None, p.parent()
	for i := c.order.Oldest(); i != lru.None; i = c.order.Next(i) {
		s := &c.slots[i]
		switch {
		// Two copies into one slot in one frame would have no order.
		case s.children > 0 || s.page == parent || s.filled == c.frame:
		case s.used < c.frame-protectedFrames:
			return i
		// All that is left is in view. Only a strictly finer page gives way, so a full cache comes to rest.
		case s.page.level() < p.level() && (finest == lru.None || s.page.level() < c.slots[finest].page.level()):
			finest = i
		}
	}
	return finest
}

// fill puts a page, whose parent must be there, into the slot that choose gave. It returns the page that it replaced.
func (c *cache) fill(i int, p page) (replaced page) {
	if replaced = c.slots[i].page; replaced != noPage {
		c.remove(i)
	}
	c.free = c.free[:len(c.free)-1]
	parent := int32(lru.None)
	if p.level() < c.top {
		parent = c.byPage[p.parent()]
		c.slots[parent].children++
	}
	c.slots[i] = slot{page: p, parent: parent, used: c.frame - 1, filled: c.frame}
	c.byPage[p] = int32(i)
	c.touchSlot(int32(i))
	return replaced
}

func (c *cache) remove(i int) {
	s := &c.slots[i]
	c.table.hide(s.page, i)
	c.order.Remove(i)
	delete(c.byPage, s.page)
	if s.parent != lru.None {
		c.slots[s.parent].children--
	}
	s.page = noPage
	c.free = append(c.free, int32(i))
}

// admits reports whether a page can go in now as far as the tree is concerned.
func (c *cache) admits(p page) bool { return p.level() == c.top || c.holds(p.parent()) }
