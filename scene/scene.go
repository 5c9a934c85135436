package scene

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/streamer"
)

// An Index locates blocks. If the answer is not at hand it asks for it with the given priority, unless that is 0.
type Index interface {
	Locate(a assets.Address, priority float32) (assets.Entry, bool)
}

// cellWeight ranks a cell against other data of the same urgency. It is high because a cell's meshes and textures
// cannot even be asked for until it is there.
const cellWeight = 4

// A Scene keeps the cells round the streamer's sources live. It belongs to the main loop.
type Scene struct {
	world    *assets.World
	streamer *streamer.Streamer
	index    Index
	kind     streamer.Kind
	grid     *streamer.Grid
	spheres  []sphere // by model

	cells      map[uint64]*Cell // from the first step of integration to the last of unloading
	live       []*Cell
	versions   uint32
	spareCells []*Cell
	spare      []*chunk
}

// New returns a scene with no cell live.
func New(w *assets.World, s *streamer.Streamer, index Index) *Scene {
	c := &Scene{world: w, streamer: s, index: index, cells: make(map[uint64]*Cell, 256)}
	for i := range w.Models {
		c.spheres = append(c.spheres, sphereOf(&w.Models[i]))
	}
	c.kind = s.Register("cell", (*loader)(c))
	columns, rows := w.Grid(assets.Cells, 0)
	c.grid = streamer.NewGrid(s, streamer.GridOptions{
		Kind: c.kind, CellSize: w.CellSize, Columns: columns, Rows: rows, Weight: cellWeight, Locate: c.locate,
	})
	return c
}

func cellAt(x, z int) assets.Address { return assets.Address{Table: assets.Cells, X: x, Z: z} }

func (c *Scene) locate(x, z int, priority float32) (streamer.Item, streamer.Presence) {
	entry, known := c.index.Locate(cellAt(x, z), priority)
	switch {
	case !known:
		return streamer.Item{}, streamer.Unknown
	case entry.Size == 0:
		return streamer.Item{}, streamer.Empty
	}
	return block.ItemOf[assets.Object](block.ID(cellAt(x, z)), entry.Block, assets.CellObjects(int(entry.Size))), streamer.Present
}

// Update asks for the cells within each source's radius, and evicts those more than margin metres beyond it.
// Call it once a frame, between the streamer's Begin and Run.
func (c *Scene) Update(margin float64) {
	c.grid.SetMargin(margin)
	c.grid.Update()
}

// Ready reports whether all cells within a source's radius are there. To preload a place, add a source and wait for this.
func (c *Scene) Ready(source streamer.SourceID) bool { return c.grid.Ready(source) }

// Live returns the live cells, row by row. The slice is valid until the streamer's next Begin or Run.
func (c *Scene) Live() []*Cell { return c.live }

// Key returns the streamer's name for a cell.
func (c *Scene) Key(x, z int) streamer.Key {
	return streamer.Key{Kind: c.kind, ID: block.ID(cellAt(x, z))}
}
