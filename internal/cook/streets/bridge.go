package streets

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/buildings"
	"github.com/farfield/farfield/internal/cook/earthworks"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/srgb"
	"github.com/farfield/farfield/internal/cook/step"
)

// These are in metres.
const (
	pierSpacing, pierThickness = 28, 1.6
	parapetHeight              = 0.9
	markingLift                = 0.03
)

// modelSpans keeps a model within its 16-bit indices.
const modelSpans = 400

var (
	concrete, white = [3]uint8{0xb0, 0xab, 0xa0}, [3]uint8{0xcb, 0xcb, 0xcb}
	bridgeMaterials = []assets.ObjectMaterial{{Colour: [4]float32{1, 1, 1, 1}, Roughness: 1, VertexColours: true}}
)

// A span is a piece of a deck, with the height of the ground below its start.
type span struct {
	earthworks.DeckSpan
	ground float64
}

// bridges has the objects of each cell. It implements source.Placer and source.Dependent.
type bridges map[image.Point][]assets.Object

func (b bridges) Place(dst []assets.Object, x, z int) ([]assets.Object, error) {
	return append(dst, b[image.Pt(x, z)]...), nil
}

func (b bridges) Depend(h *step.Hasher, cells image.Rectangle) {
	for z := cells.Min.Y; z < cells.Max.Y; z++ {
		for x := cells.Min.X; x < cells.Max.X; x++ {
			h.Add(b[image.Pt(x, z)])
		}
	}
}

// AddBridges gives a world one model for the decks in each cell. ground returns the height of the finished ground.
func AddBridges(w *source.World, decks []earthworks.DeckSpan, ground func(field.Point) float64) {
	var cells []image.Point
	spans, placer := map[image.Point][]span{}, bridges{}
	for _, d := range decks {
		along := func(v float64, axis int) int {
			return int(min(v/w.CellSize, math.Ceil(float64(w.Samples[axis]-1)*w.Spacing[axis]/w.CellSize)-1))
		}
		cell := image.Pt(along(d.Line[1].X, 0), along(d.Line[1].Z, 1))
		if spans[cell] == nil {
			cells = append(cells, cell)
		}
		spans[cell] = append(spans[cell], span{d, ground(d.Line[1])})
	}
	for _, cell := range cells {
		for group := range slices.Chunk(spans[cell], modelSpans) {
			origin, number := group[0], len(placer[cell])
			at := origin.Line[1].Step(field.Point{X: float64(cell.X), Z: float64(cell.Y)}, -w.CellSize)
			placer[cell] = append(placer[cell], assets.Object{
				ID: buildings.NeutralID(field.Seed(0).For("bridges").At(cell.X, cell.Y).At(number, 0)), Model: uint32(len(w.Models)), Scale: 1,
				Position: [3]float32{float32(at.X), float32(origin.Heights[0]), float32(at.Z)},
			})
			w.Models = append(w.Models, source.Model{
				Name:      fmt.Sprintf("bridges-%d-%d-%d", cell.X, cell.Y, number),
				Generated: &source.Generated{Key: step.KeyOf(group), Materials: bridgeMaterials, Make: func() ([]source.Level, []source.Mass, error) { return build(group) }},
			})
		}
	}
	if cells != nil {
		w.AddPlacer(placer)
	}
}

// A mason builds spans, in metres from the start of the first.
type mason struct {
	origin span
	part   source.Part
	faces  []source.Face
}

func build(spans []span) ([]source.Level, []source.Mass, error) {
	near, far := mason{origin: spans[0]}, mason{origin: spans[0]}
	var masses []source.Mass
	for _, s := range spans {
		near.deck(s)
		near.markings(s)
		far.faces = nil
		far.slab(s)
		masses = append(masses, far.mass(s, s.Road.Width, s.Line[1].To(s.Line[2]).Length(), s.Heights[0]-girder(s), s.Road.Colour))
		if hasPier(s) {
			near.pier(s)
			far.faces = nil
			far.pier(s)
			masses = append(masses, far.mass(s, s.Road.Width/2, pierThickness, s.ground, concrete))
		}
	}
	near.part.Material, far.part.Material = bridgeMaterials[0], bridgeMaterials[0]
	return []source.Level{{Parts: []source.Part{near.part}}, {Error: parapetHeight / 2, Parts: []source.Part{far.part}}}, masses, nil
}

// girder returns the depth of a deck, in metres.
func girder(s span) float64 { return field.Clamp(s.Road.Width/7, 0.35, 1.3) }

func hasPier(s span) bool {
	const leastHeight = 1.5 // metres
	passes := math.Floor(s.Along/pierSpacing+0.5) != math.Floor((s.Along+s.Line[1].To(s.Line[2]).Length())/pierSpacing+0.5)
	return passes && s.Open && s.Heights[0]-girder(s)-s.ground > leastHeight
}

// at returns a point some metres to the right of and above the start of a span, if end is 0, or its end, if that is 1.
func (m *mason) at(s span, end int, right, up float64) mgl32.Vec3 {
	p := m.origin.Line[1].To(s.Line[1+end]).Step(across(s.Line[end], s.Line[1+end], s.Line[2+end]), right)
	return mgl32.Vec3{float32(p.X), float32(s.Heights[end] + up - m.origin.Heights[0]), float32(p.Z)}
}

