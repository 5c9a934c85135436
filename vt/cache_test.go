package vt

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/farfield/farfield/internal/glsl"
)

// bring puts a page into the cache after its ancestors, as far as there is room, and reports whether it got in.
func bring(c *cache, p page, claim worth) bool {
	for level := c.top; level >= p.level(); level-- {
		if q := p.above(level); c.find(q) == none {
			if c.frame++; !c.admits(q) || !c.makeRoom(q, claim) {
				return false
			}
			c.fill(q, claim == inView)
		} else if claim == inView {
			c.see(c.find(q))
		}
	}
	return true
}

func TestTheCacheIsAlwaysATreeThatTheTableAgreesWith(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const top = 10 // level 0 is eight windows wide, so pages fight over entries
		c := newCache(rapid.IntRange(top+2, 80).Draw(t, "slots"), top, top-1)
		c.onRemove = func(_ int32, p page) {
			if p.level() >= c.pinned {
				t.Fatalf("a page of level %d was pinned", p.level())
			}
		}
		along := func() int {
			return rapid.IntRange(0, 3).Draw(t, "page") + glsl.TableSide*rapid.IntRange(0, 2).Draw(t, "window")
		}
		for range 60 {
			bring(c, pageAt(0, along(), along()).above(rapid.IntRange(0, 3).Draw(t, "level")), rapid.SampledFrom([]worth{spare, inView}).Draw(t, "claim"))
			c.looks += rapid.Int64Range(0, seenFor).Draw(t, "looks")
			c.surveys++
			c.fade(10 * time.Millisecond)
			filled := 0
			for i, s := range c.slots {
				if s.page == noPage {
					continue
				}
				if filled++; c.find(s.page) != int32(i) || !c.admits(s.page) {
					t.Fatalf("slot %d cannot be found, or has lost its parent", i)
				}
			}
			if filled+len(c.free) != len(c.slots) {
				t.Fatalf("%d filled and %d free of %d", filled, len(c.free), len(c.slots))
			}
			for _, at := range c.table.dirty {
				entry := c.table.entries[at]
				level, x, z := unwrap(int(at), [2]int32{})
				if i := c.table.slot(pageAt(level, x&(glsl.TableSide-1), z&(glsl.TableSide-1))); entry != 0 &&
					(c.slots[i].page.entry() != int(at) || entry != encode(c.slots[i].page, i, c.slots[i].veil)) {
					t.Fatalf("entry %d leads to another page", at)
				}
			}
		}
	})
}

func TestASparePageNeverPushesOutOneInView(t *testing.T) {
	c := newCache(12, 4, 4)
	for x := 0; len(c.free) > 0; x++ {
		bring(c, pageAt(0, x, 0), inView)
	}
	if bring(c, pageAt(0, 15, 15), spare) {
		t.Error("it got in")
	}
	if c.looks += seenFor; !bring(c, pageAt(0, 15, 15), spare) {
		t.Error("it stayed out though the others have left the view")
	}
}

func TestANewPageFadesInOverAFewFrames(t *testing.T) {
	c, p := newCache(8, 2, 2), pageAt(1, 0, 0)
	bring(c, p, inView)
	for want := glsl.FadeSteps - 1; want >= 0; want-- {
		if c.fade(time.Second / 60); int(c.table.entries[p.entry()]>>16&3) != want {
			t.Fatalf("the entry is %#x, and should have %d steps to go", c.table.entries[p.entry()], want)
		}
	}
	if len(c.fading) != 0 {
		t.Error("it is still fading")
	}
}

func TestUnwrapUndoesEntryWithinTheWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		place, within := rapid.Int32Range(1<<20, 1<<23), rapid.IntRange(-glsl.TableSide/2, glsl.TableSide/2-1)
		centre, level := [2]int32{place.Draw(t, "x"), place.Draw(t, "z")}, rapid.IntRange(0, 12).Draw(t, "level")
		p := pageAt(level, int(centre[0]>>level)+within.Draw(t, "east"), int(centre[1]>>level)+within.Draw(t, "south"))
		if got := pageAt(unwrap(p.entry(), centre)); got != p {
			t.Fatalf("%x came back as %x", p, got)
		}
	})
}
