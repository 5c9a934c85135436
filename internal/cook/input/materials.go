package input

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/bits"
	"path/filepath"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/paint"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// finestPixels says for each of a material's pictures how many pixels a metre can show. Composed pages have a texel of a millimetre or a little
// less, and normals and roughness at half of that.
var finestPixels = [assets.GroundPictures]float64{1024, 512, 256}

// readGroundMaterial makes one of the world's own materials from a table that has pictures, and returns what the baked levels show of
// it, which is nil without a texture. Their textures wait in b.groundTextures, since the models' come first.
func (b *builder) readGroundMaterial(ctx context.Context, m manifest.Material, canvas paint.Canvas) (pattern *paint.Pattern, err error) {
	if len(b.world.GroundMaterials) == assets.MaxGroundMaterials {
		return nil, fmt.Errorf("the limit is %d materials with pictures; leave some out", assets.MaxGroundMaterials)
	}
	own := assets.GroundMaterial{Mean: m.Colour, Layer: m.Layer, Shuffled: m.Shuffle}
	var all step.Hasher
	for role, path := range m.Pictures {
		if path == "" {
			continue
		}
		rasters, err := b.openPictures(ctx, []string{path}, role != assets.GroundColour)
		if err != nil {
			return nil, err
		}
		s := paint.Swatch{Raster: rasters[0], Role: role, Tint: m.Colour}
		if role == assets.GroundNormal && s.Raster.RGB == nil && s.Raster.Palette == nil {
			return nil, fmt.Errorf("%s is grey, like a map of heights, and a normal map has red, green and blue; convert it", path)
		}
		if own.Size[0] == 0 { // the first picture gives all of them their shape
			own.Size = [2]float64{m.TextureSize, m.TextureSize * float64(s.Raster.Size.Y) / float64(s.Raster.Size.X)}
		}
		if role == assets.GroundColour {
			if pattern, err = paint.NewPattern(&own, s, canvas); err != nil {
				return nil, err
			}
		}
		var h step.Hasher
		s.Raster.DependOnColours(&h, s.Raster.Bounds())
		if h.Err() != nil {
			return nil, h.Err()
		}
		h.Add(s.Role, s.Tint)
		all.Add(h.Key())
		own.Pictures[role] = b.cutSwatch(s, max(own.Size[0], own.Size[1]), filepath.Base(path), h.Key())
	}
	own.Digest = all.Key()
	b.world.GroundMaterials = append(b.world.GroundMaterials, own)
	return pattern, nil
}

// cutSwatch makes the textures of a picture that covers some metres.
func (b *builder) cutSwatch(s paint.Swatch, metres float64, name string, key step.Key) assets.GroundPicture {
	pixels := int(min(float64(max(s.Raster.Size.X, s.Raster.Size.Y)), math.Ceil(metres*finestPixels[s.Role]), assets.MaxGroundPictureSide))
	p := assets.GroundPicture{Side: max(1<<bits.Len(uint(pixels-1)), assets.TailSide)}
	side, part := p.Side, p.PartSide()
	for i := range side / part * (side / part) {
		corner := image.Pt(i%(side/part), i/(side/part)).Mul(part)
		p.Textures = append(p.Textures, uint32(len(b.groundTextures)))
		b.groundTextures = append(b.groundTextures, source.Texture{
			Name: fmt.Sprintf("%s/%d", name, i), Key: step.KeyOf(key, side, corner), Side: part, Format: assets.GroundFormats[s.Role],
			Draw: func(dst *image.NRGBA) error { return s.Draw(dst, side, corner) },
		})
	}
	return p
}

// addGroundTextures puts those textures after the models'.
func (b *builder) addGroundTextures() {
	first := uint32(len(b.world.Textures))
	b.world.Textures = append(b.world.Textures, b.groundTextures...)
	b.world.GroundMaterials = assets.RenumberGroundTextures(b.world.GroundMaterials, func(texture uint32) uint32 { return first + texture })
}
