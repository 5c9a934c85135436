package scene

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/scene/internal/collide"
	"github.com/farfield/farfield/scene/internal/nav"
	"github.com/farfield/farfield/streamer"
)

const gatherCost = 40 * time.Microsecond // on the fixed clock

// A navBuild is the job of building one cell's mesh. Once it is sent, only the worker touches its input and mesh.
type navBuild struct {
	cell *Cell
	sum  uint64
	sent bool
	nav.Input
	mesh *nav.Mesh

	models map[uint32]*assets.Model // of the bodies that have streamed ones
}

func (c *Scene) modelOfBody(s *navBuild, number uint32) *assets.Model {
	return cmp.Or(c.world.ResidentModel(number), s.models[number])
}

// beginBuild copies the bodies that touch a cell, so that a worker can read them while the cells change.
func (c *Scene) beginBuild(cell *Cell) {
	c.streamer.Charge(gatherCost)
	x, z := c.corner(cell.key())
	margin, size := c.squares.Margin()*math.Sqrt2, c.world.CellSize
	var sum uint64
	var models map[uint32]*assets.Model
	if c.world.ModelList.Streamed > 0 {
		models = map[uint32]*assets.Model{}
	}
	c.scratch, c.meshScratch, cell.nav.current = c.scratch[:0], c.meshScratch[:0], true
	low, high := mgl64.Vec3{x - margin, math.Inf(-1), z - margin}, mgl64.Vec3{x + size + margin, math.Inf(1), z + size + margin}
	c.within(mgl64.Vec2{low[0], low[2]}, mgl64.Vec2{high[0], high[2]}, func(from *Cell, o *Object) {
		hash := mix(o.ID+uint64(o.Model)+uint64(from.X<<16+from.Z<<40), uint64(math.Float32bits(o.X+o.yaw))<<32|uint64(math.Float32bits(o.Z)))
		hash = mix(hash, uint64(math.Float32bits(o.Y))<<32|uint64(math.Float32bits(o.Scale)))
		if c.world.ResidentModel(o.Model) == nil {
			models[o.Model] = c.ModelOf(from, o)
		}
		if !c.hasMesh(from, o) {
			c.scratch, sum = append(c.scratch, c.bodyOf(from, o)), sum+hash
			return
		}
		c.meshBodies(from, o, func(body collide.MeshBody, m *assets.Model) {
			if body.Touches(m, low, high) {
				for _, v := range body.Matrix {
					hash = mix(hash, math.Float64bits(v))
				}
				c.meshScratch, sum = append(c.meshScratch, body), sum+hash
			}
		})
	})
	if cell.nav.mesh != nil && sum == cell.nav.sum {
		return
	}
	s := &navBuild{cell: cell, sum: sum, models: models, Input: nav.Input{
		X: cell.X, Z: cell.Z, Water: c.ground.water, Bodies: slices.Clone(c.scratch), Meshes: slices.Clone(c.meshScratch),
	}}
	cell.nav.build, cell.nav.models, c.builds = s, cell.nav.models[:0], append(c.builds, s)
	for i := range s.Bodies { // the file has them in runs of one model
		if model := c.modelOfBody(s, s.Bodies[i].Model); i == 0 || model.Number != s.Bodies[i-1].Model && !slices.Contains(cell.nav.models, model) {
			cell.nav.models = append(cell.nav.models, model)
		}
	}
}

// gatherInputs requests a build's shapes and heights, and hands them over once all are there.
func (c *Scene) gatherInputs(s *navBuild, priority float32) bool {
	all := true
	for _, model := range s.cell.nav.models {
		all = c.shape(model, priority) != nil && all
	}
	for i := range s.Meshes {
		s.Meshes[i].Mesh = c.mesh(c.modelOfBody(s, s.Meshes[i].Model), priority)
		all = all && s.Meshes[i].Mesh != nil
	}
	for a := range c.tilesUnder(s.cell) {
		_, settled := c.ground.tile(a, priority)
		all = all && settled
	}
	if !all {
		return false
	}
	for i := range s.Bodies {
		s.Bodies[i].Shape = c.shape(c.modelOfBody(s, s.Bodies[i].Model), priority)
	}
	s.Height = c.copyHeights(s.cell)
	return true
}

// endBuild ends or cancels a build. The streamer only runs the job, and the cell owns the mesh.
func (c *Scene) endBuild(cell *Cell) {
	if s := cell.nav.build; s != nil {
		id := c.Key(cell.X, cell.Z).ID
		c.building.put(id, nil)
		c.streamer.Forget(streamer.Key{Kind: c.navBuilder, ID: id})
		cell.nav.build, c.builds = nil, slices.DeleteFunc(c.builds, func(other *navBuild) bool { return other == s })
	}
}

// navBuilder sends builds through the streamer as items with nothing to read. So they share its workers, its order of
// priority, its budgets and its clock.
type navBuilder Scene

func (c *navBuilder) Decode(it streamer.Item, _, _ []byte) error {
	if s := c.building.get(it.ID); s != nil && s.mesh == nil {
		s.mesh = c.squares.Build(&s.Input)
	}
	return nil
}

func (c *navBuilder) Integrate(it streamer.Item, _ []byte, _ int) streamer.Step {
	// A build without a mesh has replaced the one that the worker saw, and must be queued again.
	s := c.building.get(it.ID)
	if s == nil || s.mesh == nil || !c.streamer.Reserve(s.mesh.Bytes()) {
		return streamer.Step{Status: streamer.NoRoom}
	}
	state := &s.cell.nav
	if state.mesh != nil {
		c.streamer.Return(state.mesh.Bytes())
		(*Scene)(c).bumpNavVersion(s.cell)
	}
	state.mesh, state.sum = s.mesh, s.sum
	return block.Done()
}

func (c *navBuilder) Activate(id uint64) { (*Scene)(c).endBuild(c.cells[id]) }

func (c *navBuilder) Release(uint64) streamer.Step { return block.Done() }

func (c *navBuilder) Describe(id uint64) string {
	return "the navigation mesh of " + block.Address(id).String()
}
