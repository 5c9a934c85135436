package render

import "github.com/farfield/farfield/gpu"

// A Mark is a corner of a translucent triangle that is laid over the world, such as a piece of a navigation mesh.
type Mark struct {
	Position [3]float32 // metres from the camera
	Colour   [4]uint8   // sRGB and opacity
}

var markStream = gpu.Stream{Stride: 16, Attributes: []gpu.Attribute{{Location: 0, Type: gpu.Vec3}, {Location: 1, Type: gpu.Unorm8x4, Offset: 12}}}

func (r *Renderer) drawMarks(c *gpu.Commands, marks []Mark) error {
	if len(marks) == 0 {
		return nil
	}
	vertices, buffer, err := r.marks.next(&r.o, len(marks))
	if err != nil {
		return err
	}
	copy(vertices, marks)
	c.BeginLabel("marks")
	c.Bind(r.shown.marks)
	c.BindSet(0, r.frameSet())
	c.BindVertices(0, buffer, 0)
	r.draw(c, len(marks), 1, 0)
	c.EndLabel()
	return nil
}
