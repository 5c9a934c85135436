package render

import "github.com/farfield/farfield/gpu"

// drawSky comes after all that is solid, so that only the pixels left over are shaded.
func (r *Renderer) drawSky(c *gpu.Commands) {
	c.Bind(r.shown.sky)
	c.BindSet(0, r.frameSet())
	r.draw(c, 3, 1, 0)
}
