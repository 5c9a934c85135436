package report

import (
	"fmt"
	"strings"
)

// A SuitePage sums up a standard set of runs on one device, for sharing.
type SuitePage struct {
	Credits  []string
	Device   Device
	World    string
	Runs     []Run
	Sweep    *SweepPage // nil if the suite stopped before it
	Switches []SwitchTrial
	Partial  bool
	Failure  string // the error of the step at which the suite stopped, if one failed
	Failed   int64  // the most items that any one run could not read
}

// A Run is one flight of a suite.
type Run struct {
	Name   string // as in "race"; the page adds the report's size, clock and disk
	Report *Report
}

// A SwitchTrial is one flight made twice, with a switch on and off.
type SwitchTrial struct {
	Switch  string  // as in "slicing"
	Cures   string  // the fault that shows with it off
	Flight  string  // as in "teleport, disk dvd"
	Figure  string  // what the switch exists for. A path in the report, such as "stream_ms.max", gets its unit
	On, Off float64 // NaN if not measured
}

type runView struct {
	Run
	Facts, TimeToSharp, Limit, Cut string
	Laps                           []string
}

type trialView struct {
	SwitchTrial
	OnText, OffText, Ratio string
	OnBar, OffBar          float64 // percent
}

// Save writes the page.
func (p SuitePage) Save(path string) error {
	var runs []runView
	var frames, hitches, overBudget, late int
	for _, run := range p.Runs {
		r := run.Report
		view := runView{Run: run, Facts: strings.Join(r.Settings.facts(), " · ") + r.partialNote(), TimeToSharp: "–"}
		if r.World != p.World {
			view.Facts = r.World + " · " + view.Facts
		}
		view.Limit, view.Cut = r.limit().Figure, cutNote(r.VRAM.CutFrom)
		for _, lap := range r.Laps {
			view.Laps = append(view.Laps, fmt.Sprintf("lap %d: %s", lap.Lap, size(lap.IOBytes)))
		}
		if len(r.TimeToSharpS) > 0 {
			view.TimeToSharp = r.timeToSharp().Figure
		}
		if r.Hitches != nil && r.OverBudget != nil && r.LateFrames != nil {
			frames, hitches, overBudget, late = frames+r.Frames, hitches+*r.Hitches, overBudget+*r.OverBudget, late+*r.LateFrames
		}
		runs, p.Partial = append(runs, view), p.Partial || r.Partial
	}
	var trials []trialView
	for _, trial := range p.Switches {
		on, off, u := trial.On, trial.Off, unitOf(trial.Figure)
		view := trialView{SwitchTrial: trial, OnText: u.format(on), OffText: u.format(off), Ratio: ratio(on, off)}
		if longest := max(on, off); longest > 0 {
			view.OnBar, view.OffBar = 100*max(on, 0)/longest, 100*max(off, 0)/longest
		}
		trials = append(trials, view)
	}
	title := fmt.Sprintf("%s, %s over the budget and %s in %s", counted(hitches, "hitch", "hitches"), counted(overBudget, "frame", "frames"),
		counted(late, "late frame", "late frames"), digits(float64(frames)))
	if p.Failed > 0 {
		title = "Part of the world could not be read, so these figures do not hold"
	} else if frames == 0 {
		title = "No flight was measured"
	}
	sweep, err := p.Sweep.section()
	if err != nil {
		return err
	}
	return savePage(path, "suite.html", struct {
		heading
		Runs   []runView
		Sweep  *sweepSection
		Trials []trialView
	}{heading{Kind: "benchmark", Title: title, World: p.World, Credits: p.Credits, Device: p.Device, Partial: p.Partial, Failure: p.Failure}, runs, sweep, trials})
}

func (r *Report) partialNote() string {
	switch {
	case r.Partial:
		return " (interrupted)"
	case r.IO.Failed > 0:
		return " (with data missing)"
	}
	return ""
}
