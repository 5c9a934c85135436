package vt

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/shaders"
	"github.com/farfield/farfield/upload"
)

// The Result buffer of shaders/vt/feedback.comp is a header and a list of pages.
type (
	resultHeader struct{ ground, sharp, found, _ uint32 }
	resultPage   struct{ entry, pixels uint32 }
)

const (
	resultHeaderBytes = 16
	resultBytes       = resultHeaderBytes + 8*glsl.FeedbackPages
)

// A resultTag is what must be remembered of a frame in order to read its result, since the windows move meanwhile.
type resultTag struct {
	frame  uint64
	centre [2]int32
	sample int32 // one of jitter, glsl.SampleAll or glsl.SampleNone
}

// jitter is the order in which the pixels of each square are sampled. Each is far from the one before.
var jitter = [glsl.FeedbackStride * glsl.FeedbackStride]int32{0, 10, 2, 8, 5, 15, 7, 13, 1, 11, 3, 9, 4, 14, 6, 12}

// FeedbackSample returns which pixel of each square the nth pass over a feedback image samples.
func FeedbackSample(n int) int32 { return jitter[n%len(jitter)] }

// feedback holds the GPU passes that turn the feedback image into a list of pages, and the latest such list.
type feedback struct {
	count, gather  *gpu.Pipeline
	layout         *gpu.SetLayout
	set            *gpu.Set
	sampler        *gpu.Sampler
	image          *gpu.Image
	counts, result *gpu.Buffer
	readback       *upload.Readback[resultTag]

	countsCleared    bool
	passes           int                 // recorded so far
	latest, selected *reports            // since the last selection began, and those that it reads
	hashes           [len(jitter)]uint64 // of the last result for each sample
}

// reports is the newest result of feedback that selection has not taken in.
type reports struct {
	pages         []resultPage
	tag           resultTag
	covered       coverage
	sharePerPixel float32
	replace       bool // the pages that earlier results reported no longer count
}

// A coverage says which of a picture's pixels a result comes from.
type coverage uint8

const (
	noPixels coverage = iota
	sampledPixels
	allPixels
)

func (f *feedback) open(d *gpu.Device, uploads *upload.Queue, l levels) (err error) {
	f.latest, f.selected = &reports{pages: make([]resultPage, 0, glsl.FeedbackPages)}, &reports{pages: make([]resultPage, 0, glsl.FeedbackPages)}
	if f.layout, err = d.NewSetLayout("feedback", gpu.Texture, gpu.StorageBuffer, gpu.StorageBuffer); err != nil {
		return err
	}
	pass := gpu.ComputeDesc{Name: "feedback count", Code: shaders.SPIRV("vt/feedback.comp"), Sets: []*gpu.SetLayout{f.layout}}
	if f.count, err = d.NewCompute(pass); err != nil {
		return err
	}
	pass.Name, pass.Constants = "feedback gather", []uint32{1}
	if f.gather, err = d.NewCompute(pass); err != nil {
		return err
	}
	if f.sampler, err = d.NewSampler(gpu.SamplerDesc{Name: "feedback"}); err != nil {
		return err
	}
	if f.counts, err = d.NewBuffer(gpu.BufferDesc{Name: "feedback counts", Size: 4 * int64(l.entryCount()), Usage: gpu.Storage}); err != nil {
		return err
	}
	if f.result, err = d.NewBuffer(gpu.BufferDesc{Name: "feedback result", Size: resultBytes, Usage: gpu.Storage}); err != nil {
		return err
	}
	f.readback, err = upload.NewReadback[resultTag](uploads, "feedback readback", resultBytes)
	return err
}

// SetFeedbackImage names the RGBA8Uint image to which the main pass writes a feedback texel for each pixel. The GPU must
// be idle.
func (t *Texture) SetFeedbackImage(image *gpu.Image) (err error) {
	f := &t.feedback
	f.set.Destroy()
	f.image = image
	f.set, err = f.layout.NewSet("feedback",
		gpu.Binding{Image: image, Sampler: f.sampler}, gpu.Binding{Buffer: f.counts}, gpu.Binding{Buffer: f.result})
	return err
}

