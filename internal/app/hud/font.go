package hud

import (
	"fmt"
	"image"
	"strings"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// The glyph sheet holds printable ASCII and then extraGlyphs, at up to largestFont pixels.
const (
	sheetWidth, sheetHeight   = 512, 256
	firstGlyph, lastGlyph     = ' ', '~'
	smallestFont, largestFont = 10, 40
	extraGlyphs               = "°©"
)

// A typeface is a monospaced font, rasterised at the very size that it is drawn, so that it is crisp at any resolution.
type typeface struct {
	pixels        int
	width, height int // of a character cell
	sheet         *image.Alpha
}

// fontPixels grows the text with the picture, but more slowly while the picture is small.
func fontPixels(width, height int) int {
	lines := min(height, width*9/16)
	return min(max(6+lines/100, lines/68, smallestFont), largestFont)
}

func newTypeface(pixels int) (*typeface, error) {
	parsed, err := opentype.Parse(gomono.TTF)
	if err != nil {
		return nil, fmt.Errorf("the HUD's font: %w", err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(pixels), DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return nil, fmt.Errorf("the HUD's font: %w", err)
	}
	advance, _ := face.GlyphAdvance('M')
	metrics := face.Metrics()
	t := &typeface{
		pixels: pixels, width: advance.Ceil(), height: (metrics.Ascent + metrics.Descent).Ceil(),
		sheet: image.NewAlpha(image.Rect(0, 0, sheetWidth, sheetHeight)),
	}
	glyphs := []rune(extraGlyphs)
	for c := rune(firstGlyph); c <= lastGlyph; c++ {
		glyphs = append(glyphs, c)
	}
	for _, c := range glyphs {
		x, y := t.corner(c)
		cell, _ := t.sheet.SubImage(image.Rect(x, y, x+t.width, y+t.height)).(*image.Alpha)
		pen := font.Drawer{Dst: cell, Src: image.Opaque, Face: face, Dot: fixed.P(x, y+metrics.Ascent.Round())}
		pen.DrawString(string(c))
	}
	return t, face.Close()
}

// corner returns where a character lies on the sheet.
func (t *typeface) corner(c rune) (x, y int) {
	if extra := strings.IndexRune(extraGlyphs, c); extra >= 0 {
		c = lastGlyph + 1 + rune(utf8.RuneCountInString(extraGlyphs[:extra]))
	} else if c < firstGlyph || c > lastGlyph {
		c = '?'
	}
	i, perRow := int(c-firstGlyph), sheetWidth/t.width
	return i % perRow * t.width, i / perRow * t.height
}
