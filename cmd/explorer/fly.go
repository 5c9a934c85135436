package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/app/viewer"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/window"
)

type poseFlag struct {
	Pose *flight.Pose `help:"Where the camera is; ~2 as y is 2 m above the ground." placeholder:"X,Y,Z,YAW,PITCH"`
}

// resolve returns the absolute pose, or without the flag a good first view.
func (f poseFlag) resolve(world farfield.World) (flight.Pose, error) {
	if f.Pose == nil {
		return flight.Start(world.World), nil
	}
	return f.Pose.Resolve(world)
}

type flyCommand struct {
	worldArgument
	poseFlag
	Fullscreen bool   `help:"Fill the screen."`
	VSync      string `name:"vsync" enum:"on,off" default:"on" help:"Wait for the display." placeholder:"on|off"`
	Record     string `help:"Save the flight as a path." placeholder:"PATH.csv"`
	Path       string `help:"Play a path: tour, race, mach1, mach3, teleport, spin, pace, storm or a CSV file." placeholder:"NAME|FILE"`
	NoSave     bool   `help:"Neither read nor keep a saved game."`
	vramFlag
	engineFlags
}

func (c *flyCommand) Run(ctx context.Context, streams cli.Streams) error {
	if c.NoSave && c.Save != "" {
		return cli.Usagef("--save and --no-save contradict each other; leave one out")
	}
	c.windowed = true
	c.Guard.Reads(c.Path)
	c.Guard.Writes("--record", c.Record, output.Recording)
	if partial := output.Partial(c.Record); partial != c.Record {
		c.Guard.Writes("--record", partial, output.Recording)
	}
	return c.with(ctx, c.World, streams, func(options launch.Config) (err error) {
		options.VRAM, options.NoVSync = c.bytes(), c.VSync == "off"
		options.SaveOptional = c.Save == "" && !c.NoSave
		if options.SaveOptional {
			if options.Save, err = defaultSave(options.World.Name, options.World.World); err != nil {
				options.Log(fmt.Sprintf("nothing will be kept, since %v; name a folder with --save", err))
			}
			// A save folder that cannot be written is no reason to stop, so only a refusal counts.
			c.Guard.WritesFolder("the saved game", options.Save, saveFileKind)
			if refusal, refused := errors.AsType[output.RefusedError](c.Guard.Check()); refused {
				return refusal
			}
		}
		o := viewer.Options{Engine: options, Guard: &c.Guard, Answers: streams.Out, Resume: c.Pose == nil && c.Path == ""}
		o.Watcher = c.watcher(c.World, options.World, streams)
		defer o.Watcher.Close()
		if cook.NeedsCooking(c.World) {
			o.Watcher.Follow()
		}
		if o.Start, err = c.resolve(options.World); err != nil {
			return err
		}
		if c.Path != "" {
			if o.Path, err = openPath(c.Path, options); err != nil {
				return err
			}
		}
		if o.Window, err = openWindow(options, c.Size, c.Fullscreen); err != nil {
			return err
		}
		defer o.Window.Close()
		if c.Record == "" {
			return viewer.Run(ctx, o)
		}
		o.Recorder = flight.Record(c.Record)
		err = viewer.Run(ctx, o)
		return errors.Join(err, o.Recorder.Close(err == nil))
	})
}

// openPath opens what --path names, and warns of the columns that it cannot follow.
func openPath(name string, o launch.Config) (*flight.Path, error) {
	path, err := flight.Open(name, o.World.World)
	if err == nil && len(path.Unread) > 0 {
		o.Log(fmt.Sprintf("%s: warning: the columns %.40q are not read; the camera turns by yaw and pitch alone, and has the field of view of --fov",
			name, path.Unread[:min(len(path.Unread), 16)]))
	}
	return path, err
}

// openWindow opens a window of this size, or with none, of a size that suits the monitor.
func openWindow(o launch.Config, size units.Dims, fullscreen bool) (*window.Window, error) {
	w, err := window.Open(window.Options{Title: "Farfield: " + o.World.Name, Width: size.W, Height: size.H, Fullscreen: fullscreen})
	return w, withoutWindow(err)
}

// withoutWindow adds to a window's error what the explorer can do without one.
func withoutWindow(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w, or use shot or bench, which need no display", err)
}
