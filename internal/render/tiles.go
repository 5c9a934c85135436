package render

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/streamer"
)

const tileBytes = 4 * assets.TileSamples * assets.TileSamples

// tiles keeps height tiles on the GPU, and what selection must know of them on the CPU.
type tiles struct {
	shelf
	world  *assets.World
	index  Index
	bounds []*lod.Tile // by slot

	// weight scales the priority of the tiles asked for; with 0 none is.
	weight float32

	// relaxed is the factor by which the allowed error has been raised, so that the tiles in use fit.
	relaxed float32
	inUse   int64 // distinct tiles since the count began
	since   int64 // frame
}

func (t *tiles) open(o *Options, layout *gpu.SetLayout) {
	t.shelf = newShelf(o, gpu.BufferPoolDesc{Name: PoolTiles, Usage: gpu.Storage, Layout: layout})
	t.world, t.index, t.relaxed = o.World, o.Index, 1
	t.kind = o.Streamer.Register("tile", t)
	o.Streamer.Pin(t.key(t.top()))
}

func (t *tiles) top() assets.Address {
	return assets.Address{Table: assets.Tiles, Level: t.world.Levels(assets.Tiles) - 1}
}

func (t *tiles) key(a assets.Address) streamer.Key {
	return streamer.Key{Kind: t.kind, ID: block.ID(a)}
}

// Tile implements lod.Tiles.
func (t *tiles) Tile(level, x, z int, overshoot float32) *lod.Tile {
	a := assets.Address{Table: assets.Tiles, Level: level, X: x, Z: z}
	id := block.ID(a)
	if slot, ok := t.byID[id]; ok && t.slots[slot].live {
		if t.slots[slot].used < t.since {
			t.inUse++
		}
		t.touch(slot)
		return t.bounds[slot]
	}
	if priority := t.weight * min(overshoot, 16); priority > 0 {
		if entry, ok := t.index.Locate(a, priority); ok {
			t.streamer.Want(t.kind, block.ItemOf[assets.Tile](id, entry.Block, 1), priority)
		}
	}
	return nil
}

// relax trades accuracy for memory, a little at a time, and reports whether it changed anything. The gap between its
// two thresholds is what lets a still camera come to rest.
func (t *tiles) relax() bool {
	t.trim(2 * surveyFrames)
	if t.frame < t.since+surveyFrames {
		return false
	}
	share, was := float32(t.inUse*tileBytes)/float32(t.room()), t.relaxed
	if share > 0.97 {
		t.relaxed *= 1.15
	} else if share < 0.7 {
		t.relaxed = max(t.relaxed/1.05, 1)
	}
	t.inUse, t.since = 0, t.frame+1
	return t.relaxed != was
}

// Decode implements streamer.Client.
func (t *tiles) Decode(it streamer.Item, stored, out []byte) error {
	return block.DecodeTile(t.world, it, stored, out)
}

// Integrate implements streamer.Client.
func (t *tiles) Integrate(it streamer.Item, data []byte, done int) streamer.Step {
	tile := &block.As[assets.Tile](it, data)[0]
	slot, step := t.stock(it.ID, block.Bytes(tile.Heights[:]), done)
	if step.Status != streamer.Finished {
		return step
	}
	for len(t.bounds) <= slot {
		batch := make([]lod.Tile, 64)
		for i := range batch {
			t.bounds = append(t.bounds, &batch[i])
		}
	}
	to, bytes := t.bounds[slot], t.slots[slot].bytes
	for i, p := range &tile.Patches {
		to.Patches[i] = lod.Bounds(p)
	}
	for i, p := range &tile.Children {
		to.Children[i] = lod.Bounds(p)
	}
	to.Handle = uint64(bytes.Slab)<<32 | uint64(bytes.Offset/4)
	return step
}

// Describe implements streamer.Client.
func (t *tiles) Describe(id uint64) string { return block.Address(id).String() }
