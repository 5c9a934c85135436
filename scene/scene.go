package scene

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/scene/internal/collide"
	"github.com/farfield/farfield/scene/internal/save"
	"github.com/farfield/farfield/streamer"
)

// ErrLoading says that a call needs something that is on its way. It has changed nothing: repeat it in the next frame.
var ErrLoading = errors.New("that place has not loaded yet")

const (
	// cellWeight ranks a cell against other data of the same urgency. It is high because a cell's meshes and textures
	// cannot even be requested until it is there.
	cellWeight = 4

	// retainFrames is how many frames something stays in RAM after its last use.
	retainFrames = 64
)

// A Scene holds the cells round the streamer's sources. It belongs to the main loop.
type Scene struct {
	world    *assets.World
	streamer *streamer.Streamer
	index    *block.Index
	kind     streamer.Kind
	grid     *streamer.Grid
	frame    int64
	resident []model // the world's; only Reload changes it, so workers may read it

	cells      map[uint64]*Cell // from the first step of integration to the last of unloading
	live       []*Cell
	versions   uint32
	spareCells []*Cell
	spare      []*chunk
	arrivals   mailbox[arrival]
	gatherings map[uint64]*gathering
	gathered   mailbox[gathering] // those that are complete

	loadEmpty   bool  // also load the cells that the file has nothing for, since something may be placed or walk there
	neededUntil int64 // the frame until which cells are loaded although none is drawn
	bare        bool  // the last frame loaded no cells
	pins        []pin

	ground ground
	solids
	navigation
	saving
	far       map[square]uint32
	farShared bool // a ChangeVersions refers to far, so it is copied before it is changed

	reaches      assets.Reaches // that the index does not have; replaced and never changed
	reachUnknown bool           // reachOf has lacked a part of the index
	migrating    *migration
	outdated     map[save.Key]bool // the cells that the last Reload found to differ in more than their blocks

	obstacles collide.Obstacles // that a walker may touch
	actors    []Actor
}

// New returns a scene with no cell live, whose changes last as long as it does. It reads the coarsest heights.
func New(w *assets.World, s *streamer.Streamer, index *block.Index) *Scene {
	c := &Scene{saving: saving{store: save.InMemory(), cookedOut: map[uint64]bool{}}}
	c.open(w, s, index)
	return c
}

func (c *Scene) open(w *assets.World, s *streamer.Streamer, index *block.Index) {
	c.world, c.streamer, c.index = w, s, index
	c.cells, c.gatherings, c.far, c.reaches = make(map[uint64]*Cell, 256), map[uint64]*gathering{}, map[square]uint32{}, w.Reaches()
	c.kind = s.Register("cell", (*loader)(c))
	columns, rows := w.Grid(assets.Cells, 0)
	c.grid = streamer.NewGrid(s, streamer.GridOptions{
		Kind: c.kind, CellSize: w.CellSize, Columns: columns, Rows: rows, Weight: cellWeight, Locate: c.locate,
		Reach: c.reachOf,
	})
	c.ground.open(c)
	c.openSolids()
	c.openNavigation()
	c.readWorld()
}

// readWorld takes from the world what is always at hand.
func (c *Scene) readWorld() {
	c.resident = make([]model, len(c.world.Models))
	for i := range c.resident {
		c.resident[i] = newModel(&c.world.Models[i])
	}
	c.ground.readCoarsest()
}

func cellAt(x, z int) assets.Address { return assets.Address{Table: assets.Cells, X: x, Z: z} }

func (c *Scene) locate(x, z int, priority float32) (streamer.Item, streamer.Presence) {
	entry, known := c.index.Locate(cellAt(x, z), priority)
	switch {
	case !known && c.index.Err(cellAt(x, z)) != nil:
		return streamer.Item{}, streamer.Empty // nothing more will come
	case !known:
		return streamer.Item{}, streamer.Unknown
	case entry.Size == 0 && !c.loadEmpty && !c.store.Has(save.Key{X: x, Z: z}):
		return streamer.Item{}, streamer.Empty
	}
	id := block.ID(cellAt(x, z))
	if g := c.gatherings[id]; g != nil && !c.gather(id, g, priority) {
		if c.recordsErr(id) != nil {
			return streamer.Item{}, streamer.Empty
		}
		return streamer.Item{}, streamer.Unknown
	}
	return cellItem(id, entry.Block), streamer.Present
}

