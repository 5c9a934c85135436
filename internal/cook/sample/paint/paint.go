// Package paint colours the sample's ground.
//
// The obvious painter asks, for each texel, how high and steep and wet and wooded it is. That is a dozen lookups, for a
// quarter of a billion texels. Nearly all of the answers change slowly, so they are worked out on a lattice of every
// fourth texel, as a recipe: two colours, and the slope and height at which rock and snow begin. A texel interpolates
// the recipe and compares it with its own slope and with noise, which keeps edges crisp. What has an outline (fields,
// crowns and roofs) is then drawn on top, only where it lies. Streets and the road are decals, which the cooker paints.
//
// Colours are albedo: no sun is baked in.
package paint

import (
	"image"
	"math"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/land"
	"github.com/farfield/farfield/internal/cook/sample/place"
	"github.com/farfield/farfield/internal/cook/source"
)

// stride is the distance between the nodes of the lattice, in texels.
const stride = 4

// A Painter is a source.Painter.
type Painter struct {
	land    *land.Land
	plan    *place.Plan
	texel   float64 // metres
	grain   *field.Table
	cracks  *field.Table
	scratch sync.Pool // of *[]recipe
}

// New makes a painter for texels of the given size in metres.
func New(seed field.Seed, l *land.Land, plan *place.Plan, texel float64) *Painter {
	return &Painter{
		land: l, plan: plan, texel: texel, scratch: sync.Pool{New: func() any { return new([]recipe) }},
		grain:  field.NewTable(seed.For("grain"), field.Spectrum{Side: 256, Largest: 16, Smallest: 2, Gain: 0.9}),
		cracks: field.NewTable(seed.For("cracks"), field.Spectrum{Side: 512, Largest: 32, Smallest: 8, Gain: 0.75, Ridged: true}),
	}
}

// A sheet is a rectangle of texels that is being painted.
type sheet struct {
	*Painter
	image.Rectangle
	texels [][3]uint8
	ground source.Surface
}

func (s sheet) index(x, z int) int { return (z-s.Min.Y)*s.Dx() + x - s.Min.X }

func (s sheet) centre(x, z int) field.Point {
	return field.Point{X: (float64(x) + 0.5) * s.texel, Z: (float64(z) + 0.5) * s.texel}
}

// Paint fills dst with the colour of the texels in r.
func (p *Painter) Paint(dst [][3]uint8, r image.Rectangle, ground source.Surface) error {
	s := sheet{p, r, dst, ground}
	s.country()
	low, high := s.centre(r.Min.X-1, r.Min.Y-1), s.centre(r.Max.X, r.Max.Y)
	p.plan.Objects(low, high, s.object)
	return nil
}

// country paints the sheet from the lattice, one row of squares at a time.
func (s sheet) country() {
	first, nodes := s.Min.X/stride, (s.Max.X-1)/stride-s.Min.X/stride+2
	buffer := s.scratch.Get().(*[]recipe)
	defer s.scratch.Put(buffer)
	*buffer = append((*buffer)[:0], make([]recipe, 2*nodes)...)
	north, south := (*buffer)[:nodes], (*buffer)[nodes:]
	survey := func(row []recipe, z int) {
		for i := range row {
			s.recipe(&row[i], s.centre((first+i)*stride, z))
		}
	}
	survey(south, s.Min.Y/stride*stride)
	for z := s.Min.Y / stride * stride; z < s.Max.Y; z += stride {
		north, south = south, north
		survey(south, z+stride)
		for i := range nodes - 1 {
			x := (first + i) * stride
			square, corners := image.Rect(x, z, x+stride, z+stride).Intersect(s.Rectangle), [4]*recipe{&north[i], &north[i+1], &south[i], &south[i+1]}
			s.soil(square, corners)
			if north[i].farm+north[i+1].farm+south[i].farm+south[i+1].farm > 0 {
				s.fields(square, corners)
			}
			if north[i].shore < 40 {
				s.lake(square)
			}
		}
	}
}

// blend mixes a colour into a texel.
func (s sheet) blend(x, z int, paint colour.RGB, amount float64) {
	if amount > 0 {
		t := &s.texels[s.index(x, z)]
		under := colour.RGB{R: float64(t[0]), G: float64(t[1]), B: float64(t[2])}.Mix(paint, amount)
		t[0], t[1], t[2] = colour.Byte(under.R), colour.Byte(under.G), colour.Byte(under.B)
	}
}

// cover is blend for a paint that is another material, which the texel becomes if it takes more than half.
func (s sheet) cover(x, z int, paint colour.RGB, amount float64, m assets.Material) {
	if s.blend(x, z, paint, amount); amount > 0.5 {
		s.ground.Material[s.index(x, z)] = m
	}
}

// covered is the share of a texel that a shape covers, if the texel's centre is some metres outside it.
func (s sheet) covered(outside float64) float64 { return field.Clamp(0.5-outside/s.texel, 0, 1) }

// within returns the texels of the sheet between two corners.
func (s sheet) within(low, high field.Point) image.Rectangle {
	at := func(metres float64) int { return int(math.Floor(metres / s.texel)) }
	return image.Rect(at(low.X), at(low.Z), at(high.X)+1, at(high.Z)+1).Intersect(s.Rectangle)
}
