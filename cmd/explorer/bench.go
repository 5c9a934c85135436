package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/bench"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/app/report"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/trace"
	"github.com/farfield/farfield/window"
)

type benchCommand struct {
	worldArgument
	Path     string               `default:"tour" help:"tour, race, mach1, mach3, teleport, spin, pace, storm or a CSV file." placeholder:"NAME|FILE"`
	Output   string               `short:"o" help:"The folder for the results." placeholder:"DIR"`
	Pipeline bool                 `help:"Fly nothing: push the world from disk to VRAM, and print the rate of each stage and of all together."`
	Clock    string               `enum:"real,fixed" default:"real" help:"real keeps the path's speed; fixed steps 1/60 s a frame, and repeats exactly." placeholder:"real|fixed"`
	From     float64              `help:"Start this many seconds along the path." placeholder:"S"`
	Seconds  *float64             `help:"Fly only this long." placeholder:"S"`
	FPS      int                  `name:"fps" default:"60" help:"The most frames a second on the real clock; 0 for no cap." placeholder:"N"`
	Cold     bool                 `help:"Bypass the system's file cache."`
	Dump     int                  `help:"Save every Nth frame." placeholder:"N"`
	Capture  bench.Capture        `help:"Have RenderDoc capture frame N, or the frames that follow a hitch." placeholder:"N|hitch"`
	Require  []report.Requirement `help:"Exit with 3 unless a figure meets this, as in 'sharp.mean>=0.99'." placeholder:"CONDITION" sep:"none"`
	Judge    bool                 `help:"Compare every frame with the true ground, for holes and error_px. This waits for the GPU, so times suffer."`
	Pressure bench.Pressure       `help:"Take this much VRAM away at that time along the path, as another program would." placeholder:"SIZE@SECONDS"`
	Roamers  int                  `help:"Keep this many roamers chasing the camera. With --save they stay in that game." placeholder:"N"`
	Window   bool                 `help:"Show the flight, with the HUD."`
	VSync    string               `name:"vsync" enum:"on,off" default:"off" help:"With --window, wait for the display." placeholder:"on|off"`
	vramFlag
	engineFlags
}

func (c *benchCommand) Run(ctx context.Context, streams cli.Streams) error {
	switch {
	case c.Output == "" && !c.Pipeline:
		return cli.Usagef("missing flags: --output=DIR; name a folder for the results with -o")
	case c.Seconds != nil && !(*c.Seconds > 0):
		return cli.Usagef("--seconds must be above 0")
	case c.FPS < 0:
		return cli.Usagef("--fps must be a number of frames, or 0 for no cap")
	case c.Roamers < 0 || c.Roamers > 10000:
		return cli.Usagef("--roamers must be from 0 to 10000")
	case c.Pipeline && c.Pressure.Bytes > 0:
		return cli.Usagef("--pressure needs a flight, and --pipeline flies nothing")
	case c.Dump < 0:
		return cli.Usagef("--dump must be a number of frames")
	}
	c.windowed = c.Window
	c.Guard.Reads(c.Path)
	c.Guard.WritesFolder("-o", c.Output, c.fileKind)
	return c.with(ctx, c.World, streams, func(o launch.Config) error {
		if c.Pipeline {
			return c.measurePipeline(ctx, o, streams)
		}
		f, err := c.flight(o, streams)
		if err != nil {
			return err
		}
		if c.Window {
			w, err := openWindow(o, o.Size, false)
			if err != nil {
				return err
			}
			defer w.Close()
			f.Engine.Window, f.Poll = w, pollWindow(w)
		}
		result, err := f.Run(ctx)
		if result == nil {
			return err
		}
		if saveErr := f.Save(ctx, result); saveErr != nil {
			return errors.Join(err, saveErr)
		}
		_, _ = fmt.Fprintf(streams.Out, "%s\nThe report is %s\n", result.Report.Verdict(), filepath.Join(c.Output, "report.html"))
		if err := errors.Join(err, incomplete(o.World, result.Report.Partial, result.Report.IO.Failed)); err != nil {
			return err
		}
		return report.Check(result.Report, c.Require)
	})
}

// fileKind returns what this run may write under a name in its folder, or nil.
func (c *benchCommand) fileKind(name string) *output.Kind {
	if c.Pipeline {
		return map[string]*output.Kind{"pipeline.json": output.Pipeline}[name]
	}
	return (&bench.Flight{Dump: c.Dump, Capture: c.Capture}).FileKind(name)
}

// incomplete returns the error for a run that has written its results, but was interrupted or went without some data.
func incomplete(world farfield.World, interrupted bool, failedItems int64) error {
	switch {
	case interrupted:
		return &cli.Error{Code: cli.ExitInterrupted, Err: errors.New("interrupted; the report covers the run until then")}
	case failedItems > 0:
		return fmt.Errorf("the results are incomplete, since %d of the world's blocks could not be read; check %s with `cook verify`", failedItems, world.Name)
	}
	return nil
}

func (c *benchCommand) flight(o launch.Config, streams cli.Streams) (*bench.Flight, error) {
	path, err := openPath(c.Path, o)
	if err != nil {
		return nil, err
	}
	if within := c.From == 0 || c.From > 0 && c.From < path.Duration(); !within {
		return nil, cli.Usagef("--from %g is not on the path, which lasts %g s", c.From, path.Duration())
	}
	o.VRAM, o.FixedClock, o.Cold, o.NoVSync, o.Trace = c.bytes(), c.Clock == "fixed", c.Cold, c.VSync == "off", trace.New(0)
	if c.Judge {
		o.Settings.Off |= farfield.TAA // whose jitter would count as error
	}
	f := &bench.Flight{
		Engine: o, Path: path, PathName: c.Path, From: c.From, FPS: c.FPS, Dump: c.Dump, Capture: c.Capture, Judge: c.Judge, Roamers: c.Roamers, Progress: streams.Err,
	}
	if c.Seconds != nil {
		f.Seconds = *c.Seconds
	}
	if f.Pressure = c.Pressure; c.Pressure.Bytes > 0 && (c.Pressure.At < c.From || c.Pressure.At >= f.End()) {
		return nil, cli.Usagef("--pressure at %g s is outside the flight, which goes from %g to %g s", c.Pressure.At, c.From, f.End())
	}
	if f.Dir, err = filepath.Abs(c.Output); err != nil {
		return nil, err
	}
	return f, folderFlag{c.Output}.create()
}

// measurePipeline runs bench --pipeline.
func (c *benchCommand) measurePipeline(ctx context.Context, o launch.Config, streams cli.Streams) error {
	if c.Output != "" {
		if err := (folderFlag{c.Output}).create(); err != nil {
			return err
		}
	}
	o.Cold = c.Cold
	r, err := bench.Pipeline(ctx, o)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprint(streams.Out, r); err != nil || c.Output == "" {
		return err
	}
	return output.Write(filepath.Join(c.Output, "pipeline.json"), func(w *bufio.Writer) error { return json.NewEncoder(w).Encode(r) })
}

// pollWindow keeps a benchmark's window alive. Esc or closing it ends the run early.
func pollWindow(w *window.Window) func() (stop bool) {
	return func() bool {
		in := w.Poll()
		return in.Closing || in.Down(window.KeyEscape)
	}
}
