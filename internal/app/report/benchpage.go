package report

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"github.com/farfield/farfield"
)

// A BenchPage is the report.html of one flight.
type BenchPage struct {
	Report *Report
	Frames *Recorder
	Map    Map
	Worst  []Shot
}

// A Shot is a picture of one frame. The page adds the frame's time, figures and pose, and marks it on the map.
type Shot struct {
	Frame   int
	Image   image.Image
	Caption string // why it was chosen, as in "Least sharp"
}

type shotView struct {
	Shot
	Number              int
	When, Figures, Pose string
}

// A table's rows have a name and then the figures at some paths of the report.
type table struct {
	Title string
	Heads []string
	Rows  [][]string
}

// Save writes the page.
func (p BenchPage) Save(path string) error {
	r := p.Report
	var shots []shotView
	for _, shot := range p.Worst {
		if f := p.Frames.Frame(shot.Frame); f != nil && shot.Image != nil {
			shots = append(shots, shotView{
				Shot: shot, Number: len(shots) + 1,
				When:    fmt.Sprintf("frame %d at %.2f s", shot.Frame, f.T),
				Figures: fmt.Sprintf("sharp %s · streaming %s", inShare.format(f.sharp), inMs.format(f.StreamMs)),
				Pose:    fmt.Sprintf("%.2f,%.2f,%.2f,%.2f,%.2f", f.X, f.Y, f.Z, f.Yaw, f.Pitch),
			})
		}
	}
	return savePage(path, "bench.html", struct {
		heading
		Findings []finding
		Charts   []*chart
		Route    *route
		Shots    []shotView
		Tables   []table
	}{
		heading: heading{
			Kind: cmp.Or(r.Settings.Path, "flight"), Title: r.headline(), World: r.World, Credits: r.Credits, Device: r.Device, Partial: r.Partial,
			Facts: append([]string{counted(r.Frames, "frame", "frames")}, r.Settings.facts()...),
		},
		Findings: r.findings(), Charts: p.Frames.plots(r), Route: p.Frames.route(p.Map, r.Settings.BudgetMs, shots),
		Shots: shots, Tables: r.tables(),
	})
}

func (r *Report) tables() []table {
	// row formats the figures under a group of the report; an empty leaf is an empty cell.
	row := func(name, group string, leaves ...string) []string {
		cells := []string{name}
		for _, leaf := range leaves {
			if path := strings.TrimPrefix(group+"."+leaf, "."); leaf == "" {
				cells = append(cells, "")
			} else {
				cells = append(cells, r.format(path))
			}
		}
		return cells
	}
	spread := func(name, group string) []string { return row(name, group, "p50", "p99", "max") }
	churn := func(group string) []string { return row(group, group, "loaded", "evicted", "reloaded") }

	frame := table{"Each frame", []string{"p50", "p99", "max"}, [][]string{
		spread("whole frame", "frame_ms"), spread("streaming", "stream_ms"), spread("streaming, wall clock", "stream_wall_ms"),
		spread("selection, on any thread", "select_ms"), spread("main loop", "main_ms"), spread("GPU", "gpu_ms"),
	}}
	for _, pass := range slices.Sorted(maps.Keys(r.Passes)) {
		frame.Rows = append(frame.Rows, spread("GPU: "+pass, "passes."+pass))
	}
	frame.Rows = append(frame.Rows, spread("triangles", "triangles"), spread("draws", "draws"))

	memory := table{"Memory at its peak", []string{"budget", "allocated", "occupied"}, [][]string{
		row("VRAM"+cutNote(r.VRAM.CutFrom), "vram", "budget", "allocated_peak", "occupied_peak"),
	}}
	for p := range farfield.Pools {
		memory.Rows = append(memory.Rows, row("VRAM: "+p.String(), "vram.pools."+p.String(), "", "allocated_peak", "occupied_peak"))
	}
	memory.Rows = append(memory.Rows, row("VRAM, by the driver", "vram", "", "driver_peak", ""),
		row("RAM for streaming", "ram", "budget", "", "peak"), row("RAM of the process", "ram", "", "", "rss_peak"))

	run := table{Title: "Settings"}
	for _, f := range r.fields("") {
		if name, ok := strings.CutPrefix(f.path, "settings."); ok && !strings.HasPrefix(name, "switches.") {
			run.Rows = append(run.Rows, []string{strings.TrimPrefix(name, "other."), f.exact()})
		}
	}
	if r.Digest != nil {
		run.Rows = append(run.Rows, []string{"digest", *r.Digest})
	}
	return []table{frame, memory,
		{"Residency", []string{"loaded", "evicted", "reloaded"}, [][]string{
			churn("tiles"), churn("cells"), churn("mips"), churn("texture_pages"), churn("pages"), row("pages composed", "pages", "composed", "", ""),
		}},
		{"World", nil, [][]string{
			row("on disk", "world_bytes", "file"), row("in GPU form", "world_bytes", "gpu"), row("addressable", "world_bytes", "virtual"),
		}},
		{"Totals", nil, [][]string{
			row("read", "io", "bytes"), row("reads", "io", "reads"), row("seeks", "io", "seeks"), row("retries", "io", "retries"),
			row("failed reads", "io", "failed"), row("uploaded", "upload", "bytes"), row("upload batches", "upload", "batches"),
			row("decoded on the GPU", "decode", "gpu_bytes"), row("workers' time", "decode", "workers_ms"),
			row("staging ring full", "upload", "ring_full"), row("Go allocations a frame", "", "allocs_per_frame"),
			row("longest GC pause", "", "gc_pause_ms"), row("validation errors", "", "validation_errors"),
		}},
		run,
	}
}
