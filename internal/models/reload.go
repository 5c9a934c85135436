package models

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/streamer"
)

// In a new version of the world the catalog and the cells' copies are made afresh, since they come from RAM. Only pages of clusters cost
// a read. Their ids do not depend on slots, so those that are unchanged stay.

// Reload forgets every model's slot. The programs' models must be added again in their order, and Drawer.Resize and a new Selector must
// follow. The copies of the cells must be released before the next selection.
func (c *Cache) Reload(w *assets.World) {
	c.reset(w)
	c.feedback, c.reports = c.feedback[:0], c.reports[:0]
}

// RequestCells asks for the copies of all live cells, and reports whether each has arrived.
func (c *Cache) RequestCells() (done bool) {
	done = true
	for _, cell := range c.cells.scene.Live() {
		for range cell.Objects() {
			if key := c.cells.Key(uint64(cell.Version)); !c.cells.Has(key.ID) {
				c.pages.ctx.Streamer.Want(key.Kind, streamer.Item{ID: key.ID}, cellPriority)
				done = false
			}
			break
		}
	}
	return done
}

// Compare implements block.Reloader. It follows Cache.Reload.
func (c *pageCache) Compare(changes *block.Changes, id uint64) (streamer.Item, streamer.Change) {
	number, page := splitPageID(id)
	if number >= assets.MaxModels {
		return streamer.Item{}, streamer.Unchanged
	}
	before, after := changes.Models(number)
	old, now := pageIn(changes, changes.Before, before, page), pageIn(changes, changes.After, after, page)
	change := block.Between(old.Block, now.Block)
	// Only the page of a model that has a slot can be decoded.
	if _, hasSlot := c.catalog.slots[number]; after == nil || now.Size == 0 || change == streamer.Changed && !hasSlot {
		return streamer.Item{}, streamer.Removed
	}
	return (&model{Model: after}).item(page, &now), change
}

// pageIn returns one of a model's pages, or the zero value if there is no such page or it cannot be found.
func pageIn(changes *block.Changes, w *assets.World, m *assets.Model, page int) assets.MeshPage {
	switch {
	case m == nil || page >= m.PageCount():
		return assets.MeshPage{}
	case page < len(m.Pages):
		return m.Pages[page]
	}
	i, place := assets.PageListOf(page)
	return block.Entry(changes, w, m.PageLists[i], place, func(raw []byte) ([]assets.MeshPage, error) {
		list := new(pageList)
		return list[:], w.DecodePageList(list, raw)
	})
}
