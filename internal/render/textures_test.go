package render

import (
	"math/rand/v2"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
)

func openTextures(g *rig, n int) *textures {
	g.World = &assets.World{}
	var stored assets.Texture
	for side := assets.MaxTextureSide; side > assets.TailSide; side /= 2 {
		stored.Mips = append(stored.Mips, zeroBlock(gpu.BC1.Bytes(side, side)))
	}
	for range n {
		g.World.Textures = append(g.World.Textures, stored)
	}
	x := &textures{}
	check(x.open(&g.Options, must(g.Device.NewSetLayout("texture", gpu.Texture))))
	return x
}

// see is a frame that needs each texture in a class.
func (t *textures) see(wanted []int) (moving bool) {
	for i, class := range wanted {
		t.need(i, min(class, t.top(i)), 0, float32(1+i))
	}
	return t.update(&Frame{MipStream: true, Sliced: true})
}

func (t *textures) mustReach(test *testing.T, g *rig, wanted []int) {
	test.Helper()
	if !g.rest(func() bool { return t.see(wanted) }) {
		test.Fatal("the textures never came to rest")
	}
	var bytes, mips int64
	for i := range wanted {
		x := &t.all[i]
		if x.class != x.fitted || x.shown() != x.class || x.writing != 0 {
			test.Fatalf("with %d slabs, texture %d wants class %d, may have %d, has %d and shows %d", t.slabs, i, wanted[i], x.fitted, x.class, x.shown())
		}
		if mips += int64(x.class); x.class > 0 {
			bytes += t.pools[x.class].LayerBytes()
		}
	}
	for _, pool := range t.pools[1:] {
		bytes -= pool.Used()
	}
	if live := g.Streamer.Counts(t.kind).Live; bytes != 0 || live != mips || t.heldSlabs() > t.slabs-reserveSlabs {
		test.Fatalf("%d bytes leaked; %d mips live of %d; %d slabs of %d held", -bytes, live, mips, t.heldSlabs(), t.slabs)
	}
}

func TestTexturesReachTheClassesThatFitWhateverCameBefore(t *testing.T) {
	seeded(t, 12, func(t *testing.T, g *rig, random *rand.Rand) {
		wanted := make([]int, 1+random.IntN(24))
		x := openTextures(g, len(wanted))
		for range 12 {
			x.slabs = 1 + reserveSlabs + random.IntN(4)
			low := random.IntN(classes)
			for i := range wanted {
				wanted[i] = low + random.IntN(min(3, classes-low))
			}
			if random.IntN(3) > 0 {
				x.mustReach(t, g, wanted)
				continue
			}
			for range random.IntN(8) { // and then leave it half done
				g.step(func() { x.see(wanted) })
			}
		}
	})
}

func TestATextureGrowsOutOfTheOnlySlab(t *testing.T) {
	g := openRig(t)
	x := openTextures(g, 1)
	x.slabs = 1 + reserveSlabs
	x.mustReach(t, g, []int{1})
	x.mustReach(t, g, []int{5})
	if counts := g.Streamer.Counts(x.kind); x.all[0].class != 5 || counts.Evicted > 0 {
		t.Errorf("it has class %d, and lost %d mips on the way", x.all[0].class, counts.Evicted)
	}
}
