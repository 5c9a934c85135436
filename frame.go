package farfield

import (
	"errors"
	"time"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/process"
	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/vt"
)

// Frame streams for a camera within the time budget, and draws what is resident. It does not wait for the disk.
//
// A camera, a setting or an instance that is not valid is an error, and the frame is skipped. After any other error, such as a
// lost device, every later frame fails in the same way.
func (e *Engine) Frame(camera Camera) error { return e.run(camera, drawNormal) }

// Stream is Frame without the drawing, and so is much faster on a slow device. The ground's pages follow the last picture.
func (e *Engine) Stream(camera Camera) error { return e.run(camera, drawNothing) }

// ExactFrame is a slower Frame that gives the same picture every time, and in which every pixel reports what it lacks.
// With TAA it is the mean of several drawings, and takes as many times as long.
func (e *Engine) ExactFrame(camera Camera) error { return e.run(camera, drawStill) }

type drawMode int

const (
	drawNothing drawMode = iota
	drawNormal
	drawExact // without anti-aliasing
	drawStill // exact, and anti-aliased
)

func (e *Engine) run(camera Camera, mode drawMode) error {
	if err := e.betweenFrames(); err != nil {
		return err
	}
	if err := errors.Join(camera.check(), e.checkSettings(), e.instances.takeError()); err != nil {
		return err
	}
	if e.failure = e.growModelTables(); e.failure != nil {
		return e.failure
	}
	e.inFrame = true
	defer func() { e.inFrame = false }()
	e.failure = e.prepare(camera, mode)
	if e.failure == nil {
		e.failure = e.runFrame(mode)
	}
	return e.failure
}

// runFrame is the whole of a frame.
func (e *Engine) runFrame(mode drawMode) error {
	device, uploads := e.ctx.Device, e.ctx.Uploads
	commands, err := device.BeginFrame()
	if err != nil {
		return err
	}

	// All that lies between Start and Stop counts against the time budget.
	e.budget.Start(e.Settings.Budget)
	e.tracer.startPhase()
	e.pages.SetView(e.pageView(&e.view, mode))
	// Learn which uploads have completed, and what the GPU has reported about earlier frames.
	if err := errors.Join(uploads.Advance(), e.readFeedback()); err != nil {
		return err
	}
	e.stream(mode)
	// Send this frame's copies on their way.
	e.pages.Flush()
	if err := uploads.Flush(); err != nil {
		return err
	}
	uploads.Record(commands)
	e.startSelection(mode)
	e.budget.Stop()
	e.tracer.endPhase("send")

	e.pages.RecordUpdates(commands)
	if err := e.features.texturePages.RecordUpdates(commands); err != nil {
		return err
	}
	picture, err := e.record(commands, mode)
	if err != nil {
		return err
	}
	e.tracer.endPhase("draw")
	if err := device.Submit(picture); err != nil {
		return err
	}
	device.PreallocateSlabs(spareSlabs, e.clock.fixed)
	e.tracer.endPhase("submit")
	e.measure(mode != drawNothing)
	return e.capture.end(e)
}

// readFeedback takes in what the GPU has found out about earlier frames: of their objects, and then of their pixels.
func (e *Engine) readFeedback() error {
	m := &e.meter
	if err := e.features.texturePages.ReadFeedback(); err != nil {
		return err
	}
	for {
		counts, err := e.renderer.ReadFeedback(&e.features.selected.models)
		if err != nil {
			return err
		} else if counts.Frame == 0 {
			break
		}
		m.Triangles, m.Draws, m.fitted[counts.Frame%uint64(len(m.fitted))] = counts.Triangles, counts.Draws, counts.Fitted
		m.DrawnClusters = counts.Clusters
		if e.OnDrawn != nil {
			e.OnDrawn(counts.Frame, counts.Triangles, counts.Draws)
		}
	}
	for {
		frame, sharp, err := e.pages.ReadFeedback()
		if frame == 0 {
			return err
		}
		// Objects for which there was no room have left no bounds in the picture, so they count by their number.
		m.Sharp = sharp * m.fitted[frame%uint64(len(m.fitted))]
		if m.Sharp < SharpEnough {
			m.LateFrames++
		}
		if e.OnSharp != nil {
			e.OnSharp(frame, m.Sharp)
		}
	}
}

