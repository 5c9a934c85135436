package paint

import (
	"fmt"
	"image"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/srgb"
	"github.com/farfield/farfield/internal/cook/step"
	"github.com/farfield/farfield/internal/glsl"
)

const (
	// maxPatternPixels bounds a pattern, which is held in memory.
	maxPatternPixels = 4096 * 4096
	// meanStep is the sRGB codes to which a pattern's mean is rounded, so that a retouched picture seldom changes the baked levels.
	meanStep = 255.0 / 51
)

// A Pattern is what the baked levels show of a material's colour picture. Of one that repeats every few texels that is only its mean.
type Pattern struct {
	mean              [3]uint8
	shuffle, contrast float64    // see assets.GroundMaterial.Blur
	perTexel          [2]float64 // repeats
	size              image.Point
	pixels            []colour.RGB // in light, a texel each; nil without contrast
	key               step.Key     // of all the above
}

// NewPattern reduces the colours of a material to the texels of a canvas, and fills in its Mean.
func NewPattern(m *assets.GroundMaterial, s Swatch, c Canvas) (*Pattern, error) {
	texel := c.Texel()
	p := &Pattern{size: image.Pt(1, 1)}
	p.shuffle, p.contrast = m.Blur(max(texel[0], texel[1]))
	if p.contrast > 0 {
		p.perTexel = [2]float64{texel[0] / m.Size[0], texel[1] / m.Size[1]}
		p.size = image.Pt(int(math.Ceil(min(1/p.perTexel[0], float64(s.Raster.Size.X)))), int(math.Ceil(min(1/p.perTexel[1], float64(s.Raster.Size.Y)))))
	}
	if p.size.X*p.size.Y > maxPatternPixels {
		return nil, fmt.Errorf("%s: a texture that repeats may have %d pixels at most; scale it down, or give it as imagery", s.Raster.Name, maxPatternPixels)
	}
	var mean colour.RGB
	if err := s.resample(p.size, image.Rectangle{Max: p.size}, func(_, _ int, light colour.RGB) {
		p.pixels = append(p.pixels, light)
		mean = mean.Mix(light, 1/float64(len(p.pixels)))
	}); err != nil {
		return nil, err
	}
	for i, code := range encode(mean) {
		p.mean[i] = colour.Byte(math.Round(float64(code)/meanStep) * meanStep)
	}
	if p.contrast == 0 {
		p.pixels = nil
	}
	m.Mean, p.key = p.mean, step.KeyOf(*p)
	return p, nil
}

// at returns a texel's colour in sRGB.
func (p *Pattern) at(x, z int) colour.RGB {
	if p.pixels == nil {
		return toRGB(p.mean)
	}
	u, v := (float64(x)+0.5)*p.perTexel[0], (float64(z)+0.5)*p.perTexel[1]
	light := p.pixel(u, v)
	if p.shuffle > 0 {
		number, next := field.Split(copyAt(u, v))
		shifted := func(copies int) colour.RGB {
			return p.pixel(u+float64(copies)*glsl.ShuffleEast, v+float64(copies)*glsl.ShuffleSouth)
		}
		light = light.Mix(shifted(number+1).Mix(shifted(number+2), field.Smooth(0.3, 0.7, next)), p.shuffle)
	}
	return toRGB(encode(colour.RGB{R: float64(srgb.Light[p.mean[0]]), G: float64(srgb.Light[p.mean[1]]), B: float64(srgb.Light[p.mean[2]])}.Mix(light, p.contrast)))
}

// pixel returns the light at a place in repeats.
func (p *Pattern) pixel(u, v float64) colour.RGB {
	column, across := field.Split((u-math.Floor(u)+1)*float64(p.size.X) - 0.5)
	row, down := field.Split((v-math.Floor(v)+1)*float64(p.size.Y) - 0.5)
	pixel := func(x, y int) colour.RGB { return p.pixels[y%p.size.Y*p.size.X+x%p.size.X] }
	return pixel(column, row).Mix(pixel(column+1, row), across).Mix(pixel(column, row+1).Mix(pixel(column+1, row+1), across), down)
}

