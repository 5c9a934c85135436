package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/save"
)

// A migration fits a save to a world that has been cooked again. It takes every change out of the records, finds its
// object in the new world, and files it under the cell where that now is. What it cannot find is detached: kept apart, and
// tried again after the next cook. So the records always describe the world that is open, and loading a cell only has
// to apply them.
type migration struct {
	*Scene
	saved    *save.World
	records  map[save.Key]*save.Record
	files    map[save.Key][]assets.Object // the cells that have been read
	claimed  map[uint64]bool              // the world's objects that have a change
	exports  map[uint64]*save.Export      // by the id of the placed object, and by that of its cooked copy
	complete bool                         // every read has succeeded
}

// migrate stages the save's records as they are in this world, and updates what saved holds beside them. It reports
// whether all that it needed of the world could be read.
func (c *Scene) migrate(saved *save.World, firstRelease bool) (complete bool, err error) {
	m := migration{c, saved, map[save.Key]*save.Record{}, map[save.Key][]assets.Object{}, map[uint64]bool{}, map[uint64]*save.Export{}, true}
	c.migrating = &m
	defer func() { c.migrating = nil }()
	changes, actors, err := c.wholeChanges()
	if err != nil {
		return false, err
	}
	// Detached changes come last, so that newer ones take precedence.
	changes, actors = append(changes, saved.Detached.Changes...), append(actors, saved.Detached.Actors...)
	for _, key := range c.store.Keys(func(save.Key) bool { return true }) {
		m.recordAt(key) // so that its file is deleted if nothing is filed under it again
	}
	edits := saved.Edits
	saved.Edits = nil
	for _, edit := range edits {
		if cooked := m.find(edit.ID, [][2]float64{{edit.Was.Position[0], edit.Was.Position[2]}}, false); cooked != nil {
			saved.Edits = append(saved.Edits, save.Edit{ID: edit.ID, Was: cooked.Was})
		}
	}
	saved.Detached, saved.Overhangs, saved.Exports = save.Record{}, nil, slices.Clone(saved.Exports)
	for _, change := range changes {
		if firstRelease && change.Placed { // that release did not note what it had exported
			saved.Exports = append(saved.Exports, save.Export{ID: change.ID, Name: change.ID})
		}
	}
	for i := range saved.Exports {
		m.exports[saved.Exports[i].ID] = &saved.Exports[i]
		if cooked := saved.Exports[i].Cooked; cooked != 0 {
			m.exports[cooked] = &saved.Exports[i]
		}
	}

	for _, change := range changes {
		// In format 1 an object's transform could not change, so it is the one that was exported.
		if export := m.exports[change.ID]; export != nil && export.Transforms == nil && change.Present {
			export.Transforms = []Transform{change.Now.Transform()}
		}
	}

	var placed []save.Change
	for _, change := range changes {
		_, listed := c.world.FindNamed(change.ID)
		switch export := m.exports[change.ID]; {
		case !change.InFile:
			placed = append(placed, change)
		case m.follow(change):
		case export == nil && !change.Present && listed && m.complete: // an [[edit]] has removed it too
			c.cookedOut[change.ID] = true
		case export == nil && firstRelease && m.wasMovedOffRoad(&change):
			placed = append(placed, save.Change{ID: mix(change.ID, 0), Present: true, Placed: true, Now: change.Now, State: change.State})
		case export == nil:
			saved.Detached.Changes = append(saved.Detached.Changes, change)
		default: // the world has lost the cooked copy of a placed object, which becomes a placed object again
			export.Cooked = 0
			if change.Present {
				placed = append(placed, save.Change{ID: export.ID, Present: true, Placed: true, Now: change.Now, State: change.State})
			}
		}
	}
	standing := map[uint64]bool{}
	for _, change := range placed {
		standing[change.ID] = true
		m.place(change)
	}
	for i := range saved.Exports {
		if export := &saved.Exports[i]; export.Cooked == 0 && !standing[export.ID] { // it was removed after it was exported
			m.adopt(export, save.Change{}, m.find(cookedID(export.Name), export.Positions, true))
		}
	}
	for _, actor := range actors {
		if !m.fits(&actor.Object) {
			saved.Detached.Actors = append(saved.Detached.Actors, actor)
			continue
		}
		m.setOnGround(&actor.Object, true)
		record := m.recordAt(m.keyAt(actor.Position[0], actor.Position[2]))
		record.Actors = append(record.Actors, actor)
	}

	c.store.Stage(m.records, nil)
	return m.complete, nil
}

