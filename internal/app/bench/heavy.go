package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/report"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/sample/heavy"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/streamer"
)

// A Heavy is the size in bytes of the heavy world that a suite flies, or HeavyAuto, or 0 for none.
type Heavy int64

// HeavyAuto leaves the size to [Heavy.Plan].
const HeavyAuto Heavy = -1

// UnmarshalText parses "auto", "off" or a size.
func (h *Heavy) UnmarshalText(text []byte) error {
	if word, ok := map[string]Heavy{"auto": HeavyAuto, "off": 0}[strings.ToLower(string(text))]; ok {
		*h = word
		return nil
	}
	if err := (*units.Size)(h).UnmarshalText(text); err != nil {
		return fmt.Errorf("%w; or give auto or off", err)
	}
	return heavy.CheckSize(int64(*h))
}

func (h Heavy) sample() string { return fmt.Sprint("heavy:", units.Size(h)) }

// heavyFor returns the size that loads a device: half as much again as its memory, so that the world cannot simply fit.
func heavyFor(device gpu.Info) Heavy {
	const gib = 1 << 30
	if device.Software { // which draws so slowly that a larger world would take hours, and has no VRAM to test
		return 128 << 20
	}
	memory := device.HeapBytes
	if device.Type == "integrated" { // its heap is much of the system's memory
		memory = min(memory, 4*gib)
	}
	return Heavy(min((memory*3/2+gib-1)/gib*gib, heavy.MaxSize))
}

// within halves a size until that world is in the cache already, or takes at most half of the free disk. It returns 0 if none does.
func (h Heavy) within(free int64, cached func(Heavy) bool) Heavy {
	for ; h >= heavy.MinSize; h = h / 2 &^ (1<<20 - 1) {
		if cached(h) || heavy.DiskBytes(int64(h)) <= free/2 {
			return h
		}
	}
	return 0
}

// Plan settles the size for a device, and says how much that will write. It writes nothing yet.
func (h Heavy) Plan(ctx context.Context, deviceName string, say io.Writer) (Heavy, error) {
	if h == 0 {
		return 0, nil
	}
	dir, err := output.CacheFolder()
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	var free int64
	if err == nil {
		free, err = output.FreeBytes(dir)
	}
	if err != nil {
		return 0, fmt.Errorf("--heavy: the cache cannot be used: %w; set FARFIELD_CACHE to a folder that you can write to", err)
	}
	cached, why := func(size Heavy) bool { return cook.HasSample(ctx, size.sample()) }, ""
	if h == HeavyAuto {
		device, err := gpu.Open(gpu.Options{Device: deviceName})
		if err != nil {
			return 0, err
		}
		info := device.Info()
		if err := device.Close(); err != nil {
			return 0, err
		}
		h, why = heavyFor(info).within(free, cached), fmt.Sprintf(", to suit %s", info.Name)
		if h < heavyFor(info) {
			why = fmt.Sprintf(", since the %v that would suit %s need more than half of the free disk", units.Size(heavyFor(info)), info.Name)
		}
	}
	switch need := heavy.DiskBytes(int64(h)); {
	case h == 0:
		_, _ = fmt.Fprintf(say, "The heavy world is left out%s (%v in %s).\n", why, units.Size(free), dir)
	case cached(h):
		_, _ = fmt.Fprintf(say, "The heavy world has %v%s. It is in %s already, and is not written again.\n", units.Size(h), why, dir)
	case need > free:
		return 0, fmt.Errorf("--heavy %v needs up to %v in %s, which has %v free; make room, or choose a smaller size", units.Size(h), units.Size(need), dir, units.Size(free))
	default:
		_, _ = fmt.Fprintf(say, "The heavy world will have %v%s. That will write up to %v to %s, which has %v free. --heavy SIZE or --heavy off changes that.\n",
			units.Size(h), why, units.Size(need), dir, units.Size(free))
	}
	return h, nil
}

// stormRuns name the flights over the heavy world: in the suite's budget, and in nearly all that the driver allows.
var stormRuns = [...]string{"storm", "storm-full"}

// ramToFill raises a RAM budget, in which 0 is the default, until it can keep track of a victim cache that fills a VRAM budget.
// With the default, a card of 24 GB would stay half empty.
func ramToFill(vram, ram int64) int64 {
	const vramPerRAM = 40
	if need := vram / vramPerRAM &^ (1<<20 - 1); need > cmp.Or(ram, streamer.DefaultRAM) {
		return need
	}
	return ram
}

// flyHeavy cooks the heavy world if it must, and flies both laps of storm from the real drive. The two budgets show what the card's
// memory is worth.
func (s *Suite) flyHeavy(ctx context.Context, allowed int64) (err error) {
	f := Flight{Engine: s.Engine, PathName: "storm", FPS: 60, Progress: s.Progress}
	f.Engine.World, err = farfield.OpenWorld(ctx, "sample:"+s.Heavy.sample(), s.Progress)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Engine.World.Close()) }()
	f.Path, err = flight.Named(f.PathName, f.Engine.World.World)
	if err != nil {
		return err
	}
	f.Engine.Save, f.Engine.FixedClock = "", s.page.Device.Software // a save belongs to the suite's own world
	budgets := []int64{s.Engine.VRAM, allowed / 8 * 7}
	if s.page.Device.Software {
		budgets = budgets[:1]
	}
	for i, budget := range budgets {
		s.Engine.Log(stormRuns[i] + ", over " + f.Engine.World.Name)
		f.Engine.VRAM, f.Engine.RAM = budget, ramToFill(budget, s.Engine.RAM)
		result, err := f.Run(ctx)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		s.page.Failed = max(s.page.Failed, result.Report.IO.Failed)
		s.page.Runs = append(s.page.Runs, report.Run{Name: stormRuns[i], Report: result.Report})
	}
	return nil
}
