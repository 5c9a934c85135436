package scene

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/scene/internal/collide"
	"github.com/farfield/farfield/streamer"
)

// LargeObject is how far an object must reach from its origin to count as large, in metres. A large object collides by its
// triangles, and its distance is that of its nearest part.
const LargeObject = 32

// solids holds the models' collision shapes and meshes that are in use. Both are made from one block, so they share
// its read.
type solids struct {
	shapes      cache[collide.Shape]
	meshes      cache[collide.Mesh]
	builtMeshes mailbox[collide.Mesh]
	solidModels mailbox[assets.Model] // of those that are requested or loaded
}

func (c *Scene) openSolids() {
	unpack := func(it streamer.Item, stored, out []byte) ([]byte, error) {
		raw, err := block.Unpack(it, stored, out)
		if err != nil {
			return nil, err
		}
		return raw, c.solidModels.get(it.ID).CheckCollision(raw)
	}
	c.shapes.describe = func(id uint64) string {
		if m := c.solidModels.get(id); m != nil {
			return "the shape of " + m.Name
		}
		return fmt.Sprintf("the shape of model %d", id)
	}
	c.shapes.decode = func(it streamer.Item, stored, out []byte) error {
		raw, err := unpack(it, stored, out)
		if m := c.solidModels.get(it.ID); err == nil {
			block.As[collide.Shape](it, out)[0].Cut(m, m.Materials, raw)
		}
		return err
	}
	c.shapes.open(c, "shape")

	c.meshes.describe = c.shapes.describe
	c.meshes.decode = func(it streamer.Item, stored, out []byte) error {
		raw, err := unpack(it, stored, out)
		if m := c.solidModels.get(it.ID); err == nil {
			c.builtMeshes.put(it.ID, collide.NewMesh(m, m.Materials, raw))
		}
		return err
	}
	c.meshes.take = func(it streamer.Item) (*collide.Mesh, int64) {
		mesh := c.builtMeshes.get(it.ID)
		c.builtMeshes.put(it.ID, nil)
		return mesh, mesh.Bytes()
	}
	c.meshes.open(c, "collision mesh")
}

func (c *Scene) evictUnusedSolids() {
	c.shapes.evictUnused()
	c.meshes.evictUnused()
	c.builtMeshes.evictUnused(func(id uint64) bool {
		return c.streamer.State(c.meshes.Key(id)) == streamer.Absent
	})
	c.solidModels.evictUnused(func(id uint64) bool {
		return c.streamer.State(c.shapes.Key(id)) == streamer.Absent && c.streamer.State(c.meshes.Key(id)) == streamer.Absent
	})
}

// shape returns a model's shape, or requests it.
func (c *Scene) shape(m *assets.Model, priority float32) *collide.Shape {
	id := uint64(m.Number)
	if s := c.shapes.get(id); s != nil {
		return s
	}
	c.solidModels.put(id, m)
	if c.shapes.want(block.ItemOf[collide.Shape](id, m.Collision, 1), priority) {
		return collide.Box(m)
	}
	return nil
}

// mesh returns a model's mesh, or requests it.
func (c *Scene) mesh(m *assets.Model, priority float32) *collide.Mesh {
	id := uint64(m.Number)
	if mesh := c.meshes.get(id); mesh != nil {
		return mesh
	}
	c.solidModels.put(id, m)
	it := block.Item(id, m.Collision)
	it.InPlace = false // or else it might be decoded on the main loop
	if c.meshes.want(it, priority) {
		return collide.BoxMesh(m)
	}
	return nil
}

// hasMesh reports whether an object collides by its triangles. Any other has a shape.
func (c *Scene) hasMesh(cell *Cell, o *Object) bool {
	m := c.modelIn(cell.models, o.Model)
	return !cell.plain(o) || m.Whole != nil || m.Far == assets.FarMerged || m.reach*o.Scale > LargeObject
}

// bodyOf leaves the shape to the caller.
func (c *Scene) bodyOf(cell *Cell, o *Object) collide.Body {
	x, z := c.corner(cell.key())
	return collide.Body{Position: [3]float64{x + float64(o.X), float64(o.Y), z + float64(o.Z)}, Sin: o.Sin, Cos: o.Cos, Scale: o.Scale, Model: o.Model}
}

// meshBodies visits a body for each piece of an object's model, and leaves their meshes to the caller.
func (c *Scene) meshBodies(cell *Cell, o *Object, visit func(collide.MeshBody, *assets.Model)) {
	x, z := c.corner(cell.key())
	placed, whole := cell.Placement(o), c.ModelOf(cell, o)
	matrix := placed.Matrix()
	for number := range whole.Pieces() {
		p := whole.Piece(placed, number)
		m := cmp.Or(c.world.ResidentModel(p.Model), whole)
		visit(collide.MeshBody{
			Position: mgl64.Vec3{x + float64(p.Position[0]), float64(p.Position[1]), z + float64(p.Position[2])}, Matrix: matrix,
			Model: p.Model,
		}, m)
	}
}