// wholeChanges returns all that the cells' records hold, with one change for each object: the halves of a move across a border are
// joined, and the changes that format 1 had for a model's later pieces left out.
func (c *Scene) wholeChanges() (changes []save.Change, actors []save.Actor, err error) {
	arrivals := map[uint64]save.Change{}
	for _, key := range c.store.Keys(func(save.Key) bool { return true }) {
		record, err := c.store.Get(key)
		if err != nil {
			return nil, nil, fmt.Errorf("%v: %w", cellAt(key.X, key.Z), err)
		}
		actors = append(actors, record.Actors...)
		for _, change := range record.Changes {
			if strings.Contains(cmp.Or(change.Was.Model, change.Now.Model), "#") {
				continue
			}
			changes = append(changes, change)
			if !change.InFile {
				arrivals[change.ID] = change
			}
		}
	}
	joined := map[uint64]bool{}
	for i, change := range changes {
		if arrival, moved := arrivals[change.ID]; moved && change.InFile && !change.Present {
			arrival.InFile, arrival.Was = true, change.Was
			changes[i], joined[change.ID] = arrival, true
		}
	}
	changes = slices.DeleteFunc(changes, func(change save.Change) bool { return !change.InFile && joined[change.ID] })
	return changes, actors, nil
}

// follow files a change to one of the world's objects, if the world still has that object.
func (m *migration) follow(change save.Change) bool {
	export := m.exports[change.ID]
	cooked := m.find(change.ID, [][2]float64{{change.Was.Position[0], change.Was.Position[2]}}, export != nil && export.Name != 0)
	if cooked == nil || change.Inserted() && !m.inside(change.Now.Position[0], change.Now.Position[2]) {
		return false
	}
	// An object that has only been rotated or scaled goes where the manifest now has it.
	moved := change.Present && !near(change.Now.Position, [2]float64{change.Was.Position[0], change.Was.Position[2]})
	m.file(change, *cooked, moved, change.Was.Transform())
	return true
}

// wasMovedOffRoad reports whether an object has been moved away from beside a road. In the first release a road did not shape the
// ground, so scatter rules put objects where there is now a curve or a cut. The player who has moved one keeps it.
func (m *migration) wasMovedOffRoad(change *save.Change) bool {
	const reach = 80 // metres: that of a road's banks
	was := mgl64.Vec2{change.Was.Position[0], change.Was.Position[2]}
	if !change.Present || near(change.Now.Position, was) || m.world.HeightStep > assets.FineHeightStep {
		return false
	}
	for _, route := range m.world.Routes {
		for i, to := range route[1:] {
			way, offset := mgl64.Vec2(to).Sub(route[i]), was.Sub(route[i])
			if offset.Sub(way.Mul(mgl64.Clamp(offset.Dot(way)/way.Dot(way), 0, 1))).Len() < reach {
				return true
			}
		}
	}
	return false
}

