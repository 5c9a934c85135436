package render

import (
	"fmt"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/streamer"
)

// meshes keeps models on the GPU, each with all its levels. An item's id is the model's number.
type meshes struct {
	shelf
	world *assets.World
}

func (m *meshes) open(o *Options) {
	// With ranges aligned to a vertex, a slab is bound once and each draw only says where its mesh begins.
	m.shelf = newShelf(o, gpu.BufferPoolDesc{Name: PoolMeshes, Usage: gpu.Vertices | gpu.Indices, Align: assets.VertexBytes})
	m.world = o.World
	m.kind = o.Streamer.Register("mesh", m)
}

// Decode implements streamer.Client.
func (m *meshes) Decode(it streamer.Item, stored, out []byte) error {
	raw, err := block.Unpack(it, stored, out)
	if err != nil {
		return err
	}
	return m.world.CheckMesh(int(it.ID), raw)
}

// Integrate implements streamer.Client.
func (m *meshes) Integrate(it streamer.Item, data []byte, done int) streamer.Step {
	_, step := m.stock(it.ID, data, done)
	return step
}

// Describe implements streamer.Client.
func (m *meshes) Describe(id uint64) string {
	return fmt.Sprintf("mesh of model %q", m.world.Models[id].Name)
}
