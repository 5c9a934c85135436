package scene

import "github.com/farfield/farfield/assets"

// An Actor is an object that moves, and so is drawn apart from any cell.
type Actor struct {
	Position   [3]float64
	Yaw, Scale float32
	Model      uint32
	ID         uint64
}

// Actors returns the objects that move. The slice is valid until the scene next changes.
func (c *Scene) Actors() []Actor { return nil }

// FarVersion changes whenever Changes would for a square of 2^level cells. It is 0 for one that has never been changed.
func (c *Scene) FarVersion(level, x, z int) uint32 { return 0 }

// Changes calls visit for each object that the player has taken from, or put into, a square of 2^level cells. A move is
// one of each. The object's position counts from the corner of its cell. Changes may wait for the disk, and may be
// called from any goroutine.
func (c *Scene) Changes(level, x, z int, visit func(cellX, cellZ int, o assets.Object, removed bool)) error {
	return nil
}
