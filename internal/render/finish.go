package render

import "github.com/farfield/farfield/gpu"

// finish holds what the passes after the main one read, at high quality. The picture goes from the colour target to a
// spare one and back, so that all that comes later finds it in the same place at either quality.
type finish struct {
	layout                *gpu.SetLayout
	spare                 *gpu.Image
	fromColour, fromSpare *gpu.Set
	nearest               *gpu.Sampler
}

func (f *finish) open(b *builder) {
	f.layout, f.nearest = b.layout("picture and depth", gpu.Texture, gpu.Texture), b.sampler(gpu.SamplerDesc{Name: "depth"})
}

func (f *finish) bind(t *Targets, linear *gpu.Sampler) (err error) {
	f.fromColour.Destroy()
	f.fromSpare.Destroy()
	depth := gpu.Binding{Image: t.Depth, Sampler: f.nearest}
	if f.fromColour, err = f.layout.NewSet("colour and depth", gpu.Binding{Image: t.Colour, Sampler: linear}, depth); err != nil {
		return err
	}
	f.fromSpare, err = f.layout.NewSet("unsmoothed colour", gpu.Binding{Image: f.spare, Sampler: linear}, depth)
	return err
}

func (r *Renderer) finishPicture(c *gpu.Commands) {
	f, p := &r.finish, r.shown
	r.overPicture(c, "occlusion", p.occlusion, f.fromColour, gpu.Rendering{Colour: [2]*gpu.Image{f.spare}})
	if r.o.World.Water != nil {
		r.overPicture(c, "water", p.water, f.fromColour, gpu.Rendering{Colour: [2]*gpu.Image{f.spare}, Load: true})
	}
	r.overPicture(c, "anti-aliasing", p.antialias, f.fromSpare, gpu.Rendering{Colour: [2]*gpu.Image{r.Targets.Colour}})
}

func (r *Renderer) overPicture(c *gpu.Commands, name string, pipeline *gpu.Pipeline, from *gpu.Set, to gpu.Rendering) {
	c.BeginPass(name)
	c.BeginRendering(to)
	c.Bind(pipeline)
	c.BindSet(0, r.frameSet())
	c.BindSet(1, from)
	r.draw(c, 3, 1, 0)
	c.EndRendering()
	c.EndPass()
}
