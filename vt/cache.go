package vt

import (
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/glsl"
)

// none is the slot of a page that has none.
const none = -1

// A cache knows which page lives in which slot. It always holds a tree: a page's parent is there too.
type cache struct {
	top    int // the coarsest level
	pinned int // this level and those above it are never replaced
	sudden int // below this level a page lasts only a few frames, so it neither fades in nor is kept
	clocks

	slots  []slot
	links  []link            // by slot
	facets [][4]assets.Facet // likewise
	free   []int32
	root   int32
	fading []fade
	table  table
	hand   int // where the search for a slot goes on

	onRemove func(slot int32, p page)
}

// clocks are the three ways in which the cache counts time.
type clocks struct {
	looks   int64  // results of feedback
	surveys int64  // frames that have had one
	frame   uint64 // the device's
}

// A slot has what a search of the whole cache reads, and its link the rest.
type slot struct {
	page           page
	seen, surveyed int64
	filled         uint64
	children       uint8
	veil           uint8 // the quarters by which its parent still shows through
	outdated       bool  // it is to be composed again
}

type link struct {
	parent int32
	child  [4]int32
}

// A fade is a new page that is taking over from its parent.
type fade struct {
	slot int32
	page page
	left time.Duration
}

// fadeStep is how long each of the steps lasts. At 60 Hz it is a frame; slower frames skip some.
const fadeStep = time.Second / 60

func newCache(slots, top, pinned int) *cache {
	c := &cache{
		top: top, pinned: pinned, root: none, table: newTable(top + 1), clocks: clocks{looks: 1, surveys: 1},
		slots: make([]slot, slots), links: make([]link, slots), facets: make([][4]assets.Facet, slots),
		fading: make([]fade, 0, 1024), onRemove: func(int32, page) {},
	}
	for i := slots - 1; i >= 0; i-- {
		c.slots[i].page = noPage
		c.free = append(c.free, int32(i))
	}
	return c
}

// nearest returns the slot of a page, or else of its nearest ancestor that has one.
func (c *cache) nearest(p page) int32 {
	at := c.root
	for q := p; q.level() < c.top; q = q.parent() {
		if i := c.table.slot(q); i != none && c.slots[i].page == q {
			at = i
			break
		}
	}
	// A page may have lost its entry and not its slot.
	for at != none && c.slots[at].page != p {
		next := c.links[at].child[p.above(c.slots[at].page.level()-1).quarter()]
		if next == none {
			break
		}
		at = next
	}
	return at
}

// find returns the slot of a page, or none.
func (c *cache) find(p page) int32 {
	if i := c.nearest(p); i != none && c.slots[i].page == p {
		return i
	}
	return none
}

// admits reports whether a page can go in now as far as the tree is concerned.
func (c *cache) admits(p page) bool { return p.level() == c.top || c.find(p.parent()) != none }

// see marks a slot's page and its ancestors as in view.
func (c *cache) see(i int32) {
	for ; i != none && c.slots[i].seen != c.looks; i = c.links[i].parent {
		c.slots[i].seen = c.looks
		c.show(i)
	}
}

// spare marks a slot's page and its ancestors as worth keeping if there is room.
func (c *cache) spare(i int32) {
	for ; i != none && c.slots[i].surveyed != c.surveys; i = c.links[i].parent {
		c.slots[i].surveyed = c.surveys
		// It takes its entry back only from nobody: the page that has it may be in view.
		if c.table.slot(c.slots[i].page) == none {
			c.show(i)
		}
	}
}

func (c *cache) show(i int32) { c.table.show(c.slots[i].page, i, c.slots[i].veil) }

// fill puts a page that the cache admits into a free slot, which it returns.
func (c *cache) fill(p page, inView bool) int32 {
	i, parent := c.free[len(c.free)-1], int32(none)
	c.free = c.free[:len(c.free)-1]
	if p.level() == c.top {
		c.root = i
	} else {
		parent = c.find(p.parent())
		c.links[parent].child[p.quarter()] = i
		c.slots[parent].children++
	}
	c.slots[i] = slot{page: p, seen: -seenFor, filled: c.frame}
	c.links[i] = link{parent, [4]int32{none, none, none, none}}
	if p.level() < c.pinned && p.level() >= c.sudden {
		c.slots[i].veil = glsl.FadeSteps - 1
		c.fading = append(c.fading, fade{i, p, glsl.FadeSteps * fadeStep})
	}
	if c.show(i); inView {
		c.see(i)
	} else {
		c.spare(i)
	}
	return i
}

// remove frees a slot, and those of its page's descendants.
func (c *cache) remove(i int32) {
	for _, child := range c.links[i].child {
		if child != none {
			c.remove(child)
		}
	}
	p, parent := c.slots[i].page, c.links[i].parent
	c.table.hide(p, i)
	c.links[parent].child[p.quarter()] = none
	c.slots[parent].children--
	c.slots[i] = slot{page: noPage}
	c.free = append(c.free, i)
	c.onRemove(i, p)
}

// fade lets some time pass for the new pages.
func (c *cache) fade(elapsed time.Duration) {
	kept := c.fading[:0]
	for _, f := range c.fading {
		s := &c.slots[f.slot]
		if s.page != f.page {
			continue
		}
		f.left -= elapsed
		s.veil = uint8(min(max((f.left+fadeStep/2)/fadeStep, 0), glsl.FadeSteps-1))
		if c.table.slot(f.page) == f.slot {
			c.show(f.slot)
		}
		if s.veil > 0 {
			kept = append(kept, f)
		}
	}
	c.fading = kept
}

// centre follows the windows. Now and then it takes the entries from pages that have been left so far behind that their
// tags could be mistaken for those of pages ahead.
func (c *cache) centre(at [2]int32) {
	dx, dz := at[0]-c.table.anchor[0], at[1]-c.table.anchor[1]
	if max(dx, -dx, dz, -dz) <= reach {
		return
	}
	c.table.anchor = at
	for i := range c.slots {
		if p := c.slots[i].page; p != noPage && !c.table.reaches(p) {
			c.table.hide(p, int32(i))
		}
	}
}
