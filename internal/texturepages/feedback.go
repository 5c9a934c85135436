package texturepages

import (
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/upload"
	"github.com/farfield/farfield/vt"
)

// The Requests of shaders/materials/requests.glsl are a count and a list, which are read back, and then a bit for every possible request.
const listBytes = 4 * (1 + glsl.MaxPageRequests)

// feedback reduces the feedback image to a list of distinct requests.
type feedback struct {
	layout   *gpu.SetLayout
	pipeline *gpu.Pipeline
	sampler  *gpu.Sampler
	result   *gpu.Buffer
	readback *upload.Readback[resultTag]

	image *gpu.Image // that set binds
	set   *gpu.Set

	passes int
	view   lod.View // of the last pass
	latest reports  // since the last snapshot
}

type resultTag struct{ exact, moved bool }

// reports are the results of some frames together.
type reports struct {
	list    []uint32
	sampled int  // how many results came from one pixel in sixteen
	exact   bool // one came from every pixel
	moved   bool // the camera has
}

func (f *feedback) open(b *feature.Builder) {
	f.layout = b.Layout("texture page feedback", gpu.Texture, gpu.StorageBuffer)
	f.pipeline, f.sampler = b.Compute("materials/feedback", f.layout), b.Sampler(gpu.SamplerDesc{Name: "texture page feedback"})
	if b.Err == nil {
		f.readback, b.Err = upload.NewReadback[resultTag](b.Uploads, "texture page readback", listBytes)
	}
}

// allocate makes the result's buffer afresh, for page tables that end at an entry.
func (f *feedback) allocate(b *feature.Builder, entries int) {
	f.result.Destroy()
	f.result = b.ConstantBuffer("texture page requests", gpu.Storage, make([]byte, listBytes+4*((glsl.TableRequests+entries)/32+1)))
	f.image, f.latest = nil, reports{}
}

// RecordFeedback records the pass that lists what the pixels of a picture ask for, and the readback of that list. It samples one pixel
// in sixteen, or with everyPixel all of them. Blended surfaces, which have no feedback texels, have listed theirs already.
func (c *Cache) RecordFeedback(commands *gpu.Commands, image *gpu.Image, view *lod.View, everyPixel bool) (err error) {
	f := &c.feedback
	if f.image != image { // it changes only while the GPU is idle
		f.set.Destroy()
		if f.set, err = f.layout.NewSet("texture page feedback", gpu.Binding{Image: image, Sampler: f.sampler}, gpu.Binding{Buffer: f.result}); err != nil {
			return err
		}
		f.image = image
	}
	f.passes++
	sample := vt.FeedbackSample(f.passes)
	if everyPixel {
		sample = glsl.SampleAll
	}
	width, height := image.Size(0)
	groups := func(pixels int) int { return (pixels-1)/(glsl.FeedbackGroup*glsl.FeedbackStride) + 1 }

	commands.BeginPass("texture feedback")
	commands.Barrier(gpu.StageDraw, gpu.StageCompute, f.result) // the blended surfaces' requests, before these
	commands.Bind(f.pipeline)
	commands.BindSet(0, f.set)
	commands.Push(gpu.AsBytes(&sample))
	commands.Dispatch(groups(width), groups(height), 1)
	f.readback.Copy(commands, f.result, listBytes, resultTag{everyPixel, *view != f.view})
	f.view = *view
	commands.Barrier(gpu.StageCompute|gpu.StageCopy, gpu.StageCopy, f.result) // the listing and its copy, before the clearing
	commands.Fill(f.result, 0, f.result.Size(), 0)
	commands.Barrier(gpu.StageCopy, gpu.StageDraw|gpu.StageCompute, f.result) // the clearing, before the next frame's requests
	commands.EndPass()
	return nil
}

// ReadFeedback keeps the results that have come back from the GPU for the next selection. A nil cache has none.
func (c *Cache) ReadFeedback() error {
	if c == nil {
		return nil
	}
	r := &c.feedback.latest
	for {
		data, tag, err := c.feedback.readback.Next()
		if data == nil {
			return err
		}
		if tag.exact || len(r.list) > glsl.MaxPageRequests { // or nothing is selecting, as while streaming is frozen
			r.list = r.list[:0]
		}
		words := gpu.AsSlice[uint32](data)
		r.list = append(r.list, words[1:][:min(words[0], glsl.MaxPageRequests)]...)
		r.exact, r.moved = r.exact || tag.exact, r.moved || tag.moved
		if !tag.exact {
			r.sampled++
		}
	}
}
