package bc

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// AppendBC1 compresses an image, given row by row, into rows of blocks. Both sides are multiples of 4.
// solid tells texels from holes, and is nil if there are none.
func AppendBC1(dst []byte, texels [][3]uint8, solid []bool, width int) []byte {
	dst, out := extend(dst, len(texels), width, 8)
	done := vectorBC1(out, texels, width)
	if done && solid == nil {
		return dst
	}
	for b := range len(texels) / 16 {
		corner, mask := cornerOf(b, width), uint16(Opaque)
		for i := 0; solid != nil && i < 16; i++ {
			if !solid[corner+i/4*width+i%4] {
				mask &^= 1 << i
			}
		}
		if !done || mask != Opaque {
			block := blockAt(texels[corner:], width)
			binary.LittleEndian.PutUint64(out[8*b:], EncodeBC1(&block, mask))
		}
	}
	return dst
}

// AppendBC5 compresses an image of two channels, in which 65535 stands for 1. Both sides are multiples of 4.
func AppendBC5(dst []byte, texels [][2]uint16, width int) []byte {
	dst, out := extend(dst, len(texels), width, 16)
	if vectorBC5(out, texels, width) {
		return dst
	}
	for b := range len(texels) / 16 {
		var channels [2][16]uint16
		for i, texel := range blockAt(texels[cornerOf(b, width):], width) {
			channels[0][i], channels[1][i] = texel[0], texel[1]
		}
		binary.LittleEndian.PutUint64(out[16*b:], EncodeBC4(&channels[0]))
		binary.LittleEndian.PutUint64(out[16*b+8:], EncodeBC4(&channels[1]))
	}
	return dst
}

// extend makes room for an image's blocks. Its check is what keeps the C code within the slices.
func extend(dst []byte, texels, width, blockBytes int) (whole, added []byte) {
	if width <= 0 || width%4 != 0 || texels%(4*width) != 0 {
		panic(fmt.Sprintf("bc: %d texels in rows of %d are not whole blocks", texels, width))
	}
	n := texels / 16 * blockBytes
	whole = slices.Grow(dst, n)[:len(dst)+n]
	return whole, whole[len(dst):]
}

// cornerOf returns the first texel of a block.
func cornerOf(block, width int) int { return block/(width/4)*4*width + block%(width/4)*4 }

func blockAt[T [3]uint8 | [2]uint16](corner []T, width int) (block [16]T) {
	for row := range 4 {
		copy(block[4*row:4*row+4], corner[row*width:])
	}
	return block
}
