package assets

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

// checkPatches wants the patches that were put, rounded, and each in its slab.
func checkPatches(t rapid.TB, got *Tile, put *QuantisedTile) {
	t.Helper()
	near := func(a, b float32, share float64) bool { return math.Abs(float64(a-b)) <= share*float64(b) }
	low, high := put.span()
	slack := float32(math.Abs(float64(low))+math.Abs(float64(high))) * 1e-6
	rung := (high-low)/rungs + slack
	for i, p := range got.Patches {
		want := put.Patches[i]
		if !near(p.Error, want.Error, 0.004) || !near(p.Finer, want.Finer, 0.027) || !near(p.Shortfall, want.Shortfall, 0.027) ||
			p.Low > want.Low || p.Low < want.Low-rung || p.High < want.High || p.High > want.High+rung {
			t.Fatalf("patch %d is %+v, want %+v", i, p, want)
		}
		under, over := float32(math.MaxFloat32), float32(-math.MaxFloat32)
		for k := range (PatchQuads + 1) * (PatchQuads + 1) {
			x, z := k%(PatchQuads+1), k/(PatchQuads+1)
			h := got.Heights[patchCorner(i)+z*TileSamples+x] - p.Rise[0]*(float32(x)/PatchQuads-0.5) - p.Rise[1]*(float32(z)/PatchQuads-0.5)
			under, over = min(under, h), max(over, h)
		}
		if step := (p.High-p.Low)/slabSteps + slack; p.Under > under+slack || p.Under < under-step || p.Over < over-slack || p.Over > over+step {
			t.Fatalf("patch %d is %+v, and its samples lie from %g to %g", i, p, under, over)
		}
	}
}

func TestPatchesAreRoundedOutwards(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &World{Info: Info{HeightBase: rapid.Float64Range(-9000, 9000).Draw(t, "base"), HeightStep: rapid.Float64Range(1e-4, 1).Draw(t, "step")}}
		put, metres := roughSlope(rapid.Uint64Range(0, 1000).Draw(t, "seed")), rapid.Float32Range(1e-4, 1e3).Draw(t, "error")
		for i := range put.Patches {
			p := Patch{Error: metres, Finer: metres / float32(1+i), Shortfall: metres * float32(1+i), Low: math.MaxFloat32, High: -math.MaxFloat32}
			for k := range (PatchQuads + 1) * (PatchQuads + 1) {
				h := w.Metres(put.Steps[patchCorner(i)+k/(PatchQuads+1)*TileSamples+k%(PatchQuads+1)])
				p.Low, p.High = min(p.Low, h), max(p.High, h)
			}
			put.Patches[i] = p
		}
		var got Tile
		if err := w.DecodeTile(&got, w.encodeTile(&put)); err != nil {
			t.Fatal(err)
		}
		checkPatches(t, &got, &put)
	})
}
