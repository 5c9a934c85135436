package model

import (
	"cmp"
	"image"
	"image/color"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/gltf"
	"github.com/farfield/farfield/internal/cook/input/raster"
)

// maxWindow bounds the repeats of a clamped texture's edge that are baked, so that the picture keeps some texels.
const maxWindow = 8

// A bake is a textured material as one texture. The engine's textures repeat, so a bake shows a window of the
// material's coordinates that does: twice the image if that is mirrored, and all that is used if it is clamped.
type bake struct {
	gltf.Material
	window [2][2]float32 // start and width, along u and v
	wrap   [2]gltf.Wrap
}

// newBake folds the mean of the vertex colours into the factor, and reports whether that loses anything.
func newBake(triangles []*gltf.Triangle, m gltf.Material) (b *bake, coloursVary bool) {
	b = &bake{Material: m, wrap: cmp.Or(m.Base, m.Normal).Wrap}
	low, high := [2]float32{0, 0}, [2]float32{1, 1}
	var sum [3]float64
	for _, t := range triangles {
		for _, v := range &t.Corners {
			for k, c := range v.UV {
				low[k], high[k] = min(low[k], c), max(high[k], c)
			}
			for k, c := range v.Colour {
				sum[k] += float64(c)
			}
			coloursVary = coloursVary || v.Colour != triangles[0].Corners[0].Colour
		}
	}
	for k, total := range sum {
		b.Factor[k] *= float32(total / float64(3*len(triangles)))
	}
	for k, wrap := range b.wrap {
		switch b.window[k] = [2]float32{0, 1}; {
		case high[k]-low[k] < 1.002:
		case wrap == gltf.Mirror:
			b.window[k][1] = 2
		case wrap == gltf.Clamp:
			start := max(low[k], -maxWindow/2)
			b.window[k] = [2]float32{start, min(high[k]-start, maxWindow)}
		}
	}
	return b, coloursVary
}

func (b *bake) key() finishKey {
	return finishKey{base: keyOf(b.Base), normal: keyOf(b.Normal), window: b.window, factor: b.Factor, normalScale: b.NormalScale}
}

func (b *bake) uv(v *gltf.Vertex) (uv [2]float32) {
	for k, w := range b.window {
		if uv[k] = (v.UV[k] - w[0]) / w[1]; b.wrap[k] == gltf.Clamp {
			edge := 0.5 / float32(b.side()) // beyond which the filter would reach round to the other side
			uv[k] = min(max(uv[k], edge), 1-edge)
		}
	}
	return uv
}

// pixels returns how many of the images' pixels the window spans along an axis.
func (b *bake) pixels(axis int) (n float32) {
	for _, t := range [...]*gltf.Texture{b.Base, b.Normal} {
		if t != nil {
			n = max(n, float32([...]int{t.Size.X, t.Size.Y}[axis])*b.window[axis][1])
		}
	}
	return n
}

func (b *bake) side() int {
	side := assets.TailSide
	for side < assets.MaxTextureSide && float32(side) < 0.9*max(b.pixels(0), b.pixels(1)) {
		side *= 2
	}
	return side
}

// draw averages, as light, the pixels that each texel covers.
func (b *bake) draw(dst *image.NRGBA) error {
	base, err := decode(b.Base)
	if err != nil {
		return err
	}
	normal, err := decode(b.Normal)
	if err != nil {
		return err
	}
	side := b.side()
	across, down := taps(b.pixels(0), side), taps(b.pixels(1), side)
	for i := range side * side {
		var light [3]float32
		var weights, opacity float32
		for tap := range across * down {
			u := b.window[0][0] + b.window[0][1]*(float32(i%side*across+tap%across)+0.5)/float32(side*across)
			v := b.window[1][0] + b.window[1][1]*(float32(i/side*down+tap/across)+0.5)/float32(side*down)
			c, weight := base.at(u, v, &toLight), float32(1)
			if b.Cutoff > 0 { // the colour of a hole is arbitrary, and must not bleed
				weight = c[3] + 1e-6
			}
			shade := weight
			if normal != nil {
				shade *= facing(normal.at(u, v, &toSigned), b.NormalScale)
			}
			light[0], light[1], light[2] = light[0]+c[0]*shade, light[1]+c[1]*shade, light[2]+c[2]*shade
			weights, opacity = weights+weight, opacity+c[3]
		}
		channel := func(k int) uint8 { return raster.Byte(toSRGB(light[k] / weights * b.Factor[k])) }
		dst.SetNRGBA(i%side, i/side, color.NRGBA{R: channel(0), G: channel(1), B: channel(2), A: solid(&b.Material, opacity/float32(across*down))})
	}
	return nil
}

func taps(pixels float32, side int) int { return max(int(math.Ceil(float64(pixels)/float64(side))), 1) }

// facing returns the cosine of the angle by which a normal texture tilts the surface.
//
// Objects are lit at their vertices and turned any way, so the direction of the tilt cannot be used. Averaged over all
// directions of a light that reaches it, though, a tilted spot gets this share of what the flat surface gets. Grooves
// and bevels thus show as darker lines.
func facing(n [4]float32, scale float32) float32 {
	tilt := (n[0]*n[0] + n[1]*n[1]) * scale * scale
	up := n[2]
	if up <= 0 { // a two-channel map leaves it out
		up = float32(math.Sqrt(float64(max(1-n[0]*n[0]-n[1]*n[1], 0.01))))
	}
	return up / float32(math.Sqrt(float64(tilt+up*up)))
}

var toSigned = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(i)/127.5 - 1
	}
	return table
}()
