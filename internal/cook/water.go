package cook

import (
	"fmt"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/srgb"
)

const (
	murkMetres  = 4.0 // the depth at which water is half way from shallow to deep
	shoreMetres = 0.6 // how far above the water the ground is wet
	wetShade    = 0.6 // the share of its light that wet ground keeps
)

var shallowWater, deepWater = [3]uint8{62, 112, 120}, [3]uint8{24, 58, 88}

// stepFor divides the source's height step until the water's level, too, is within a centimetre of a whole number,
// and until it is fine enough for the bed of a road.
func stepFor(s *source.World) float64 {
	step := s.HeightStep
	for parts := 2.0; s.Water != nil && parts <= 1024 && math.Abs(math.Remainder(*s.Water-s.HeightBase, step)) > 0.01; parts++ {
		step = s.HeightStep / parts
	}
	for _, shaped := s.Ground.(source.ShapedGround); shaped && step > assets.FineHeightStep; {
		step /= 2
	}
	return step
}

func (c *cooker) checkWater() error {
	if w := c.info.Water; w != nil && math.Abs(c.steps(*w)) >= maxSteps {
		return fmt.Errorf("water at %g m is too far from the ground, which is near %g m; check its level", *w, c.info.HeightBase)
	}
	return nil
}

// waterSteps returns the water's level. Without water, no ground is that low.
func (c *cooker) waterSteps() int32 {
	if c.info.Water == nil {
		return math.MinInt32
	}
	return int32(c.steps(*c.info.Water))
}

// flood paints water over the texels whose ground is at or below its level, and makes their normals point up.
func flood(colour [][3]uint8, ground source.Surface, info *assets.Info) {
	size := info.Size()
	texel := float32(max(size[0]/float64(info.Texels[0]), size[1]/float64(info.Texels[1])))
	// Maps give the sea the very height of its level, and rounding must not dry it out.
	const margin = 0.02
	level := float32(*info.Water + margin)

	for i, h := range ground.Height {
		n := &ground.Normal[i]
		depth := level - h
		// The shoreline is as soft as the ground rises within one texel, so it has no stairs at any slope.
		rise := texel*float32(math.Sqrt(float64(n[0]*n[0]+n[2]*n[2])))/n[1] + margin
		if depth < -shoreMetres-rise {
			continue
		}
		cover := min(max(0.5+depth/rise, 0), 1)
		if cover > 0.5 {
			ground.Material[i] = assets.MaterialSand
		}
		wet := min(max(1+depth/shoreMetres, 0), 1)
		deep := max(depth, 0) / (max(depth, 0) + murkMetres)
		hidden := cover * min(0.85+deep/2, 1) // shallow water shows a little of its bed
		for c := range 3 {
			bed := float32(srgb.Light16[colour[i][c]]) * (1 - wet*(1-wetShade))
			water := float32(srgb.Light16[shallowWater[c]])*(1-deep) + float32(srgb.Light16[deepWater[c]])*deep
			colour[i][c] = srgb.Code16[uint16(bed+(water-bed)*hidden)]
		}
		*n = [3]float32{n[0] * (1 - cover), n[1] + (1-n[1])*cover, n[2] * (1 - cover)}
	}
}
