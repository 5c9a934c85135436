package bc

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"testing"
)

// images returns blocks of every kind, from flat to pure noise and hard against both ends of the range. It uses whole
// numbers only, so that they are the same on every processor.
func images(seed uint64, width, height int) (colours [][3]uint8, solid []bool, pairs [][2]uint16) {
	random := rand.New(rand.NewPCG(seed, 0))
	colours, solid, pairs = make([][3]uint8, width*height), make([]bool, width*height), make([][2]uint16, width*height)
	within := func(n int) int { return random.IntN(2*n+1) - n }
	for b := range width * height / 16 {
		contrast, noise, stops, holes := 1<<random.IntN(18)-1, 1<<random.IntN(17)-1, 1<<random.IntN(5), random.IntN(8) == 0
		var base, direction [3]int
		for c := range 3 {
			base[c], direction[c] = 1<<15+within(36000), within(contrast)
		}
		for i := range 16 {
			at, along := cornerOf(b, width)+i/4*width+i%4, random.IntN(stops+1)
			var v [3]uint16
			for c := range 3 {
				v[c] = uint16(min(max(base[c]+direction[c]*along/stops+within(noise), 0), 65535))
			}
			colours[at], pairs[at] = [3]uint8{uint8(v[0] >> 8), uint8(v[1] >> 8), uint8(v[2] >> 8)}, [2]uint16(v[:])
			solid[at] = !holes || random.IntN(2) == 0
		}
	}
	return colours, solid, pairs
}

func encodeAll(seed uint64, width, height int) []byte {
	colours, solid, pairs := images(seed, width, height)
	return AppendBC5(AppendBC1(AppendBC1(nil, colours, nil, width), colours, solid, width), pairs, width)
}

func TestImagesAreTheirBlocksInRows(t *testing.T) {
	for seed, size := range [][2]int{{4, 0}, {4, 4}, {8, 12}, {36, 4}, {4, 68}, {136, 136}, {1028, 1020}} {
		width := size[0]
		colours, solid, pairs := images(uint64(seed), width, size[1])
		var want [3][]byte
		for z := 0; z < size[1]; z += 4 {
			for x := 0; x < width; x += 4 {
				var block [16][3]uint8
				var first, second [16]uint16
				var mask uint16
				for i := range block {
					at := (z+i/4)*width + x + i%4
					if block[i], first[i], second[i] = colours[at], pairs[at][0], pairs[at][1]; solid[at] {
						mask |= 1 << i
					}
				}
				for i, word := range [...]uint64{EncodeBC1(&block, Opaque), EncodeBC1(&block, mask), EncodeBC4(&first), EncodeBC4(&second)} {
					want[min(i, 2)] = binary.LittleEndian.AppendUint64(want[min(i, 2)], word)
				}
			}
		}
		if !bytes.Equal(encodeAll(uint64(seed), width, size[1]), bytes.Join(want[:], nil)) {
			t.Errorf("%d×%d differs from the portable encoders' blocks; vector code: %v", width, size[1], useVectors)
		}
	}
}

// A change to the encoders may change this sum. A change of processor or compiler must not.
func TestEveryMachineGivesTheSameBytes(t *testing.T) {
	const want = 0xeaac6498
	defer func(was bool) { useVectors = was }(useVectors)
	for _, useVectors = range []bool{useVectors, false} {
		if sum := crc32.ChecksumIEEE(encodeAll(1, 512, 512)); sum != want {
			t.Errorf("the sum is %#x, want %#x; vector code: %v", sum, want, useVectors)
		}
	}
}

func TestAnImageOfBrokenBlocksIsRefused(t *testing.T) {
	for _, size := range [][2]int{{0, 16}, {6, 24}, {8, 48}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%d texels in rows of %d were taken", size[1], size[0])
				}
			}()
			AppendBC1(nil, make([][3]uint8, size[1]), nil, size[0])
		}()
	}
}

func BenchmarkImages(b *testing.B) {
	colours, _, pairs := images(1, 128, 128)
	out := make([]byte, 0, 128*128)
	for name, encode := range map[string]func(){"BC1": func() { AppendBC1(out, colours, nil, 128) }, "BC5": func() { AppendBC5(out, pairs, 128) }} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				encode()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/(32*32), "ns/block")
		})
	}
}
