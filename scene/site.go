package scene

import (
	"math"
	"slices"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/scene/internal/collide"
	"github.com/farfield/farfield/scene/internal/nav"
	"github.com/farfield/farfield/scene/internal/save"
	"github.com/farfield/farfield/streamer"
)

const (
	// maxSurveys bounds the meshes that are being built or wait for their heights and shapes. Other cells wait their turn.
	maxSurveys = 4
	// siteWeight ranks those heights and shapes below what is in view at the same distance.
	siteWeight = 0.25
	// navigationLinger is how many frames meshes outlast their last use.
	navigationLinger = 600
	// headroom is the bytes of the RAM budget that meshes leave to cells, edits and the ground under the player.
	headroom   = 2 << 20
	surveyCost = 40 * time.Microsecond // on the fixed clock
)

// navigation keeps a mesh for every live cell, but only while something finds its way by them: a flight needs none.
type navigation struct {
	mesher     streamer.Kind
	squares    nav.Grid
	navigating int64 // until this frame
	pending    bool  // some live cell's mesh is missing or in doubt
	tileLevel  int   // of the heights that meshes are built on
	surveys    []*survey
	building   handover[survey]
	scratch    []collide.Body
	route      *route
}

// A site is a cell's part in navigation.
type site struct {
	mesh    *nav.Mesh
	sum     uint64 // of the bodies that the mesh was built round
	current bool   // no object nearby has changed since the last survey began
	survey  *survey
	models  []uint32 // whose shapes the cell keeps loaded
}

// A survey is one building of a mesh. Once it is sent, only the worker touches its site and mesh.
type survey struct {
	cell *Cell
	sum  uint64
	sent bool
	nav.Site
	mesh *nav.Mesh
}

func (c *Scene) openNavigation() {
	w := c.world
	c.mesher, c.squares = c.streamer.Register("nav", (*mesher)(c)), nav.NewGrid(w.Size(), w.CellSize)
	for c.tileLevel < c.ground.top && min(w.Spacing[0], w.Spacing[1])*float64(int(1)<<c.tileLevel) < w.CellSize/512 {
		c.tileLevel++
	}
}

// Navigate has a navigation mesh kept for every live cell for the next seconds, and reports whether all are up to date.
// A walking player has the same effect.
func (c *Scene) Navigate() (ready bool) {
	if c.navigating <= c.frame {
		c.pending = true
	}
	c.awake, c.navigating = true, c.frame+navigationLinger
	return !c.pending
}

// doubtSites has a cell surveyed again, and its neighbours, into which its objects may reach. Only those whose bodies
// turn out to differ are built again.
func (c *Scene) doubtSites(cell *Cell) {
	if c.navigating == 0 {
		return
	}
	c.pending = true
	for i := range 9 {
		if near := c.liveCell(cell.X+i%3-1, cell.Z+i/3-1); near != nil {
			near.site.current = false
		}
	}
}

func (c *Scene) updateNavigation() {
	if c.player.Walking {
		c.Navigate()
	}
	if c.navigating == 0 {
		return
	}
	if c.frame >= c.navigating {
		c.navigating = 0
		c.dropRoute()
		for _, cell := range c.live {
			c.dropSite(cell)
		}
		return
	}
	if !c.pending {
		return
	}
	var next *Cell
	var most float32
	c.pending = len(c.surveys) > 0
	for _, cell := range c.live {
		if cell.site.current || cell.site.survey != nil {
			continue
		}
		c.pending = true
		if urgency := c.urgency(cell); urgency > most && len(c.surveys) < maxSurveys && !c.neighbourComing(cell) {
			next, most = cell, urgency
		}
	}
	if next != nil && (next.site.mesh != nil || c.roomForMesh()) {
		c.beginSurvey(next)
	}
	for _, s := range c.surveys {
		priority := siteWeight * c.urgency(s.cell)
		if s.sent = s.sent || c.supply(s, priority); s.sent {
			id := c.Key(s.X, s.Z).ID
			c.building.put(id, s)
			c.streamer.Want(c.mesher, streamer.Item{ID: id}, priority)
		}
	}
}

// roomForMesh reports whether the RAM budget can spare another mesh. If not, the cells that have none go without until
// keepSite has them tried again, and are to a search as if they were not loaded.
func (c *Scene) roomForMesh() bool {
	if c.streamer.Reserve(headroom) {
		c.streamer.Return(headroom)
		return true
	}
	for _, cell := range c.live {
		cell.site.current = cell.site.current || cell.site.mesh == nil
	}
	c.reportOnce(save.Key{X: -1}, "the RAM budget has no room for the navigation meshes of the farther cells; raise --ram, or lower the radius")
	return false
}

func (c *Scene) urgency(cell *Cell) float32 {
	x, z := c.corner(cell.key())
	half := c.world.CellSize / 2
	return c.streamer.Urgency([3]float64{x + half, c.ground.height(x+half, z+half), z + half}, half)
}

// neighbourComing reports whether a mesh would soon have to be built again.
func (c *Scene) neighbourComing(cell *Cell) bool {
	for i := range 9 {
		if x, z := cell.X+i%3-1, cell.Z+i/3-1; x >= 0 && z >= 0 {
			if state := c.streamer.State(c.Key(x, z)); state >= streamer.Decoding && state < streamer.Live {
				return true
			}
		}
	}
	return false
}