// EncodeFeedback returns the feedback texel of a blurred pixel that wants a page, as a shader would write it.
func (t *Texture) EncodeFeedback(a assets.Address) [4]byte {
	return [4]byte{byte(a.X % glsl.TableSide), byte(a.Z % glsl.TableSide), byte(t.layer(a.Level) + 1), glsl.PixelBlurred}
}

// DecodeFeedback returns the page that a feedback texel of the last frame wants, and the page that is shown for it now.
func (t *Texture) DecodeFeedback(texel [4]byte) (wanted, shown assets.Address) {
	wanted = pageAt(t.top, 0, 0).address()
	shown = wanted
	entry := t.entry(pageAt(t.bottom+int(texel[2])-1, int(texel[0]), int(texel[1])))
	if level, x, z := t.unwrap(max(entry, 0), t.window.centre); texel[2] > 0 && t.exists(level, x, z) {
		wanted = pageAt(level, x, z).address()
	}
	t.awaitSelection()
	i := t.cache.nearest(pageOf(wanted))
	for i != none && t.cache.slots[i].page.composed() && t.cache.slots[i].usedBy == t.cache.batch { // it is for the next frame
		i = t.cache.links[i].parent
	}
	if i != none {
		shown = t.cache.slots[i].page.address()
	}
	return wanted, shown
}

// ReadFeedback takes the next result that has come back from the GPU as the pages that are now in view. It returns the
// number of that result's frame, or 0 if there is none, and the share of its pixels, sky apart, that were sharp.
func (t *Texture) ReadFeedback() (frame uint64, sharp float64, err error) {
	f := &t.feedback
	data, tag, err := f.readback.Next()
	if data == nil {
		return 0, 0, err
	}
	head := gpu.AsSlice[resultHeader](data[:resultHeaderBytes])[0]
	if tag.sample == glsl.SampleNone {
		f.latest.replace = true
	} else {
		found := gpu.AsSlice[resultPage](data[resultHeaderBytes:])[:min(head.found, glsl.FeedbackPages)]
		// The gather pass does not clear the counts of pages that did not fit the list.
		f.countsCleared = f.countsCleared && head.found <= glsl.FeedbackPages
		if !f.repeats(found, tag.sample) {
			t.quietFrames = 0
		}
		if !t.atRest() {
			f.latest.set(found, tag, head.ground)
		}
	}
	if head.ground == 0 {
		return tag.frame, 1, nil
	}
	return tag.frame, float64(head.sharp) / float64(head.ground), nil
}

// repeats reports whether the same pixels reported the same pages when they were last sampled.
func (f *feedback) repeats(found []resultPage, sample int32) bool {
	if sample == glsl.SampleAll {
		return false
	}
	var hash uint64 // a sum, so that the order of the pages does not matter
	for _, page := range found {
		mixed := uint64(page.entry) * 0x9e3779b97f4a7c15
		hash += mixed ^ mixed>>29
	}
	same := f.hashes[sample] == hash
	f.hashes[sample] = hash
	return same
}

// set keeps a result for the next selection. One that has sampled all pixels is not replaced by one that has not.
func (r *reports) set(found []resultPage, tag resultTag, groundPixels uint32) {
	groundPixels = max(groundPixels, 1) // grass may cover all of them, and still report the pages behind it
	covered, sharePerPixel := sampledPixels, float32(len(jitter))/float32(groundPixels)
	if tag.sample == glsl.SampleAll {
		covered, sharePerPixel = allPixels, 1/float32(groundPixels)
	}
	if covered >= r.covered {
		*r = reports{append(r.pages[:0], found...), tag, covered, sharePerPixel, r.replace}
	}
}

// agePages advances the feedback clock, before a new result marks the visible pages.
func (t *Texture) agePages(covered coverage) {
	switch {
	case covered == allPixels: // a page that this result omits is out of view
		t.cache.feedbackClock += visibleFor
	case t.viewChanged: // most pages that it omits have left the view, and are not slivers that it has missed
		t.cache.feedbackClock += 4
	default:
		t.cache.feedbackClock++
	}
	t.selector.covered, t.viewChanged = covered, false
}