// place files an object that the world file did not have. If it has been cooked in since, the change is made to the
// cooked copy instead, or there would be two.
func (m *migration) place(change save.Change) {
	if !m.fits(&change.Now) {
		m.saved.Detached.Changes = append(m.saved.Detached.Changes, change)
		return
	}
	at := [2]float64{change.Now.Position[0], change.Now.Position[2]}
	if export := m.exports[change.ID]; export != nil {
		if m.adopt(export, change, m.find(cookedID(export.Name), append([][2]float64{at}, export.Positions...), true)) {
			return
		}
	}
	model, _ := m.modelOf(&change.Now)
	key := m.keyAt(at[0], at[1])
	for _, o := range m.read(key) { // a copy that was written into the manifest without its id
		if o.Model == model.Number && near(m.absolute(key, &o, model.Model).Position, at) && !m.claimed[o.ID] {
			m.file(change, cellChange{key, save.Change{ID: o.ID, InFile: true, Was: m.absolute(key, &o, model.Model)}}, false, change.Now.Transform())
			return
		}
	}
	m.setOnGround(&change.Now, true)
	m.insert(key, change)
}

// adopt files the change to a placed object as a change to its cooked copy, if there is one.
func (m *migration) adopt(export *save.Export, change save.Change, cooked *cellChange) bool {
	if cooked == nil {
		return false
	}
	export.Cooked = cooked.ID
	// A copy that stands where the object was never exported has been moved in the manifest. That position wins, unless
	// the object has also been moved in the game since its last export. The same goes for its transform.
	positions := export.Positions
	asExported := slices.ContainsFunc(positions, func(p [2]float64) bool { return near(cooked.Was.Position, p) })
	base := cooked.Was.Transform()
	if n := len(export.Transforms); n > 0 && !slices.Contains(export.Transforms, base) {
		base = export.Transforms[n-1]
	}
	m.file(change, *cooked, asExported || len(positions) == 0 || !near(change.Now.Position, positions[len(positions)-1]), base)
	return true
}

// file records a change to one of the world's objects. The object is as the world has it, but for its position if it has been
// moved, and for those parts of its transform that the game has changed from base.
func (m *migration) file(change save.Change, cooked cellChange, moved bool, base Transform) {
	m.claimed[cooked.ID] = true
	if change.Present {
		export := m.exports[change.ID]
		cooked.Present, cooked.Placed, cooked.State = true, change.Placed && export != nil && export.Cooked == cooked.ID, change.State
		cooked.Now = cooked.Was
		now, to := &cooked.Now, change.Now.Position
		now.SetTransform(merge(base, change.Now.Transform(), now.Transform()))
		moved = moved && !near(now.Position, [2]float64{to[0], to[2]})
		if moved {
			now.Position = to
		}
		if *now != cooked.Was {
			m.setOnGround(now, moved || now.Lift != cooked.Was.Lift)
		}
		if key := m.keyAt(to[0], to[2]); moved && key != cooked.key {
			m.insert(cooked.key, cooked.absent().Change)
			cooked.key, cooked.InFile, cooked.Was = key, false, save.Object{}
		}
	}
	m.insert(cooked.key, cooked.Change)
}

// merge returns theirs, with the rotation, the scale, the alignment and the lift of ours wherever that differs from base.
func merge(base, ours, theirs Transform) Transform {
	if ours.Yaw != base.Yaw || ours.Pitch != base.Pitch || ours.Roll != base.Roll {
		theirs.Yaw, theirs.Pitch, theirs.Roll = ours.Yaw, ours.Pitch, ours.Roll
	}
	if ours.Scale != base.Scale {
		theirs.Scale = ours.Scale
	}
	if ours.Align != base.Align {
		theirs.Align = ours.Align
	}
	if ours.Lift != base.Lift {
		theirs.Lift = ours.Lift
	}
	return theirs
}

