//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/farfield/farfield/internal/app/report"
)

// An audit is what the layer that disguises lavapipe as a discrete card saw done to it.
type audit struct {
	Peak      int64 `json:"peak_device_bytes"`
	Leaked    int   `json:"live_allocations"`
	Transfers int   `json:"transfer_submits"`
	IdleWaits int   `json:"wait_idle_calls"`
	Destroyed bool  `json:"destroyed"`
}

func onDiscrete(t *testing.T, env ...string) *call {
	c := newCall(t, append(env, "DISCRETE_REPORT=audit.json", "DISCRETE_VALIDATE=0")...) // --validate counts the errors
	c.launcher = []string{shared(t, "discrete/run")}
	return c
}

// audited checks the layer's account of a run that has ended against the run's own report.
func (c *call) audited(reportName string, budget int64) {
	c.t.Helper()
	var a audit
	check(json.Unmarshal(c.read("audit.json"), &a))
	r := c.report(reportName)
	if !a.Destroyed || a.Leaked != 0 || a.IdleWaits != shutdownWaits || a.Transfers == 0 || a.Peak > budget {
		c.t.Errorf("within %d bytes: %+v", budget, a)
	}
	if r.Device.Type != "discrete" || *r.ValidationErrors != 0 || r.VRAM.AllocatedPeak != a.Peak || *r.VRAM.DriverPeak != a.Peak {
		c.t.Errorf("the layer counts a peak of %d; the report %d, the driver's %d, and %d validation errors on %+v",
			a.Peak, r.VRAM.AllocatedPeak, *r.VRAM.DriverPeak, *r.ValidationErrors, r.Device)
	}
}

func TestDiscreteCardIsUsedRightlyAndDrawsTheSame(t *testing.T) {
	// The granularity of copies has no bearing on the costly effects, which are slow to compile.
	for granularity, quality := range map[string]string{"fine": " --quality high", "coarse": " --quality low"} {
		t.Run(granularity, func(t *testing.T) {
			shot := "shot sample:tiny --size 160x90 -o shot.png --stats stats.json --validate --pose " + inTown().String() + quality
			want := newCall(t).shot(inTown(), "--vram 64MiB"+quality)
			c := onDiscrete(t, "DISCRETE_DELAY_MS=3")
			if granularity == "coarse" {
				c.env = append(c.env, "DISCRETE_GRANULARITY=coarse")
			}
			least := c.least("--vram", shot)
			for _, budget := range []int{64, least} {
				vram := fmt.Sprintf("--vram %dMiB", budget)
				c.run(shot, vram)
				c.audited("stats.json", int64(budget)*mib)
				// At the least budget, the stricter alignments leave room for other things.
				if got := c.picture("shot.png"); budget > least && !samePicture(got, want) {
					t.Errorf("%s: another picture than without the layer, at %.1f dB", vram, psnr(got, want))
				}
			}
			flight := "bench sample:tiny -o flight --size 96x54 --validate " + c.arrival(inTown(), 0.4) + quality
			for clock, budget := range map[string]int{"real": 64, "fixed": c.least("--vram", flight)} {
				c.run(flight, fmt.Sprintf("--clock %s --vram %dMiB", clock, budget))
				c.audited("flight", int64(budget)*mib)
			}
		})
	}
}

func TestDiscreteHeapBelowTheBudgetIsFollowed(t *testing.T) {
	c := onDiscrete(t, "DISCRETE_DELAY_MS=3")
	heap := int64(c.least("--vram", "shot sample:tiny --size 320x180 -o shot.png"))/4*4 + 4 // whole slabs
	c.env = append(c.env, fmt.Sprint("DISCRETE_VRAM_MIB=", heap))
	o := c.run("shot sample:tiny --size 320x180 -o shot.png --stats stats.json --validate --vram 256MiB --set mipstream=off --pose", inTown().String())
	c.audited("stats.json", heap*mib)
	if r := c.report("stats.json"); r.VRAM.Budget > heap*mib || r.VRAM.CutFrom == nil || *r.VRAM.CutFrom != 256*mib || strings.Count(o.err, "driver allows") != 1 {
		t.Errorf("the budget is %d, and it said: %s", r.VRAM.Budget, o.err)
	}
	o = c.run("sweep sample:tiny --size 64x36 --view clay --poses 1 --vram 256MiB,1GiB -o out")
	var sweep report.Sweep
	check(json.Unmarshal(c.read("out/sweep.json"), &sweep))
	if len(sweep) != 1 || sweep[0].VRAM > heap*mib || sweep[0].CutFrom == nil || strings.Count(o.err, "driver allows") != 1 {
		t.Errorf("a sweep gave %s, and said: %s", c.read("out/sweep.json"), o.err)
	}
	c.env = append(c.env, "DISCRETE_VRAM_MIB=8")
	if o := c.try("shot sample:tiny --size 320x180 -o shot.png"); o.code == 0 || !strings.Contains(o.err, "8MiB") {
		t.Errorf("on a card that is too small: %+v", o)
	}
}

func TestDiscreteMemoryIsFreedByVRAMAndThePictureComesBack(t *testing.T) {
	c := onDiscrete(t, "DISCRETE_DELAY_MS=3")
	flags := "--size 320x180 --validate --set mipstream=off --pose " + inTown().String()
	least := int64(c.least("--vram", "shot sample:tiny -o shot.png "+flags)) * mib
	cmd := c.command("script sample:tiny - --vram 128MiB", flags)
	var messages strings.Builder
	cmd.Stdin, cmd.Stderr = nil, &messages
	in, out := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	check(cmd.Start())
	type answer struct {
		OK                bool
		Budget, Allocated int64
	}
	// The layer rewrites its audit every 64 submissions, so it is up to date after a wait.
	say := func(line string) (a answer, allocations int) {
		must(io.WriteString(in, line+"\nwait 1.5\n"))
		text, _ := out.ReadString('\n')
		if _, err := out.ReadString('\n'); err != nil || !decodeLines[answer](text)[0].OK {
			_ = in.Close()
			t.Fatalf("%s: %s %v, %v\n%s", line, text, err, cmd.Wait(), &messages)
		}
		var seen audit
		check(json.Unmarshal(c.read("audit.json"), &seen))
		return decodeLines[answer](text)[0], seen.Leaked
	}
	say("shot before.png")
	ample, many := say("vram 128MiB")
	small, few := say(fmt.Sprint("vram ", least))
	say("shot small.png")
	if ample.Allocated <= least || small.Budget != least || small.Allocated > least || few >= many {
		t.Errorf("from %+v in %d allocations to %+v in %d", ample, many, small, few)
	}
	say("vram 128MiB")
	say("shot after.png")
	check(in.Close())
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &messages)
	}
	before, after := c.picture("before.png"), c.picture("after.png")
	if !samePicture(before, after) || psnr(before, c.picture("small.png")) < 15 {
		t.Errorf("%.1f dB when small, %.1f dB after", psnr(before, c.picture("small.png")), psnr(before, after))
	}
}

// shutdownWaits is the one idle wait that a run without a window may have.
const shutdownWaits = 1
