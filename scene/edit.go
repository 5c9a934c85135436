package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/save"
)

// An Edit is the result of Place, Move, SetTransform, Remove or SetState. Revert takes it back.
type Edit struct {
	Entity // as it is after the edit, or as it was before a removal

	before    []cellChange // the first is in the cell where the object was
	keepState bool         // a later SetState survives the revert
	reloads   int          // of the scene, before the edit
}

// A cellChange is the change that an object has in one cell.
type cellChange struct {
	key save.Key
	save.Change
}

// absent returns the change that takes the object out of the cell.
func (e cellChange) absent() cellChange {
	return cellChange{e.key, save.Change{ID: e.ID, InFile: e.InFile, Was: e.Was}}
}

// current returns the object with an id as it is now.
func (c *Scene) current(id ID) (cellChange, error) {
	for _, cell := range c.live {
		if i := slices.IndexFunc(cell.actors, func(a Actor) bool { return ID(a.ID) == id }); i >= 0 {
			return cellChange{}, fmt.Errorf("%v is a %v, which moves by itself and cannot be edited", id, cell.actors[i].Model.Kind)
		}
		if o := cell.find(uint64(id)); o != nil && !c.ModelOf(cell, o).IsBatch {
			return cellChange{cell.key(), c.changeOf(cell, o)}, nil
		}
	}
	return cellChange{}, fmt.Errorf("no loaded cell has an object %v; `objects RADIUS` lists those nearby", id)
}

// objectAt returns an object of a model at a position in the cell, other than the one with some id.
func (c *Cell) objectAt(model uint32, x, z float32, except uint64) *Object {
	for run := range c.Objects() {
		for i := range run {
			if o := &run[i]; o.Model == model && samePosition(o.X-x, o.Z-z) && o.ID != except {
				return o
			}
		}
	}
	return nil
}

// destination returns the cell in which an object is to stand, and sets the object on the ground there.
func (c *Scene) destination(o *save.Object, m *assets.Model, x, z float64, id uint64) (*Cell, error) {
	if !c.inside(x, z) {
		return nil, fmt.Errorf("%g, %g is outside the world", x, z)
	}
	o.Position[0], o.Position[2] = x, z
	key := c.keyAt(x, z)
	groundErr := c.standOnFinest(o, m, true)
	cell, err := c.requireCell(key)
	if err = cmp.Or(err, groundErr); err != nil {
		c.pin(key)
		return nil, err
	}
	west, north := c.corner(key)
	if twin := cell.objectAt(m.Number, float32(x-west), float32(z-north), id); twin != nil {
		return nil, fmt.Errorf("%s %v stands on that very spot; choose another", o.Model, ID(twin.ID))
	}
	return cell, nil
}

// stand leans an object with the ground as far as it is aligned. With onGround it also sets its height, to its lift above the ground.
func (c *Scene) stand(o *save.Object, m *assets.Model, onGround bool, height func(x, z float64) float64) {
	at := [2]float64{o.Position[0], o.Position[2]}
	if onGround {
		o.Position[1] = height(at[0], at[1]) + float64(o.Lift)
	}
	if o.Align > 0 {
		placed := o.Placement()
		o.Slope = assets.GroundSlope(at, placed.Footprint(m), c.world.Size(), c.world.FineSpacing(), height)
	}
}

// standOnFinest is stand for an edit. It returns ErrLoading until all the heights that it needs are in RAM.
func (c *Scene) standOnFinest(o *save.Object, m *assets.Model, onGround bool) (err error) {
	c.stand(o, m, onGround, func(x, z float64) float64 {
		fine := c.ground.want(x, z, underfootPriority)
		if failed := c.ground.err(x, z); failed != nil {
			err = failed
		} else if !fine && err == nil {
			err = ErrLoading
		}
		return c.ground.height(x, z)
	})
	return err
}

func (c *Scene) modelNamed(name string) (*assets.Model, error) {
	m, err := c.world.FindTypedModel(name)
	switch {
	case err != nil:
		return nil, err
	case m == nil:
		return nil, fmt.Errorf("this world has no model called %q; `models` lists them", name)
	case m.Kind == assets.KindRoamer:
		return nil, fmt.Errorf("%s is a model for actors, and cannot be placed; `models` lists those that can", name)
	}
	return m, nil
}

// Place sets a new object on the ground. yaw is in degrees, clockwise from above. The object's id is a hash of its model,
// its position and serial, so pass a number that this save has not used before. If the model is not resident, it waits for the
// drive to read its record.
func (c *Scene) Place(name string, x, z, yaw float64, serial uint64) (Edit, error) {
	model, err := c.modelNamed(name)
	if err != nil {
		return Edit{}, err
	}
	now := save.Object{Model: model.Name, Yaw: float32(yaw * math.Pi / 180), Scale: 1}
	cell, err := c.destination(&now, model, x, z, 0)
	if err != nil {
		return Edit{}, err
	}
	id := mix(mix(mix(serial, math.Float64bits(x)), math.Float64bits(z)), uint64(model.Number))
	after := cellChange{cell.key(), save.Change{ID: id, Present: true, Placed: true, Now: now}}
	return Edit{reloads: c.reloads, Entity: c.describe(after.key, &after.Change), before: []cellChange{{cell.key(), save.Change{ID: id}}}}, c.commit(after)
}

