package scene

import (
	"slices"

	"github.com/farfield/farfield/scene/internal/save"
)

// revertAfterReload is Revert for an edit that was made in an earlier version of the world. What the edit remembers of the world file
// no longer holds, and the edit itself may have been cooked in. So the object is put as it was by a new change.
func (c *Scene) revertAfterReload(edit Edit) (Entity, error) {
	id, want := c.presentID(uint64(edit.ID)), edit.before[0].Change
	cells := []cellChange{{key: c.keyAt(edit.Position[0], edit.Position[2])}}
	if named, listed := c.world.FindNamed(id); listed {
		cells = append(cells, cellChange{key: save.Key{X: named.CellX, Z: named.CellZ}})
	}
	if want.Present {
		cells = append(cells, cellChange{key: c.keyAt(want.Now.Position[0], want.Now.Position[2])})
	}
	if err := c.requireCells(cells); err != nil {
		return Entity{}, err
	}
	gone := edit.Entity
	gone.Removed = true
	from, err := c.current(ID(id))
	stands := err == nil
	model, known, err := c.named(nil, want.Now.Model)
	detached := slices.ContainsFunc(c.store.World().Detached.Changes, func(change save.Change) bool { return change.ID == id })
	switch {
	case err != nil:
		return Entity{}, err
	case !want.Present && stands:
		return gone, c.commit(from.absent())
	case !want.Present || !known || detached || !stands && !edit.Removed || !c.inside(want.Now.Position[0], want.Now.Position[2]):
		return gone, nil // the new world leaves nothing to take back
	}

	to := cellChange{cells[len(cells)-1].key, save.Change{ID: id}}
	cell := c.liveCell(to.key.X, to.key.Z)
	if i, changed := save.Find(cell.changes, id); changed {
		to.Change = cell.changes[i]
	} else if stands && from.key == to.key {
		to = from
	}
	to.Present, to.Now, to.State, to.Placed = true, want.Now, want.State, want.Placed || c.cookedOut[id]
	if stands {
		to.Placed = from.Placed
		if edit.keepState {
			to.State = from.State
		}
	}
	at := want.Now.Position
	if to.InFile && near(to.Was.Position, [2]float64{at[0], at[2]}) {
		to.Now = to.Was
		to.Now.SetTransform(want.Now.Transform())
	}
	// An object that the manifest has at a height of its own keeps that while it is only turned.
	if to.Now != to.Was {
		if err := c.standOnFinest(&to.Now, model.Model, to.Now.Position != to.Was.Position || to.Now.Lift != to.Was.Lift); err != nil {
			return Entity{}, err
		}
	}
	changes := []cellChange{to}
	if stands && from.key != to.key {
		changes = []cellChange{from.absent(), to}
	}
	return c.describe(to.key, &to.Change), c.commit(changes...)
}

// presentID returns the id that an object has now. That of a placed one changes when it is cooked in, and again if it is taken out.
func (c *Scene) presentID(id uint64) uint64 {
	for _, e := range c.store.World().Exports {
		switch {
		case e.ID != id && cookedID(e.Name) != id:
		case e.Cooked != 0:
			return e.Cooked
		default:
			return e.ID
		}
	}
	return id
}
