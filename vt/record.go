package vt

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
)

// RecordUpdates records the passes that update the page table, and that compose the pages which selection has chosen. Every
// frame must call it, whether it draws or not.
func (t *Texture) RecordUpdates(c *gpu.Commands) {
	t.tableWriter.record(c, t.o.Device.Frame())
	m, b := &t.composer, t.composer.flushed
	if b == nil {
		return
	}
	m.flushed = nil
	c.BeginPass("compose")
	if !m.materialsCopied {
		c.Update(m.materials, 0, gpu.AsBytes(&materials))
		m.materialsCopied = true
	}
	c.Barrier(gpu.StageCompute|gpu.StageCopy, gpu.StageCopy, m.jobs) // the use of the last jobs, before they are overwritten
	c.CopyBuffer(m.jobs, b.buffer, b.jobs.filled(m.jobCopies[:0])...)
	// That, and the last frame's copies from the buffer of blocks, before it is written again.
	c.Barrier(gpu.StageCopy, gpu.StageCompute, m.materials, m.jobs, t.blocks)
	c.Bind(m.pipeline)
	c.BindSet(0, m.set)
	water := float32(-math.MaxFloat32)
	if t.o.World.Map.PaintedWater {
		water = math.MaxFloat32
	} else if level := t.o.World.Water; level != nil {
		water = float32(*level)
	}
	c.Push(gpu.AsBytes(&water))
	const squares = assets.PageSide / 8 * assets.PageSide / 8
	c.Dispatch((squares-1)/squaresPerGroup(t.o.Device)+1, len(b.slots), 1)
	// The writes to the buffer, and earlier frames' reads of the slots, before the copies into the slots.
	c.Barrier(gpu.StageCompute|gpu.StageDraw|gpu.StageCopy, gpu.StageCopy, t.blocks, t.planes[colour], t.planes[normals], t.planes[surface])
	for plane, start := range planeOffsets {
		m.copies = m.copies[:0]
		for job, slot := range b.slots {
			m.copies = append(m.copies, gpu.TexelCopy{Offset: int64(job*composedBytes + start), Rect: slotRect(slot, plane)})
		}
		c.CopyToImage(t.planes[plane], t.blocks, m.copies...)
	}
	c.Barrier(gpu.StageCopy, gpu.StageDraw|gpu.StageCompute, t.planes[colour], t.planes[normals], t.planes[surface]) // these copies, before this frame's reads
	c.EndPass()
}

// Set returns the descriptor set that shaders/vt/virtual.glsl reads, for the frame that is being recorded.
func (t *Texture) Set() *gpu.Set {
	i := t.o.Device.Frame() % gpu.FramesInFlight
	t.window.bias = float32(t.bias)
	gpu.AsSlice[window](t.bindings.windows[i].Bytes())[0] = t.window
	return t.bindings.sets[i]
}

// RecordFeedback records the passes that reduce the feedback image to a list of pages, and the readback of that list.
// They sample one pixel in sixteen, or with everyPixel all of them, at some cost. With View.NoFeedback they only count
// the sharp pixels.
func (t *Texture) RecordFeedback(c *gpu.Commands, everyPixel bool) {
	const group = glsl.FeedbackGroup
	f := &t.feedback
	f.passes++
	sample, size := FeedbackSample(f.passes), int64(resultBytes)
	if t.view.NoFeedback {
		sample, size = glsl.SampleNone, resultHeaderBytes
	} else if everyPixel {
		sample = glsl.SampleAll
	}
	width, height := f.image.Size(0)
	groups := func(pixels int) int { return (pixels-1)/(group*glsl.FeedbackStride) + 1 }

	c.BeginPass("feedback")
	c.Barrier(gpu.StageCompute|gpu.StageCopy, gpu.StageCopy, f.counts, f.result) // the last frame's counting, before this clearing
	if !f.countsCleared {
		c.Fill(f.counts, 0, f.counts.Size(), 0) // from now on the gather pass clears each count that it reads
		f.countsCleared = true
	}
	c.Fill(f.result, 0, resultHeaderBytes, 0)
	c.Barrier(gpu.StageCopy|gpu.StageCompute, gpu.StageCompute, f.counts, f.result) // the clearing, before the counting
	c.Bind(f.count)
	c.BindSet(0, f.set)
	c.Push(gpu.AsBytes(&sample))
	c.Dispatch(groups(width), groups(height), 1)
	if sample != glsl.SampleNone {
		c.Barrier(gpu.StageCompute, gpu.StageCompute, f.counts, f.result) // the counting, before the gathering
		c.Bind(f.gather)
		c.Dispatch((glsl.FeedbackPages-1)/(group*group)+1, 1, 1)
	}
	f.readback.Copy(c, f.result, size, resultTag{t.o.Device.Frame(), t.window.centre, sample})
	c.EndPass()
}

// RecordEmptyFeedback replaces RecordFeedback for a picture that is known to be sharp all over and to want no page.
func (t *Texture) RecordEmptyFeedback(c *gpu.Commands) {
	f := &t.feedback
	c.BeginLabel("feedback")
	c.Barrier(gpu.StageCompute|gpu.StageCopy, gpu.StageCopy, f.result) // the last frame's counting, before this clearing
	c.Fill(f.result, 0, resultHeaderBytes, 0)
	f.readback.Copy(c, f.result, resultHeaderBytes, resultTag{t.o.Device.Frame(), t.window.centre, glsl.SampleNone})
	c.EndLabel()
}
