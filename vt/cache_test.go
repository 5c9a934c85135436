package vt

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/farfield/farfield/internal/lru"
	"github.com/farfield/farfield/shaders"
)

const testLevels = 10 // 512 pages across: four windows

func anyPage(t *rapid.T) page {
	level := rapid.IntRange(0, 4).Draw(t, "level")
	// Coordinates a window apart share an entry.
	coordinate := rapid.Custom(func(t *rapid.T) int {
		return (rapid.IntRange(0, 3).Draw(t, "near") + shaders.TableSide*rapid.IntRange(0, 2).Draw(t, "window")) >> level
	})
	return pageAt(level, coordinate.Draw(t, "x"), coordinate.Draw(t, "z"))
}

// look plays one frame: it touches the pages in view and loads the coarsest missing ancestor of each.
func look(t *rapid.T, c *cache, view []page) (loads int) {
	c.frame++
	var missing []page
	for _, p := range view {
		want := noPage
		for ; p.level() <= c.top && !c.touch(p); p = p.parent() {
			want = p
		}
		if want != noPage {
			missing = append(missing, want)
		}
	}
	for _, p := range missing {
		if c.holds(p) || !c.admits(p) {
			continue
		}
		i := c.choose(p)
		if i == lru.None {
			continue
		}
		was := c.slots[i]
		if c.fill(i, p) != noPage {
			if inView := was.used >= c.frame-protectedFrames; was.page.level() >= c.pinned || inView && was.page.level() >= p.level() {
				t.Fatalf("level %d replaced level %d, in view: %v", p.level(), was.page.level(), inView)
			}
		}
		loads++
	}
	return loads
}

func TestCacheKeepsATreeThatTheTableMirrors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newCache(rapid.IntRange(12, 40).Draw(t, "slots"), testLevels, testLevels-2)
		onGPU := map[int]uint32{}
		for range 6 {
			view := rapid.SliceOfN(rapid.Custom(anyPage), 1, 6).Draw(t, "view")
			for range rapid.IntRange(1, 2*protectedFrames).Draw(t, "frames") {
				look(t, c, view)
				c.table.flush(func(entry int, value uint32) bool { onGPU[entry] = value; return true })
			}
			valid := map[[2]uint32]bool{}
			for p, i := range c.byPage {
				if !c.admits(p) {
					t.Fatalf("level %d is there without its parent", p.level())
				}
				valid[[2]uint32{uint32(p.entry()), encode(p, int(i))}] = true
			}
			for entry, value := range onGPU {
				if value != 0 && !valid[[2]uint32{uint32(entry), value}] {
					t.Fatalf("entry %d points at a slot that holds another page", entry)
				}
			}
		}
	})
}

func TestStillViewComesToRestInAnyCache(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newCache(rapid.IntRange(6, 40).Draw(t, "slots"), testLevels, testLevels-1)
		view := rapid.SliceOfN(rapid.Custom(anyPage), 1, 12).Draw(t, "view")
		for range 100 {
			look(t, c, view)
		}
		for range 2 * protectedFrames {
			if loads := look(t, c, view); loads > 0 {
				t.Fatalf("%d loads after 100 still frames", loads)
			}
		}
		for _, p := range view {
			if len(c.free) > 0 && !c.holds(p) {
				t.Fatal("a page is missing though slots are free")
			}
		}
	})
}

func TestFeedbackUnwrapsToThePageThatWasDrawn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		level := rapid.IntRange(0, 12).Draw(t, "level")
		centre := [2]int32{rapid.Int32Range(1<<19, 1<<24).Draw(t, "cx"), rapid.Int32Range(1<<19, 1<<24).Draw(t, "cz")}
		offset := rapid.IntRange(-shaders.TableSide/2, shaders.TableSide/2-1)
		p := pageAt(level, int(centre[0]>>level)+offset.Draw(t, "dx"), int(centre[1]>>level)+offset.Draw(t, "dz"))
		if got := pageAt(unwrap(p.entry(), centre)); got != p {
			t.Fatalf("got %x, want %x", got, p)
		}
	})
}
