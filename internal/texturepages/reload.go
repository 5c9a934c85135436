package texturepages

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/streamer"
)

// Reload follows a new version of the world, and evicts the pages that differ. Unless the textures have the same layout as before, there
// must be none of a program's own, and the page tables are made afresh as by Add. No frame and no selection may be under way.
func (c *Cache) Reload(changes *block.Changes, sameLayout bool) error {
	for f := range c.atlases {
		c.evictAll(assets.TextureFormat(f), func(p pageID) bool { return !sameLayout || !unchanged(changes, p) })
	}
	world := c.ctx.World.Textures
	if !sameLayout {
		c.textures = nil
		clear(c.sizes.pages[:])
		return c.Add(0, world, nil)
	}
	for i := range min(len(world), len(c.textures)) {
		c.textures[i].Texture = &world[i]
	}
	return nil
}

// Compare implements block.Reloader. Reload has evicted the pages that differ, so only the victim cache has any of those.
func (c *client) Compare(changes *block.Changes, id uint64) (streamer.Item, streamer.Change) {
	if unchanged(changes, pageID(id)) {
		return streamer.Item{}, streamer.Unchanged
	}
	return streamer.Item{}, streamer.Removed
}

func unchanged(changes *block.Changes, p pageID) bool {
	if p.texture() >= len(changes.Before.Textures) { // it is a program's
		return true
	} else if p.texture() >= len(changes.After.Textures) {
		return false
	}
	before, after := &changes.Before.Textures[p.texture()], &changes.After.Textures[p.texture()]
	if before.Format != after.Format || before.Paged != after.Paged {
		return false
	}
	find := func(w *assets.World, t *assets.Texture) assets.Block {
		part := p.number() / assets.PagesPerIndexBlock
		return block.Entry(changes, w, t.PageIndex[part], p.number()%assets.PagesPerIndexBlock, func(raw []byte) ([]assets.Block, error) {
			blocks := make([]assets.Block, t.Paged.IndexEntries(part))
			return blocks, w.DecodePageIndex(blocks, raw, t.Format)
		})
	}
	now := find(changes.After, after)
	return now.Size > 0 && now.Same(find(changes.Before, before))
}
