package render

import (
	"errors"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/scene"
)

// A Sighting is a picture in the view IDs. It is valid until the next frame.
type Sighting struct {
	View  lod.View
	Depth []float32 // as ReadDepth has it
	Cells []*scene.Cell
	// Solid says, by model, that its objects are drawn whole. Leaves are left out, as is what has no room.
	Solid []bool

	ids   []uint32
	notes []Note
}

// Object returns what a pixel shows, as a place in Cells and a place in that cell.
func (s *Sighting) Object(pixel int) (cell, object int, ok bool) {
	id := int(s.ids[pixel])
	return id>>glsl.IDObjectBits - 1, id & (1<<glsl.IDObjectBits - 1), id != 0
}

// GroundLevel returns the baked level of the virtual texture that a pixel of the ground wants. It may be below 0.
func (s *Sighting) GroundLevel(pixel int) float64 {
	return (float64(s.notes[pixel][0]) - glsl.IDLevelZero) / glsl.IDLevelSteps
}

// ReadSighting waits for the last frame, and fills s from it.
func (r *Renderer) ReadSighting(f *Frame, s *Sighting) error {
	ids, errIDs := r.o.Device.ReadImage(r.Targets.Colour, 0, 0)
	depth, errDepth := r.ReadDepth()
	notes, errNotes := r.ReadNotes()
	*s = Sighting{f.View, Metres(depth), r.cull.listed, s.Solid[:0], gpu.AsSlice[uint32](ids), notes}
	for i := range r.models.all {
		s.Solid = append(s.Solid, !r.models.all[i].leafy && r.models.all[i].mesh.Size > 0)
	}
	return errors.Join(errIDs, errDepth, errNotes)
}

// TextureNeeds visits each texture of a model, with the mips above its tail that it needs at a magnification.
func (r *Renderer) TextureNeeds(model int, pixelsPerMetre float32, visit func(texture, mips int)) {
	for i := range r.models.all[model].uses {
		use := &r.models.all[model].uses[i]
		visit(use.texture, r.textures.classFor(use, pixelsPerMetre))
	}
}
