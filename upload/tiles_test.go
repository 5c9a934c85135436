package upload_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/upload"
)

// rawTile makes a valid tile of any bytes: they give its first height, its codes and its residuals, and repeat as need be.
func rawTile(data []byte) []byte {
	const header, patches = 4 + 281, 8 + 64*8
	raw := bytes.Repeat(data, assets.MaxTileBytes/len(data)+1)
	raw[header-1] &= 0x3f // the GPU decodes a tile only if its step divides the base
	size := header
	for group := range 561 {
		size += []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 18, 32}[raw[4+group/2]>>(group%2*4)&15]
	}
	return append(raw[:size], make([]byte, patches)...)
}

// Any residuals at all must give the CPU's heights, and leave those of the tiles on both sides alone.
func FuzzDecodeTilesOnTheGPU(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, mask := range []uint64{0, 0x3333333333333333, 0x7777777777777777, 1<<64 - 1} {
		var data []byte
		for range 125 {
			data = binary.LittleEndian.AppendUint64(data, random.Uint64()&mask)
		}
		f.Add(data)
	}
	f.Add(append([]byte{0, 0, 0, 0x80}, make([]byte, 300)...)) // the least height, below which the base takes it
	dev := must(gpu.Open(gpu.Options{}))
	defer dev.Close()
	r := rig{must(upload.New(dev, upload.Options{})), dev}
	check(r.SetDecoding(true))
	slab := must(dev.NewBuffer(gpu.BufferDesc{Name: "tiles", Size: 64 << 10}))
	world := &assets.World{Info: assets.Info{HeightBase: -12.5, HeightStep: 1.0 / 32}}
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) == 0 {
			return
		}
		var want []byte
		for _, raw := range [][]byte{rawTile([]byte{0x21}), rawTile(data), rawTile([]byte{0x12})} {
			tile := new(assets.Tile)
			check(world.DecodeTile(tile, raw))
			heights := block.Bytes(tile.Heights[:])
			decoded := slices.Clone(heights)
			world.LeaveHeightsCoded(heights, raw)
			if coded := assets.CodedHeights(heights); coded != nil {
				r.InlineHeights(slab, int64(len(want)), coded)
				want = append(want, decoded...)
			} else if len(raw) < len(heights)/2 || !bytes.Equal(heights, decoded) {
				t.Errorf("a tile of %d bytes was not left coded, or has been spoilt", len(raw))
			}
		}
		if r.frame(nil); !bytes.Equal(must(dev.ReadBuffer(slab, 0, int64(len(want)))), want) {
			t.Error("the shader's heights differ from the CPU's")
		}
	})
}

func TestHeightsThatAShaderCannotMatchAreNotLeftCoded(t *testing.T) {
	for _, info := range []assets.Info{{HeightStep: 0.1}, {HeightBase: 0.1, HeightStep: 1}} {
		heights := make([]byte, 4*assets.TileSamples*assets.TileSamples)
		if info.LeaveHeightsCoded(heights, rawTile([]byte{0})); assets.CodedHeights(heights) != nil {
			t.Errorf("steps of %g from %g were left coded", info.HeightStep, info.HeightBase)
		}
	}
}
