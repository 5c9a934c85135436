package assets

import "golang.org/x/sys/cpu"

// An unpacking spreads a group of one width over eight 32-bit lanes. Each half of the vector is loaded by itself.
type unpacking struct {
	bytes       [32]uint8 // for each lane, the four bytes of its half that hold its residual
	left, right [8]uint32 // shifts that drop the bits above it, then those below, which extends its sign
	half, whole uint64    // where the second half and the next group start
	_           [16]byte  // to a power of two
}

var unpackings = func() (all [len(widths)]unpacking) {
	for code, width := range widths {
		u, w := &all[code], uint32(width)
		u.half, u.whole = uint64(w/2), uint64(w)
		for k := range uint32(groupSize) {
			bit := k*w - k/4*(w/2*8)
			u.left[k], u.right[k] = 32-w-bit%8, 32-w
			for b := range uint32(4) {
				u.bytes[4*k+b] = uint8(bit/8 + b)
			}
		}
	}
	return all
}()

// unfilter undoes filter, and turns steps into metres. It reads up to 16 bytes beyond the residuals.
func (in *Info) unfilter(dst *[tileHeights]float32, raw []byte) {
	if !cpu.X86.HasAVX2 {
		in.unfilterPortably(dst, raw)
		return
	}
	var h history
	h.start(int32(le.Uint32(raw)))
	dst[0] = in.Metres(h[0])
	unfilterAVX2(&dst[1], &h[1], &raw[4], &raw[tileHeaderBytes], &unpackings, in.HeightBase, in.HeightStep)
}

//go:noescape
func unfilterAVX2(dst *float32, above *int32, pairs, packed *byte, table *[len(widths)]unpacking, base, step float64)
