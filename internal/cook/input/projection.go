package input

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/paint"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/geo"
)

const (
	// With map data, coarse heights are resampled to mapSpacing, in metres, so that shores and lakes can be cut into them. A large world
	// gets no more than mapSamples, unless its heights have more.
	mapSpacing, mapSamples = 6, 32 << 20
	// maxBoxWidth is in degrees. The projection is of no use far from its meridian.
	maxBoxWidth = 60
)

// projected reports whether the world is in a local projection, and not on its heightmap's own grid.
func (f *Flags) projected() bool { return f.OSM != "" || f.BBox != nil }

// project replaces the land by the part of it in a box, in a projection that is true at the box's middle. what names the box.
func (b *builder) project(ctx context.Context, box geo.Box, what string) error {
	l, w := &b.land, &b.world
	covered, err := coverage(ctx, l.geo, l.Bounds().Size())
	if err != nil {
		return fmt.Errorf("%s: %w", l.name, err)
	}
	asked := box
	box = box.Intersect(covered)
	switch {
	case box.Empty():
		return fmt.Errorf("%s covers %v, but %s covers %v (west, south, east, north), so they do not overlap; give the heights of the same ground",
			what, asked, l.name, covered)
	case box.East-box.West > maxBoxWidth:
		return cli.Usagef("%s covers %v, and the limit is %d degrees from west to east; set a smaller --bbox", what, box, maxBoxWidth)
	case box.String() != asked.String():
		b.sayf("%s covers %v, but %s only %v, so the world is cut to %v", what, asked, l.name, covered, box)
	}
	location, size := locate(box)
	w.Location = &location
	if stretch := math.Cosh(size[0]/2/6371e3) - 1; stretch > 0.001 {
		b.sayf("%s: warning: the world is %.0f km wide, so lengths at its east and west edges are %.2g%% too long", what, size[0]/1000, 100*stretch)
	}
	for axis, span := range size {
		spacing := w.Spacing[axis]
		if b.flags.Spacing == nil {
			spacing = min(w.Spacing[0], w.Spacing[1])
			if b.flags.OSM != "" {
				spacing = min(spacing, max(mapSpacing, math.Ceil(math.Sqrt(size[0]*size[1]/mapSamples))))
			}
		}
		if span/spacing >= assets.MaxSamples-1 {
			return cli.Usagef("%s is %.0f m across, which at %g m is above the limit of %d samples a side; set a smaller --bbox or a larger --spacing",
				what, span, spacing, assets.MaxSamples)
		}
		w.Samples[axis], w.Spacing[axis] = int(math.Ceil(span/spacing))+1, spacing
	}
	toPixels, err := b.latticeTo(ctx, l.geo, l.Bounds().Size())
	if err != nil {
		return fmt.Errorf("%s: %w", l.name, err)
	}
	spacing := w.Spacing
	l.field, l.quantised = ground.Resampled{Source: l.field, Size: image.Pt(w.Samples[0], w.Samples[1]), ToSource: func(column, row float64) (x, y float64) {
		x, y = toPixels.at(column*spacing[0], row*spacing[1])
		return x - 0.5, y - 0.5
	}}, false
	w.Sun = &assets.Sun{Time: assets.DefaultSun.Time, Latitude: (box.South + box.North) / 2}
	b.sayf("%s: the box %v becomes %.1f by %.1f km, with %.3g m between samples", l.name, box, size[0]/1000, size[1]/1000, w.Spacing[0])
	l.stats, err = ground.Measure(ctx, l.field)
	return err
}

// locate returns the projection for a box, and the size in metres of the least world that holds it.
func locate(box geo.Box) (assets.Location, [2]float64) {
	at := assets.Location{Meridian: math.Remainder((box.West+box.East)/2, 360)}
	halfWidth, top, bottom := 0.0, math.Inf(1), math.Inf(-1)
	for _, latitude := range []float64{box.South, box.North, min(max(0, box.South), box.North)} {
		for _, longitude := range []float64{at.Meridian, box.East} {
			x, z := at.Locate(longitude, latitude)
			halfWidth, top, bottom = max(halfWidth, x), min(top, z), max(bottom, z)
		}
	}
	at.X, at.Z = halfWidth, -top
	return at, [2]float64{2 * halfWidth, bottom - top}
}

