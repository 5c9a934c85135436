package input

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/raster"
)

// land is the terrain. As a ground.Field, it gives metres.
type land struct {
	name      string
	tiles     []*raster.Raster
	geo       *raster.Geo
	field     ground.Field
	stats     ground.Stats // of field, before its voids were filled
	quantised bool         // every sample is a whole number of the first tile's steps

	// Metres are offset + scale × a value of field.
	scale, offset float64
	assumedScale  bool // the scale is an assumption, so it says nothing of the climate

	digests raster.Digests[float32]
}

func (l *land) metres(v float64) float64 { return l.offset + float64(l.scale*v) }

// Bounds implements ground.Field.
func (l *land) Bounds() image.Rectangle { return l.field.Bounds() }

// Values implements ground.Field.
func (l *land) Values(dst []float32, r image.Rectangle) error {
	err := l.field.Values(dst, r)
	if l.scale != 1 || l.offset != 0 {
		for i, v := range dst[:r.Dx()*r.Dy()] {
			dst[i] = float32(l.metres(float64(v)))
		}
	}
	return err
}

// Heights implements source.Ground.
func (l *land) Heights(dst []float32, r image.Rectangle) error { return l.Values(dst, r) }

// readTerrain sets everything in the world that has to do with heights.
func (b *builder) readTerrain(ctx context.Context, paths []string) error {
	b.opener.Raw = b.flags.raw()
	tiles, err := b.opener.Open(ctx, paths...)
	if err != nil {
		return err
	}
	l := &b.land
	*l = land{name: paths[0], tiles: tiles, scale: 1}
	if err := b.join(ctx); err != nil {
		return err
	}
	if err := b.measure(ctx); err != nil {
		return err
	}
	if err := b.chooseScale(ctx); err != nil {
		return err
	}
	low, high := l.metres(l.stats.Low), l.metres(l.stats.High)
	for _, h := range []float64{low, high} {
		if math.Abs(h) > assets.MaxHeight {
			return fmt.Errorf("%s: it has a height of %g m, and the limit is %g; give a void's mark to --nodata, or check --raw-type and --byte-order",
				l.name, h, float64(assets.MaxHeight))
		}
	}
	if l.field, err = ground.Fill(ctx, l.field, l.stats, b.opener.Scratch); err != nil {
		return err
	}
	if l.stats.Voids > 0 {
		b.sayf("%s: filled %d voids, %.2g%% of the samples", l.name, l.stats.Voids, 100*float64(l.stats.Voids)/float64(l.stats.Voids+l.stats.Valid))
	}
	if b.flags.projected() {
		if err := b.readMap(ctx); err != nil {
			return err
		}
		low, high = l.metres(l.stats.Low), l.metres(l.stats.High)
	}

	w := &b.world
	w.Samples, w.Ground, w.Voids, w.Water = [2]int{l.Bounds().Dx(), l.Bounds().Dy()}, l, l.stats.Voids, b.flags.WaterLevel
	w.Curved = *cmp.Or(b.flags.Curvature, new(l.geo != nil))
	w.HeightBase, w.HeightStep = low, b.heightStep(high-low)
	if b.shores != nil && b.shores.Sea { // whose sea, at 0, may lie just outside the world
		w.HeightStep = b.heightStep(max(high, 0) - min(low, 0))
	}
	w.Places = map[string][2]float64{"summit": {float64(l.stats.Highest.X) * w.Spacing[0], float64(l.stats.Highest.Y) * w.Spacing[1]}}
	if w.Water != nil && *w.Water >= high {
		b.sayf("%s: warning: water at %g m covers all the ground, which reaches %g m", l.name, *w.Water, high)
	}
	return b.chooseCells()
}

// join makes one field of the tiles.
func (b *builder) join(ctx context.Context) error {
	l := &b.land
	first := l.tiles[0]
	l.quantised = true
	for _, t := range l.tiles {
		if b.flags.FlipRows {
			t.FlipRows()
		}
		if err := b.applyEncoding(t); err != nil {
			return err
		}
		if t.Type != raster.U8 { // a colour table on 16 bits only tints the heights for display
			t.Palette = nil
		}
		if err := b.chooseUnit(t); err != nil {
			return err
		}
		l.quantised = l.quantised && (t.Integral || !t.Type.Float()) && t.Scale == first.Scale && t.Offset == first.Offset
	}
	l.field, l.geo = first, first.Geo
	if len(l.tiles) > 1 {
		crs, err := b.commonSystem(ctx)
		if err != nil {
			return err
		}
		mosaic, err := ground.NewMosaic(l.tiles, crs)
		if err != nil {
			return err
		}
		l.field, l.geo, l.quantised = mosaic, &mosaic.Geo, l.quantised && mosaic.Resampled == 0
		b.sayf("%s: joined %d tiles into %dx%d samples", l.name, len(l.tiles), l.Bounds().Dx(), l.Bounds().Dy())
		if mosaic.Resampled > 0 {
			b.sayf("%s: resampled %d tiles that are not on the grid of the finest", l.name, mosaic.Resampled)
		}
	}
	if size := l.Bounds().Size(); min(size.X, size.Y) < 2 || max(size.X, size.Y) > assets.MaxSamples {
		return fmt.Errorf("%s: it has %dx%d samples, and each side must be from 2 to %d; crop or resample it", l.name, size.X, size.Y, assets.MaxSamples)
	}
	return nil
}

