package input

import (
	"context"
	"image"
	"io"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/earthworks"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/place"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// Limits, in metres: on all roads together, on each side of a pad, and on how far a pad may be above or below all other ground.
const maxRoadMetres, maxPadSide, maxPadOffset = 5e7, 10e3, 1e3

// maxShapedSpacing is in metres. At that, even the finest level gives a road shoulders of nearly 50 m.
const maxShapedSpacing = 2000

// shapeGround plans a manifest's roads and pads, and gives them to the world and the placer. The first closed road is the world's lap.
func (b *builder) shapeGround(ctx context.Context, m *manifest.Manifest, placer *place.Placer) error {
	roads, err := b.readRoads(m.Roads, placer)
	if err != nil {
		return err
	}
	pads, err := b.readPads(m.Pads, placer)
	if err != nil {
		return err
	}
	w, probe := &b.world, ground.Probe{Field: &b.land}
	if spacing := max(w.Spacing[0], w.Spacing[1]); spacing > maxShapedSpacing {
		const why = "the heights are %.6g m apart, and ground can be shaped only up to %d m"
		if pads != nil {
			return m.Pads[0].Errorf(why+"; leave the pad out, or use a finer heightmap", spacing, maxShapedSpacing)
		}
		if i := slices.IndexFunc(roads, func(r earthworks.Road) bool { return r.Grade }); i >= 0 {
			b.opener.Say(m.Roads[i].Errorf("warning: "+why+", so roads are only painted; set grade = false", spacing, maxShapedSpacing).Error())
		}
		for i := range roads {
			roads[i].Grade = false
		}
	}
	grid := earthworks.Grid{Samples: w.Samples, Spacing: w.Spacing, Water: w.Water}
	shapes := b.osm != nil || pads != nil || slices.ContainsFunc(roads, func(r earthworks.Road) bool { return r.Grade })
	if shapes {
		grid.FineLevels = earthworks.FineLevelsFor(w.Spacing)
	}
	plan := earthworks.New(grid, roads, pads, probe.Sample)
	if probe.Err != nil {
		return probe.Err
	}
	placer.Works, w.Decals = plan, plan.Decals
	if b.osm != nil {
		if placer.Works, err = b.planMapRoads(ctx, grid, roads, pads); err != nil {
			return err
		}
	}
	if shapes {
		w.Ground = earthworks.Ground{Plan: placer.Works, Natural: roundedGround{w.Ground, w.HeightBase, w.HeightStep}}
	}
	for _, c := range plan.TooSteep {
		r := m.Roads[c.Road]
		b.opener.Say(r.Errorf("warning: the road climbs %.0f%% at %.0f, %.0f, as %g%% would take it too far from the ground or from what it joins; "+
			"lead it across the slope, or raise max_gradient", 100*c.Gradient, c.At.X, c.At.Z, math.Round(1000*r.MaxGradient)/10).Error())
	}
	for _, line := range plan.Lines {
		route := make([][2]float64, len(line))
		for i, p := range line {
			route[i] = [2]float64{p.X, p.Z}
		}
		w.Routes = append(w.Routes, route)
		if line[0] == line[len(line)-1] && w.Road == nil {
			if w.Road, err = placer.Drape(line); err != nil {
				return err
			}
			w.Road = w.Road[:len(w.Road)-1]
		}
	}
	return nil
}

// A roundedGround has its heights in whole steps, as a world without roads would. The cooker's step is finer in a world with them,
// and would otherwise spend bits on every tile that has a filled void.
type roundedGround struct {
	ground     source.Ground
	base, step float64 // metres
}

// Heights implements source.Ground.
func (g roundedGround) Heights(dst []float32, r image.Rectangle) error {
	err := g.ground.Heights(dst, r)
	for i, h := range dst[:r.Dx()*r.Dy()] {
		dst[i] = float32(g.base + float64(g.step*math.RoundToEven((float64(h)-g.base)/g.step)))
	}
	return err
}

// Depend implements source.Dependent.
func (g roundedGround) Depend(h *step.Hasher, r image.Rectangle) {
	source.Depend(h, g.ground, r)
	h.Add(g.base, g.step)
}

func (b *builder) readRoads(list []manifest.Road, placer *place.Placer) (roads []earthworks.Road, err error) {
	var length float64
	for _, r := range list {
		if r.CSV != "" {
			if err := b.readText(r.CSV, func(in io.Reader) (err error) {
				r.Points, err = manifest.ReadPoints(in, r.CSV, b.opener.Say)
				return err
			}); err != nil {
				return nil, err
			}
		}
		if r.Closed && len(r.Points) > 0 {
			r.Points = append(r.Points, r.Points[0])
		}
		road := earthworks.Road{
			Width: r.Width, Colour: r.Colour, Surface: r.Surface, Smooth: r.Smooth, Grade: r.Grade, MaxGradient: r.MaxGradient, Margin: r.Margin,
		}
		for i, p := range r.Points {
			if err := placer.Check(p); err != nil {
				return nil, r.Errorf("point %d of the road: %w", i+1, err)
			}
			road.Points = append(road.Points, field.Point{X: p[0], Z: p[1]})
			length += road.Points[max(i-1, 0)].To(road.Points[i]).Length()
			if length > maxRoadMetres {
				return nil, r.Errorf("the roads are longer than the limit of %g km; leave some out", maxRoadMetres/1000)
			}
		}
		road.Points = slices.CompactFunc(road.Points, samePoint)
		if len(road.Points) < 2 {
			return nil, r.Errorf("the road has no length; give it two or more different points")
		}
		roads = append(roads, road)
	}
	return roads, nil
}

// samePoint reports whether two points are too close together to have a direction.
func samePoint(a, b field.Point) bool { return a.To(b).Length() < 1e-9 }

func (b *builder) readPads(list []manifest.Pad, placer *place.Placer) (pads []earthworks.Pad, err error) {
	low, high := b.land.metres(b.land.stats.Low), b.land.metres(b.land.stats.High)
	for _, p := range list {
		pad := earthworks.Pad{Height: p.Height, Margin: p.Margin}
		for i, v := range p.Region {
			if err := placer.Check(v); err != nil {
				return nil, p.Errorf("the pad's region: %w", err)
			}
			if slices.ContainsFunc(p.Region[:i], func(other manifest.Point) bool {
				return max(math.Abs(other[0]-v[0]), math.Abs(other[1]-v[1])) > maxPadSide
			}) {
				return nil, p.Errorf("the pad is wider than the limit of %g km; level so much ground in the heightmap", maxPadSide/1000)
			}
			pad.Outline = append(pad.Outline, field.Point{X: v[0], Z: v[1]})
		}
		if h := p.Height; h != nil && (*h < low-maxPadOffset || *h > high+maxPadOffset) {
			return nil, p.Errorf("the pad's height, %g m, is more than %g m from all the ground, which lies from %.6g to %.6g m; correct it",
				*h, maxPadOffset, low, high)
		}
		if h, water := p.Height, b.world.Water; h != nil && water != nil && *h < *water {
			b.opener.Say(p.Errorf("warning: the pad's height, %g m, is under the water at %g m, so it is flooded", *h, *water).Error())
		}
		pads = append(pads, pad)
	}
	return pads, nil
}
