package scene

import (
	"fmt"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/scene/internal/identity"
	"github.com/farfield/farfield/scene/internal/save"
	"github.com/farfield/farfield/streamer"
)

// A new version of the world is to the save what a new cook is at the start: see migrate.go. The live cells that come out of that as they
// were stay, and the streamer loads the others again.

// Reload follows a new version of the world, which has taken the place of the old one in the *assets.World that the scene was made with.
// Save must have come before that, and no worker may be running. The engine calls it; programs call the engine's Reload.
func (c *Scene) Reload(changes *block.Changes) {
	c.reloads++
	c.dropRoute()
	for _, cell := range c.live {
		c.dropNav(cell)
	}
	c.pending = true
	for id := range c.gatherings {
		c.endGathering(id)
	}
	c.readWorld()
	c.grid.Refresh()

	oldKeys, before := c.records()
	c.followWorld()
	newKeys, after := c.records()
	c.outdated = map[save.Key]bool{}
	for _, key := range slices.Concat(oldKeys, newKeys) {
		if !slices.Equal(before[key].Changes, after[key].Changes) || c.far[square{0, int32(key.X), int32(key.Z)}] == 0 && len(after[key].Changes) > 0 {
			c.bumpFarVersion(key)
			c.outdated[key] = true
		}
		// An actor refers to a model of the old world. A changed object names its model, which the new world may have gained.
		if len(before[key].Actors)+len(after[key].Actors) > 0 || changes.Before.ModelCount() != c.world.ModelCount() {
			c.outdated[key] = true
		}
	}
	for _, cell := range c.live {
		if !c.refreshModels(changes, cell) {
			c.outdated[cell.key()] = true
		}
	}
}

// Reopen starts the scene afresh on another streamer, with the same save. Save must have come before the old streamer's Close, and
// Reload must follow.
func (c *Scene) Reopen(w *assets.World, s *streamer.Streamer, index *block.Index) {
	*c = Scene{saving: c.saving, versions: c.versions}
	c.open(w, s, index)
}

// followWorld migrates the save that is in use to a new version of its world.
func (c *Scene) followWorld() {
	saved := c.store.World()
	if c.store.Durable() && saved.ID != "" && c.world.ID != "" && saved.ID != c.world.ID {
		err := c.store.Close()
		c.store = save.InMemory()
		c.store.Report(fmt.Sprintf("the world's id is now %q, so the save of %q is closed as it is, and nothing more is kept; start again for a new one", c.world.ID, saved.ID))
		if err != nil {
			c.store.Report(err.Error())
		}
		saved = save.World{}
	}
	detached := saved.Detached.Len()
	fingerprint, err := identity.Of(c.world)
	if err == nil {
		err = c.migrateTo(&saved, fingerprint)
	}
	if err != nil { // the next start tries again
		c.store.Report(fmt.Sprintf("the saved changes could not be fitted to the new world: %v", err))
	} else if saved.Detached.Len() > detached {
		c.reportDetached(&saved)
	}
	c.takeUpWorldRecord()
}

// records returns the cells that have a record, and those records that can be read.
func (c *Scene) records() ([]save.Key, map[save.Key]save.Record) {
	keys, records := c.store.Keys(func(save.Key) bool { return true }), map[save.Key]save.Record{}
	for _, key := range keys {
		records[key], _ = c.store.Get(key) // the migration reports the failure
	}
	return keys, records
}

// refreshModels gives a live cell the new world's records of its models. It reports false if one of them differs in what the cell has
// worked out from it.
func (c *Scene) refreshModels(changes *block.Changes, cell *Cell) bool {
	last := -1
	for run := range cell.Objects() {
		for i := range run {
			if int(run[i].Model) == last {
				continue
			}
			last = int(run[i].Model)
			before, after := changes.Models(run[i].Model)
			if before == nil || after == nil || before.Name != after.Name || before.Min != after.Min || before.Max != after.Max || before.Kind != after.Kind {
				return false
			}
		}
	}
	for i := range cell.models {
		_, after := changes.Models(cell.models[i].Number)
		if after == nil {
			return false
		}
		cell.models[i] = newModel(after)
	}
	return true
}

// Compare implements block.Reloader. It follows Reload.
func (c *loader) Compare(changes *block.Changes, id uint64) (streamer.Item, streamer.Change) {
	a := block.Address(id)
	before, after, known := changes.Entries(a)
	switch {
	case !known:
		return streamer.Item{}, streamer.Removed
	case before.Same(after.Block) && !c.outdated[save.Key{X: a.X, Z: a.Z}]:
		return streamer.Item{}, streamer.Unchanged
	}
	return cellItem(id, after.Block), streamer.Changed
}

// Compare implements block.Reloader.
func (s *cache[T]) Compare(changes *block.Changes, id uint64) (streamer.Item, streamer.Change) {
	if s.item == nil {
		return streamer.Item{}, streamer.Removed
	}
	return changes.Item(id, s.item)
}
