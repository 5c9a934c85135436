package scene

import (
	"iter"
	"math"
	"unsafe"

	"github.com/farfield/farfield/assets"
)

// An Object is a placed model, with what a renderer needs of it worked out. Lengths are metres.
type Object struct {
	X, Y, Z  float32 // x and z from the cell's north-west corner, y absolute
	Middle   float32 // the height of the centre of a sphere that holds it
	Radius   float32 // of that sphere
	Scale    float32
	Model    uint32
	Level    uint8
	Sin, Cos float32 // of its yaw
	ID       uint64
}

// A Cell is a square of the world with its objects.
type Cell struct {
	X, Z int
	// Version is new whenever the cell's objects are: no two cells, or states of one, share it.
	Version uint32
	// Edited says that the player has moved or removed one of the objects that the world file has here.
	Edited bool
	// Min and Max bound the objects' spheres, in the objects' coordinates.
	Min, Max [3]float32

	chunks []*chunk
}

// Objects yields the cell's objects in runs. The largest come first, so a distant viewer can stop early.
func (c *Cell) Objects() iter.Seq[[]Object] {
	return func(yield func([]Object) bool) {
		for _, k := range c.chunks {
			if !yield(k.objects[:k.count]) {
				return
			}
		}
	}
}

const (
	chunkObjects = 256
	chunkBytes   = int64(unsafe.Sizeof(chunk{}))
)

type chunk struct {
	count   int
	objects [chunkObjects]Object
}

// A sphere holds a model at any yaw: its centre is on the axis that the model turns about.
type sphere struct{ middle, radius float32 }

func sphereOf(m *assets.Model) sphere {
	x, y, z := max(-m.Min[0], m.Max[0]), (m.Max[1]-m.Min[1])/2, max(-m.Min[2], m.Max[2])
	return sphere{m.Min[1] + y, float32(math.Sqrt(float64(x*x + y*y + z*z)))}
}

// grow widens the cell's bounds to hold an object.
func (c *Cell) grow(o *Object) {
	for i, centre := range [3]float32{o.X, o.Middle, o.Z} {
		c.Min[i], c.Max[i] = min(c.Min[i], centre-o.Radius), max(c.Max[i], centre+o.Radius)
	}
}
