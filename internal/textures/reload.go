package textures

import (
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/streamer"
)

// SameLayout reports whether two worlds' textures have the same numbers, formats and pages. If not, Reload needs a cache without any of a
// program's own, since those are numbered after the world's.
func SameLayout(a, b *assets.World) bool {
	return slices.EqualFunc(a.Textures, b.Textures, func(a, b assets.Texture) bool { return a.Format == b.Format && a.Paged == b.Paged })
}

func unchanged(changes *block.Changes, texture int) bool {
	if texture >= len(changes.Before.Textures) { // it is a program's
		return true
	} else if texture >= len(changes.After.Textures) {
		return false
	}
	before, after := &changes.Before.Textures[texture], &changes.After.Textures[texture]
	return before.Format == after.Format && assets.SameContent(before.Mips, after.Mips)
}

// Reload follows a new version of the world. A texture that differs starts again from its tail. The GPU must be idle.
func (c *Cache) Reload(b *feature.Builder, changes *block.Changes) {
	world, moved := b.World.Textures, !SameLayout(changes.Before, b.World)
	for i := range changes.Before.Textures {
		if c.classes[i] > 0 && !unchanged(changes, i) {
			c.copyTo(i, 0, nil)
		}
	}
	if moved {
		c.moveTails(b)
	}
	for i := 0; i < len(world) && b.Err == nil; i++ {
		c.describe(i, &world[i], nil)
	}
	c.tails.Reload(b.World.Tails, moved)
	c.version++
}

// moveTails lays the tails out afresh in new images, and leaves the cache with as many textures as the world has.
func (c *Cache) moveTails(b *feature.Builder) {
	for i := range c.textures {
		b.Uploads.Destroy(c.textures[i].tail.image)
		if c.classes[i] == 0 {
			c.images.release(c.textures[i].image)
		}
	}
	c.tails.byBlob = nil
	clear(c.tails.next[:])
	all := c.tails.placeAll(b)
	n := min(len(all), len(c.textures))
	c.textures, c.classes, c.topClasses, c.firstPools = c.textures[:n], c.classes[:n], c.topClasses[:n], c.firstPools[:n]
	for i, where := range all {
		if i >= n {
			c.add(&b.World.Textures[i], nil, where)
			continue
		}
		c.textures[i].tail = where
		if c.classes[i] == 0 {
			c.textures[i].image = c.images.acquire(where.image)
		}
	}
}

// Compare implements block.Reloader. Reload has evicted the mips of the textures that differ, so only the victim cache has any of those.
func (c *Cache) Compare(changes *block.Changes, id uint64) (streamer.Item, streamer.Change) {
	if unchanged(changes, block.Address(id).X) {
		return streamer.Item{}, streamer.Unchanged
	}
	return streamer.Item{}, streamer.Removed
}

// Reload forgets the textures that a cache no longer has.
func (s *Selector) Reload(c *Cache) {
	s.states = s.states[:min(len(s.states), len(c.textures))]
	s.active = slices.DeleteFunc(s.active, func(i int) bool { return i >= len(s.states) })
}
