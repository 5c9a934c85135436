package cook

import (
	"math"
	"reflect"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
)

func TestFetchedTrianglesCookAsStoredOnesDo(t *testing.T) {
	const side = 50 // so that a part is measured in several batches
	var stored, fetched source.Level
	for number, material := range []assets.ObjectMaterial{assets.Matte(0), {VertexColours: true}} {
		p := source.Part{Material: material}
		for i := range (side + 1) * (side + 1) {
			x, z := float32(i%(side+1)+number*side), float32(i/(side+1))
			p.Vertices = append(p.Vertices, assets.Vertex{
				Position: [3]float32{x, float32(math.Sin(float64(x * z / 99))), z}, Normal: [4]int8{0, 127, 0, 127}, UV: [2]float32{x * float32(1-number), z * float32(1-number)}, Colour: [4]uint8{uint8(i)},
			})
			if a := uint16(i); i%(side+1) < side && z < side {
				p.Indices = append(p.Indices, a, a+side+1, a+1, a+1, a+side+1, a+side+2)
			}
		}
		corners := func(i int) [3]assets.Vertex {
			return [3]assets.Vertex{p.Vertices[p.Indices[3*i]], p.Vertices[p.Indices[3*i+1]], p.Vertices[p.Indices[3*i+2]]}
		}
		stored.Parts = append(stored.Parts, p)
		fetched.Parts = append(fetched.Parts, source.Part{Material: material, Fetched: &source.Fetched{Count: len(p.Indices) / 3, Open: func() (source.Corners, error) { return corners, nil }}})
	}
	var built [2]meshBuilder
	for i, level := range []source.Level{stored, fetched} {
		measured := &model{Model: source.Model{Levels: []source.Level{level}}}
		if err := measured.measure(); err != nil {
			t.Fatal(err)
		}
		m := &built[i]
		*m = meshBuilder{Model: measured.Model, low: measured.low, high: measured.high}
		if triangles, err := m.buildHierarchy(t.Context()); err != nil || triangles != 4*side*side {
			t.Fatalf("%d triangles: %v", triangles, err)
		}
		m.Levels, m.runs = nil, nil
	}
	if !reflect.DeepEqual(built[0], built[1]) {
		t.Errorf("they differ; the parts are %+v and %+v", built[0].parts, built[1].parts)
	}
}