// beginSurvey copies the bodies that touch a cell, so that a worker can read them while the cells change.
func (c *Scene) beginSurvey(cell *Cell) {
	c.streamer.Charge(surveyCost)
	x, z := c.corner(cell.key())
	margin, size := c.squares.Margin()*math.Sqrt2, c.world.CellSize
	var sum uint64
	c.scratch, cell.site.current = c.scratch[:0], true
	c.within([2]float64{x - margin, z - margin}, [2]float64{x + size + margin, z + size + margin}, func(from *Cell, o *Object) {
		c.scratch = append(c.scratch, c.bodyOf(from, o))
		sum += mix(o.ID+uint64(o.Model)+uint64(from.X<<16+from.Z<<40), uint64(math.Float32bits(o.X+o.yaw))<<32|uint64(math.Float32bits(o.Z)))
	})
	if cell.site.mesh != nil && sum == cell.site.sum {
		return
	}
	s := &survey{cell: cell, sum: sum, Site: nav.Site{X: cell.X, Z: cell.Z, Water: c.ground.water, Bodies: slices.Clone(c.scratch)}}
	cell.site.survey, cell.site.models, c.surveys = s, cell.site.models[:0], append(c.surveys, s)
	for i := range s.Bodies { // the file has them in runs of one model
		if model := s.Bodies[i].Model; i == 0 || model != s.Bodies[i-1].Model && !slices.Contains(cell.site.models, model) {
			cell.site.models = append(cell.site.models, model)
		}
	}
}

// tilesOf returns the north-west and south-east tiles under a cell.
func (c *Scene) tilesOf(cell *Cell) (first, last assets.Address) {
	x, z := c.corner(cell.key())
	const inside = 1e-6 // tiles share their edges
	first, _, _ = c.ground.locate(c.tileLevel, x, z)
	last, _, _ = c.ground.locate(c.tileLevel, x+c.world.CellSize-inside, z+c.world.CellSize-inside)
	return first, last
}

// supply asks for a survey's shapes and heights, and hands them over once all are there.
func (c *Scene) supply(s *survey, priority float32) bool {
	all := true
	for _, model := range s.cell.site.models {
		all = c.shape(model, priority) != nil && all
	}
	first, last := c.tilesOf(s.cell)
	across := last.X - first.X + 1
	tileAt := func(i int) (*assets.Tile, bool) {
		return c.ground.tile(assets.Address{Table: assets.Tiles, Level: first.Level, X: first.X + i%across, Z: first.Z + i/across}, priority)
	}
	count := across * (last.Z - first.Z + 1)
	for i := range count {
		_, settled := tileAt(i)
		all = all && settled
	}
	if !all {
		return false
	}
	for i := range s.Bodies {
		s.Bodies[i].Shape = c.shape(s.Bodies[i].Model, priority)
	}
	tiles := make([]*assets.Tile, count)
	for i := range tiles {
		tiles[i], _ = tileAt(i)
	}
	perMetre := [2]float64{1 / c.world.Spacing[0] / float64(int(1)<<first.Level), 1 / c.world.Spacing[1] / float64(int(1)<<first.Level)}
	s.Height = func(x, z float64) float64 {
		x, z = x*perMetre[0]-float64(first.X*assets.TileQuads), z*perMetre[1]-float64(first.Z*assets.TileQuads)
		column, row := min(int(x)/assets.TileQuads, across-1), min(int(z)/assets.TileQuads, last.Z-first.Z)
		if t := tiles[row*across+column]; t != nil {
			return t.Height(x-float64(column*assets.TileQuads), z-float64(row*assets.TileQuads))
		}
		return math.NaN() // damaged ground is not walked on
	}
	return true
}

// keepSite keeps the heights and shapes of a cell that has a mesh, for roamers to stand on and for its next change.
func (c *Scene) keepSite(cell *Cell) {
	if cell.site.mesh == nil {
		cell.site.current, c.pending = cell.site.survey != nil && cell.site.current, true
		return
	}
	for _, model := range cell.site.models {
		c.shapes.get(uint64(model))
	}
	first, last := c.tilesOf(cell)
	for a := first; a.Z <= last.Z; a.Z++ {
		for a.X = first.X; a.X <= last.X; a.X++ {
			c.ground.tiles.get(block.ID(a))
		}
	}
}

func (c *Scene) dropSite(cell *Cell) {
	c.endSurvey(cell)
	if cell.site.mesh != nil {
		c.streamer.Return(cell.site.mesh.Bytes())
	}
	cell.site = site{}
}

// endSurvey also has the streamer forget it. To the streamer a survey is an errand, and the cell owns what comes of it.
func (c *Scene) endSurvey(cell *Cell) {
	if s := cell.site.survey; s != nil {
		id := c.Key(cell.X, cell.Z).ID
		c.building.put(id, nil)
		c.streamer.Forget(streamer.Key{Kind: c.mesher, ID: id})
		cell.site.survey, c.surveys = nil, slices.DeleteFunc(c.surveys, func(other *survey) bool { return other == s })
	}
}
