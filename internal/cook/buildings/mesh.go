package buildings

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/buildings/facade"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
)

// A position is in the world.
type position = mgl64.Vec3

func at(p field.Point, y float64) position { return position{p.X, y, p.Z} }

func flatten(p position) field.Point { return field.Point{X: p[0], Z: p[2]} }

// A detail is the levels that have a face.
type detail uint8

const (
	fine   detail = 1 << iota // with doors, eaves, balconies, parapets and chimneys
	coarse                    // only walls and roofs; the proxies are made of it
	both   = fine | coarse
)

// coarseError is about the size of what only the fine level has, in metres.
const coarseError = 0.8

// A finish is how a face looks.
type finish struct {
	surface  facade.Surface
	colour   colour.RGB
	openness int8
	// Its texture's coordinates are those at origin, and grow by so much with each metre along u and v.
	origin position
	uv     [2]float64
	u, v   mgl64.Vec3
}

// A mesh collects the faces of a model.
type mesh struct {
	origin position
	parts  [2][facade.Surfaces][]source.Part // by level
	masses []source.Mass                     // the last is that of the building which is being built
}

// face adds a flat convex polygon, whose corners run clockwise as seen from its front. For a roof, that is the way of its outline.
func (m *mesh) face(levels detail, f finish, corners ...position) {
	var triangles [][3]int
	for i := 2; i < len(corners); i++ {
		triangles = append(triangles, [3]int{0, i - 1, i})
	}
	m.triangles(levels, f, corners, triangles)
}

// triangles adds some that lie in one plane, and run as the corners of a face do.
func (m *mesh) triangles(levels detail, f finish, corners []position, triangles [][3]int) {
	var normal mgl64.Vec3
	kept := make([][3]int, 0, len(triangles))
	for _, t := range triangles {
		if n := corners[t[2]].Sub(corners[t[0]]).Cross(corners[t[1]].Sub(corners[t[0]])); n.Len() > 1e-7 { // even a sliver closes a crack
			normal, kept = normal.Add(n), append(kept, [3]int{t[0], t[2], t[1]})
		}
	}
	if normal.Len() < 1e-3 {
		return
	}
	normal = normal.Mul(127 / normal.Len())
	tint, vertices := f.colour.Bytes(), make([]assets.Vertex, len(corners))
	for i, p := range corners {
		local, from := p.Sub(m.origin), p.Sub(f.origin)
		vertices[i] = assets.Vertex{
			Position: [3]float32{float32(local[0]), float32(local[1]), float32(local[2])},
			Normal:   [4]int8{int8(math.Round(normal[0])), int8(math.Round(normal[1])), int8(math.Round(normal[2])), f.openness},
			UV:       [2]float32{texel(f.uv[0] + from.Dot(f.u)), texel(f.uv[1] + from.Dot(f.v))},
			Colour:   [4]uint8{tint[0], tint[1], tint[2], 255},
		}
	}
	for level := range m.parts {
		if levels>>level&1 != 0 {
			addTo(&m.parts[level][f.surface], vertices, kept)
		}
	}
	if mass := &m.masses[len(m.masses)-1]; levels&coarse != 0 {
		far := source.Face{Normal: vertices[0].Normal, Colour: f.surface.Albedo(tint)}
		far.Normal[3] = f.surface.Ambient(f.openness)
		for _, t := range kept {
			far.Corners = [3][3]float32{vertices[t[0]].Position, vertices[t[1]].Position, vertices[t[2]].Position}
			mass.Faces = append(mass.Faces, far)
		}
	}
}

// texel rounds a texture coordinate to half a texel, so that those which should be equal are.
func texel(v float64) float32 {
	return float32(math.Round(v*2*assets.MaxTextureSide) / (2 * assets.MaxTextureSide))
}

func addTo(parts *[]source.Part, vertices []assets.Vertex, triangles [][3]int) {
	if n := len(*parts); n == 0 || len((*parts)[n-1].Vertices)+len(vertices) > math.MaxUint16 {
		*parts = append(*parts, source.Part{})
	}
	p := &(*parts)[len(*parts)-1]
	for _, t := range triangles {
		for _, corner := range t {
			p.Indices = append(p.Indices, uint16(len(p.Vertices)+corner))
		}
	}
	p.Vertices = append(p.Vertices, vertices...)
}

func (m *mesh) levels(materials []assets.ObjectMaterial) []source.Level {
	levels := []source.Level{{}, {Error: coarseError}}
	for i := range levels {
		for surface, parts := range m.parts[i] {
			for _, p := range parts {
				p.Material = materials[surface]
				levels[i].Parts = append(levels[i].Parts, p)
			}
		}
	}
	return levels
}
