package input

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/paint"
	"github.com/farfield/farfield/internal/cook/input/raster"
)

// readPictures lays rasters on the ground: by their georeferencing if both have some, and else over the whole span.
func (b *builder) readPictures(ctx context.Context, paths []string) ([]paint.Picture, error) {
	rasters, err := b.openPictures(ctx, paths)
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
		p, overlaps, err := b.georeference(ctx, r)
		if err != nil {
			return nil, err
		}
		if overlaps {
			pictures = append(pictures, p)
		}
	}
	if len(rasters) > 0 && pictures == nil {
		return nil, fmt.Errorf("%s: by its georeferencing it lies nowhere on %s; check both with gdalinfo", paths[0], b.land.name)
	}
	return pictures, nil
}

func (b *builder) openPictures(ctx context.Context, paths []string) ([]*raster.Raster, error) {
	b.opener.Raw = format.Raw{}
	rasters, err := b.opener.Open(ctx, paths...)
	for _, r := range rasters {
		r.RGB = r.RGB || r.Bands >= 3 && r.Palette == nil // GDAL tags only 8-bit files as colour
		if err := b.chooseWhite(r); err != nil {
			return nil, err
		}
	}
	return rasters, err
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

func (b *builder) georeference(ctx context.Context, r *raster.Raster) (p paint.Picture, overlaps bool, err error) {
	geo, size := b.land.geo, b.size()
	if !r.Geo.CRS.Agrees(geo.CRS) {
		if r, err = b.opener.Warp(ctx, r, geo.CRS); err != nil {
			return p, false, err
		}
	}
	toMap := raster.Scaling(1/b.world.Spacing[0], 1/b.world.Spacing[1], 0.5, 0.5).Then(geo.ToMap)
	p = paint.Picture{Raster: r, ToPixels: toMap.Then(r.Geo.ToMap.Inverse())}
	low, high := p.ToPixels.Box(0, 0, size[0], size[1])
	return p, high[0] > 0 && high[1] > 0 && low[0] < float64(r.Size.X) && low[1] < float64(r.Size.Y), nil
}

// chooseWhite finds the range of a picture whose format does not fix one. Sensors fill 10 to 14 of the 16 bits.
func (b *builder) chooseWhite(r *raster.Raster) error {
	if r.White != 0 || r.Type == raster.U8 || r.Palette != nil {
		return nil
	}
	var most float32
	for y := 0; y < r.Size.Y; y += 1 + r.Size.Y/512 {
		err := r.Rows(image.Rect(0, y, r.Size.X, y+1), func(_ int, bands [][]float32) error {
			for band, values := range bands[:min(len(bands), 3)] {
				for _, v := range values {
					if v > most && (band == 0 || r.RGB) && (len(r.Nodata) == 0 || v != r.Nodata[0]) {
						most = v
					}
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if r.Type.Float() && most < 2 || r.Type == raster.U16 && most >= 1<<14 {
		return nil
	}
	for r.White = 255; r.White < float64(most) && r.White < 1<<32; {
		r.White = r.White*4 + 3
	}
	b.sayf("%s: assuming that %.0f is white, as its values reach %.6g; else rescale it with `gdal_translate -ot Byte -scale`", r.Name, r.White, most)
	return nil
}
