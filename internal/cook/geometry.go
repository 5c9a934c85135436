package cook

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/cook/hierarchy"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

const (
	// A collision mesh is within this many metres of a model at its largest scale, and within this share of its size.
	collisionMetres, collisionShare = 0.01, 1.0 / 256
	// A model of so few triangles collides by all of them.
	fewCollisionFaces = 4096
	// sampledTriangles is the most in the finest level from which stand-ins and batches are made. All its vertices fit one source.Part.
	sampledTriangles = math.MaxUint16 / 3
)

// A meshBuilder is what one step has of a model's triangles.
type meshBuilder struct {
	source.Model
	low, high mgl32.Vec3
	hierarchy *cluster.Model  // of a continuous model
	parts     []part          // as its clusters number them
	runs      []cluster.Level // where each level lies in the joined mesh
}

// A builtHierarchy is the clusters of a continuous model.
type builtHierarchy struct {
	low, high mgl32.Vec3
	triangles int
	parts     []part
	plan      cluster.Plan
	pages     []step.Span
	cuts      step.Stored[[]source.Level] // a few coarse levels, for stand-ins and batches
}

func (c *cooker) buildHierarchies() error {
	return c.own(building, len(c.models), func(i int) error {
		_, err := c.buildHierarchy(i)
		return err
	})
}

func (m *model) hasHierarchy() bool { return m.Continuous && !m.ofSheets() }

// buildHierarchy is the step that makes a model's clusters, if it is continuous or generated. It returns the model, whose bounds are then known.
func (c *cooker) buildHierarchy(number int) (*model, error) {
	m := c.models[number]
	if m.Generated != nil {
		return m, c.generate(m)
	}
	if !m.hasHierarchy() {
		return m, nil
	}
	m.once.Do(func() {
		m.built, m.err = run(c, c.key("hierarchy", m.key), func(out *step.Output) (h builtHierarchy, err error) {
			if m.isLarge() {
				defer enter(c.largeModels)()
			}
			b := &meshBuilder{Model: m.Model, low: m.low, high: m.high}
			var cuts []source.Level
			if h.triangles, err = b.buildHierarchy(c.ctx); err == nil {
				cuts, err = b.sampleLevels(h.triangles)
			}
			if err != nil {
				return h, fmt.Errorf("model %q: %w", m.Name, err)
			}
			h.low, h.high, h.parts, h.plan, h.cuts = b.low, b.high, b.parts, b.hierarchy.Plan, step.Put(out, &cuts)
			for _, page := range b.hierarchy.Pages {
				h.pages = append(h.pages, out.Append(page))
			}
			return h, nil
		})
		m.low, m.high = m.built.Value.low, m.built.Value.high
	})
	return m, m.err
}

// isLarge reports whether building the model's hierarchy keeps all cores busy.
func (m *model) isLarge() bool {
	indices := 0
	for p := range partsOf(m.Levels) {
		indices += len(p.Indices)
	}
	return isFetched(m.Model) || indices > 3*sampledTriangles
}

// sampledLevels returns the model's levels. Those of a hierarchy, which must have been built, are cuts through it.
func (m *model) sampledLevels() (levels []source.Level, err error) {
	if !m.hasHierarchy() {
		return m.Levels, nil
	}
	err = m.built.Value.cuts.Load(m.built.Data, &levels)
	if m.built.Value.triangles <= sampledTriangles {
		levels = slices.Concat(m.Levels, levels)
	}
	return levels, err
}

// buildHierarchy returns how many triangles the model has.
func (m *meshBuilder) buildHierarchy(ctx context.Context) (triangles int, err error) {
	if !isFetched(m.Model) {
		mesh := m.join()
		triangles = mesh.Triangles()
		m.hierarchy, err = hierarchy.Build(ctx, mesh)
		return triangles, err
	}
	mesh, err := m.measureFetched(ctx)
	if err != nil {
		return 0, err
	}
	m.hierarchy, err = hierarchy.BuildFrom(ctx, mesh.grid, mesh)
	return mesh.Triangles(), err
}

// join returns all of a model's levels as one mesh, and lists its parts.
func (m *meshBuilder) join() *cluster.Mesh {
	var attributes cluster.Attributes
	vertices, indices := 0, 0
	for _, level := range m.Levels {
		for i := range level.Parts {
			p := &level.Parts[i]
			attributes, vertices, indices = attributes|attributesOf(p), vertices+len(p.Vertices), indices+len(p.Indices)
		}
	}
	mesh := &cluster.Mesh{
		Positions: make([][3]float32, 0, vertices), Normals: make([][3]float32, 0, vertices), Indices: make([]uint32, 0, indices), Materials: make([]uint32, 0, indices/3),
	}
	m.parts, m.runs = nil, nil
	for _, level := range m.Levels {
		runs, first := cluster.Level{Error: level.Error}, len(m.parts)
		for i := range level.Parts {
			p := &level.Parts[i]
			// A source has several parts for a material if it has many vertices.
			if last := len(m.parts) - 1; last < first || m.parts[last].material != p.Material {
				m.parts = append(m.parts, part{material: p.Material, error: level.Error})
			}
			number := uint32(len(m.parts) - 1)
			m.parts[number].measure(p)
			runs.Parts = append(runs.Parts, cluster.Part{Material: number, FirstIndex: uint32(len(mesh.Indices)), Indices: uint32(len(p.Indices))})
			for _, index := range p.Indices {
				mesh.Indices = append(mesh.Indices, uint32(len(mesh.Positions))+uint32(index))
			}
			mesh.Materials = append(mesh.Materials, slices.Repeat([]uint32{number}, len(p.Indices)/3)...)
			assets.AppendVertices(mesh, p.Vertices, attributes)
		}
		m.runs = append(m.runs, runs)
	}
	return mesh
}

