package input

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/paint"
	"github.com/farfield/farfield/internal/cook/input/raster"
)

const (
	// usualTexels is what a small map is given, since that many cook in a few seconds. A larger one gets a texel a quad.
	usualTexels = 24 << 20
	// maxTexelsPerQuad, along each axis: more would only be more noise.
	maxTexelsPerQuad = 8
	// detailTexels bounds what roads and masks may raise the count to. Imagery and --texel-size have no such bound.
	detailTexels = 256 << 20
)

// paintGround chooses the texels and sets the painter. detail is the texel, in metres, that what will be painted on top
// would like, or 0.
func (b *builder) paintGround(ctx context.Context, detail float64) (paint.Canvas, error) {
	pictures, err := b.readPictures(ctx, b.flags.Imagery)
	if err != nil {
		return paint.Canvas{}, err
	}
	canvas := paint.Canvas{Size: b.size()}
	if canvas.Texels, err = b.chooseTexels(pictures, detail); err != nil {
		return canvas, err
	}
	b.world.Texels, b.world.Painter = canvas.Texels, b.natural(canvas)
	for i, p := range pictures {
		if pictures[i], err = p.Fit(ctx, canvas, b.opener.Scratch); err != nil {
			return canvas, err
		}
	}
	if pictures != nil {
		b.world.Painter = paint.Imagery{Canvas: canvas, Pictures: pictures, Under: b.world.Painter}
	}
	return canvas, nil
}

func (b *builder) natural(canvas paint.Canvas) paint.Natural {
	const hills, alps = 1400, 3100 // metres of relief below which there is no snow, and above which there is only more
	l, w := &b.land, &b.world
	low, high := l.metres(l.survey.Low), l.metres(l.survey.High)
	if w.Water != nil && *w.Water < high {
		low = max(low, *w.Water)
	} else if l.geo != nil && high > 0 {
		low = max(low, 0) // a sea bed does not move the tree line
	}
	relief := min(max(high-low, hills), alps)
	if l.guessed && high > low {
		relief = high - low
	}
	return paint.Natural{Canvas: canvas, Spacing: max(w.Spacing[0], w.Spacing[1]), Low: low, Relief: relief, Water: w.Water}
}

func (b *builder) chooseTexels(pictures []paint.Picture, detail float64) (texels [2]int, err error) {
	w, size := &b.world, b.size()
	area := size[0] * size[1]
	usual := max(math.Sqrt(area/usualTexels), min(w.Spacing[0], w.Spacing[1])/maxTexelsPerQuad)
	for axis, span := range size {
		quads := float64(w.Samples[axis] - 1)
		perQuad := min(max(math.Round(w.Spacing[axis]/usual), 1), maxTexelsPerQuad)
		count := quads * perQuad
		if pictures != nil {
			count = 1
			for _, p := range pictures {
				count = max(count, math.Round(span*p.ToPixels.Steps()[axis]))
			}
			// Normals are stored at half the texels, so a coarse picture is enlarged to keep the relief crisp.
			count *= math.Ceil(quads * min(perQuad, 2) * 0.99 / count)
		}
		if detail > 0 {
			count = max(count, math.Round(span/max(detail, math.Sqrt(area/detailTexels))))
		}
		if given := b.flags.TexelSize; given != nil {
			if count = max(math.Round(span / *given), 1); count > assets.MaxTexels {
				return texels, cli.Usagef("--texel-size: %g m across in texels of %g m is above the limit of %d a side; make them larger",
					span, *given, assets.MaxTexels)
			}
		}
		texels[axis] = int(min(count, assets.MaxTexels))
	}
	if b.flags.TexelSize == nil && pictures != nil {
		return texels, b.checkSparse(texels, pictures)
	}
	return texels, nil
}

// checkSparse refuses to spread the resolution of a small, sharp picture over a vast world.
func (b *builder) checkSparse(texels [2]int, pictures []paint.Picture) error {
	known := float64(b.world.Samples[0]) * float64(b.world.Samples[1])
	for _, p := range pictures {
		known += float64(p.Raster.Size.X) * float64(p.Raster.Size.Y)
	}
	if count := float64(texels[0]) * float64(texels[1]); count > max(4*detailTexels, 16*known) {
		return fmt.Errorf("%s: it covers little of the terrain, and at its resolution the whole would take %dx%d texels; crop the terrain, or set --texel-size",
			pictures[0].Raster.Name, texels[0], texels[1])
	}
	return nil
}

// readPictures lays rasters on the ground: by their georeferencing if both have some, and else over the whole span.
func (b *builder) readPictures(ctx context.Context, paths []string) ([]paint.Picture, error) {
	b.opener.Raw = format.Raw{}
	rasters, err := b.opener.Open(ctx, paths...)
	if err != nil {
		return nil, err
	}
	var pictures []paint.Picture
	for _, r := range rasters {
		placed := r.Geo != nil && b.land.geo != nil
		if !placed && len(rasters) > 1 {
			return nil, fmt.Errorf("%s: several pictures can be placed only if they and the heightmap are all georeferenced; give one picture", r.Name)
		}
		r.RGB = r.RGB || r.Bands >= 3 && r.Palette == nil // GDAL tags only 8-bit files as colour
		if err := b.chooseWhite(r); err != nil {
			return nil, err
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
