package farfield

import (
	"runtime"
	"time"

	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/process"
	"github.com/farfield/farfield/internal/texturepages"
)

// Selection cannot be cut short, so it runs on a goroutine of its own while the main loop records and submits. A frame starts it
// for where the camera is expected to be, with a margin, and a later frame draws the result. When the camera leaves that margin,
// as in a teleport or a sudden turn, the main loop selects for itself rather than show a hole.
//
// One frame's view differs little from the next's, so a selection is made to last for several frames, and is kept for as long as it
// does. Only the pages of the ground and of large textures are selected in every frame, since the finest of them are in view for only a few.

// A selectionWorker runs one selection at a time.
type selectionWorker struct {
	jobs chan *Engine
	done chan struct{}

	// The job. The worker owns it, with the features' selectors and next selection, from start until done.
	inputs                        inputs
	features, pages, texturePages bool          // which parts it has
	cost                          time.Duration // processor time

	state   workerState
	started int64 // the frame
	latency int64 // the frames that the last job took
	// selectedIn is the frame that started the last selection for the features, and lifetime the frames that it was made to last.
	selectedIn, lifetime int64
	// collectedIn is the frame that took in the present selection, and lasted the frames for which the one before was drawn.
	collectedIn, lasted int64
	// fixedLatency is the frames that every job takes on the fixed clock.
	fixedLatency int64
}

// maxLatency bounds the frames that a forecast spans, and so its margins.
const maxLatency = 8

type workerState int

const (
	workerIdle workerState = iota
	workerRunning
	workerFinished // its result has not been collected
)

func (w *selectionWorker) open() {
	w.jobs, w.done, w.latency, w.fixedLatency = make(chan *Engine, 1), make(chan struct{}, 1), 1, 1
	go func() {
		for e := range w.jobs {
			runtime.LockOSThread() // for the thread's clock
			e.runSelection()
			runtime.UnlockOSThread()
			w.done <- struct{}{}
		}
	}()
}

func (w *selectionWorker) close() {
	if w.jobs != nil {
		w.join()
		close(w.jobs)
	}
}

// join waits until no job is running.
func (w *selectionWorker) join() {
	if w.state == workerRunning {
		<-w.done
		w.state = workerFinished
	}
}

// ready reports whether there is a result for a frame to collect.
func (w *selectionWorker) ready(c *clock) bool {
	if c.fixed && c.frames < w.started+w.fixedLatency {
		return false
	}
	if c.fixed || len(w.done) > 0 {
		w.join()
	}
	return w.state == workerFinished
}

// runSelection does the job, on either goroutine.
func (e *Engine) runSelection() {
	w, start := &e.worker, process.ThreadTime()
	if w.features {
		e.features.selectors.run(&e.features.snapshot, &w.inputs, e.features.next)
	}
	if w.pages {
		e.pages.Select()
	}
	if w.texturePages {
		e.features.texturePages.Select()
	}
	w.cost = process.ThreadTime() - start
}

// updateSelection gives the frame a selection that covers its view. It reports whether the selection is new.
func (e *Engine) updateSelection(mode drawMode) (fresh bool) {
	w := &e.worker
	if w.ready(&e.clock) {
		w.latency = min(e.clock.frames-w.started, maxLatency)
		fresh = e.collectSelection()
	}
	// These frames must show exactly what their own view asks for.
	exact := mode >= drawExact || e.Settings.View == ViewIDs || e.Settings.Frozen
	in := e.inputs(e.view)
	if !exact && e.features.selected.covers(&in) {
		return fresh
	}
	w.join()
	if w.state == workerFinished { // it came too late, so the next ones must last longer
		w.latency = min(max(w.latency, e.clock.frames-w.started+1), maxLatency)
		fresh = e.collectSelection() || fresh
	}
	// Selections take turns at prefetching, so the requests count even of one that is never drawn.
	if fresh && !e.Settings.Frozen {
		e.features.submitRequests()
	}
	if !exact { // it is drawn until the worker's next result
		// The focus stays at the camera, since the forecast may lie in the next zone, from which other objects are hidden.
		if _, widened := e.forecastView(0, w.latency-1, mode); widened.Contains(&e.view.View) {
			in.view = widened
		}
	}
	w.lifetime = 0
	e.beginSelection(in, true, e.view, mode)
	e.runSelection()
	e.meter.Last.SelectedOnMainLoop = true
	return e.collectSelection()
}

