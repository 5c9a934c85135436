//go:build linux && !headless

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/report"
	"github.com/farfield/farfield/internal/xtest"
)

// A visit is the explorer's window on a display of its own. The console's answers on stdout tell what the keys did.
type visit struct {
	*call
	*xtest.Display
	id              string
	process         *exec.Cmd
	answered, shots int
}

func (c *call) visit(args ...string) *visit { return c.visitWorld(tiny, args...) }

func (c *call) visitWorld(world string, args ...string) *visit {
	v := &visit{call: c, Display: xtest.Start(c.t)}
	v.process = c.command(append([]string{world, "--size 320x180 --set radius=100 --set error=4"}, args...)...)
	out, messages := must(os.Create(c.file("stdout"))), must(os.Create(c.file("stderr")))
	v.process.Stdout, v.process.Stderr = out, messages
	check(v.process.Start())
	c.t.Cleanup(func() {
		_ = v.process.Wait() // the end of the test has killed it, if it had not quit
		_, _ = out.Close(), messages.Close()
		if c.t.Failed() {
			c.t.Logf("its messages:\n%s\nits answers: %.200s", c.read("stderr"), v.answers())
		}
	})
	v.id = v.Focus("Farfield")
	xtest.Until(c.t, "the first frame", func() bool { return v.Pixel(200, 100) != [3]byte{} })
	return v
}

func nextAnswer[T any](v *visit) (answer T) {
	v.t.Helper()
	xtest.Until(v.t, "the console's answer", func() bool { return len(v.answers()) > v.answered })
	check(json.Unmarshal(v.answers()[v.answered], &answer))
	v.answered++
	return answer
}

// answers leaves out what a launcher prints.
func (v *visit) answers() [][]byte {
	return regexp.MustCompile(`(?m)^\{.*\n`).FindAll(v.read("stdout"), -1)
}

// ask opens the console, types a line, and closes the console.
func ask[T any](v *visit, line string) T {
	v.t.Helper()
	v.Do("key", "grave")
	v.Do("type", "--delay", "1", line)
	v.Do("key", "Return")
	defer v.Do("key", "Escape")
	return nextAnswer[T](v)
}

type whereabouts struct{ Pose flight.Pose }

func (v *visit) pose() flight.Pose { return ask[whereabouts](v, "where").Pose }

// hold keeps a key down for some frames. The console would stop the camera, so the answers to clicks count them.
func (v *visit) hold(key string) {
	v.Do("keydown", key)
	for range 2 {
		v.Do("click", "1")
		nextAnswer[struct{}](v)
	}
	v.Do("keyup", key)
}

func (v *visit) screenshot() image.Image {
	v.Do("key", "p")
	v.shots++
	name := fmt.Sprintf("farfield-%03d.png", v.shots)
	v.said("saved " + name)
	return v.picture(name)
}

func (v *visit) said(words string) {
	v.t.Helper()
	xtest.Until(v.t, fmt.Sprintf("the message %q", words), func() bool { return bytes.Contains(v.read("stderr"), []byte(words)) })
}

func (v *visit) resize(width, height int) {
	v.Do("windowsize", "--sync", v.id, fmt.Sprint(width), fmt.Sprint(height))
}

func (v *visit) quit() {
	v.Do("key", "Escape")
	if err := v.process.Wait(); err != nil {
		v.t.Fatalf("Esc: %v", err)
	}
}

