package paint

import (
	"image"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/land"
)

var (
	lush, parched = colour.Hex(0x4c6832), colour.Hex(0x6c7642)
	alpine, heath = colour.Hex(0x6c7040), colour.Hex(0x505630)
	leafFloor     = colour.Hex(0x3c4c26)
	needleFloor   = colour.Hex(0x333f26)
	scree         = colour.Hex(0x7e7c76)
	darkRock      = colour.Hex(0x58585a)
	paleRock      = colour.Hex(0x8a857c)
	snow          = colour.Hex(0xe4e8ee)
)

// A recipe is what changes slowly about the ground's colour.
type recipe struct {
	soil, rock colour.RGB
	cliff      float64 // rock shows where the normal's y is less than this
	snow       float64 // above 0, level ground is under snow
	farm       float64
	stony      float64 // the share of scree in soil
	wooded     float64 // and of the forest's floor
	shore      float64 // metres
}

func (p *Painter) recipe(r *recipe, at field.Point) {
	l := p.land
	cover, altitude := l.Cover(at), l.Altitude(at)
	broad, fine := l.Mottle(at.X/19, at.Z/19), l.Mottle(0.21*at.X+0.13*at.Z, 0.21*at.Z-0.13*at.X)
	high := field.Smooth(land.TreeLine-0.22, land.TreeLine+0.05, altitude+0.02*broad)
	barren := field.Smooth(land.TreeLine, land.SnowLine, altitude+0.025*(broad+fine))

	dry := field.Clamp(0.4+0.17*broad+0.1*fine-0.35*cover.Hollow-0.3*cover.Stream, 0, 1)
	r.soil, r.stony = lush.Mix(parched, dry), 0
	if high > 0 {
		r.soil = r.soil.Mix(heath.Mix(alpine, dry), high)
		// Stones gather in the gullies, and reach down them into the grass.
		r.stony = field.Smooth(0.45, 0.85, barren+high*(0.55*cover.Hollow+0.3*cover.Stream)+0.05*fine)
		r.soil = r.soil.Mix(scree, r.stony)
	}
	wooded := field.Smooth(0.3, 0.62, cover.Forest)
	if wooded > 0 {
		r.soil = r.soil.Mix(leafFloor.Mix(needleFloor, l.Coniferous(at, altitude)).Warm(0.07*fine), wooded)
	}
	strata := l.Mottle(altitude*l.Relief/3+2*broad, at.X/160)
	r.rock = darkRock.Mix(paleRock, field.Clamp(0.48+0.1*strata+0.12*broad+0.08*fine-0.35*cover.Hollow, 0, 1))
	r.cliff = 0.64 + 0.07*high + 0.17*barren + 0.018*fine - 0.2*wooded - 0.05*cover.Hollow
	r.snow = field.Clamp((altitude-land.SnowLine)*5+0.35*cover.Hollow+0.07*broad+0.03*fine, -1, 0.85)
	r.farm, r.shore, r.wooded = cover.Farm, l.Shore(at), wooded
}

// weights are the bilinear weights of a square's corners at a texel.
func weights(x, z int) (a, b, c, d float64) {
	u, v := float64(x&(stride-1))/stride, float64(z&(stride-1))/stride
	return (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v
}

// soil paints one square of the lattice with grass, rock and snow.
func (s sheet) soil(square image.Rectangle, corners [4]*recipe) {
	nw, ne, sw, se := corners[0], corners[1], corners[2], corners[3]
	snowy := nw.snow > -0.6
	for z := square.Min.Y; z < square.Max.Y; z++ {
		i := s.index(square.Min.X, z)
		for x := square.Min.X; x < square.Max.X; x, i = x+1, i+1 {
			a, b, c, d := weights(x, z)
			mix := func(nw, ne, sw, se float64) float64 { return a*nw + b*ne + c*sw + d*se }
			grain, level := s.grain.Entry(x, z), float64(s.ground.Normal[i][1])
			paint := colour.RGB{
				R: mix(nw.soil.R, ne.soil.R, sw.soil.R, se.soil.R) * (1 + 0.05*grain),
				G: mix(nw.soil.G, ne.soil.G, sw.soil.G, se.soil.G) * (1 + 0.04*grain),
				B: mix(nw.soil.B, ne.soil.B, sw.soil.B, se.soil.B) * (1 + 0.04*grain),
			}
			material := assets.MaterialGrass
			if mix(nw.wooded, ne.wooded, sw.wooded, se.wooded) > 0.5 {
				material = assets.MaterialForest
			} else if mix(nw.stony, ne.stony, sw.stony, se.stony) > 0.5 {
				material = assets.MaterialScree
			}
			if bare := (mix(nw.cliff, ne.cliff, sw.cliff, se.cliff) - level + 0.014*grain) * 16; bare > 0 {
				rock := colour.RGB{
					R: mix(nw.rock.R, ne.rock.R, sw.rock.R, se.rock.R),
					G: mix(nw.rock.G, ne.rock.G, sw.rock.G, se.rock.G),
					B: mix(nw.rock.B, ne.rock.B, sw.rock.B, se.rock.B),
				}
				ledges := s.grain.Entry(int(s.ground.Height[i]*0.7), (x+z)>>4)
				crack := field.Clamp(s.cracks.Entry(x, z)-0.2, 0, 2)
				paint = paint.Mix(rock.Shade(0.84+0.3*level+0.05*grain+0.045*ledges-0.17*crack), field.Clamp(bare, 0, 1))
				if bare > 0.5 {
					material = assets.MaterialRock
				}
			}
			if snowy { // snow slides off steep ground
				// It lies on in ledges and cracks, which keeps the bare rock from looking like spots.
				ledges := s.grain.Entry(int(s.ground.Height[i]*0.8), (x+z)>>3)
				steep := field.Clamp(3*(0.9-level), 0.15, 1)
				depth := mix(nw.snow, ne.snow, sw.snow, se.snow) + 1.5*(level-0.97) + steep*(0.05*grain+0.09*ledges+0.1*s.cracks.Entry(x, z))
				if paint = paint.Mix(snow, field.Clamp(depth*9, 0, 1)); depth*9 > 0.5 {
					material = assets.MaterialSnow
				}
			}
			s.ground.Material[i] = material
			t := &s.texels[i]
			t[0], t[1], t[2] = colour.Byte(paint.R), colour.Byte(paint.G), colour.Byte(paint.B)
		}
	}
}
