package buildings

import (
	"cmp"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/buildings/polygon"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

type roofShape uint8

const (
	flat roofShape = iota
	hipped
	gabled
	mansard
	skillion
	pyramidal
	dome
)

// These are in metres.
const (
	// longestRafter is how far in a roof slopes, unless its tags say otherwise. A deeper building has a flat top.
	longestRafter = 8
	overhang      = 0.45
	parapet       = 0.7
)

// A roof is planned before the walls are built, since a height in the tags includes it.
type roof struct {
	rise, pitch float64
	above       func(field.Point) float64 // how far it is above the eaves at a point of the outline
	build       func()
}

func atEaves(field.Point) float64 { return 0 }

func (b *building) planRoof() roof {
	switch b.roof {
	case flat:
		return roof{above: atEaves, build: b.flatRoof}
	case skillion:
		return b.planSkillion()
	case pyramidal, dome:
		if b.isRoundItsCentre() {
			return b.planCupola()
		}
	}
	limit := float64(longestRafter)
	if b.roof == mansard {
		limit, b.pitch = 1.3, 2.2
	} else if b.Tags.Has("roof:shape") || b.pitch < 0.2 {
		limit = maxBuildingMetres
	}
	s := b.outline.Skeleton(limit)
	if s == nil {
		return roof{above: atEaves, build: b.flatRoof}
	}
	gables := b.raiseGables(s)
	deepest := slices.MaxFunc(s.Nodes, func(a, b polygon.Node) int { return cmp.Compare(a.Inset, b.Inset) }).Inset
	rise := b.fitRise(deepest * b.pitch)
	b.pitch = rise / deepest
	return roof{rise, b.pitch, atEaves, func() { b.pitchedRoof(s, gables) }}
}

// fitRise returns the rise that is tagged, or else one that leaves some walls under a height that is.
func (b *building) fitRise(usual float64) float64 {
	if b.height <= b.raised {
		return cmp.Or(b.rise, usual)
	}
	return min(cmp.Or(b.rise, min(usual, (b.height-b.raised)/2)), b.height-b.raised)
}

func (b *building) tiles() finish {
	return finish{surface: b.roofing, colour: b.roofColour, openness: 127, uv: [2]float64{float64(b.seed%16) / 16, float64(b.seed/16%16) / 16}}
}

// slope adds a face of a roof, whose first two corners are on a wall, and the eaves that carry it on to two more points.
func (b *building) slope(corners []position, beyondFirst, beyondSecond position) {
	var ring polygon.Ring
	for _, p := range corners {
		ring = append(ring, flatten(p))
	}
	f := b.tiles().level(corners[0], ring[0].To(ring[1]).Unit())
	f.v = f.v.Mul(math.Hypot(1, b.pitch))
	triangles := polygon.Polygon{ring}.Triangles()
	b.triangles(both, f, corners, triangles)
	b.face(fine, f, beyondFirst, beyondSecond, corners[1], corners[0])
	if b.isOpen() {
		f.openness = undersideOpenness
		b.triangles(fine, f, corners, reversed(triangles))
	}
}

// raiseGables turns hips into gables, by drawing out the ridge to the wall. It does so wherever it can in a gabled roof, and in any other
// against a neighbour, so that a terrace has one ridge. It returns which edges have one.
func (b *building) raiseGables(s *polygon.Skeleton) (gables []bool) {
	meeting := make([]int, len(s.Nodes))
	for _, face := range slices.Concat(s.Faces, s.Tops) {
		for _, node := range face {
			meeting[node]++
		}
	}
	for _, ring := range b.outline {
		first := len(gables)
		for i := range ring {
			face, way := s.Faces[first+i], func(k int) field.Point { return ring.At(k).To(ring.At(k + 1)).Unit() }
			before, along, after := way(i-1), way(i), way(i+1)
			isGable := (b.roof == gabled || b.shared[first+i]) && len(face) == 3 && meeting[face[2]] == 3 &&
				polygon.Cross(before, along) > 0.93 && polygon.Cross(along, after) > 0.93 && (i == 0 || !gables[first+i-1]) && (i < len(ring)-1 || !gables[first])
			if isGable {
				apex, ridge := &s.Nodes[face[2]], after.To(before)
				apex.Point = apex.Step(ridge, -apex.Inset/polygon.Cross(along, ridge))
				apex.Inset = polygon.Cross(before, ring[i].To(apex.Point))
			}
			gables = append(gables, isGable)
		}
	}
	return gables
}

func (b *building) pitchedRoof(s *polygon.Skeleton, gables []bool) {
	nodes := make([]position, len(s.Nodes))
	for i, n := range s.Nodes {
		nodes[i] = at(n.Point, b.eaves+n.Inset*b.pitch)
	}
	// In the fine level, the slopes go on beyond the walls.
	beyond, reach := slices.Clone(nodes), overhang/max(b.pitch, 1)
	outwards := func(edge int) float64 {
		if gables[edge] {
			return 0
		}
		return -reach
	}
	first := 0
	for _, ring := range b.outline {
		for i := range ring {
			beyond[first+i] = at(ring.Offset(i, outwards(first+(i+len(ring)-1)%len(ring)), outwards(first+i)), b.eaves-reach*b.pitch)
		}
		first += len(ring)
	}
	for edge, face := range s.Faces {
		var corners []position
		for _, node := range face {
			corners = append(corners, nodes[node])
		}
		from, to := nodes[face[0]], nodes[face[1]]
		under := position{0, reach*b.pitch + 0.12, 0} // where the eaves' underside meets the wall
		if b.isOpen() {
			under = position{}
		}
		blank := b.plaster().upright(from, to)
		if gables[edge] {
			b.face(both, blank, corners...)
			b.face(fine, blank, from.Sub(under), from, beyond[face[0]])
			b.face(fine, blank, to, to.Sub(under), beyond[face[1]])
			continue
		}
		b.slope(corners, beyond[face[0]], beyond[face[1]])
		blank.openness = undersideOpenness
		b.face(fine, blank.level(from, flatten(from).To(flatten(to)).Unit()), from.Sub(under), to.Sub(under), beyond[face[1]], beyond[face[0]])
	}
	for _, top := range s.Top() {
		height := func(field.Point) float64 { return nodes[s.Tops[0][0]][1] }
		b.cap(both, b.tiles(), top, height, false)
		if b.isOpen() {
			b.cap(fine, b.plaster(), top, height, true)
		}
	}
	b.chimney(s, nodes)
}

// chimney puts one on the ridge of a house.
func (b *building) chimney(s *polygon.Skeleton, nodes []position) {
	top := nodes[b.outline.Corners()+b.dice.Below(len(s.Nodes)-b.outline.Corners())]
	place := flatten(top).Step(flatten(top).To(b.centre), 0.25)
	if b.area < 45 || b.isOpen() || b.height > 0 || b.street == b.upper || b.pitch < 0.25 || !b.outline.Contains(place) {
		return
	}
	ring := polygon.Rectangle{Centre: place, Axis: b.rectangle.Axis, Length: 0.5, Width: 0.8}.Ring()
	b.prism(fine, b.plaster(), ring, b.eaves, top[1]+0.7)
	b.cap(fine, b.tiles(), polygon.Polygon{ring}, func(field.Point) float64 { return top[1] + 0.7 }, false)
}

func (b *building) flatRoof() {
	deck := func(field.Point) float64 { return b.eaves }
	b.cap(both, b.tiles(), b.outline, deck, false)
	if b.isOpen() {
		b.cap(fine, b.plaster(), b.outline, deck, true)
		return
	}
	if b.area < 40 || b.rectangle.Width < 3 {
		return
	}
	for _, ring := range b.outline {
		for i, from := range ring {
			to, top := ring.At(i+1), b.eaves+parapet
			f := b.plaster().upright(at(from, b.eaves), at(to, b.eaves))
			b.panel(fine, f, from, to, b.eaves, top)
			b.face(fine, f, at(from, top), at(to, top), at(ring.Offset(i+1, 0.4, 0.4), b.eaves), at(ring.Offset(i, 0.4, 0.4), b.eaves))
		}
	}
	if b.storeys >= 3 && b.height == 0 && !b.isPart {
		b.stairHeads()
	}
}

// stairHeads puts a few small blocks on a flat roof, where there is room.
func (b *building) stairHeads() {
	places := b.inside()
	for _, place := range places[:min(len(places), 1+int(b.area/500), 4)] {
		r := polygon.Rectangle{Centre: place, Axis: b.rectangle.Axis, Length: b.dice.Range(3.5, 7), Width: b.dice.Range(2.5, 4)}
		if top := b.eaves + b.dice.Range(2, 2.8); b.outline.Distance(place) > r.Length/2+1.2 {
			b.prism(both, b.plaster(), r.Ring(), b.eaves, top)
			b.cap(both, b.tiles(), polygon.Polygon{r.Ring()}, func(field.Point) float64 { return top }, false)
		}
	}
}

// planSkillion is one plane. Unless the tags say which way it faces, it leans against the longest party wall.
func (b *building) planSkillion() roof {
	down, longest, edge := b.rectangle.Axis.Right(), 0.0, 0
	for from, to := range b.outline.Edges() {
		if b.shared[edge] && from.To(to).Length() > longest {
			down, longest = from.To(to).Unit().Right(), from.To(to).Length()
		}
		edge++
	}
	if tagged, ok := roofDirection(b.Tags); ok {
		down = tagged
	}
	near, far := math.Inf(1), math.Inf(-1)
	for _, p := range b.outline[0] {
		near, far = min(near, p.Dot(down)), max(far, p.Dot(down))
	}
	rise := b.fitRise(min((far-near)*b.pitch, 1.5))
	above := func(p field.Point) float64 { return rise * (far - p.Dot(down)) / (far - near) }
	height := func(p field.Point) float64 { return b.eaves + above(p) }
	return roof{rise, rise / (far - near), above, func() {
		b.cap(both, b.tiles().level(at(b.centre, 0), down.Right()), b.outline, height, false)
		if b.isOpen() {
			b.cap(fine, b.plaster(), b.outline, height, true)
			return
		}
		for from, to := range b.outline.Edges() {
			b.face(both, b.plaster().upright(at(from, b.eaves), at(to, b.eaves)), at(from, b.eaves), at(to, b.eaves), at(to, height(to)), at(from, height(from)))
		}
	}}
}

// isRoundItsCentre reports whether all of the outline can be seen from its centroid.
func (b *building) isRoundItsCentre() bool {
	for from, to := range b.outline.Edges() {
		if polygon.Cross(from.To(to), from.To(b.centre)) <= 0 {
			return false
		}
	}
	return true
}

// planCupola shrinks the outline towards its centroid, in one straight stage for a pyramid and in several for a dome.
func (b *building) planCupola() roof {
	radius, stages := b.rectangle.Width/2, 5.0
	if b.roof == pyramidal {
		radius, stages = radius*max(b.pitch, 0.6), 1
	}
	rise := b.fitRise(radius)
	corner := func(p field.Point, stage float64) position {
		sin, cos := math.Sincos(stage / stages * math.Pi / 2)
		return at(b.centre.Step(b.centre.To(p), cos), b.eaves+rise*sin)
	}
	return roof{rise, 2 * rise / b.rectangle.Width, atEaves, func() {
		for from, to := range b.outline.Edges() {
			for stage := range int(stages) {
				low, high := float64(stage), float64(stage+1)
				f := b.tiles().upright(at(from, b.eaves), at(to, b.eaves))
				b.face(both, f, corner(from, low), corner(to, low), corner(to, high), corner(from, high))
			}
		}
	}}
}
