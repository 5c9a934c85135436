package landcover

import (
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A lattice is a rectangle of the points of a grid that covers the world. Values on it go row by row.
type lattice struct {
	image.Rectangle
	pitch  [2]float64 // metres
	offset float64    // in pitches: 0 for samples, and 0.5 for the centres of texels
}

// latticeOver returns the points of a square grid that are in a rectangle, and one more all round.
func latticeOver(r osm.Rect, pitch float64) lattice {
	down := func(v float64) int { return int(math.Floor(v / pitch)) }
	return lattice{image.Rect(down(r.Low.X), down(r.Low.Z), down(r.High.X)+2, down(r.High.Z)+2), [2]float64{pitch, pitch}, 0}
}

func (g lattice) count() int { return g.Dx() * g.Dy() }

func (g lattice) index(x, z int) int { return (z-g.Min.Y)*g.Dx() + x - g.Min.X }

func (g lattice) point(x, z int) field.Point {
	return field.Point{X: (float64(x) + g.offset) * g.pitch[0], Z: (float64(z) + g.offset) * g.pitch[1]}
}

func (g lattice) box() osm.Rect {
	return osm.Rect{Low: g.point(g.Min.X, g.Min.Y), High: g.point(g.Max.X-1, g.Max.Y-1)}
}

// after returns the first column or row that is not before a coordinate.
func (g lattice) after(metres float64, axis int) int {
	return int(math.Ceil(metres/g.pitch[axis] - g.offset))
}

// nearest returns the index of the point that is nearest to p, which lies in the lattice's box.
func (g lattice) nearest(p field.Point) int {
	return g.index(g.after(p.X-g.pitch[0]/2, 0), g.after(p.Z-g.pitch[1]/2, 1))
}

// within returns the points that are in a rectangle.
func (g lattice) within(r osm.Rect) lattice {
	g.Rectangle = g.Intersect(image.Rect(g.after(r.Low.X, 0), g.after(r.Low.Z, 1), g.after(r.High.X, 0), g.after(r.High.Z, 1)))
	return g
}

// each visits the points of a part of the lattice.
func (g lattice) each(part lattice, visit func(i int, p field.Point)) {
	for z := part.Min.Y; z < part.Max.Y; z++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			visit(g.index(x, z), g.point(x, z))
		}
	}
}

// fill visits the points in an area, by the even-odd rule.
func (g lattice) fill(rings [][]field.Point, visit func(i int)) {
	var crossings []int // the row in the high half, and in the low half the first column beyond the edge
	for _, ring := range rings {
		for k, a := range ring {
			b := ring[(k+1)%len(ring)]
			for z := max(g.after(min(a.Z, b.Z), 1), g.Min.Y); z < min(g.after(max(a.Z, b.Z), 1), g.Max.Y); z++ {
				x := g.after(field.Mix(a.X, b.X, (g.point(0, z).Z-a.Z)/(b.Z-a.Z)), 0)
				crossings = append(crossings, (z-g.Min.Y)<<32|min(max(x-g.Min.X, 0), g.Dx()))
			}
		}
	}
	slices.Sort(crossings)
	for pair := range slices.Chunk(crossings, 2) {
		start := pair[0] >> 32 * g.Dx()
		for x := uint32(pair[0]); x < uint32(pair[1]); x++ {
			visit(start + int(x))
		}
	}
}

// depthIn visits the points within some metres of a feature's box, each with how far it is inside the feature. That is negative outside,
// and limited to the reach either way. A line has a width.
func (g lattice) depthIn(f *osm.Feature, width, reach float64, visit func(i int, metres float64)) {
	lines, half := f.Rings, 0.0
	if f.Line != nil {
		lines, half = [][]field.Point{f.Line}, width/2
	}
	part := g.within(f.Box.Grow(reach + half))
	if part.Empty() {
		return
	}
	depths, near := slices.Repeat([]float64{-reach}, part.count()), part.box().Grow(reach+half)
	for _, line := range lines {
		for k, a := range line {
			b := line[(k+1)%len(line)]
			if box := osm.Around(a, b); a != b && box.Touches(near) && (f.Line == nil || k+1 < len(line)) {
				part.each(part.within(box.Grow(reach+half)), func(i int, p field.Point) {
					if distance, _ := p.ToSegment(a, b); half-distance > depths[i] {
						depths[i] = half - distance
					}
				})
			}
		}
	}
	part.fill(f.Rings, func(i int) { depths[i] = -depths[i] })
	for i, depth := range depths {
		visit(g.index(part.Min.X+i%part.Dx(), part.Min.Y+i/part.Dx()), depth)
	}
}
