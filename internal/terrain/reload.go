package terrain

import (
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/streamer"
)

// Compare implements block.Reloader.
func (c *Cache) Compare(changes *block.Changes, id uint64) (streamer.Item, streamer.Change) {
	return changes.Item(id, block.TileItem)
}
