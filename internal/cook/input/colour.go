package input

import (
	"context"
	"fmt"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input/paint"
)

const (
	// usualTexels is what a small map is given, since that many cook in a few seconds. A larger one gets a texel a quad.
	usualTexels = 24 << 20
	// maxTexelsPerQuad, along each axis: more would only be more noise.
	maxTexelsPerQuad = 8
	// detailTexels bounds what roads and masks may raise the count to. Imagery and --texel-size have no such bound.
	detailTexels = 64 << 20
	// With map data a texel is about mapTexel metres, so that a page can hold all the streets of a town, up to mapTexels of them.
	mapTexel, mapTexels = 2, 256 << 20
)

// paintGround chooses the texels and sets the painter. detail is the texel, in metres, that what will be painted on top
// would like; infinite if there is nothing.
func (b *builder) paintGround(ctx context.Context, detail float64) (paint.Canvas, error) {
	pictures, err := b.readPictures(ctx, b.flags.Imagery, false)
	if err != nil {
		return paint.Canvas{}, err
	}
	canvas := paint.Canvas{Size: b.size()}
	if canvas.Texels, err = b.chooseTexels(pictures, detail); err != nil {
		return canvas, err
	}
	b.world.Texels, b.world.Painter = canvas.Texels, b.natural(canvas)
	if b.osm != nil {
		b.world.Painter = b.landCover(b.natural(canvas))
	}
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
	low, high := l.metres(l.stats.Low), l.metres(l.stats.High)
	if w.Water != nil && *w.Water < high {
		low = max(low, *w.Water)
	} else if l.geo != nil && high > 0 {
		low = max(low, 0) // a sea bed does not move the tree line
	}
	relief := min(max(high-low, hills), alps)
	if l.assumedScale && high > low {
		// Real ranges have their snow line at not quite twice their mean height, and a lone peak must not move it.
		relief = min(max(2.2*(l.metres(l.stats.Mean)-low), 0.65*(high-low)), high-low)
	}
	return paint.Natural{
		Canvas: canvas, Spacing: max(w.Spacing[0], w.Spacing[1]), Low: low, Relief: relief, Water: w.Water, Sea: l.geo != nil && l.geo.CRS.Angular,
	}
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
		count = max(count, math.Round(span/max(detail, math.Sqrt(area/detailTexels))))
		if b.osm != nil {
			count = max(count, math.Round(span/max(mapTexel, math.Sqrt(area/mapTexels))))
		}
		if given := b.flags.TexelSize; given != nil {
			count = max(math.Round(span / *given), 1)
			if count > assets.MaxTexels {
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
	if count := float64(texels[0]) * float64(texels[1]); count > max(1<<30, 16*known) {
		return fmt.Errorf("%s: it covers little of the terrain, and at its resolution the whole would take %dx%d texels; crop the terrain, or set --texel-size",
			pictures[0].Raster.Name, texels[0], texels[1])
	}
	return nil
}