func TestWindowFliesByKeysAndMouseAndRecordsIt(t *testing.T) {
	start := flight.Pose{X: 1000, Y: tinyWorld().Heights[1] + 500, Z: 1000, Yaw: 90}
	v := newCall(t).visit("--validate --view clay --record flight.csv --pose", start.String())
	at := start
	for _, move := range []struct {
		key string
		way [3]float64 // facing east
	}{{"w", [3]float64{1, 0, 0}}, {"d", [3]float64{0, 0, 1}}, {"e", [3]float64{0, 1, 0}}, {"s", [3]float64{-1, 0, 0}}, {"a", [3]float64{0, 0, -1}}, {"q", [3]float64{0, -1, 0}}} {
		v.hold(move.key)
		was := at
		at = v.pose()
		went := [3]float64{at.X - was.X, at.Y - was.Y, at.Z - was.Z}
		if along := went[0]*move.way[0] + went[1]*move.way[1] + went[2]*move.way[2]; along <= 0.9*math.Hypot(math.Hypot(went[0], went[1]), went[2]) {
			t.Errorf("%s moved the camera by %v", move.key, went)
		}
	}
	// Motion counts only once the console has closed and the window has the mouse again, which may be a frame after the key.
	xtest.Until(t, "the camera to turn", func() bool {
		for range 2 { // the first motion only tells the window where the mouse is
			v.Do("mousemove_relative", "--", "40", "30")
		}
		at = v.pose()
		return at.Yaw != start.Yaw
	})
	if at.Yaw <= start.Yaw || at.Pitch >= 0 {
		t.Errorf("the mouse went right and down, and the camera to %v", at)
	}

	v.Do("click", "--repeat", "12", "--delay", "1", "4")
	v.hold("e")
	last := v.pose()
	v.quit()

	// The speed is the distance over the time that the recording gives, so it does not depend on the frame rate.
	rows, fastest := v.table("flight.csv"), 0.0
	for i := 1; i < len(rows); i++ {
		fastest = max(fastest, (rows[i]["y"]-rows[i-1]["y"])/(rows[i]["t"]-rows[i-1]["t"]))
	}
	end := poseIn(rows[len(rows)-1])
	if poseIn(rows[0]) != start || math.Abs(end.Y-last.Y)+math.Abs(end.Yaw-last.Yaw) > 0.01 || fastest < 50 {
		t.Errorf("recorded from %v to %v, climbing at %g m/s after the wheel; flown from %v to %v", poseIn(rows[0]), end, fastest, start, last)
	}

	// Play back the last moment of it.
	lines := strings.SplitAfter(strings.TrimSpace(string(v.read("flight.csv"))), "\n")
	v.write("end.csv", []byte(lines[0]+"0,"+start.String()+"\n0.2,"+strings.SplitN(lines[len(lines)-1], ",", 2)[1]))
	v.bench("replay", "--path flight.csv --view clay --size 32x18 --seconds 0.05")
	played := v.visit("--validate --view clay --path end.csv")
	xtest.Until(t, "the end of the path", func() bool { return played.pose() == end })
	played.quit()
}

func TestWindowKeysAndConsole(t *testing.T) {
	v := newCall(t).visit("--validate --pose", inTown().String())
	for i, view := range []string{"lit", "albedo", "clay", "lod", "cells", "mips", "pages", "sharp", "wire"} {
		v.Do("key", fmt.Sprint(i+1))
		if got := ask[report.Report](v, "stats").Settings.View; got != view {
			t.Errorf("key %d shows %s, not %s", i+1, got, view)
		}
	}
	v.Do("key", "1", "t")
	xtest.Until(t, "the clock to run", func() bool { return ask[report.Report](v, "stats").Settings.Other["time"] > "16:02" })
	v.Do("key", "t", "f")
	for i := range 9 {
		v.Do("key", fmt.Sprintf("F%d", i+2))
	}
	v.Do("key", "n", "y", "semicolon", "slash", "backslash", "apostrophe")
	frozen := ask[report.Report](v, "stats")
	for name, on := range frozen.Settings.Switches {
		if on {
			t.Errorf("%s is still on", name)
		}
	}
	ask[whereabouts](v, fmt.Sprintf("pose 100,%.0f,100,135,-30", must(tinyWorld().Height(100, 100))+20))
	if r := ask[report.Report](v, "stats"); r.Settings.Other["freeze"] != "on" || *r.Digest != *frozen.Digest {
		t.Errorf("streaming went on though frozen: %+v", r.Settings)
	}
	v.Do("key", "f")
	xtest.Until(t, "streaming to go on", func() bool { return *ask[report.Report](v, "stats").Digest != *frozen.Digest })

	// Up twice recalls the line before the last.
	want := v.pose()
	if a := ask[struct{ Error string }](v, "frobnicate"); !strings.Contains(a.Error, `"frobnicate"`) {
		t.Errorf("an unknown command: %+v", a)
	}
	v.Do("key", "grave", "Up", "Up", "Return")
	if got := nextAnswer[whereabouts](v).Pose; got != want {
		t.Errorf("the history gave %v, not %v", got, want)
	}

	v.Do("key", "Escape", "Tab")
	v.pose() // by now the mouse is free
	v.Do("mousemove", "250", "170", "click", "1")
	if x := nextAnswer[farfield.Explanation](v); x.Pixel != [2]int{250, 170} || x.Shows == "sky" || len(x.Items) == 0 {
		t.Errorf("a click on the ground: %+v", x)
	}

	v.Do("key", "f", "3") // a still picture
	ask[struct{}](v, "shot bare.png")
	full := v.screenshot()
	v.Do("key", "F1")
	help := v.screenshot()
	v.Do("key", "Escape") // closes the help, and not the window
	if bare := v.picture("bare.png"); psnr(bare, full) > 30 || psnr(full, help) > 25 || psnr(bare, full) == 0 {
		t.Errorf("the HUD changes the picture to %.1f dB, and the help that to %.1f dB", psnr(bare, full), psnr(full, help))
	}
	v.Do("key", "c")
	v.said("renderdoccmd")
	v.quit()
}