// attributesOf leaves out what a part's material does not use, since that would take room and restrict the simplifier.
func attributesOf(p *source.Part) (a cluster.Attributes) {
	for range p.Material.UsedMaps {
		a |= cluster.HasUV
	}
	if p.Material.VertexColours {
		a |= cluster.HasColour
	}
	if slices.ContainsFunc(p.Vertices, func(v assets.Vertex) bool { return v.Tangent != [4]int8{} }) {
		a |= cluster.HasTangent
	}
	return a
}

// sampleLevels returns some cuts through the hierarchy of a model of so many triangles.
func (m *meshBuilder) sampleLevels(triangles int) (levels []source.Level, err error) {
	limit := triangles / 4
	if triangles > sampledTriangles {
		limit = sampledTriangles
	}
	for ; limit >= 2*cluster.FewTriangles; limit /= 4 {
		cut, metres, err := m.hierarchy.Extract(0, limit)
		if err != nil {
			return nil, err
		}
		levels = append(levels, source.Level{Error: metres, Parts: m.split(cut)})
	}
	return levels, nil
}

// split undoes join for a cut.
func (m *meshBuilder) split(cut *cluster.Mesh) []source.Part {
	parts, numbers := make([]source.Part, len(m.parts)), map[[2]uint32]uint16{}
	for i, index := range cut.Indices {
		number := cut.Materials[i/3]
		p, key := &parts[number], [2]uint32{number, index}
		if _, seen := numbers[key]; !seen {
			numbers[key] = uint16(len(p.Vertices))
			p.Material, p.Vertices = m.parts[number].material, append(p.Vertices, vertexOf(cut, index))
		}
		p.Indices = append(p.Indices, numbers[key])
	}
	return slices.DeleteFunc(parts, func(p source.Part) bool { return len(p.Indices) == 0 })
}

func vertexOf(m *cluster.Mesh, i uint32) assets.Vertex {
	snorm := func(x, y, z, w float32) (packed [4]int8) {
		for k, v := range [4]float32{x, y, z, w} {
			packed[k] = int8(math.Round(float64(v) * 127))
		}
		return packed
	}
	n := m.Normals[i]
	v := assets.Vertex{Position: m.Positions[i], Normal: snorm(n[0], n[1], n[2], float32(m.Ambient[i])/255)}
	if len(m.UVs) > 0 {
		v.UV = m.UVs[i]
	}
	if len(m.Tangents) > 0 {
		t := m.Tangents[i]
		v.Tangent = snorm(t[0], t[1], t[2], t[3])
	}
	if len(m.Colours) > 0 {
		v.Colour = m.Colours[i]
	}
	return v
}

// A packedMesh is the pages and the collision mesh of a model.
type packedMesh struct {
	assets.Geometry
	materials []assets.ObjectMaterial // by part
}

// packMesh is the step that makes one.
func (c *cooker) packMesh(number int) (r step.Result[packedMesh], err error) {
	m, err := c.buildHierarchy(number)
	if err != nil {
		return r, err
	}
	if m.Generated != nil {
		r.Value.Geometry, r.Data = m.generated.Value.Geometry, m.generated.Data
		return r, nil
	}
	var tolerance float32 // of the collision mesh
	if m.hasHierarchy() && m.built.Value.plan.Levels[0].Triangles > fewCollisionFaces {
		scale := float32(1)
		if number < len(c.usage) {
			scale = max(c.usage[number].MaxScale, 1)
		}
		tolerance = min(collisionMetres/scale, collisionShare*m.high.Sub(m.low).Len())
	}
	return run(c, c.key("mesh", m.key, tolerance), func(out *step.Output) (p packedMesh, err error) {
		mesh, parts, err := m.pack(tolerance)
		if err != nil {
			return p, fmt.Errorf("model %q: %w", m.Name, err)
		}
		for _, part := range parts {
			p.materials = append(p.materials, part.material)
		}
		p.Geometry, err = c.writer(out).PackMesh(mesh)
		return p, err
	})
}

func (m *model) pack(tolerance float32) (mesh *assets.Mesh, parts []part, err error) {
	var pages *cluster.Model
	switch {
	case m.ofSheets():
		pages, parts, tolerance, err = m.buildSheets()
	case m.hasHierarchy():
		built := &m.built.Value
		pages, parts = &cluster.Model{Plan: built.plan, Pages: make([][]byte, len(built.pages))}, built.parts
		for i := 0; i < len(built.pages) && err == nil; i++ {
			pages.Pages[i] = make([]byte, built.pages[i].Size())
			err = m.built.Read(pages.Pages[i], built.pages[i])
		}
	default:
		b := &meshBuilder{Model: m.Model}
		joined := b.join()
		pages, err = cluster.FromLevels(joined, b.runs)
		parts = b.parts
	}
	if err != nil {
		return nil, nil, err
	}
	described := make([]assets.Part, len(parts))
	for i, p := range parts {
		described[i] = assets.Part{UVPerMetre: p.uvPerMetre(), Error: p.error}
	}
	mesh, err = assets.NewMesh(pages, described, tolerance)
	return mesh, parts, err
}
