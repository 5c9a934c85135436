package model

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/internal/cook/input/raster"
)

// flatCode stands for no tilt. Half the light is code 187.5, and of its two neighbours this is the one that BC1 can mix
// from its five bits of red.
const flatCode = 187

// normalsFit reports whether the normal texture can be baked into the window that suits the colour: the triangles stay
// within it, or the normals repeat a whole number of times in it.
func (b *bake) normalsFit() bool {
	m := b.ToNormal
	for k, w := range b.window {
		for _, repeats := range [...]float64{m[1+k] * float64(w[1]), m[4+k] * float64(w[1])} {
			if b.overflows[k] && math.Abs(repeats-math.Round(repeats)) > 1e-3 {
				return false
			}
		}
	}
	return true
}

// drawNormals averages the normals that each texel covers, and stores them as assets.Part.Normals asks.
func (b *bake) drawNormals(dst *image.NRGBA) error {
	picture, err := decode(b.Normal)
	if err != nil {
		return err
	}
	// Where the picture's right and up point, in the frame of the part's own coordinates.
	back := b.ToNormal.Inverse()
	right, up := mgl64.Vec3{back[1], -back[4]}.Normalize(), mgl64.Vec3{-back[2], back[5]}.Normalize()
	g := b.normalGrid()
	for i := range g.side * g.side {
		var sum mgl64.Vec3
		for tap := range g.taps() {
			u, v := g.at(i, tap)
			s, t := b.ToNormal.Apply(float64(u), float64(v))
			c := picture.at(float32(s), float32(t), &toSigned)
			x, y, z := float64(c[0]), float64(c[1]), float64(c[2])
			if z <= 0 { // a two-channel map leaves it out
				z = math.Sqrt(max(1-x*x-y*y, 0.01))
			}
			sum = sum.Add(right.Mul(x).Add(up.Mul(y)).Mul(float64(b.NormalScale)).Add(mgl64.Vec3{2: z}))
		}
		n := sum.Normalize()
		dst.SetNRGBA(i%g.side, i/g.side, color.NRGBA{R: normalCode(n[0]), G: normalCode(n[1]), B: normalCode(n[2]), A: 255})
	}
	return nil
}

func normalCode(n float64) uint8 {
	if math.Abs(n) < 1.0/127 { // the file's 127 and 128 both mean zero
		return flatCode
	}
	return raster.Byte(toSRGB(float32(n/2 + 0.5)))
}

var toSigned = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(i)/127.5 - 1
	}
	return table
}()
