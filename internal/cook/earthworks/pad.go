package earthworks

import (
	"math"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A Pad is a level piece of ground, such as a building needs. Where pads overlap, the later one counts.
type Pad struct {
	Outline []field.Point // a polygon, each of whose points is different from the next
	// Height is in metres. If it is nil, the pad lies at the mean height of its ground, or as near to that as the roads that meet it allow.
	Height *float64
	// Margin is the metres over which it blends into the ground round it. If it is nil, the pad has banks like a road's.
	Margin *float64
}

type pad struct {
	outline []field.Point
	height  float64
	// blend is the metres from the edge of its shoulder to the natural ground, or 0 if it has banks.
	blend float64
}

func (p *pad) bounds(metres float64) box {
	b := box{p.outline[0], p.outline[0]}
	for _, v := range p.outline {
		b = box{grow(b.low, v, 0).low, grow(b.high, v, 0).high}
	}
	return grow(b.low, b.high, metres)
}

// outside returns the distance from a point to the outline, which is negative within it.
func (p *pad) outside(at field.Point) float64 {
	nearest, sign := math.Inf(1), 1.0
	a := p.outline[len(p.outline)-1]
	for _, b := range p.outline {
		distance, _ := at.ToSegment(a, b)
		nearest = min(nearest, distance)
		if (a.Z > at.Z) != (b.Z > at.Z) && at.X < a.X+(b.X-a.X)*(at.Z-a.Z)/(b.Z-a.Z) {
			sign = -sign
		}
		a = b
	}
	return sign * nearest
}

// meanHeight returns that of the natural ground under the pad, at which as much earth is cut as is filled.
func (p *pad) meanHeight(natural func(field.Point) float64) float64 {
	const side = 16 // samples
	b, sum, count := p.bounds(0), 0.0, 0.0
	for i := range side * side {
		at := field.Point{X: field.Mix(b.low.X, b.high.X, (float64(i%side)+0.5)/side), Z: field.Mix(b.low.Z, b.high.Z, (float64(i/side)+0.5)/side)}
		if p.outside(at) <= 0 {
			sum, count = sum+natural(at), count+1
		}
	}
	if count == 0 { // it is a sliver
		return natural(p.outline[0])
	}
	return sum / count
}
