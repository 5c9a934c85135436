package report

import (
	"math"
	"slices"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/process"
)

// summarise fills in the fields of report that follow from the frames and from the process. It reads the Settings.
func (r *Recorder) summarise(report *Report) {
	report.AllocsPerFrame, report.GCPauseMs = r.heap.allocsPerFrame, r.heap.pauseMs
	report.Schema, report.Frames, report.RAM.RSSPeak = Schema, r.frames, process.PeakRSS()
	report.FrameMs, report.GPUMs = r.distribution(frameMs), r.distribution(gpuMs)
	report.StreamMs, report.StreamWallMs = r.distribution(streamMs), r.distribution(streamWallMs)
	report.MainMs, report.SelectMs = r.distribution(mainMs), r.distribution(selectMs)
	report.SimMs, report.Roamers = r.distribution(simMs), r.distribution(roamers)
	report.Triangles, report.Draws = r.distribution(triangles), r.distribution(draws)
	report.FragmentsPerPixel, report.Barriers = r.distribution(fragments), r.distribution(barriers)
	report.TimeToSharpS, report.Laps = r.timesToSharp(), r.laps()

	for i, name := range passNames {
		if d := r.distribution(r.passMs(i)); d != nil {
			if report.Passes == nil {
				report.Passes = map[string]Distribution{}
			}
			report.Passes[name] = *d
		}
	}
	if budget := report.Settings.BudgetMs; budget > 0 {
		report.Hitches = count(r.sorted(streamMs), func(ms float64) bool { return isHitch(ms, budget) })
		report.OverBudget = count(r.sorted(streamMs), func(ms float64) bool { return ms > budget })
	}
	shares := r.sorted(sharp)
	report.LateFrames = count(shares, func(share float64) bool { return share < farfield.SharpEnough })
	if len(shares) > 0 {
		sum := 0.0
		for _, share := range shares {
			sum += share
		}
		report.Sharp = &Sharpness{Mean: sum / float64(len(shares)), P1: percentile(shares, 1), Min: shares[0]}
	}
	r.findLimit(report)
}

func isHitch(streamMs, budgetMs float64) bool { return budgetMs > 0 && streamMs > 2*budgetMs }

// timesToSharp has an entry for the first pose, then one for each teleport flown. A sharp frame counts only for its own leg.
func (r *Recorder) timesToSharp() []*float64 {
	times := []*float64{r.FirstSharp}
	var since float64
	for n := 1; n < r.frames; n++ {
		f := r.Frame(n)
		for leg := r.Frame(n - 1).Leg; leg < f.Leg; leg++ {
			times, since = append(times, nil), r.teleports[leg]
		}
		if last := len(times) - 1; last > 0 && times[last] == nil && f.sharp >= farfield.SharpEnough {
			times[last] = new(math.Round((f.T-since)*1e6) / 1e6)
		}
	}
	return times
}

// sorted returns a figure for the frames that have it, in ascending order.
func (r *Recorder) sorted(of figure) []float64 {
	values := make([]float64, 0, r.frames)
	for n := range r.frames {
		if v := of(r.Frame(n)); finite(v) {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	return values
}

func (r *Recorder) distribution(of figure) *Distribution { return Distribute(r.sorted(of)) }

// Distribute sorts some values and sums them up. With none it returns nil.
func Distribute(values []float64) *Distribution {
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	return &Distribution{P50: percentile(values, 50), P99: percentile(values, 99), Max: percentile(values, 100)}
}

// percentile returns the smallest value that at least percent of the sorted values do not exceed.
func percentile(sorted []float64, percent int) float64 { return sorted[(len(sorted)*percent+99)/100-1] }

// count is nil for no values.
func count(values []float64, counts func(float64) bool) *int {
	if len(values) == 0 {
		return nil
	}
	n := 0
	for _, v := range values {
		if counts(v) {
			n++
		}
	}
	return &n
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
