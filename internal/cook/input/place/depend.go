package place

import (
	"image"
	"math"

	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/model"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// Depend implements source.Dependent. It must add all that Place reads.
func (p *Placer) Depend(h *step.Hasher, cells image.Rectangle) {
	h.Add(p.Spacing, p.Canvas, p.CellSize, p.Water)
	if p.Mapped != nil {
		source.Depend(h, p.Mapped, cells)
	}
	low := field.Point{X: float64(cells.Min.X) * p.CellSize, Z: float64(cells.Min.Y) * p.CellSize}
	high := field.Point{X: float64(cells.Max.X) * p.CellSize, Z: float64(cells.Max.Y) * p.CellSize}
	// covering returns the samples of a grid that are read within some metres of the cells.
	covering := func(spacing [2]float64, metres float64) image.Rectangle {
		at := func(v float64, axis int) int { return int(field.Clamp(v, 0, p.Canvas.Size[axis]) / spacing[axis]) }
		return image.Rect(at(low.X-metres, 0), at(low.Z-metres, 1), at(high.X+metres, 0), at(high.Z+metres, 1)).Inset(-3)
	}
	footprint := math.Inf(-1) // the farthest from an object that the ground is read for its slope, or a road is looked for
	reaches := func(m model.Entry, x, z float64) { footprint = max(footprint, m.Reach[0]*x, m.Reach[2]*z) }

	for z := cells.Min.Y; z < cells.Max.Y; z++ {
		for x := cells.Min.X; x < cells.Max.X; x++ {
			if omitted := p.omitted[image.Pt(x, z)]; omitted != nil {
				h.Add(x, z, omitted)
			}
			if listed := p.listed[image.Pt(x, z)]; len(listed) > 0 {
				h.Add(x, z, listed)
				for _, o := range listed {
					reaches(o.model, o.Scale[0], o.Scale[2])
				}
			}
		}
	}
	for _, r := range p.rules {
		if r.low.X > high.X || r.low.Z > high.Z || r.high.X < low.X || r.high.Z < low.Z {
			continue
		}
		footprint = max(footprint, r.reach)
		if p.Obstacles != nil {
			p.Obstacles.Depend(h, low, high, r.reach)
		}
		if r.mask != nil {
			source.Depend(h, r.mask, covering(p.Canvas.Texel(), 0))
		}
		for _, m := range r.models {
			reaches(m, r.Scale[1], r.Scale[1])
		}
		r.mask, r.Line = nil, manifest.Line{} // a rule moves down the manifest when a line is added above it
		h.Add(r)
	}
	if footprint >= 0 {
		source.Depend(h, p.Ground, covering(p.Spacing, footprint))
		p.Works.Depend(h, low, high, footprint+2*max(p.Works.FineSpacing()[0], p.Works.FineSpacing()[1]))
	}
}
