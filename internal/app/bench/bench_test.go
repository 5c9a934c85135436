package bench

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/app/report"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/units"
)

func TestMain(m *testing.M) {
	cache := must(os.MkdirTemp("", "farfield-test"))
	must(0, os.Setenv("FARFIELD_CACHE", cmp.Or(os.Getenv("FARFIELD_TEST_CACHE"), cache)))
	code := m.Run()
	_ = os.RemoveAll(cache) // Windows keeps the open world
	os.Exit(code)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var tiny = sync.OnceValue(func() *assets.World {
	return must(assets.Open(must(cook.Sample(context.Background(), "tiny", io.Discard))))
})

func bare() launch.Config {
	o := launch.Config{
		World: farfield.World{World: tiny(), Name: "tiny"}, Size: units.Dims{W: 64, H: 36},
		Options: farfield.Options{Settings: farfield.DefaultSettings(), FixedClock: true, Log: func(string) {}},
	}
	o.Settings.View = farfield.ViewClay
	return o
}

func TestMorphingCuresPopsAndProxiesFillTheFarField(t *testing.T) {
	s := Suite{Engine: bare()}
	s.Engine.Size, s.Engine.Settings = units.Dims{W: 160, H: 90}, farfield.DefaultSettings()
	s.Engine.Settings.LoadRadius = 200
	for _, still := range stillTrials {
		must(0, s.measureStill(t.Context(), still))
	}
	morph, hlod := s.page.Switches[0], s.page.Switches[1]
	if morph.Off < 100 || morph.On > morph.Off/20 || hlod.On < 100 || hlod.Off != 0 {
		t.Errorf("%g pops with morphing, %g without; %g far pixels with proxies, %g without", morph.On, morph.Off, hlod.On, hlod.Off)
	}
}

func TestAStillTrialGoesOnWithoutADamagedBlockAndCountsIt(t *testing.T) {
	data, file := must(os.ReadFile(tiny().Path())), filepath.Join(t.TempDir(), "damaged.ffw")
	block := must(tiny().Lookup(assets.Address{Table: assets.Tiles, Level: tiny().Levels(assets.Tiles) - 2})).Block
	data[block.Offset+int64(block.Stored)/2] ^= 0x55
	must(0, os.WriteFile(file, data, 0o666))
	s, still := Suite{Engine: bare()}, stillTrials[1]
	s.Engine.World.World = must(assets.Open(file))
	defer s.Engine.World.Close()
	still.pose = func(*assets.World) flight.Pose {
		return flight.Pose{X: 100, Y: 5, Z: 100, Yaw: 135, Pitch: -20, AboveGround: true}
	}
	if err := s.measureStill(t.Context(), still); err != nil || s.page.Failed == 0 {
		t.Errorf("%d blocks are counted, and the error is %v", s.page.Failed, err)
	}
}

func TestAFlightThatIsStoppedAnywhereCanBeSaved(t *testing.T) {
	// The first stops fall into the warm-up, and the last into the path.
	for _, polls := range []int{0, 3, 30} {
		f := Flight{Engine: bare(), Path: must(flight.Named("tour", tiny())), Dir: t.TempDir()}
		left := polls
		f.Poll = func() bool {
			left--
			return left < 0
		}
		result := must(f.Run(t.Context()))
		must(0, f.Save(t.Context(), result))
		r := must(report.Load(f.Dir))
		if flown := polls == 30; !r.Partial || (r.Frames > 0) != flown || (r.Sharp != nil) != flown || (len(result.Worst) > 0) != flown {
			t.Errorf("after %d frames: %+v", polls, r)
		}
	}
}

func TestAFlightCoversItsStretchAndNoMore(t *testing.T) {
	f := Flight{Engine: bare(), Path: must(flight.Named("teleport", tiny())), From: 5.9, Seconds: 100}
	result := must(f.Run(t.Context()))
	if r := result.Report; r.Frames != 6 || r.Partial || result.Frames.Frame(0).T != 5.9 || r.Settings.Seconds > 0.11 || r.Holes != nil {
		t.Errorf("%+v", r)
	}
}

func TestTheLeastSharpFrameIsTheOneShown(t *testing.T) {
	f := Flight{Engine: bare(), Path: must(flight.Named("teleport", tiny())), From: 0.95, Seconds: 0.3}
	f.Engine.Size, f.Engine.Settings = units.Dims{W: 96, H: 54}, farfield.DefaultSettings()
	result := must(f.Run(t.Context()))
	sharp, _ := result.Frames.Frame(result.Worst[0].Frame).Sharp()
	if least := result.Report.Sharp.Min; sharp != least || least == 1 {
		t.Errorf("the picture has %g, and the least is %g", sharp, least)
	}
}

func TestASuiteKeepsItsPageWhenAStepFails(t *testing.T) {
	s, steps := Suite{Engine: bare()}, 0
	s.Engine.Size = units.Dims{W: 16, H: 9}
	s.Engine.Log = func(string) {
		steps++
		if steps == 1 { // the first flight has taken its options by now
			s.Engine.Device = "abacus"
		}
	}
	page, err := s.Run(t.Context())
	if err == nil || page == nil || !page.Partial || len(page.Runs) != 1 {
		t.Fatalf("%v, and the page %+v", err, page)
	}
	file := filepath.Join(t.TempDir(), "report.html")
	must(0, page.Save(file))
	if text := string(must(os.ReadFile(file))); !strings.Contains(text, "A step failed") || !strings.Contains(text, "abacus") {
		t.Error("the page does not name the failure")
	}
}

func TestTheSuiteTriesEverySwitchWithAFigureThatExists(t *testing.T) {
	f := Flight{Engine: bare(), Path: must(flight.Named("spin", tiny())), Seconds: 0.05}
	r, tried := must(f.Run(t.Context())).Report, []string{}
	for _, still := range stillTrials {
		tried = append(tried, still.name)
	}
	for _, switchTrial := range switchTrials {
		tried = append(tried, switchTrial.name)
		if math.IsNaN(r.Figure(switchTrial.figure)) {
			t.Errorf("%s is no figure", switchTrial.figure)
		}
	}
	for _, s := range farfield.Switches {
		// The first acts only in a large picture at a tight budget, and the second only at high quality.
		if !slices.Contains(tried, s.Name) && s.Name != "bias" && s.Name != "taa" {
			t.Errorf("%s has no trial", s.Name)
		}
	}
}

func TestCapturesFallOnTheFramesAskedFor(t *testing.T) {
	hitches := []int{2, 3, 7, 10, 12}
	for text, want := range map[string][]int{"0": {0}, "5": {5}, "20": nil, "hitch": {3, 8, 11}} {
		var (
			c   Capture
			got []int
		)
		must(0, c.UnmarshalText([]byte(text)))
		for n := range 20 {
			if c.due(n) {
				got = append(got, n)
			} else if slices.Contains(hitches, n) {
				c.hitched()
			}
		}
		if !slices.Equal(got, want) || (c.missed(20) != "") != (want == nil) {
			t.Errorf("%s: captured %v; %q", text, got, c.missed(20))
		}
	}
}

func TestProgressAllocatesNothing(t *testing.T) {
	var out bytes.Buffer
	p := newProgress(&out, "flying tour", 60)
	allocations := testing.AllocsPerRun(10, func() {
		out.Reset()
		p.last = time.Time{}
		p.show(12.34)
	})
	if out.String() != "flying tour: 12.3 of 60 s\n" || allocations > 0 {
		t.Errorf("%q with %g allocations", &out, allocations)
	}
}