// find returns the world's object with an id, unless it already has a change. An object that has a name in
// the manifest may be anywhere. Any other must stand where it was: a scatter rule uses its ids again for other trees when
// its density changes. A world of the first release does not list its names, so named says that the caller knows of one.
func (m *migration) find(id uint64, positions [][2]float64, named bool) *cellChange {
	var keys []save.Key
	if listed, ok := m.world.FindNamed(id); ok {
		keys, named = append(keys, save.Key{X: listed.CellX, Z: listed.CellZ}), true
	}
	for _, p := range positions {
		for _, way := range [4][2]float64{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} { // rounding may have crossed a border
			keys = append(keys, m.keyAt(p[0]+way[0]*positionTolerance, p[1]+way[1]*positionTolerance))
		}
		m.grid.Reaching(mgl64.Vec3{p[0], 0, p[1]}, 0, func(x, z int) { keys = append(keys, save.Key{X: x, Z: z}) })
	}
	for _, key := range slices.Compact(keys) {
		objects := m.read(key)
		i := slices.IndexFunc(objects, func(o assets.Object) bool { return o.ID == id })
		if i < 0 || m.claimed[id] {
			continue
		}
		model, err := m.world.ReadModel(objects[i].Model)
		if err != nil || model.IsBatch {
			m.complete = m.complete && err == nil
			continue
		}
		if was := m.absolute(key, &objects[i], model); named || near(was.Position, positions[0]) || hadOwnOrigin(&was, newModel(model), positions[0]) {
			return &cellChange{key, save.Change{ID: id, InFile: true, Was: was}}
		}
	}
	return nil
}

// hadOwnOrigin reports whether a world of format 1 could have had a large object at a point. If no part of a model was within
// 64 m of its origin, as with a ring of walls, the object stood at the middle of its first piece.
func hadOwnOrigin(o *save.Object, m model, point [2]float64) bool {
	return math.Hypot(o.Position[0]-point[0], o.Position[2]-point[1]) > 60 && m.distance(o, point[0], point[1]) <= o.Transform().Scale[0]
}

// read returns the objects that the world file has in a cell.
func (m *migration) read(key save.Key) []assets.Object {
	objects, known := m.files[key]
	if known {
		return objects
	}
	objects, err := m.world.ReadCell(key.X, key.Z)
	if err != nil {
		m.complete = false
	}
	const maxCells = 16 // changes come cell by cell, so a few are enough
	if len(m.files) == maxCells {
		clear(m.files)
	}
	m.files[key] = objects
	return objects
}

// modelOf returns an object's model, if the world has it.
func (m *migration) modelOf(o *save.Object) (found model, known bool) {
	found, known, err := m.named(nil, o.Model)
	m.complete = m.complete && err == nil
	return found, known
}

// fits reports whether the world has an object's model, and reaches to its position.
func (m *migration) fits(o *save.Object) bool {
	_, known := m.modelOf(o)
	return known && m.inside(o.Position[0], o.Position[2])
}

// setOnGround is Scene.stand, but leaves the object as it is if the heights cannot be read.
func (m *migration) setOnGround(o *save.Object, onGround bool) {
	stood, read := *o, true
	model, _ := m.modelOf(o)
	m.stand(&stood, model.Model, onGround, func(x, z float64) float64 {
		height, err := m.world.Height(x, z)
		read = read && err == nil
		return height
	})
	if read {
		*o = stood
	}
	m.complete = m.complete && read
}

func (m *migration) recordAt(key save.Key) *save.Record {
	if m.records[key] == nil {
		m.records[key] = new(save.Record)
	}
	return m.records[key]
}

func (m *migration) insert(key save.Key, change save.Change) {
	record := m.recordAt(key)
	if i, taken := save.Find(record.Changes, change.ID); !taken && !change.Empty() {
		record.Changes = slices.Insert(record.Changes, i, change)
		o, model, present, err := m.shown(key, nil, &change)
		m.complete = m.complete && err == nil
		if !present || !change.Inserted() {
			return
		}
		if overhang, has := m.overhangOf(key, &o, model.Model); has {
			m.saved.Overhangs = append(m.saved.Overhangs, overhang)
		}
	}
}

// near reports whether a position is at a point in x and z.
func near(position [3]float64, point [2]float64) bool {
	return samePosition(float32(position[0]-point[0]), float32(position[2]-point[1]))
}