// coverage returns the box round the samples of a raster.
func coverage(ctx context.Context, g *raster.Geo, size image.Point) (geo.Box, error) {
	if g == nil {
		return geo.Box{}, errors.New("it does not say where on earth it lies, which --osm and --bbox need; use SRTM tiles or a GeoTIFF")
	}
	const side = 9
	points := make([][2]float64, side*side)
	for i := range points {
		points[i][0], points[i][1] = g.ToMap.Apply(0.5+float64(i%side*(size.X-1))/(side-1), 0.5+float64(i/side*(size.Y-1))/(side-1))
	}
	err := format.ToDegrees(ctx, g.CRS, points)
	box := geo.NoBox
	for i, p := range points {
		before := points[max(i-1, 0)][0]
		if i%side == 0 {
			before = points[0][0]
		}
		points[i][0] = before + math.Remainder(p[0]-before, 360) // so that a row goes on past the 180th meridian, even round the globe
		box = geo.Box{West: min(box.West, points[i][0]), South: min(box.South, p[1]), East: max(box.East, points[i][0]), North: max(box.North, p[1])}
	}
	return box, err
}

// A lattice takes the world's x and z to a raster's pixel coordinates. It holds exact answers about a kilometre apart, between which
// a projection is straight to a few centimetres.
type lattice struct {
	quads  [2]int
	step   [2]float64 // metres
	pixels [][2]float64
}

func (b *builder) latticeTo(ctx context.Context, g *raster.Geo, size image.Point) (*lattice, error) {
	const usualStep, mostQuads = 1000, 128
	t := &lattice{}
	for axis, span := range b.size() {
		t.quads[axis] = min(int(span/usualStep)+1, mostQuads)
		t.step[axis] = span / float64(t.quads[axis])
	}
	for row := range t.quads[1] + 1 {
		for column := range t.quads[0] + 1 {
			longitude, latitude := b.world.Location.Degrees(float64(column)*t.step[0], float64(row)*t.step[1])
			t.pixels = append(t.pixels, [2]float64{longitude, latitude})
		}
	}
	if err := format.FromDegrees(ctx, g.CRS, t.pixels); err != nil {
		return nil, err
	}
	toPixels := g.ToMap.Inverse()
	near, _ := g.ToMap.Apply(float64(size.X)/2, float64(size.Y)/2)
	for i, p := range t.pixels {
		if turn := 360 / g.CRS.Unit; g.CRS.Angular { // so that the world stays in one piece across the 180th meridian
			p[0] -= turn * math.Round((p[0]-near)/turn)
			near = p[0]
		}
		t.pixels[i][0], t.pixels[i][1] = toPixels.Apply(p[0], p[1])
	}
	return t, nil
}

func (t *lattice) at(x, z float64) (column, row float64) {
	u, v := x/t.step[0], z/t.step[1]
	i, j := min(max(int(u), 0), t.quads[0]-1), min(max(int(v), 0), t.quads[1]-1)
	u, v = u-float64(i), v-float64(j)
	north, south := t.pixels[j*(t.quads[0]+1)+i:], t.pixels[(j+1)*(t.quads[0]+1)+i:]
	mix := func(k int) float64 {
		return (north[0][k]*(1-u)+north[1][k]*u)*(1-v) + (south[0][k]*(1-u)+south[1][k]*u)*v
	}
	return mix(0), mix(1)
}

// projectPicture lays a georeferenced picture on a projected world, unless it lies elsewhere.
func (b *builder) projectPicture(ctx context.Context, r *raster.Raster, data bool) ([]paint.Picture, error) {
	g := *r.Geo
	if !g.CRS.Known() {
		g.CRS = b.land.geo.CRS
	}
	toPixels, err := b.latticeTo(ctx, &g, r.Size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Name, err)
	}
	return paint.Project(ctx, r, data, b.size(), toPixels.at, b.opener.Scratch)
}
