package input

import (
	"context"
	"image"

	"github.com/farfield/farfield/internal/cook/buildings"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/input/place"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

func (b *builder) addBuildings(ctx context.Context, placer *place.Placer) error {
	town := &buildings.Town{Map: b.osm, Ground: gradedGround{placer}, Bounds: b.osm.Bounds, Latitude: b.latitude(), Skipped: b.osm.Skipped}
	return town.AddTo(ctx, &b.world)
}

// gradedGround is the ground on which a placer stands its objects. It implements buildings.Ground.
type gradedGround struct{ placer *place.Placer }

func (g gradedGround) Probe() (height func(field.Point) float64, failure func() error) {
	probe, size := &ground.Probe{Field: g.placer.Ground}, g.placer.Canvas.Size
	return func(p field.Point) float64 {
		return g.placer.Works.Height(field.Point{X: field.Clamp(p.X, 0, size[0]), Z: field.Clamp(p.Z, 0, size[1])}, probe.Sample)
	}, func() error { return probe.Err }
}

func (g gradedGround) Depend(h *step.Hasher, r osm.Rect) {
	p := g.placer
	sample := func(metres float64, axis int) int {
		return int(field.Clamp(metres, 0, p.Canvas.Size[axis]) / p.Spacing[axis])
	}
	h.Add(p.Spacing, p.Canvas.Size, p.Water)
	source.Depend(h, p.Ground, image.Rect(sample(r.Low.X, 0), sample(r.Low.Z, 1), sample(r.High.X, 0), sample(r.High.Z, 1)).Inset(-3))
	p.Works.Depend(h, r.Low, r.High, 2*max(p.Spacing[0], p.Spacing[1]))
}
