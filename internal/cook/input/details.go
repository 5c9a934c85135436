package input

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/paint"
	"github.com/farfield/farfield/internal/cook/input/place"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// maxRoadMetres bounds all roads together.
const maxRoadMetres = 5e7

// paintDetails paints the ground with a manifest's materials and roads on top, and tells the placer of them.
func (b *builder) paintDetails(ctx context.Context, m *manifest.Manifest, placer *place.Placer) (named[ground.Field], error) {
	roads, err := b.readRoads(m.Roads, placer)
	if err != nil {
		return nil, err
	}
	detail := math.Inf(1)
	for _, r := range roads {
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
	if i := slices.IndexFunc(roads, func(r paint.Road) bool { return r.Width < max(texel[0], texel[1]) }); i >= 0 {
		b.opener.Say(m.Roads[i].Errorf("warning: the road is narrower than a texel, %.3g m, so it is faint; set texel_size", max(texel[0], texel[1])).Error())
	}
	placer.Roads = paint.NewRoads(placer.Canvas, roads)
	b.world.Decals = placer.Roads.Decals()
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

// readRoads also makes the first closed one the world's road.
func (b *builder) readRoads(list []manifest.Road, placer *place.Placer) (roads []paint.Road, err error) {
	var length float64
	for _, r := range list {
		if r.CSV != "" {
			if err := b.readText(r.CSV, func(in io.Reader) (err error) {
				r.Points, err = manifest.ReadPoints(in, r.CSV, b.opener.Say)
				return err
			}); err != nil {
				return nil, err
			}
		}
		r.Points = slices.Compact(r.Points)
		if len(r.Points) < 2 {
			return nil, r.Errorf("the road has no length; give it two or more different points")
		}
		if r.Closed {
			r.Points = append(r.Points, r.Points[0])
		}
		road := paint.Road{Width: r.Width, Colour: r.Colour, Surface: r.Surface}
		for i, p := range r.Points {
			if err := placer.Check(p); err != nil {
				return nil, r.Errorf("point %d of the road: %w", i+1, err)
			}
			road.Points = append(road.Points, field.Point{X: p[0], Z: p[1]})
			length += road.Points[max(i-1, 0)].To(road.Points[i]).Length()
			if length > maxRoadMetres {
				return nil, r.Errorf("the roads are longer than the limit of %g km; leave some out", maxRoadMetres/1000)
			}
		}
		if r.Points[0] == r.Points[len(r.Points)-1] && b.world.Road == nil {
			lap, err := placer.Drape(road.Points)
			if err != nil {
				return nil, err
			}
			b.world.Road = lap[:len(lap)-1]
		}
		roads, b.world.Routes = append(roads, road), append(b.world.Routes, r.Points)
	}
	return roads, nil
}
