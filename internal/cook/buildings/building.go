package buildings

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/internal/cook/buildings/facade"
	"github.com/farfield/farfield/internal/cook/buildings/polygon"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
)

const (
	// footing is how far walls go below the ground, in metres, so that no gap opens where the terrain is drawn coarsely.
	footing = 2
	// headroom is the least height of the eaves above the highest ground.
	headroom = 2.4
	// undersideOpenness is the ambient light on what faces down, out of 127.
	undersideOpenness = 75
)

// A building is a design that is being built.
type building struct {
	design
	*mesh
	ground func(field.Point) float64
	eaves  float64 // the height of the top of its walls
	bottom float64 // and of their lowest point

	hasDoor bool
}

func (b *building) build() {
	r := b.planRoof()
	b.eaves, b.bottom = b.base+b.storeys*b.storey+frieze, b.low-footing
	if b.height > 0 {
		b.eaves = b.base + b.height - r.rise
	}
	if b.raised > 0 {
		b.bottom = b.base + b.raised
		b.eaves = max(b.eaves, b.bottom)
	} else if b.isPart && b.height > 0 { // which may be a step or a terrace
		b.eaves = max(b.eaves, b.high+0.1)
	} else {
		b.eaves = max(b.eaves, b.high+headroom)
	}
	// A whole number of storeys fills a height that is given.
	if metres := b.eaves - b.base - frieze; b.height > 0 && metres > b.storey {
		if number(b.Tags, "building:levels", maxStoreys) == 0 {
			b.storeys = math.Round(metres / b.storey)
		}
		b.storey = field.Clamp(metres/b.storeys, 2.6, 4.5)
	}

	b.masses = append(b.masses, b.mass(r))
	if b.isOpen() {
		b.posts(r)
	} else {
		b.walls()
	}
	if b.raised > 0 && !b.isOpen() {
		b.cap(both, b.plaster(), b.outline, func(field.Point) float64 { return b.bottom }, true)
	}
	r.build()
}

// mass returns the building's, still without its faces.
func (b *building) mass(r roof) source.Mass {
	box, y := b.rectangle, func(height float64) float32 { return float32(height - b.origin[1]) }
	m := source.Mass{
		BoxError: float32(max(b.outline.Deviation(polygon.Polygon{box.Ring()}), r.rise/2)),
		Box: source.Box{
			Centre: [2]float32{float32(box.Centre.X - b.origin[0]), float32(box.Centre.Z - b.origin[2])}, Axis: [2]float32{float32(box.Axis.X), float32(box.Axis.Z)},
			Length: float32(box.Length), Width: float32(box.Width), Bottom: y(b.bottom), Ground: y(min(max((b.low+b.high)/2, b.bottom), b.eaves-0.1)), Eaves: y(b.eaves),
			Rise: float32(r.rise), Upward: float32(1 / math.Hypot(1, r.pitch)),
			Wall: b.upper.Albedo(b.wallColour.Bytes()), Roof: b.roofing.Albedo(b.roofColour.Bytes()), Openness: b.upper.Ambient(b.openness),
		},
	}
	if b.isOpen() { // of which the shade under the roof is seen
		m.Box.Wall, m.Box.Bottom, m.Box.Openness = facade.Plaster.Albedo(b.wallColour.Shade(0.5).Bytes()), y(b.eaves-1), b.openness
	}
	return m
}

// plaster is a blank wall.
func (b *building) plaster() finish {
	return finish{surface: facade.Plaster, colour: b.wallColour, openness: b.openness}
}

// upright lays a texture on a wall that runs between two points.
func (f finish) upright(from, to position) finish {
	along := flatten(from).To(flatten(to)).Unit()
	f.origin, f.u, f.v = from, at(along, 0).Mul(1.0/facade.Metres), mgl64.Vec3{0, -1.0 / facade.Metres, 0}
	return f
}

// level lays a texture on a roof, whose eaves run in some direction.
func (f finish) level(from position, along field.Point) finish {
	f.origin, f.u, f.v = from, at(along, 0).Mul(1.0/facade.Metres), at(along.Right(), 0).Mul(-1.0/facade.Metres)
	return f
}

// panel adds an upright rectangle, which faces to the left of the way between two points.
func (b *building) panel(levels detail, f finish, from, to field.Point, bottom, top float64) {
	if top > bottom {
		b.face(levels, f, at(from, bottom), at(to, bottom), at(to, top), at(from, top))
	}
}

// cap covers a polygon with a plane, which faces up unless it is an underside.
func (b *building) cap(levels detail, f finish, p polygon.Polygon, height func(field.Point) float64, underside bool) {
	var corners []position
	for corner := range p.Edges() {
		corners = append(corners, at(corner, height(corner)))
	}
	triangles := p.Triangles()
	if underside {
		f.openness, triangles = undersideOpenness, reversed(triangles)
	}
	if f.u == (mgl64.Vec3{}) {
		f = f.level(corners[0], b.rectangle.Axis)
	}
	b.triangles(levels, f, corners, triangles)
}

// reversed turns triangles over, in place.
func reversed(triangles [][3]int) [][3]int {
	for i, t := range triangles {
		triangles[i] = [3]int{t[0], t[2], t[1]}
	}
	return triangles
}

// prism adds a chimney, a post or the like.
func (b *building) prism(levels detail, sides finish, ring polygon.Ring, bottom, top float64) {
	for from, to := range (polygon.Polygon{ring}).Edges() {
		b.panel(levels, sides.upright(at(from, top), at(to, top)), from, to, bottom, top)
	}
}

// posts carry a roof that has no walls.
func (b *building) posts(r roof) {
	const radius, apart = 0.1, 2 // metres
	ring := b.outline[0]
	var last field.Point
	for i := range ring {
		p := ring.Offset(i, radius, radius)
		if i > 0 && last.To(p).Length() < apart {
			continue
		}
		post := polygon.Ring{p.Step(field.Heading(0), radius), p.Step(field.Heading(2*math.Pi/3), radius), p.Step(field.Heading(4*math.Pi/3), radius)}
		b.prism(fine, b.plaster(), post, b.ground(p)-footing, b.eaves+r.above(p))
		last = p
	}
}
