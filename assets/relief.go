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
		pending uint64
		n       int
		above   [ReliefSide]int32
	)
	refill := func() {
		for ; n <= 56 && len(codes) > 0; codes, n = codes[1:], n+8 {
			pending |= uint64(codes[0]) << n
		}
	}
	step := in.reliefStep()
	for z := range ReliefSide {
		var rise int32
		for x := range ReliefSide {
			refill()
			low := min(bits.TrailingZeros64(pending), 33)
			pending, n = pending>>(low+1), n-low-1
			if n >= 0 && n < low {
				refill()
			}
			if low > 32 || n < low {
				d.short = true
				return
			}
			r := uint32(1<<low | pending&(1<<low-1) - 1)
			pending, n = pending>>low, n-low
			rise += int32(r>>1) ^ -int32(r&1)
			above[x] += rise
			dst[z*ReliefSide+x] = float32(in.HeightBase + float64(step*float64(above[x]))) // not fused: see Metres
		}
	}
}
