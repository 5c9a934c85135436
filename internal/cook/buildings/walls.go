package buildings

import (
	"math"

	"github.com/farfield/farfield/internal/cook/buildings/facade"
	"github.com/farfield/farfield/internal/cook/buildings/polygon"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

const (
	// narrowestBay is the shortest front that has a window, in metres.
	narrowestBay = 2.2
	// stepMetres is how much the ground may rise along a ground floor before that steps up with it.
	stepMetres = 0.6
	// balconyMetres is how far balconies stand out.
	balconyMetres = 0.8
	// frieze is the blank wall between the top storey and the eaves.
	frieze = 0.35
)

// A wall is one edge of the outline.
type wall struct {
	from, to    field.Point
	first, last float64 // the bays at its ends; equal if it has no windows
	shared      bool
}

func (w *wall) atBay(bay float64) field.Point {
	return w.from.Step(w.from.To(w.to), (bay-w.first)/(w.last-w.first))
}

func (b *building) walls() {
	shared := b.shared
	for _, ring := range b.outline {
		for _, w := range b.layOutBays(ring, shared) {
			b.wall(w)
		}
		shared = shared[len(ring):]
	}
}

// layOutBays gives each front a whole number of bays. A front is the walls between two sharp corners, so a curve has windows too.
func (b *building) layOutBays(ring polygon.Ring, shared []bool) (walls []wall) {
	startsFront := func(i int) bool {
		return shared[i%len(ring)] != shared[(i+len(ring)-1)%len(ring)] || ring.At(i-1).To(ring.At(i)).Unit().Dot(ring.At(i).To(ring.At(i+1)).Unit()) < 0.9
	}
	start := 0
	for start < len(ring)-1 && !startsFront(start) {
		start++
	}
	for i, end := start, start+len(ring); i < end; {
		next, metres := i+1, ring.At(i).To(ring.At(i+1)).Length()
		for ; next < end && !startsFront(next); next++ {
			metres += ring.At(next).To(ring.At(next + 1)).Length()
		}
		bays := max(math.Round(metres/max(b.storey, facade.Bay)-0.1), 1)
		if metres < narrowestBay || shared[i%len(ring)] && b.storeys < 6 {
			bays = 0
		}
		// A ground floor has its door in bay 0, which the first front that is free therefore has.
		bay := float64(b.dice.Below(facade.Bays))
		if !b.hasDoor && bays > 0 && !shared[i%len(ring)] {
			bay, b.hasDoor = -math.Floor(bays/2), true
		}
		for ; i < next; i++ {
			w := wall{ring.At(i), ring.At(i + 1), bay, bay + bays*ring.At(i).To(ring.At(i+1)).Length()/metres, shared[i%len(ring)]}
			walls, bay = append(walls, w), w.last
		}
	}
	return walls
}

// windows lays a surface on a wall by its bays, with its top edge at some height and its storeys of some height.
func (b *building) windows(surface facade.Surface, w wall, top, storey float64) finish {
	f := b.plaster().upright(at(w.from, top), at(w.to, top))
	f.surface, f.uv[0] = surface, w.first/facade.Bays
	f.u, f.v = f.u.Mul(facade.Bay*(w.last-w.first)/w.from.To(w.to).Length()), f.v.Mul(facade.Bay/storey)
	return f
}

func (b *building) wall(w wall) {
	blank := b.plaster().upright(at(w.from, b.eaves), at(w.to, b.eaves))
	if w.first == w.last {
		b.panel(both, blank, w.from, w.to, b.bottom, b.eaves)
		return
	}
	upper := b.windows(b.upper, w, b.eaves-frieze, b.storey)
	if b.upper != facade.Hall {
		upper.uv[1] = float64(b.seed%facade.Bays) / facade.Bays
	}
	if w.shared || b.raised > 0 || b.street == b.upper {
		b.panel(both, upper, w.from, w.to, b.bottom, b.eaves)
		return
	}
	b.panel(coarse, upper, w.from, w.to, b.bottom, b.eaves)

	// The ground floor follows the ground in steps of whole bays. Above each step, the storeys begin with the first that clears its doors.
	storeysFrom, floor, highestFloor := w.from, 0.0, math.Inf(-1)
	for bay := w.first; bay < w.last; {
		next, low, high := b.step(w, bay)
		doors := min((low+high)/2+0.1, b.eaves-headroom+0.1)
		above := b.eaves - frieze - b.storey*math.Floor((b.eaves-frieze-doors-facade.DoorHead)/b.storey)
		if above > b.eaves-1 {
			above = b.eaves
		}
		if bay > w.first && above != floor {
			b.panel(fine, upper, storeysFrom, w.atBay(bay), floor, b.eaves)
			storeysFrom = w.atBay(bay)
		}
		b.panel(fine, b.windows(b.street, w, doors+facade.GroundLine, facade.Bay), w.atBay(bay), w.atBay(next), low-footing, above)
		bay, floor, highestFloor = next, above, max(highestFloor, above)
	}
	b.panel(fine, upper, storeysFrom, w.to, floor, b.eaves)
	if b.upper == facade.Balconies && w.from.To(w.to).Length() > 2*facade.Bay {
		b.balconies(w, highestFloor)
	}
}

// step returns the bay at which a step of the ground floor ends, and the lowest and highest ground along it.
func (b *building) step(w wall, bay float64) (end, low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for end = bay; end < w.last; {
		next := math.Floor(end+0.01) + 1
		if next > w.last-0.01 {
			next = w.last
		}
		l, h := groundAlong(b.ground, w.atBay(end), w.atBay(next))
		if end > bay && max(high, h)-min(low, l) > stepMetres {
			break
		}
		end, low, high = next, min(low, l), max(high, h)
	}
	return end, low, high
}

// balconies adds one along a wall for each storey from some floor up, where the texture has them too.
func (b *building) balconies(w wall, floor float64) {
	along := w.from.To(w.to).Unit()
	from, to := w.from.Step(along, 0.1), w.to.Step(along, -0.1)
	ring := polygon.Ring{from, from.Step(along.Right(), -balconyMetres), to.Step(along.Right(), -balconyMetres), to}
	front := b.plaster()
	front.colour = front.colour.Shade(1.04)
	for ; floor < b.eaves-b.storey; floor += b.storey {
		bottom, top := floor-0.15, floor+facade.Railing*b.storey/facade.Bay
		for i := range 3 {
			b.panel(fine, front.upright(at(ring[i], top), at(ring[i+1], top)), ring[i], ring[i+1], bottom, top)
		}
		// It is a solid block, whose top is as dark as its floor would look.
		inside := b.plaster()
		inside.colour = inside.colour.Shade(0.62)
		b.cap(fine, inside, polygon.Polygon{ring}, func(field.Point) float64 { return top }, false)
		b.cap(fine, front, polygon.Polygon{ring}, func(field.Point) float64 { return bottom }, true)
	}
}
