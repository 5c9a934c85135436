package vt

import (
	"cmp"
	"slices"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/shaders"
	"github.com/farfield/farfield/upload"
)

// result is the Result of shaders/feedback.glsl.
type result struct {
	ground, sharp, found, _ uint32
	pages                   [shaders.FeedbackPages]struct{ entry, count uint32 }
}

const (
	resultHeaderBytes = 16
	resultBytes       = resultHeaderBytes + 8*shaders.FeedbackPages
)

// jitter is the order in which the pixels of a square are asked: each is far from the one before.
var jitter = [shaders.FeedbackStride * shaders.FeedbackStride]int32{0, 10, 2, 8, 5, 15, 7, 13, 1, 11, 3, 9, 4, 14, 6, 12}

// feedback turns the main pass's notes into a list of pages, and brings it back from the GPU.
type feedback struct {
	count, gather  *gpu.Pipeline
	layout         *gpu.SetLayout
	set            *gpu.Set
	sampler        *gpu.Sampler
	notes          *gpu.Image
	counts, result *gpu.Buffer
	readback       *upload.Readback[ticket]

	asked int
	seen  []sighting // in the last result, sorted
}

// A ticket is what must be remembered of a frame to read its result: the window will have moved by then.
type ticket struct {
	frame  uint64
	centre [2]int32
	weight float32 // pixels that each one asked stands for
}

type sighting struct {
	page  page
	share float32 // of the pixels that are not sky
}

func (f *feedback) open(d *gpu.Device, uploads *upload.Queue, levels int) (err error) {
	f.seen = make([]sighting, 0, shaders.FeedbackPages)
	if f.layout, err = d.NewSetLayout("feedback", gpu.Texture, gpu.StorageBuffer, gpu.StorageBuffer); err != nil {
		return err
	}
	sets := []*gpu.SetLayout{f.layout}
	if f.count, err = d.NewCompute(gpu.ComputeDesc{Name: "feedback count", Code: shaders.SPIRV("feedback.comp"), Sets: sets}); err != nil {
		return err
	}
	if f.gather, err = d.NewCompute(gpu.ComputeDesc{Name: "feedback gather", Code: shaders.SPIRV("gather.comp"), Sets: sets}); err != nil {
		return err
	}
	if f.sampler, err = d.NewSampler(gpu.SamplerDesc{Name: "notes"}); err != nil {
		return err
	}
	entries := int64(levels * shaders.TableSide * shaders.TableSide)
	if f.counts, err = d.NewBuffer(gpu.BufferDesc{Name: "feedback counts", Size: 4 * entries, Usage: gpu.Storage}); err != nil {
		return err
	}
	if f.result, err = d.NewBuffer(gpu.BufferDesc{Name: "feedback result", Size: resultBytes, Usage: gpu.Storage}); err != nil {
		return err
	}
	f.readback, err = upload.NewReadback[ticket](uploads, "feedback readback", resultBytes)
	return err
}

// SetNotes names the image in which the main pass writes its notes: see shaders/pixel.glsl. The GPU must be idle.
func (t *Texture) SetNotes(notes *gpu.Image) (err error) {
	f := &t.feedback
	f.set.Destroy()
	f.notes = notes
	f.set, err = f.layout.NewSet("feedback",
		gpu.Binding{Image: notes, Sampler: f.sampler}, gpu.Binding{Buffer: f.counts}, gpu.Binding{Buffer: f.result})
	return err
}

// Feedback records the passes that read the notes of a picture drawn with a window. With everyPixel they miss nothing,
// at some cost; otherwise they ask one pixel in sixteen.
func (t *Texture) Feedback(c *gpu.Commands, w Window, everyPixel bool) {
	const group = shaders.FeedbackGroup
	f := &t.feedback
	f.asked++
	asked, weight := jitter[f.asked%len(jitter)], float32(len(jitter))
	if everyPixel {
		asked, weight = -1, 1
	}
	width, height := f.notes.Size(0)
	groups := func(pixels int) int { return (pixels-1)/(group*shaders.FeedbackStride) + 1 }

	c.BeginPass("feedback")
	c.Barrier(gpu.StageCompute|gpu.StageCopy, gpu.StageCopy) // the last frame's counting, before this clearing
	c.Fill(f.counts, 0, f.counts.Size(), 0)
	c.Fill(f.result, 0, resultHeaderBytes, 0)
	c.Barrier(gpu.StageCopy, gpu.StageCompute)
	c.Bind(f.count)
	c.BindSet(0, f.set)
	c.Push(gpu.AsBytes(&asked))
	c.Dispatch(groups(width), groups(height), 1)
	c.Barrier(gpu.StageCompute, gpu.StageCompute)
	c.Bind(f.gather)
	c.Dispatch((shaders.FeedbackPages-1)/(group*group)+1, 1, 1)
	f.readback.Copy(c, f.result, resultBytes, ticket{t.o.Device.Frame(), w.Centre, weight})
	c.EndPass()
}

// Receive takes the next result that has come back, if there is one, as the pages now in view. It returns the frame's
// number, or 0, and the share of its pixels, sky apart, that were sharp.
func (t *Texture) Receive() (frame uint64, sharp float64, err error) {
	f := &t.feedback
	data, from, err := f.readback.Next()
	if data == nil {
		return 0, 0, err
	}
	r := &gpu.AsSlice[result](data)[0]
	f.seen = f.seen[:0]
	for _, found := range r.pages[:min(r.found, shaders.FeedbackPages)] {
		if level, x, z := unwrap(int(found.entry), from.centre); t.exists(level, x, z) {
			f.seen = append(f.seen, sighting{pageAt(level, x, z), float32(found.count) * from.weight / float32(r.ground)})
		}
	}
	// The GPU lists pages in the order in which its threads happened to run.
	slices.SortFunc(f.seen, func(a, b sighting) int { return cmp.Compare(a.page, b.page) })
	if t.cache.frame++; from.weight == 1 {
		t.cache.frame += protectedFrames // every pixel was asked, so what it did not name is out of view
	}
	for _, s := range f.seen {
		t.cache.touch(s.page)
	}
	if r.ground == 0 {
		return from.frame, 1, nil
	}
	return from.frame, float64(r.sharp) / float64(r.ground), nil
}

func (t *Texture) exists(level, x, z int) bool {
	return level < t.levels && x >= 0 && z >= 0 && x < t.grids[level][0] && z < t.grids[level][1]
}
