package texture

import (
	"math"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

var (
	white  = colour.Hex(0xd8d4c8)
	bright = []uint32{0xb03a30, 0xd0a038, 0x3c6c9c, 0x4c8450, 0xc8c0b0, 0xb86080, 0xc87030}
)

// glaze fills b with dark glass that reflects a little sky.
func (c *canvas) glaze(b box) {
	room, sky, perHeight := colour.Hex(0x1c2228), colour.Hex(0x64788c), 1/(b.bottom-b.top)
	c.fill(b, func(x, y float64, _ colour.RGB) colour.RGB {
		return room.Mix(sky, 0.6*(b.bottom-y)*perHeight+0.14*field.Zigzag((x+0.6*y)/96))
	})
}

// bars frames b and divides it into panes.
func (c *canvas) bars(b box, across, down int, paint colour.RGB) {
	for i := range across + 1 {
		x, half := field.Mix(b.left+3, b.right-3, float64(i)/float64(across)), 1.3
		if 2*i%across == 0 {
			half = 3
		}
		c.coat(box{x - half, b.top, x + half, b.bottom}, paint)
	}
	for i := range down + 1 {
		y, half := field.Mix(b.top+3, b.bottom-3, float64(i)/float64(down)), 1.3
		if i%down == 0 {
			half = 3
		}
		c.coat(box{b.left, y - half, b.right, y + half}, paint)
	}
	c.darken(box{b.left, b.top, b.right, b.top + 16}, 0.6, 1)
}

// surround dresses an opening with stone.
func (f *Facade) surround(c *canvas, b box) {
	c.darken(b.grow(11, 11), 0.8, 0.8)
	c.coat(b.grow(9, 9), f.Trim)
}

func (f *Facade) window(c *canvas, b box) {
	c.fill(box{b.left - 10, b.bottom, b.right + 10, b.bottom + 60}, func(x, y float64, under colour.RGB) colour.RGB {
		return under.Shade(1 - (0.14+0.05*c.grain(x, 0))*(b.bottom+60-y)/60) // rain runs off the sill
	})
	f.surround(c, b)
	c.coat(box{b.left - 13, b.top - 17, b.right + 13, b.top - 8}, f.Trim.Shade(1.05))
	c.glaze(b)
	width, seed := b.right-b.left, c.Seed()
	switch cloth := white.Mix(colour.Hex(field.Pick(c.Rand, bright...)), c.Range(0, 0.4)).Shade(0.7); {
	case f.Leaded:
		c.fill(b, func(x, y float64, under colour.RGB) colour.RGB {
			return under.Mix(colour.Hex(bright[int(seed.At(int(x+y)/14, int(x-y+Sheet)/14).Unit(0)*4)]), 0.35)
		})
	case c.Chance(0.6):
		drawn := c.Range(0.15, 0.4)
		c.fill(b, func(x, y float64, under colour.RGB) colour.RGB {
			if min(x-b.left, b.right-x) > width*drawn*(1.2-0.7*(y-b.top)/(b.bottom-b.top)) {
				return under
			}
			return under.Mix(cloth, 0.55+0.35*field.Zigzag(x/7))
		})
	case c.Chance(0.5):
		c.coat(box{b.left, b.top, b.right, field.Mix(b.top, b.bottom, c.Range(0.2, 0.6))}, cloth)
	}
	c.bars(b, f.Panes[0], f.Panes[1], white)
	if f.Shutters {
		for _, left := range []float64{b.left - 6 - width/2, b.right + 6} {
			leaf := box{left, b.top, left + width/2, b.bottom}
			c.darken(leaf.grow(2, 2), 0.7, 0.6)
			c.coat(leaf, f.Joinery)
			c.fill(leaf.grow(-5, -6), func(_, y float64, under colour.RGB) colour.RGB {
				return under.Shade(0.6 + 0.5*field.Zigzag(y/6))
			})
		}
	}
	if f.Flowers {
		petals := colour.Hex(field.Pick[uint32](c.Rand, 0xc02830, 0xd05888, 0xe0d8d0))
		c.coat(box{b.left, b.bottom + 8, b.right, b.bottom + 24}, colour.Hex(0x54402e))
		for i := range 110 {
			p, paint := field.Point{X: c.Range(b.left, b.right), Z: b.bottom + c.Range(-6, 12)}, colour.Hex(0x3c6028)
			if i > 75 {
				paint = petals
			}
			c.stroke(p, p.Step(field.Heading(c.Range(0, 2*math.Pi)), 7), 2.6, 0.2, paint.Shade(c.Range(0.7, 1.2)))
		}
	}
}

func (f *Facade) door(c *canvas, b box) {
	f.surround(c, b)
	c.coat(b, f.Joinery)
	light := box{b.left, b.top, b.right, b.top + 28}
	c.glaze(light)
	c.bars(light, 3, 1, f.Joinery)
	rows, middle := 2+c.Below(2), (b.left+b.right)/2
	for row := range rows {
		height := (b.bottom - light.bottom - 10) / float64(rows)
		top := light.bottom + 2 + float64(row)*height
		for _, panel := range []box{{b.left + 4, top, middle, top + height}, {middle, top, b.right - 4, top + height}} {
			c.darken(panel.grow(-6, -6), 0.55, 0.75)
			c.coat(panel.grow(-9, -9), f.Joinery.Shade(1.08))
		}
	}
	c.coat(box{b.right - 14, b.bottom - 88, b.right - 5, b.bottom - 83}, colour.Hex(0xc8a850))
	plate := box{b.right + 20, b.top + 20, b.right + 42, b.top + 36}
	c.coat(plate, colour.Hex(0x284070))
	c.letters(plate.grow(-4, -3), white)
}

func (f *Facade) shopWindow(c *canvas, b box) {
	c.coat(b.grow(12, 12), f.Joinery)
	c.glaze(b)
	for shelf := b.bottom - 10; shelf > b.top+50; shelf -= 42 {
		c.coat(box{b.left, shelf, b.right, shelf + 3}, white.Shade(0.5))
		for x := b.left + 8; x < b.right-24; x += c.Range(16, 30) {
			c.coat(box{x, shelf - c.Range(10, 28), x + c.Range(8, 16), shelf}, colour.Hex(field.Pick(c.Rand, bright...)).Shade(0.62))
		}
	}
	c.bars(b, 1+2*c.Below(2), 1, f.Joinery.Shade(0.8))
	sign := box{b.left - 12, b.top - 48, b.right + 12, b.top - 12}
	c.coat(sign, f.Joinery.Shade(0.6))
	c.letters(sign.grow(-c.Range(16, 50), -8), colour.Hex(0xe0d0a0))
}

// letters writes a line of a made-up script: each sign is some of the strokes of a figure 8.
func (c *canvas) letters(b box, ink colour.RGB) {
	height := b.bottom - b.top
	width, pen, middle := 0.55*height, 0.16*height, b.top+0.42*height
	for x := b.left; x+width <= b.right; x += 0.8 * height {
		strokes := field.Pick(c.Rand, 0b10111, 0b11101, 0b01111, 0b10011, 0b01001, 0b11011, 0b00111, 0b01101, 0b10101)
		for i, stroke := range []box{
			{x, b.top, x + pen, b.bottom}, {x + width - pen, b.top, x + width, b.bottom},
			{x, middle, x + width, middle + pen}, {x, b.bottom - pen, x + width, b.bottom}, {x, b.top, x + width, b.top + pen},
		} {
			if strokes>>i&1 == 1 {
				c.coat(stroke, ink)
			}
		}
	}
}
