package texture

import (
	"image"
	"math"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// BarkShare is how much of a plant's solid sheet, from the top, is bark. Its grain runs along u.
const BarkShare = 0.25

// A Foliage is the look of one species. It has two textures with the same mean colour, so that a crown keeps its
// colour when its sprigs give way to a solid shape.
type Foliage struct {
	Seed       field.Seed
	Leaf, Bark colour.RGB
	Needles    bool
	Length     float64    // of a leaf on a sprig, in drawing units
	Width      float64    // as a fraction of that
	Papery     bool       // bark like a birch's
	Blossom    colour.RGB // black for none
}

func (f *Foliage) tint(c *canvas, light float64) colour.RGB {
	if f.Blossom.R > 0 && light > 1 && c.Chance(0.12) {
		return f.Blossom
	}
	return f.Leaf.Shade(light * c.Range(0.86, 1.14)).Warm(c.Range(-0.1, 0.1) + 0.2*(light-1))
}

// DrawSolid paints bark above a mass of leaves without holes.
func (f *Foliage) DrawSolid(dst *image.NRGBA) error {
	c, leaves := newCanvas(dst, f.Seed), box{0, BarkShare * Sheet, Sheet, Sheet}
	c.coat(leaves, f.Leaf.Shade(0.5))
	for range 520 {
		middle, light := field.Point{X: c.Range(0, Sheet), Z: c.Range(leaves.top-20, Sheet+20)}, c.Range(0.75, 1.2)
		for range 36 {
			out, reach := field.Heading(c.Range(0, 2*math.Pi)), 36*math.Sqrt(c.Range(0, 1))
			p := middle.Step(out, reach)
			if f.Needles { // boughs hang, and are lighter at their tips
				c.stroke(p, p.Step(field.Point{X: 0.5 * out.X, Z: 1}, 22), 2.6, 0.2, f.tint(c, light+out.Z*reach/110))
			} else {
				c.stroke(p, p.Step(field.Heading(c.Range(0, 7)), 14), 4.5, 0, f.tint(c, light-out.Z*reach/110))
			}
		}
	}
	c.balance(leaves, f.Leaf)
	c.fill(box{0, 0, Sheet, leaves.top}, func(x, y float64, _ colour.RGB) colour.RGB {
		if f.Papery {
			scar := field.Smooth(0.9, 1.4, c.stain(8*x, 4*y)+0.3*c.grain(x, y/4))
			return f.Bark.Shade(1+0.04*c.grain(x, y/8)).Mix(colour.Hex(0x302c28), scar)
		}
		furrow := min(math.Abs(c.stains.At(x/2+float64(c.dx), 4*y)), 1)
		return f.Bark.Shade(0.62 + 0.55*furrow + 0.07*c.grain(x, y)).Warm(0.03 * c.stain(x, 4*y))
	})
	return nil
}

// DrawSprig paints a branch that grows from the middle of the bottom edge, with holes around it.
func (f *Foliage) DrawSprig(dst *image.NRGBA) error {
	c := newCanvas(dst, f.Seed+1)
	clear(dst.Pix)
	if f.Needles {
		f.bough(c)
	} else {
		f.spray(c)
	}
	c.balance(box{0, 0, Sheet, Sheet}, f.Leaf)
	return nil
}

// bough is a conifer's branch: a herringbone of twigs, each a herringbone of needled shoots.
func (f *Foliage) bough(c *canvas) {
	shoot := func(from field.Point, angle, length, light float64) {
		c.stroke(from, from.Step(field.Heading(angle), length), 4, 0.6, f.tint(c, 0.7*light))
		for s := 0.0; s < length; s += 4.5 {
			p := from.Step(field.Heading(angle), s)
			for _, side := range []float64{-1, 1} {
				tip := p.Step(field.Heading(angle+side*c.Range(0.4, 0.9)), f.Length)
				c.stroke(p, tip, 1.9, 0.5, f.tint(c, light+0.25*s/length))
			}
		}
	}
	const up = -math.Pi / 2
	c.stroke(field.Point{X: 512, Z: Sheet}, field.Point{X: 512, Z: 100}, 7, 0.7, f.Bark.Shade(0.6))
	for y := 960.0; y > 110; y -= 105 {
		reach := min(0.95*(y-40), 590, 150+1.3*(960-y))
		for _, side := range []float64{-1, 1} {
			from, angle, length := field.Point{X: 512, Z: y + c.Range(-15, 15)}, up+side*c.Range(0.8, 1), reach*c.Range(0.6, 1.05)
			for s := 30.0; s < length-40; s += 34 {
				side = -side
				shoot(from.Step(field.Heading(angle), s), angle+0.7*side, c.Range(20, 46), 0.55+0.7*s/length)
			}
			shoot(from, angle, length, 0.9)
		}
	}
	shoot(field.Point{X: 512, Z: 200}, up, 160, 1.1)
}

// spray is a broadleaf's twigs, spreading into a disc of leaves.
func (f *Foliage) spray(c *canvas) {
	const twigs = 34
	root := field.Point{X: 512, Z: 800}
	for i := range twigs {
		// A sunflower's spiral, from the outside in, spreads the tips evenly.
		tip := field.Point{X: 512, Z: 512}.Step(field.Heading(2.4*float64(i)), (490-f.Length)*math.Sqrt(1-float64(i)/twigs))
		from := root.Step(root.To(tip), 0.3)
		c.stroke(from, tip, 3, 0.6, f.Bark.Mix(colour.Hex(0x302820), 0.7))
		light, angle := c.Range(0.8, 1.2), math.Atan2(tip.Z-root.Z, tip.X-root.X)
		for range int(52000 / (f.Length * f.Length * f.Width)) {
			p := tip.Step(tip.To(from), c.Range(0, 0.3)).Step(field.Heading(c.Range(0, 7)), c.Range(0, 50))
			length := f.Length * c.Range(0.7, 1.1)
			c.stroke(p, p.Step(field.Heading(angle+c.Range(-1.5, 1.5)), length), length*f.Width/2, 0, f.tint(c, light))
		}
	}
}

// DrawTuft paints grass that grows from the bottom edge, in flower if there is a blossom.
func (f *Foliage) DrawTuft(dst *image.NRGBA) error {
	c := newCanvas(dst, f.Seed)
	clear(dst.Pix)
	for blade := range 300 {
		p, lean := field.Point{X: 512 + c.Range(-190, 190) + c.Range(-190, 190), Z: Sheet}, c.Range(-0.07, 0.07)
		step, light := c.Range(50, 160)*(1-math.Abs(p.X-512)/600), c.Range(0.75, 1.2)
		for i := range 6 {
			next := p.Step(field.Heading(-math.Pi/2+lean*float64(2*i+1)), step)
			c.stroke(p, next.Step(p.To(next), 0.1), 7-float64(i), 1, f.Leaf.Shade(light+0.04*float64(i)))
			p = next
		}
		for petal := 0.0; blade%12 == 0 && f.Blossom.R > 0 && petal < 7; petal++ {
			c.stroke(p, p.Step(field.Heading(0.9*petal), 24), 8, 0.2, f.Blossom)
		}
	}
	return nil
}
