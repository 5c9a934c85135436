package cook

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// A generatedMesh is all that the cook keeps of a generated model.
type generatedMesh struct {
	assets.Geometry // whose parts index the model's Generated.Materials
	low, high       mgl32.Vec3
	masses          step.Stored[[]source.Mass]
}

// generate is the step that makes and packs a generated model.
func (c *cooker) generate(m *model) error {
	m.once.Do(func() {
		m.generated, m.err = run(c, c.key("generated", m.key), func(out *step.Output) (g generatedMesh, err error) {
			if g, err = c.packGenerated(m.Generated, out); err != nil {
				err = fmt.Errorf("model %q: %w", m.Name, err)
			}
			return g, err
		})
		m.low, m.high = m.generated.Value.low, m.generated.Value.high
	})
	return m.err
}

func (c *cooker) packGenerated(from *source.Generated, out *step.Output) (g generatedMesh, err error) {
	levels, masses, err := from.Make()
	if err != nil {
		return g, err
	}
	made := &model{Model: source.Model{Levels: levels}}
	if err := made.measure(); err != nil {
		return g, err
	}
	mesh, parts, err := made.pack(0)
	if err != nil {
		return g, err
	}
	for i, p := range parts {
		mesh.Parts[i].Material = uint32(slices.Index(from.Materials, p.material))
	}
	g.Geometry, err = c.writer(out).PackMesh(mesh)
	g.low, g.high, g.masses = made.low, made.high, step.Put(out, &masses) // after the Writer, whose blocks start the data
	return g, err
}

// massesOf loads those of a model that has been generated.
func (c *cooker) massesOf(number uint32) (masses []source.Mass, err error) {
	g := &c.models[number].generated
	err = g.Value.masses.Load(g.Data, &masses)
	return masses, err
}

// materialOf returns that of one part of the model's mesh, with maps that index cooker.textures.
func (m *model) materialOf(mesh *packedMesh, part int) assets.ObjectMaterial {
	if m.Generated != nil {
		return m.Generated.Materials[mesh.Parts[part].Material]
	}
	material := mesh.materials[part]
	for _, used := range material.UsedMaps {
		used.Texture = uint32(m.textures[used.Texture])
	}
	return material
}
