// Peer races Farfield against the OpenSceneGraph benchmark, over the same terrain and flight and by that benchmark's
// definitions and judge. See docs/speed.md.
//
//	go run ./tools/peer -peer FOLDER -work DIR
package main

import (
	"bytes"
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
	runs     = flag.Int("runs", 3, "of each engine, taking turns")
	maxError = flag.Float64("error", 1, "Farfield's setting of that name")
	alone    = flag.Bool("alone", false, "leave OpenSceneGraph out")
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

func race() error {
	script := filepath.Join(*peer, "run")
	if err := output[result](nil, nil, script, "terrain", *work); err != nil {
		return err
	}
	var ours, theirs, fastest []result
	for run := range *runs {
		log.Printf("run %d of %d", run+1, *runs)
		var r result
		if err := runOurs(&r); err != nil {
			return err
		}
		if ours = append(ours, r); *alone {
			continue
		}
		// With these settings the peer bakes fastest. Its flight does not count, so it is the one for warming up.
		var usual, quick struct{ Median result }
		short := "FLIGHT=" + filepath.Join(*work, "peer-cache", "warm-up.csv")
		if err := errors.Join(output(&usual, []string{"RUNS=1"}, script, "osg", *work),
			output(&quick, []string{"RUNS=1", short}, script, "osg", *work, "tile=33", "k=0.8", "reach=1", "zlib=0")); err != nil {
			return err
		}
		theirs, fastest = append(theirs, usual.Median), append(fastest, quick.Median)
	}
	if *alone {
		theirs, fastest = ours, ours
	}
	table(ours, theirs, fastest)
	return nil
}

func runOurs(r *result) error {
	// The peer has no colour. Ours cannot be left out, so it is made coarse.
	start := time.Now()
	if err := output[result](nil, nil, *cook, "build", filepath.Join(*work, "terrain.r16"), "-o", worldFile(),
		"--spacing=2", "--height-range=0,4000", "--texel-size=16"); err != nil {
		return err
	}
	seconds := time.Since(start).Seconds()
	self, errSelf := os.Executable()
	file, errFile := os.Stat(worldFile())
	if err := errors.Join(errSelf, errFile); err != nil {
		return err
	}
	err := output(r, nil, self, "-peer", *peer, "-work", *work, "-error", fmt.Sprint(*maxError), "-started", strconv.FormatInt(time.Now().UnixNano(), 10))
	r.Bake.Seconds, r.Bake.Bytes = seconds, float64(file.Size())
	return err
}

func table(ours, theirs, fastest []result) {
	fmt.Println("| | Farfield | OpenSceneGraph | Ratio |\n|---|---|---|---|")
	row := func(name string, theirs []result, figure func(*result) float64) {
		median := func(results []result) float64 {
			var values []float64
			for i := range results {
				values = append(values, figure(&results[i]))
			}
			return slices.Sorted(slices.Values(values))[len(values)/2]
		}
		a, b := median(ours), median(theirs)
		fmt.Printf("| %s | %.4g | %.4g | %.2f |\n", name, a, b, a/b)
	}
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
	row("On disk, MB", theirs, func(r *result) float64 { return r.Bake.Bytes / 1e6 })
	row("Cooking, s", fastest, func(r *result) float64 { return r.Bake.Seconds })
	row("Peak RSS, MiB", theirs, func(r *result) float64 { return r.RSS })
}
