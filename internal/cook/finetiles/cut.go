// Package finetiles makes the tiles below level 0, where roads and pads shape the ground.
//
// It descends the quadtree as far as the source may have shaped anything, and keeps a finest tile if that differs from the surface
// of level 0. A coarser tile is kept if one beneath it is.
package finetiles

import (
	"image"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
)

const (
	// Side is that of a tile of level -1, in the heightmap's quads. Cut makes one of those at a time.
	Side = assets.TileQuads / 2
	// SummarySide is the same in patches of level 0.
	SummarySide = Side / assets.PatchQuads
)

// Reads returns the heightmap's samples that Cut reads for a tile. They may reach beyond the world.
func Reads(x, z int) image.Rectangle {
	return image.Rect(0, 0, Side+1, Side+1).Add(image.Pt(x, z).Mul(Side)).Inset(-2)
}

// A Summary says what lies beneath each patch of level 0 over a tile of level -1, row by row.
type Summary [SummarySide * SummarySide]Beneath

// A Put takes a finished tile, as assets.Writer.PutTile does.
type Put func(level, x, z int, tile *assets.QuantisedTile) error

// Any reports whether there may be a tile at a place on level -1. It is quick.
func Any(ground source.Ground, x, z int) bool {
	shaped, ok := ground.(source.ShapedGround)
	return ok && shaped.FineLevels() > 0 && shaped.MayBeShaped(-1, verticesOf(x, z))
}

// Cut makes a tile of level -1 and all beneath it. The summary is nil if there is no need for any.
func Cut(ground source.Ground, info *assets.Info, x, z int, put Put) (*Summary, error) {
	if !Any(ground, x, z) {
		return nil, nil
	}
	c := cutter{ground: ground.(source.ShapedGround), info: info, put: put, floor: math.MinInt32}
	if info.Water != nil {
		c.floor = c.steps(*info.Water)
	}
	c.area = Reads(x, z).Intersect(image.Rectangle{Max: image.Pt(info.Samples[0], info.Samples[1])})
	metres := make([]float32, c.area.Dx()*c.area.Dy())
	if err := ground.Heights(metres, c.area); err != nil {
		return nil, err
	}
	for _, h := range metres {
		c.coarse = append(c.coarse, max(c.steps(float64(h)), c.floor))
	}
	c.fine, c.err = c.ground.FineHeights(c.area)
	if c.err != nil {
		return nil, c.err
	}
	top := c.cut(-1, x, z)
	if top == nil {
		return nil, c.err
	}
	under := new(Summary)
	for i := range under {
		under[i], _ = beneath(&[4]*tile{top}, i/SummarySide*assets.TilePatches+i%SummarySide)
	}
	return under, c.err
}

func verticesOf(x, z int) image.Rectangle {
	return image.Rect(0, 0, assets.TileQuads+1, assets.TileQuads+1).Add(image.Pt(x, z).Mul(assets.TileQuads))
}

// A cutter works on one tile of level -1.
type cutter struct {
	ground source.ShapedGround
	info   *assets.Info
	put    Put
	err    error // the first
	floor  int32 // the water's level, in steps

	area   image.Rectangle
	coarse []int32 // the samples of level 0 in area, in steps
	fine   source.FineHeights

	// These are of the tile that was sampled last.
	sampled [samples]int32
	shaped  [samples]float32
	// The source gives only the part that lies in the world.
	metres, shares [samples]float32
}

const samples = assets.TileSamples * assets.TileSamples

// A tile is a finished one, with what its parent needs to know.
type tile struct {
	assets.QuantisedTile
	measures [patches]measure
}

// steps rounds a height as the cooker does.
func (c *cutter) steps(metres float64) int32 {
	return int32(math.RoundToEven((metres - c.info.HeightBase) / c.info.HeightStep))
}

// coarseAt returns a sample of level 0. Beyond the world, the edge repeats.
func (c *cutter) coarseAt(column, row int) int32 {
	column, row = min(max(column, c.area.Min.X), c.area.Max.X-1), min(max(row, c.area.Min.Y), c.area.Max.Y-1)
	return c.coarse[(row-c.area.Min.Y)*c.area.Dx()+column-c.area.Min.X]
}