// Update requests the cells within each source's radius and those whose objects reach into it, and evicts those more than margin metres beyond it.
// Call it once a frame, between the streamer's Begin and Run.
func (c *Scene) Update(margin float64) {
	c.bare = false
	c.grid.SetMargin(margin)
	c.grid.Update()
	c.updateNavigation()
	c.endFrame()
}

// UpdateBare is Update for a frame that shows no objects. It loads cells only while a walk or an edit needs them.
func (c *Scene) UpdateBare(margin float64) {
	if c.frame < c.neededUntil {
		c.Update(margin)
	} else {
		c.bare = true
		c.endFrame()
	}
}

// endFrame stages the frame's edits, and now and then evicts what has not been used lately.
func (c *Scene) endFrame() {
	if c.unstaged {
		c.stage()
	}
	c.frame++
	if c.frame%retainFrames != 0 {
		return
	}
	for _, cell := range c.live {
		c.retainNav(cell)
	}
	c.ground.tiles.evictUnused()
	c.evictUnusedSolids()
	c.evictUnusedGatherings()
	c.arrivals.evictUnused(func(id uint64) bool { return c.streamer.State(streamer.Key{Kind: c.kind, ID: id}) == streamer.Absent })
	c.pins = slices.DeleteFunc(c.pins, func(p pin) bool { return p.until < c.frame && c.streamer.RemoveSource(p.source) })
}

// Ready reports whether all cells within a source's radius are there. To preload a place, add a source and wait for this.
func (c *Scene) Ready(source streamer.SourceID) bool {
	c.reachUnknown = false
	return c.grid.Ready(source) && !c.reachUnknown
}

// Outage returns an error while something that is wanted waits for a world file that has been cut short or a server that
// is away. Whoever waits for the scene should give up when this lasts.
func (c *Scene) Outage() error { return c.streamer.Outage() }

// Damage returns why a cell within a radius of a point has failed to load, or nil if none has.
func (c *Scene) Damage(x, z, radius float64) (err error) {
	if c.streamer.Losses().Now == nil {
		return nil
	}
	first, last, size := c.keyAt(x-radius, z-radius), c.keyAt(x+radius, z+radius), c.world.CellSize
	for key := first; key.Z <= last.Z; key.Z++ {
		for key.X = first.X; key.X <= last.X; key.X++ {
			west, north := c.corner(key)
			if err := c.cellErr(key); err != nil && math.Hypot(max(west-x, x-west-size, 0), max(north-z, z-north-size, 0)) <= radius {
				return err
			}
		}
	}
	c.grid.Reaching(mgl64.Vec3{x, 0, z}, radius, func(x, z int) { err = cmp.Or(err, c.cellErr(save.Key{X: x, Z: z})) })
	return err
}

// cellErr returns why a cell cannot be loaded, or nil if it has not failed.
func (c *Scene) cellErr(key save.Key) error {
	if err := c.streamer.Err(c.Key(key.X, key.Z)); err != nil {
		return err
	}
	if c.liveCell(key.X, key.Z) != nil {
		return nil
	}
	return cmp.Or(c.index.Err(cellAt(key.X, key.Z)), c.recordsErr(block.ID(cellAt(key.X, key.Z))))
}

// Live returns the live cells, row by row. The slice is valid until the streamer's next Begin or Run.
func (c *Scene) Live() []*Cell { return c.live }

// Key returns the streamer's name for a cell.
func (c *Scene) Key(x, z int) streamer.Key {
	return streamer.Key{Kind: c.kind, ID: block.ID(cellAt(x, z))}
}

// keyAt returns the cell that holds a point, or the nearest.
func (c *Scene) keyAt(x, z float64) save.Key {
	columns, rows := c.world.Grid(assets.Cells, 0)
	along := func(metres float64, cells int) int {
		return int(max(min(metres/c.world.CellSize, float64(cells-1)), 0))
	}
	return save.Key{X: along(x, columns), Z: along(z, rows)}
}

func (c *Scene) inside(x, z float64) bool {
	size := c.world.Size()
	return x >= 0 && z >= 0 && x <= size[0] && z <= size[1]
}

// liveCell returns a cell if it is live, or nil.
func (c *Scene) liveCell(x, z int) *Cell {
	if x < 0 || z < 0 {
		return nil
	}
	if cell := c.cells[block.ID(cellAt(x, z))]; cell != nil && cell.live {
		return cell
	}
	return nil
}

// liveCellAt returns the cell that holds a point, if the point is in the world and the cell is live, or nil.
func (c *Scene) liveCellAt(x, z float64) *Cell {
	if !c.inside(x, z) {
		return nil
	}
	key := c.keyAt(x, z)
	return c.liveCell(key.X, key.Z)
}
