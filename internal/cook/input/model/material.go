package model

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/gltf"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/srgb"
	"github.com/farfield/farfield/internal/cook/step"
)

type textureKey struct {
	recipe
	images [3]imageKey
}

type imageKey struct {
	content xxh3.Uint128
	size    image.Point
	wrap    [2]assets.Wrap
	nearest bool
}

// material returns the engine's form of the material of some triangles, and adds the textures that it needs. Unless the
// vertices' alpha varies, it has become part of the material.
func (l *Library) material(name string, from *gltf.Material, triangles *gltf.Triangles) (m assets.ObjectMaterial, alphaVaries bool) {
	m = from.ObjectMaterial
	alphaVaries = takeVertexColours(&m, from.HasAlpha, triangles)
	colour, surface := recipe{role: assets.ColourMap}, recipe{role: assets.SurfaceMap}
	colours, surfaces := images{main: from.ColourTexture}, images{main: from.SurfaceTexture, occlusion: from.OcclusionTexture}
	if from.Glossy != nil && from.RoughnessTexture() == nil {
		converted := fromGlossy(m.Colour, *from.Glossy)
		m.Colour, m.Roughness, m.Metalness = converted.colour, converted.roughness, converted.metalness
		m.Reflectance = min(slices.Max(from.Glossy[:3]), gltf.Dielectric)
	} else if from.Glossy != nil {
		colour.converts, colour.diffuse, colour.glossy = true, [4]float32{m.Colour[0], m.Colour[1], m.Colour[2], 1}, *from.Glossy
		surface, surface.role = colour, assets.SurfaceMap
		colours.glossy, surfaces.main, surfaces.glossy = from.GlossyTexture, from.ColourTexture, from.GlossyTexture
		m.Colour, m.Roughness, m.Metalness = [4]float32{1, 1, 1, m.Colour[3]}, 1, 1
	}

	switch {
	case !from.HasAlpha:
		m.Colour[3] = 1
	case from.ColourTexture != nil && m.Alpha == assets.Mask && !alphaVaries:
		// The texture alone decides, so one bit will do, and its mips can keep the share that is solid.
		colour.holesBelow = max(m.Cutoff, 0) / max(m.Colour[3], 1e-6)
		m.Colour[3], m.Cutoff = 1, 0.5
	case from.ColourTexture != nil:
		colour.format = assets.BC3
	case m.Alpha == assets.Blend && m.Colour[3] == 1 && !alphaVaries && m.Transmission == 0:
		m.Alpha = assets.Opaque
	}
	m.Maps = [assets.MapCount]assets.Map{
		assets.ColourMap:   l.texture(name, colour, colours),
		assets.NormalMap:   l.texture(name, recipe{role: assets.NormalMap, format: assets.BC5}, images{main: from.NormalTexture}),
		assets.SurfaceMap:  l.texture(name, surface, surfaces),
		assets.EmissionMap: l.texture(name, recipe{role: assets.ColourMap}, images{main: from.EmissionTexture}),
	}
	return m, alphaVaries
}

// takeVertexColours has a material use the vertices' colours if they differ, and otherwise folds them into its own. It reports
// whether their alpha differs.
func takeVertexColours(m *assets.ObjectMaterial, hasAlpha bool, triangles *gltf.Triangles) (alphaVaries bool) {
	first := triangles.At(0).Corners[0].Colour
	for i, coloured := 0, triangles.Coloured(); i < triangles.Len() && coloured; i++ {
		t := triangles.At(i)
		for k := range t.Corners {
			c := t.Corners[k].Colour
			alphaVaries = alphaVaries || hasAlpha && c[3] != first[3]
			m.VertexColours = m.VertexColours || alphaVaries || [3]uint8(c[:]) != [3]uint8(first[:])
		}
	}
	if !m.VertexColours {
		m.Colour = multiply(m.Colour, [4]float32{srgb.Light[first[0]], srgb.Light[first[1]], srgb.Light[first[2]], 1})
	}
	if !alphaVaries {
		m.Colour[3] *= toUnsigned[first[3]]
	}
	return alphaVaries
}

// texture returns the map for a recipe, and adds its texture if that is new. Without images there is no map.
func (l *Library) texture(name string, r recipe, in images) assets.Map {
	first := cmp.Or(in.main, in.glossy, in.occlusion)
	if first == nil {
		return assets.Map{}
	}
	key := textureKey{recipe: r}
	for i, t := range in.list() {
		if t != nil {
			key.images[i] = imageKey{t.Hash, t.Size, t.Sampler.Wrap, t.Sampler.Nearest}
		}
	}
	used := first.Sampler
	used.Used, used.Texture = true, l.number(name, step.KeyOf(key), func() source.Texture { return newTexture(r, in, l.ScratchDir) })
	return used
}

// number returns that of the texture with some key, and adds the texture for a model if it is new.
func (l *Library) number(model string, key step.Key, create func() source.Texture) uint32 {
	if _, ok := l.known[key]; !ok {
		if l.known == nil {
			l.known = map[step.Key]int{}
		}
		t := create()
		t.Name, t.Key = fmt.Sprintf("%s/%d", model, len(l.Textures)), key
		l.known[key], l.Textures = len(l.Textures), append(l.Textures, t)
	}
	return uint32(l.known[key])
}
