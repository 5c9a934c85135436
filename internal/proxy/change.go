package proxy

import (
	"math"

	"github.com/farfield/farfield/assets"
)

// A Change is one difference between a cell and its cooked state. A removed Object is given as it was cooked, and at
// most once. One that has moved is removed from where it was, and added where it is.
type Change struct {
	CellX, CellZ int
	Object       assets.Object // its position counts from the cell's corner
	Removed      bool
}

// edits are the changes to one block, in the form in which its stand-ins are looked up.
type edits struct {
	removed       map[uint64]bool
	removedPlants [1 + assets.ProxyBins*assets.ProxyBins]uint32 // plants removed from each StandIn.Bin
	added         []addedStandIn
	omitted       float32 // the size of the largest added object that gets no stand-in
}

type addedStandIn struct {
	assets.StandIn
	model *assets.Model
}

// newEdits returns nil if there are no changes.
func newEdits(w *assets.World, a assets.Address, changes []Change) (*edits, error) {
	if len(changes) == 0 || a.Level < 0 || a.Level >= w.Levels(assets.Proxies) {
		return nil, nil
	}
	e := &edits{removed: map[uint64]bool{}}
	for _, c := range changes {
		o := c.Object
		if c.CellX>>a.Level != a.X || c.CellZ>>a.Level != a.Z || int64(o.Model) >= int64(w.ModelCount()) || !o.Valid() {
			continue
		}
		m, err := w.ReadModel(o.Model)
		if err != nil {
			return nil, err
		}
		switch {
		case c.Removed && Merged(m, a.Level):
			e.removedPlants[1+Bin(w.CellSize, a.Level, c.CellZ, o.Position[2])*assets.ProxyBins+Bin(w.CellSize, a.Level, c.CellX, o.Position[0])]++
		case c.Removed:
			e.removed[o.ID] = true
		case Shown(m, &o, a.Level) || Merged(m, a.Level):
			o.Position[0] += float32(float64(c.CellX-a.X<<a.Level) * w.CellSize)
			o.Position[2] += float32(float64(c.CellZ-a.Z<<a.Level) * w.CellSize)
			e.added = append(e.added, addedStandIn{assets.StandIn{Object: o, Count: 1, Widen: 1}, m})
		default:
			e.omitted = max(e.omitted, Size(m, &o))
		}
	}
	return e, nil
}

// apply thins out s by what was removed from it, and reports whether anything is left.
func (e *edits) apply(s *assets.StandIn) bool {
	if s.Bin == 0 {
		return !e.removed[s.ID]
	}
	removedPlants := e.removedPlants[s.Bin]
	if removedPlants >= s.Count {
		return false
	}
	s.Widen = max(s.Widen*float32(math.Sqrt(float64(s.Count-removedPlants)/float64(s.Count))), 1)
	return true
}
