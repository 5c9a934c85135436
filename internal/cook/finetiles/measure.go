package finetiles

import (
	"math"

	"github.com/farfield/farfield/assets"
)

const patches = assets.TilePatches * assets.TilePatches

// Beneath is what the fine tiles under a patch hold, in steps.
type Beneath struct {
	Low, High int32 // Low is above High if there are none
	// Deviation is about the most by which their ground is above or below the bilinear surface of the patch's own level.
	Deviation float64
}

// Widen adds a deviation to a patch's errors, all in metres.
//
// A road takes up little of a large patch, and would be lost in the mean of the squares. But the eye follows it, and things stand
// on it. So it counts with a third of its greatest deviation, which selection then holds to about one and a half times its limit.
func Widen(p *assets.Patch, deviation float64) {
	add := func(rms float32) float32 {
		return float32(math.Sqrt(float64(rms)*float64(rms) + deviation*deviation/9))
	}
	if deviation > 0 {
		p.Error, p.Finer, p.Shortfall = add(p.Error), add(p.Finer), max(p.Shortfall, float32(deviation))
	}
}

// A measure is what the level above needs to know of a patch.
type measure struct {
	Beneath         // as the parent sees it, so with the patch's own samples
	squares float64 // of its Error, in square metres
}

// beneath sums up the four patches under patch i of a tile with some children. It also returns the mean of their squares.
func beneath(children *[4]*tile, i int) (b Beneath, squares float64) {
	const side, half = assets.TilePatches, assets.TilePatches / 2
	b = Beneath{Low: math.MaxInt32, High: math.MinInt32}
	x, z := i%side, i/side
	child := children[z/half*2+x/half]
	for q := 0; child != nil && q < 4; q++ {
		m := &child.measures[(z%half*2+q/2)*side+x%half*2+q%2]
		b, squares = Beneath{min(b.Low, m.Low), max(b.High, m.High), max(b.Deviation, m.Deviation)}, squares+m.squares/4
	}
	return b, squares
}

// measure fills in the tile's patches.
func (t *tile) measure(info *assets.Info, children *[4]*tile) {
	for i := range t.Patches {
		b, finer := beneath(children, i)
		west, north := i%assets.TilePatches*assets.PatchQuads, i/assets.TilePatches*assets.PatchQuads
		var twists, bulge, detail float64
		for z := north; z <= north+assets.PatchQuads; z++ {
			for x := west; x <= west+assets.PatchQuads; x++ {
				h := t.at(x, z)
				b.Low, b.High = min(b.Low, h), max(b.High, h)
				// The parent has the mean of the even vertices round this one.
				parent := int64(t.at(x&^1, z&^1)) + int64(t.at((x+1)&^1, z&^1)) + int64(t.at(x&^1, (z+1)&^1)) + int64(t.at((x+1)&^1, (z+1)&^1))
				if off := math.Abs(float64(4*int64(h)-parent))/4 - 1; off > detail { // one step is only rounding
					detail = off
				}
				if x > west && z > north {
					twist := float64(int64(h) - int64(t.at(x-1, z)) - int64(t.at(x, z-1)) + int64(t.at(x-1, z-1)))
					twists += twist * twist
					if -twist/4 > bulge {
						bulge = -twist / 4
					}
				}
			}
		}
		// Two triangles differ from a bilinear quad by a root mean square of its twist over the root of 90.
		rms := math.Sqrt(twists/(90*assets.PatchQuads*assets.PatchQuads)) * info.HeightStep
		p := &t.Patches[i]
		*p = assets.Patch{Error: float32(rms), Shortfall: float32(bulge * info.HeightStep), Low: info.Metres(b.Low), High: info.Metres(b.High)}
		Widen(p, b.Deviation*info.HeightStep)
		p.Finer = float32(max(math.Sqrt(finer), rms/4))
		b.Deviation = math.Sqrt(b.Deviation*b.Deviation + detail*detail)
		t.measures[i] = measure{b, float64(p.Error) * float64(p.Error)}
	}
}
