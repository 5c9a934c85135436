package input

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/input/place"
	"github.com/farfield/farfield/internal/geo"
)

// readMap projects the land, and reads the map data if there is any.
func (b *builder) readMap(ctx context.Context) error {
	var box geo.Box
	what := "the bbox"
	if n := b.flags.BBox; n != nil {
		box = geo.NewBox(n[0], n[1], n[2], n[3])
	}
	if b.flags.OSM == "" {
		return b.project(ctx, box, what)
	}
	var extract *osm.Extract
	var own geo.Box
	if err := b.readText(b.flags.OSM, func(r io.Reader) (err error) {
		if extract, err = osm.Read(ctx, r, b.opener.Scratch); err == nil {
			own, err = extract.Box(ctx)
		}
		if err != nil && (b.flags.BBox == nil || !errors.Is(err, osm.ErrNoBounds)) {
			return format.Named(b.flags.OSM, err)
		}
		return nil
	}); err != nil {
		return err
	}
	if b.flags.BBox == nil {
		box, what = own, b.flags.OSM
	} else if !own.Empty() && box.Intersect(own).Empty() {
		return fmt.Errorf("%s covers %v, but the bbox is %v (west, south, east, north), so they do not overlap; correct the bbox, or leave it out",
			b.flags.OSM, own, box)
	}
	if err := b.project(ctx, box, what); err != nil {
		return err
	}
	var err error
	if b.osm, err = extract.Project(ctx, *b.world.Location, b.size()); err != nil {
		return format.Named(b.flags.OSM, err)
	}
	b.world.Map.Credits = []string{osm.Credit}
	return b.shapeShores(ctx)
}

// addMapContent adds what stands on the finished ground, after the models and roads of a manifest.
func (b *builder) addMapContent(ctx context.Context, placer *place.Placer) error {
	if b.osm == nil {
		return nil
	}
	for _, add := range []func(context.Context, *place.Placer) error{b.addLand, b.addBuildings, b.addBridges, b.addPlaces, b.addLap} {
		if err := add(ctx, placer); err != nil {
			return err
		}
	}
	if skipped := b.osm.Skipped.String(); skipped != "" {
		b.sayf("%s: skipped %s", b.flags.OSM, skipped)
	}
	return nil
}
