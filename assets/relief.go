package assets

import (
	"math"
	"math/bits"
)

// The relief is stored as whole steps, each less the plane through its west, north and north-west neighbours, like a
// tile. But it rides along with every page of level 0, and nearly all its residuals are 0 or ±1, on which LZ4 would
// spend a byte each. So they are Exp-Golomb codes (Teuhola, 1978), from the low bit of each byte up: for the zigzag
// value v, as many zeros as v+1 has bits after its highest, a one, and those bits.

const maxReliefBytes = 4 + (ReliefSide*ReliefSide*65+7)/8

// reliefStep is a sixteenth of a texel, in metres: an error of under a degree in the slope between two nodes.
func (in *Info) reliefStep() float64 {
	size := in.Size()
	return max(min(size[0]/float64(in.Texels[0]), size[1]/float64(in.Texels[1]))/16, 1.0/4096)
}

func (in *Info) encodeRelief(e *encoder, relief *[ReliefSide * ReliefSide]float32) {
	start := len(*e)
	e.u32(0)
	var (
		pending uint64
		n       int // bits in pending
		above   [ReliefSide]int32
	)
	put := func(v uint64, count int) {
		for pending, n = pending|v<<n, n+count; n >= 8; pending, n = pending>>8, n-8 {
			*e = append(*e, byte(pending))
		}
	}
	perStep := 1 / in.reliefStep()
	for z := range ReliefSide {
		var rise int32 // from the row above, one node to the west
		for x, metres := range relief[z*ReliefSide:][:ReliefSide] {
			h := int32(min(max(math.Round((float64(metres)-in.HeightBase)*perStep), math.MinInt32), math.MaxInt32))
			r := h - above[x] - rise
			rise, above[x] = h-above[x], h
			code := uint64(uint32(r<<1)^uint32(r>>31)) + 1
			low := bits.Len64(code) - 1
			put(1<<low, low+1)
			put(code&^(1<<low), low)
		}
	}
	put(0, 7)
	le.PutUint32((*e)[start:], uint32(len(*e)-start-4))
}

func (in *Info) decodeRelief(dst *[ReliefSide * ReliefSide]float32, d *decoder) {
	size := d.count(1)
	codes := d.rest[:size]
	d.rest = d.rest[size:]
	var (
		residuals [len(dst)]uint32
		above     [ReliefSide]int32
	)
	if !readGolomb(residuals[:], codes) {
		d.short = true
		return
	}
	base, step := in.HeightBase, in.reliefStep()
	for z := range ReliefSide {
		var rise int32
		row := (*[ReliefSide]float32)(dst[z*ReliefSide:])
		for x, r := range (*[ReliefSide]uint32)(residuals[z*ReliefSide:]) {
			rise += int32(r>>1) ^ -int32(r&1)
			above[x] += rise
			row[x] = float32(base + float64(step*float64(above[x]))) // not fused: see Metres
		}
	}
}

// readGolomb fills dst, and reports whether there were codes enough.
func readGolomb(dst []uint32, codes []byte) bool {
	const loaded = 57 // bits that a load at any bit is sure to bring
	var at uint
	for i := 0; i < len(dst); {
		word, used := bitsAt(codes, at), uint(0)
		for ; i < len(dst); i++ {
			low := uint(bits.TrailingZeros64(word | 1<<33))
			if used+2*low+1 > loaded {
				break
			}
			one := uint64(1) << (low & 63)
			dst[i], word, used = uint32(one|word>>((low+1)&63)&(one-1)-1), word>>((2*low+1)&63), used+2*low+1
		}
		if used == 0 { // a code that is longer than a load
			low := uint(bits.TrailingZeros64(word))
			if low > 32 {
				return false
			}
			dst[i], i, used = uint32(1<<low|bitsAt(codes, at+low+1)&(1<<low-1)-1), i+1, 2*low+1
		}
		at += used
	}
	return at <= 8*uint(len(codes))
}

// bitsAt returns the bits from one on, with zeros beyond the end.
func bitsAt(codes []byte, at uint) uint64 {
	if at/8+8 <= uint(len(codes)) {
		return le.Uint64(codes[at/8:]) >> (at % 8)
	}
	var last [8]byte
	copy(last[:], codes[min(at/8, uint(len(codes))):])
	return le.Uint64(last[:]) >> (at % 8)
}
