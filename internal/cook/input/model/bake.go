package model

import (
	"image"
	"image/color"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/gltf"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/srgb"
)

// A recipe holds all that determines a texture but its images, so that models and levels with equal ones can share it.
type recipe struct {
	role   int // the map that it is for
	format assets.TextureFormat
	// holesBelow is the alpha below which a texel of BC1 is a hole.
	holesBelow float32
	// A specular-glossiness material is converted texel by texel, and so with its factors.
	converts        bool
	diffuse, glossy [4]float32
}

// images are what a texture is made from. Those that are nil count as white.
type images struct{ main, glossy, occlusion *gltf.Texture }

func (in images) list() [3]*gltf.Texture { return [...]*gltf.Texture{in.main, in.glossy, in.occlusion} }

// sizes returns that of the largest image, and those of the texture.
func (in images) sizes() (largest image.Point, side int, paged assets.PagedSize) {
	least := 0
	for _, t := range in.list() {
		if t == nil {
			continue
		}
		largest = image.Pt(max(largest.X, t.Size.X), max(largest.Y, t.Size.Y))
		if t.Sampler.Nearest { // a block for each pixel, which compression then leaves one flat colour
			least = max(least, 4*t.Size.X, 4*t.Size.Y)
		}
	}
	// An image that is up to a ninth too large for a side is scaled down to it.
	exceeds := func(pixels, side int) bool { return 9*pixels > 10*side }
	side = assets.TailSide
	for side < assets.MaxTextureSide && exceeds(max(largest.X, largest.Y, least), side) {
		side *= 2
	}
	if exceeds(max(largest.X, largest.Y), side) {
		paged = assets.FitPagedSize(largest.X, largest.Y)
	}
	return largest, side, paged
}

// point returns the three linear values at a place, and their weight, which is the alpha if that counts.
func (r *recipe) point(main, glossy, occlusion *sampler, u, v float32) (c [4]float32) {
	switch {
	case r.converts:
		m := fromGlossy(multiply(main.at(u, v, &srgb.Light), r.diffuse), multiply(glossy.at(u, v, &srgb.Light), r.glossy))
		if c = m.colour; r.role == assets.SurfaceMap {
			c = [4]float32{occlusion.at(u, v, &toUnsigned)[0], m.roughness, m.metalness}
		}
	case r.role == assets.SurfaceMap:
		if c = main.at(u, v, &toUnsigned); occlusion != main {
			c[0] = occlusion.at(u, v, &toUnsigned)[0]
		}
	case r.role == assets.NormalMap:
		if c = main.at(u, v, &toSigned); c[2] <= 0 { // a map with two channels leaves it out
			c[2] = float32(math.Sqrt(float64(max(1-c[0]*c[0]-c[1]*c[1], 0.01))))
		}
	default:
		c = main.at(u, v, &srgb.Light)
	}
	if r.format != assets.BC3 && r.holesBelow == 0 {
		c[3] = 1
	}
	c[3] += 1e-6 // so that even what is wholly clear has a colour
	return c
}

func (r *recipe) texel(c [3]float32, alpha float32) color.NRGBA {
	if r.role == assets.NormalMap {
		scale := 127.5 / float32(math.Sqrt(float64(c[0]*c[0]+c[1]*c[1]+c[2]*c[2])))
		return color.NRGBA{R: raster.Byte(127.5 + c[0]*scale), G: raster.Byte(127.5 + c[1]*scale), A: 255}
	}
	code := &srgb.Code16
	texel := color.NRGBA{R: code[wide(c[0])], G: code[wide(c[1])], B: code[wide(c[2])], A: 255}
	if r.format == assets.BC3 {
		texel.A = raster.Byte(255 * alpha)
	} else if alpha < r.holesBelow {
		texel.A = 0
	}
	return texel
}

// wide rounds light to 16 bits.
func wide(light float32) uint16 {
	switch {
	case light >= 1:
		return math.MaxUint16
	case light > 0:
		return uint16(light*math.MaxUint16 + 0.5)
	}
	return 0
}

func multiply(a, b [4]float32) [4]float32 {
	return [4]float32{a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]}
}

var toUnsigned, toSigned = func() (unsigned, signed [256]float32) {
	for i := range unsigned {
		unsigned[i], signed[i] = float32(i)/255, float32(i)/127.5-1
	}
	return unsigned, signed
}()
