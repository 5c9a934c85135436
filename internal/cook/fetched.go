package cook

import (
	"cmp"
	"context"
	"sort"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/cook/source"
)

// A fetchedMesh gives the hierarchy's builder the triangles of a model whose parts are source.Fetched.
type fetchedMesh struct {
	parts   []source.Part
	corners []source.Corners // by part
	ends    []int            // by part: the triangles so far
	grid    cluster.Grid
}

func isFetched(m source.Model) bool {
	return len(m.Levels) > 0 && len(m.Levels[0].Parts) > 0 && m.Levels[0].Parts[0].Fetched != nil
}

// measureFetched does in one pass what measure and join do for other models.
func (m *meshBuilder) measureFetched(ctx context.Context) (*fetchedMesh, error) {
	const batchTriangles = 4096
	f := &fetchedMesh{parts: m.Levels[0].Parts}
	var (
		extent cluster.Extent
		mesh   cluster.Mesh
	)
	m.parts = make([]part, len(f.parts))
	for number, p := range f.parts {
		m.parts[number].material, f.ends = p.Material, append(f.ends, f.Triangles()+p.Fetched.Count)
		corners, err := p.Fetched.Open()
		if err != nil {
			return nil, err
		}
		f.corners = append(f.corners, corners)
		batch := source.Part{Material: p.Material}
		for first := 0; first < p.Fetched.Count; first += batchTriangles {
			batch.Vertices, batch.Indices = batch.Vertices[:0], batch.Indices[:0]
			emptyMesh(&mesh)
			for i := first; i < min(first+batchTriangles, p.Fetched.Count); i++ {
				for _, v := range corners(i) {
					mesh.Indices = append(mesh.Indices, uint32(len(batch.Vertices)))
					batch.Indices, batch.Vertices = append(batch.Indices, uint16(len(batch.Vertices))), append(batch.Vertices, v)
				}
			}
			m.parts[number].measure(&batch)
			assets.AppendVertices(&mesh, batch.Vertices, attributesOf(&batch))
			if err := cmp.Or(ctx.Err(), extent.Add(&mesh)); err != nil {
				return nil, err
			}
		}
	}
	m.low, m.high, f.grid = extent.Low, extent.High, extent.Grid()
	return f, nil
}

// emptyMesh keeps its memory.
func emptyMesh(m *cluster.Mesh) {
	*m = cluster.Mesh{
		Positions: m.Positions[:0], Normals: m.Normals[:0], Ambient: m.Ambient[:0], UVs: m.UVs[:0], Tangents: m.Tangents[:0], Colours: m.Colours[:0], Indices: m.Indices[:0],
	}
}

func (f *fetchedMesh) Triangles() int {
	if len(f.ends) == 0 {
		return 0
	}
	return f.ends[len(f.ends)-1]
}

// Material returns the number of a triangle's part.
func (f *fetchedMesh) Material(triangle int) uint32 {
	return uint32(sort.SearchInts(f.ends, triangle+1))
}

func (f *fetchedMesh) Corners(triangle int, scratch *cluster.Mesh) (*cluster.Mesh, []uint32) {
	number := f.Material(triangle)
	corners := f.corners[number](triangle - f.ends[number] + f.parts[number].Fetched.Count)
	emptyMesh(scratch)
	assets.AppendVertices(scratch, corners[:], f.grid.Attributes)
	scratch.Indices = append(scratch.Indices, 0, 1, 2)
	return scratch, scratch.Indices
}
