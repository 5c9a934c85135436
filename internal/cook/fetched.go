package cook

import (
	"cmp"
	"context"
	"sort"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// batchTriangles is how many are fetched at a time.
const batchTriangles = 4096

// A fetchedMesh gives the hierarchy's builder the triangles of a model whose parts are source.Fetched.
type fetchedMesh struct {
	parts []source.Part
	ends  []int // by part: the triangles so far
	grid  cluster.Grid
}

func isFetched(m source.Model) bool {
	return len(m.Levels) > 0 && len(m.Levels[0].Parts) > 0 && m.Levels[0].Parts[0].Fetched != nil
}

// measureFetched does in one pass what measure and join do for other models.
func (m *meshBuilder) measureFetched(ctx context.Context) (*fetchedMesh, error) {
	f := &fetchedMesh{parts: m.Levels[0].Parts}
	var (
		extent cluster.Extent
		mesh   cluster.Mesh
	)
	m.parts = make([]part, len(f.parts))
	for number, p := range f.parts {
		m.parts[number].material, f.ends = p.Material, append(f.ends, f.Triangles()+p.Fetched.Count)
		batch := source.Part{Material: p.Material}
		for first := 0; first < p.Fetched.Count; first += batchTriangles {
			batch.Vertices, batch.Indices = batch.Vertices[:0], batch.Indices[:0]
			emptyMesh(&mesh)
			for i := first; i < min(first+batchTriangles, p.Fetched.Count); i++ {
				for _, v := range p.Fetched.Corners(i) {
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

func hashFetched(h *step.Hasher, f *source.Fetched) {
	batch := make([][3]assets.Vertex, 0, batchTriangles)
	for i := range f.Count {
		if batch = append(batch, f.Corners(i)); len(batch) == cap(batch) || i == f.Count-1 {
			h.Add(batch)
			batch = batch[:0]
		}
	}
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
	fetched := f.parts[number].Fetched
	corners := fetched.Corners(triangle - f.ends[number] + fetched.Count)
	emptyMesh(scratch)
	assets.AppendVertices(scratch, corners[:], f.grid.Attributes)
	scratch.Indices = append(scratch.Indices, 0, 1, 2)
	return scratch, scratch.Indices
}
