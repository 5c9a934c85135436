package texture

import (
	"image"
	"math"
	"sync"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// Sheet is the side of a texture in drawing units.
const Sheet = 1024

// All textures share two tables of noise, and read them at different offsets.
var (
	stains = sync.OnceValue(func() *field.Table {
		return field.NewTable(1, field.Spectrum{Side: 512, Largest: 128, Smallest: 8, Gain: 0.68})
	})
	grit = sync.OnceValue(func() *field.Table {
		return field.NewTable(2, field.Spectrum{Side: 256, Largest: 8, Smallest: 2, Gain: 1.1})
	})
)

// A box is a rectangle in drawing units; y runs down.
type box struct{ left, top, right, bottom float64 }

func (b box) grow(x, y float64) box { return box{b.left - x, b.top - y, b.right + x, b.bottom + y} }

// A shader gives the colour at a point from the colour that is there.
type shader func(x, y float64, under colour.RGB) colour.RGB

// A canvas is an image that wraps sideways.
type canvas struct {
	*field.Rand
	pixels       []uint8
	stride, side int
	scale        float64 // texels per drawing unit
	dx, dy       int     // into the noise
	stains, grit *field.Table
}

func newCanvas(dst *image.NRGBA, seed field.Seed) *canvas {
	rand, side := seed.Rand(), dst.Rect.Dx()
	return &canvas{rand, dst.Pix, dst.Stride, side, float64(side) / Sheet, rand.Below(512), rand.Below(512), stains(), grit()}
}

// stain is broad noise, and grain fine; both have deviation 1.
func (c *canvas) stain(x, y float64) float64 { return c.stains.Entry(int(x)>>1+c.dx, int(y)>>1+c.dy) }
func (c *canvas) grain(x, y float64) float64 { return c.grit.Entry(int(x)+c.dx, int(y)+c.dy) }

func (c *canvas) texel(x, y int) *[4]uint8 {
	return (*[4]uint8)(c.pixels[y*c.stride+4*(x&(c.side-1)):])
}

func store(texel *[4]uint8, paint colour.RGB) {
	texel[0], texel[1], texel[2], texel[3] = colour.Byte(paint.R), colour.Byte(paint.G), colour.Byte(paint.B), 255
}

func load(texel *[4]uint8) colour.RGB {
	return colour.RGB{R: float64(texel[0]), G: float64(texel[1]), B: float64(texel[2])}
}

// texels returns the texels whose centres are in b.
func (c *canvas) texels(b box) image.Rectangle {
	round := func(v float64) int { return int(math.Round(v * c.scale)) }
	return image.Rectangle{image.Pt(round(b.left), max(round(b.top), 0)), image.Pt(round(b.right), min(round(b.bottom), c.side))}
}

// fill runs a shader over b and makes it opaque.
func (c *canvas) fill(b box, shade shader) {
	r, unit := c.texels(b), 1/c.scale
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			texel := c.texel(x, y)
			store(texel, shade((float64(x)+0.5)*unit, (float64(y)+0.5)*unit, load(texel)))
		}
	}
}

// coat covers b with slightly worn paint.
func (c *canvas) coat(b box, paint colour.RGB) {
	c.fill(b, func(x, y float64, _ colour.RGB) colour.RGB {
		return paint.Shade(1 + 0.02*(c.grain(x, y)+c.stain(x, y)))
	})
}

// darken multiplies b by a factor that goes from top to bottom.
func (c *canvas) darken(b box, top, bottom float64) {
	rate := (bottom - top) / (b.bottom - b.top)
	c.fill(b, func(_, y float64, under colour.RGB) colour.RGB { return under.Shade(top + rate*(y-b.top)) })
}

// stroke draws a pointed blade from a to b, lighter on one side of its spine. Its ends keep blunt of its half width.
func (c *canvas) stroke(a, b field.Point, half, blunt float64, paint colour.RGB) {
	a, b, half = field.Point{}.Step(a, c.scale), field.Point{}.Step(b, c.scale), max(half*c.scale, 0.6)
	length := a.To(b).Length()
	along := a.To(b).Unit()
	across := along.Right()
	for y := max(int(min(a.Z, b.Z)-half), 0); y <= min(int(max(a.Z, b.Z)+half), c.side-1); y++ {
		for x, last := int(min(a.X, b.X)-half), int(max(a.X, b.X)+half); x <= last; x++ {
			d := a.To(field.Point{X: float64(x) + 0.5, Z: float64(y) + 0.5})
			off := d.Dot(across)
			if off > half || off < -half {
				continue
			}
			if t := d.Dot(along) / length; t >= 0 && t <= 1 && math.Abs(off) <= half*field.Mix(4*t*(1-t), 1, blunt) {
				store(c.texel(x, y), paint.Shade(0.88+0.2*t+math.Copysign(0.06, off)))
			}
		}
	}
}

// balance scales the colours in b so that their mean, holes apart, is the given one.
func (c *canvas) balance(b box, mean colour.RGB) {
	r := c.texels(b)
	var sum [4]int
	for y := r.Min.Y; y < r.Max.Y; y += 3 {
		for x := r.Min.X; x < r.Max.X; x += 3 {
			if t := c.texel(x, y); t[3] > 0 {
				sum = [4]int{sum[0] + int(t[0]), sum[1] + int(t[1]), sum[2] + int(t[2]), sum[3] + 1}
			}
		}
	}
	var scaled [3][256]uint8
	for i, want := range [3]float64{mean.R, mean.G, mean.B} {
		for v := range 256 {
			scaled[i][v] = colour.Byte(float64(v*sum[3]) * want / float64(sum[i]+1))
		}
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			t := c.texel(x, y)
			t[0], t[1], t[2] = scaled[0][t[0]], scaled[1][t[1]], scaled[2][t[2]]
		}
	}
}