func (c *cutter) cutChildren(level, x, z int) (children [4]*tile, found bool) {
	for q := range children {
		children[q] = c.cut(level-1, 2*x+q%2, 2*z+q/2)
		found = found || children[q] != nil
	}
	return children, found
}

// cut makes a tile and those beneath it. It returns nil if there is no need for one.
func (c *cutter) cut(level, x, z int) *tile {
	if columns, rows := c.info.Grid(assets.Tiles, level); x >= columns || z >= rows || c.err != nil || !c.ground.MayBeShaped(level, verticesOf(x, z)) {
		return nil
	}
	var children [4]*tile
	var needed bool
	finest := level == -c.info.FineLevels
	if finest {
		needed = c.sample(level, x, z)
	} else if children, needed = c.cutChildren(level, x, z); needed {
		c.sample(level, x, z)
	}
	if !needed {
		return nil
	}
	t := new(tile)
	t.Steps = c.sampled
	if finest {
		c.findSlopes(t, level, x, z)
	} else {
		averageSlopes(&t.Slopes, &children)
	}
	if finest && t.Slopes == (assets.SlopeChanges{}) && t.isLevel0(level) { // as in the middle of a large pad
		return nil
	}
	t.measure(c.info, &children)
	if c.err == nil {
		c.err = c.put(level, x, z, &t.QuantisedTile)
	}
	return t
}

// sample fills in c.sampled and c.shaped for a tile, and reports whether any of it is shaped.
func (c *cutter) sample(level, x, z int) (shaped bool) {
	all := verticesOf(x, z).Inset(-1)
	r := all.Intersect(image.Rect(0, 0, (c.info.Samples[0]-1)<<-level+1, (c.info.Samples[1]-1)<<-level+1))
	c.fine(c.metres[:], c.shares[:], level, r)
	for _, share := range c.shares[:r.Dx()*r.Dy()] {
		shaped = shaped || share > 0
	}
	if !shaped && level == -c.info.FineLevels {
		return false
	}
	between := 1<<-level - 1
	for j := range assets.TileSamples {
		row := min(max(all.Min.Y+j, r.Min.Y), r.Max.Y-1)
		for i := range assets.TileSamples {
			column := min(max(all.Min.X+i, r.Min.X), r.Max.X-1)
			from, to := (row-r.Min.Y)*r.Dx()+column-r.Min.X, j*assets.TileSamples+i
			c.sampled[to], c.shaped[to] = max(c.steps(float64(c.metres[from])), c.floor), c.shares[from]
			if (column|row)&between == 0 { // the terrain is watertight only if this has the same bits on every level
				c.sampled[to] = c.coarseAt(column>>-level, row>>-level)
			}
		}
	}
	return shaped
}

// isLevel0 reports whether a tile is the surface of level 0, but for rounding. The vertex shader then draws that very surface
// in the tiles above and beside it: see assets.FineTolerance.
func (t *tile) isLevel0(level int) bool {
	const rounding = 1.25 // steps
	for z := range assets.TileQuads + 1 {
		for x := range assets.TileQuads + 1 {
			if math.Abs(float64(t.at(x, z))-t.interpolate(x, z, -level)) > rounding {
				return false
			}
		}
	}
	return true
}

// at returns the height of a vertex, in steps.
func (t *tile) at(x, z int) int32 { return t.Steps[(z+1)*assets.TileSamples+x+1] }

// interpolate returns the height at a vertex of the surface through every 2^skip-th one, in steps.
func (t *tile) interpolate(x, z, skip int) float64 {
	side := 1 << skip
	west, north := min(x&-side, assets.TileQuads-side), min(z&-side, assets.TileQuads-side)
	u, v := float64(x-west)/float64(side), float64(z-north)/float64(side)
	upper := float64(t.at(west, north))*(1-u) + float64(t.at(west+side, north))*u
	lower := float64(t.at(west, north+side))*(1-u) + float64(t.at(west+side, north+side))*u
	return upper*(1-v) + lower*v
}
