package scene

import (
	"iter"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
)

// tilesOf returns the north-west and south-east tiles of a level under a cell.
func (c *Scene) tilesOf(cell *Cell, level int) (first, last assets.Address) {
	x, z := c.corner(cell.key())
	const inside = 1e-6 // tiles share their edges
	first, _, _ = c.world.TileAt(level, x, z)
	last, _, _ = c.world.TileAt(level, x+c.world.CellSize-inside, z+c.world.CellSize-inside)
	return first, last
}

// tilesUnder visits the tiles on which a cell's navigation mesh is built. A fine level has gaps, so it needs level 0 as well.
func (c *Scene) tilesUnder(cell *Cell) iter.Seq[assets.Address] {
	return func(yield func(assets.Address) bool) {
		for level := c.tileLevel; ; level = 0 {
			first, last := c.tilesOf(cell, level)
			for a := first; a.Z <= last.Z; a.Z++ {
				for a.X = first.X; a.X <= last.X; a.X++ {
					if !yield(a) {
						return
					}
				}
			}
			if level >= 0 {
				return
			}
		}
	}
}

// copyHeights returns the heights of a cell's resident tiles, for a worker to read.
func (c *Scene) copyHeights(cell *Cell) func(x, z float64) float64 {
	damaged := func(_, _ float64) float64 { return math.NaN() } // which is not walked on
	heights := c.copyLevel(cell, max(c.tileLevel, 0), damaged)
	if c.tileLevel < 0 {
		heights = c.copyLevel(cell, c.tileLevel, heights)
	}
	return heights
}

// copyLevel is copyHeights for one level. Where that has no tile, the height is elsewhere's.
func (c *Scene) copyLevel(cell *Cell, level int, elsewhere func(x, z float64) float64) func(x, z float64) float64 {
	first, last := c.tilesOf(cell, level)
	across := last.X - first.X + 1
	tiles := make([]*assets.Tile, across*(last.Z-first.Z+1))
	for i := range tiles {
		tiles[i] = &c.ground.coarsest
		if level != c.ground.top {
			tiles[i] = c.ground.tiles.get(block.ID(assets.Address{Table: assets.Tiles, Level: level, X: first.X + i%across, Z: first.Z + i/across}))
		}
	}
	perMetre := [2]float64{math.Ldexp(1/c.world.Spacing[0], -level), math.Ldexp(1/c.world.Spacing[1], -level)}
	return func(x, z float64) float64 {
		u, v := x*perMetre[0]-float64(first.X*assets.TileQuads), z*perMetre[1]-float64(first.Z*assets.TileQuads)
		column, row := min(int(u)/assets.TileQuads, across-1), min(int(v)/assets.TileQuads, last.Z-first.Z)
		if t := tiles[row*across+column]; t != nil {
			return t.Height(u-float64(column*assets.TileQuads), v-float64(row*assets.TileQuads))
		}
		return elsewhere(x, z)
	}
}
