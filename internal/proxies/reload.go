package proxies

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/proxy"
	"github.com/farfield/farfield/streamer"
)

// Reload follows a new version of the world. The GPU must be idle.
func (c *Cache) Reload(b *feature.Builder, changes *block.Changes) {
	*c.builder = *proxy.NewBuilder(b.World)
	resized := changes.Before.ImpostorCount != b.World.ImpostorCount
	if resized {
		c.impostors.makeImage(b)
	}
	c.impostors.Reload(b.World.Impostors, resized)

	// A proxy's mesh is built from its block and from the resident models' records. It never shows a batch.
	c.modelsChanged = false
	for i := range min(len(changes.Before.Models), len(b.World.Models)) {
		before, after := changes.Before.Models[i], b.World.Models[i]
		before.Geometry, before.Materials, before.Batched = assets.Geometry{}, nil, false
		after.Geometry, after.Materials, after.Batched = assets.Geometry{}, nil, false
		c.modelsChanged = c.modelsChanged || !before.IsBatch && !after.IsBatch && !assets.SameContent(before, after)
	}
}

// Compare implements block.Reloader. It follows Reload.
func (c *Cache) Compare(changes *block.Changes, id uint64) (streamer.Item, streamer.Change) {
	a, _ := splitID(id)
	b, change := changes.Block(a)
	if change == streamer.Unchanged && c.modelsChanged {
		change = streamer.Changed
	}
	return itemOf(c.builder, id, b), change
}

// Reload has every node look itself up again. The tree stays, and so each node goes on showing what it did.
func (s *Selector) Reload(c *Cache, changes *block.Changes) {
	var visit func(n *node)
	visit = func(n *node) {
		n.Proxy.known = false
		if before, after, _ := changes.Entries(addressOf(n, assets.Proxies)); c.modelsChanged || !assets.SameContent(before, after) {
			n.Proxy.measured, n.Reach = measurement{}, 0
		}
		for q := 0; n.Children != nil && q < len(n.Children); q++ {
			visit(&n.Children[q])
		}
	}
	visit(&s.tree.Root)
	s.lastFrame = -1 // so that all are planned at once
}
