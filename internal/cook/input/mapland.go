package input

import (
	"context"
	"math"

	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/paint"
	"github.com/farfield/farfield/internal/cook/input/place"
	"github.com/farfield/farfield/internal/cook/landcover"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
)

// shapeShores fits the land to the map's coastline and lakes. Water at a level other than 0 follows the heights, and not the coastline.
func (b *builder) shapeShores(ctx context.Context) error {
	file, err := b.opener.Scratch.File()
	if err != nil {
		return err
	}
	l, level := &b.land, b.flags.WaterLevel
	heights, err := landcover.Shape(ctx, b.osm, l, b.world.Spacing, level == nil || *level == 0, file)
	if err != nil {
		return err
	}
	l.field, l.scale, l.offset, b.shores = heights, 1, 0, heights
	if heights.Sea {
		b.flags.WaterLevel = new(0.0)
	}
	b.world.Map.PaintedWater = heights.Sea || heights.Inland
	l.stats, err = ground.Measure(ctx, heights)
	return err
}

func (b *builder) latitude() float64 {
	_, latitude := b.world.Location.Degrees(b.osm.Bounds.Middle().X, b.osm.Bounds.Middle().Z)
	return latitude
}

// landCover paints the map's land over natural ground, whose tree line and snow line suit the latitude.
func (b *builder) landCover(natural paint.Natural) source.Painter {
	natural.Low, natural.Relief = 0, field.Mix(6400, 500, field.Smooth(15, 80, math.Abs(b.latitude())))
	if b.shores.Sea {
		natural.Water = nil // the map says where the beaches are
	}
	natural.Sea = natural.Sea && !b.shores.Sea && !b.shores.DryAtZero
	return paint.Layers{natural, landcover.Cover{Map: b.osm, Texel: natural.Canvas.Texel()}}
}

// addLand paints the map's water, and plants its trees.
func (b *builder) addLand(_ context.Context, placer *place.Placer) error {
	w := &b.world
	if w.Map.PaintedWater {
		w.Painter = paint.Layers{w.Painter, landcover.Water{
			Map: b.osm, Texel: placer.Canvas.Texel(), Spacing: max(w.Spacing[0], w.Spacing[1]), Level: w.Water, Heights: b.shores,
		}}
	}
	woods := &landcover.Woods{Map: b.osm, Ground: gradedGround{placer}, Clear: placer.Works.Clear, Latitude: b.latitude()}
	return woods.AddTo(w)
}
