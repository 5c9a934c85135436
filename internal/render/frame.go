package render

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/horizon"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/proxies"
	"github.com/farfield/farfield/internal/render/sky"
	"github.com/farfield/farfield/internal/terrain"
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
	// Prepass draws the depths of foliage before its colours, in a lit view.
	Prepass bool
	// Temporal asks for temporal anti-aliasing, where the view has it. An exact frame is then the mean of stillSamples drawings.
	Temporal bool
	// TimeOfDay is the local solar time.
	TimeOfDay time.Duration
}

// Record records the passes that make the picture, in the view that is shown.
func (r *Renderer) Record(c *gpu.Commands, f *Frame) error {
	r.followSun(c, f)
	var s sample
	switch {
	case !f.Temporal || !r.HasTemporal():
		r.temporal.samples = 0
	case f.Exact:
		// The last sample is in the middle of its pixels, so the depth and the feedback are those of a frame without jitter.
		r.temporal.samples = 0
		for n := uint8(stillSamples - 1); n > 0; n-- {
			if err := r.recordSample(r.begin(c, f, sampleAt(n)), f, true); err != nil {
				return err
			}
			c.RestartMeasuring()
		}
		s = sampleAt(0)
	default:
		s = r.temporal.nextSample()
	}
	rec := r.begin(c, f, s)
	switch r.shown.style.View {
	case glsl.ViewClay:
		return r.recordClay(rec, f)
	case glsl.ViewIDs:
		return r.recordIDs(rec, f)
	}
	if err := r.recordSample(rec, f, s.temporal); err != nil {
		return err
	}
	err := r.recordOverlay(rec, f.Overlay)
	r.end(rec, r.Models != nil)
	r.Pages.RecordFeedback(c, f.Exact)
	if r.TexturePages != nil {
		err = errors.Join(err, r.TexturePages.RecordFeedback(c, r.Targets.Feedback, &f.View.View, f.Exact))
	}
	return err
}

// HasTemporal reports whether the view that is shown can have temporal anti-aliasing.
func (r *Renderer) HasTemporal() bool { return r.shown.style.High }

// recordSample draws the world once, into the output.
func (r *Renderer) recordSample(rec *feature.Recorder, f *Frame, temporal bool) error {
	if r.shown.style.Daylit {
		if err := r.Horizon.Record(rec.Commands, f.View, r.daylight.light.Direction, f.Exact); err != nil {
			return err
		}
	}
	options := r.pyramid.options(f)
	if r.Proxies != nil {
		if err := r.Proxies.List(&f.View.View, f.Proxies, f.Exact); err != nil {
			return err
		}
		if options.Defers && f.View.Proxies {
			r.Proxies.RecordCulling(rec, r.pyramid.set, options.Moved)
		}
	}
	if r.Models != nil {
		options.Prepass = f.Prepass && r.shown.style.Daylit
		if err := errors.Join(r.compilePrepass(options.Prepass), r.listObjects(rec, f, options)); err != nil {
			return err
		}
		if err := r.Models.UpdateRuns(rec, f.Textures); err != nil {
			return err
		}
		r.recordShadows(rec)
		r.Models.RecordCulling(rec, f.View, &r.shown.models)
	}
	return errors.Join(r.recordGrassScatter(rec, f), r.recordWorld(rec, f, options.Defers), r.recordPost(rec, f, temporal))
}

// RecordCullingOnly is Record for a frame that draws nothing. It only finds out what the objects would need.
func (r *Renderer) RecordCullingOnly(c *gpu.Commands, f *Frame) error {
	if r.Models == nil || !r.shown.objectFeedback {
		return nil
	}
	rec := r.begin(c, f, sample{})
	if err := r.listObjects(rec, f, models.Options{}); err != nil {
		return err
	}
	r.Models.RecordCulling(rec, f.View, nil)
	r.Models.RecordReadback(rec, 0)
	return nil
}

// followSun brings the light, the air table and the cascades up to date for a frame that is drawn.
func (r *Renderer) followSun(c *gpu.Commands, f *Frame) {
	d, w := &r.daylight, r.ctx.World
	if r.shown.style.Daylit {
		d.follow(sky.Sun(f.TimeOfDay, w.Sunlight().Latitude))
		r.air.record(c, airFor(&d.light, d.trueSun[1], f.View.Position[1]-w.Heights[0]))
	} else {
		d.follow(mgl64.Vec3{})
	}
	d.cascades.plan(&f.View.View, d.light.Direction, f.Exact)
}

