package cook

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/gltf"
	"github.com/farfield/farfield/internal/cook/srgb"
)

// A Mesh is a list of triangles with one material: see farfield.Mesh, which has the same fields.
type Mesh struct {
	Positions [][3]float32
	Normals   [][3]float32
	UVs       [][2]float32
	Indices   []uint32

	Colour      color.Color
	Texture     image.Image
	Cutout      bool
	DoubleSided bool

	Blend            bool
	Unlit            bool
	Colours          []color.NRGBA
	Gloss, Metalness float64
	SurfaceTexture   image.Image

	NormalTexture image.Image
	Tangents      [][4]float32

	Emission        [3]float64
	EmissionTexture image.Image

	Wrap    assets.Wrap
	Nearest bool
}

func (m *Mesh) scene(ctx context.Context) (*gltf.Scene, error) {
	material, err := m.material()
	if err != nil {
		return nil, err
	}
	arrays := gltf.Arrays{Positions: m.Positions, Normals: m.Normals, UVs: m.UVs, Tangents: m.Tangents, Colours: m.Colours, Indices: m.Indices}
	return arrays.Scene(ctx, material)
}

func (m *Mesh) material() (out gltf.Material, err error) {
	const maxEmission = 1000
	switch {
	case !(min(m.Gloss, m.Metalness) >= 0 && max(m.Gloss, m.Metalness) <= 1):
		return out, fmt.Errorf("its gloss is %g and its metalness %g; both must be from 0 to 1", m.Gloss, m.Metalness)
	case !(slices.Min(m.Emission[:]) >= 0 && slices.Max(m.Emission[:]) <= maxEmission):
		return out, fmt.Errorf("its emission is %v; each number must be from 0 to %d", m.Emission, maxEmission)
	case m.Wrap > assets.Mirror:
		return out, fmt.Errorf("its wrap mode is %d; give assets.Repeat, assets.Clamp or assets.Mirror", m.Wrap)
	case m.Cutout && m.Blend:
		return out, errors.New("it has both Cutout and Blend set; choose one")
	}
	out.ObjectMaterial = assets.ObjectMaterial{
		Colour: [4]float32{1, 1, 1, 1}, Emission: [3]float32{float32(m.Emission[0]), float32(m.Emission[1]), float32(m.Emission[2])},
		Roughness: float32(1 - m.Gloss), Metalness: float32(m.Metalness), NormalScale: 1, Occlusion: 1, DoubleSided: m.DoubleSided, Unlit: m.Unlit,
	}
	if m.Gloss > 0 || m.Metalness > 0 || m.SurfaceTexture != nil {
		out.Reflectance = gltf.Dielectric
	}
	if m.Colour != nil {
		c, _ := color.NRGBAModel.Convert(m.Colour).(color.NRGBA)
		out.Colour = [4]float32{srgb.Light[c.R], srgb.Light[c.G], srgb.Light[c.B], float32(c.A) / 255}
	}
	out.HasAlpha = m.Cutout || m.Blend
	if m.Cutout { // whose cards show from behind too
		out.Alpha, out.Cutoff, out.DoubleSided, out.Foliage = assets.Mask, 0.5, true, !m.DoubleSided
	} else if m.Blend {
		out.Alpha = assets.Blend
	}
	texture := func(picture image.Image) (t *gltf.Texture) {
		if picture != nil && err == nil {
			if t, err = gltf.NewTexture(picture); err == nil {
				t.Sampler = assets.Map{Wrap: [2]assets.Wrap{m.Wrap, m.Wrap}, Nearest: m.Nearest}
			}
		}
		return t
	}
	out.ColourTexture, out.NormalTexture, out.EmissionTexture = texture(m.Texture), texture(m.NormalTexture), texture(m.EmissionTexture)
	out.SurfaceTexture = texture(m.SurfaceTexture)
	out.OcclusionTexture = out.SurfaceTexture
	return out, err
}
