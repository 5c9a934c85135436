package assets

import "math/bits"

// LZ4 finds repeats, and heights never repeat. So a tile stores how far each height is from the plane through its west,
// north and north-west neighbours. These residuals are small but noisy, which LZ4 cannot use either: it never spends
// less than a byte on one. They are packed instead, eight at a time, in as many bits as the largest of the eight needs.
//
// The tile is filtered as one long row, so that the decoder is one loop without an edge case. The arithmetic wraps, and
// wraps back in the decoder, so any heights at all come out as they went in.
const (
	groupSize  = 8
	groups     = (tileHeights - 1) / groupSize // the first height is stored as it is
	widthBytes = (groups + 1) / 2
)

// widths gives the bits of a residual for each code of four bits, and so also the bytes of a group.
var widths = [16]uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 18, 32}

// codes gives the narrowest code for each number of bits.
var codes = func() (codes [33]uint8) {
	for need := 1; need < len(codes); need++ {
		if codes[need] = codes[need-1]; int(widths[codes[need]]) < need {
			codes[need]++
		}
	}
	return codes
}()

// A history is a tile's heights in steps, behind a row of copies of the first, which stand in for the row above.
type history [TileSamples + tileHeights]int32

func (h *history) start(first int32) {
	for i := range TileSamples + 1 {
		h[i] = first
	}
}

// filter appends the first height, the codes and the packed residuals.
func filter(dst []byte, steps *[tileHeights]int32) []byte {
	var h history
	h.start(steps[0])
	copy(h[TileSamples:], steps[:])
	dst = le.AppendUint32(dst, uint32(steps[0]))
	header := len(dst)
	dst = append(dst, make([]byte, widthBytes)...)

	var rise int32 // from the row above, one sample to the west
	for g := range groups {
		var (
			residuals [groupSize]int32
			used      uint32
		)
		above, here := (*[groupSize]int32)(h[1+g*groupSize:]), (*[groupSize]int32)(h[1+g*groupSize+TileSamples:])
		for k := range residuals {
			r := here[k] - above[k] - rise
			residuals[k], rise = r, rise+r
			used |= uint32(r<<1) ^ uint32(r>>31) // as long as r is in two's complement
		}
		code := codes[bits.Len32(used)]
		dst[header+g/2] |= code << (g % 2 * 4)
		dst = appendGroup(dst, &residuals, uint(widths[code]))
	}
	return dst
}

func appendGroup(dst []byte, residuals *[groupSize]int32, width uint) []byte {
	var (
		held  uint64
		count uint
	)
	end, mask := len(dst)+int(width), uint64(1)<<width-1
	for _, r := range residuals {
		held |= uint64(r) & mask << (count & 63)
		if count += width; count >= 32 {
			dst, held, count = le.AppendUint32(dst, uint32(held)), held>>32, count-32
		}
	}
	return le.AppendUint32(dst, uint32(held))[:end]
}

// filteredBytes returns the length of what filter wrote, from its header.
func filteredBytes(raw []byte) int {
	n := tileHeaderBytes + int(widths[raw[tileHeaderBytes-1]&15])
	for _, pair := range raw[4 : tileHeaderBytes-1] {
		n += int(widths[pair&15] + widths[pair>>4])
	}
	return n
}

// unfilterPortably undoes filter, and turns steps into metres. It reads up to 8 bytes beyond the residuals.
func (in *Info) unfilterPortably(dst *[tileHeights]float32, raw []byte) {
	var h history
	h.start(int32(le.Uint32(raw)))
	dst[0] = in.Metres(h[0])
	packed := raw[tileHeaderBytes:]
	var rise int32
	for g := range groups {
		width, at := uint(widths[raw[4+g/2]>>(g%2*4)&15]), 1+g*groupSize
		above, here, out := (*[groupSize]int32)(h[at:]), (*[groupSize]int32)(h[at+TileSamples:]), (*[groupSize]float32)(dst[at:])
		for k := range uint(groupSize) {
			bit := k * width
			rise += int32(int64(le.Uint64(packed[bit/8:])<<(64-width-bit%8)) >> ((64 - width) & 63))
			here[k] = above[k] + rise
			out[k] = in.Metres(here[k])
		}
		packed = packed[width:]
	}
}