// Move sets an object of a live cell on the ground elsewhere. It keeps its transform, and so its lift and its alignment.
func (c *Scene) Move(id ID, x, z float64) (Edit, error) {
	from, err := c.current(id)
	if err != nil {
		return Edit{}, err
	}
	now := from.Now
	cell, err := c.destination(&now, c.modelAt(from.key, now.Model).Model, x, z, uint64(id))
	if err != nil {
		c.pin(from.key)
		return Edit{}, err
	}
	to, before, vacated := from, []cellChange{from}, []cellChange(nil)
	if from.key != cell.key() {
		to = cellChange{cell.key(), save.Change{ID: from.ID}}
		if i, returning := save.Find(cell.changes, from.ID); returning {
			to.Change = cell.changes[i]
		}
		before, vacated = append(before, to), append(vacated, from.absent())
	}
	to.Present, to.Placed, to.State, to.Now = true, from.Placed, from.State, now
	return Edit{reloads: c.reloads, Entity: c.describe(from.key, &to.Change), before: before, keepState: true}, c.commit(append(vacated, to)...)
}

// SetTransform rotates, scales, aligns and lifts an object of a live cell. The object stays where it is, except that a new lift
// sets it that high above the ground.
func (c *Scene) SetTransform(id ID, t Transform) (Edit, error) {
	before, err := c.current(id)
	if err = cmp.Or(err, t.Check()); err != nil {
		return Edit{}, err
	}
	after := before
	after.Now.SetTransform(t)
	if err := c.standOnFinest(&after.Now, c.modelAt(after.key, after.Now.Model).Model, after.Now.Lift != before.Now.Lift); err != nil {
		c.pin(before.key)
		return Edit{}, err
	}
	return Edit{reloads: c.reloads, Entity: c.describe(after.key, &after.Change), before: []cellChange{before}, keepState: true}, c.commit(after)
}

// Remove takes away an object of a live cell.
func (c *Scene) Remove(id ID) (Edit, error) {
	before, err := c.current(id)
	if err != nil {
		return Edit{}, err
	}
	edit := Edit{reloads: c.reloads, Entity: c.describe(before.key, &before.Change), before: []cellChange{before}}
	edit.Removed = true
	return edit, c.commit(before.absent())
}

// SetState changes the number that an object of a live cell carries for the application. It starts as 0, and is saved.
// A door or a chest whose state is not 0 is shown open.
func (c *Scene) SetState(id ID, state uint32) (Edit, error) {
	before, err := c.current(id)
	if err != nil {
		return Edit{}, err
	}
	after := before
	after.State = state
	return Edit{reloads: c.reloads, Entity: c.describe(after.key, &after.Change), before: []cellChange{before}}, c.commit(after)
}

// Revert takes back an edit, and returns its object as it then is. Revert the edits of one object newest first.
func (c *Scene) Revert(edit Edit) (Entity, error) {
	if len(edit.before) == 0 {
		return Entity{}, errors.New("that is not an edit that this scene has made")
	}
	if edit.reloads != c.reloads {
		return c.revertAfterReload(edit)
	}
	if err := c.requireCells(edit.before); err != nil {
		return Entity{}, err
	}
	before := slices.Clone(edit.before)
	now, _ := c.Entity(edit.ID) // it is absent if the edit removed it
	for i := range before {
		if edit.keepState && before[i].Present {
			before[i].State = now.State
		}
	}
	if before[0].Present {
		return c.describe(before[0].key, &before[0].Change), c.commit(before...)
	}
	now.Removed = true
	return now, c.commit(before...)
}

// requireCells returns ErrLoading until the cells of all the changes are live at once.
func (c *Scene) requireCells(changes []cellChange) error {
	for _, e := range changes {
		if _, err := c.requireCell(e.key); err != nil {
			for _, other := range changes {
				c.pin(other.key)
			}
			return err
		}
	}
	return nil
}

// piecesIn counts a cell's objects, each as often as its model has pieces.
func (c *Scene) piecesIn(cell *Cell) (n int) {
	for run := range cell.Objects() {
		for i := range run {
			n += c.ModelOf(cell, &run[i]).Pieces()
		}
	}
	return n
}

// commit makes all of the changes, or none.
func (c *Scene) commit(changes ...cellChange) error {
	if err := c.requireCells(changes); err != nil {
		return err
	}
	for _, e := range changes {
		cell := c.liveCell(e.key.X, e.key.Z)
		if e.Present && cell.find(e.ID) == nil && c.piecesIn(cell) >= assets.MaxCellObjects {
			return fmt.Errorf("%v holds as many objects as a cell can; remove some", cellAt(cell.X, cell.Z))
		}
	}
	room := recordBytes(len(changes), 0)
	if !c.spareChunks(len(changes)) || !c.streamer.Reserve(room) {
		return errors.New("the RAM budget has no room for that change; raise --ram")
	}
	c.streamer.Return(room) // staging charges each cell its share
	for _, e := range changes {
		c.set(c.liveCell(e.key.X, e.key.Z), e.Change)
	}
	c.unstaged = true
	return nil
}
