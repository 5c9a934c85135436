package cook

import (
	"image"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/srgb"
)

// The markings of a SurfaceRoad, in metres. The GPU draws the same into composed levels, and those must average to the
// baked ones, so decals are painted here by exact coverage and as light.
const (
	lineWidth    = 0.15
	edgeLine     = 0.35 // from the road's edge to the middle of its line
	dashLength   = 4
	dashPeriod   = 12
	markingLight = 0.6 * 65535
)

// A stencil gathers the cover of a road before it is painted, once: its stretches overlap at every bend.
type stencil struct {
	texels [pageTexels * pageTexels]struct {
		cover, marked float32
		distance      float32 // metres to the middle of the stretch that gave these
	}
	touched image.Rectangle
}

// paint lays the decals of a page over its colours.
func (index *decalIndex) paint(s *stencil, colour [][3]uint8, p *plot) {
	list := index.byPage[p.Min.Div(pageTexels)]
	texel := [2]float64{index.page[0] / pageTexels, index.page[1] / pageTexels}
	for k, i := range list {
		d := &index.all[i]
		s.cut(d, p.Rectangle, texel)
		if k+1 < len(list) {
			if next := &index.all[list[k+1]]; !d.Square && !next.Square && next.Surface == d.Surface && next.Colour == d.Colour && next.HalfWidth == d.HalfWidth {
				continue
			}
		}
		s.spray(colour, p.Dx(), d.Colour)
	}
}

// cut adds a stretch to the stencil of the texels in r.
func (s *stencil) cut(d *source.Decal, r image.Rectangle, texel [2]float64) {
	length := math.Hypot(d.To[0]-d.From[0], d.To[1]-d.From[1])
	ux, uz := (d.To[0]-d.From[0])/length, (d.To[1]-d.From[1])/length
	lengthwise, crosswise := newShadow(ux*texel[0], uz*texel[1]), newShadow(uz*texel[0], ux*texel[1])
	span := func(axis, from, to int) (first, end int) {
		at := func(metres float64) int { return int(min(max(metres/texel[axis], float64(from)), float64(to))) - from }
		return at(min(d.From[axis], d.To[axis]) - d.HalfWidth), at(max(d.From[axis], d.To[axis]) + d.HalfWidth + texel[axis])
	}
	var box image.Rectangle
	box.Min.X, box.Max.X = span(0, r.Min.X, r.Max.X)
	box.Min.Y, box.Max.Y = span(1, r.Min.Y, r.Max.Y)
	s.touched = s.touched.Union(box)
	for z := box.Min.Y; z < box.Max.Y; z++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			dx, dz := (float64(r.Min.X+x)+0.5)*texel[0]-d.From[0], (float64(r.Min.Y+z)+0.5)*texel[1]-d.From[1]
			along, distance, cover := dx*ux+dz*uz, math.Abs(dx*uz-dz*ux), 1.0
			if d.Square {
				cover = lengthwise.within(along-length/2, length/2)
			} else if beyond := max(-along, along-length); beyond > 0 {
				distance = math.Hypot(distance, beyond)
			}
			t := &s.texels[z*pageTexels+x]
			if cover *= crosswise.within(distance, d.HalfWidth); cover <= 0 || t.cover > 0 && float32(distance) >= t.distance {
				continue
			}
			t.cover, t.marked, t.distance = float32(cover), 0, float32(distance)
			if d.Surface == assets.SurfaceRoad {
				edge := d.HalfWidth - edgeLine
				marked := crosswise.within(distance-edge, lineWidth/2) + crosswise.within(distance+edge, lineWidth/2) +
					crosswise.within(distance, lineWidth/2)*dashes(d.Along+along, lengthwise.wide)
				t.marked = float32(min(marked, cover))
			}
		}
	}
}

// spray paints through the stencil, and wipes it.
func (s *stencil) spray(colour [][3]uint8, width int, paint [3]uint8) {
	for z := s.touched.Min.Y; z < s.touched.Max.Y; z++ {
		for x := s.touched.Min.X; x < s.touched.Max.X; x++ {
			t, c := &s.texels[z*pageTexels+x], &colour[z*width+x]
			for k := 0; k < 3 && t.cover > 0; k++ {
				light := float32(srgb.Light16[c[k]])*(1-t.cover) + float32(srgb.Light16[paint[k]])*(t.cover-t.marked) + markingLight*t.marked
				c[k] = srgb.Code16[uint16(min(light, 65535))]
			}
			t.cover = 0
		}
	}
	s.touched = image.Rectangle{}
}

// A shadow is how a texel's area spreads along a direction: a trapezium, which is a box of one of its sides' lengths in
// that direction, blurred by a box of the other's.
type shadow struct{ wide, narrow float64 }

func newShadow(a, b float64) shadow {
	a, b = math.Abs(a), math.Abs(b)
	return shadow{max(a, b), min(a, b)}
}

// before returns the share of the texel that lies before a line some metres from its centre.
func (s shadow) before(metres float64) float64 {
	rest := (s.wide+s.narrow)/2 - math.Abs(metres) // from the line to the nearer end
	var share float64
	if rest >= s.narrow {
		share = (rest - s.narrow/2) / s.wide
	} else if rest > 0 {
		share = rest * rest / (2 * s.wide * s.narrow)
	}
	if metres > 0 {
		return 1 - share
	}
	return share
}

// within returns the share of the texel that a strip covers, whose middle is some metres from its centre.
func (s shadow) within(metres, halfWidth float64) float64 {
	return s.before(metres+halfWidth) - s.before(metres-halfWidth)
}

// dashes returns the share of some metres of the centre line, around a point along it, that is painted.
func dashes(along, metres float64) float64 {
	upTo := func(s float64) float64 {
		whole := math.Floor(s / dashPeriod)
		return whole*dashLength + min(s-whole*dashPeriod, dashLength)
	}
	return (upTo(along+metres/2) - upTo(along-metres/2)) / metres
}