// commonSystem returns the coordinate system that all tiles share.
func (b *builder) commonSystem(ctx context.Context) (raster.CRS, error) {
	tiles := b.land.tiles
	if i := slices.IndexFunc(tiles, func(t *raster.Raster) bool { return t.Geo == nil }); i >= 0 {
		return raster.CRS{}, fmt.Errorf("%s: it does not say where it lies, so it cannot be joined with other tiles; give it a world file, or cook it alone", tiles[i].Name)
	}
	first := tiles[max(slices.IndexFunc(tiles, func(t *raster.Raster) bool { return t.Geo.CRS.Known() }), 0)]
	for _, t := range tiles {
		if same, _ := b.opener.LiesIn(ctx, t, first.Geo.CRS); !same { // without GDAL, only built-in systems get this far
			return raster.CRS{}, cmp.Or(ctx.Err(), fmt.Errorf("%s is in %s, but %s is in %s; bring them into one system with `gdalwarp -t_srs`",
				t.Name, t.Geo.CRS.Name, first.Name, first.Geo.CRS.Name))
		}
	}
	return first.Geo.CRS, nil
}

// usualNodata lists the values that programs write for a void, often without declaring them.
var usualNodata = []float64{-32768, -32767, -9999, -99999, -999999, math.MinInt32, 32767, 65535}

// measure computes the field's statistics. A lowest or highest value counts as nodata if it is a usual one and far from all others.
func (b *builder) measure(ctx context.Context) (err error) {
	const gap, cliff = 1000, 50 // the least distance from the nearest height to a nodata value, and to a suspect zero
	l := &b.land
	if l.stats, err = b.measureLand(ctx); err != nil {
		return err
	}
	if l.stats.Valid == 0 {
		return fmt.Errorf("%s: it has no valid samples: all %d are voids; check --nodata, or the area that was exported", l.name, l.stats.Voids)
	}
	first := l.tiles[0]
	fractions := first.Type.Unsigned() && (l.geo == nil || b.flags.HeightRange != nil) // which use every value
	if b.flags.Nodata != nil || fractions || first.Scale != 1 || first.Offset != 0 {
		return nil
	}
	for _, nodata := range []float64{l.stats.Low, l.stats.High} {
		// gdalwarp and mosaics fill with zero unless they are told otherwise. But so does the sea, so that gets only a warning.
		collar := nodata == 0 && l.geo != nil && l.stats.High > cliff
		if !slices.Contains(usualNodata, nodata) && !collar {
			continue
		}
		for _, t := range l.tiles {
			t.Nodata = append(t.Nodata, float32(nodata))
		}
		without, err := b.measureLand(ctx)
		if err != nil {
			return err
		}
		if collar && without.Valid > 0 && without.Low > cliff {
			b.sayf("%s: warning: %d samples are 0, and all others at least %.6g; if they mark voids, set --nodata 0",
				l.name, without.Voids-l.stats.Voids, without.Low)
		} else if !collar && without.Valid > 0 && (nodata < without.Low-gap || nodata > without.High+gap) {
			l.stats = without
			b.sayf("%s: assuming that %.0f marks a void; else set --nodata nan", l.name, nodata)
			continue
		}
		for _, t := range l.tiles {
			t.Nodata = t.Nodata[:len(t.Nodata)-1]
		}
	}
	return nil
}

// heightStep keeps whole-numbered samples exactly, and others to 2 mm or better.
func (b *builder) heightStep(relief float64) float64 {
	l, spacing := &b.land, min(b.world.Spacing[0], b.world.Spacing[1])
	step := math.Abs(l.scale * l.tiles[0].Scale)
	if !l.quantised {
		step = min(1.0/256, powerOfTwo(max(relief, 1e-3)/65536))
	}
	// The ground across a void and the level of water fall between the source's steps.
	for (l.stats.Voids > 0 || b.flags.WaterLevel != nil) && step > spacing/128 {
		step /= 2
	}
	return max(step, powerOfTwo(relief/(1<<24))) // float32 holds no more
}

// powerOfTwo rounds v down to one.
func powerOfTwo(v float64) float64 { return math.Exp2(math.Floor(math.Log2(v))) }

func (b *builder) chooseCells() error {
	span := max(b.size()[0], b.size()[1])
	if size := b.flags.CellSize; size != nil {
		b.world.CellSize = *size
		if span / *size > assets.MaxCells {
			return cli.Usagef("--cell-size: %g m across in cells of %g m is above the limit of %d cells a side; make them at least %g m",
				span, *size, assets.MaxCells, math.Ceil(span/assets.MaxCells*1000)/1000)
		}
		return nil
	}
	// The index has an entry for every cell, empty or not, and a continent's would outweigh its ground.
	const usual, most = 256, 2048
	b.world.CellSize = usual
	for span/b.world.CellSize > most {
		b.world.CellSize *= 2
	}
	if b.world.CellSize != usual {
		b.sayf("%s: assuming cells of %g m, as it is %.0f km across; else set --cell-size", b.land.name, b.world.CellSize, span/1000)
	}
	return nil
}

// size returns the world's span in metres.
func (b *builder) size() [2]float64 {
	w := &b.world
	return [2]float64{float64(w.Samples[0]-1) * w.Spacing[0], float64(w.Samples[1]-1) * w.Spacing[1]}
}
