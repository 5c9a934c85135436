package source

import (
	"crypto/rand"
	"image"

	"github.com/farfield/farfield/internal/cook/step"
)

// A Dependent is a Ground, a Painter or a Placer that says what its answers depend on, so that a second cook can reuse the regions
// that have not changed. One that is not is asked again in every cook, unless the World has an Identity.
//
// Beware of embedding a Dependent in a type that changes its answers: that type would inherit a Depend which says too little.
type Dependent interface {
	// Depend adds to h everything that can change the answers within r. That counts samples for a Ground, texels for a Painter and cells
	// for a Placer, and may reach beyond the world. Adding too much costs time in the next cook; adding too little gives a wrong world.
	//
	// The cooker adds the program, the World's sizes and, for a Painter, the ground under r. Depend runs for every region in every cook,
	// so it must be far quicker than the answers are.
	Depend(h *step.Hasher, r image.Rectangle)
}

// Depend has a part of a source add what it depends on within r. If it cannot say, the key matches no other.
func Depend(h *step.Hasher, part any, r image.Rectangle) {
	if d, ok := part.(Dependent); ok {
		d.Depend(h, r)
	} else {
		h.Add(rand.Text())
	}
}
