package input

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/paint"
	"github.com/farfield/farfield/internal/cook/input/place"
)

// paintDetails paints the ground with a manifest's materials on top, in texels that suit those and its roads.
func (b *builder) paintDetails(ctx context.Context, m *manifest.Manifest, placer *place.Placer) (named[ground.Field], error) {
	var err error
	detail := math.Inf(1)
	for _, r := range m.Roads {
		detail = min(detail, r.Width/6)
	}
	pictures := map[string]paint.Picture{} // a splat map serves up to four materials
	for _, material := range m.Materials {
		p, ok := pictures[material.Mask]
		if !ok {
			if p, err = b.readMask(ctx, material.Mask); err != nil {
				return nil, material.Errorf("%w", err)
			}
		}
		if material.Channel == 3 && p.Raster.Alpha == 0 && p.Raster.Palette == nil {
			return nil, material.Errorf("%s has no alpha channel; choose another channel", material.Mask)
		}
		steps := p.ToPixels.Steps()
		pictures[material.Mask], detail = p, min(detail, 1/max(steps[0], steps[1]))
	}
	if placer.Canvas, err = b.paintGround(ctx, detail); err != nil {
		return nil, err
	}
	materials, masks, err := b.fitMaterials(ctx, m.Materials, pictures, placer.Canvas)
	if err != nil {
		return nil, err
	}
	texel := placer.Canvas.Texel()
	if i := slices.IndexFunc(m.Roads, func(r manifest.Road) bool { return r.Width < max(texel[0], texel[1]) }); i >= 0 {
		b.opener.Say(m.Roads[i].Errorf("warning: the road is narrower than a texel, %.3g m, so it is faint from afar; set texel_size", max(texel[0], texel[1])).Error())
	}
	if materials != nil {
		b.world.Painter = paint.Layers{b.world.Painter, materials}
	}
	return masks, nil
}

func (b *builder) readMask(ctx context.Context, path string) (paint.Picture, error) {
	pictures, err := b.readPictures(ctx, []string{path}, true)
	if err != nil {
		return paint.Picture{}, err
	} else if pictures[0].Raster != pictures[len(pictures)-1].Raster {
		return paint.Picture{}, fmt.Errorf("%s: a mask is one picture; join its tiles with gdalbuildvrt", path)
	}
	pictures[0].Data = true
	return pictures[0], nil
}

func (b *builder) fitMaterials(ctx context.Context, list []manifest.Material, pictures map[string]paint.Picture, canvas paint.Canvas,
) (materials paint.Materials, masks named[ground.Field], err error) {
	masks = named[ground.Field]{}
	var own []int
	for i, m := range list {
		if pictures[m.Mask], err = pictures[m.Mask].Fit(ctx, canvas, b.opener.Scratch); err != nil {
			return nil, nil, err
		}
		material := paint.Material{Mask: paint.Mask{Canvas: canvas, Picture: pictures[m.Mask], Channel: m.Channel}, Colour: m.Colour, Layer: m.Layer}
		if m.Pictures != [assets.GroundPictures]string{} {
			own = append(own, i)
			material.Texture, err = b.readGroundMaterial(ctx, m, canvas)
		}
		if m.Name != "" && err == nil {
			err = masks.add(m.Name, material.Mask)
		}
		if err != nil {
			return nil, nil, m.Errorf("%w", err)
		}
		materials = append(materials, material)
	}
	if own != nil {
		b.world.Splatter = paint.NewSplats(materials, own)
	}
	return materials, masks, nil
}
