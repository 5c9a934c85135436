package hud

import "github.com/farfield/farfield/internal/glsl"

// A colour is sRGB and opacity.
type colour [4]uint8

var (
	background = colour{10, 13, 18, 205}
	faint      = colour{255, 255, 255, 22}
	white      = colour{240, 243, 246, 255}
	grey       = colour{160, 170, 182, 255}
	slate      = colour{104, 118, 138, 255}
	blue       = colour{86, 170, 255, 255}
	green      = colour{86, 200, 130, 255}
	amber      = colour{255, 190, 60, 255}
	red        = colour{255, 90, 84, 255}
	violet     = colour{186, 140, 255, 255}
	teal       = colour{70, 210, 210, 255}
)

// A quad is one instance of hud.vert.
type quad struct {
	area   [4]float32 // x, y, width and height in pixels
	source [4]float32 // x and y on the glyph sheet or in the page cache, the cache's layer, and one of glsl.HUD…
	colour colour
}

// maxQuads bounds a frame's quads; any more are dropped.
const maxQuads = 1 << 14

// A canvas collects quads. Later ones are drawn on top.
type canvas struct {
	font          *typeface
	width, height int
	quads         []quad

	left, span int // the inside of the open panel, in pixels
	x, y       int // the text cursor
	digits     [48]byte
}

func (c *canvas) add(x, y, w, h int, source [4]float32, tint colour) {
	if w > 0 && h > 0 && len(c.quads) < maxQuads {
		c.quads = append(c.quads, quad{[4]float32{float32(x), float32(y), float32(w), float32(h)}, source, tint})
	}
}

func (c *canvas) fill(x, y, w, h int, tint colour) {
	c.add(x, y, w, h, [4]float32{3: glsl.HUDSolid}, tint)
}

func (c *canvas) ring(x, y, radius int, tint colour) {
	c.add(x-radius, y-radius, 2*radius, 2*radius, [4]float32{float32(c.stroke()), 0, 0, glsl.HUDRing}, tint)
}

// stroke is the width of a thin line.
func (c *canvas) stroke() int { return max(c.font.pixels/14, 1) }

// text draws one line and returns the x at which it ends.
func text[T string | []byte](c *canvas, x, y int, s T, tint colour) int {
	for i := range len(s) {
		if s[i]&0xc0 == 0x80 {
			continue // the rest of a character
		}
		if s[i] != ' ' {
			glyph := rune(s[i])
			if glyph == 0xc2 && i+1 < len(s) { // in UTF-8, the byte after that is the character's number
				glyph = rune(s[i+1])
			}
			u, v := c.font.corner(glyph)
			c.add(x, y, c.font.width, c.font.height, [4]float32{float32(u), float32(v), 0, glsl.HUDGlyph}, tint)
		}
		x += c.font.width
	}
	return x
}
