package input

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/paint"
	"github.com/farfield/farfield/internal/cook/input/raster"
)

// readPictures lays rasters on the ground: by their georeferencing if both have some, and else over the whole span.
// If data is set, their channels are weights and not colours.
func (b *builder) readPictures(ctx context.Context, paths []string, data bool) ([]paint.Picture, error) {
	rasters, err := b.openPictures(ctx, paths, data)
	if err != nil {
		return nil, err
	}
	var pictures []paint.Picture
	for _, r := range rasters {
		placed := r.Geo != nil && b.land.geo != nil
		if !placed && len(rasters) > 1 {
			return nil, fmt.Errorf("%s: several pictures can be placed only if they and the heightmap are all georeferenced; give one picture", r.Name)
		}
		if !placed {
			pictures = append(pictures, b.stretch(r))
			continue
		}
		onGround, err := b.georeference(ctx, r, data)
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, onGround...)
	}
	if len(rasters) > 0 && pictures == nil {
		return nil, fmt.Errorf("%s: by its georeferencing it lies nowhere on %s; check both with gdalinfo", paths[0], b.land.name)
	}
	return pictures, nil
}

func (b *builder) openPictures(ctx context.Context, paths []string, data bool) ([]*raster.Raster, error) {
	b.opener.Raw = format.Raw{}
	rasters, err := b.opener.Open(ctx, paths...)
	if err != nil {
		return nil, err
	}
	var whole, floats []*raster.Raster // those whose format does not fix the value of white
	for _, r := range rasters {
		if r.Linear && !data {
			return nil, fmt.Errorf("%s: it holds linear light, and a picture must be sRGB; export it as PNG or TIFF", r.Name)
		}
		if r.RGB == nil && r.Palette == nil && r.Bands-min(r.Alpha, 1) >= 3 { // GDAL tags only 8-bit files as colour
			r.RGB = raster.InOrder
			if r.Bands > 3 && r.Alpha == 0 && !data && r == rasters[0] {
				b.sayf("%s: assuming that the first three of its %d bands are red, green and blue; else pick them with `gdal_translate -b`", r.Name, r.Bands)
			}
		}
		if data && r.Alpha == 0 && r.Bands == 4 { // a fourth weight is seldom tagged as alpha
			r.Alpha = 3
		}
		switch {
		case r.White != 0 || r.Type == raster.U8 || r.Palette != nil:
		case r.Type.Float():
			floats = append(floats, r)
		default:
			whole = append(whole, r)
		}
	}
	return rasters, cmp.Or(b.chooseWhite(whole), b.chooseWhite(floats))
}

func (b *builder) stretch(r *raster.Raster) paint.Picture {
	size := b.size()
	if r.Geo != nil {
		b.sayf("%s: assuming that it covers the terrain exactly, as %s is not georeferenced", r.Name, b.land.name)
	}
	shape := float64(r.Size.X) / float64(r.Size.Y)
	unlike := func(w, h float64) bool { return math.Abs(math.Log(shape*h/w)) > 0.05 }
	if unlike(size[0], size[1]) && unlike(float64(b.world.Samples[0]), float64(b.world.Samples[1])) {
		b.sayf("%s: warning: its %dx%d pixels are stretched over ground of another shape, %.0f by %.0f m", r.Name, r.Size.X, r.Size.Y, size[0], size[1])
	}
	return paint.Stretched(r, size)
}

// georeference returns the picture where it lies on the ground. That is nowhere, once, or for a picture that goes round
// the globe, once on each side of the 180th meridian.
func (b *builder) georeference(ctx context.Context, r *raster.Raster, data bool) (pictures []paint.Picture, err error) {
	if b.world.Location != nil {
		return b.projectPicture(ctx, r, data)
	}
	geo, size := b.land.geo, b.size()
	toMap := raster.Scaling(1/b.world.Spacing[0], 1/b.world.Spacing[1], 0.5, 0.5).Then(geo.ToMap)
	reason := fmt.Sprintf("%s: it is in %s, but the terrain is in %s", r.Name, r.Geo.CRS.Name, geo.CRS.Name)
	same, err := b.opener.LiesIn(ctx, r, geo.CRS)
	if err == nil && !same {
		if geo.CRS.Definition == "" || r.Geo.CRS.Definition == "" {
			return nil, fmt.Errorf("%s; give both the same system with `gdal_translate -a_srs`", reason)
		}
		middle, _ := toMap.Apply(size[0]/2, size[1]/2)
		r, err = b.opener.Warp(ctx, r, geo.CRS, middle, data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s; %w", reason, err)
	} else if !same {
		b.sayf("%s, so it went through gdalwarp", reason)
	}
	shifts := []float64{0}
	if geo.CRS.Angular {
		shifts = append(shifts, -360/geo.CRS.Unit, 360/geo.CRS.Unit)
	}
	for _, shift := range shifts {
		p := paint.Picture{Raster: r, ToPixels: toMap.Then(raster.Scaling(1, 1, shift, 0)).Then(r.Geo.ToMap.Inverse())}
		if low, high := p.ToPixels.Box(0, 0, size[0], size[1]); high[0] > 0 && high[1] > 0 && low[0] < float64(r.Size.X) && low[1] < float64(r.Size.Y) {
			pictures = append(pictures, p)
		}
	}
	return pictures, nil
}

// chooseWhite gives a set of pictures one white point. Sensors fill 10 to 14 of the 16 bits, so it is the largest value
// of the fewest bits, in steps of two, that hold 99% of the samples above zero. A few glints then change nothing.
func (b *builder) chooseWhite(set []*raster.Raster) error {
	const percentile, mostBits = 0.99, 32
	var total float64
	var counts [mostBits + 1]float64 // of samples, by the bits that they need
	for _, r := range set {
		stride := 1 + r.Size.Y/512
		for y := 0; y < r.Size.Y; y += stride {
			err := r.Rows(image.Rect(0, y, r.Size.X, y+1), func(_ int, bands [][]float32) error {
				red, green, blue := r.ColourBands(bands)
				for x := range red {
					if v := max(red[x], green[x], blue[x]); v > 0 && !slices.Contains(r.Nodata, v) && (r.Alpha == 0 || bands[r.Alpha][x] > 0) {
						counts[bits.Len64(uint64(min(float64(v), 1<<mostBits-1)))] += float64(stride)
						total += float64(stride)
					}
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	needed := 0
	for held := counts[0]; held < percentile*total; held += counts[needed] {
		needed++
	}
	white := math.Exp2(float64(max(needed+needed%2, 8))) - 1
	if total == 0 || set[0].Type.Float() && needed < 2 { // fractions
		return nil
	}
	for _, r := range set {
		r.White = white
	}
	if white != set[0].Type.Full() {
		b.sayf("%s: assuming that %.0f is white, as 99%% of the values are below that; else rescale with `gdal_translate -ot Byte -scale`", set[0].Name, white)
	}
	return nil
}
