// Package judge compares a drawn frame with the true ground.
//
// The engine's own error estimates need an independent check. So this package knows nothing of tiles on the GPU,
// patches or morphs: it takes a depth picture, and casts rays against the bilinear surface through the finest heights.
package judge

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/lod"
)

// Ground is the finest level of a world's heights. It reads tiles as they are needed and keeps them all.
type Ground struct {
	world   *assets.World
	columns int
	tiles   []*assets.Tile
	highs   []float32
}

// NewGround reads the index of a world's finest tiles.
func NewGround(w *assets.World) (*Ground, error) {
	columns, rows := w.Grid(assets.Tiles, 0)
	g := &Ground{world: w, columns: columns, tiles: make([]*assets.Tile, columns*rows), highs: make([]float32, columns*rows)}
	for i := range g.highs {
		entry, err := w.Lookup(g.address(i))
		if err != nil {
			return nil, err
		}
		g.highs[i] = entry.High
	}
	return g, nil
}

func (g *Ground) address(i int) assets.Address {
	return assets.Address{Table: assets.Tiles, X: i % g.columns, Z: i / g.columns}
}

func (g *Ground) tile(i int) (_ *assets.Tile, err error) {
	if g.tiles[i] == nil {
		g.tiles[i], err = g.world.ReadTile(g.address(i))
	}
	return g.tiles[i], err
}

// quad returns the quad that holds a point, clamped to the world, and the point's place within it.
func (g *Ground) quad(x, z float64) (column, row int, fx, fz float64) {
	w := g.world
	x, z = min(max(x/w.Spacing[0], 0), float64(w.Samples[0]-1)), min(max(z/w.Spacing[1], 0), float64(w.Samples[1]-1))
	column, row = min(int(x), w.Samples[0]-2), min(int(z), w.Samples[1]-2)
	return column, row, x - float64(column), z - float64(row)
}

// Height returns the height at a point.
func (g *Ground) Height(x, z float64) (float64, error) {
	if g.world.FineLevels > 0 {
		return g.world.Height(x, z)
	}
	column, row, fx, fz := g.quad(x, z)
	tile, err := g.tile(row/assets.TileQuads*g.columns + column/assets.TileQuads)
	if err != nil {
		return 0, err
	}
	return tile.Height(float64(column%assets.TileQuads)+fx, float64(row%assets.TileQuads)+fz), nil
}

// span returns the stretch of a ray that lies over the world and between its lowest and highest ground. It is empty,
// with enter above leave, if there is none.
func (g *Ground) span(v *lod.View, along mgl64.Vec3) (enter, leave float64) {
	from, size, heights := v.Position, g.world.Size(), g.world.Heights
	heights[0] -= v.Drop(max(from[0], size[0]-from[0]), max(from[2], size[1]-from[2]))
	enter, leave = 0, math.Inf(1)
	for c, bounds := range [3][2]float64{{0, size[0]}, {heights[0] - 1, heights[1] + 1}, {0, size[1]}} {
		if along[c] != 0 {
			a, b := (bounds[0]-from[c])/along[c], (bounds[1]-from[c])/along[c]
			enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
		} else if from[c] < bounds[0] || from[c] > bounds[1] {
			return 1, 0
		}
	}
	return enter, leave
}

// hits reports whether a ray from the camera meets the ground from above. A ray that enters below the edge of the world never counts,
// since it sees the terrain from underneath, and any silhouette that it grazed would be taken for a hole.
func (g *Ground) hits(v *lod.View, along mgl64.Vec3) (bool, error) {
	step := min(g.world.Spacing[0], g.world.Spacing[1]) / 2 / along.Len()
	enter, leave := g.span(v, along)
	wasAbove := false
	for next := enter; enter <= leave && next < leave+step; next += step {
		x, y, z := v.Unbend(along.Mul(min(next, leave))).Elem()
		column, row, _, _ := g.quad(x, z)
		if y <= float64(g.highs[row/assets.TileQuads*g.columns+column/assets.TileQuads]) {
			h, err := g.Height(x, z)
			if err != nil {
				return false, err
			}
			if y < h && (wasAbove || enter > 0) {
				return wasAbove, nil
			}
			if y < h {
				continue
			}
		}
		wasAbove = true
	}
	return false, nil
}