// startSelection has the worker select for the frames to come, unless it is busy or nothing has changed.
func (e *Engine) startSelection(mode drawMode) {
	w := &e.worker
	if w.state != workerIdle || e.Settings.Frozen || e.Settings.View == ViewIDs {
		return
	}
	expected, widened := e.forecastView(w.latency, 2*w.latency-1, mode)
	replace := !e.resting(mode) && !e.keepsSelection(expected)
	if replace {
		w.lifetime = max(e.camera.selectionLifetime(), w.latency)
		_, widened = e.forecastView(w.latency, w.latency+w.lifetime-1, mode)
	}
	e.beginSelection(e.inputs(widened), replace, expected, mode)
	if w.features || w.pages || w.texturePages {
		w.state, w.started = workerRunning, e.clock.frames
		w.jobs <- e
	}
}

// keepsSelection reports whether the present selection will also do for an expected view. One that lacks something in view is
// replaced at once, because each level of detail is requested only when the one above has arrived.
func (e *Engine) keepsSelection(expected feature.View) bool {
	in := e.inputs(expected)
	young := e.clock.frames < e.worker.selectedIn+e.worker.lifetime
	return young && !e.lacksDetail() && !e.vram.changing() && e.features.selected.covers(&in)
}

// forecastView returns the view that is expected in the middle of some frames to come, and one that should contain them all.
func (e *Engine) forecastView(first, last int64, mode drawMode) (expected, widened feature.View) {
	camera, metres, degrees := e.camera.forecast(first, last, mode == drawNormal)
	expected, widened = e.view, e.view
	expected.View = camera.view(e.Settings.FOV, e.Size())
	expected.Curvature, expected.Underground = e.view.Curvature, e.view.Underground
	widened.View = expected.Widen(metres, degrees)
	return expected, widened
}

// beginSelection makes the job, and takes the snapshots that it reads. Pages are selected for a view without a margin, since
// a page that is missing only blurs the picture.
func (e *Engine) beginSelection(in inputs, features bool, pageView feature.View, mode drawMode) {
	w := &e.worker
	w.inputs, w.features = in, features
	if features {
		w.inputs.view.Frames = int(min(max(e.clock.frames-w.selectedIn, 1), maxLatency))
		w.selectedIn = e.clock.frames
		e.features.markAndEvict(e.Settings.Frozen)
		e.features.takeSnapshot(e.drawnCells(), e.instances.moving)
	}
	w.pages = e.Settings.View.usesPages() && !e.Settings.Frozen && e.pages.BeginSelect(e.pageView(&pageView, mode))
	large := e.features.texturePages
	w.texturePages = large != nil && !e.Settings.Frozen && large.BeginSelect(texturepages.Options{NoBias: !e.Settings.On(Bias), NoEviction: !e.Settings.On(Streaming)})
}

// collectSelection takes in a finished job, and reports whether it had a selection for the features.
func (e *Engine) collectSelection() bool {
	w, f := &e.worker, &e.features
	w.state = workerIdle
	e.meter.Last.Selecting += w.cost
	if w.pages {
		e.pages.EndSelect()
	}
	if w.texturePages {
		f.texturePages.EndSelect()
	}
	if w.features {
		f.selected, f.next = f.next, f.selected
		f.unmarked, f.mipsUnsubmitted = true, true
		w.collectedIn, w.lasted = e.clock.frames, e.clock.frames-w.collectedIn
	}
	return w.features
}
