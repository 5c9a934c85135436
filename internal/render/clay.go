package render

import "github.com/farfield/farfield/gpu"

// claySky has the verdict for sky in its alpha.
var claySky = [4]uint8{158, 184, 214, 0}

// drawClay draws bare terrain. It has no pages to note, so it spares the second target: a pixel's verdict is its alpha.
func (r *Renderer) drawClay(c *gpu.Commands, f *Frame) error {
	c.BeginLabel("world")
	defer c.EndLabel()
	c.BeginPass("terrain")
	c.BeginRendering(gpu.Rendering{Colour: [2]*gpu.Image{r.Targets.Colour}, Depth: r.Targets.Depth, Background: claySky})
	err := r.drawTerrain(c, f)
	if err == nil {
		err = r.drawMarks(c, f.Marks)
	}
	c.EndRendering()
	c.EndPass()
	if !r.PlainlySharp(f) {
		c.CopyMips(r.Targets.Notes, r.Targets.Colour, gpu.MipCopy{})
		c.Barrier(gpu.StageCopy, gpu.StageCompute)
	}
	return err
}

// PlainlySharp reports whether the frame can have no pixel that is not sharp. Its notes are then not written.
func (r *Renderer) PlainlySharp(f *Frame) bool { return f.Bare && !r.terrain.cut.Coarse }

func (r *Renderer) clayNotes() ([]Note, error) {
	bytes, err := r.o.Device.ReadImage(r.Targets.Colour, 0, 0)
	notes := gpu.AsSlice[Note](bytes)
	for i := range notes {
		notes[i] = Note{3: notes[i][3]}
	}
	return notes, err
}
