package render

import (
	"math/bits"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/lod"
)

const (
	// stillSamples is how many times a still picture is drawn, to be averaged.
	stillSamples = 8
	// jitterPeriod is the number of frames after which the samples fall in the same places again.
	jitterPeriod = 16
	// A camera that has moved by more than jumpMetres in a frame starts a new history.
	jumpMetres = 200
)

// A sample is one drawing of the world. The zero value has no anti-aliasing.
type sample struct {
	temporal bool
	jitter   [2]float32 // pixels by which the picture is moved
	phase    float32    // from 0 to 1; it turns the patterns of dithering
}

// sampleAt returns the n-th sample. The jitter is Halton's sequence, moved so that sample 0 lies in the middle of its pixel.
func sampleAt(n uint8) sample {
	base2, base3 := float32(bits.Reverse8(n))/256, float32(0)
	for digit := float32(1) / 3; n > 0; n, digit = n/3, digit/3 {
		base3 += digit * float32(n%3)
	}
	centre := func(x float32) float32 { return x - float32(int(x+0.5)) }
	return sample{true, [2]float32{centre(base2), centre(base3)}, base2}
}

// temporal is the state of temporal anti-aliasing: see shaders/render/temporal.frag.
type temporal struct {
	histories [2]*gpu.Image // one is read, and the other written
	samples   int           // in the history; 0 if it does not have the last frame
	view      lod.View      // of that frame
	frames    uint8
	movers    models.MotionTracker
	motions   feature.FrameBuffer[models.Motion]
}

// temporalConstants is the Before of shaders/render/temporal.glsl.
type temporalConstants struct {
	right   [3]float32
	samples float32
	up      [3]float32
	still   float32
	forward [3]float32
	movers  float32
	moved   [3]float32
}

func (t *temporal) nextSample() sample {
	t.frames = (t.frames + 1) % jitterPeriod
	return sampleAt(t.frames)
}

func (t *temporal) constants(f *Frame) temporalConstants {
	moved := f.View.Position.Sub(t.view.Position)
	if t.samples == 0 || moved.Len() > jumpMetres {
		t.samples, t.view, moved = 0, f.View.View, mgl64.Vec3{}
	}
	v := &t.view
	return temporalConstants{
		right: single(v.Right.Mul(1 / v.TanX)), up: single(v.Up.Mul(1 / v.TanY)), forward: single(v.Forward), moved: single(moved),
		samples: float32(t.samples), still: float32(feature.Word(f.Exact)),
	}
}

// recordTemporal blends the frame with its history into the output, and keeps that as the next history.
func (r *Renderer) recordTemporal(rec *feature.Recorder, f *Frame) error {
	t := &r.temporal
	constants := t.constants(f)
	if r.Models != nil {
		motions := t.movers.Update(r.Models, f.Movers, f.View.Position)
		if len(motions) > 0 && t.samples > 0 {
			constants.movers = 1
			if err := r.recordMotion(rec, motions, &constants); err != nil {
				return err
			}
		}
	}
	rec.BeginPass("anti-aliasing")
	r.post.begin(rec, r.shown.post.temporal, gpu.Rendering{Colour: [2]*gpu.Image{r.Output.Colour, t.histories[1-r.post.latest]}})
	rec.Push(gpu.AsBytes(&constants))
	rec.Draw(3)
	rec.EndRendering()
	rec.EndPass()
	t.samples, t.view, r.post.latest = t.samples+1, f.View.View, 1-r.post.latest
	return nil
}

// recordMotion draws the motion vectors of the instances that have moved. The main pass's target is free for them by now.
func (r *Renderer) recordMotion(rec *feature.Recorder, motions []models.Motion, constants *temporalConstants) error {
	mapped, buffer, err := r.temporal.motions.Next(r.ctx, len(motions))
	if err != nil {
		return err
	}
	copy(mapped, motions)
	rec.BeginPass("motion")
	r.post.begin(rec, r.shown.post.motion, gpu.Rendering{Colour: [2]*gpu.Image{r.post.light}})
	rec.Push(gpu.AsBytes(constants))
	rec.BindVertices(0, buffer, 0)
	rec.Commands.Draw(36, len(motions), 0, 0)
	rec.EndRendering()
	rec.EndPass()
	return nil
}
