package gpu

import "github.com/farfield/farfield/gpu/internal/vk"

// A Format is the form of an image's texels.
type Format uint8

// The formats.
const (
	RGBA8       Format = iota // normalized, and stored as the shader wrote it
	RGBA8Uint                 // integers
	R8                        // normalized
	R32Uint                   // an integer
	Depth32                   // a float; 0 is infinitely far
	Depth16                   // normalized; for shadow maps
	BC1                       // sRGB colour with one bit of alpha
	BC4                       // one normalized channel
	BC5                       // two normalized channels
	BC3                       // sRGB colour with eight bits of alpha
	RGBA16Float               // half floats
	RGB11Float                // floats of 11, 11 and 10 bits, without a sign
	RGB10A2                   // normalized, with two bits of alpha
	R16                       // normalized
)

var formats = [...]struct {
	vk, aspect  uint32
	side, bytes int // of a block
}{
	RGBA8:     {vk.FormatRGBA8, vk.AspectColour, 1, 4},
	RGBA8Uint: {vk.FormatRGBA8Uint, vk.AspectColour, 1, 4},
	R8:        {vk.FormatR8, vk.AspectColour, 1, 1},
	R32Uint:   {vk.FormatR32Uint, vk.AspectColour, 1, 4},
	Depth32:   {vk.FormatD32, vk.AspectDepth, 1, 4},
	Depth16:   {vk.FormatD16, vk.AspectDepth, 1, 2},
	BC1:       {vk.FormatBC1, vk.AspectColour, 4, 8},
	BC4:       {vk.FormatBC4, vk.AspectColour, 4, 8},
	BC5:       {vk.FormatBC5, vk.AspectColour, 4, 16},
	BC3:       {vk.FormatBC3, vk.AspectColour, 4, 16},

	R16:         {vk.FormatR16, vk.AspectColour, 1, 2},
	RGBA16Float: {vk.FormatRGBA16Float, vk.AspectColour, 1, 8},
	RGB10A2:     {vk.FormatRGB10A2, vk.AspectColour, 1, 4},
	RGB11Float:  {vk.FormatRGB11Float, vk.AspectColour, 1, 4},
}

func (f Format) isDepth() bool { return formats[f].aspect == vk.AspectDepth }

// BlockSide returns the side, in texels, of the squares in which the format is stored.
func (f Format) BlockSide() int { return formats[f].side }

// Bytes returns the size of a rectangle of texels, tightly packed.
func (f Format) Bytes(width, height int) int {
	side := formats[f].side
	return (width + side - 1) / side * ((height + side - 1) / side) * formats[f].bytes
}
