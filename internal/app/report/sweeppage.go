package report

import (
	"cmp"
	"html/template"
	"image"
	"math"
	"slices"
	"strings"

	"golang.org/x/image/draw"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/farfield/farfield"
)

// A SweepPage is the outcome of a sweep, and its report.html.
type SweepPage struct {
	Credits  []string
	Device   Device
	World    string
	Settings Settings
	Sweep    Sweep
	Views    []SweepView

	Reference  SweepPoint // at the ample budget, whose pictures the others are measured against
	DeviceFull bool       // that budget is all that the driver allows
	Least      int64      // the smallest budget that starts, if the sweep has looked for it
	DrawEvery  int        // in motion, one frame in so many was drawn

	Partial bool
	Failure string // the error at which the sweep stopped, if there was one

	tried []int64 // budgets
}

// A sweepSection is what the template "sweep" draws.
type sweepSection struct {
	Answer       string
	Charts       []*chart
	Tables       []table
	Worst        SweepView
	Crops, Views []labelledPicture
	DrawEvery    int
}

type labelledPicture struct {
	URL                 template.URL
	Title, Detail, Pose string
	Chosen              bool
}

// Save writes the page.
func (p *SweepPage) Save(path string) error {
	facts := p.Settings.facts()
	if p.Reference.VRAM > 0 {
		facts = append(facts, counted(len(p.Views), "view", "views"), "against "+size(p.Reference.VRAM))
	}
	section, err := p.section()
	if err != nil {
		return err
	}
	return savePage(path, "sweep.html", struct {
		heading
		Sweep *sweepSection
	}{heading{Kind: "VRAM sweep", Title: p.Answer(), World: p.World, Credits: p.Credits, Device: p.Device, Partial: p.Partial, Failure: p.Failure, Facts: facts}, section})
}

func (p *SweepPage) section() (s *sweepSection, err error) {
	if p == nil || len(p.Sweep) == 0 {
		return nil, nil
	}
	s = &sweepSection{Answer: p.Answer(), Charts: p.charts(), Tables: p.tables(), DrawEvery: p.DrawEvery}
	// The view that decides is the worst one at the largest budget that misses the goal, or else at the smallest that starts.
	var deciding SweepPoint
	for _, point := range p.Sweep {
		if deciding.PSNRdB == nil || orNaN(point.WorstPSNRdB) < goodPSNR {
			deciding = point
		}
	}
	if len(deciding.views) == 0 {
		return s, nil
	}
	order := make([]int, len(p.Views))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(deciding.views[a].psnr, deciding.views[b].psnr) })
	s.Worst = p.Views[order[0]]
	s.Crops, err = p.crops(order[0])
	if err != nil {
		return nil, err
	}
	const mostViews = 24
	for _, i := range order[:min(len(order), mostViews)] {
		v := &p.Views[i]
		size := v.Reference.Rect.Size()
		small := image.NewRGBA(image.Rectangle{Max: size.Mul(min(320, max(size.X, size.Y))).Div(max(size.X, size.Y)).Add(image.Pt(1, 1))})
		draw.BiLinear.Scale(small, small.Rect, v.Reference, v.Reference.Rect, draw.Src, nil)
		url, err := picture(small)
		if err != nil {
			return nil, err
		}
		s.Views = append(s.Views, labelledPicture{URL: url, Title: v.Name, Detail: decibels(deciding.views[i].psnr) + " in " + deciding.label(), Pose: v.Pose})
	}
	return s, nil
}

func (p *SweepPoint) label() string { return size(p.VRAM) + cutNote(p.CutFrom) }

// title is a budget's label, with the part that it plays.
func (p *SweepPage) title(i int, point *SweepPoint) string {
	switch {
	case point.VRAM == p.Reference.VRAM:
		return point.label() + ", the reference"
	case i == p.Sweep.Enough():
		return point.label() + ", enough"
	}
	return point.label()
}

// crops returns the same part of one view at each budget.
func (p *SweepPage) crops(view int) (crops []labelledPicture, err error) {
	v := &p.Views[view]
	reference, err := picture(v.Reference.SubImage(cmp.Or(v.crop, worstCrop(v.Reference, v.Reference))))
	for i, point := range p.points() {
		if len(point.views) > 0 {
			result := point.views[view]
			crops = append(crops, labelledPicture{URL: cmp.Or(result.crop, reference), Title: p.title(i, &point), Detail: decibels(result.psnr), Chosen: i == p.Sweep.Enough()})
		}
	}
	return crops, err
}

