package render

import (
	"errors"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
)

var (
	clayShaders = map[string]string{"terrain/terrain.vert": "debug/clay.vert", "terrain/terrain.frag": "debug/clay.frag"}
	claySky     = [4]uint8{158, 184, 214, glsl.PixelSky}
)

// recordClay draws bare terrain. It wants no pages, so it does without the second target: a pixel's alpha holds its sharpness.
func (r *Renderer) recordClay(rec *feature.Recorder, f *Frame) error {
	rec.BeginLabel("world")
	rec.BeginPass("terrain")
	rec.BeginRendering(gpu.Rendering{Colour: [2]*gpu.Image{r.Targets.Colour}, Depth: r.Targets.Depth, Background: claySky})
	rec.CountFragments(true)
	err := r.Terrain.Record(rec, &r.shown.terrain, f.Terrain, r.Pages.Set())
	rec.EndRendering()
	rec.EndPass()
	rec.EndLabel()
	r.recordUpscale(rec)
	err = errors.Join(err, r.recordOverlay(rec, f.Overlay))
	r.end(rec, false)
	if !f.Terrain.Coarse { // every pixel is sharp, so there is nothing to count
		r.Pages.RecordEmptyFeedback(rec.Commands)
		return err
	}
	rec.BeginLabel("sharpness to the feedback image")
	rec.CopyMips(r.Targets.Feedback, r.Targets.Colour, gpu.MipCopy{})
	rec.Barrier(gpu.StageCopy, gpu.StageCompute, r.Targets.Feedback)
	rec.EndLabel()
	r.Pages.RecordFeedback(rec.Commands, f.Exact)
	return err
}

func (r *Renderer) readClayFeedback() ([]FeedbackTexel, error) {
	bytes, err := r.ctx.Device.ReadImage(r.Targets.Colour, 0, 0)
	texels := gpu.AsSlice[FeedbackTexel](bytes)
	for i := range texels {
		texels[i] = FeedbackTexel{3: texels[i][3]}
	}
	return texels, err
}