// copyAt is that of shaders/vt/splats.glsl.
func copyAt(u, v float64) float64 {
	x, across := field.Split(u / 2)
	z, down := field.Split(v / 2)
	corner := func(x, z int) float64 {
		const period = glsl.ShufflePeriod / 2
		h := uint32(x%period|z%period<<16) * 0x9e3779b1
		h = (h ^ h>>15) * 0x2c1b3c6d
		h = (h ^ h>>13) * 0x297a2d39
		return float64((h^h>>16)>>24) / 255
	}
	across, down = field.Smooth(0, 1, across), field.Smooth(0, 1, down)
	return glsl.ShuffleCopies * field.Mix(field.Mix(corner(x, z), corner(x+1, z), across), field.Mix(corner(x, z+1), corner(x+1, z+1), across), down)
}

// A Swatch is one of a material's pictures, as its file has it.
type Swatch struct {
	Raster *raster.Raster
	Role   int      // assets.GroundColour, GroundNormal or GroundRoughness
	Tint   [3]uint8 // multiplies the codes of a colour
}

// Draw fills a picture with one part of the swatch, scaled to a square of some side. corner is where that part starts.
func (s Swatch) Draw(dst *image.NRGBA, side int, corner image.Point) error {
	return s.resample(image.Pt(side, side), dst.Rect.Add(corner), func(x, y int, value colour.RGB) {
		c := value.Shade(255).Bytes()
		switch s.Role {
		case assets.GroundColour:
			c = encode(value)
		case assets.GroundRoughness: // which glTF's packed pictures have in green
			c[0] = c[1]
		}
		copy(dst.Pix[dst.PixOffset(x-corner.X, y-corner.Y):], []uint8{c[0], c[1], c[2], 255})
	})
}

// resample gives, row by row, the pixels within r of the swatch at another size. Each is the mean of what it covers: of light for a
// colour, and otherwise of shares from 0 to 1.
func (s Swatch) resample(size image.Point, r image.Rectangle, put func(x, y int, value colour.RGB)) error {
	var values [3][256]float64
	for i := range 3 * 256 {
		values[i/256][i%256] = float64(i%256) / 255
		if s.Role == assets.GroundColour {
			values[i/256][i%256] = float64(srgb.Light[(i%256*int(s.Tint[i/256])+127)/255])
		}
	}
	from := s.Raster.Size
	// Both grids count in steps of which a source pixel has size and a new one from, so what two share is a whole number.
	first := func(i, from, size int) int { return i * from / size }
	end := func(i, from, size int) int { return ((i+1)*from + size - 1) / size }
	share := func(i, source, from, size int) float64 {
		return float64(min((i+1)*from, (source+1)*size)-max(i*from, source*size)) / float64(from)
	}
	left, right := first(r.Min.X, from.X, size.X), end(r.Max.X-1, from.X, size.X)
	line, sums := make([][4]uint8, right-left), make([]colour.RGB, r.Dx())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		clear(sums)
		for row := first(y, from.Y, size.Y); row < end(y, from.Y, size.Y); row++ {
			if err := s.Raster.Colours(line, image.Rect(left, row, right, row+1)); err != nil {
				return err
			}
			down := share(y, row, from.Y, size.Y)
			for i := range sums {
				x, sum := r.Min.X+i, &sums[i]
				for column, last := first(x, from.X, size.X), end(x, from.X, size.X); column < last; column++ {
					c, weight := &line[column-left], down*share(x, column, from.X, size.X)
					sum.R, sum.G, sum.B = sum.R+weight*values[0][c[0]], sum.G+weight*values[1][c[1]], sum.B+weight*values[2][c[2]]
				}
			}
		}
		for i, sum := range sums {
			put(r.Min.X+i, y, sum)
		}
	}
	return nil
}

func encode(light colour.RGB) [3]uint8 {
	return [3]uint8{srgb.Code(float32(light.R)), srgb.Code(float32(light.G)), srgb.Code(float32(light.B))}
}
