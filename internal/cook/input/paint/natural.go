package paint

import (
	"image"
	"math"
	"sync"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
)

var (
	lushGrass  = colour.Hex(0x5f7c39)
	dryGrass   = colour.Hex(0x8b8c4f)
	highGrass  = colour.Hex(0x7c7a4c)
	broadleaf  = colour.Hex(0x3d5a2b)
	conifer    = colour.Hex(0x2b4429)
	scree      = colour.Hex(0x8a8376)
	paleRock   = colour.Hex(0x857d72)
	darkRock   = colour.Hex(0x5c5854)
	snow       = colour.Hex(0xeef1f5)
	sand       = colour.Hex(0xb0a27c)
	noiseTable = sync.OnceValue(func() *field.Table {
		return field.NewTable(field.Seed(0).For("ground"), field.Spectrum{Side: 512, Largest: 64, Smallest: 2, Gain: 0.72})
	})
)

// Natural colours ground by its height and slope: meadow, forest, high pasture, scree, rock and snow.
type Natural struct {
	Canvas  Canvas
	Spacing float64  // metres between height samples
	Low     float64  // the lowest dry ground, metres
	Relief  float64  // how far above Low a peak would have to be to stand well into the snow, metres
	Water   *float64 // its level, along which lies sand
}

// Paint implements source.Painter.
func (n Natural) Paint(dst [][3]uint8, r image.Rectangle, ground source.Surface) error {
	table, texel := noiseTable(), n.Canvas.Texel()
	unit := max(texel[0], texel[1])
	// Wide spacing flattens a cliff into a slope, so rock must show sooner.
	cliff := field.Mix(1, 0.74, field.Smooth(5, 90, n.Spacing))
	for i := range r.Dx() * r.Dy() {
		column, row := r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx()
		x, z := float64(column)*(texel[0]/unit), float64(row)*(texel[1]/unit)
		// Turned against each other and at unrelated scales, two readings of one small table never repeat together.
		patches := table.At(0.93*x+0.37*z, 0.93*z-0.37*x)
		regions := table.At(0.083*x-0.041*z+200, 0.083*z+0.041*x+77)
		grain := field.Seed(1).At(column, row).Unit(0) - 0.5

		normal, height := ground.Normal[i], float64(ground.Height[i])
		east, up, south := float64(normal[0]), float64(normal[1]), float64(normal[2])
		steep := math.Sqrt(east*east+south*south) / (up * cliff)
		level := (height-n.Low)/n.Relief + 0.014*patches + 0.016*regions

		c := cover(level, steep, south, patches, regions, grain)
		if n.Water != nil {
			c = c.Mix(sand.Shade(1+0.08*grain), field.Smooth(2, 0.6, height-*n.Water+0.4*patches)*field.Smooth(0.7, 0.4, steep))
		}
		dst[i] = c.Bytes()
	}
	return nil
}

// cover takes the height as a share of the relief, the slope as a share of a cliff's, how far the ground faces south,
// two noises of deviation 1 and one from -0.5 to 0.5 that changes with every texel.
func cover(level, steep, south, patches, regions, grain float64) colour.RGB {
	c := lushGrass.Mix(dryGrass, field.Clamp(0.35+0.16*regions-0.12*patches+0.7*south, 0, 1))
	if level > 0.5 {
		c = c.Mix(highGrass, field.Smooth(0.5, 0.66, level))
		c = c.Mix(scree, field.Smooth(0.66, 0.82, level+0.1*steep))
	}
	c = c.Shade(1 + 0.07*grain)

	// Level ground is farmed. Trees keep the slopes, the shady ones most, and thin out towards the tree line.
	trees := 0.42*patches + 0.36*regions + 3.6*min(steep, 0.42) - 0.85 - 1.3*south + 0.35*grain - 3.4*field.Smooth(0.46, 0.7, level)
	if trees > -0.16 {
		forest := broadleaf.Mix(conifer, field.Smooth(0.05, 0.5, level+0.05*regions)).Shade(1 + 0.26*grain + 0.04*patches)
		c = c.Mix(forest, field.Smooth(-0.16, 0.16, trees))
	}
	if bare := steep + 0.07*patches + 0.1*grain + 0.3*field.Smooth(0.55, 0.85, level); bare > 0.9 {
		rock := paleRock.Mix(darkRock, field.Clamp(0.5*(steep-0.6)-0.17*patches, 0, 1)).Warm(0.015 * regions).Shade(1 + 0.16*grain)
		c = c.Mix(rock, field.Smooth(0.9, 1.15, bare))
	}
	// Snow lies longer in the shade, and slides off walls.
	if cold := level - 0.09*south - 0.2*field.Smooth(0.7, 1.7, steep) + 0.02*grain; cold > 0.8 {
		c = c.Mix(snow, field.Smooth(0.8, 0.84, cold)*field.Smooth(1.75, 1.3, steep+0.15*patches))
	}
	return c
}
