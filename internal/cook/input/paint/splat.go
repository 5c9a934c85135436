package paint

import (
	"image"

	"github.com/farfield/farfield/internal/cook/step"
)

// Splats gives the weights of the materials that have pictures. It is a source.Splatter.
type Splats struct {
	masks []Mask // of all materials, on the grid of the pages' masks
	own   []int  // those of them that have pictures, in the order of the world's
}

// NewSplats takes all materials, since the others have their part of the weight too, and the numbers of those that have pictures.
func NewSplats(materials Materials, own []int) *Splats {
	s := &Splats{own: own}
	for _, m := range materials {
		mask, texel := m.Mask, m.Mask.Canvas.Texel()
		for axis, texels := range mask.Canvas.Texels {
			cells := max(texels/2, 1)
			mask.Canvas.Texels[axis], mask.Canvas.Size[axis] = cells, float64(min(2*cells, texels))*texel[axis]
		}
		s.masks = append(s.masks, mask)
	}
	return s
}

// within returns the nearest rectangle to r that lies on the grid.
func (s *Splats) within(r image.Rectangle) image.Rectangle {
	last := s.masks[0].Bounds().Max.Sub(image.Pt(1, 1))
	clamp := func(x, y int) image.Point { return image.Pt(min(max(x, 0), last.X), min(max(y, 0), last.Y)) }
	return image.Rectangle{Min: clamp(r.Min.X, r.Min.Y), Max: clamp(r.Max.X-1, r.Max.Y-1).Add(image.Pt(1, 1))}
}

func (m Mask) isZero(r image.Rectangle) bool {
	return m.Picture.Raster.ChannelIsZero(m.Channel, m.Picture.under(m.Canvas, r))
}

// Weights implements source.Splatter.
func (s *Splats) Weights(r image.Rectangle) ([][]uint8, error) {
	inside := s.within(r)
	shares, totals := make([][]float32, len(s.masks)), make([]float32, inside.Dx()*inside.Dy())
	for i, m := range s.masks {
		if m.isZero(inside) {
			continue
		}
		shares[i] = make([]float32, len(totals))
		if err := m.Values(shares[i], inside); err != nil {
			return nil, err
		}
		for k, share := range shares[i] {
			totals[k] += share
		}
	}
	weights := make([][]uint8, len(s.own))
	for i, material := range s.own {
		if shares[material] == nil {
			continue
		}
		weights[i] = make([]uint8, r.Dx()*r.Dy())
		for k := range weights[i] {
			x, z := min(max(r.Min.X+k%r.Dx()-inside.Min.X, 0), inside.Dx()-1), min(max(r.Min.Y+k/r.Dx()-inside.Min.Y, 0), inside.Dy()-1)
			weights[i][k] = uint8(255*shares[material][z*inside.Dx()+x]/max(totals[z*inside.Dx()+x], 1) + 0.5)
		}
	}
	return weights, nil
}

// Depend implements source.Dependent. No picture of a material is part of it.
func (s *Splats) Depend(h *step.Hasher, r image.Rectangle) {
	h.Add(s.own)
	for i, m := range s.masks {
		if !m.isZero(s.within(r)) {
			h.Add(i)
			m.Depend(h, s.within(r))
		}
	}
}
