package render

import (
	"math/rand/v2"
	"testing"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/streamer"
)

// crates are items of one size, so that a shelf has no gaps too small to use.
type crates struct{ shelf }

const crateBytes, cratesPerSlab = gpu.SlabBytes / 16, 14

func (c *crates) Decode(streamer.Item, []byte, []byte) error { return nil }
func (c *crates) Describe(uint64) string                     { return "crate" }

func (c *crates) Integrate(it streamer.Item, data []byte, done int) streamer.Step {
	_, step := c.stock(it.ID, data, done)
	return step
}

// want is a frame's use of some crates. It returns how many are missing.
func (c *crates) want(ids []int) (absent int) {
	c.frame++
	for _, id := range ids {
		if _, ok := c.use(uint64(id)); !ok {
			c.streamer.Want(c.kind, streamer.Item{ID: uint64(id), Decoded: crateBytes}, 1)
			absent++
		}
	}
	c.trim(0)
	return absent
}

func openCrates(g *rig) *crates {
	c := &crates{newShelf(&g.Options, gpu.BufferPoolDesc{Name: "crates", Usage: gpu.Storage})}
	c.kind = g.Streamer.Register("crate", c)
	return c
}

func (c *crates) mustHold(t *testing.T, g *rig, ids []int) {
	t.Helper()
	var absent int
	if !g.rest(func() bool { absent = c.want(ids); return absent > 0 }) {
		t.Fatalf("%d of %d crates never came to a shelf of %d slabs", absent, len(ids), c.slabs)
	}
	if c.pool.Slabs() > c.slabs || c.held != c.pool.Used() || c.order.Len() != len(c.byID) || len(c.byID)+len(c.free) != len(c.slots) {
		t.Fatalf("%d slabs of %d; %d bytes held of %d in use; %d live, %d known and %d free of %d slots",
			c.pool.Slabs(), c.slabs, c.held, c.pool.Used(), c.order.Len(), len(c.byID), len(c.free), len(c.slots))
	}
}

func TestAShelfComesToHoldWhateverFitsAndLeaksNothing(t *testing.T) {
	seeded(t, 8, func(t *testing.T, g *rig, random *rand.Rand) {
		c := openCrates(g)
		for range 12 {
			c.setLimit(1 + random.IntN(4))
			ids := random.Perm(80)[:random.IntN(cratesPerSlab*c.slabs+1)]
			if random.IntN(2) == 0 {
				c.mustHold(t, g, ids)
				continue
			}
			for range random.IntN(6) { // and then leave it half done
				g.step(func() { c.want(ids) })
			}
		}
	})
}

func TestAShelfLeftWithOnlyItsLastSlabStillTakesItems(t *testing.T) {
	g := openRig(t)
	c := openCrates(g)
	c.setLimit(2)
	ids := rand.New(rand.NewPCG(1, 0)).Perm(2 * cratesPerSlab)
	c.mustHold(t, g, ids)
	var kept []int
	for _, id := range ids {
		if c.slots[c.byID[uint64(id)]].bytes.Slab == 0 {
			c.drop(uint64(id))
		} else {
			kept = append(kept, id)
		}
	}
	c.mustHold(t, g, kept)
	c.setLimit(1)
	c.mustHold(t, g, append(kept, 100))
}

func TestAShelfWhoseGapsAreTooSmallAsksForLessDetail(t *testing.T) {
	g := openRig(t)
	c := openCrates(g)
	c.setLimit(1)
	ids := rand.New(rand.NewPCG(1, 0)).Perm(cratesPerSlab)
	c.mustHold(t, g, ids)
	var kept []int
	for _, id := range ids {
		if c.slots[c.byID[uint64(id)]].bytes.Offset/crateBytes%2 == 0 {
			c.drop(uint64(id))
		} else {
			kept = append(kept, id)
		}
	}
	for _, large := range []bool{false, true} {
		for range 100 {
			g.step(func() {
				if c.want(kept); large {
					g.Streamer.Want(c.kind, streamer.Item{ID: 100, Decoded: 4 * crateBytes}, 1)
				}
				c.relax()
			})
		}
		if (c.relaxed > 1) != large {
			t.Errorf("half full, and asked for an item larger than any gap (%v), the shelf has relaxed by %g", large, c.relaxed)
		}
	}
}

func TestAShelfComesToRestWhenOneStepOfDetailOverfillsIt(t *testing.T) {
	g := openRig(t)
	c := openCrates(g)
	c.setLimit(1)
	ids, lastChange := rand.New(rand.NewPCG(1, 0)).Perm(cratesPerSlab), 0
	for frame := range 400 {
		g.step(func() {
			wanted := ids
			if c.relaxed > 1.1 {
				wanted = ids[:cratesPerSlab/2]
			}
			if c.want(wanted); c.relax() {
				lastChange = frame
			}
		})
	}
	if c.relaxed <= 1.1 || lastChange > 200 {
		t.Errorf("the shelf has relaxed by %g, and last changed that in frame %d", c.relaxed, lastChange)
	}
}
