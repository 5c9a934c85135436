//go:build amd64 && cgo

package bc

/*
// ISO C, as against GNU C, does not fuse a product with a sum.
#cgo CFLAGS: -O3 -std=c11
#cgo noescape encode_bc1
#cgo nocallback encode_bc1
#cgo noescape encode_bc5
#cgo nocallback encode_bc5
#include <stddef.h>
void encode_bc1(void *out, const void *texels, size_t width, size_t blocks, const void *mix5, const void *mix6);
void encode_bc5(void *out, const void *texels, size_t width, size_t blocks);
*/
import "C"

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// useVectors is a variable so that tests can set the two encoders side by side.
var useVectors = cpu.X86.HasAVX2

// vectorBC1 encodes every block as if it had no holes, or reports that this processor cannot.
func vectorBC1(out []byte, texels [][3]uint8, width int) bool {
	if useVectors && len(out) > 0 {
		fives, sixes := unsafe.Pointer(&five.mix[1]), unsafe.Pointer(&six.mix[1])
		C.encode_bc1(unsafe.Pointer(&out[0]), unsafe.Pointer(&texels[0]), C.size_t(width), C.size_t(len(texels)/16),
			fives, sixes)
	}
	return useVectors
}

func vectorBC5(out []byte, texels [][2]uint16, width int) bool {
	if useVectors && len(out) > 0 {
		C.encode_bc5(unsafe.Pointer(&out[0]), unsafe.Pointer(&texels[0]), C.size_t(width), C.size_t(len(texels)/16))
	}
	return useVectors
}
