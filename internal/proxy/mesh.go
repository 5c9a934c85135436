package proxy

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
)

// A Place is a point of a block.
type Place struct {
	X, Z uint16  // steps, as the Header has them
	Y    float32 // metres
}

// A Card is one impostor. The vertex shader makes its four corners. Lengths are sixteenths of a metre, at least 1.
type Card struct {
	Place              // of its middle
	Radius      uint16 // and Leans
	Axis        uint16 // if it leans, the direction of its model's y axis, in octahedral form
	HalfHeight  uint16 // and Plant
	Sheet, Tint uint8
}

// The flags of a Card.
const (
	Leans = 1 << 15
	Plant = 1 << 15
)

// CardSize returns the size in metres of an object's own card. A card is round, so it has the mean of the scales along x and z.
func CardSize(card assets.Card, o *assets.Object) (radius, halfHeight float32) {
	scales := o.AxisScales()
	return card.Radius * float32((scales[0]+scales[2])/2), card.HalfHeight * float32(scales[1])
}

// A Vertex is a corner of a solid shape.
type Vertex struct {
	Place
	Normal [4]int8  // and ambient light, over 127
	Colour [4]uint8 // sRGB, and Tint
}

// A Header starts what Build writes. The groves follow it, then the cards, then the solids' vertices, and then their 16-bit indices.
type Header struct {
	Groves, Cards, Vertices, Indices uint32
	Min, Max                         [3]float32 // metres from the block's corner, with cards turned any way; zero if it is empty
	Origin, Step                     float32    // a Place's x or z is Origin + Step·n metres from that corner
	StandIns                         uint32
	Errors
}

const (
	headerBytes = int(unsafe.Sizeof(Header{}))
	// maxCardGrowth is the most by which the vertex shader enlarges a card to keep its area.
	maxCardGrowth = 1.25
	maxMetres     = 1e9 // metres; products of a damaged block's finite numbers need not be finite
	// RecordBytes is the size of a Card, and of a Vertex.
	RecordBytes = 16
	// MaxCards is the most that a mesh has.
	MaxCards = assets.MaxProxyVertices / 4
)

func (h *Header) bytes() int {
	return int(h.Groves)*GroveBytes + int(h.Cards+h.Vertices)*RecordBytes + 2*int(h.Indices)
}

// Metres returns a place with its x and z from the block's corner.
func (h *Header) Metres(p Place) [3]float32 {
	return [3]float32{h.Origin + h.Step*float32(p.X), p.Y, h.Origin + h.Step*float32(p.Z)}
}

// count makes room for a stand-in in a block of the given side: in the numbers, and in the span of the steps.
func (h *Header) count(model *assets.Model, s *assets.StandIn, side float32) {
	var reach float32
	switch {
	case model.Far == assets.FarImpostor && isGrove(s):
		h.Groves++
	case model.Far == assets.FarImpostor:
		h.Cards++
	default:
		h.Vertices, h.Indices = h.Vertices+uint32(len(model.Shape.Vertices)), h.Indices+uint32(len(model.Shape.Indices))
		reach = 2 * s.Scale * max(-model.Min[0], model.Max[0], -model.Min[2], model.Max[2])
	}
	if s.Tilted() {
		reach += 2 * s.Scale * max(-model.Min[1], model.Max[1])
	}
	x, z := s.Position[0], s.Position[2]
	if margin := reach + max(-x, -z, x-side, z-side); margin > -h.Origin && margin < maxMetres {
		h.Origin = -margin
	}
	h.Step = (side - 2*h.Origin) / math.MaxUint16
}

// Open returns the parts of what Build wrote, without a copy.
func Open(out []byte) (h *Header, mesh []byte) {
	h = &view[Header](out, 1)[0]
	return h, out[headerBytes:][:h.bytes()]
}

// view returns the start of b as n values.
func view[T Header | Grove | Card | Vertex | uint16](b []byte, n uint32) []T {
	if n == 0 {
		return nil
	}
	b = b[:int(n)*int(unsafe.Sizeof(*new(T)))]
	return unsafe.Slice((*T)(unsafe.Pointer(&b[0])), n)
}

// A mesh is being written. Its slices have their final length from the start, and its Header counts what is in them.
type mesh struct {
	*Header
	side, cellSize float32 // of the block and of a cell, in metres
	ground         binGround
	groves         []Grove
	cards          []Card
	vertices       []Vertex
	indices        []uint16
}

func (m *mesh) add(model *assets.Model, s assets.StandIn) {
	switch {
	case model.Far != assets.FarImpostor:
		m.addShape(model.Shape, s)
	case isGrove(&s):
		m.addGrove(model.Card, s)
	default:
		m.cards[m.Cards] = m.card(model.Card, s, 0, 0)
		m.Cards++
	}
}