// stream takes the latest selection and submits its requests, and spends the rest of the budget on integrating arrivals.
func (e *Engine) stream(mode drawMode) {
	s, v := e.ctx.Streamer, &e.view
	e.instances.update(e.scene, e.features.models, e.drawsObjects())
	if e.Settings.Frozen {
		e.updateSelection(mode)
		return
	}
	s.Begin(e.clock.now, uint64(e.ctx.Uploads.Completed()))
	e.camera.focus = v.Position
	s.MoveSource(e.camera.source, streamer.Source{Position: v.Position, Velocity: v.PrefetchVelocity, Forward: v.Forward, Radius: v.LoadRadius})
	e.tracer.endPhase("collect")

	fresh := e.updateSelection(mode)
	e.tracer.endPhase("select")

	// A selection that lasts spreads its work over its frames, so that no one of them has all: requests, then evictions, then mips.
	const mipsFrame = 2
	w := &e.worker
	relaxed := e.pace() == streamer.Background && w.lasted > mipsFrame
	var busy bool
	if !fresh || !relaxed {
		busy = e.updateScene()
	}
	if !fresh || w.lifetime <= 1 {
		e.features.markAndEvict(false)
	}
	e.features.submit(fresh)
	if e.Settings.View.isLit() {
		e.features.horizon.Update(v)
	}
	if !relaxed || e.clock.frames-w.collectedIn >= mipsFrame {
		e.features.submitMips(v)
	}
	e.tracer.endPhase("demand")

	e.budget.Integrate(s, e.pace())
	e.tracer.endPhase("integrate")
	e.rest.observe(busy || e.features.changing() || !s.Idle() || e.vram.changing() || e.renderer.Models.Resizing() || e.pages.Resizing(), e.pageChanges())
}

// pageChanges grows whenever the pages of the ground or of large textures alter the picture without the streamer.
func (e *Engine) pageChanges() int64 {
	return e.pages.Stats().Changes + e.features.texturePages.Changes()
}

// pace returns how urgent the arrivals are. While the picture lacks nothing, they are only what has been read ahead.
func (e *Engine) pace() streamer.Pace {
	switch {
	case !e.Settings.On(Slicing):
		return streamer.Unsliced
	case e.lacksDetail() || e.worker.lifetime <= 1:
		return streamer.Urgent
	}
	return streamer.Background
}

// lacksDetail reports whether selection or the GPU has found something in view to be missing or too coarse.
func (e *Engine) lacksDetail() bool {
	selected := e.features.selected
	return selected.terrain.Coarse || len(selected.proxies.Missing) > 0 || !(e.meter.Sharp >= SharpEnough)
}

// updateScene loads and unloads cells. It reports whether the scene is still working on something that the view shows.
func (e *Engine) updateScene() (busy bool) {
	const farthest = 1e9 // metres
	margin := 0.0
	if !e.Settings.On(Streaming) {
		margin = farthest
	} else if e.Settings.On(Hysteresis) {
		margin = e.Settings.EvictMargin
	}
	if !e.drawsObjects() {
		e.scene.UpdateBare(margin)
		return false
	}
	busy = e.Settings.View == ViewNav && !e.scene.Navigate()
	e.scene.Hold(e.features.selected.proxies.Held)
	e.scene.Update(margin)
	return busy
}

// record records the frame's passes, and returns the picture to show, if there is one.
func (e *Engine) record(commands *gpu.Commands, mode drawMode) (*gpu.Image, error) {
	selected, f := e.features.selected, &e.frame
	f.View, f.Terrain, f.Models, f.Proxies, f.Visible = &e.view, &selected.terrain, &selected.models, &selected.proxies, selected.zones.Visible
	f.Movers, f.Textures, f.Exact = e.instances.lists[:], e.features.textures, mode >= drawExact
	f.Backdrop, f.Prepass = &selected.backdrop, e.usesPrepass()
	f.Occlusion, f.Temporal, f.TimeOfDay = e.Settings.On(Occlusion), e.Settings.On(TAA) && mode != drawExact, e.TimeOfDay()
	if mode == drawNothing && e.rest.sameCulling() {
		return nil, nil
	} else if mode == drawNothing {
		return nil, e.renderer.RecordCullingOnly(commands, f)
	}
	f.Overlay = f.Overlay[:0]
	if e.Settings.View.hasOverlay() {
		f.Overlay = e.overlay(f.Overlay)
	}
	if err := e.renderer.Record(commands, f); err != nil {
		return nil, err
	}
	e.meter.drawnView = e.view.View
	return e.renderer.Output.Colour, e.recordPasses(commands)
}

