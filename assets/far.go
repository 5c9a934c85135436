package assets

import (
	"errors"
	"fmt"
	"slices"
)

// An impostor's sheet is RGBA8. Its columns are views from 0, 30, 60 and 90 degrees above the horizon. The upper row
// is sRGB colour with coverage in alpha; the lower is the normal in the card's frame (right, up, towards the viewer)
// as n/2 + 1/2, with ambient light in alpha.
const (
	ImpostorWidth  = 128
	ImpostorHeight = 64
	ImpostorMips   = 4
	ImpostorViews  = 4
	// ImpostorBytes holds one sheet, mip after mip.
	ImpostorBytes = 4 * (128*64 + 64*32 + 32*16 + 16*8)
	// ImpostorsPerBlock is how many sheets share one block.
	ImpostorsPerBlock = 16
	// MaxImpostors bounds the sheets of a world.
	MaxImpostors = 256
)

// Far says how a model is shown beyond the loaded cells.
type Far uint8

// The ways to show a model from afar.
const (
	FarNone     Far = iota // not at all
	FarImpostor            // as its Card
	FarSolid               // as its Shape
	FarMerged              // by shapes that each proxy stores for it
)

// String returns "none", "impostor", "solid" or "merged".
func (f Far) String() string {
	if f > FarMerged {
		return fmt.Sprintf("far %d", uint8(f))
	}
	return [...]string{"none", "impostor", "solid", "merged"}[f]
}

// A Card places an impostor. Lengths are metres at scale 1. The view from elevation e spans ±Radius across and
// ±(Radius·sin e + HalfHeight·cos e) upwards, around the point of the model's y axis at Middle.
type Card struct {
	Sheet                      uint8
	Plant                      bool // coarse proxies may merge it with its neighbours
	Radius, HalfHeight, Middle float32
}

// A Shape is a handful of flat, untextured triangles. Each takes its colour and normal from its first vertex.
type Shape struct {
	Vertices []ShapeVertex
	Indices  []uint8 // front faces wind counter-clockwise
	Error    float32 // metres from what it shows, if it is a stand-in's own; else 0
}

// A ShapeVertex is a corner of a Shape.
type ShapeVertex struct {
	Position [3]float32 // metres
	Normal   [4]int8    // as in Vertex, but a mean, which may be shorter than 1
	Colour   [3]uint8   // sRGB
}

// WithWindows returns the ambient light of a ShapeVertex on a wall that is drawn with windows, which may lie in bands. It is negative,
// and odd for bands.
func WithWindows(ambient int8, bands bool) int8 { return -(max(ambient, 2)&^1 | int8(bit(bands, 1))) }

// MaxShape bounds the vertices, and the triangles, of a Shape.
const MaxShape = 256

func (m *Model) checkFar(impostors int) error {
	switch {
	case m.Kind >= kinds || m.Far > FarMerged:
		return fmt.Errorf("it is of %v and %v, which do not exist", m.Kind, m.Far)
	case m.Far == FarImpostor:
		c := m.Card
		if int(c.Sheet) >= impostors || !finite(c.Radius, c.HalfHeight, c.Middle) || c.Radius <= 0 || c.HalfHeight <= 0 {
			return fmt.Errorf("its card is %+v, and there are %d sheets", c, impostors)
		}
	case m.Far == FarSolid && !m.Shape.valid():
		return errors.New("its far shape is not a few whole triangles")
	}
	return nil
}

func (s *Shape) valid() bool {
	valid := len(s.Vertices) <= MaxShape && len(s.Indices) > 0 && len(s.Indices) <= 3*MaxShape && len(s.Indices)%3 == 0
	for _, v := range s.Vertices {
		valid = valid && finite(v.Position[:]...)
	}
	for _, i := range s.Indices {
		valid = valid && int(i) < len(s.Vertices)
	}
	return valid
}

func encodeFar(m *Model, e *encoder) {
	switch m.Far {
	case FarImpostor:
		e.bytes4(m.Card.Sheet, bit(m.Card.Plant, 1), 0, 0)
		e.f32(m.Card.Radius, m.Card.HalfHeight, m.Card.Middle)
	case FarSolid:
		e.count(len(m.Shape.Vertices))
		for _, v := range m.Shape.Vertices {
			e.f32(v.Position[:]...)
			e.bytes4(byte(v.Normal[0]), byte(v.Normal[1]), byte(v.Normal[2]), byte(v.Normal[3]))
			e.bytes4(v.Colour[0], v.Colour[1], v.Colour[2], 0)
		}
		e.text(string(m.Shape.Indices))
	}
}

const shapeVertexBytes = 20

// decodeFar uses the memory of m's Shape again.
func decodeFar(m *Model, d *decoder) {
	switch m.Far {
	case FarImpostor:
		b := d.bytes4()
		m.Card = Card{Sheet: b[0], Plant: b[1]&1 != 0, Radius: d.f32(), HalfHeight: d.f32(), Middle: d.f32()}
	case FarSolid:
		s, vertices := &m.Shape, d.count(shapeVertexBytes)
		s.Vertices, s.Error = slices.Grow(s.Vertices[:0], vertices), 0
		for range vertices {
			p, n, c := d.vec3(), d.bytes4(), d.bytes4()
			s.Vertices = append(s.Vertices, ShapeVertex{p, [4]int8{int8(n[0]), int8(n[1]), int8(n[2]), int8(n[3])}, [3]uint8(c[:])})
		}
		indices := d.count(1)
		s.Indices, d.rest = append(s.Indices[:0], d.rest[:indices]...), d.rest[indices:]
	}
}
