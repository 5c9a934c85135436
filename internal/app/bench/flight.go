package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/game"
	"github.com/farfield/farfield/internal/app/hud"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/app/report"
	"github.com/farfield/farfield/internal/process"
)

// holdLimit is the longest that the first pose is held for a sharp frame.
const holdLimit = 10 * time.Second

// A Flight is one measured run along a path.
type Flight struct {
	Engine   launch.Config
	Path     *flight.Path
	PathName string
	From     float64 // seconds
	Seconds  float64 // 0 is the rest
	FPS      int     // the cap on the real clock; 0 is none

	Dir      string // for pictures and captures
	Dump     int    // save every so many frames; 0 for none
	Capture  Capture
	Judge    bool // compare every frame with the true ground
	Pressure Pressure
	Roamers  int // how many are kept chasing the camera

	Progress io.Writer
	// Poll, if set, handles a window's events before each frame, and says whether to stop. The frames then have the HUD.
	Poll func() (stop bool)
}

// A Result is the outcome of a Flight.
type Result struct {
	Report *report.Report
	Frames *report.Recorder
	Worst  []report.Shot
}

// A run is a Flight under way.
type run struct {
	*Flight
	e          *farfield.Engine
	game       *game.Game    // nil without roamers
	played     time.Duration // the engine's clock when the game last stepped
	frames     *report.Recorder
	first      uint64 // the engine's number for frame 0
	worst      worst
	judge      Judge
	pressed    *report.Pressure // nil until VRAM has been taken away
	thumbnails thumbnails
	hud        hud.HUD
	due        time.Time // of the next frame, under the cap
	paused     time.Duration
}

var errStopped = errors.New("stopped")

// Run flies. If ctx ends first, the result covers the frames until then and is marked as partial.
func (f *Flight) Run(ctx context.Context) (result *Result, err error) {
	r := &run{Flight: f, first: math.MaxUint64}
	options := f.Engine
	options.Passes = append(slices.Clip(options.Passes), &r.thumbnails)
	if f.Poll != nil {
		r.hud.Detail, options.Passes = hud.Full, append(options.Passes, &r.hud)
	}
	r.e, err = options.Open()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.e.Close()) }()
	if device, _ := r.e.GPU(); f.Capture.wanted() && !device.RenderDocAttached() {
		return nil, fmt.Errorf("--capture: %w", gpu.ErrNoRenderDoc)
	}
	if f.Roamers > 0 {
		r.game, err = game.New(options.World.World, r.e.Scene())
		if err != nil {
			return nil, err
		}
	}
	firstSharp, err := r.warmUp(ctx)
	r.frames = report.NewRecorder(f.Path.Teleports())
	r.frames.FirstSharp = firstSharp
	if err == nil {
		err = r.fly(ctx)
	}
	r.frames.Stop()
	partial := errors.Is(err, errStopped)
	if err != nil && !partial {
		return nil, err
	}
	if err := errors.Join(r.e.Drain(), r.thumbnails.receive(r.offerThumbnail)); err != nil {
		return nil, err
	}
	if r.capped() {
		r.frames.FPS = f.FPS
	}
	out := report.Of(r.e, r.frames)
	out.Partial, out.Settings.Path, out.Settings.FromS, out.Settings.Seconds = partial, f.PathName, f.From, f.End()-f.From
	if why := f.Capture.missed(r.frames.Len()); why != "" {
		options.Log(why)
	}
	r.judge.Fill(out)
	out.AddPressure(r.pressed, r.frames)
	return &Result{Report: out, Frames: r.frames, Worst: r.worst.shots()}, nil
}

// End returns the time along the path at which the flight ends.
func (f *Flight) End() float64 {
	if f.Seconds > 0 {
		return min(f.From+f.Seconds, f.Path.Duration())
	}
	return f.Path.Duration()
}

// warmUp holds the first pose until a frame is sharp, and returns how many seconds that took, or nil if none was in time.
func (r *run) warmUp(ctx context.Context) (seconds *float64, err error) {
	pose, _, _ := r.Path.At(r.From)
	var start, elapsed time.Duration
	drawnAt := map[uint64]time.Duration{} // since the first frame
	r.e.OnSharp = func(frame uint64, share float64) {
		if at, known := drawnAt[frame]; known && share >= farfield.SharpEnough && seconds == nil {
			seconds = new(at.Seconds())
		}
	}
	defer func() { r.e.OnSharp = nil }()
	meter := newProgress(r.Progress, "holding the first pose", holdLimit.Seconds())
	defer meter.close()
	for seconds == nil && elapsed < holdLimit {
		if err := r.wait(ctx); err != nil {
			return seconds, err
		}
		if err := r.step(flight.Motion{Pose: pose}); err != nil {
			return seconds, err
		}
		if len(drawnAt) == 0 {
			start = r.e.Now()
		}
		elapsed = r.e.Now() - start
		drawnAt[r.e.Stats().Last.Number] = elapsed
		meter.show(elapsed.Seconds())
	}
	return seconds, nil
}