// prepare does what comes before a frame and is no part of streaming.
func (e *Engine) prepare(camera Camera, mode drawMode) error {
	if err := e.Wait(); err != nil {
		return err
	}
	e.meter.start()
	if err := errors.Join(e.vram.followWindow(), e.vram.apply(), e.vram.resizeCaches()); err != nil {
		return err
	}
	if err := e.applySettings(); err != nil {
		return err
	}
	e.tick()
	e.logScene()
	e.camera.moveTo(camera, e.clock.now)

	s, guided := &e.Settings, e.features.selected.zones.Guided
	e.view = feature.View{
		View: camera.view(s.FOV, e.vram.now.size), Time: e.clock.now, MaxErrorPixels: float32(s.Error), LoadRadius: s.LoadRadius,
		Proxies: s.On(HLOD), Morph: s.On(Morph), Hysteresis: s.On(Hysteresis), MipStreaming: s.On(MipStream), Slicing: s.On(Slicing),
		// With nothing else to stream there is time for small patches, and with nothing else to draw their triangles count.
		SmallPatches: !e.drawsObjects(),
		// In baked zones, what is let go may cost a seek to have again.
		AllMeshes: guided || s.View == ViewIDs, KeepMips: guided, IDs: s.View == ViewIDs,
		FinestClusters: !s.On(Clusters), LoadAll: !s.On(Streaming),
	}
	e.view.Curvature, e.view.Backdrop = e.curvature(), s.On(Backdrop) && s.View.isLit()
	e.view.Underground = e.view.Backdrop && e.underground()
	e.ctx.NoEviction, e.features.budget.NoEviction = !s.On(Streaming), !s.On(Streaming)
	if s.On(Prediction) {
		e.view.Velocity = e.camera.velocity
	}
	if !guided {
		e.view.PrefetchVelocity = e.view.Velocity
	}
	if mode == drawNothing {
		return nil
	}
	return e.capture.begin(e)
}

func (e *Engine) drawsObjects() bool { return e.Settings.View != ViewClay }

// drawnCells returns the cells whose objects may be drawn.
func (e *Engine) drawnCells() []*scene.Cell {
	if !e.drawsObjects() {
		return nil
	}
	return e.scene.Live()
}

// applySettings compiles what the settings need, the first time that they do.
func (e *Engine) applySettings() error {
	s := &e.Settings
	if err := e.applyDecode(); err != nil {
		return err
	}
	if s.On(Compose) && s.View.usesPages() {
		if err := e.pages.EnableComposing(); err != nil {
			return err
		}
	}
	view := s.View
	if view.hasOverlay() {
		view = ViewLit
	}
	if err := e.renderer.Show(render.View(view), view.String()); err != nil {
		return err
	}
	return e.applyGrass()
}

// pageView tells the virtual texture what a frame looks at.
func (e *Engine) pageView(view *feature.View, mode drawMode) vt.View {
	s, zones := &e.Settings, &e.features.selected.zones
	v := vt.View{
		Camera: view.View, Time: e.clock.now, Velocity: view.Velocity, Anisotropy: e.Anisotropy(), Composed: s.Composed, Settling: mode != drawNormal,
		NoFeedback: !s.On(Feedback) || !e.drawsObjects(), NoPrediction: !s.On(Prediction), NoBias: !s.On(Bias), NoCompose: !s.On(Compose),
		NoStreaming: !s.On(Streaming),
	}
	if zones.Guided {
		v.VisibleSet = zones.Pages()
	}
	if e.drawsObjects() {
		v.Ground, v.GroundKnown = e.scene.Ground(view.Position[0], view.Position[2])
	}
	if v.GroundKnown {
		v.CoverReach = e.grassReach(view, v.Ground)
	}
	return v
}

// Wait blocks until a frame may start: the GPU is at most one frame behind, and on the fixed clock all that is due is done. Frame
// waits too. Calling Wait first lets a program read its input after the wait, which lowers the latency.
func (e *Engine) Wait() error {
	if err := e.usable(); err != nil {
		return err
	}
	e.tracer.startPhase()
	defer e.tracer.endPhase("wait")
	if e.clock.fixed {
		e.worker.join()
	}
	e.ctx.Streamer.Sync()
	if err := e.ctx.Uploads.Sync(); err != nil {
		return err
	}
	return e.ctx.Device.WaitFrame(max(e.ctx.Device.Frame(), gpu.FramesInFlight) - gpu.FramesInFlight)
}

// FixedRate is the number of frames in a second of the fixed clock.
const FixedRate = 60

type clock struct {
	fixed  bool
	start  time.Time
	frames int64
	now    time.Duration
}

// tick moves the clock on to a new frame.
func (e *Engine) tick() {
	c := &e.clock
	c.now = process.Since(c.start)
	if c.fixed {
		c.now = time.Duration(c.frames) * time.Second / FixedRate
	}
	e.tracer.tick(c.frames, c.now)
	c.frames++
}

// Now returns the time of the last frame on the engine's clock.
func (e *Engine) Now() time.Duration { return e.orZero().clock.now }
