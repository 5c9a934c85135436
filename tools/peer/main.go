// Peer races Farfield against the OpenSceneGraph benchmark, over the same terrain and flight and by that benchmark's
// definitions and judge. See docs/speed.md.
//
//	go run ./tools/peer -peer FOLDER -work DIR
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	peer     = flag.String("peer", "", "the benchmark's folder, which holds `run` and flight.csv")
	work     = flag.String("work", "out/peer", "a folder for about a gigabyte of terrain")
	cook     = flag.String("cook", "bin/cook", "the cook program")
	explorer = flag.String("explorer", "bin/explorer", "the explorer program")
	runs     = flag.Int("runs", 3, "of each engine, taking turns")
	maxError = flag.Float64("error", 1.3, "Farfield's setting of that name")
	alone    = flag.Bool("alone", false, "leave OpenSceneGraph out")
	route    = flag.String("flight", "", "a path for Farfield to fly in place of the benchmark's")
	started  = flag.Int64("started", 0, "fly once, as a process that began at this Unix nanosecond")
)

// A result is one run of either engine, as the peer prints it.
type result struct {
	Bake struct {
		Seconds float64 `json:"seconds"`
		Bytes   float64 `json:"bytes"`
	} `json:"bake"`
	Frame     times   `json:"frame_ms"`
	Streaming times   `json:"streaming_ms"`
	RSS       float64 `json:"peak_rss_mib"`
	Holds     []hold  `json:"holds"`
	Moving    struct {
		Holes float64 `json:"holes"`
	} `json:"moving"`
}

type times struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
}

type hold struct {
	score
	Triangles  float64  `json:"triangles"`
	FullDetail *float64 `json:"full_detail_s"`
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	err := errors.New("-peer must name the benchmark's folder")
	if *started != 0 {
		err = fly(time.Unix(0, *started))
	} else if *peer != "" {
		err = race()
	}
	if err != nil {
		log.Fatal("peer: ", err)
	}
}

// output runs a program, and decodes what it prints unless into is nil.
func output[T any](into *T, env []string, line ...string) error {
	var out, messages bytes.Buffer
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.Env = &out, &messages, append(os.Environ(), env...)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(line, " "), err, &messages)
	} else if into == nil {
		return nil
	}
	return json.Unmarshal(out.Bytes(), into)
}

func worldFile() string { return filepath.Join(*work, "terrain.ffw") }

func flightFile() string { return cmp.Or(*route, filepath.Join(*peer, "flight.csv")) }

func shortFlight() string { return filepath.Join(*work, "short.csv") }

func race() error {
	script := filepath.Join(*peer, "run")
	if err := output[result](nil, nil, script, "terrain", *work); err != nil {
		return err
	}
	if err := os.WriteFile(shortFlight(), []byte("t,x,y,z,yaw,pitch\n0,8000,4000,8000,0,-60\n0.3,8000,4000,8000,0,-60\n"), 0o666); err != nil {
		return err
	}
	var ours, stock, theirs, fastest, smallest []result
	for run := range *runs {
		log.Printf("run %d of %d", run+1, *runs)
		var r, bench result
		if err := errors.Join(runOurs(&r), runStock(&bench)); err != nil {
			return err
		}
		ours, stock = append(ours, r), append(stock, bench)
		if *alone {
			continue
		}
		// With large tiles the peer bakes smallest, and without zlib fastest. Those flights do not count, so they are short.
		var usual, small, quick struct{ Median result }
		short := []string{"RUNS=1", "FLIGHT=" + shortFlight()}
		if err := errors.Join(output(&usual, []string{"RUNS=1"}, script, "osg", *work),
			output(&small, short, script, "osg", *work, "tile=33", "k=0.8", "reach=1"),
			output(&quick, short, script, "osg", *work, "tile=33", "k=0.8", "reach=1", "zlib=0")); err != nil {
			return err
		}
		theirs, fastest, smallest = append(theirs, usual.Median), append(fastest, quick.Median), append(smallest, small.Median)
	}
	if *alone {
		theirs, fastest, smallest = ours, ours, ours
	}
	table(ours, stock, theirs, fastest, smallest)
	return nil
}

