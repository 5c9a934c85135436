// Package srgb converts between the 8-bit codes of sRGB and linear light.
//
// Texels must be averaged as light: the mean of the codes of black and white is far darker than the two look from afar.
package srgb

import "math"

// These tables are indexed by a code. Light has 1 for white, and Light16 has 65535.
var (
	Light   [256]float32
	Light16 [256]uint16
)

// Code16 has the nearest code for light as Light16 counts it.
var Code16 [1 << 16]uint8

func init() {
	next := 0
	for code := range Light {
		light := decode(float64(code))
		Light[code], Light16[code] = float32(light), uint16(math.Round(65535*light))
		for end := min(int(math.Ceil(65535*decode(float64(code)+0.5))), len(Code16)); next < end; next++ {
			Code16[next] = uint8(code)
		}
	}
}

func decode(code float64) float64 {
	v := code / 255
	if v > 0.04045 {
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	return v / 12.92
}

// Code returns the nearest code for some light, which is clamped to the range from 0 to 1.
func Code(light float32) uint8 {
	if !(light > 0) {
		return 0
	}
	return Code16[uint16(min(light, 1)*65535+0.5)]
}