// begin writes the frame's uniforms. They lie in VRAM, so the frame's own commands do that.
func (r *Renderer) begin(c *gpu.Commands, f *Frame, s sample) *feature.Recorder {
	w := r.ctx.World
	frame := uniformsOf(&f.View.View, w, f.Terrain.ClearanceRadius, s, r.sizes.Drawn)
	light := r.daylight.uniformsOf(f, w, r.shown.shadows != nil, r.air.made.skyline)
	const readers = gpu.StageDraw | gpu.StageCompute
	c.BeginLabel("uniforms")
	c.Barrier(readers|gpu.StageCopy, gpu.StageCopy, r.uniforms, r.daylight.uniforms)
	c.Update(r.uniforms, 0, gpu.AsBytes(&frame))
	c.Update(r.daylight.uniforms, 0, gpu.AsBytes(&light))
	c.Barrier(gpu.StageCopy, readers, r.uniforms, r.daylight.uniforms)
	c.EndLabel()
	r.recorder = feature.Recorder{Commands: c, FrameSet: r.frameSet}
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
	cascades := &r.daylight.cascades.Cascades
	r.Models.RecordCasters(rec, r.shown.shadows, cascades)
	rec.BeginPass("shadows")
	rec.BeginRendering(gpu.Rendering{Depth: r.daylight.shadowMap, Load: cascades.Set != models.AllCascades})
	r.Models.RecordShadows(rec, r.shown.shadows, cascades)
	rec.EndRendering()
	rec.EndPass()
}

// recordWorld is the main pass. deferred says that some clusters and proxies may be waiting for the second phase of occlusion culling.
func (r *Renderer) recordWorld(rec *feature.Recorder, f *Frame, deferred bool) error {
	p, v := r.shown, &f.View.View
	rec.BeginLabel("world")
	targets := gpu.Rendering{Colour: [2]*gpu.Image{r.mainTarget(), r.Targets.Feedback}, Depth: r.Targets.Depth}
	rec.BeginRendering(targets)
	rec.CountFragments(true)

	// Objects and proxies go first because they hide ground, whose pixels cost more to shade.
	if r.Models != nil {
		rec.BeginPass("prepass")
		r.recordPrepass(rec)
		rec.EndPass()
		rec.BeginPass("objects")
		r.Models.RecordObjects(rec, &p.models)
		rec.EndPass()
	}

	if r.Proxies != nil && f.View.Proxies {
		rec.BeginPass("proxies")
		r.Proxies.Count(rec)
		r.Proxies.Record(rec, p.proxies)
		rec.EndPass()
	}

	rec.BeginPass("terrain")
	err := r.Terrain.Record(rec, &p.terrain, f.Terrain, r.Pages.Set())
	rec.EndPass()

	if r.Models != nil {
		rec.BeginPass("foliage")
		r.Models.RecordFoliage(rec, &p.models)
		rec.EndPass()
	}

	if f.Occlusion && (r.Models != nil && r.Models.HasClusters() || r.Proxies.HasDraws()) {
		r.recordSecondPhase(rec, f.View, targets, deferred)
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
			err = errors.Join(err, r.recordMissingProxies(rec))
		}
		rec.EndLabel()
	}
	rec.EndRendering()
	rec.EndLabel()
	return err
}

// recordSecondPhase interrupts the main pass to make the depth pyramid, and draws the deferred clusters and proxies that it does not hide.
func (r *Renderer) recordSecondPhase(rec *feature.Recorder, v *feature.View, targets gpu.Rendering, deferred bool) {
	objects, proxies := deferred && r.Models != nil && r.Models.HasClusters(), deferred && v.Proxies && r.Proxies.HasDraws()
	rec.EndRendering()
	r.pyramid.record(rec, &v.View)
	if proxies {
		r.Proxies.RecordLateCulling(rec, r.pyramid.set)
	}
	if objects {
		r.Models.RecordLateCulling(rec)
	}
	targets.Load = true
	rec.BeginRendering(targets)
	rec.CountFragments(true)
	rec.BeginPass("late objects")
	if objects {
		r.recordPrepass(rec)
		r.Models.RecordObjects(rec, &r.shown.models)
		r.Models.RecordFoliage(rec, &r.shown.models)
	}
	if proxies {
		r.Proxies.Record(rec, r.shown.proxies)
	}
	rec.EndPass()
}

// recordMissingProxies draws the proxies as the bounds of the far objects, which are missing while proxies are switched off. They
// are no part of the picture, and so do not count among its triangles and draws.
func (r *Renderer) recordMissingProxies(rec *feature.Recorder) error {
	p := r.shown
	if p.missingProxies == nil {
		b := r.ctx.Builder()
		compiled := r.Proxies.CompileMissing(b, &p.style, missingTargets(&p.style))
		if b.Err != nil {
			return b.Err
		}
		p.missingProxies = compiled
	}
	r.Proxies.Record(rec, p.missingProxies)
	return nil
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
