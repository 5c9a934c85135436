package far

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/srgb"
)

// meanDaylight is about the light that falls on a surface, over all the ways that it could face. A stand-in has nothing but
// a matte colour, so what glows gets the colour that would be as bright in that light.
const meanDaylight = 1

// A Picture is a small mip of a texture: sRGB texels, row by row, premultiplied by their alpha.
type Picture struct {
	Side   int // a power of two
	Texels [][4]uint8
}

// A look is a material with the pictures of its maps. From afar, normal maps make no difference.
type look struct {
	assets.ObjectMaterial
	pictures [assets.MapCount]Picture
}

func newLook(m assets.ObjectMaterial, picture func(texture int) (Picture, error)) (l look, err error) {
	l.ObjectMaterial = m
	for i, used := range m.UsedMaps {
		if i != assets.NormalMap && err == nil {
			l.pictures[i], err = picture(int(used.Texture))
		}
	}
	return l, err
}

// texel returns the light and the alpha of a map's nearest texel. A map that is missing is white.
func (l *look) texel(index int, uv [2]float32) (vec, float32) {
	m, p := &l.Maps[index], &l.pictures[index]
	if !m.Used {
		return vec{1, 1, 1}, 1
	}
	var at [2]int
	for k, coordinate := range m.Apply(uv) {
		i := int(math.Floor(float64(coordinate) * float64(p.Side)))
		if m.Wrap[k] == assets.Clamp {
			i = min(max(i, 0), p.Side-1)
		} else if m.Wrap[k] == assets.Mirror && i&p.Side != 0 {
			i = ^i
		}
		at[k] = i & (p.Side - 1)
	}
	t := p.Texels[at[1]*p.Side+at[0]]
	return vec{srgb.Light[t[0]], srgb.Light[t[1]], srgb.Light[t[2]]}, float32(t[3]) / 255
}

var white = [4]uint8{255, 255, 255, 255}

// at returns the matte surface that looks, on average, like a point of a triangle, and how much of the background it hides.
// It follows shaders/materials.
func (l *look) at(v [3]*assets.Vertex, weights vec) (point sample, opacity float32) {
	var (
		uv   [2]float32
		tint vec
	)
	for i, w := range weights {
		n, c := &v[i].Normal, &v[i].Colour
		if !l.VertexColours {
			c = &white
		}
		uv[0], uv[1] = uv[0]+w*v[i].UV[0], uv[1]+w*v[i].UV[1]
		for k := range 3 {
			point.normal[k] += float32(n[k]) * (w / 127)
			tint[k] += srgb.Light[c[k]] * w
		}
		point.ambient += float32(n[3]) * (w / 127)
		opacity += w * float32(c[3]) / 255
	}
	colour, alpha := l.texel(assets.ColourMap, uv)
	if l.Alpha != assets.Opaque {
		colour = colour.Mul(1 / max(alpha, 0.004))
	}
	for k := range colour {
		colour[k] = colour[k] * tint[k] * l.Colour[k]
	}
	opacity = opacity * alpha * l.Colour[3]
	surface, _ := l.texel(assets.SurfaceMap, uv)
	roughness, metalness := l.Roughness*surface[1], l.Metalness*surface[2]
	switch {
	case l.Alpha == assets.Blend:
		opacity *= 1 - l.Transmission*(1-metalness)*(colour[0]+colour[1]+colour[2])/3*0.9
	case l.Alpha == assets.Mask && opacity < l.Cutoff:
		opacity = 0
	default:
		opacity = 1
	}
	point.weight, point.colour = 1, colour.Mul(1.0/meanDaylight)
	if l.Unlit {
		return point, opacity
	}

	// A smooth surface gathers the sun into a glint that is too bright to show, so the rest of it has only the sky to mirror.
	spread := min(0.3+1.2*roughness, 1)
	sheen := l.Reflectance * spread
	glow, _ := l.texel(assets.EmissionMap, uv)
	for k, c := range &colour {
		dielectric := c*(1-l.Reflectance) + sheen
		point.colour[k] = dielectric*(1-metalness) + c*(metalness*spread) + glow[k]*l.Emission[k]/meanDaylight
	}
	point.ambient *= 1 + l.Occlusion*(surface[0]-1)
	return point, opacity
}
