package gpu

import "github.com/farfield/farfield/gpu/internal/vk"

// A Stage is a set of kinds of work.
type Stage uint8

// The stages.
const (
	StageCopy    Stage = 1 << iota // copies and fills
	StageCompute                   // dispatches
	StageDraw                      // what draws read: commands, vertices, indices, buffers and textures
	StageHost                      // the CPU, once the frame is complete
)

// flags returns the Vulkan stages that the set stands for.
func (s Stage) flags() (flags uint64) {
	for i, stages := range [...]uint64{vk.StageCopy, vk.StageCompute, vk.StageDraw, vk.StageHost} {
		if s&(1<<i) != 0 {
			flags |= stages
		}
	}
	return flags
}

// A Shared is what a barrier protects: a *Buffer, an *Image, or a *Set, which stands for the storage buffers in it.
type Shared interface {
	barrier(c *Commands, from, to uint64)
}

func (b *Buffer) barrier(c *Commands, from, to uint64) {
	c.vk.Barrier(vk.Barrier{Buffer: b.buffer.Handle, From: from, To: to})
}

func (m *Image) barrier(c *Commands, from, to uint64) {
	m.transition(c, from, to, vk.LayoutGeneral, vk.LayoutGeneral)
}

func (m *Image) transition(c *Commands, from, to uint64, before, after uint32) {
	c.vk.Barrier(vk.Barrier{Image: m.image.Handle, From: from, To: to, Aspect: formats[m.desc.Format].aspect, Before: before, After: after})
}

func (s *Set) barrier(c *Commands, from, to uint64) {
	for _, b := range s.storage {
		b.barrier(c, from, to)
	}
}

// Barrier puts what some stages have done to some resources, in this frame and earlier ones, before what others will do to them.
// If it names none it covers all memory. It cannot be called inside a render pass. Consecutive barriers are recorded as one.
func (c *Commands) Barrier(earlier, later Stage, resources ...Shared) {
	from, to := earlier.flags(), later.flags()
	if len(resources) == 0 {
		c.vk.Barrier(vk.Barrier{From: from, To: to})
	}
	for _, r := range resources {
		r.barrier(c, from, to)
	}
}

// Barriers returns how many pipeline barriers the last frame to be submitted had, and how many of those covered all memory.
func (d *Device) Barriers() (all, global int) { return d.barriers, d.globalBarriers }
