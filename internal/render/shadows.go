package render

import (
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
)

// shadows is the shadow map of near objects. Terrain casts none into it: the light map has those, to the horizon.
type shadows struct {
	image        *gpu.Image
	sampler      *gpu.Sampler
	count, place *gpu.Pipeline
}

func (s *shadows) open(b *builder) {
	// Where it is not used, there is still an image for the pipelines to have bound.
	desc := gpu.ImageDesc{Name: "shadow map", Pool: poolLight, Format: gpu.Depth16, Width: 1, Height: 1, Target: true}
	if b.o.Quality == High && len(b.o.World.Models) > 0 {
		desc.Width, desc.Height = glsl.CascadeWidth, glsl.Cascades*glsl.CascadeHeight
	}
	s.image, s.sampler = b.image(desc), b.sampler(gpu.SamplerDesc{Name: "shadow map", Linear: true, Compare: true})
}

// compile builds the passes that choose the casters, if they are not there yet.
func (s *shadows) compile(r *Renderer) error {
	b := builder{o: &r.o}
	if sets := []*gpu.SetLayout{r.frameLayout, r.cull.layout, r.storageLayout}; s.place == nil {
		s.count, s.place = b.compute("casters_count", sets), b.compute("casters_place", sets)
	}
	return b.err
}

// chooseCasters writes the shadow map's draws. It borrows the culler's buffers before the view needs them, so shadows
// take no memory but the map's.
func (r *Renderer) chooseCasters(c *gpu.Commands) {
	u, s := &r.cull, &r.daylight.shadows
	var pass cullPass
	c.BeginPass("casters")
	defer c.EndPass()
	c.Fill(u.buckets, 0, u.buckets.Size(), 0)
	c.Barrier(gpu.StageCopy, gpu.StageCompute)
	c.Bind(s.count)
	c.BindSet(0, r.frameSet())
	c.BindSet(1, r.cullFrame().set)
	u.overCells(c, &pass)
	r.writeDraws(c, &pass)
	c.Bind(s.place)
	u.overCells(c, &pass)
	c.Barrier(gpu.StageCompute, gpu.StageDraw)
}

func (r *Renderer) drawShadows(c *gpu.Commands) {
	c.BeginPass("shadows")
	c.BeginRendering(gpu.Rendering{Depth: r.daylight.shadows.image})
	for s := range missing {
		r.bindInstances(c, r.shown.casters[s&cutout])
		r.drawStyle(c, s)
	}
	c.EndRendering()
	c.EndPass()
}
