package vt

import (
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/shaders"
)

// maxTableChanges is the most page table entries that one frame writes. The rest wait for the next.
const maxTableChanges = 16384

// flushBuffers is how many copies there are of each buffer that selection or Flush writes. With one more than the frames in flight,
// those may come before the device's BeginFrame.
const flushBuffers = gpu.FramesInFlight + 1

// A tableWriter scatters a frame's changed entries into the page table on the GPU, with one dispatch of shaders/vt/table.comp.
type tableWriter struct {
	table    *gpu.Image
	layout   *gpu.SetLayout
	pipeline *gpu.Pipeline
	changes  [flushBuffers]*gpu.Buffer
	sets     [flushBuffers]*gpu.Set
	count    uint32 // of this frame's changes
}

func (w *tableWriter) open(d *gpu.Device, table *gpu.Image) (err error) {
	w.table = table
	if w.layout, err = d.NewSetLayout("page table", gpu.StorageBuffer, gpu.StorageImage); err != nil {
		return err
	}
	w.pipeline, err = d.NewCompute(gpu.ComputeDesc{Name: "page table", Code: shaders.SPIRV("vt/table.comp"), Sets: []*gpu.SetLayout{w.layout}})
	for i := 0; i < len(w.changes) && err == nil; i++ {
		w.changes[i], err = d.NewBuffer(gpu.BufferDesc{Name: "page table changes", Size: 8 * maxTableChanges, Usage: gpu.Storage, Place: gpu.HostWrite})
	}
	for i := 0; i < len(w.sets) && err == nil; i++ {
		w.sets[i], err = w.layout.NewSet("page table", gpu.Binding{Buffer: w.changes[i]}, gpu.Binding{Image: table})
	}
	return err
}

// stage moves the changed entries into a frame's buffer.
func (w *tableWriter) stage(frame uint64, table *pageTable) {
	w.count = uint32(table.takeChanges(gpu.AsSlice[tableChange](w.changes[frame%flushBuffers].Bytes())))
}

// record records the dispatch that writes those entries.
func (w *tableWriter) record(c *gpu.Commands, frame uint64) {
	if w.count == 0 {
		return
	}
	c.BeginLabel("page table")
	c.Barrier(gpu.StageDraw|gpu.StageCompute, gpu.StageCompute, w.table) // earlier frames' reads and writes, before these writes
	c.Bind(w.pipeline)
	c.BindSet(0, w.sets[frame%flushBuffers])
	c.Push(gpu.AsBytes(&w.count))
	c.Dispatch((int(w.count)-1)/glsl.TableGroup+1, 1, 1)
	c.Barrier(gpu.StageCompute, gpu.StageDraw|gpu.StageCompute, w.table) // these writes, before this frame's reads
	c.EndLabel()
	w.count = 0
}
