package save

import (
	"cmp"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/identity"
)

// A Key names a cell.
type Key struct{ X, Z int }

func compareKeys(a, b Key) int { return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X)) }

// An Object is a model in a place. The model goes by name, since a re-cook may give it another number.
type Object struct {
	Model      string
	Position   [3]float64 // metres from the world's origin
	Yaw, Scale float32
	assets.Extension
}

// Placement returns the object's rotation and scale as the world has them, without a model or a position.
func (o *Object) Placement() assets.Object {
	return assets.Object{Yaw: o.Yaw, Scale: o.Scale, Extension: o.Extension}
}

// Transform is as for an assets.Object.
func (o *Object) Transform() assets.Transform {
	placed := o.Placement()
	return placed.Transform()
}

// SetTransform is as for an assets.Object. It leaves alone what Transform already reports, which may have been rounded.
func (o *Object) SetTransform(t assets.Transform) {
	placed, was := o.Placement(), o.Transform()
	placed.SetTransform(t)
	if t.Yaw == was.Yaw && t.Pitch == was.Pitch && t.Roll == was.Roll {
		placed.Yaw, placed.Pitch, placed.Roll = o.Yaw, o.Pitch, o.Roll
	}
	o.Yaw, o.Scale, o.Extension = placed.Yaw, placed.Scale, placed.Extension
}

// A Change is how one object differs, within one cell, from the world file. A move across a border is two of them.
type Change struct {
	ID       uint64
	Was, Now Object
	State    uint32 // the application's
	InFile   bool   // the file has it in this cell, as Was
	Present  bool   // it is in this cell, as Now
	Placed   bool   // an edit made it; InFile as well if it has been exported and cooked in since
}

// Vacated reports whether the file's object is no longer where the file has it.
func (c *Change) Vacated() bool { return c.InFile && (!c.Present || c.Now != c.Was) }

// Inserted reports whether the object stands where the file has none.
func (c *Change) Inserted() bool { return c.Present && (!c.InFile || c.Now != c.Was) }

// Empty reports whether the change says nothing that the file does not.
func (c *Change) Empty() bool {
	return !c.Vacated() && !c.Inserted() && (!c.Present || c.State == 0 && !c.Placed)
}

// An Actor is a moving object, in the cell where it last stood.
type Actor struct {
	ID uint64
	Object
}

// A Record is all that is kept of a cell.
type Record struct {
	Changes []Change // by ID
	Actors  []Actor
}

// Len counts the changes and the actors.
func (r Record) Len() int { return len(r.Changes) + len(r.Actors) }

func (r Record) empty() bool { return r.Len() == 0 }

// Find returns where the change to an object is in a sorted list, or would be.
func Find(changes []Change, id uint64) (at int, found bool) {
	return slices.BinarySearchFunc(changes, id, func(c Change, id uint64) int { return cmp.Compare(c.ID, id) })
}

// An Export notes that a placed object has been exported, so that its copy is recognised once it has been cooked in.
type Export struct {
	ID         uint64             // of the placed object
	Name       uint64             // the id key of its table
	Positions  [][2]float64       // the x and z that exports have written, oldest first
	Transforms []assets.Transform // likewise
	Cooked     uint64             // the id of its copy in the world, or 0 while there is none
}

// An Edit notes that a change to one of the world's objects has been exported, so that the next export can undo it.
type Edit struct {
	ID  uint64
	Was Object // as the world has it
}

// A World is what a save holds that belongs to no cell, besides the application's record.
type World struct {
	identity.Fingerprint
	Format   int      `json:"format,omitempty"`   // the Version to which the records have been migrated; 0 in format 1
	Checksum uint64   `json:"checksum,omitempty"` // of the world file that the cells' records describe
	Detached Record   `json:"detached,omitzero"`  // what that file has no object or model for; a change is whole, and in no order
	Exports  []Export `json:"exports,omitempty"`
	Edits    []Edit   `json:"edits,omitempty"` // of the last export

	Overhangs []assets.Overhang `json:"overhangs,omitempty"` // that changed objects give to their cells
}
