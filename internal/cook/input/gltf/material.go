package gltf

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	_ "image/jpeg" // the formats that glTF allows
	_ "image/png"
	"math"

	_ "golang.org/x/image/webp" // for EXT_texture_webp

	"github.com/farfield/farfield/internal/cook/input/raster"
)

// A Wrap says what a texture shows outside 0 to 1. Any value but these repeats it.
type Wrap int

// The wrap modes, by glTF's numbers.
const (
	Clamp  Wrap = 33071
	Mirror Wrap = 33648
)

// A Texture is an image whose header has been checked.
type Texture struct {
	Encoded []byte // for image.Decode
	Size    image.Point
	Wrap    [2]Wrap
}

// A Material is as much of one as the engine can show.
type Material struct {
	Factor       [4]float32 // linear colour and opacity, which multiply the base texture
	Base, Normal *Texture   // either may be nil
	NormalScale  float32
	ToNormal     raster.Affine // from a vertex's coordinates to those of the normal texture
	Cutoff       float32       // the opacity below which there is a hole; 0 if the material is opaque
	TwoSided     bool
}

// A mapping takes a set of texture coordinates into a texture.
type mapping struct {
	set       int
	transform raster.Affine
}

type usedMaterial struct {
	index int32 // in Scene.Materials
	uv    *mapping
}

// material takes -1 for the default one.
func (r *reader) material(i int) (usedMaterial, error) {
	if used, ok := r.materials[i]; ok {
		return used, nil
	}
	used, j := usedMaterial{index: int32(len(r.scene.Materials))}, &materialJSON{}
	var err error
	if i != -1 {
		if j, err = item(r.Materials, i, "material"); err != nil {
			return used, err
		}
	}
	factor, base, normal := j.PBRMetallicRoughness.BaseColorFactor, j.PBRMetallicRoughness.BaseColorTexture, j.NormalTexture
	if old := j.Extensions.SpecularGlossiness; old != nil {
		factor, base = old.DiffuseFactor, old.DiffuseTexture
	}
	m := Material{Factor: or(factor, [4]float32{1, 1, 1, 1}), TwoSided: j.DoubleSided}
	switch j.AlphaMode {
	case "MASK":
		m.Cutoff = or(j.AlphaCutoff, 0.5)
	case "BLEND":
		m.Cutoff = max(m.Factor[3]/2, 0.1) // so tinted glass stays, and clear glass goes
		r.note("its blended materials are drawn solid, with holes where they are less than half opaque")
	}
	if m.Base, err = r.texture(base); err == nil {
		m.Normal, err = r.texture(normal)
	}
	switch {
	case m.Base != nil:
		used.uv = new(base.mapping())
	case m.Normal != nil:
		used.uv = new(normal.mapping())
	}
	if m.Normal != nil {
		own := normal.mapping()
		m.NormalScale, m.ToNormal = or(normal.Scale, 1), used.uv.transform.Inverse().Then(own.transform)
		if own.set != used.uv.set || !m.ToNormal.Valid() {
			r.note("a normal texture is left out, as it has other texture coordinates than its base colour")
			m.Normal = nil
		}
	}
	r.scene.Materials, r.materials[i] = append(r.scene.Materials, m), used
	return used, err
}

func (info *textureInfo) mapping() mapping {
	t := info.Extensions.Transform
	scale := or(t.Scale, [2]float64{1, 1})
	sin, cos := math.Sincos(t.Rotation)
	turn := raster.Affine{t.Offset[0], cos, sin, t.Offset[1], -sin, cos} // counter-clockwise, where v points down
	return mapping{or(t.TexCoord, info.TexCoord), raster.Scaling(scale[0], scale[1], 0, 0).Then(turn)}
}

func (r *reader) texture(info *textureInfo) (*Texture, error) {
	if info == nil {
		return nil, nil
	}
	j, err := item(r.Textures, info.Index, "texture")
	if err != nil {
		return nil, err
	}
	source := cmp.Or(j.Source, j.Extensions.WebP.Source)
	if source == nil {
		r.note("a texture is left out, as it has no PNG, JPEG or WebP image")
		return nil, nil
	}
	t := new(Texture)
	if j.Sampler != nil {
		sampler, err := item(r.Samplers, *j.Sampler, "sampler")
		if err != nil {
			return nil, err
		}
		t.Wrap = [2]Wrap{sampler.WrapS, sampler.WrapT}
	}
	if t.Encoded, err = r.image(*source); err != nil {
		return nil, err
	}
	config, kind, err := image.DecodeConfig(bytes.NewReader(t.Encoded))
	t.Size = image.Pt(config.Width, config.Height)
	switch {
	case err != nil:
		return nil, fmt.Errorf("its image %d cannot be read (%w); export it as PNG or JPEG", *source, err)
	case min(t.Size.X, t.Size.Y) < 1 || max(t.Size.X, t.Size.Y) > MaxImageSide:
		return nil, fmt.Errorf("its image %d claims %dx%d pixels: each side must be from 1 to %d; scale it down", *source, t.Size.X, t.Size.Y, MaxImageSide)
	case kind != "webp" && t.Size.X*t.Size.Y > 8*1032*len(t.Encoded): // one bit a pixel, at Deflate's best
		return nil, invalidf("its image %d claims %dx%d pixels, more than %d bytes can hold", *source, t.Size.X, t.Size.Y, len(t.Encoded))
	}
	return t, nil
}

func (r *reader) image(i int) ([]byte, error) {
	if data, ok := r.images[i]; ok {
		return data, nil
	}
	j, err := item(r.Images, i, "image")
	if err != nil {
		return nil, err
	}
	var data []byte
	if j.BufferView != nil {
		data, _, err = r.view(*j.BufferView)
		data = bytes.Clone(data) // the image outlives the buffer
	} else {
		data, err = r.fetch(j.URI)
	}
	r.images[i] = data
	return data, err
}
