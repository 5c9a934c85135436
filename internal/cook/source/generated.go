package source

import (
	"image"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/step"
)

// Generated makes a model only when the cooker asks, so that a world's unique geometry is never all in memory. Such a model is many
// buildings in one. Its object must be upright, at scale 1 and without a yaw.
type Generated struct {
	Key       step.Key                // of all that Make reads
	Materials []assets.ObjectMaterial // whose maps index World.Textures, and have none that is paged; many models may share the list
	// Make returns the model's levels, whose parts have those materials, and the masses that show it from afar.
	Make func() ([]Level, []Mass, error)
}

// A Mass is one building as the far field needs it, in its model's metres. Colours are linear.
type Mass struct {
	Faces    []Face
	Box      Box
	BoxError float32 // how far the box is from the faces
}

// A Face is a flat triangle, whose corners wind counter-clockwise.
type Face struct {
	Corners [3][3]float32
	Normal  [4]int8 // as in assets.ShapeVertex
	Colour  [3]float32
}

// A Box is four walls under a flat or a hipped roof.
type Box struct {
	Centre, Axis          [2]float32 // x and z; the axis is a unit vector along its length
	Length, Width         float32
	Bottom, Ground, Eaves float32 // the heights of the lowest point of its walls, of the mean ground, and of their top
	Rise                  float32 // of the ridge above the eaves
	Upward                float32 // the mean y of the true roof's normals
	Wall, Roof            [3]float32
	Openness              int8 // the ambient light of its walls, as in assets.ShapeVertex
}

// Placers puts the objects of several into each cell.
type Placers []Placer

// Place implements Placer.
func (all Placers) Place(dst []assets.Object, x, z int) (_ []assets.Object, err error) {
	for i := 0; i < len(all) && err == nil; i++ {
		dst, err = all[i].Place(dst, x, z)
	}
	return dst, err
}

// Depend implements Dependent.
func (all Placers) Depend(h *step.Hasher, cells image.Rectangle) {
	for _, p := range all {
		Depend(h, p, cells)
	}
}

// AddPlacer gives the world a placer beside any that it has.
func (w *World) AddPlacer(p Placer) {
	if w.Placer != nil {
		p = Placers{w.Placer, p}
	}
	w.Placer = p
}
