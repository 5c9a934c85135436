package scene

import (
	"cmp"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/streamer"
)

const (
	// groundPriority ranks heights that have been asked for above most of what is in view.
	groundPriority = 16
	// underfootPriority puts the heights that a walker or an edit waits for before everything else.
	underfootPriority = 2 * streamer.Critical
)

// ground tells the height of the terrain without waiting for the disk. It keeps its own copy of the tiles in use,
// since those that are drawn live on the GPU. The coarsest is always there, so there is ground everywhere.
type ground struct {
	scene    *Scene
	world    *assets.World
	tiles    cache[assets.Tile]
	top      int // level
	coarsest assets.Tile
	water    float64 // metres
}

func (g *ground) open(c *Scene) {
	w := c.world
	g.scene, g.world, g.top, g.water = c, w, w.Levels(assets.Tiles)-1, math.Inf(-1)
	if w.Water != nil {
		g.water = *w.Water + 0.02 // above the rounding of heights
	}
	g.tiles.decode = func(it streamer.Item, stored, out []byte) error { return block.DecodeTile(w, it, stored, out, false) }
	g.tiles.describe = func(id uint64) string { return block.Address(id).String() }
	g.tiles.item = func(id uint64, b assets.Block) streamer.Item { return block.ItemOf[assets.Tile](id, b, 1) }
	g.tiles.open(c, "ground")
}

func (g *ground) readCoarsest() {
	w := g.world
	entry, err := w.Lookup(assets.Address{Table: assets.Tiles, Level: g.top})
	var raw []byte
	if err == nil {
		raw, err = w.Read(entry.Block)
	}
	if err != nil || w.DecodeTile(&g.coarsest, raw) != nil { // whoever draws it will say so
		for i := range g.coarsest.Heights {
			g.coarsest.Heights[i] = float32(w.Heights[1])
		}
	}
}

// height returns the height at a point from the finest tile in RAM.
func (g *ground) height(x, z float64) float64 {
	for level := -g.world.FineLevels; level < g.top; level = max(level+1, 0) {
		a, quadX, quadZ := g.world.TileAt(level, x, z)
		if t := g.tiles.get(block.ID(a)); t != nil {
			return t.Height(quadX, quadZ)
		}
	}
	_, quadX, quadZ := g.world.TileAt(g.top, x, z)
	return g.coarsest.Height(quadX, quadZ)
}

// tile returns a tile, or requests it. One that cannot be read, or that a fine level leaves out, is nil and settled.
func (g *ground) tile(a assets.Address, priority float32) (t *assets.Tile, settled bool) {
	if a.Level == g.top {
		return &g.coarsest, true
	}
	if t := g.tiles.get(block.ID(a)); t != nil {
		return t, true
	}
	entry, known := g.scene.index.Locate(a, priority)
	if !known {
		return nil, g.scene.index.Err(a) != nil
	}
	if a.Level < 0 && entry.Size == 0 {
		return nil, true
	}
	return nil, g.tiles.want(g.tiles.item(block.ID(a), entry.Block), priority)
}

// want requests the finest heights at a point, and reports whether they are as fine as they will get.
func (g *ground) want(x, z float64, priority float32) bool {
	fine := true
	if g.world.FineLevels > 0 { // level 0 is requested too, without waiting to learn whether there is a fine tile
		a, _, _ := g.world.TileAt(-g.world.FineLevels, x, z)
		_, fine = g.tile(a, priority)
	}
	for level := 0; ; level++ {
		a, _, _ := g.world.TileAt(level, x, z)
		if t, settled := g.tile(a, priority); t != nil || !settled {
			return settled && fine
		}
	}
}

// err returns why the finest heights at a point cannot be loaded, or nil if they have not failed.
func (g *ground) err(x, z float64) error {
	a, _, _ := g.world.TileAt(0, x, z)
	fine, _, _ := g.world.TileAt(-g.world.FineLevels, x, z)
	return cmp.Or(g.tiles.Err(block.ID(a)), g.scene.index.Err(a), g.tiles.Err(block.ID(fine)), g.scene.index.Err(fine))
}

// Ground is collide.Terrain. Neither water nor what is beyond the world's edge can be walked onto.
func (g *ground) Ground(x, z float64) (height float64, dry bool) {
	height = g.height(x, z)
	return height, height > g.water && g.scene.inside(x, z)
}

// Ground returns the height in metres at a point within the world. If that is not in RAM, it requests it and says so.
func (c *Scene) Ground(x, z float64) (height float64, known bool) {
	if !c.inside(x, z) || !c.ground.want(x, z, groundPriority) {
		return 0, false
	}
	return c.ground.height(x, z), true
}
