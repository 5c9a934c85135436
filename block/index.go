package block

import (
	"fmt"
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/streamer/residency"
)

const (
	indexPageBytes = int64(unsafe.Sizeof(assets.IndexPage{}))
	// indexBytes is enough for four pages on every level of every table, twice over.
	indexBytes = 256 * indexPageBytes

	// IndexPriorityFactor is how much more an index page matters than a block that waits for it. Many blocks wait, and each has a read
	// of its own still to come.
	IndexPriorityFactor = 4
)

// An Index locates blocks without ever waiting. The pages of the world's index are streamed like the blocks that they locate,
// so that neither start-up nor memory grows with the world. So are the records of its models.
type Index struct {
	pages   indexPages
	records modelRecords
}

// indexPages is the streamer's client.
type indexPages struct {
	residency.Cache[assets.IndexPage]
	world    *assets.World
	streamer *streamer.Streamer
}

// NewIndex returns an index that holds nothing yet.
func NewIndex(w *assets.World, s *streamer.Streamer) *Index {
	x := &Index{pages: indexPages{world: w, streamer: s}}
	x.pages.Open(s, "index", &x.pages, func(*residency.Entry[assets.IndexPage]) { s.Return(indexPageBytes) })
	x.records.open(w, s)
	return x
}

// Locate returns a block's entry if its index page is resident. If not, it asks for the page, unless priority is 0.
func (x *Index) Locate(a assets.Address, priority float32) (assets.Entry, bool) {
	if hasNoPage(x.pages.world, a) {
		return assets.Entry{}, true
	}
	key := x.Key(a)
	if page := x.pages.Use(key.ID); page != nil {
		return entryIn(page, a), true
	}
	if priority > 0 {
		x.pages.streamer.Want(key.Kind, indexItem(x.pages.world, a), IndexPriorityFactor*priority)
	}
	return assets.Entry{}, false
}

// Reach is assets.Reaches.Of for the world's tree, if that part of it is resident. If not, it asks for it. A damaged part is known to be 0.
func (x *Index) Reach(level, column, row int, priority float32) (metres float32, known bool) {
	if x.pages.world.ReachPage(level, column, row) == (assets.Block{}) {
		return 0, true
	}
	a := assets.Address{Table: assets.ReachTable, Level: level, X: column, Z: row}
	e, known := x.Locate(a, priority)
	return e.High, known || x.Err(a) != nil
}

// Key returns the streamer's name for the index page that locates a block.
func (x *Index) Key(a assets.Address) streamer.Key { return x.pages.Key(ID(pageOf(a))) }

// Err returns why the index page that locates a block has failed to load, or nil if it has not.
func (x *Index) Err(a assets.Address) error { return x.pages.Err(ID(pageOf(a))) }

// An IndexSnapshot is an Index for selection, which must have no side effects. See package residency.
type IndexSnapshot struct {
	world *assets.World
	pages *residency.Snapshot[assets.IndexPage]
}

// Snapshot returns the pages that are resident now. It replaces the last snapshot.
func (x *Index) Snapshot() IndexSnapshot { return IndexSnapshot{x.pages.world, x.pages.Snapshot()} }

// Locate is Index.Locate, but writes its request to a list.
func (s IndexSnapshot) Locate(r *residency.Requests, a assets.Address, priority float32) (assets.Entry, bool) {
	if hasNoPage(s.world, a) {
		return assets.Entry{}, true
	}
	if page := s.pages.Use(r, ID(pageOf(a))); page != nil {
		return entryIn(page, a), true
	}
	if priority > 0 {
		s.pages.Want(r, indexItem(s.world, a), IndexPriorityFactor*priority)
	}
	return assets.Entry{}, false
}

// Reach is Index.Reach, but writes its request to a list.
func (s IndexSnapshot) Reach(r *residency.Requests, level, column, row int, priority float32) (metres float32, known bool) {
	if s.world.ReachPage(level, column, row) == (assets.Block{}) {
		return 0, true
	}
	a := assets.Address{Table: assets.ReachTable, Level: level, X: column, Z: row}
	e, known := s.Locate(r, a, priority)
	return e.High, known || s.pages.Unavailable(ID(pageOf(a)))
}

// hasNoPage reports whether an address is on a fine level of the terrain, in a place where the index leaves that out.
func hasNoPage(w *assets.World, a assets.Address) bool {
	return a.Level < 0 && w.IndexBlock(pageOf(a)) == assets.Block{}
}

func pageOf(a assets.Address) assets.Address {
	a.X, a.Z = a.X/assets.IndexSide, a.Z/assets.IndexSide
	return a
}

func entryIn(page *assets.IndexPage, a assets.Address) assets.Entry {
	return page[a.Z%assets.IndexSide*assets.IndexSide+a.X%assets.IndexSide]
}

func indexItem(w *assets.World, a assets.Address) streamer.Item {
	page := pageOf(a)
	return indexItemOf(ID(page), w.IndexBlock(page))
}

func indexItemOf(id uint64, b assets.Block) streamer.Item {
	it := ItemOf[assets.IndexPage](id, b, 1)
	it.Quick = true
	return it
}

func (p *indexPages) Decode(it streamer.Item, stored, out []byte) error {
	raw, err := Unpack(it, stored, out)
	if err != nil {
		return err
	}
	return p.world.DecodeIndex(&As[assets.IndexPage](it, out)[0], raw)
}

func (p *indexPages) Integrate(it streamer.Item, data []byte, _ int) streamer.Step {
	e := p.AddInRAM(it.ID, indexPageBytes, indexBytes)
	if e == nil {
		return streamer.Step{Status: streamer.NoRoom}
	}
	e.Value = As[assets.IndexPage](it, data)[0]
	return streamer.Step{Status: streamer.Finished, Cost: Cost(int(indexPageBytes))}
}

func (p *indexPages) Describe(id uint64) string { return fmt.Sprintf("index of %v", Address(id)) }
