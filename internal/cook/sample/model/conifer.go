package model

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/mesh"
	"github.com/farfield/farfield/internal/cook/sample/texture"
	"github.com/farfield/farfield/internal/cook/source"
)

// A Plant is the size of a tree or a bush in metres, and its textures.
type Plant struct {
	Seed           field.Seed
	Height, Radius float64
	Clear          float64 // the height at which the crown starts
	Solid, Sprig   int
}

// joint is a point on the axis of the trunk.
func joint(y, radius float64) mesh.Joint { return mesh.Joint{At: vec{0, y, 0}, Radius: radius} }

// bark dresses a tube with the top strip of a plant's solid sheet.
func (p Plant) bark(v vertex) vertex {
	v.U, v.V = v.V/4, texture.BarkShare*(0.1+0.8*field.Zigzag(v.U))
	v.Open = field.Mix(0.5, 0.3, field.Smooth(0, p.Clear+1, v.At.Y()))
	return v
}

// leafV maps 0 to 1, from the bottom up, into the leaves of a plant's solid sheet.
func leafV(t float64) float64 { return field.Mix(0.93, texture.BarkShare+0.07, t) }

// trunk draws a stem that flares at the root and ends in a point at top.
func (p Plant) trunk(b *mesh.Builder, level int, radius, top float64) {
	joints := []mesh.Joint{joint(-1.5, 1.25*radius), joint(top, 0)}
	if level < 2 {
		joints = []mesh.Joint{joint(-1.5, 2.2*radius), joint(0.1, 1.3*radius), joint(1, radius), joint(top/2, 0.65*radius), joint(top, 0)}
	}
	b.Tube([]int{9, 5, 4, 3, 3}[level], joints, p.bark)
}

type conifer struct{ Plant }

// Conifer is a cone of drooping boughs.
func Conifer(name string, p Plant) source.Model {
	c := conifer{p}
	return mesh.Model(name, []float64{0, 0.12, 0.19, 0.3, 0.5}, func(b *mesh.Builder, level int) {
		b.Use(assets.Matte(p.Solid))
		c.trunk(b, level, p.Height/75, 0.9*p.Height)
		switch level {
		case 0, 1:
			c.skirts(b, 7, 5, 0.36, p.Clear+1.5)
			c.boughs(b, level)
		case 2:
			c.skirts(b, 5, 5, 0.62, p.Clear+0.5)
			c.boughs(b, level)
		case 3:
			c.skirts(b, 5, 6, 0.95, p.Clear)
		default:
			c.skirts(b, 1, 5, 0.88, p.Clear)
		}
	})
}

// reach is the crown's radius at a height.
func (c conifer) reach(y float64) float64 { return c.Radius * (c.Height - y) / (c.Height - c.Clear) }

// lit gives a point the light of the cone that it is in: depth is 0 at the trunk and 1 at the tips.
func (c conifer) lit(at, out vec, depth float64) vertex {
	high := field.Clamp((at.Y()-c.Clear)/(c.Height-c.Clear), 0, 1)
	return vertex{At: at, Normal: out.Add(up.Mul(0.85)), Open: field.Mix(0.6, 1, high) * field.Mix(0.5, 1, depth)}
}

// skirts stacks solid cones whose hems reach a share of the crown's radius.
func (c conifer) skirts(b *mesh.Builder, tiers, sides int, share, bottom float64) {
	step := (c.Height - bottom) / float64(tiers)
	for tier := range tiers {
		hem := bottom + float64(tier)*step
		tip := min(hem+2.1*step, c.Height)
		b.Sheet(sides, 1, func(column, row int) vertex {
			turn := (float64(column)+0.5*float64(row))/float64(sides) + 0.37*float64(tier)
			out, dice := mesh.Around(turn), c.Seed.At(tier, column%sides)
			at, depth := vec{0, tip, 0}, share*field.Mix(0.2, 1, field.Smooth(c.Height-step, c.Height, tip))
			if row == 0 {
				radius := c.reach(hem) * share * mesh.Girth(sides) * (0.88 + 0.24*dice.Unit(0))
				at, depth = out.Mul(radius).Add(up.Mul(hem+1.2*(dice.Unit(1)-0.5))), share
			}
			v := c.lit(at, out, depth*0.85)
			v.U, v.V = math.Ceil(c.reach(hem)*float64(tiers)/12)*turn, leafV(float64(row))
			return v
		})
	}
}

// boughs hangs whorls of cards on the trunk. Each is a roof, so that it shows from the side.
func (c conifer) boughs(b *mesh.Builder, level int) {
	const gap, perWhorl = 1.1, 7
	b.Use(assets.Leaves(c.Sprig))
	rand := c.Seed.Rand()
	for y := c.Clear + 0.4; y < c.Height-0.6; y += gap * field.Mix(0.55, 1, c.reach(y)/c.Radius) {
		start := rand.Range(0, 1)
		for i := range perWhorl {
			out := mesh.Around(start + (float64(i)+rand.Range(-0.25, 0.25))/float64(perWhorl))
			length, tip := (c.reach(y)+0.35)*rand.Range(0.9, 1.2), y+rand.Range(-0.4, 0.4)*gap
			side, half := out.Cross(up), 0.34*length+0.16*gap
			drop := min(0.42*length+0.25*gap, c.Height-tip)
			at := func(across, along float64) vertex {
				sag := drop*(1-along) - 0.55*half*math.Abs(across) - 0.1*length*field.Zigzag(along)
				p := out.Mul(length * along).Add(side.Mul(half * across)).Add(up.Mul(tip + sag))
				v := c.lit(p, out.Add(side.Mul(0.4*across)), 0.15+along)
				v.U, v.V = 0.5+across/2, 1-along
				return v
			}
			switch {
			case level == 0:
				b.Sheet(2, 2, func(column, row int) vertex { return at(float64(column-1), ratio(row, 2)) })
			case level == 1 || i%2 == 0: // a kite, which is all that the bough covers of its card
				b.Triangle(at(0, 0), at(0, 1), at(-1, 0.5))
				b.Triangle(at(0, 0), at(1, 0.5), at(0, 1))
			}
		}
	}
}
