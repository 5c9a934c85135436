package proxy

import (
	"math"
	"unsafe"

	"github.com/farfield/farfield/assets"
)

// A Vertex is a corner of a card or of a solid shape, as the GPU reads it.
type Vertex struct {
	Position [3]float32 // x, z from the block's north-west corner, y absolute. A card's four all have its middle
	Normal   [4]int8    // solid: normal and ambient light over 127. Card: the corner's x and y as ±127 (y up), 0, 0
	Colour   [4]uint8   // solid: sRGB colour and Tint. Card: the sheet's number, 0, 0 and Tint
	Card     uint32     // 0 for a solid; else radius | half height << 16, in sixteenths of a metre, at least 1 each
}

// A Header starts what Build writes. The vertices follow it, and then 16-bit indices.
type Header struct {
	Vertices, Indices uint32
	Min, Max          [3]float32 // in the vertices' coordinates, with cards turned any way; zero if there are no vertices
}

const (
	headerBytes = int(unsafe.Sizeof(Header{}))
	vertexBytes = int(unsafe.Sizeof(Vertex{}))
)

// Open returns the parts of what Build wrote, without a copy: mesh is the vertices and then the indices.
func Open(out []byte) (h *Header, mesh []byte) {
	h = &view[Header](out, 1)[0]
	return h, out[headerBytes:][:int(h.Vertices)*vertexBytes+2*int(h.Indices)]
}

// view returns the start of b as n values.
func view[T Header | Vertex | uint16](b []byte, n int) []T {
	if n == 0 {
		return nil
	}
	b = b[:n*int(unsafe.Sizeof(*new(T)))]
	return unsafe.Slice((*T)(unsafe.Pointer(&b[0])), n)
}

// A mesh is being written. Its slices have their final length from the start, and its Header counts what is in them.
type mesh struct {
	*Header
	vertices []Vertex
	indices  []uint16
}

func (m *mesh) add(model *assets.Model, s assets.StandIn) {
	if model.Far == assets.FarImpostor {
		m.addCard(model.Card, s)
	} else {
		m.addShape(model.Shape, s)
	}
}

func (m *mesh) addCard(card assets.Card, s assets.StandIn) {
	sixteenths := func(metres float32) uint32 { return uint32(min(max(metres*16+0.5, 1), math.MaxUint16)) }
	r, h := sixteenths(card.Radius*s.Scale*s.Widen), sixteenths(card.HalfHeight*s.Scale)
	v := Vertex{Position: s.Position, Colour: [4]uint8{card.Sheet, 0, 0, Tint(s.ID)}, Card: r | h<<16}
	v.Position[1] += card.Middle * s.Scale
	m.addIndices([]uint8{0, 1, 2, 0, 2, 3})
	// A card is tallest when it is seen across its diagonal.
	reach := float32(math.Sqrt(2*float64(r)*float64(r)+float64(h)*float64(h))) / 16
	for _, v.Normal = range [4][4]int8{{-127, -127}, {127, -127}, {127, 127}, {-127, 127}} {
		m.addVertex(v, reach)
	}
}

func (m *mesh) addShape(shape assets.Shape, s assets.StandIn) {
	sin64, cos64 := math.Sincos(float64(s.Yaw))
	sin, cos, tint := float32(sin64), float32(cos64), Tint(s.ID)
	turn := func(x, z float32) (float32, float32) { return x*cos - z*sin, x*sin + z*cos }
	round := func(n float32) int8 { return int8(math.Round(float64(min(max(n, -127), 127)))) }
	m.addIndices(shape.Indices)
	for _, v := range shape.Vertices {
		x, z := turn(v.Position[0], v.Position[2])
		nx, nz := turn(float32(v.Normal[0]), float32(v.Normal[2]))
		m.addVertex(Vertex{
			Position: [3]float32{s.Position[0] + x*s.Scale*s.Widen, s.Position[1] + v.Position[1]*s.Scale, s.Position[2] + z*s.Scale*s.Widen},
			Normal:   [4]int8{round(nx), v.Normal[1], round(nz), v.Normal[3]},
			Colour:   [4]uint8{v.Colour[0], v.Colour[1], v.Colour[2], tint},
		}, 0)
	}
}

// addIndices adds indices of the vertices that are about to be added.
func (m *mesh) addIndices(indices []uint8) {
	for _, i := range indices {
		m.indices[m.Indices] = uint16(m.Vertices) + uint16(i)
		m.Indices++
	}
}

// addVertex adds a vertex that the shader may move by up to reach metres.
func (m *mesh) addVertex(v Vertex, reach float32) {
	const far = 1e9 // metres; products of a damaged block's finite numbers need not be finite
	for axis, p := range v.Position {
		if !(p > -far && p < far) {
			p, v.Position[axis] = 0, 0
		}
		if m.Vertices == 0 || p-reach < m.Min[axis] {
			m.Min[axis] = p - reach
		}
		if m.Vertices == 0 || p+reach > m.Max[axis] {
			m.Max[axis] = p + reach
		}
	}
	m.vertices[m.Vertices] = v
	m.Vertices++
}
