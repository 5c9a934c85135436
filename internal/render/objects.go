package render

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
)

var (
	instanceStream = gpu.Stream{Stride: instanceBytes, PerInstance: true, Attributes: []gpu.Attribute{
		{Location: 0, Type: gpu.Vec4}, {Location: 1, Type: gpu.Vec2, Offset: 16}, {Location: 2, Type: gpu.Unorm8x4, Offset: 24},
	}}
	vertexStream = gpu.Stream{Stride: assets.VertexBytes, Attributes: []gpu.Attribute{
		{Location: 3, Type: gpu.Vec3}, {Location: 4, Type: gpu.Snorm8x4, Offset: 12}, {Location: 5, Type: gpu.Vec2, Offset: 16},
	}}
)

func (r *Renderer) bindInstances(c *gpu.Commands, pipeline *gpu.Pipeline) {
	c.Bind(pipeline)
	c.BindSet(0, r.frameSet())
	c.BindSet(1, r.cull.constantsSet)
	c.BindVertices(0, r.cull.instances, 0)
}

// drawObjects draws from the commands that the GPU has written, one style after another.
func (r *Renderer) drawObjects(c *gpu.Commands) {
	for s, pipeline := range r.shown.objects {
		if pipeline != nil {
			r.bindInstances(c, pipeline)
			r.drawStyle(c, style(s))
		}
	}
}

func (r *Renderer) drawStyle(c *gpu.Commands, s style) {
	for _, g := range r.groups.list {
		if g.style != s {
			continue
		}
		first := uint32(g.first)
		c.BindVertices(1, g.mesh, 0)
		c.BindIndices(g.mesh, 0)
		c.BindSet(2, g.textures)
		if g.normals != nil {
			c.BindSet(3, g.normals)
		}
		c.Push(gpu.AsBytes(&first))
		c.DrawIndirect(r.cull.commands, g.first, r.cull.counts, g.first, g.count)
	}
}
