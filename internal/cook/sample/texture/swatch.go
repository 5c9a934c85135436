package texture

import (
	"image"
	"math"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A Swatch is one square of the sheet that all street furniture shares.
type Swatch int

// The swatches. CarPaint is the first of CarPaints.
const (
	Iron Swatch = iota
	Rubber
	Glass
	Water
	Wood
	Straw
	Masonry
	Enamel
	Sign
	Reflector
	CarPaint
	CarPaints = 6

	swatches = 4 // along a side
)

// UV maps the unit square into the swatch, with a margin that keeps its neighbours out of the smaller mips.
func (s Swatch) UV(u, v float64) (float64, float64) {
	return (float64(s%swatches) + 0.15 + 0.7*u) / swatches, (float64(s/swatches) + 0.15 + 0.7*v) / swatches
}

func (s Swatch) box() box {
	const side = Sheet / swatches
	x, y := float64(s%swatches)*side, float64(s/swatches)*side
	return box{x, y, x + side, y + side}
}

// DrawSwatches paints the furniture's sheet.
func DrawSwatches(dst *image.NRGBA) error {
	c := newCanvas(dst, 0)
	for s, paint := range []uint32{
		0x303836, 0x202020, 0, 0x3c6470, 0x7c6448, 0xb09c5c, 0, 0xd8d8d0, 0xd8d8d0, 0xb83020,
		0x942420, 0x2c4874, 0xb4b8bc, 0x30503c, 0xc8a040, 0x40444c,
	} {
		c.coat(Swatch(s).box(), colour.Hex(paint))
	}
	c.glaze(Glass.box())
	c.cover(Masonry.box(), Ashlar, colour.Hex(0x9c9688))
	for _, s := range []Swatch{Wood, Straw} {
		c.fill(s.box(), func(x, y float64, under colour.RGB) colour.RGB { return under.Shade(1 + 0.1*c.grain(x, y/12)) })
	}
	face := Sign.box()
	c.fill(face, func(x, y float64, under colour.RGB) colour.RGB {
		return under.Mix(colour.Hex(0xb82820), field.Smooth(66, 69, math.Hypot(x-face.left-128, y-face.top-128)))
	})
	c.letters(face.grow(-88, -99), colour.Hex(0x202020))
	return nil
}

// A Stone is the look of a boulder. Its sheet repeats both ways.
type Stone struct {
	Seed         field.Seed
	Rock, Lichen colour.RGB
}

// Draw paints the sheet.
func (s *Stone) Draw(dst *image.NRGBA) error {
	c := newCanvas(dst, s.Seed)
	lichen, strata := c.Range(0.5, 1.3), c.Range(0.02, 0.07)
	c.fill(box{0, 0, Sheet, Sheet}, func(x, y float64, _ colour.RGB) colour.RGB {
		grain := c.grain(x, y)
		crack := field.Smooth(0.09, 0, math.Abs(c.stain(y+300, x))) * field.Smooth(-0.5, 1, c.stain(x, y+500))
		rock := s.Rock.Shade(1 + 0.07*c.stain(x, y) + 0.06*grain + strata*c.stain(x, 6*y) - 0.4*crack)
		return rock.Mix(s.Lichen, 0.7*field.Smooth(lichen, lichen+0.5, c.stain(2*x+400, 2*y)+0.3*grain))
	})
	return nil
}
