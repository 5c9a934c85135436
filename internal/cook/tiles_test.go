package cook

import (
	"fmt"
	"math"
	"testing"

	"github.com/farfield/farfield/assets"
)

// slowPatch measures a patch by its definition, at n² points in each finest quad.
func slowPatch(height func(x, z int) float64, last [2]int, level, px, pz, n int) assets.Patch {
	side, stride := assets.PatchQuads<<level, 1<<level
	low, high, sum, count, shortfall := math.Inf(1), math.Inf(-1), 0.0, 0.0, 0.0
	for z := pz * side; z < min((pz+1)*side, last[1]); z++ {
		for x := px * side; x < min((px+1)*side, last[0]); x++ {
			a, b, c, d := height(x, z), height(x+1, z), height(x, z+1), height(x+1, z+1)
			low, high = min(low, a, b, c, d), max(high, a, b, c, d)
			x0, z0 := x/stride*stride, z/stride*stride
			x1, z1 := min(x0+stride, last[0]), min(z0+stride, last[1])
			nw, ne, sw, se := height(x0, z0), height(x1, z0), height(x0, z1), height(x1, z1)
			above := func(fx, fz float64) float64 {
				u, v := (float64(x-x0)+fx)/float64(x1-x0), (float64(z-z0)+fz)/float64(z1-z0)
				return (a*(1-fx)+b*fx)*(1-fz) + (c*(1-fx)+d*fx)*fz - (nw + u*(ne-nw) + v*(sw-nw) + min(u, v)*(nw+se-ne-sw))
			}
			for i := range n * n {
				e := above((float64(i%n)+0.5)/float64(n), (float64(i/n)+0.5)/float64(n))
				sum, count = sum+e*e, count+1
			}
			if shortfall = max(shortfall, above(0, 0), above(1, 0), above(0, 1), above(1, 1)); level == 0 {
				shortfall = max(shortfall, above(0.5, 0.5))
			}
		}
	}
	return assets.Patch{Error: float32(math.Sqrt(sum / count)), Shortfall: float32(shortfall), Low: float32(low), High: float32(high)}
}

func TestTilesHoldTheSamplesAndTheirErrors(t *testing.T) {
	water := -20.0
	for _, c := range []struct {
		samples [2]int
		water   *float64
	}{
		{samples: [2]int{2, 2}}, {samples: [2]int{65, 65}}, {samples: [2]int{66, 131}}, {samples: [2]int{513, 3}},
		{samples: [2]int{2, 1030}}, {samples: [2]int{530, 515}, water: &water}, {samples: [2]int{35000, 4}},
	} {
		t.Run(fmt.Sprint(c.samples), func(t *testing.T) {
			src := terrain(c.samples, [2]int{8, 8})
			src.Water = c.water
			w := cooked(t, src)
			last := [2]int{c.samples[0] - 1, c.samples[1] - 1}
			heights := make([]float64, c.samples[0]*c.samples[1])
			for i := range heights {
				if heights[i] = float64(hills(i%c.samples[0], i/c.samples[0])); c.water != nil {
					heights[i] = max(heights[i], water)
				}
			}
			height := func(x, z int) float64 { return heights[clamp(z, 0, last[1])*c.samples[0]+clamp(x, 0, last[0])] }

			finer := map[[2]int]assets.Patch{}
			for level := range w.Levels(assets.Tiles) {
				nx, nz := w.Grid(assets.Tiles, level)
				own := map[[2]int]assets.Patch{}
				for i := range nx * nz {
					var tile assets.Tile
					x, z := i%nx, i/nx
					if err := w.DecodeTile(&tile, block(w, assets.Tiles, level, x, z)); err != nil {
						t.Fatal(err)
					}
					for k, h := range tile.Heights {
						if want := height((x*64+k%67-1)<<level, (z*64+k/67-1)<<level); float64(h) != want {
							t.Fatalf("tile %d/%d/%d has %g as height %d, want %g", level, x, z, h, k, want)
						}
					}
					low, high := tile.Patches[0].Low, tile.Patches[0].High
					for _, p := range tile.Patches {
						low, high = min(low, p.Low), max(high, p.High)
					}
					rung := (high-low)/250 + 1e-4
					for k, got := range tile.Patches {
						px, pz := 8*x+k%8, 8*z+k/8
						if 8*px<<level >= last[0] || 8*pz<<level >= last[1] {
							continue
						}
						own[[2]int{px, pz}] = got
						if i > 2 && i < nx*nz-3 { // the slow measure takes the corners of the world only
							continue
						}
						want := slowPatch(height, last, level, px, pz, 4+20/(1+level*level))
						if got.Low > want.Low || got.Low < want.Low-rung || got.High < want.High || got.High > want.High+rung ||
							math.Abs(float64(got.Error-want.Error)) > 0.02*float64(want.Error)+1e-6 {
							t.Errorf("patch %d/%d/%d is %+v, want %+v", level, px, pz, got, want)
						}
						if math.Abs(float64(got.Shortfall-want.Shortfall)) > 0.03*float64(want.Shortfall)+float64(want.Error)/250+1e-6 {
							t.Errorf("patch %d/%d/%d falls short by %g, want %g", level, px, pz, got.Shortfall, want.Shortfall)
						}
						if level == 0 || 8*(px+1)<<level > last[0] || 8*(pz+1)<<level > last[1] {
							continue
						}
						var squares float64
						for q := range 4 {
							squares += math.Pow(float64(finer[[2]int{2*px + q%2, 2*pz + q/2}].Error), 2)
						}
						if want := math.Sqrt(squares / 4); math.Abs(float64(got.Finer)-want) > 0.03*want+float64(got.Error)/250 {
							t.Errorf("patch %d/%d/%d has %g for the finer level, which has %g", level, px, pz, got.Finer, want)
						}
					}
				}
				finer = own
			}
		})
	}
}

func TestOneTwistedQuadHasItsKnownError(t *testing.T) {
	src := terrain([2]int{2, 2}, [2]int{1, 1})
	src.Ground = heightFunc(func(x, z int) float32 { return float32(30 * x * z) })
	w := cooked(t, src)
	var tile assets.Tile
	if err := w.DecodeTile(&tile, block(w, assets.Tiles, 0, 0, 0)); err != nil {
		t.Fatal(err)
	}
	// The mean of (uv - min(u, v))² over the unit square is 1/90.
	if p := tile.Patches[0]; math.Abs(float64(p.Error)*math.Sqrt(90)/30-1) > 0.004 || p.Finer != p.Error/4 || p.Low != 0 || p.High != 30 {
		t.Errorf("got %+v", p)
	}
	if w.Heights != [2]float64{0, 30} {
		t.Errorf("the world's heights are %v", w.Heights)
	}
}
