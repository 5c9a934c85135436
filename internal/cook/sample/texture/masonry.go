package texture

import (
	"math"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A Material is a way to cover a wall or a roof.
type Material int

// The materials. Those from Pantiles on are for roofs.
const (
	Stucco Material = iota
	Brick
	Ashlar
	Rubble
	Boards
	Pantiles
	Scales
	Slates
	Seams
)

// A bond is a pattern of blocks laid in courses. Sizes are in drawing units and divide a strip, so that it tiles.
type bond struct {
	length, height, joint float64
	stagger, ragged       float64 // how far alternate courses shift, and every course at random, in blocks
	variety, wobble       float64 // of the blocks' brightness, and of their edges
	mortar                float64 // the joints' brightness against the blocks'
}

var bonds = [...]bond{
	Brick:    {length: Sheet / 44.0, height: 8, joint: 1.5, stagger: 0.5, variety: 0.3, mortar: 1.3},
	Ashlar:   {length: 64, height: 32, joint: 1.8, stagger: 0.5, variety: 0.13, wobble: 0.1, mortar: 0.72},
	Rubble:   {length: Sheet / 26.0, height: 128 / 6.0, joint: 3, ragged: 1, variety: 0.36, wobble: 1.7, mortar: 0.62},
	Boards:   {length: 256, height: 16, joint: 1.8, ragged: 1, variety: 0.24, mortar: 0.45},
	Pantiles: {length: Sheet / 48.0, height: 32, joint: 2, variety: 0.24, wobble: 0.2, mortar: 0.6},
	Scales:   {length: 16, height: 16, joint: 1.3, stagger: 0.5, variety: 0.32, mortar: 0.6},
	Slates:   {length: 32, height: 128 / 6.0, joint: 1.4, stagger: 0.5, ragged: 0.2, variety: 0.26, wobble: 0.3, mortar: 0.6},
	Seams:    {length: Sheet / 22.0, height: 256, joint: 3, variety: 0.08, mortar: 0.68},
}

// cover lays a material over b.
func (c *canvas) cover(b box, m Material, paint colour.RGB) {
	if m == Stucco {
		c.fill(b, func(x, y float64, _ colour.RGB) colour.RGB {
			return paint.Shade(1 + 0.02*c.stain(x, y) + 0.014*c.grain(x, y) + 0.008*c.grain(x/4, y/32))
		})
		return
	}
	bond, seed := bonds[m], c.Seed()
	blocks, perLength, perHeight := int(math.Round(Sheet/bond.length)), 1/bond.length, 1/bond.height
	mortar := paint.Shade(bond.mortar)
	if m == Brick {
		mortar = paint.Mix(colour.Hex(0xb0a898), 0.65)
	}
	// Neighbouring texels mostly lie in one block, so its course and colour are kept.
	lastRow, lastColumn, shift, block := -1, -1, 0.0, paint
	c.fill(b, func(x, y float64, _ colour.RGB) colour.RGB {
		grain, stain := c.grain(x, y), c.stain(x, y)
		if bond.wobble > 0 {
			x, y = x+bond.wobble*c.stain(3*x, 3*y+300), y+bond.wobble*c.stain(3*x+500, 3*y)
		}
		row, down := field.Split(y * perHeight)
		if row != lastRow {
			lastRow, lastColumn, shift = row, -1, 1+bond.stagger*float64(row&1)+bond.ragged*seed.At(row, -1).Unit(0)
		}
		column, across := field.Split(x*perLength + shift)
		if column != lastColumn {
			dice := seed.At(row, column%blocks)
			lastColumn, block = column, paint.Shade(1+bond.variety*(dice.Unit(0)-0.5)).Warm(0.25*bond.variety*(dice.Unit(1)-0.5))
		}
		light := 1 + 0.035*stain + 0.03*grain
		switch m {
		case Pantiles:
			light *= (0.7 + 1.7*across*(1-across)) * (0.85 + 0.3*down)
		case Scales:
			light *= 0.85 + 0.35*down
			if down > 0.6+1.6*across*(1-across) {
				light *= 0.6
			}
		case Slates:
			light *= 0.9 + 0.25*down
		case Boards:
			light += 0.05 * c.grain(x/16, y)
		case Rubble:
			light *= 0.76 + 0.7*(across*(1-across)+down*(1-down))
		}
		joint := max(bond.joint-across*bond.length, bond.joint-down*bond.height) * c.scale
		return block.Mix(mortar, field.Clamp(joint+0.5, 0, min(1, bond.joint*c.scale))).Shade(light)
	})
}