// step moves the roamers, if there are any, and then makes a frame.
func (r *run) step(camera flight.Motion) error {
	if r.game != nil {
		if err := r.game.Swarm(mgl64.Vec3{camera.X, camera.Y, camera.Z}, r.Roamers, (r.e.Now() - r.played).Seconds()); err != nil {
			return fmt.Errorf("--roamers: %w; try a sample", err)
		}
		r.played = r.e.Now()
	}
	if err := r.e.Frame(camera.Camera()); err != nil {
		return err
	}
	return r.thumbnails.receive(r.offerThumbnail)
}

// capped reports whether the frame rate is limited. On the fixed clock it is only in a window, which would else play too fast.
func (r *run) capped() bool { return r.FPS > 0 && (!r.Engine.FixedClock || r.Poll != nil) }

// wait returns when the next frame may start.
func (r *run) wait(ctx context.Context) error {
	if r.capped() {
		time.Sleep(r.due.Sub(process.Now()))
		period := time.Second / time.Duration(r.FPS)
		r.due = r.due.Add(period)
		if r.due.Before(process.Now()) {
			r.due = process.Now().Add(period) // a late frame is not made up for
		}
	}
	if r.Poll != nil && r.Poll() || ctx.Err() != nil {
		return errStopped
	}
	return r.e.Wait()
}

func (r *run) fly(ctx context.Context) error {
	r.e.OnSharp = func(frame uint64, share float64) { r.frames.SetSharp(r.number(frame), share) }
	r.e.OnGPU = func(frame uint64, total time.Duration, passes []gpu.PassTime) {
		r.frames.SetGPU(r.number(frame), total, passes)
	}
	r.e.OnDrawn = func(frame uint64, triangles, draws int64) {
		if row := r.frames.Frame(r.number(frame)); row != nil {
			row.Triangles, row.Draws = triangles, draws
		}
	}
	r.e.OnFragments = func(frame uint64, perPixel float64) {
		if row := r.frames.Frame(r.number(frame)); row != nil {
			row.FragmentsPerPixel = perPixel
		}
	}
	meter := newProgress(r.Progress, "flying "+r.PathName, r.End()-r.From)
	defer meter.close()
	var start time.Time
	for n := 0; ; n++ {
		if err := r.wait(ctx); err != nil {
			return err
		}
		if n == 0 {
			start = process.Now()
		}
		t := r.From + float64(n)/farfield.FixedRate
		if !r.Engine.FixedClock && n > 0 {
			t = r.From + (process.Since(start) - r.paused).Seconds()
		}
		if n > 0 && t > r.End()-1e-9 {
			return nil
		}
		if err := r.frame(n, t); err != nil {
			return err
		}
		meter.show(t - r.From)
	}
}

// number returns the report's number for one of the engine's frames; negative for a warm-up frame.
func (r *run) number(frame uint64) int {
	if frame < r.first {
		return -1
	}
	return int(frame - r.first)
}

func (r *run) frame(n int, t float64) error {
	dump := r.Dump > 0 && n%r.Dump == 0
	r.hud.Hidden = dump
	captured := r.Capture.due(n)
	if captured {
		if err := r.e.Capture(filepath.Join(r.Dir, frameName(n))); err != nil {
			return err
		}
	}
	if err := r.applyPressure(n, t); err != nil {
		return err
	}
	pose, velocity, leg := r.Path.At(t)
	if err := r.step(flight.Motion{Pose: pose, Velocity: velocity}); err != nil {
		return err
	}
	last := &r.e.Stats().Last
	r.first = last.Number - uint64(n) // a resize takes a frame of its own, so this may shift
	row := report.FrameOf(last)
	row.T, row.Leg, row.Backlog, row.Short = t, leg, r.e.Streamer().Backlog(), r.e.ShortPools()
	row.Lap = r.Path.Lap(t)
	if r.game != nil {
		row.SimMs, row.Roamers = report.Ms(r.game.Cost), int64(r.game.ActiveRoamers)
	}
	r.frames.Add(row)
	r.followPressure(n)
	if last.Hitch && !captured {
		r.Capture.hitched()
	}
	if !dump && !r.Judge {
		return nil
	}
	return r.inspect(n, dump)
}

// inspect saves and judges the last frame, with the clocks stopped.
func (r *run) inspect(n int, dump bool) (err error) {
	if err := r.e.Finish(); err != nil { // the wait for the GPU still counts as the frame's time
		return err
	}
	start := process.Now()
	if dump {
		err = launch.SavePicture(r.e, filepath.Join(r.Dir, frameName(n)+".png"))
	}
	if r.Judge {
		err = errors.Join(err, r.judge.Add(r.e))
	}
	took := process.Since(start)
	r.e.SkipTime(took)
	r.paused += took
	return err
}
