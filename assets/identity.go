package assets

import (
	"cmp"
	"fmt"
	"slices"
)

// MaxNamed is how many objects may have a name: as many as fit into a section.
const MaxNamed = 4_000_000

// A NamedObject says in which cell an object stands that has a name in the manifest. Such an object keeps its id wherever
// it is moved, so a save needs this to find it again. So it is for an object that the manifest edits, even if the edit removes it.
type NamedObject struct {
	ID           uint64 // of its first piece
	CellX, CellZ int
}

// FindNamed returns the entry of Named for an object's id.
func (in *Info) FindNamed(id uint64) (NamedObject, bool) {
	i, found := slices.BinarySearchFunc(in.Named, id, func(o NamedObject, id uint64) int { return cmp.Compare(o.ID, id) })
	if !found {
		return NamedObject{}, false
	}
	return in.Named[i], true
}

// Checksum returns a number that changes whenever anything in the file does.
func (w *World) Checksum() uint64 { return w.checksum }

func (in *Info) checkNamed() error {
	if len(in.Named) > MaxNamed {
		return fmt.Errorf("%d objects have an id: the limit is %d", len(in.Named), MaxNamed)
	}
	for i, o := range in.Named {
		if !in.contains(Address{Table: Cells, X: o.CellX, Z: o.CellZ}) || i > 0 && in.Named[i-1].ID >= o.ID {
			return fmt.Errorf("the named object %016x is outside the world or out of order", o.ID)
		}
	}
	return nil
}

func encodeIdentity(c *contents, e *encoder) {
	e.text(c.ID)
	e.count(len(c.Named))
	for _, o := range c.Named {
		e.u64(o.ID)
		e.count(o.CellX)
		e.count(o.CellZ)
	}
}

func decodeIdentity(c *contents, d *decoder) {
	c.ID = d.text()
	c.Named = list(d, 16, func() NamedObject { return NamedObject{d.u64(), int(d.u32()), int(d.u32())} })
}
