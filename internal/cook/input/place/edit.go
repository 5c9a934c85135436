package place

import (
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/model"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// An edit finds its object by id, takes it out, and lists it again under the same id. It follows the rules of a saved change: an object
// with a name in the manifest may be anywhere, and any other must stand where it was, since a rule uses its ids again for other trees when
// its density changes.

// sameSpot is how near, in metres, an object must be to where an edit expects it.
const sameSpot = 0.02

// Edit applies edits in their order. It follows all calls of Add and Scatter, and the setting of Mapped. warn hears of those that do not apply.
func (p *Placer) Edit(edits []manifest.Edit, warn func(string)) error {
	var order []uint64
	byObject := map[uint64][]manifest.Edit{}
	for _, e := range edits {
		if byObject[e.Object] == nil {
			order = append(order, e.Object)
		}
		byObject[e.Object] = append(byObject[e.Object], e)
	}
	if len(order) == 0 {
		return nil
	}
	f := finder{Placer: p, cellOfListed: map[uint64]image.Point{}, scattered: map[image.Point][]assets.Object{}}
	for index, objects := range p.listed {
		for _, o := range objects {
			f.cellOfListed[o.cookedID()] = index
		}
	}
	if p.listed == nil {
		p.listed = map[image.Point][]object{}
	}
	p.omitted, p.edited = map[image.Point][]uint64{}, map[uint64]image.Point{}
	for _, id := range order {
		if err := f.edit(id, byObject[id], warn); err != nil {
			return err
		}
	}
	return nil
}

type finder struct {
	*Placer
	cellOfListed map[uint64]image.Point
	scattered    map[image.Point][]assets.Object // what the rules and the map put into the cells that have been searched
}

func (f *finder) edit(id uint64, edits []manifest.Edit, warn func(string)) error {
	var was []manifest.Point
	for _, e := range edits {
		for _, at := range append(e.Was, e.At) {
			if err := f.Check(at); err != nil {
				warn(e.Errorf("warning: the edit does not apply, since %w", err).Error())
				return nil
			}
		}
		was = append(was, e.Was...)
	}
	o, found, err := f.find(id, was)
	if err != nil {
		return err
	}
	_, named := f.named[o.id]
	stays := slices.ContainsFunc(was, func(at manifest.Point) bool { return math.Hypot(at[0]-o.at.X, at[1]-o.at.Z) < sameSpot })
	last := edits[len(edits)-1]
	if !found || !stays && !named {
		if !last.Remove {
			warn(last.Errorf("warning: the edit does not apply, since there is no such object at %.10g, %.10g; delete it", was[0][0], was[0][1]).Error())
		}
		return nil
	}

	index := f.cellOf(o.at)
	f.listed[index] = slices.DeleteFunc(f.listed[index], func(other object) bool { return other.cookedID() == id })
	f.omitted[index] = append(f.omitted[index], id)
	delete(f.named, o.id)
	if last.Remove {
		f.edited[id] = index // by which a save knows that the object has not merely gone missing
		return nil
	}
	for _, e := range edits {
		e.Has.At = e.Has.At && stays // or else the manifest has moved the object since
		o.apply(&e)
	}
	index = f.cellOf(o.at)
	f.listed[index], f.edited[id] = append(f.listed[index], o), index
	return nil
}

func (o *object) apply(e *manifest.Edit) {
	if e.Has.At {
		o.at, o.y = field.Point{X: e.At[0], Z: e.At[1]}, e.Y
	}
	if e.Has.Rotation {
		o.Yaw, o.Pitch, o.Roll = e.Yaw, e.Pitch, e.Roll
	}
	if e.Has.Scale {
		o.Scale = e.Scale
	}
	if e.Has.Align {
		o.Align = e.Align
	}
	if e.Has.Lift {
		o.Lift = e.Lift
		if !e.Has.At {
			o.y = nil
		}
	}
}

// find returns the object with an id if it is listed, or is scattered in a cell at one of some points.
func (f *finder) find(id uint64, points []manifest.Point) (o object, found bool, err error) {
	if index, listed := f.cellOfListed[id]; listed {
		return f.listed[index][slices.IndexFunc(f.listed[index], func(o object) bool { return o.cookedID() == id })], true, nil
	}
	for _, at := range points {
		for _, way := range [4]field.Point{{X: -1, Z: -1}, {X: 1, Z: -1}, {X: -1, Z: 1}, {X: 1, Z: 1}} { // rounding may have crossed a border
			c := f.cellAt(f.cellOf(field.Point{X: max(at[0]+way.X*sameSpot, 0), Z: max(at[1]+way.Z*sameSpot, 0)}))
			if err := f.fill(&c); err != nil {
				return o, false, err
			}
			if i := slices.IndexFunc(c.objects, func(o assets.Object) bool { return o.ID == id }); i >= 0 {
				return c.listing(&c.objects[i]), true, nil
			}
		}
	}
	return o, false, nil
}

func (p *Placer) cellAt(index image.Point) cell {
	return cell{Placer: p, index: index, corner: field.Point{X: float64(index.X) * p.CellSize, Z: float64(index.Y) * p.CellSize}, probe: ground.Probe{Field: p.Ground}}
}

// fill gives a cell what the rules and the map put in it.
func (f *finder) fill(c *cell) error {
	objects, known := f.scattered[c.index]
	c.objects = objects
	if !known {
		if err := c.generate(); err != nil {
			return err
		}
	}
	const maxCells = 16 // an export lists its edits cell by cell
	if len(f.scattered) == maxCells {
		clear(f.scattered)
	}
	f.scattered[c.index] = c.objects
	return c.probe.Err
}

// listing returns what would list one of a cell's scattered objects.
func (c *cell) listing(scattered *assets.Object) object {
	o := object{
		editedID: scattered.ID, model: model.Entry{Index: int(scattered.Model)}, Transform: scattered.Transform(),
		at: field.Point{X: c.corner.X + float64(scattered.Position[0]), Z: c.corner.Z + float64(scattered.Position[2])},
	}
	for _, r := range c.rules {
		for _, m := range r.models {
			if uint32(m.Index) == scattered.Model {
				o.model = m
			}
		}
	}
	return o
}
