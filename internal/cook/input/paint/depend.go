package paint

import (
	"image"

	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// These methods implement source.Dependent. Each adds a copy of its whole receiver, so that no field can be forgotten, after taking
// out what it adds only in part.

// Depend implements source.Dependent.
func (l Layers) Depend(h *step.Hasher, r image.Rectangle) {
	for _, layer := range l {
		source.Depend(h, layer, r)
	}
}

// Depend implements source.Dependent.
func (n Natural) Depend(h *step.Hasher, _ image.Rectangle) { h.Add(n) }

// Depend implements source.Dependent.
func (m Imagery) Depend(h *step.Hasher, r image.Rectangle) {
	source.Depend(h, m.Under, r)
	for _, p := range m.Pictures {
		p.depend(h, m.Canvas, r)
	}
	m.Under, m.Pictures = nil, nil
	h.Add(m)
}

// under returns at least the pixels that sample reads for the texels in r.
func (p Picture) under(c Canvas, r image.Rectangle) image.Rectangle {
	low, high := c.toMetres().Then(p.ToPixels).Box(float64(r.Min.X), float64(r.Min.Y), float64(r.Max.X-1), float64(r.Max.Y-1))
	return image.Rect(int(low[0]), int(low[1]), int(high[0]), int(high[1])).Inset(-4).Intersect(p.Raster.Bounds())
}

func (p Picture) depend(h *step.Hasher, c Canvas, r image.Rectangle) {
	if under := p.under(c, r); !under.Empty() {
		p.Raster.DependOnColours(h, under)
		p.Raster = nil
		h.Add(p, c)
	}
}

// Depend implements source.Dependent.
func (m Mask) Depend(h *step.Hasher, r image.Rectangle) {
	m.Picture.depend(h, m.Canvas, r)
	m.Picture = Picture{}
	h.Add(m)
}

// Depend implements source.Dependent. A material counts only where its mask is above zero.
func (materials Materials) Depend(h *step.Hasher, r image.Rectangle) {
	for _, m := range materials {
		if m.Mask.isZero(r) {
			continue
		}
		m.Mask.Depend(h, r)
		if m.Texture != nil {
			h.Add(m.Texture.key)
		}
		m.Mask, m.Texture = Mask{}, nil
		h.Add(m)
	}
}
