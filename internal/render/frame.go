package render

import (
	"errors"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/horizon"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/proxies"
	"github.com/farfield/farfield/internal/terrain"
	"github.com/farfield/farfield/lod"
)

// A Frame is what one frame draws.
type Frame struct {
	View     *feature.View
	Terrain  *terrain.Draws
	Backdrop *horizon.Draws
	Models   *models.Draws
	Proxies  *proxies.Draws
	Visible  feature.VisibleSet
	Movers   [][]models.Mover
	Textures models.Textures
	Overlay  []OverlayVertex // three for each triangle

	// Exact makes the picture the same every time: objects are drawn in a fixed order, the water stands still, and every pixel
	// reports its page. That is slow.
	Exact bool
	// Occlusion leaves out the clusters that the depth pyramid hides.
	Occlusion bool
}

// Record records the passes that make the picture, in the view that is shown.
func (r *Renderer) Record(c *gpu.Commands, f *Frame) error {
	rec := r.begin(c, f)
	switch r.shown.style.View {
	case glsl.ViewClay:
		return r.recordClay(rec, f)
	case glsl.ViewIDs:
		return r.recordIDs(rec, f)
	}
	if r.shown.style.Daylit {
		if err := r.Horizon.Record(c, f.View, r.daylight.sun[2], f.Exact); err != nil {
			return err
		}
	}
	options := r.pyramid.options(f)
	if r.Models != nil {
		if err := r.listObjects(rec, f, options); err != nil {
			return err
		}
		if err := r.Models.UpdateRuns(rec, f.Textures); err != nil {
			return err
		}
		r.recordShadows(rec)
		r.Models.RecordCulling(rec, f.View, true)
	}
	err := errors.Join(r.recordGrassScatter(rec, f), r.recordWorld(rec, f, options.Defers))
	r.recordPost(rec)
	err = errors.Join(err, r.recordOverlay(rec, f.Overlay))
	r.end(rec, r.Models != nil)
	r.Pages.RecordFeedback(c, f.Exact)
	if r.TexturePages != nil {
		err = errors.Join(err, r.TexturePages.RecordFeedback(c, r.Targets.Feedback, &f.View.View, f.Exact))
	}
	return err
}

// RecordCullingOnly is Record for a frame that draws nothing. It only finds out what the objects would need.
func (r *Renderer) RecordCullingOnly(c *gpu.Commands, f *Frame) error {
	if r.Models == nil || !r.shown.objectFeedback {
		return nil
	}
	rec := r.begin(c, f)
	if err := r.listObjects(rec, f, models.Options{}); err != nil {
		return err
	}
	r.Models.RecordCulling(rec, f.View, false)
	r.Models.RecordReadback(rec, 0)
	return nil
}

// begin writes the frame's uniforms.
func (r *Renderer) begin(c *gpu.Commands, f *Frame) *feature.Recorder {
	slot := r.ctx.FrameSlot()
	gpu.AsSlice[uniforms](r.uniforms[slot].Bytes())[0] = uniformsOf(&f.View.View, r.ctx.World, f.Terrain.ClearanceRadius)
	r.daylight.write(slot, f, r.ctx.World, r.shown.shadows != nil)
	r.recorder = feature.Recorder{Commands: c, FrameSet: r.frameSets[slot]}
	return &r.recorder
}

func (r *Renderer) listObjects(rec *feature.Recorder, f *Frame, o models.Options) (err error) {
	if err := r.Models.RecordClear(rec, f.Models); err != nil {
		return err
	}
	o.Pyramid = r.pyramid.set
	if o.TexturePages, err = r.TexturePages.Set(); err != nil {
		return err
	}
	return r.Models.ListObjects(&f.View.View, f.Models, f.Proxies.Fades, f.Visible, f.Movers, o)
}

// recordShadows draws the shadows of near objects. Terrain casts none into the map: the horizon map has those.
func (r *Renderer) recordShadows(rec *feature.Recorder) {
	if r.shown.shadows == nil {
		return
	}
	r.Models.RecordCasters(rec, r.shown.shadows)
	rec.BeginPass("shadows")
	rec.BeginRendering(gpu.Rendering{Depth: r.daylight.shadowMap})
	r.Models.RecordShadows(rec, r.shown.shadows)
	rec.EndRendering()
	rec.EndPass()
}