// quad takes corners that run anticlockwise, seen from its front.
func (m *mason) quad(colour [3]uint8, corners ...mgl32.Vec3) {
	n := corners[2].Sub(corners[0]).Cross(corners[3].Sub(corners[1]))
	if n.Len() < 1e-6 {
		return
	}
	n = n.Normalize().Mul(127)
	normal, first := [4]int8{int8(n[0]), int8(n[1]), int8(n[2]), int8(min(127, 110+n[1]/2))}, uint16(len(m.part.Vertices))
	for _, c := range corners {
		m.part.Vertices = append(m.part.Vertices, assets.Vertex{Position: c, Normal: normal, Colour: [4]uint8{colour[0], colour[1], colour[2], 255}})
	}
	for k := range uint16(2) {
		m.part.Indices = append(m.part.Indices, first, first+k+1, first+k+2)
		m.faces = append(m.faces, source.Face{Corners: [3][3]float32{corners[0], corners[k+1], corners[k+2]}, Normal: normal, Colour: light(colour)})
	}
}

func light(c [3]uint8) [3]float32 {
	return [3]float32{srgb.Light[c[0]], srgb.Light[c[1]], srgb.Light[c[2]]}
}

// sweep carries a line of the cross-section along a span. It has pairs of metres to the right and up, and runs clockwise seen from behind.
func (m *mason) sweep(s span, colour [3]uint8, line ...[2]float64) {
	for i, q := range line[1:] {
		p := line[i]
		m.quad(colour, m.at(s, 0, p[0], p[1]), m.at(s, 0, q[0], q[1]), m.at(s, 1, q[0], q[1]), m.at(s, 1, p[0], p[1]))
	}
}

func (m *mason) deck(s span) {
	type p = [2]float64
	inner, depth := s.Road.Width/2, girder(s)
	outer := inner + min(inner/8, 0.35)
	m.sweep(s, s.Road.Colour, p{-inner, 0}, p{inner, 0})
	m.sweep(s, concrete, p{inner, 0}, p{inner, parapetHeight}, p{outer, parapetHeight}, p{outer, -depth / 3}, p{inner / 2, -depth},
		p{-inner / 2, -depth}, p{-outer, -depth / 3}, p{-outer, parapetHeight}, p{-inner, parapetHeight}, p{-inner, 0})
	for end, isLast := range []bool{s.Line[0] == s.Line[1], s.Line[2] == s.Line[3]} {
		for _, face := range [][4]float64{{-outer, -inner, 0, parapetHeight}, {inner, outer, 0, parapetHeight}, {-outer, outer, -depth, 0}} {
			if left, right := face[end], face[1-end]; isLast {
				m.quad(concrete, m.at(s, end, left, face[2]), m.at(s, end, right, face[2]), m.at(s, end, right, face[3]), m.at(s, end, left, face[3]))
			}
		}
	}
}

// slab is the deck as it is seen from afar.
func (m *mason) slab(s span) {
	type p = [2]float64
	half := s.Road.Width / 2
	m.sweep(s, s.Road.Colour, p{-half, parapetHeight / 2}, p{half, parapetHeight / 2})
	m.sweep(s, concrete, p{half, parapetHeight / 2}, p{half, -girder(s)}, p{-half, -girder(s)}, p{-half, parapetHeight / 2})
}

func (m *mason) markings(s span) {
	const lineWidth, edgeLine, dashPeriod = 0.15, 0.35, 12 // metres, as on the ground
	stripe := func(colour [3]uint8, right float64) {
		m.sweep(s, colour, [2]float64{right - lineWidth/2, markingLift}, [2]float64{right + lineWidth/2, markingLift})
	}
	switch (look{s.Road.Surface, s.Road.Colour}) {
	case ballast:
		stripe(steel.colour, -gauge/2)
		stripe(steel.colour, gauge/2)
	case marked:
		stripe(white, edgeLine-s.Road.Width/2)
		stripe(white, s.Road.Width/2-edgeLine)
		if math.Mod(s.Along+0.5, dashPeriod) < dashPeriod/3 {
			stripe(white, 0)
		}
	}
}

func (m *mason) pier(s span) {
	const footing = 3 // metres below the ground at its middle, which may slope
	half, forward := s.Road.Width/4, s.Line[1].To(s.Line[2]).Unit()
	corner := func(k int, up float64) mgl32.Vec3 {
		ahead := float32([...]float64{-1, -1, 1, 1}[k%4] * pierThickness / 2)
		return m.at(s, 0, [...]float64{-half, half, half, -half}[k%4], up).Add(mgl32.Vec3{float32(forward.X), 0, float32(forward.Z)}.Mul(ahead))
	}
	for k, bottom := 0, s.ground-footing-half-s.Heights[0]; k < 4; k++ {
		m.quad(concrete, corner(k, bottom), corner(k+1, bottom), corner(k+1, -girder(s)/2), corner(k, -girder(s)/2))
	}
}

// mass returns the latest faces, with a box that reaches from a height up to the start of a span.
func (m *mason) mass(s span, width, length, bottom float64, top [3]uint8) source.Mass {
	start, forward := m.at(s, 0, 0, 0), s.Line[1].To(s.Line[2]).Unit()
	low := float32(bottom - m.origin.Heights[0])
	box := source.Box{
		Centre: [2]float32{start[0] + float32(forward.X*length/2), start[2] + float32(forward.Z*length/2)},
		Axis:   [2]float32{float32(forward.X), float32(forward.Z)}, Length: float32(length), Width: float32(width),
		Bottom: low, Ground: low, Eaves: start[1], Upward: 1, Wall: light(concrete), Roof: light(top), Openness: 110,
	}
	if width > length {
		box.Axis, box.Length, box.Width = [2]float32{-box.Axis[1], box.Axis[0]}, box.Width, box.Length
	}
	return source.Mass{Faces: m.faces, Box: box, BoxError: float32(1.5 + math.Abs(s.Heights[1]-s.Heights[0]))}
}
