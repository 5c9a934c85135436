package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/app/report"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/streamer"
)

// A scenario is one flight of the suite.
type scenario struct {
	path    string
	disk    streamer.Drive
	seconds float64
}

func (sc scenario) String() string { return fmt.Sprintf("%s, disk %s", sc.path, sc.disk) }

var (
	raceHDD  = scenario{"race", streamer.HDD, 10}
	raceDVD  = scenario{"race", streamer.DVD, 10}
	teleport = scenario{"teleport", streamer.SSD, 6}
	pace     = scenario{"pace", streamer.SSD, 6}
	town     = scenario{"spin", streamer.SSD, 2}
	tour     = scenario{"tour", streamer.SSD, 60}

	// reported are the flights that get a report of their own. A software driver leaves out the last.
	reported = []scenario{raceHDD, teleport, pace, town, tour}
)

// A switchTrial is the flight and the figure that show what a switch is for.
type switchTrial struct {
	name, cures string
	scenario
	figure string
}

var switchTrials = []switchTrial{
	{"slicing", "hitches", teleport, "stream_ms.max"},
	{"hysteresis", "cells that load again and again at a border", pace, "cells.reloaded"},
	{"prediction", "detail that arrives late", raceDVD, "sharp.mean"},
	{"mipstream", "memory spent on mips that cannot be seen", town, "vram.pools.textures.occupied_peak"},
	{"compose", "blurred ground near by", town, "sharp.mean"},
	{"feedback", "loading the pages of hidden ground", town, "pages.loaded"},
	{"zones", "seeks on a slow drive, once `cook visibility` has baked the world", raceDVD, "io.seeks"},
	{"clusters", "triangles far smaller than a pixel", town, "triangles.p50"},
	{"occlusion", "drawing what is hidden", town, "triangles.p50"},
	{"streaming", "memory spent on what no view needs", town, "vram.occupied_peak"},
}

// A Suite is the standard set of runs. Without a Size in its options, it chooses one that suits the device.
type Suite struct {
	Engine   launch.Config
	Heavy    Heavy // as planned
	Progress io.Writer

	page  report.SuitePage
	flown map[scenario]*report.Report // on the fixed clock, with every switch on
}

// Run runs the suite. If ctx ends first or a step fails, the page has the runs until then and is marked as partial.
// A failure is returned beside that page. If nothing had been measured there is only an error, as from [Sweep.Run].
func (s *Suite) Run(ctx context.Context) (*report.SuitePage, error) {
	s.page, s.flown = report.SuitePage{World: s.Engine.World.Name, Credits: s.Engine.World.Map.Credits}, map[scenario]*report.Report{}
	s.Engine.Log = onceEach(s.Engine.Log)
	err := s.run(ctx)
	s.page.Partial = err != nil
	switch {
	case err != nil && len(s.page.Runs) == 0:
		return nil, err
	case err == nil || errors.Is(err, context.Canceled):
		return &s.page, nil
	}
	s.page.Failure = err.Error()
	return &s.page, err
}

// onceEach drops repeated messages. Every engine of the suite would say again that the driver has cut its budget.
func onceEach(log func(string)) func(string) {
	var said sync.Map
	return func(message string) {
		if _, repeated := said.LoadOrStore(message, true); !repeated {
			log(message)
		}
	}
}

