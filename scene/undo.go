package scene

import (
	"errors"
	"fmt"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/save"
)

// maxUndo is how many edits can be undone. Older ones stay as they are.
const maxUndo = 1024

// An edit is the change that one object is to have in one cell.
type edit struct {
	key save.Key
	save.Change
}

// An undoable is how things were before a command.
type undoable struct {
	edits  []edit // the first is of the object that was named
	quests []save.Quest
	coins  int
}

var errNoRoom = errors.New("the RAM budget has no room for that change; raise --ram")

// perform makes all of the edits, or none.
func (c *Scene) perform(edits []edit) error {
	for _, e := range edits {
		cell, err := c.visit(e.key)
		if err != nil {
			for _, other := range edits {
				c.preload(other.key)
			}
			return err
		}
		if full := len(cell.chunks)*chunkObjects >= assets.MaxCellObjects; full && e.Present && cell.find(e.ID) == nil {
			return fmt.Errorf("%v holds as many objects as a cell can; remove some", cellAt(cell.X, cell.Z))
		}
	}
	room := recordBytes(len(edits), 0)
	if !c.spareChunks(2+len(edits)/chunkObjects) || !c.streamer.Reserve(room) {
		return errNoRoom
	}
	c.streamer.Return(room) // staging charges each cell its share
	for _, e := range edits {
		c.set(c.liveCell(e.key.X, e.key.Z), e.Change)
	}
	return nil
}

// commit performs edits so that they can be undone, and counts them towards quests of some type.
func (c *Scene) commit(before, after []edit, deed string) error {
	if err := c.perform(after); err != nil {
		return err
	}
	c.remember(before)
	c.credit(deed, before[0].ID)
	c.stage()
	return nil
}

func (c *Scene) remember(before []edit) {
	c.history = append(c.history[max(len(c.history)+1-maxUndo, 0):], undoable{before, c.player.Quests, c.player.Coins})
}

// Undo takes back the last Place, Move, Remove or Use, with what it did for quests, and returns its object.
func (c *Scene) Undo() (Thing, error) {
	if len(c.history) == 0 {
		return Thing{}, errors.New("there is nothing to undo")
	}
	last := c.history[len(c.history)-1]
	first, now := &last.edits[0].Change, save.Change{}
	for _, e := range last.edits {
		if cell := c.liveCell(e.key.X, e.key.Z); cell != nil && e.ID == first.ID && cell.find(e.ID) != nil {
			now = c.changeOf(cell, cell.find(e.ID))
		}
	}
	// Roamers are not taken back, so a spawner must not forget that it has made them.
	if first.Present && c.describe(first).Kind == assets.KindSpawner {
		first.State = max(first.State, now.State)
	}
	if err := c.perform(last.edits); err != nil {
		return Thing{}, err
	}
	pop(&c.history)
	c.player.Quests, c.player.Coins, c.player.changed = last.quests, last.coins, true
	c.stage()
	if first.Present {
		return c.describe(first), nil
	}
	thing := c.describe(&now)
	thing.State = stateRemoved
	return thing, nil
}
