// Package colour mixes the sample's paints.
//
// Colours are mixed as sRGB, not as light. That is wrong for lighting, which happens in the renderer, but it is how
// a painter expects shades to step, and it saves a transfer curve on each of half a billion texels.
package colour

// An RGB is an unlit sRGB colour, each channel from 0 to 255.
type RGB struct{ R, G, B float64 }

// Hex reads 0xRRGGBB.
func Hex(v uint32) RGB { return RGB{float64(v >> 16), float64(v >> 8 & 255), float64(v & 255)} }

// Mix goes from c to d as t goes from 0 to 1.
func (c RGB) Mix(d RGB, t float64) RGB {
	return RGB{c.R + (d.R-c.R)*t, c.G + (d.G-c.G)*t, c.B + (d.B-c.B)*t}
}

// Shade multiplies the brightness.
func (c RGB) Shade(k float64) RGB { return RGB{c.R * k, c.G * k, c.B * k} }

// Warm shifts the colour towards red by a fraction, or towards blue if it is negative.
func (c RGB) Warm(k float64) RGB { return RGB{c.R * (1 + k), c.G, c.B * (1 - k)} }

// Bytes rounds the colour for storage.
func (c RGB) Bytes() [3]uint8 { return [3]uint8{Byte(c.R), Byte(c.G), Byte(c.B)} }

// Byte rounds one channel.
func Byte(v float64) uint8 { return uint8(min(max(int(v+0.5), 0), 255)) }
