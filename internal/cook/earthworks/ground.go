package earthworks

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// Ground is a heightmap as a plan shapes it. It implements source.ShapedGround.
type Ground struct {
	Plan    Works
	Natural source.Ground
}

// Heights implements source.Ground.
func (g Ground) Heights(dst []float32, r image.Rectangle) error {
	err := g.Natural.Heights(dst, r)
	if err == nil {
		g.Plan.shapeSamples(dst, nil, 0, r)
	}
	return cmp.Or(err, g.Plan.failure())
}

// Depend implements source.Dependent.
func (g Ground) Depend(h *step.Hasher, r image.Rectangle) {
	source.Depend(h, g.Natural, r)
	area := g.Plan.empty().boxOf(0, r)
	g.Plan.Depend(h, area.low, area.high, 0)
}

// FineLevels implements source.ShapedGround.
func (g Ground) FineLevels() int { return g.Plan.empty().grid.FineLevels }

// MayBeShaped implements source.ShapedGround.
func (g Ground) MayBeShaped(level int, r image.Rectangle) bool {
	return g.Plan.mayShape(g.Plan.empty().boxOf(level, r))
}

// FineHeights implements source.ShapedGround.
func (g Ground) FineHeights(within image.Rectangle) (source.FineHeights, error) {
	p, natural := g.Plan.empty(), make([]float32, within.Dx()*within.Dy())
	err := g.Natural.Heights(natural, within)
	sample := func(column, row int) float64 {
		return max(float64(natural[(row-within.Min.Y)*within.Dx()+column-within.Min.X]), p.water)
	}
	return func(heights, shaped []float32, level int, r image.Rectangle) {
		quad := math.Ldexp(1, level) // in the heightmap's samples
		for z := r.Min.Y; z < r.Max.Y; z++ {
			row, v := field.Split(float64(z) * quad)
			between := func(column int) float64 {
				return bilinear(0, v, func(_, south int) float64 { return sample(column, row+south) })
			}
			var west, east float64
			for x := r.Min.X; x < r.Max.X; x++ {
				column, u := field.Split(float64(x) * quad)
				if u == 0 || x == r.Min.X {
					west, east = between(column), between(min(column+1, within.Max.X-1))
				}
				heights[(z-r.Min.Y)*r.Dx()+x-r.Min.X] = float32(field.Mix(west, east, u))
			}
		}
		clear(shaped[:r.Dx()*r.Dy()])
		g.Plan.shapeSamples(heights, shaped, level, r)
	}, err
}

// pointOf returns where a sample of a level lies. One that two levels share gets the same bits from both.
func (p *Plan) pointOf(level int, sample image.Point) field.Point {
	quad := math.Float64frombits(uint64(1023+level) << 52)
	return field.Point{X: float64(sample.X) * quad * p.grid.Spacing[0], Z: float64(sample.Y) * quad * p.grid.Spacing[1]}
}

func (p *Plan) boxOf(level int, r image.Rectangle) box {
	return box{p.pointOf(level, r.Min), p.pointOf(level, r.Max.Sub(image.Pt(1, 1)))}
}

// ShapeSamples is Shape for a rectangle of the heightmap's samples, row by row.
func (p *Plan) ShapeSamples(heights []float32, r image.Rectangle) { p.shapeSamples(heights, nil, 0, r) }

// shapeSamples turns the natural heights of a rectangle of a level's samples into shaped ones, and notes which in shaped, unless
// that is nil. It goes by small blocks, most of which no road changes, and each of which only a few stretches do.
func (p *Plan) shapeSamples(heights, shaped []float32, level int, r image.Rectangle) {
	p.shapePart(heights, shaped, level, r, r)
}

// shapePart is shapeSamples for a part of r.
func (p *Plan) shapePart(heights, shaped []float32, level int, r, part image.Rectangle) {
	const side = 8 // of a block, in samples
	var few bucket
	var room []pull
	shapeBlock := func(near *bucket, block image.Rectangle) {
		low, high := float32(math.Inf(1)), float32(math.Inf(-1))
		for z := block.Min.Y; z < block.Max.Y; z++ {
			for _, h := range heights[(z-r.Min.Y)*r.Dx()+block.Min.X-r.Min.X:][:block.Dx()] {
				low, high = min(low, h), max(high, h)
			}
		}
		area := p.boxOf(level, block)
		diagonal := area.low.To(area.high)
		if !p.narrow(&few, near, area.low.Step(diagonal, 0.5), diagonal.Length()/2, float64(low), float64(high)) {
			return
		}
		room = slices.Grow(room, len(few.stretches)+len(few.pads))
		for at := block.Min; at.Y < block.Max.Y; at.Y++ {
			for at.X = block.Min.X; at.X < block.Max.X; at.X++ {
				i := (at.Y-r.Min.Y)*r.Dx() + at.X - r.Min.X
				height, share := p.shapeBy(&few, p.pointOf(level, at), float64(heights[i]), room)
				heights[i] = float32(height)
				if shaped != nil {
					shaped[i] = float32(share)
				}
			}
		}
	}
	shapeSquare := func(near *bucket, square image.Point, metres float64) {
		own := image.Rectangle{p.firstSample(level, square, metres), p.firstSample(level, square.Add(image.Pt(1, 1)), metres)}.Intersect(part)
		for z := own.Min.Y; z < own.Max.Y; z += side {
			for x := own.Min.X; x < own.Max.X; x += side {
				shapeBlock(near, image.Rect(x, z, x+side, z+side).Intersect(own))
			}
		}
	}
	p.index.walk(p.boxOf(level, part), func(square image.Point, near *bucket) bool {
		if near.cells == nil {
			shapeSquare(near, square, bucketSide)
			return true
		}
		for i := range p.cellsOf(near, square) {
			shapeSquare(&near.cells.all[i], square.Mul(bucketCells).Add(image.Pt(i%bucketCells, i/bucketCells)), cellSide)
		}
		return true
	})
}

// firstSample returns the north-west sample of a level among those that lie in a square of a grid, or beyond it. side is in metres.
func (p *Plan) firstSample(level int, square image.Point, side float64) image.Point {
	quad := p.pointOf(level, image.Pt(1, 1))
	first := image.Pt(int(float64(square.X)*side/quad.X), int(float64(square.Y)*side/quad.Z))
	at := p.pointOf(level, first)
	if int(at.X/side) < square.X {
		first.X++
	}
	if int(at.Z/side) < square.Y {
		first.Y++
	}
	return first
}
