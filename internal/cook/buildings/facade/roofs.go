package facade

import (
	"math"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// pantiles run down the picture, each lying on the next.
func pantiles(c *canvas) {
	const columns, rows = 48, 32
	c.cover(func(u, v float64) paint {
		column, across := field.Split(u * columns)
		row, down := field.Split(v * rows)
		tile := field.Seed(1).At(column, row)
		k := (0.62 + 0.38*math.Sqrt(field.Zigzag(across))) * (0.78 + 0.22*field.Smooth(0, 0.25, down)) * (0.86 + 0.18*tile.Unit(0)) * (1 + 0.09*grain(u, v))
		return paint{colour: colour.Hex(0xfcfcfc).Shade(k).Warm(0.12 * (tile.Unit(1) - 0.5))}
	})
}

// gravel is a flat roof, in strips that have weathered unevenly.
func gravel(c *canvas) {
	c.cover(func(u, v float64) paint {
		strip, across := field.Split(u * 10)
		k := (0.95 + 0.05*field.Seed(2).At(strip, int(v*3)).Unit(0)) * (0.9 + 0.1*field.Smooth(0, 0.06, across))
		return paint{colour: colour.Hex(0xe8e8e8).Shade(k * (1 + 0.08*grain(u, v) + 0.05*grain(2*v, 2*u)))}
	})
}

// sheeting is metal, with standing seams that run down the picture.
func sheeting(c *canvas) {
	c.cover(func(u, v float64) paint {
		sheet, across := field.Split(u * 20)
		k := (0.95 + 0.05*field.Seed(3).At(sheet, 0).Unit(0)) * (0.7 + 0.3*field.Smooth(0.02, 0.12, across))
		return paint{colour: colour.Hex(0xf0f0f0).Shade(k * (1 + 0.03*grain(u, v)))}
	})
}