func (p *SweepPage) tables() []table {
	bytes := func(n *int64) string { return inBytes.format(orNaN(n)) }
	settled := table{Title: "Settled", Heads: []string{"worst view", "all views", "sharp", "pools that were short"}}
	moving := table{Title: "In motion", Heads: []string{"on arrival", "sharp", "time to sharp", "on the return", "uploaded then", "read in all"}}
	pools := table{Title: "VRAM at its peak", Heads: []string{"allocated", "occupied"}}
	for pool := range farfield.Pools {
		pools.Heads = append(pools.Heads, pool.String())
	}
	for i, q := range p.points() {
		title := p.title(i, &q)
		if q.PSNRdB == nil {
			settled.Rows = append(settled.Rows, []string{title, "too small to start", "", "", ""})
			continue
		}
		settled.Rows = append(settled.Rows, []string{
			title, decibels(*q.WorstPSNRdB), decibels(*q.PSNRdB), inShare.format(orNaN(q.Sharp)), cmp.Or(strings.Join(q.Short, ", "), "none"),
		})
		moving.Rows = append(moving.Rows, []string{
			title, decibels(orNaN(q.MovingPSNRdB)), inShare.format(orNaN(q.MovingSharp)), orNever(orNaN(q.TimeToSharpS)), orNever(orNaN(q.ReturnToSharpS)),
			bytes(q.ReturnUploadBytes), bytes(q.IOBytes),
		})
		row := []string{title, bytes(q.AllocatedPeak), bytes(q.OccupiedPeak)}
		for pool := range farfield.Pools {
			row = append(row, size(q.Pools[pool.String()].OccupiedPeak))
		}
		pools.Rows = append(pools.Rows, row)
	}
	return []table{settled, moving, pools}
}

// charts have the budgets at equal steps, since a search crowds them round the answer and the reference is far beyond.
func (p *SweepPage) charts() []*chart {
	points, top := p.points(), goodPSNR+9.0
	var ticks plot.ConstantTicks
	for i, q := range points {
		if db := orNaN(q.WorstPSNRdB); db < maxPSNR {
			top = max(top, min(db+4, 70))
		}
		if i%(len(points)/12+1) == 0 { // or the labels collide
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: size(q.VRAM)})
		}
	}
	newPlot := func(title, unit string, low, high float64) *chart {
		c := newChart(title, unit, -0.3, float64(len(points))-0.7, low, high)
		c.plot.X.Tick.Marker = ticks
		return c
	}
	series := func(of func(*SweepPoint) float64) (xys plotter.XYs) {
		for i := range points {
			xys = append(xys, plotter.XY{X: float64(i), Y: of(&points[i])})
		}
		return xys
	}
	curve := func(c *chart, name string, tint colour, of func(*SweepPoint) float64) {
		c.line(name, tint, series(of))
		c.dots(tint, 3, series(of))
	}
	quality := newPlot("Picture quality", "PSNR in dB; identical pictures are drawn at the top", goodPSNR-5, top)
	curve(quality, "on arrival", green, func(q *SweepPoint) float64 { return min(orNaN(q.MovingPSNRdB), top) })
	curve(quality, "all views", grey, func(q *SweepPoint) float64 { return min(orNaN(q.PSNRdB), top) })
	curve(quality, "worst view", blue, func(q *SweepPoint) float64 { return min(orNaN(q.WorstPSNRdB), top) })
	quality.limit(goodPSNR, "enough")

	pools := newPlot("VRAM", "MiB that each pool occupied at its own peak", 0, leastHeight)
	for last := farfield.Pools - 1; last >= 0; last-- {
		pools.area(last.String(), poolColours[last], series(func(q *SweepPoint) (sum float64) {
			for pool := range last + 1 {
				sum += float64(q.Pools[pool.String()].OccupiedPeak) / mebibyte
			}
			if q.Pools == nil {
				return math.NaN()
			}
			return sum
		}))
	}
	traffic := newPlot("Traffic", "MiB", 0, leastHeight)
	curve(traffic, "uploaded on the return", green, func(q *SweepPoint) float64 { return orNaN(q.ReturnUploadBytes) / mebibyte })
	curve(traffic, "read on the whole tour", blue, func(q *SweepPoint) float64 { return orNaN(q.IOBytes) / mebibyte })
	return slices.DeleteFunc([]*chart{quality, pools, traffic}, func(c *chart) bool { return len(c.Legend) == 0 })
}