// recordWorld is the main pass. deferred says that some clusters may be waiting for the second phase of occlusion culling.
func (r *Renderer) recordWorld(rec *feature.Recorder, f *Frame, deferred bool) error {
	p, v := r.shown, &f.View.View
	rec.BeginLabel("world")
	targets := gpu.Rendering{Colour: [2]*gpu.Image{r.mainTarget(), r.Targets.Feedback}, Depth: r.Targets.Depth}
	rec.BeginRendering(targets)
	rec.CountFragments(true)

	// Objects go first because they hide ground, whose pixels cost more to shade.
	if r.Models != nil {
		rec.BeginPass("objects")
		r.Models.RecordObjects(rec, &p.models)
		rec.EndPass()
	}

	rec.BeginPass("terrain")
	err := r.Terrain.Record(rec, &p.terrain, f.Terrain, r.Pages.Set())
	rec.EndPass()

	if r.Proxies != nil && f.View.Proxies {
		rec.BeginPass("proxies")
		err = errors.Join(err, r.Proxies.Record(rec, p.proxies, v, f.Proxies, f.Exact))
		rec.EndPass()
	}

	if r.Models != nil && f.Occlusion && r.Models.HasClusters() {
		r.recordSecondPhase(rec, v, targets, deferred)
	}

	r.recordGrass(rec)

	if f.View.Backdrop {
		rec.BeginPass("backdrop")
		err = errors.Join(err, r.Horizon.RecordBackdrop(rec, p.backdrop, f.View, f.Backdrop, r.Pages.Set()))
		rec.EndPass()
	}

	// The sky comes after all that is opaque, so that only the pixels left over are shaded.
	rec.BeginPass("sky")
	rec.Bind(p.sky)
	rec.Draw(3)
	rec.EndPass()

	rec.CountFragments(false)
	if r.Models != nil {
		rec.BeginLabel("missing objects")
		r.Models.RecordMissing(rec, &p.models, v, f.Proxies.Missing)
		if r.Proxies != nil && !f.View.Proxies {
			err = errors.Join(err, r.recordMissingProxies(rec, f))
		}
		rec.EndLabel()
	}
	rec.EndRendering()
	rec.EndLabel()
	return err
}

// recordSecondPhase interrupts the main pass to make the depth pyramid, and draws the deferred clusters that it does not hide.
func (r *Renderer) recordSecondPhase(rec *feature.Recorder, v *lod.View, targets gpu.Rendering, deferred bool) {
	rec.EndRendering()
	r.pyramid.record(rec, v)
	if deferred {
		r.Models.RecordLateCulling(rec)
	}
	targets.Load = true
	rec.BeginRendering(targets)
	rec.CountFragments(true)
	if deferred {
		rec.BeginPass("late objects")
		r.Models.RecordObjects(rec, &r.shown.models)
		rec.EndPass()
	}
}

// recordMissingProxies draws the proxies as the bounds of the far objects, which are missing while proxies are switched off. They
// are no part of the picture, and so do not count among its triangles and draws.
func (r *Renderer) recordMissingProxies(rec *feature.Recorder, f *Frame) error {
	p := r.shown
	if p.missingProxies == nil {
		b := r.ctx.Builder()
		compiled := proxies.CompileMissing(b, &p.style, missingTargets(&p.style))
		if b.Err != nil {
			return b.Err
		}
		p.missingProxies = compiled
	}
	triangles, draws := rec.Triangles, rec.Draws
	err := r.Proxies.Record(rec, p.missingProxies, &f.View.View, f.Proxies, false)
	rec.Triangles, rec.Draws = triangles, draws
	return err
}

// end keeps the frame's counts. With objects they go by way of the GPU, which adds its own.
func (r *Renderer) end(rec *feature.Recorder, objects bool) {
	if objects {
		r.Models.RecordReadback(rec, r.ctx.Device.Frame())
	} else {
		r.counts = models.Counts{Frame: r.ctx.Device.Frame(), Triangles: rec.Triangles, Draws: rec.Draws, Fitted: 1}
	}
}

// DirectTriangles returns those of the last frame that the CPU has counted, which are all but the objects'.
func (r *Renderer) DirectTriangles() int64 { return r.recorder.Triangles }

// ReadFeedback takes in what the GPU has found out about the objects of earlier frames. It returns the counts of the next frame
// that was drawn, or ones whose Frame is 0.
func (r *Renderer) ReadFeedback(draws *models.Draws) (counts models.Counts, err error) {
	if r.Models != nil {
		counts, err = r.Models.ReadFeedback(draws)
	}
	if counts.Frame == 0 {
		counts, r.counts = r.counts, models.Counts{}
	}
	return counts, err
}