func runOurs(r *result) error {
	// The peer has no colour. Ours cannot be left out, so it is made coarse.
	// It gets an empty cache, or it would reuse the steps of the run before.
	cache := filepath.Join(*work, "cache")
	if err := os.RemoveAll(cache); err != nil {
		return err
	}
	start := time.Now()
	if err := output[result](nil, []string{"FARFIELD_CACHE=" + cache}, *cook, "build", filepath.Join(*work, "terrain.r16"), "-o", worldFile(),
		"--spacing=2", "--height-range=0,4000", "--texel-size=16"); err != nil {
		return err
	}
	seconds := time.Since(start).Seconds()
	self, errSelf := os.Executable()
	file, errFile := os.Stat(worldFile())
	if err := errors.Join(errSelf, errFile); err != nil {
		return err
	}
	fly := func(r *result, path string) error {
		return output(r, nil, self, "-peer", *peer, "-work", *work, "-error", fmt.Sprint(*maxError), "-flight", path,
			"-started", strconv.FormatInt(time.Now().UnixNano(), 10))
	}
	// Libraries and shaders start warm, as the peer's do.
	err := errors.Join(fly(nil, shortFlight()), fly(r, flightFile()))
	r.Bake.Seconds, r.Bake.Bytes = seconds, float64(file.Size())
	return err
}

// runStock flies the same path with `explorer bench`, as any user can. That does not wait for each frame, and keeps no depths.
func runStock(r *result) error {
	folder := filepath.Join(*work, "bench")
	if err := output[result](nil, nil, *explorer, "bench", worldFile(), "--path", flightFile(), "--view=clay", "--size="+size.String(),
		"--fps=0", "--cold", "--set", fmt.Sprint("error=", *maxError), "-o", folder); err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(folder, "report.json"))
	if err != nil {
		return err
	}
	var report struct {
		Frame     times `json:"frame_ms"`
		Streaming times `json:"stream_wall_ms"`
		RAM       struct {
			RSS float64 `json:"rss_peak"`
		} `json:"ram"`
	}
	err = json.Unmarshal(text, &report)
	r.Frame, r.Streaming, r.RSS = report.Frame, report.Streaming, report.RAM.RSS/(1<<20)
	return err
}

func table(ours, stock, theirs, fastest, smallest []result) {
	fmt.Println("| | Farfield | OpenSceneGraph | Ratio |\n|---|---|---|---|")
	compare := func(name string, ours, theirs []result, figure func(*result) float64) {
		median := func(results []result) float64 {
			var values []float64
			for i := range results {
				values = append(values, figure(&results[i]))
			}
			return slices.Sorted(slices.Values(values))[len(values)/2]
		}
		a, b := median(ours), median(theirs)
		ratio := ""
		if b > 0 {
			ratio = fmt.Sprintf("%.2f", a/b)
		}
		fmt.Printf("| %s | %.4g | %.4g | %s |\n", name, a, b, ratio)
	}
	row := func(name string, theirs []result, figure func(*result) float64) { compare(name, ours, theirs, figure) }
	row("Main-loop streaming, p99, ms", theirs, func(r *result) float64 { return r.Streaming.P99 })
	row("Frame, p50, ms", theirs, func(r *result) float64 { return r.Frame.P50 })
	for i, name := range []string{"start", "valley", "overview", "summit"} {
		row("Thousand triangles at the "+name, theirs, func(r *result) float64 { return r.Holds[i].Triangles / 1000 })
		row("Error there, p95, pixels", theirs, func(r *result) float64 { return r.Holds[i].P95 })
	}
	row("Hole pixels at the holds", theirs, func(r *result) float64 {
		return r.Holds[0].Holes + r.Holds[1].Holes + r.Holds[2].Holes + r.Holds[3].Holes
	})
	row("Process start to full detail, s", theirs, func(r *result) float64 { return fullDetail(r.Holds[:1]) })
	row("Teleport to full detail, summed, s", theirs, func(r *result) float64 { return fullDetail(r.Holds[1:]) })
	row("Hole pixels in motion", theirs, func(r *result) float64 { return r.Moving.Holes })
	row("On disk, MB", smallest, func(r *result) float64 { return r.Bake.Bytes / 1e6 })
	row("Cooking, s", fastest, func(r *result) float64 { return r.Bake.Seconds })
	row("Peak RSS, MiB", theirs, func(r *result) float64 { return r.RSS })
	compare("`explorer bench`: main-loop streaming, p99, ms", stock, theirs, func(r *result) float64 { return r.Streaming.P99 })
	compare("`explorer bench`: frame, p50, ms", stock, theirs, func(r *result) float64 { return r.Frame.P50 })
	compare("`explorer bench`: peak RSS, MiB", stock, theirs, func(r *result) float64 { return r.RSS })
}
