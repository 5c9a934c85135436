package paint

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// A Mask is one channel of a picture. As a ground.Field, it gives a share from 0 to 1 for each texel.
type Mask struct {
	Canvas  Canvas
	Picture Picture
	Channel int
}

// Bounds returns the rectangle of all texels.
func (m Mask) Bounds() image.Rectangle {
	return image.Rect(0, 0, m.Canvas.Texels[0], m.Canvas.Texels[1])
}

// Values fills dst, row by row, with the shares in r.
func (m Mask) Values(dst []float32, r image.Rectangle) error {
	pixels, err := m.Picture.sample(m.Canvas, r)
	clear(dst[:r.Dx()*r.Dy()])
	for i, c := range pixels {
		dst[i] = float32(c[m.Channel]) / 255
	}
	return err
}

// A Material is a colour, or a repeating texture times that colour, and where it lies.
type Material struct {
	Mask    Mask
	Colour  [3]uint8
	Texture *Pattern         // may be nil
	Layer   *assets.Material // what it is made of; nil to guess from its colour
}

// Materials paints a splat map. The shares are weights, not layers: where they add up to one or more, nothing of the
// ground below shows, whatever their order.
type Materials []Material

// Paint implements source.Painter.
func (materials Materials) Paint(dst [][3]uint8, r image.Rectangle, ground source.Surface) error {
	n := r.Dx() * r.Dy()
	shares, totals, mixed := make([]float32, n), make([]float64, n), make([]colour.RGB, n)
	largest := make([]float32, n) // the largest share so far, whose material the texel is
	layers := make([]assets.Material, n)
	for _, m := range materials {
		mean := m.mean()
		if err := m.Mask.Values(shares, r); err != nil {
			return err
		}
		for i, share := range shares {
			if share > 0 {
				totals[i] += float64(share)
				mixed[i] = mixed[i].Mix(m.at(r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx()), float64(share)/totals[i])
			}
			if share > largest[i] && m.Layer != nil {
				largest[i], layers[i] = share, *m.Layer
			} else if share > largest[i] {
				largest[i], layers[i] = share, classify(mean, ground.Normal[i][1])
			}
		}
	}
	for i, total := range totals {
		dst[i] = over(dst[i], mixed[i].Bytes(), total)
		if total > 0.5 {
			ground.Material[i] = layers[i]
		}
	}
	return nil
}

// mean returns the material's average colour.
func (m *Material) mean() [3]uint8 {
	if m.Texture == nil {
		return m.Colour
	}
	return tint(toRGB(m.Colour), m.Texture.mean).Bytes()
}

func tint(c, t colour.RGB) colour.RGB {
	return colour.RGB{R: c.R * t.R / 255, G: c.G * t.G / 255, B: c.B * t.B / 255}
}

func (m *Material) at(x, z int) colour.RGB {
	c := toRGB(m.Colour)
	if m.Texture == nil {
		return c.Shade(0.97 + 0.06*field.Seed(1).At(x, z).Unit(0))
	}
	return tint(c, m.Texture.at(x, z))
}

// maxPatternPixels bounds a pattern, which is held in memory.
const maxPatternPixels = 4096 * 4096

// A Pattern is a picture that repeats over the ground.
type Pattern struct {
	pixels   [][4]uint8
	size     image.Point
	mean     colour.RGB
	toPixels raster.Affine // from texels
	key      step.Key      // of all the above
}

// NewPattern repeats a raster every width metres from west to east.
func NewPattern(ctx context.Context, r *raster.Raster, width float64, c Canvas, scratch *raster.Scratch) (*Pattern, error) {
	span := [2]float64{width, width * float64(r.Size.Y) / float64(r.Size.X)}
	fitted, err := Stretched(r, span).Fit(ctx, c, scratch)
	if err != nil {
		return nil, err
	}
	p := &Pattern{size: fitted.Raster.Size, toPixels: c.toMetres().Then(Stretched(fitted.Raster, span).ToPixels)}
	if p.size.X*p.size.Y > maxPatternPixels {
		return nil, fmt.Errorf("%s: a texture that repeats may have %d pixels at most; scale it down, or give it as imagery", r.Name, maxPatternPixels)
	}
	p.pixels = make([][4]uint8, p.size.X*p.size.Y)
	err = fitted.Raster.Colours(p.pixels, fitted.Raster.Bounds())
	for i, c := range p.pixels {
		p.mean = p.mean.Mix(toRGB([3]uint8(c[:3])), 1/float64(i+1))
	}
	p.key = step.KeyOf(p)
	return p, err
}

func (p *Pattern) at(x, z int) colour.RGB {
	u, v := p.toPixels.Apply(float64(x), float64(z))
	column, across := field.Split(math.Mod(u, float64(p.size.X)) + float64(p.size.X) - 0.5)
	row, down := field.Split(math.Mod(v, float64(p.size.Y)) + float64(p.size.Y) - 0.5)
	pixel := func(x, y int) colour.RGB { return toRGB([3]uint8(p.pixels[y%p.size.Y*p.size.X+x%p.size.X][:3])) }
	return pixel(column, row).Mix(pixel(column+1, row), across).Mix(pixel(column, row+1).Mix(pixel(column+1, row+1), across), down)
}
