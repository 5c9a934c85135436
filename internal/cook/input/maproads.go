package input

import (
	"context"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/earthworks"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/input/place"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/streets"
)

// planMapRoads grades the map's roads together with a manifest's roads and pads.
func (b *builder) planMapRoads(ctx context.Context, grid earthworks.Grid, own []earthworks.Road, pads []earthworks.Pad) (earthworks.Works, error) {
	file, err := b.opener.Scratch.File()
	if err != nil {
		return nil, err
	}
	plan, err := earthworks.NewTiled(ctx, grid, earthworks.Survey{
		Pads: pads,
		Roads: func(low, high field.Point) ([]earthworks.Road, error) {
			area := osm.Rect{Low: low, High: high}
			roads, err := streets.Roads(b.osm, area)
			for i, r := range own {
				r.Order = [2]int64{math.MaxInt64, int64(i)}
				if osm.Around(r.Points...).Touches(area) {
					roads = append(roads, r)
				}
			}
			return roads, err
		},
		Sampler: func() (func(column, row int) float64, *error) {
			probe := &ground.Probe{Field: &b.land}
			return probe.Sample, &probe.Err
		},
	}, file)
	b.world.Decals, b.world.DecalSource, b.decks = nil, plan, plan.Decks
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return plan, raster.DiskError(err)
}

func (b *builder) addBridges(_ context.Context, placer *place.Placer) error {
	probe := ground.Probe{Field: &b.land}
	streets.AddBridges(&b.world, b.decks, func(at field.Point) float64 { return placer.Works.Height(at, probe.Sample) })
	return probe.Err
}

// addLap gives the race a lap of the map's roads, unless a manifest has a closed road.
func (b *builder) addLap(_ context.Context, placer *place.Placer) error {
	if b.world.Road != nil {
		return nil
	}
	town := b.osm.Bounds.Middle()
	if at, ok := b.world.Places["town"]; ok {
		town = field.Point{X: at[0], Z: at[1]}
	}
	line, onBridge, err := streets.Lap(b.osm, town)
	if err != nil {
		return err
	}
	probe, area := ground.Probe{Field: &b.land}, osm.Around(line...).Grow(10)
	decks := slices.DeleteFunc(slices.Clone(b.decks), func(d earthworks.DeckSpan) bool { return !area.Holds(d.Line[1]) })
	for i, at := range line {
		y, nearest := placer.Works.Height(at, probe.Sample), 2.0 // metres
		for k := 0; onBridge[i] && k < len(decks); k++ {
			if distance, t := at.ToSegment(decks[k].Line[1], decks[k].Line[2]); distance < nearest {
				y, nearest = field.Mix(decks[k].Heights[0], decks[k].Heights[1], t), distance
			}
		}
		b.world.Road = append(b.world.Road, [3]float64{at.X, y, at.Z})
	}
	return probe.Err
}
