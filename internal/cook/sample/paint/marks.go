package paint

import (
	"image"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/kit"
	"github.com/farfield/farfield/internal/cook/sample/land"
	"github.com/farfield/farfield/internal/cook/sample/place"
)

var (
	crops = [...]struct {
		paint   colour.RGB
		furrows float64 // their contrast
	}{
		land.Pasture: {colour.Hex(0x587038), 0}, land.Hay: {colour.Hex(0x7c8644), 0.1},
		land.Wheat: {colour.Hex(0xa49458), 0.06}, land.Barley: {colour.Hex(0x8c9050), 0.06},
		land.Ploughed: {colour.Hex(0x6c5840), 0.14}, land.Greens: {colour.Hex(0x486830), 0.16},
		land.Rapeseed: {colour.Hex(0xa09c38), 0.05},
	}
	surfaces = [...]colour.RGB{assets.SurfacePath: colour.Hex(0x8c8068), assets.SurfaceFlagstones: colour.Hex(0x787570), assets.SurfaceCobbles: colour.Hex(0x585756)}

	hedge           = colour.Hex(0x3a5226)
	litter          = colour.Hex(0x444424)
	beach           = colour.Hex(0x8c8468)
	shallows, deeps = colour.Hex(0x4c7068), colour.Hex(0x2c4c60)
)

// fields paints the patchwork over a square of the lattice.
func (s sheet) fields(square image.Rectangle, corners [4]*recipe) {
	last, crop := field.Seed(0), land.Pasture
	for z := square.Min.Y; z < square.Max.Y; z++ {
		for x := square.Min.X; x < square.Max.X; x++ {
			a, b, c, d := weights(x, z)
			farm := field.Smooth(0.2, 0.3, a*corners[0].farm+b*corners[1].farm+c*corners[2].farm+d*corners[3].farm)
			if farm == 0 {
				continue
			}
			plot := s.land.Plot(s.centre(x, z))
			if plot.Seed != last {
				last, crop = plot.Seed, s.land.Crop(plot)
			}
			furrows := crops[crop].furrows * (field.Zigzag(plot.Furrow/(5*s.texel)) - 0.5)
			paint := crops[crop].paint.Shade(0.9 + 0.2*plot.Seed.Unit(1) + furrows + 0.02*s.grain.Entry(x, z))
			strength := 0.88
			if crop == land.Pasture {
				strength = 0.45
			}
			material := assets.MaterialGrass
			if crop == land.Ploughed {
				material = assets.MaterialSoil
			}
			s.cover(x, z, paint, farm*strength*s.covered(1.5-plot.Edge), material)
			if plot.Hedged {
				s.blend(x, z, hedge, 0.8*farm*s.covered(plot.Edge-1.5))
			}
		}
	}
}

// lake paints water and its beach over a square of the lattice.
func (s sheet) lake(square image.Rectangle) {
	for z := square.Min.Y; z < square.Max.Y; z++ {
		for x := square.Min.X; x < square.Max.X; x++ {
			at := s.centre(x, z)
			shore, grain := s.land.Shore(at), s.grain.Entry(x, z)
			s.cover(x, z, beach.Shade(1+0.04*grain), field.Smooth(7, 2, shore+grain), assets.MaterialSand)
			depth, breeze := max(-shore, 0), s.land.Mottle(at.X/9, at.Z/3)
			s.blend(x, z, shallows.Mix(deeps, depth/(depth+18)).Shade(1+0.018*breeze), field.Smooth(1.5, -3, shore))
		}
	}
}

// object paints a crown or a roof under itself, so that it is still there beyond the distance to which it is drawn.
// From near by, the same mark serves as its soft shadow.
func (s sheet) object(o place.Object) {
	switch o.Kind {
	case kit.Crown:
		radius := 0.8 * o.Radius * o.Scale
		reach := field.Point{X: radius + s.texel/2, Z: radius + s.texel/2}
		r, paint := s.within(o.At.Step(reach, -1), o.At.Step(reach, 1)), o.Colour.Mix(litter, 0.3).Shade(0.66+0.3*field.Seed(o.ID).At(0, 0).Unit(0))
		perSquare, strength := 1/(reach.X*reach.X), min(radius/s.texel, 0.85)
		for z := r.Min.Y; z < r.Max.Y; z++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				d := o.At.To(s.centre(x, z))
				s.blend(x, z, paint, strength*field.Clamp(2-2*d.Dot(d)*perSquare, 0, 1))
			}
		}
	case kit.Roof:
		f := o.Footprint()
		r := s.within(f.Bounds(3 + s.texel))
		for z := r.Min.Y; z < r.Max.Y; z++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				outside := f.Outside(s.centre(x, z))
				s.blend(x, z, colour.Hex(0x282824), 0.32*field.Smooth(3, 0, outside)*s.covered(-2-outside))
				s.blend(x, z, o.Colour, s.covered(outside+1.3))
			}
		}
	}
}
