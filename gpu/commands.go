package gpu

import (
	"encoding/binary"

	"github.com/farfield/farfield/gpu/internal/vk"
)

// Commands records work for the GPU. It is valid until it is submitted.
type Commands struct {
	d        *Device
	vk       vk.Commands
	value    uint64 // on its timeline, when last submitted
	pipeline *Pipeline
	labels   int // how many are open
	counting countingState

	attachments [3]*Image       // of the open render pass: two of colour, and depth
	buffers     []vk.BufferCopy // scratch
	texels      []vk.TexelCopy
	images      []vk.ImageCopy
}

// begin empties the commands, and starts recording.
func (c *Commands) begin() error {
	c.pipeline, c.labels, c.counting = nil, 0, notCounting
	return c.d.vk.Begin(&c.vk)
}

// A Rendering names the images that a render pass draws to. They are targets, all of one size.
type Rendering struct {
	Colour     [2]*Image // by location; the second may be nil
	Depth      *Image    // may be nil
	Load       bool      // keep what they hold, instead of clearing them
	Background [4]uint8  // what the first is cleared to, if it is RGBA8; the others are cleared to zero
}

// BeginRendering starts a render pass over the whole of its images, after all earlier use of them.
func (c *Commands) BeginRendering(r Rendering) {
	var (
		views [len(c.attachments)]vk.Handle
		size  *Image
	)
	before, colours := uint32(vk.LayoutUndefined), 0
	if r.Load {
		before = vk.LayoutGeneral
	}
	c.attachments = [...]*Image{r.Colour[0], r.Colour[1], r.Depth}
	for i, m := range c.attachments {
		if m == nil {
			continue
		}
		if i < len(r.Colour) {
			colours = i + 1
		}
		views[i], size = m.view.Handle, m
		// The last frame's drawing, and its reads by feedback and presentation, come before this one's writes.
		m.transition(c, vk.StageAll, vk.StageAttachments, before, m.attachmentLayout())
	}
	c.vk.BeginRendering(size.desc.Width, size.desc.Height, views[:colours], views[len(r.Colour)], r.Load, binary.LittleEndian.Uint32(r.Background[:]))
}

// ClearDepth clears part of the open render pass's depth image.
func (c *Commands) ClearDepth(r Rect) { c.vk.ClearDepth(r.X, r.Y, r.Width, r.Height) }

// EndRendering ends a render pass. What it drew may be sampled, copied or presented with no further barrier.
func (c *Commands) EndRendering() {
	c.CountFragments(false)
	c.vk.EndRendering()
	for _, m := range c.attachments {
		if m != nil {
			m.transition(c, vk.StageAttachments, vk.StageAll, m.attachmentLayout(), vk.LayoutGeneral)
		}
	}
}

// Bind makes a pipeline current. A set stays bound if the new pipeline has the same layouts up to that set's number.
func (c *Commands) Bind(p *Pipeline) {
	c.pipeline = p
	c.vk.BindPipeline(p.compute, p.pipeline)
}

// BindSet binds a set for the current pipeline.
func (c *Commands) BindSet(number int, s *Set) {
	c.vk.BindSet(c.pipeline.compute, c.pipeline.layout, number, s.set)
}

// BindVertices binds one of the pipeline's streams.
func (c *Commands) BindVertices(stream int, b *Buffer, offset int64) {
	c.vk.BindVertices(stream, b.buffer, offset)
}

// BindIndices binds 16-bit indices.
func (c *Commands) BindIndices(b *Buffer, offset int64) { c.vk.BindIndices(b.buffer, offset) }

// Push sets the current pipeline's push constants, from their start: up to 128 bytes, in whole words. See AsBytes.
func (c *Commands) Push(data []byte) { c.vk.Push(c.pipeline.layout, data) }

// Draw draws without indices.
func (c *Commands) Draw(vertices, instances, firstVertex, firstInstance int) {
	c.beforeDraw()
	c.vk.Draw(vertices, instances, firstVertex, firstInstance)
}

// DrawIndexed draws with indices, to each of which vertexOffset is added.
func (c *Commands) DrawIndexed(indices, instances, firstIndex, vertexOffset, firstInstance int) {
	c.beforeDraw()
	c.vk.DrawIndexed(indices, instances, firstIndex, vertexOffset, firstInstance)
}

// An IndirectCommand holds the arguments of DrawIndexed, for DrawIndirect. With no instances it draws nothing.
type IndirectCommand struct{ Indices, Instances, FirstIndex, VertexOffset, FirstInstance uint32 }

// IndirectBytes is the size of an IndirectCommand.
const IndirectBytes = 20

// DrawIndirect draws some of the commands in a buffer. A shader can tell them apart only by their first instances, because not
// every driver has gl_DrawID.
func (c *Commands) DrawIndirect(commands *Buffer, first, count int) {
	c.beforeDraw()
	c.vk.DrawIndirect(commands.buffer, int64(first)*IndirectBytes, count)
}

// Dispatch runs so many workgroups of the current compute pipeline.
func (c *Commands) Dispatch(x, y, z int) { c.vk.Dispatch(x, y, z) }

// DispatchIndirect is Dispatch with three words of a buffer for its arguments. They are read in StageDraw.
func (c *Commands) DispatchIndirect(arguments *Buffer, offset int64) {
	c.vk.DispatchIndirect(arguments.buffer, offset)
}

// BeginLabel opens a named region for debuggers. Labels nest.
func (c *Commands) BeginLabel(name string) {
	c.labels++
	c.vk.BeginLabel(name)
}

// EndLabel closes the innermost label.
func (c *Commands) EndLabel() {
	c.labels--
	c.vk.EndLabel()
}
