package place

import (
	"fmt"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/model"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// MaxCandidates bounds the spots that one rule tries: its density times its region.
const MaxCandidates = 1 << 30

type rule struct {
	manifest.Scatter
	seed      field.Seed
	models    []model.Entry
	mask      ground.Field // over the texels, or nil
	pitch     float64      // of its lattice, in metres
	reach     float64      // the radius of its largest object
	low, high field.Point  // bounds of its region
}

// Scatter adds a rule. mask, if not nil, thins it out.
func (p *Placer) Scatter(s manifest.Scatter, models []model.Entry, mask ground.Field) error {
	r := rule{Scatter: s, models: models, mask: mask, pitch: 100 / math.Sqrt(s.Density), high: field.Point{X: p.Canvas.Size[0], Z: p.Canvas.Size[1]}}
	if s.Region != nil {
		low, high := s.Region[0], s.Region[0]
		for _, v := range s.Region {
			low, high = manifest.Point{min(low[0], v[0]), min(low[1], v[1])}, manifest.Point{max(high[0], v[0]), max(high[1], v[1])}
		}
		r.low, r.high = field.Point{X: max(low[0], 0), Z: max(low[1], 0)}, field.Point{X: min(high[0], r.high.X), Z: min(high[1], r.high.Z)}
	}
	span := r.low.To(r.high)
	squares := func(w, h float64) float64 { return w * h / (r.pitch * r.pitch) }
	switch {
	case span.X <= 0 || span.Z <= 0:
		return fmt.Errorf("the region has no area within the world, which runs from 0, 0 to %.10g, %.10g; move it", p.Canvas.Size[0], p.Canvas.Size[1])
	case squares(span.X+r.pitch, span.Z+r.pitch) > MaxCandidates:
		return fmt.Errorf("%g to the hectare makes %.3g objects here, and the limit is %d; lower the density, or set a region",
			s.Density, squares(span.X, span.Z), MaxCandidates)
	case squares(min(span.X, p.CellSize), min(span.Z, p.CellSize)) > 16*assets.MaxCellObjects: // more than filters are likely to thin out
		return fmt.Errorf("%g to the hectare is far above the limit of %d objects in a cell; lower the density or the cell_size", s.Density, assets.MaxCellObjects)
	}
	for _, m := range models {
		r.reach = max(r.reach, m.Radius*s.Scale[1])
	}
	description := fmt.Sprintf("rule %q %d", s.Name, s.Seed)
	if s.Name == "" {
		description += fmt.Sprintf(" %q %q %g %g %g %g", s.Models, s.Material, s.Density, s.Slope, s.Height, s.Region)
	}
	var twins int
	if r.seed, twins = p.identify(description); twins > 0 && s.Name != "" {
		return fmt.Errorf("the name %.60q is taken; give each rule its own", s.Name)
	}
	p.rules = append(p.rules, r)
	return nil
}

func (c *cell) scatter(r *rule) error {
	low := field.Point{X: max(c.corner.X, r.low.X), Z: max(c.corner.Z, r.low.Z)}
	high := field.Point{X: min(c.corner.X+c.CellSize, r.high.X), Z: min(c.corner.Z+c.CellSize, r.high.Z)}
	if low.X > high.X || low.Z > high.Z {
		return nil
	}
	isClear, err := c.clearing(low, high, r.reach)
	if err != nil {
		return err
	}
	mask, texel := ground.Probe{Field: r.mask}, c.Canvas.Texel()
	for j := int(low.Z / r.pitch); j <= int(high.Z/r.pitch); j++ {
		for i := int(low.X / r.pitch); i <= int(high.X/r.pitch); i++ {
			const jitter = 0.9 // of a square; the rest keeps neighbours from touching
			id := r.seed.At(i, j)
			dice := id.Rand()
			at := field.Point{X: (float64(i) + dice.Range(1-jitter, jitter)) * r.pitch, Z: (float64(j) + dice.Range(1-jitter, jitter)) * r.pitch}
			if at.X > r.high.X || at.Z > r.high.Z || c.cellOf(at) != c.index || !inside(at, r.Region) {
				continue
			}
			model, yaw, scale := field.Pick(dice, r.models...), dice.Range(0, 2*math.Pi), dice.Range(r.Scale[0], r.Scale[1])
			if r.mask != nil && !dice.Chance(mask.At(at.X/texel[0]-0.5, at.Z/texel[1]-0.5)) || !c.suits(r, at) || !isClear(at, model.Radius*scale) {
				continue
			}
			o := c.stand(object{id, model, at, nil, assets.Transform{Scale: [3]float64{scale, scale, scale}, Align: r.Align, Lift: r.Lift}, 0})
			o.Yaw = float32(yaw)
			if r.Tilt > 0 {
				o.Pitch, o.Roll = lean(id.For("tilt").Rand(), r.Tilt*math.Pi/180)
			}
			c.objects = append(c.objects, o)
		}
	}
	return mask.Err
}

// clearing is as Obstacles.Within, and avoids roads and pads too.
func (p *Placer) clearing(low, high field.Point, reach float64) (func(at field.Point, radius float64) bool, error) {
	if p.Obstacles == nil {
		return p.Works.Clear, nil
	}
	isClear, err := p.Obstacles.Within(low, high, reach)
	return func(at field.Point, radius float64) bool { return p.Works.Clear(at, radius) && isClear(at, radius) }, err
}

// lean returns a pitch and a roll that lean an object by at most some radians. All directions within that cone are equally likely.
func lean(dice *field.Rand, most float64) (pitch, roll float32) {
	up := dice.Range(math.Cos(most), 1)
	sin, cos := math.Sincos(dice.Range(0, 2*math.Pi))
	aside := math.Sqrt(1 - up*up)
	// Zeros in the low bits make a cell small on disk.
	truncate := func(radians float64) float32 { return float32(math.Trunc(radians*1024) / 1024) }
	return truncate(math.Atan2(aside*cos, up)), truncate(math.Asin(aside * sin))
}

// suits reports whether the ground is dry, and within the rule's heights and slopes. Where a road or a pad has shaped it, that must
// hold both before and after. So a road only ever takes objects away, and a cut does not sprout the rule that is meant for cliffs.
func (c *cell) suits(r *rule, at field.Point) bool {
	natural := c.height(at)
	if !c.within(r, at, natural, c.Spacing, c.height) {
		return false
	}
	shaped := c.Works.Shape(at, natural)
	return shaped == natural || c.within(r, at, shaped, c.Works.FineSpacing(), func(p field.Point) float64 { return c.surface(p.X, p.Z) })
}

// within is suits for one ground, which has the height h at the point and samples so far apart.
func (c *cell) within(r *rule, at field.Point, h float64, spacing [2]float64, height func(field.Point) float64) bool {
	if h < r.Height[0] || h > r.Height[1] || c.Water != nil && h <= *c.Water {
		return false
	}
	if r.Slope == [2]float64{0, 90} {
		return true
	}
	west, east := max(at.X-spacing[0]/2, 0), min(at.X+spacing[0]/2, c.Canvas.Size[0])
	north, south := max(at.Z-spacing[1]/2, 0), min(at.Z+spacing[1]/2, c.Canvas.Size[1])
	dx := (height(field.Point{X: east, Z: at.Z}) - height(field.Point{X: west, Z: at.Z})) / (east - west)
	dz := (height(field.Point{X: at.X, Z: south}) - height(field.Point{X: at.X, Z: north})) / (south - north)
	degrees := math.Atan(math.Hypot(dx, dz)) * 180 / math.Pi
	return degrees >= r.Slope[0] && degrees <= r.Slope[1]
}

// inside counts the polygon's edges that a ray to the east crosses. Everything is inside no polygon.
func inside(p field.Point, polygon []manifest.Point) bool {
	in := polygon == nil
	for i, a := range polygon {
		if b := polygon[(i+1)%len(polygon)]; (a[1] > p.Z) != (b[1] > p.Z) && p.X < a[0]+(b[0]-a[0])*(p.Z-a[1])/(b[1]-a[1]) {
			in = !in
		}
	}
	return in
}
