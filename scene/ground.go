package scene

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/streamer"
)

// groundPriority puts the ground under the camera before nearly everything else.
const groundPriority = 16

// Ground tells the height of the terrain near one moving point without waiting for the disk. It keeps its own copy of
// a few of the finest tiles, since those that are drawn live on the GPU.
type Ground struct {
	world    *assets.World
	streamer *streamer.Streamer
	index    Index
	kind     streamer.Kind
	tiles    [4]groundTile // a wrapping 2×2 window
}

type groundTile struct {
	id   uint64
	held bool
	assets.Tile
}

// NewGround returns a Ground that knows no height yet.
func NewGround(w *assets.World, s *streamer.Streamer, index Index) *Ground {
	g := &Ground{world: w, streamer: s, index: index}
	g.kind = s.Register("ground", (*groundLoader)(g))
	return g
}

func (g *Ground) slot(a assets.Address) *groundTile { return &g.tiles[a.Z&1*2+a.X&1] }

// Height returns the height in metres at a point within the world. If that is not at hand, it asks for it and says so.
func (g *Ground) Height(x, z float64) (height float64, known bool) {
	w := g.world
	x, z = x/w.Spacing[0], z/w.Spacing[1]
	if inside := x >= 0 && z >= 0 && x < float64(w.Samples[0]-1) && z < float64(w.Samples[1]-1); !inside {
		return 0, false
	}
	a := assets.Address{Table: assets.Tiles, X: int(x) / assets.TileQuads, Z: int(z) / assets.TileQuads}
	if t := g.slot(a); t.held && t.id == block.ID(a) {
		return t.Height(x-float64(a.X*assets.TileQuads), z-float64(a.Z*assets.TileQuads)), true
	}
	if entry, ok := g.index.Locate(a, groundPriority); ok {
		g.streamer.Want(g.kind, block.ItemOf[assets.Tile](block.ID(a), entry.Block, 1), groundPriority)
	}
	return 0, false
}

type groundLoader Ground

func (g *groundLoader) Decode(it streamer.Item, stored, out []byte) error {
	return block.DecodeTile(g.world, it, stored, out)
}

func (g *groundLoader) Integrate(it streamer.Item, data []byte, _ int) streamer.Step {
	t := (*Ground)(g).slot(block.Address(it.ID))
	if t.held {
		g.streamer.Forget(streamer.Key{Kind: g.kind, ID: t.id})
	}
	t.id, t.held, t.Tile = it.ID, true, block.As[assets.Tile](it, data)[0]
	return streamer.Step{Status: streamer.Finished, Cost: block.Cost(len(data))}
}

func (g *groundLoader) Activate(uint64) {}

func (g *groundLoader) Release(uint64) streamer.Step { return block.Done() }

func (g *groundLoader) Describe(id uint64) string { return block.Address(id).String() }
