// Package viewer is the explorer's window: flying and walking, editing, keys, and the console.
package viewer

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/console"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/hud"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/process"
	"github.com/farfield/farfield/internal/watch"
	"github.com/farfield/farfield/window"
)

// Options configure the viewer.
type Options struct {
	Engine   launch.Config
	Window   *window.Window
	Start    flight.Pose
	Resume   bool             // start where the save left off instead, if there is one
	Path     *flight.Path     // played first, if set
	Recorder *flight.Recorder // may be nil
	Guard    *output.Guard    // approves the files that keys and commands write
	Answers  io.Writer        // receives the console's answers as JSON
	Watcher  *watch.Watcher   // makes new versions of the world
}

type viewer struct {
	Options
	e       *farfield.Engine
	hud     hud.HUD
	pilot   pilot
	editor  editor
	session *console.Session
	prompt  prompt
	log     log
	say     func(message string) // on standard error only

	shownBroken error // see showReloading

	started    time.Time
	seconds    float64 // at the last frame
	leg        int     // of the path
	typing     bool    // the console was open at some time since the last frame, so keys must not move the camera
	teleported bool
	quit       bool
	shifted    bool
	commands   []string      // waiting to run
	clockRate  time.Duration // of the time of day, in each second
	shoot      bool          // save the next frame
}

var errQuit = errors.New("the window was closed")

// Run flies until the window is closed or ctx ends.
func Run(ctx context.Context, o Options) (err error) {
	v := &viewer{Options: o, pilot: pilot{flight.Motion{Pose: o.Start}, startSpeed}}
	v.say = o.Engine.Log
	o.Engine.Window, o.Engine.Passes = o.Window, []farfield.Pass{&v.hud}
	o.Engine.Log = func(message string) {
		v.say(message)
		v.log.add(message)
	}
	v.Engine = o.Engine
	v.e, err = o.Engine.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, v.e.Close()) }()
	v.session, err = console.NewSession(v.e, &v.pilot.Motion, o.Resume)
	if err != nil {
		return err
	}
	v.session.Guard, v.session.Step, v.session.Live, v.session.Teleported = o.Guard, v.step, true, v.jumped
	v.session.Watcher, v.session.Reloaded = o.Watcher, v.reloaded
	v.hud.Detail = hud.Full
	v.Window.Capture(true)
	v.started = process.Now()
	for {
		if err := v.step(ctx); errors.Is(err, errQuit) {
			return nil
		} else if err != nil {
			return err
		}
		if v.shoot {
			v.screenshot()
		}
		v.runCommands(ctx)
		v.followWorld()
	}
}

func (v *viewer) walking() bool { return v.session.Game.Player().Walking }

// step handles the input and draws one frame.
func (v *viewer) step(ctx context.Context) error {
	if err := v.e.Wait(); err != nil {
		return err
	}
	in := v.Window.Poll()
	for v.Window.Minimised() && !in.Closing && ctx.Err() == nil {
		in = v.Window.Wait(100 * time.Millisecond)
		v.seconds = process.Since(v.started).Seconds()
	}
	v.shifted = in.Down(window.KeyShift)
	v.typing = v.hud.Console
	for _, event := range in.Events {
		v.handle(event)
		v.typing = v.typing || v.hud.Console
	}
	v.quit = v.quit || in.Closing || ctx.Err() != nil
	if v.quit {
		return errQuit
	}
	v.move(in)
	v.aim()
	v.hud.Quests, v.hud.Coins = v.session.Game.Quests(v.hud.Quests[:0])
	v.hud.Walking = v.walking()
	v.showText()
	v.showReloading()
	// Only these frames have the HUD, and not those that a command draws.
	v.hud.Hidden = false
	defer func() { v.hud.Hidden = true }()
	return v.e.Frame(v.pilot.Camera())
}

func (v *viewer) move(in *window.Input) {
	now := process.Since(v.started).Seconds()
	seconds := min(now-v.seconds, 0.5) // a stall should not fling the camera away
	v.runClock(seconds)
	var walk [2]float64
	var jump bool
	switch {
	case v.Path != nil:
		var leg int
		v.pilot.Pose, v.pilot.Velocity, leg = v.Path.At(now)
		v.teleported, v.leg = leg != v.leg, leg
		if now >= v.Path.Duration() {
			v.Path = nil
			v.log.add("the path has ended; the camera is yours")
		}
	case v.typing:
		v.pilot.Velocity = mgl64.Vec3{}
	case v.walking():
		walk, jump = v.pilot.walk(in, seconds)
	default:
		v.pilot.fly(in, seconds, v.e.Scene().Ground)
	}
	v.session.Advance(walk, jump, seconds)
	v.seconds = now
	if v.Recorder != nil && v.teleported {
		v.Recorder.Teleport(now, v.pilot.Pose)
	} else if v.Recorder != nil {
		v.Recorder.Add(now, v.pilot.Pose)
	}
	v.teleported = false
}

func (v *viewer) jumped() { v.teleported, v.Path = true, nil }
