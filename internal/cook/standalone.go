package cook

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/gltf"
	importer "github.com/farfield/farfield/internal/cook/input/model"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// A Model is one model cooked in memory, for a program that loads it at run time. It holds what a world file would,
// except the forms that show it from afar. All its indices start at 0, and the blocks of its textures have only their Size.
type Model struct {
	assets.Model
	Mesh         *assets.Mesh // whose Geometry is the model's
	Textures     []assets.Texture
	Mips         [][][]byte // for each texture, the texels of each of its Mips
	Tails        [][]byte   // for each texture
	TexturePages [][][]byte // for each texture, the texels of each of its pages
	Notes        []string   // what was left out
}

// ModelFromFile cooks a .gltf or .glb file. The files that it names must lie in or below its folder.
func ModelFromFile(ctx context.Context, path string) (*Model, error) {
	scene, err := gltf.Read(ctx, path, false)
	if err != nil {
		return nil, format.Named(path, err)
	}
	m, err := cookScene(ctx, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), scene)
	if err != nil {
		return nil, format.Named(path, err)
	}
	return m, nil
}

// ModelFromMesh cooks a mesh. The result shares no memory with it.
func ModelFromMesh(ctx context.Context, name string, mesh Mesh) (*Model, error) {
	scene, err := mesh.scene(ctx)
	if err != nil {
		return nil, fmt.Errorf("model %q: %w", name, err)
	}
	return cookScene(ctx, name, scene)
}

// cookScene runs those steps of a world's cook that do not depend on where a model is placed.
func cookScene(ctx context.Context, name string, scene *gltf.Scene) (*Model, error) {
	var library importer.Library
	entry, err := library.Add(ctx, name, []*gltf.Scene{scene}, 1)
	if err != nil {
		return nil, err
	}
	c, err := newCooker(ctx, &source.World{Models: library.Models, Textures: library.Textures}, step.Temporary(new(step.Output)))
	if err != nil {
		return nil, err
	}
	var info assets.Info
	c.lossy = false
	meshes, err := c.describeAssets(&info)
	if err != nil {
		return nil, err
	}

	var u unpacker
	mesh := meshes[0]
	m := &Model{Model: c.models[0].describe(), Mesh: &assets.Mesh{Geometry: mesh.Value.Geometry}, Textures: info.Textures, Notes: append(scene.Notes, entry.Notes...)}
	for i := range m.Mesh.Pages {
		m.Mesh.RawPages = append(m.Mesh.RawPages, u.unpack(mesh.Data, m.Mesh.Pages[i].Block))
		m.Mesh.Pages[i].Block = assets.Block{}
	}
	m.Mesh.RawCollision, m.Mesh.Collision = u.unpack(mesh.Data, m.Mesh.Collision), assets.Block{}
	m.Geometry, m.Materials = m.Mesh.Geometry, info.Materials
	kept, _ := c.keptTextures()
	m.Mips, m.TexturePages = make([][][]byte, len(kept)), make([][][]byte, len(kept))
	for i, t := range kept {
		for _, b := range t.packed.Value.Mips {
			m.Textures[i].Mips, m.Mips[i] = append(m.Textures[i].Mips, assets.Block{Size: b.Size}), append(m.Mips[i], u.unpack(t.packed.Data, b))
		}
		m.Tails, m.TexturePages[i] = append(m.Tails, t.packed.Value.Tail), u.pagesOf(t)
	}
	return m, u.err
}

// An unpacker reads blocks back from the data of steps, and remembers its first error.
type unpacker struct {
	joined step.Joined
	err    error
}

func (u *unpacker) unpack(data step.Data, b assets.Block) []byte {
	stored, raw := make([]byte, b.Stored), make([]byte, b.Size)
	_, err := u.joined.ReadAt(stored, u.joined.Add(data)+b.Offset)
	u.err = cmp.Or(u.err, err, assets.Unpack(raw, stored, b.CRC, b.Migration))
	return raw
}

func (u *unpacker) pagesOf(t *texture) (pages [][]byte) {
	var blocks []assets.Block
	u.err = cmp.Or(u.err, t.packed.Value.pages.Load(t.packed.Data, &blocks))
	for _, b := range blocks {
		pages = append(pages, u.unpack(t.packed.Data, b))
	}
	return pages
}
