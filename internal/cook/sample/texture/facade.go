package texture

import (
	"image"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A facade's sheet is Bays bays wide. From the bottom it holds the plinth, the ground floor, an upper floor, a strip
// of bare wall and the roof, all to one scale. Heights are in metres above the ground floor's threshold.
const (
	Bays   = 4
	Bay    = 3.0
	Storey = 3.0
	Plinth = 1.5 // below the threshold

	BareBottom = 2 * Storey
	RoofBottom = BareBottom + 1.5
	RoofTop    = RoofBottom + 3

	// DoorBay is the one bay with a door in it.
	DoorBay = 1

	unitsPerMetre = Sheet / (Bays * Bay)
)

// FacadeUV is the texture coordinate of a point x metres along the sheet and y above the threshold.
func FacadeUV(x, y float64) (u, v float64) { return x / (Bays * Bay), (RoofTop - y) / (Bays * Bay) }

// An Opening is a window or a door in the middle of its bay, in metres above its floor.
type Opening struct{ Half, Bottom, Top float64 }

// A Facade is the look of one building.
type Facade struct {
	Seed                   field.Seed
	Lower, Upper, Roofing  Material
	LowerPaint, UpperPaint colour.RGB
	RoofPaint              colour.RGB
	Trim, Joinery          colour.RGB // stone dressings; doors and shutters
	Window                 Opening
	Panes                  [2]int // across and down
	Shop, Shutters         bool
	Timbered, Flowers      bool
	Leaded                 bool // stained glass
}

// Opening returns the hole in a bay of a floor.
func (f *Facade) Opening(bay, floor int) Opening {
	switch {
	case floor == 0 && bay%Bays == DoorBay:
		return Opening{0.6, 0.1, 2.35}
	case floor == 0 && f.Shop && bay%Bays != Bays-1:
		return Opening{1.15, 0.55, 2.3}
	}
	return f.Window
}

// strip is the part of the sheet between two heights.
func strip(bottom, top float64) box {
	return box{0, (RoofTop - top) * unitsPerMetre, Sheet, (RoofTop - bottom) * unitsPerMetre}
}

// Draw paints the sheet.
func (f *Facade) Draw(dst *image.NRGBA) error {
	c := newCanvas(dst, f.Seed)
	c.cover(strip(RoofBottom, RoofTop), f.Roofing, f.RoofPaint)
	c.cover(strip(Storey, RoofBottom), f.Upper, f.UpperPaint)
	c.cover(strip(0.4, Storey), f.Lower, f.LowerPaint)
	c.cover(strip(-Plinth, 0.4), field.Pick(c.Rand, Ashlar, Rubble), f.Trim.Mix(colour.Hex(0x625e58), 0.7))
	c.darken(strip(0.4, 1.1), 1, 0.86) // rising damp
	if f.Timbered {
		f.timbers(c)
	} else if c.Chance(0.7) {
		c.coat(strip(Storey, Storey+0.16), f.Trim)
		c.darken(strip(Storey-0.12, Storey), 0.72, 1)
	}
	for bay := range Bays {
		for floor := range 2 {
			o := f.Opening(bay, floor)
			b, middle := strip(float64(floor)*Storey+o.Bottom, float64(floor)*Storey+o.Top), (float64(bay)+0.5)*Sheet/Bays
			b.left, b.right = middle-o.Half*unitsPerMetre, middle+o.Half*unitsPerMetre
			switch {
			case o == f.Window:
				f.window(c, b)
			case bay == DoorBay:
				f.door(c, b)
			default:
				f.shopWindow(c, b)
			}
		}
	}
	return nil
}

// timbers frames the upper floor and the bare wall with beams.
func (f *Facade) timbers(c *canvas) {
	oak, floor := colour.Hex(0x463226).Mix(f.Joinery, 0.2), strip(Storey, BareBottom)
	sill := floor.bottom - f.Window.Bottom*unitsPerMetre + 12
	for x := 0.0; x < Sheet; x += Sheet / Bays {
		c.coat(box{x - 8, strip(0, RoofBottom).top, x + 8, floor.bottom}, oak)
		c.coat(box{x + 121, strip(0, RoofBottom).top, x + 135, floor.top}, oak)
		for _, side := range []float64{-1, 1} {
			post := x + 128 + side*(f.Window.Half*unitsPerMetre+12)
			c.coat(box{post - 7, floor.top, post + 7, floor.bottom}, oak)
			c.stroke(field.Point{X: x + side*60, Z: floor.bottom - 8}, field.Point{X: x, Z: floor.top + 70}, 6, 1, oak)
			c.stroke(field.Point{X: post, Z: floor.bottom - 8}, field.Point{X: x + 128, Z: sill}, 5, 1, oak)
		}
	}
	for _, y := range []float64{floor.top, sill, floor.bottom - 8} {
		c.coat(box{0, y - 8, Sheet, y + 8}, oak)
	}
}
