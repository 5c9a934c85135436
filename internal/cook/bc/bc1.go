package bc

import "math/bits"

// Opaque is the mask of a block without holes.
const Opaque = 0xffff

// EncodeBC1 compresses a block. Bit i of solid is clear where texel i is a hole, whose colour is then ignored.
func EncodeBC1(texels *[16][3]uint8, solid uint16) uint64 {
	if solid == Opaque {
		return fit(texels[:], 3).fourColours()
	}
	if solid == 0 {
		return 0xffffffff << 32
	}
	var kept [16][3]uint8
	n := 0
	for rest := solid; rest != 0; rest &= rest - 1 {
		kept[n] = texels[bits.TrailingZeros16(rest)]
		n++
	}
	return fit(kept[:n], 2).threeColours(solid)
}

// A line is two RGB565 ends, and two bits for each texel that count its steps from the first.
type line struct {
	from, to uint16
	steps    uint32
}

const lowBits = 0x55555555

// fourColours packs a line of three steps. The format marks that with a first end greater than the second.
func (l line) fourColours() uint64 {
	switch {
	case l.from < l.to:
		l = line{l.to, l.from, ^l.steps}
	case l.from == l.to:
		l.steps = 0
	}
	// Steps 0, 1, 2, 3 have the codes 0, 2, 3, 1.
	high, low := l.steps>>1&lowBits, l.steps&lowBits
	return uint64(l.from) | uint64(l.to)<<16 | uint64((high^low)<<1|high)<<32
}

// threeColours packs a line of two steps, which leaves the fourth code for holes.
func (l line) threeColours(solid uint16) uint64 {
	codeOf := [4]uint64{0, 2, 1}
	if l.from > l.to {
		l.from, l.to, codeOf = l.to, l.from, [4]uint64{1, 2, 0}
	}
	block, steps := uint64(l.from)|uint64(l.to)<<16, l.steps
	for i := range 16 {
		code := uint64(3)
		if solid>>i&1 != 0 {
			code, steps = codeOf[steps&3], steps>>2
		}
		block |= code << (32 + 2*i)
	}
	return block
}

// DecodeBC1 expands a block, and returns the mask of its texels that are not holes. Holes are black.
func DecodeBC1(texels *[16][3]uint8, block uint64) (solid uint16) {
	from, to := uint16(block), uint16(block>>16)
	palette := [4][3]uint8{expand(from), expand(to)}
	for c := range 3 {
		a, b := int(palette[0][c]), int(palette[1][c])
		if from > to {
			palette[2][c], palette[3][c] = uint8((2*a+b+1)/3), uint8((a+2*b+1)/3)
		} else {
			palette[2][c] = uint8((a + b + 1) / 2)
		}
	}
	for i := range texels {
		code := block >> (32 + 2*i) & 3
		texels[i] = palette[code]
		if from > to || code != 3 {
			solid |= 1 << i
		}
	}
	return solid
}

// ExtendBC1 returns the block that lies beyond an edge of this one when that edge is repeated outwards.
// dx and dy are -1, 0 or 1, and say which edge or corner.
func ExtendBC1(block uint64, dx, dy int) uint64 {
	codes := uint32(block >> 32)
	if dx != 0 {
		codes = (codes >> (3 * (dx + 1)) & 0x03030303) * 0x55
	}
	if dy != 0 {
		codes = (codes >> (12 * (dy + 1)) & 0xff) * 0x01010101
	}
	return block&0xffffffff | uint64(codes)<<32
}

func expand(c uint16) [3]uint8 {
	return [3]uint8{widen(c>>11, 5), widen(c>>5&63, 6), widen(c&31, 5)}
}

// widen turns a channel of n bits into one of 8, as a GPU does.
func widen(v uint16, n int) uint8 { return uint8(v<<(8-n) | v>>(2*n-8)) }