// On many keyboards the tilde shares the key that opens and closes the console.
func TestWindowConsoleTakesATilde(t *testing.T) {
	v := newCall(t).visit("--view clay")
	if got := ask[whereabouts](v, "pose 100,~20,100,0,0").Pose; math.Abs(got.Y-must(tinyWorld().Height(100, 100))-20) > 0.01 {
		t.Errorf("it went to %v", got)
	}
	v.quit()
}

func TestWindowResizesAndKeepsAHardBudget(t *testing.T) {
	c := newCall(t)
	budget := c.least("--vram", "shot sample:tiny -o shot.png --size 480x270") + 1
	v := c.visit(fmt.Sprintf("--validate --view clay --vram %dMiB", budget))
	drawn := func(wanted func(size image.Point) bool) {
		t.Helper()
		xtest.Until(t, "the new size", func() bool { return wanted(v.screenshot().Bounds().Size()) })
	}
	v.resize(401, 233)
	drawn(func(size image.Point) bool { return size == image.Pt(401, 233) })
	v.resize(1280, 800)
	v.said("drawn at")
	drawn(func(size image.Point) bool {
		return size.X > 401 && size.X < 1280 && math.Abs(float64(size.X)/float64(size.Y)-1.6) < 0.01
	})
	xtest.Until(t, "a picture in the window's far corner", func() bool { return v.Pixel(1270, 790) != [3]byte{} })
	v.resize(1, 1)
	drawn(func(size image.Point) bool { return size == image.Pt(1, 1) })
	if r := ask[report.Report](v, "stats"); r.VRAM.AllocatedPeak > int64(budget)*mib {
		t.Errorf("in %dMiB: %+v", budget, r.VRAM)
	}
	v.quit()
}

func TestWindowUpscalesAFrameThatAHardBudgetHasMadeSmaller(t *testing.T) {
	c := newCall(t)
	budget := c.least("--vram", "shot sample:tiny -o shot.png --quality high --set grass=off --size 480x270") + 2
	v := c.visit(fmt.Sprintf("--validate --quality high --set grass=off --pose 100,2000,100,0,60 --vram %dMiB", budget))
	v.resize(640, 360)
	v.said("drawn at")
	xtest.Until(t, "a picture of the window's size", func() bool { return v.screenshot().Bounds().Size() == image.Pt(640, 360) })
	if r := ask[report.Report](v, "stats"); r.Settings.Size == "640x360" || r.VRAM.AllocatedPeak > int64(budget)*mib {
		t.Errorf("it is drawn at %s in %dMiB: %+v", r.Settings.Size, budget, r.VRAM)
	}
	v.quit()
}

func TestWindowShowsABenchWithoutChangingIt(t *testing.T) {
	xtest.Start(t)
	c := newCall(t)
	flight := c.arrival(inTown(), 0.3) + " --dump 17 --validate"
	shown, hidden := c.bench("shown", flight, "--window"), c.bench("hidden", flight)
	if _, hud := shown.Passes["HUD"]; !hud || *shown.Digest != *hidden.Digest || *shown.ValidationErrors != 0 {
		t.Errorf("passes %v, digest %s against %s", shown.Passes, *shown.Digest, *hidden.Digest)
	}
	if !samePicture(c.picture("shown/frame-000017.png"), c.picture("hidden/frame-000017.png")) {
		t.Error("a dumped frame shows the HUD, or another world")
	}
}

func TestWindowUnderRenderDocCapturesOnAKeyAndInABench(t *testing.T) {
	c := underRenderDoc(t)
	v := c.visit("--pose", inTown().String())
	xtest.Until(t, "the town", func() bool { return ask[farfield.Explanation](v, "why 5 90").Shows == "object" })
	v.Do("key", "c")
	v.said("captured ")
	v.quit()
	c.replay("farfield*.rdc").checkLabels(t, "HUD", "present", "world/terrain", "world/objects")

	c.bench("out", "--window --view clay --path spin --seconds 0.1 --capture 3")
	c.replay(filepath.Join("out", "frame-000003*.rdc")).checkLabels(t, "HUD", "present", "world/terrain")
}