// card returns a stand-in's card, and takes it into the bounds with some more metres to its sides, and above and below.
func (m *mesh) card(card assets.Card, s assets.StandIn, aside, above float32) Card {
	sixteenths := func(metres float32) uint16 {
		if n := metres*16 + 0.5; n < Leans {
			return uint16(max(n, 1))
		}
		return Leans - 1
	}
	radius, halfHeight := CardSize(card, &s.Object)
	c := Card{Radius: sixteenths(radius * s.Widen), HalfHeight: sixteenths(halfHeight * s.Widen), Sheet: card.Sheet, Tint: Tint(s.ID)}
	// A card is tallest when it is seen across its diagonal.
	r, h := float64(c.Radius), float64(c.HalfHeight)
	scales, up := s.AxisScales(), mgl64.Vec3{0, 1, 0}
	m.Card = max(m.Card, 2*max(radius, halfHeight)/cardDetail, card.Radius*float32(math.Abs(scales[0]-scales[2]))/2)
	if s.Tilted() {
		up = s.Rotation().Rotate(up)
		c.Radius, c.Axis = c.Radius|Leans, octahedral(up)
	}
	if card.Plant {
		c.HalfHeight |= Plant
	}
	s.Move(up.Mul(float64(card.Middle) * scales[1]))
	reach := maxCardGrowth * float32(math.Sqrt(2*r*r+h*h)) / 16
	c.Place = m.place(s.Position, [3]float32{reach + aside, reach + above, reach + aside})
	return c
}

// octahedral packs a direction into two signed bytes: x and z on the octahedron |x|+|y|+|z| = 1, whose lower half is folded out.
func octahedral(v mgl64.Vec3) uint16 {
	v = v.Mul(1 / (math.Abs(v[0]) + math.Abs(v[1]) + math.Abs(v[2])))
	x, z := v[0], v[2]
	if v[1] < 0 {
		x, z = math.Copysign(1-math.Abs(z), x), math.Copysign(1-math.Abs(x), z)
	}
	return uint16(uint8(int8(math.Round(127*x)))) | uint16(uint8(int8(math.Round(127*z))))<<8
}

func (m *mesh) addShape(shape assets.Shape, s assets.StandIn) {
	matrix, scales, tint := s.Matrix(), s.AxisScales(), Tint(s.ID)
	round := func(n float64) int8 { return int8(math.Round(min(max(n, -127), 127))) }
	for _, i := range shape.Indices {
		m.indices[m.Indices] = uint16(m.Vertices) + uint16(i)
		m.Indices++
	}
	for _, v := range shape.Vertices {
		p := matrix.Mul3x1(mgl64.Vec3{float64(v.Position[0]), float64(v.Position[1]), float64(v.Position[2])})
		// A normal is divided by the scales, and keeps its length.
		stored := mgl64.Vec3{float64(v.Normal[0]), float64(v.Normal[1]), float64(v.Normal[2])}
		n := matrix.Mul3x1(mgl64.Vec3{stored[0] / scales[0] / scales[0], stored[1] / scales[1] / scales[1], stored[2] / scales[2] / scales[2]})
		n = n.Mul(stored.Len() / max(n.Len(), 1e-300))
		m.vertices[m.Vertices] = Vertex{
			Place:  m.place([3]float32{s.Position[0] + float32(p[0]), s.Position[1] + float32(p[1]), s.Position[2] + float32(p[2])}, [3]float32{}),
			Normal: [4]int8{round(n[0]), round(n[1]), round(n[2]), v.Normal[3]},
			Colour: [4]uint8{v.Colour[0], v.Colour[1], v.Colour[2], tint},
		}
		m.Vertices++
	}
}

// place packs a point that the shader may move by up to some metres along each axis, and takes it into the bounds.
func (m *mesh) place(point [3]float32, reaches [3]float32) Place {
	for axis, p := range point {
		if !(p > -maxMetres && p < maxMetres) {
			point[axis] = 0
		}
	}
	steps := func(metres float32) uint16 { return uint16(min(max((metres-m.Origin)/m.Step+0.5, 0), math.MaxUint16)) }
	at, first := Place{steps(point[0]), steps(point[2]), point[1]}, m.Groves+m.Cards+m.Vertices == 0
	for axis, p := range m.Metres(at) {
		reach := reaches[axis]
		if first || p-reach < m.Min[axis] {
			m.Min[axis] = p - reach
		}
		if first || p+reach > m.Max[axis] {
			m.Max[axis] = p + reach
		}
	}
	return at
}