func (s *Suite) run(ctx context.Context) error {
	device, allowed, err := probe(s.Engine)
	if err != nil {
		return err
	}
	s.page.Device = device
	size := units.Dims{W: 1920, H: 1080}
	if s.page.Device.Software {
		size = units.Dims{W: 256, H: 144}
	}
	s.Engine.Size = cmp.Or(s.Engine.Size, size)
	// A software driver has too few frames a second for the real clock to say anything of streaming.
	scenarios, software := reported, s.page.Device.Software
	if software {
		scenarios = scenarios[:len(scenarios)-1]
	}
	for _, sc := range scenarios {
		r, err := s.fly(ctx, sc, software, "")
		if err != nil {
			return err
		}
		s.page.Runs = append(s.page.Runs, report.Run{Name: sc.path, Report: r})
	}
	for _, t := range switchTrials {
		on, err := s.fly(ctx, t.scenario, true, "")
		if err != nil {
			return err
		}
		off, err := s.fly(ctx, t.scenario, true, t.name)
		if err != nil {
			return err
		}
		s.page.Switches = append(s.page.Switches, report.SwitchTrial{
			Switch: t.name, Cures: t.cures, Flight: t.String(), Figure: t.figure, On: on.Figure(t.figure), Off: off.Figure(t.figure),
		})
	}
	for _, t := range stillTrials {
		if err := s.measureStill(ctx, t); err != nil {
			return err
		}
	}
	if err := s.sweep(ctx); err != nil || s.Heavy == 0 {
		return err
	}
	return s.flyHeavy(ctx, allowed)
}

// fly flies a scenario, with one switch off if off names one.
func (s *Suite) fly(ctx context.Context, sc scenario, fixed bool, off string) (*report.Report, error) {
	standard := fixed && off == ""
	if r := s.flown[sc]; r != nil && standard {
		return r, nil
	}
	path, err := flight.Named(sc.path, s.Engine.World.World)
	if err != nil {
		return nil, err
	}
	f := Flight{Engine: s.Engine, Path: path, PathName: sc.path, Seconds: sc.seconds, FPS: 60, Progress: s.Progress}
	f.Engine.FixedClock, f.Engine.Drive = fixed, sc.disk
	title := sc.String()
	if off != "" {
		if err := f.Engine.Settings.Set(off, "off"); err != nil {
			return nil, err
		}
		title += ", " + off + "=off"
	}
	s.Engine.Log(title)
	result, err := f.Run(ctx)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	s.page.Failed = max(s.page.Failed, result.Report.IO.Failed)
	if standard {
		s.flown[sc] = result.Report
	}
	return result.Report, nil
}

func (s *Suite) measureStill(ctx context.Context, t stillTrial) error {
	s.Engine.Log(t.view + ", with " + t.name + " on and off")
	pose, err := t.pose(s.Engine.World.World).Resolve(s.Engine.World)
	if err != nil {
		return err
	}
	figures := map[string]float64{}
	for _, state := range []string{"on", "off"} {
		options := s.Engine
		if err := options.Settings.Set(t.name, state); err != nil {
			return err
		}
		if err := options.WithEngine(func(e *farfield.Engine) (err error) {
			figures[state], err = t.measure(ctx, e, pose.Camera())
			s.page.Failed = max(s.page.Failed, e.Streamer().Stats().IO.Failed)
			return err
		}); err != nil {
			return err
		}
	}
	s.page.Switches = append(s.page.Switches, report.SwitchTrial{
		Switch: t.name, Cures: t.cures, Flight: t.view, Figure: t.figure, On: figures["on"], Off: figures["off"],
	})
	return nil
}

func (s *Suite) sweep(ctx context.Context) error {
	views, err := DemandingViews(ctx, s.Engine, DefaultViews)
	if err != nil {
		return err
	}
	s.page.Sweep, err = (&Sweep{Engine: s.Engine, Views: views}).Run(ctx)
	if s.page.Sweep != nil {
		s.page.Failed = max(s.page.Failed, s.page.Sweep.Sweep.Failed())
	}
	return cmp.Or(err, ctx.Err())
}

// SuiteFileKind returns what the suite may write under a name in its folder, or nil.
func SuiteFileKind(name string) *output.Kind {
	run, isJSON := strings.CutSuffix(name, ".json")
	if isJSON && (slices.Contains(stormRuns[:], run) || slices.ContainsFunc(reported, func(sc scenario) bool { return run == sc.path })) {
		return output.Report
	}
	return SweepFileKind(name)
}
