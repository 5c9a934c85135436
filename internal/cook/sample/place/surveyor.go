package place

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/kit"
	"github.com/farfield/farfield/internal/cook/sample/land"
	"github.com/farfield/farfield/internal/cook/sample/texture"
)

// A surveyor adds to a plan, and refuses whatever does not fit.
type surveyor struct {
	*Plan
	*field.Rand
}

// A deck deals its designs in turn, so that all are used and neighbours differ.
type deck struct {
	pieces []*kit.Piece
	dealt  int
}

func (d *deck) top() *kit.Piece { return d.pieces[d.dealt%len(d.pieces)] }

// A route gives the point and the direction some metres along a street.
type route func(metres float64) (at, forward field.Point)

func straight(a, b field.Point) route {
	forward := a.To(b).Unit()
	return func(metres float64) (_, _ field.Point) { return a.Step(forward, metres), forward }
}

func (s surveyor) road(metres float64) (at, forward field.Point) {
	return s.land.Road.At(metres), s.land.Road.Forward(metres)
}

// pave lays a paving whose pattern agrees with that of any other that faces the same way.
func (s surveyor) pave(f Footprint, surface assets.Surface) {
	s.pavings.add(Paving{f, surface, f.Centre.Dot(f.Facing) - f.Half.Z}, f)
}

// put stands a piece on the ground unless it would be in the way, or on too steep a slope.
func (s surveyor) put(piece *kit.Piece, at, facing field.Point) bool {
	o := Object{Piece: piece, ID: id(listed, len(s.built.things), 0), At: at, Facing: facing, Scale: 1}
	f := o.Footprint()
	if s.built.overlaps(f) || piece.Kind == kit.Roof && s.pavings.overlaps(f) {
		return false
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, probe := range f.probes() {
		if distance := s.land.Road.Near(probe); distance < land.RoadHalfWidth+0.3 || s.land.Shore(probe) < 6 {
			return false
		}
		h := s.land.Height(probe)
		low, high = min(low, h), max(high, h)
	}
	switch piece.Kind {
	case kit.Roof:
		// The door is at the level of the street, if the plinth still reaches the ground and no window is buried.
		const buried, bare = 0.6, texture.Plinth - 0.3
		if high-low > buried+bare {
			return false
		}
		o.lift = field.Clamp(s.land.Height(at.Step(facing, piece.Half.Z)), high-buried, low+bare) - s.land.Height(at)
	case kit.Prop:
		if high-low > 0.12+0.1*min(piece.Half.X, piece.Half.Z) {
			return false
		}
	}
	s.built.add(o, f)
	return true
}

// A frontage says how buildings line a street.
type frontage struct {
	setback, gap float64 // metres from the middle of the street, and between buildings
	loose        float64 // 0 for a strict line, 1 for a village's
	deal         func(at field.Point) *deck
}

// line builds along both sides of a route.
func (s surveyor) line(along route, from, to float64, f frontage) {
	for _, side := range []float64{-1, 1} {
		for metres, refused := from, 0; metres < to; {
			start, _ := along(metres)
			d := f.deal(start)
			piece := d.top()
			at, forward := along(metres + piece.Half.X)
			out := field.Point{}.Step(forward.Right(), side)
			at = at.Step(out, f.setback+piece.Half.Z+s.Range(0, 0.3+5*f.loose))
			facing := field.Point{}.Step(out, -1).Step(forward, f.loose*s.Range(-0.15, 0.15)).Unit()
			if metres+piece.Half.X < to && s.put(piece, at, facing) {
				metres, refused = metres+2*piece.Half.X+f.gap*s.Range(0.5, 1.5), 0
				d.dealt++
				continue
			}
			if metres, refused = metres+0.75, refused+1; refused%40 == 0 {
				d.dealt += s.Below(2) // perhaps another design fits
			}
		}
	}
}

// furnish puts lamps, benches and bins along both kerbs of a route.
func (s surveyor) furnish(along route, from, to, kerb float64) {
	for metres, side := from, 1.0; metres < to; metres, side = metres+17, -side {
		at, forward := along(metres)
		out := field.Point{}.Step(forward.Right(), side)
		in := field.Point{}.Step(out, -1)
		s.put(s.kit.Lamp, at.Step(out, kerb+0.7), in)
		if s.Chance(0.2) {
			s.put(s.kit.Bench, at.Step(out, kerb+1.3).Step(forward, 3), in)
			s.put(s.kit.Bin, at.Step(out, kerb+1.3).Step(forward, 4.8), in)
		}
	}
}

// roadside marks the edges of the road outside the settlements, and signs their entrances.
func (s surveyor) roadside() {
	road, lap := s.land.Road, s.land.Road.Length()
	for metres := 0.0; metres < lap-1; metres += 25 {
		for _, side := range []float64{-1, 1} {
			if at := road.Beside(metres, side*(land.RoadHalfWidth+0.9)); s.land.Settled(at) < 0.5 {
				s.put(s.kit.Marker, at, road.Forward(metres))
			}
		}
	}
	for _, site := range s.land.Sites {
		for _, way := range []float64{-1, 1} {
			metres := site.Along - way*(site.Radius+15)
			s.put(s.kit.Sign, road.Beside(metres, way*(land.RoadHalfWidth+1.8)), field.Point{}.Step(road.Forward(metres), -way))
		}
	}
}
