package block

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/streamer"
)

// Changes tell how a new version of a world differs from the one before. They read only those parts of the two indexes that they are
// asked about, so the work follows what is resident and not the size of the world. They wait for the drive.
type Changes struct {
	Before, After *assets.World

	before, after map[assets.Address]*assets.IndexPage // nil for one that cannot be read
	lists         map[versionedBlock]any               // see Entry
}

type versionedBlock struct {
	world *assets.World
	assets.Block
}

// A Reloader is a streamer's client that can tell which of its items differ in a new version of the world. All the items of any other
// client are released, which is as correct and only costs their reads.
type Reloader interface {
	// Compare says what has become of an item, which may be live or in the victim cache. It changes nothing.
	Compare(changes *Changes, id uint64) (streamer.Item, streamer.Change)
}

// NewChanges compares two worlds, which must stay open and unchanged meanwhile.
func NewChanges(before, after *assets.World) *Changes {
	return &Changes{
		Before: before, After: after, lists: map[versionedBlock]any{},
		before: map[assets.Address]*assets.IndexPage{}, after: map[assets.Address]*assets.IndexPage{},
	}
}

// Of says what has become of an item of some client.
func (c *Changes) Of(client streamer.Client, id uint64) (streamer.Item, streamer.Change) {
	if r, ok := client.(Reloader); ok {
		return r.Compare(c, id)
	}
	return streamer.Item{}, streamer.Removed
}

// Between says what has become of a block, given its two versions.
func Between(before, after assets.Block) streamer.Change {
	switch {
	case before.Same(after):
		return streamer.Unchanged
	case after == assets.Block{}:
		return streamer.Removed
	}
	return streamer.Changed
}

// Entries returns the two entries of a block in an indexed table, and whether both could be read.
func (c *Changes) Entries(a assets.Address) (before, after assets.Entry, known bool) {
	old, now := indexPage(c.Before, c.before, pageOf(a)), indexPage(c.After, c.after, pageOf(a))
	if old == nil || now == nil {
		return before, after, false
	}
	return entryIn(old, a), entryIn(now, a), true
}

func indexPage(w *assets.World, read map[assets.Address]*assets.IndexPage, a assets.Address) *assets.IndexPage {
	page, known := read[a]
	if known {
		return page
	}
	page = new(assets.IndexPage)
	if raw, err := w.Read(w.IndexBlock(a)); err != nil || raw != nil && w.DecodeIndex(page, raw) != nil {
		page = nil
	}
	read[a] = page
	return page
}

// Block returns the new version of a block in an indexed table, and what has become of it.
func (c *Changes) Block(a assets.Address) (assets.Block, streamer.Change) {
	before, after, known := c.Entries(a)
	if !known {
		return assets.Block{}, streamer.Removed // streaming reports the damage
	}
	return after.Block, Between(before.Block, after.Block)
}

// Item is Compare for a client whose ids come from ID. describe is how it makes an item, such as TileItem.
func (c *Changes) Item(id uint64, describe func(id uint64, b assets.Block) streamer.Item) (streamer.Item, streamer.Change) {
	b, change := c.Block(Address(id))
	return describe(id, b), change
}

// Entry returns one entry of a list that is a block of either world, or the zero value if that cannot be read. Each list is decoded once.
func Entry[T any](c *Changes, w *assets.World, b assets.Block, i int, decode func(raw []byte) ([]T, error)) (entry T) {
	list, known := c.lists[versionedBlock{w, b}].([]T)
	if !known {
		raw, err := w.Read(b)
		if err == nil {
			list, err = decode(raw)
		}
		if err != nil {
			list = nil
		}
		c.lists[versionedBlock{w, b}] = list
	}
	if i < len(list) {
		entry = list[i]
	}
	return entry
}

// Models returns the two models that have a number. Either is nil if its world has none, or cannot read it.
func (c *Changes) Models(number uint32) (before, after *assets.Model) {
	before, _ = c.Before.ReadModel(number)
	after, _ = c.After.ReadModel(number)
	return before, after
}

// Compare implements Reloader. An index page holds offsets, so it changes far more often than the blocks that it locates.
func (p *indexPages) Compare(c *Changes, id uint64) (streamer.Item, streamer.Change) {
	before, after := c.Before.IndexBlock(Address(id)), c.After.IndexBlock(Address(id))
	return indexItemOf(id, after), Between(before, after)
}
