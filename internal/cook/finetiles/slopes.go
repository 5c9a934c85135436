package finetiles

import (
	"math"

	"github.com/farfield/farfield/assets"
)

// findSlopes gives the finest tile that was sampled last its SlopeChanges.
func (c *cutter) findSlopes(t *tile, level, tileX, tileZ int) {
	const units = 127.0 / assets.MaxSlopeChange
	quad := math.Ldexp(1, level) // in samples of level 0
	for z := range assets.SlopeSide {
		for x := range assets.SlopeSide {
			shaped := float64(c.shaped[(z+1)*assets.TileSamples+x+1])
			if shaped == 0 {
				continue
			}
			lit := c.splineRise(float64(tileX*assets.TileQuads+x)*quad, float64(tileZ*assets.TileQuads+z)*quad)
			for axis, rise := range [2]int32{t.at(x+1, z) - t.at(x-1, z), t.at(x, z+1) - t.at(x, z-1)} {
				change := (float64(rise)/(2*quad) - lit[axis]) * c.info.HeightStep / c.info.Spacing[axis]
				t.Slopes[z*assets.SlopeSide+x][axis] = int8(min(max(math.Round(shaped*change*units), -127), 127))
			}
		}
	}
}

// splineRise returns the steps by which the cubic B-spline through level 0 rises in one of its quads, along x and z, at a position
// in its samples. That is the surface from which the cooker takes the pages' normals.
func (c *cutter) splineRise(x, z float64) (rise [2]float64) {
	weights := func(t float64) (value, slope [4]float64) {
		s := 1 - t
		return [4]float64{s * s * s / 6, 2.0/3 - t*t*(1-t/2), 2.0/3 - s*s*(1-s/2), t * t * t / 6},
			[4]float64{-s * s / 2, t * (1.5*t - 2), s * (2 - 1.5*s), t * t / 2}
	}
	column, row := int(x), int(z)
	valueX, slopeX := weights(x - float64(column))
	valueZ, slopeZ := weights(z - float64(row))
	for j := range 4 {
		for i := range 4 {
			h := float64(c.coarseAt(column+i-1, row+j-1))
			rise[0], rise[1] = rise[0]+slopeX[i]*valueZ[j]*h, rise[1]+valueX[i]*slopeZ[j]*h
		}
	}
	return rise
}

// averageSlopes filters the slopes of four tiles into those of their parent. A cut that is narrower than a quad so fades away,
// where sampling it would give a row of dashes.
func averageSlopes(dst *assets.SlopeChanges, children *[4]*tile) {
	const half = assets.TileQuads / 2
	var sums [assets.SlopeSide * assets.SlopeSide][2]int32
	// A child's vertex is shared out among the nearest of the parent's. One on its edge counts half, as the neighbour has it too.
	share := func(i int) int32 { return 2 - int32(max(1-min(i, assets.TileQuads-i), 0)) }
	for q, child := range children {
		for i := 0; child != nil && i < len(sums); i++ {
			change := child.Slopes[i]
			if change == [2]int8{} {
				continue
			}
			x, z := i%assets.SlopeSide, i/assets.SlopeSide
			weight := share(x) * share(z)
			for k := range 4 {
				to := &sums[(q/2*half+(z+k/2)/2)*assets.SlopeSide+q%2*half+(x+k%2)/2]
				to[0], to[1] = to[0]+weight*int32(change[0]), to[1]+weight*int32(change[1])
			}
		}
	}
	for i, sum := range &sums {
		total := float64(16 * share(i%assets.SlopeSide) * share(i/assets.SlopeSide))
		dst[i] = [2]int8{int8(math.Round(float64(sum[0]) / total)), int8(math.Round(float64(sum[1]) / total))}
	}
}
