package paint

import (
	"image"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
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

// A Material is a colour or a repeating texture, and where it lies.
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
	return m.Texture.mean
}

func (m *Material) at(x, z int) colour.RGB {
	if m.Texture == nil {
		return toRGB(m.Colour).Shade(0.97 + 0.06*field.Seed(1).At(x, z).Unit(0))
	}
	return m.Texture.at(x, z)
}
