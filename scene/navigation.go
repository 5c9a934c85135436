package scene

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/scene/internal/collide"
	"github.com/farfield/farfield/scene/internal/nav"
	"github.com/farfield/farfield/streamer"
)

const (
	// maxBuilds bounds the meshes that are being built or wait for their heights and shapes. Other cells wait their turn.
	maxBuilds = 4
	// navWeight ranks those heights and shapes below what is in view at the same distance.
	navWeight = 0.25
	// navRetainFrames is how many frames meshes outlast their last use.
	navRetainFrames = 600
	// headroom is the bytes of the RAM budget that meshes leave to cells, edits and the ground under a walker.
	headroom = 2 << 20
)

// navigation keeps a mesh for every live cell, but only while something searches them: a flight needs none.
type navigation struct {
	navBuilder  streamer.Kind
	squares     nav.Grid
	navigating  int64 // until this frame
	pending     bool  // some live cell's mesh is missing or out of date
	tileLevel   int   // of the heights that meshes are built on
	builds      []*navBuild
	building    mailbox[navBuild]
	scratch     []collide.Body
	meshScratch []collide.MeshBody
	route       *route
	saidNoRoom  bool
}

// A cellNav is the navigation state of one cell.
type cellNav struct {
	mesh    *nav.Mesh
	version uint32 // see Scene.NavVersion
	sum     uint64 // a hash of the bodies that the mesh was built round
	current bool   // no object nearby has changed since the last build began
	build   *navBuild
	models  []*assets.Model // whose shapes the cell keeps loaded
}

func (c *Scene) openNavigation() {
	w := c.world
	c.navBuilder, c.squares = c.streamer.Register("nav", (*navBuilder)(c)), nav.NewGrid(w.Size(), w.CellSize)
	c.tileLevel = -w.FineLevels
	for c.tileLevel < c.ground.top && math.Ldexp(min(w.Spacing[0], w.Spacing[1]), c.tileLevel) < w.CellSize/512 {
		c.tileLevel++
	}
}

// Navigate has a navigation mesh kept for every live cell for the next seconds, and reports whether all are up to date.
func (c *Scene) Navigate() (ready bool) {
	if c.navigating <= c.frame {
		c.pending = true
	}
	c.loadEmpty, c.navigating = true, c.frame+navRetainFrames
	return !c.pending
}

// invalidateNav marks the meshes of a cell and of those into which its objects may reach as out of date.
// Only those whose bodies turn out to differ are built again.
func (c *Scene) invalidateNav(cell *Cell) {
	if c.navigating == 0 {
		return
	}
	c.pending = true
	cells := 1 + int(float64(max(c.reaches.Of(0, cell.X, cell.Z), assets.UsualReach)+1)/c.world.CellSize)
	for _, near := range c.live {
		if max(near.X-cell.X, cell.X-near.X, near.Z-cell.Z, cell.Z-near.Z) <= cells {
			near.nav.current = false
		}
	}
}

func (c *Scene) updateNavigation() {
	if c.navigating == 0 {
		return
	}
	if c.frame >= c.navigating {
		c.navigating = 0
		c.dropRoute()
		for _, cell := range c.live {
			c.dropNav(cell)
		}
		return
	}
	if !c.pending {
		return
	}
	var next *Cell
	var most float32
	c.pending = len(c.builds) > 0
	for _, cell := range c.live {
		if cell.nav.current || cell.nav.build != nil {
			continue
		}
		c.pending = true
		if urgency := c.urgency(cell); urgency > most && len(c.builds) < maxBuilds && !c.neighbourLoading(cell) {
			next, most = cell, urgency
		}
	}
	if next != nil && (next.nav.mesh != nil || c.roomForMesh()) {
		c.beginBuild(next)
	}
	for _, s := range c.builds {
		priority := navWeight * c.urgency(s.cell)
		s.sent = s.sent || c.gatherInputs(s, priority)
		if s.sent {
			id := c.Key(s.X, s.Z).ID
			c.building.put(id, s)
			c.streamer.Want(c.navBuilder, streamer.Item{ID: id}, priority)
		}
	}
}

// roomForMesh reports whether the RAM budget can spare another mesh. If not, the cells that have none go without until
// retainNav has them tried again, and are to a search as if they were not loaded.
func (c *Scene) roomForMesh() bool {
	if c.streamer.Reserve(headroom) {
		c.streamer.Return(headroom)
		return true
	}
	for _, cell := range c.live {
		cell.nav.current = cell.nav.current || cell.nav.mesh == nil
	}
	if !c.saidNoRoom {
		c.saidNoRoom = true
		c.store.Report("the RAM budget has no room for the navigation meshes of the farther cells; raise --ram, or lower the radius")
	}
	return false
}

func (c *Scene) urgency(cell *Cell) float32 {
	x, z := c.corner(cell.key())
	half := c.world.CellSize / 2
	return c.streamer.Urgency([3]float64{x + half, c.ground.height(x+half, z+half), z + half}, half)
}

// neighbourLoading reports whether a mesh would soon have to be built again.
func (c *Scene) neighbourLoading(cell *Cell) bool {
	for i := range 9 {
		if x, z := cell.X+i%3-1, cell.Z+i/3-1; x >= 0 && z >= 0 {
			if state := c.streamer.State(c.Key(x, z)); state >= streamer.Decoding && state < streamer.Live {
				return true
			}
		}
	}
	return false
}

// retainNav keeps the heights and shapes of a cell that has a mesh, for actors to stand on and for its next change.
func (c *Scene) retainNav(cell *Cell) {
	if cell.nav.mesh == nil {
		cell.nav.current, c.pending = cell.nav.build != nil && cell.nav.current, true
		return
	}
	for _, model := range cell.nav.models {
		c.shapes.get(uint64(model.Number))
	}
	for a := range c.tilesUnder(cell) {
		c.ground.tiles.get(block.ID(a))
	}
}

func (c *Scene) dropNav(cell *Cell) {
	c.endBuild(cell)
	if cell.nav.mesh != nil {
		c.streamer.Return(cell.nav.mesh.Bytes())
	}
	cell.nav = cellNav{}
}
