package render

import (
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
)

// Blended surfaces must be laid over one another from back to front. Sorting objects would not do: the GPU chooses them, they
// share draws, and a model's own surfaces overlap. So they are sorted in each pixel, by depth peeling. One pass finds the
// depth of the nearest blended surface, the next that of the nearest behind it, and so on for a few layers. Then whatever
// lies behind the last layer is drawn in any order, and the layers over it, one by one.

// layers are the depths of those layers, nearest first. Their images exist only while some material is blended.
type layers struct {
	depths [glsl.BlendLayers]*gpu.Image
	sets   [glsl.BlendLayers]*gpu.Set // the frame's, with each of the depths
}

// LayerBytesPerPixel is what the targets grow by once a material is blended.
const LayerBytesPerPixel = 2 * glsl.BlendLayers

func (r *Renderer) blends() bool { return r.Models != nil && r.Models.Blends() }

// recordBlended lays the blended surfaces over a picture.
func (r *Renderer) recordBlended(rec *feature.Recorder, picture *gpu.Image) {
	if r.layers.depths[0] == nil || !r.Models.HasBlendedParts() {
		return
	}
	const last = glsl.BlendLayers - 1
	p, sets, frameSet := &r.shown.models, &r.layers.sets, rec.FrameSet
	rec.BeginPass("blended objects")
	test, before := glsl.LayerAny, last // which the first pass does not read
	for i, depths := range r.layers.depths {
		rec.FrameSet = sets[before]
		rec.BeginRendering(gpu.Rendering{Depth: depths})
		r.Models.RecordPeel(rec, p, test)
		rec.EndRendering()
		test, before = glsl.LayerBehind, i
	}
	rec.BeginRendering(gpu.Rendering{Colour: [2]*gpu.Image{picture, r.Targets.Feedback}, Depth: r.Targets.Depth, Load: true})
	rec.CountFragments(true)
	rec.FrameSet = sets[last]
	r.Models.RecordBlended(rec, p, glsl.LayerBehind)
	for i := last; i >= 0; i-- {
		rec.FrameSet = sets[i]
		r.Models.RecordBlended(rec, p, glsl.LayerAt)
	}
	rec.EndRendering()
	rec.EndPass()
	rec.FrameSet = frameSet
}
