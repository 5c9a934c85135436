package facade

import (
	"image"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A paint is a surface in all the maps of a material.
type paint struct {
	colour       colour.RGB
	gloss, metal float64    // as the sRGB codes of the surface map count them, from 0 to 1
	glow         colour.RGB // at night
}

func matte(hex uint32) paint { return paint{colour: colour.Hex(hex)} }

// A canvas draws one map of a material. It counts metres to the right and up from an origin.
type canvas struct {
	picture *image.NRGBA
	role    int         // which of the material's maps it is
	origin  field.Point // metres to the right of the picture's top left corner, and down from it
}

// A rect is left, bottom, right and top.
type rect [4]float64

func (r rect) grown(metres float64) rect {
	return rect{r[0] - metres, r[1] - metres, r[2] + metres, r[3] + metres}
}

// each visits the texels of a rectangle, with how much of each it covers and how far down it they are, from 0 to 1.
func (c *canvas) each(r rect, visit func(texel []uint8, cover, down float64)) {
	side := c.picture.Rect.Dx()
	scale := float64(side) / Metres
	left, right, top, bottom := (c.origin.X+r[0])*scale, (c.origin.X+r[2])*scale, (c.origin.Z-r[3])*scale, (c.origin.Z-r[1])*scale
	for y := math.Floor(top); y < bottom; y++ {
		rows, down := min(y+1, bottom)-max(y, top), field.Clamp((y+0.5-top)/(bottom-top), 0, 1)
		for x := math.Floor(left); x < right; x++ {
			visit(c.picture.Pix[c.picture.PixOffset(int(x)&(side-1), int(y)&(side-1)):][:3], rows*(min(x+1, right)-max(x, left)), down)
		}
	}
}

func (c *canvas) codes(p paint) colour.RGB {
	switch c.role {
	case assets.SurfaceMap:
		return colour.RGB{R: 255, G: 250 * (1 - p.gloss), B: 255 * p.metal}
	case assets.EmissionMap:
		return p.glow
	}
	return p.colour
}

func (c *canvas) fill(r rect, p paint) {
	codes := c.codes(p)
	c.each(r, func(t []uint8, cover, _ float64) {
		*(*[3]uint8)(t) = colour.RGB{R: float64(t[0]), G: float64(t[1]), B: float64(t[2])}.Mix(codes, cover).Bytes()
	})
}

// shade multiplies the colour by a factor that changes from the top to the bottom. That is all the relief that a wall has.
func (c *canvas) shade(r rect, top, bottom float64) {
	if c.role != assets.ColourMap {
		return
	}
	c.each(r, func(t []uint8, cover, down float64) {
		k := field.Mix(1, field.Mix(top, bottom, down), cover)
		*(*[3]uint8)(t) = colour.RGB{R: float64(t[0]), G: float64(t[1]), B: float64(t[2])}.Shade(k).Bytes()
	})
}

// ledge draws something that stands out of the wall, with the shadow beneath it.
func (c *canvas) ledge(r rect, p paint) {
	c.shade(rect{r[0], r[1] - 0.12, r[2], r[1]}, 0.62, 1)
	c.fill(r, p)
}

// outline draws a frame just inside a rectangle.
func (c *canvas) outline(r rect, width float64, p paint) {
	for _, side := range [...]rect{{r[0], r[1], r[0] + width, r[3]}, {r[2] - width, r[1], r[2], r[3]}, {r[0], r[1], r[2], r[1] + width}, {r[0], r[3] - width, r[2], r[3]}} {
		c.fill(side, p)
	}
}

// letter writes a word in a bitmap font whose dots are some metres wide. The word is centred on x, and stands on y. It is drawn
// mirrored, because a wall's texture runs from right to left as seen from the street.
func (c *canvas) letter(word string, x, y, dot float64, p paint) {
	face := basicfont.Face7x13
	dots := image.NewAlpha(image.Rect(0, -face.Ascent, face.Advance*len(word), 0))
	(&font.Drawer{Dst: dots, Src: image.Opaque, Face: face}).DrawString(word)
	width := dots.Rect.Dx()
	for i, alpha := range dots.Pix {
		if left, top := x-dot*float64(i%width-width/2), y+dot*float64(face.Ascent-i/width); alpha > 0 {
			c.fill(rect{left, top - dot, left + 1.6*dot, top}, p) // wider dots make it bold
		}
	}
}

// cover sets every texel from its place in the picture, which runs from 0 to 1.
func (c *canvas) cover(at func(u, v float64) paint) {
	side := c.picture.Rect.Dx()
	for i := range side * side {
		codes := c.codes(at((float64(i%side)+0.5)/float64(side), (float64(i/side)+0.5)/float64(side))).Bytes()
		*(*[4]uint8)(c.picture.Pix[c.picture.PixOffset(i%side, i/side):]) = [4]uint8{codes[0], codes[1], codes[2], 255}
	}
}

const grainSide = 512

// grainTable is noise that tiles, at all scales, from about -1 to 1.
var grainTable = sync.OnceValue(func() []float32 {
	table := make([]float32, grainSide*grainSide)
	for cells := 8; cells <= grainSide; cells *= 4 {
		corner := func(x, y int) float64 { return field.Seed(cells).At(x%cells, y%cells).Unit(0) - 0.5 }
		for i := range table {
			x, u := field.Split(float64(i%grainSide*cells) / grainSide)
			y, v := field.Split(float64(i/grainSide*cells) / grainSide)
			table[i] += float32(field.Mix(field.Mix(corner(x, y), corner(x+1, y), u), field.Mix(corner(x, y+1), corner(x+1, y+1), u), v))
		}
	}
	return table
})

func grain(u, v float64) float64 {
	return float64(grainTable()[int(v*grainSide)%grainSide*grainSide+int(u*grainSide)%grainSide])
}
