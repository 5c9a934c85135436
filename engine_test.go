package farfield_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/hud"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/app/report"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/trace"
)

func TestMain(m *testing.M) {
	if os.Getenv("FARFIELD_TEST_CACHE") != "" { // to keep the samples from one run to the next
		check(os.Setenv("FARFIELD_CACHE", os.Getenv("FARFIELD_TEST_CACHE")))
		os.Exit(m.Run())
	}
	cache := must(os.MkdirTemp("", "farfield-test"))
	check(os.Setenv("FARFIELD_CACHE", cache))
	code := m.Run()
	_ = os.RemoveAll(cache) // Windows keeps the open world
	os.Exit(code)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

var tiny = sync.OnceValue(func() *assets.World {
	return must(assets.Open(must(cook.Sample(context.Background(), "tiny", io.Discard))))
})

func inTown() flight.Motion {
	pose, _, _ := must(flight.Named("spin", tiny())).At(0)
	return flight.Motion{Pose: pose}
}

// failOnMessages fails a test on whatever the engine says, but for the progress that Settle reports on a slow machine.
func failOnMessages(tb testing.TB) func(message string) {
	return func(message string) {
		if !strings.HasPrefix(message, "still ") {
			tb.Errorf("the engine said: %s", message)
		}
	}
}

func options(t *testing.T) launch.Config {
	return launch.Config{
		World: farfield.World{World: tiny(), Name: "tiny"}, Size: units.Dims{W: 160, H: 90},
		Options: farfield.Options{Settings: farfield.DefaultSettings(), FixedClock: true, Log: failOnMessages(t)},
	}
}

func open(t *testing.T, o launch.Config) *farfield.Engine {
	e := must(o.Open())
	t.Cleanup(func() { check(e.Close()) })
	return e
}

// step is one frame, which is drawn or only streams.
func step(e *farfield.Engine, camera flight.Motion, drawn bool) error {
	if drawn {
		return e.Frame(camera.Camera())
	}
	return e.Stream(camera.Camera())
}

// turn switches a technique on or off.
func turn(e *farfield.Engine, t farfield.Technique, on bool) {
	e.Settings.Off |= t
	if on {
		e.Settings.Off &^= t
	}
}

func settled(t *testing.T, e *farfield.Engine, camera flight.Motion) []byte {
	check(e.SettleContext(t.Context(), camera.Camera()))
	return must(e.Picture()).(*image.RGBA).Pix
}

// An unruly source answers each read after a seeded delay, and notes which reads were overtaken.
type unruly struct {
	io.ReaderAt
	seed  uint64
	flaky bool // every tenth read fails, if it is the first at its place

	mu             sync.Mutex
	started, ended []int64 // offsets
}

func (u *unruly) ReadAt(p []byte, offset int64) (int, error) {
	u.mu.Lock()
	fail := u.flaky && len(u.started)%10 == 9 && !slices.Contains(u.started, offset)
	u.started = append(u.started, offset)
	slow := len(u.started) % 2 // so that the next read overtakes it, even on a busy machine
	u.mu.Unlock()
	random := rand.New(rand.NewPCG(u.seed, uint64(offset)))
	time.Sleep(time.Duration(random.IntN(10)+50*slow) * time.Millisecond)
	u.mu.Lock()
	u.ended = append(u.ended, offset)
	u.mu.Unlock()
	if fail {
		return 0, errors.New("the cable is loose")
	}
	return u.ReaderAt.ReadAt(p, offset)
}

func (u *unruly) wrap(file io.ReaderAt) io.ReaderAt {
	u.ReaderAt = file
	return u
}

func TestASettledFrameDoesNotDependOnTheOrderOfReads(t *testing.T) {
	reference := open(t, options(t))
	want, wantDigest := settled(t, reference, inTown()), *must(report.OfLastFrame(reference)).Digest
	digests, overtaken := map[string]bool{}, false
	for seed := range uint64(3) {
		o, source := options(t), &unruly{seed: seed}
		o.WrapSource, o.FixedClock = source.wrap, seed == 0
		e := open(t, o)
		if !bytes.Equal(settled(t, e, inTown()), want) {
			t.Errorf("seed %d: another picture", seed)
		}
		overtaken = overtaken || !slices.Equal(source.started, source.ended)
		digest := *must(report.OfLastFrame(e)).Digest
		if digests[digest] = true; o.FixedClock && digest != wantDigest {
			t.Error("the fixed clock let the source's delays through")
		}
	}
	if !overtaken {
		t.Error("no read overtook another")
	}
	if len(digests) < 2 {
		t.Errorf("things were loaded in only %d different orders", len(digests))
	}
}

func TestASettledFrameSurvivesReadsThatFailOnce(t *testing.T) {
	o := options(t)
	o.WrapSource = (&unruly{flaky: true}).wrap
	e := open(t, o)
	if !bytes.Equal(settled(t, e, inTown()), settled(t, open(t, options(t)), inTown())) {
		t.Error("another picture")
	}
	if traffic := must(report.OfLastFrame(e)).IO; traffic.Retries == 0 || traffic.Failed != 0 {
		t.Errorf("%+v", traffic)
	}
}

func TestAStillCameraComesToRestAtTheSmallestBudget(t *testing.T) {
	o := options(t)
	o.Size, o.VRAM, o.Settings.Off = units.Dims{W: 320, H: 180}, 1, farfield.MipStream
	_, err := o.Open()
	small, ok := errors.AsType[*farfield.VRAMError](err)
	if !ok {
		t.Fatal(err)
	}
	o.VRAM = small.Minimum
	e := open(t, o)
	settled(t, e, inTown())
	// A frame drawn as in a window asks only some of its pixels, and others each time, and it guesses what else to have ready.
	fly := func(frames, drawn int) {
		for n := range frames {
			check(step(e, inTown(), n < drawn))
		}
	}
	fly(60, 60)
	before := must(report.OfLastFrame(e))
	if before.VRAM.Pools["textures"].OccupiedPeak > 5<<20 || o.VRAM-before.VRAM.AllocatedPeak > 1<<20 {
		t.Errorf("the budget is not tight: %+v", before.VRAM)
	}
	fly(600, 24)
	if after := must(report.OfLastFrame(e)); *after.Digest != *before.Digest || after.Upload.Bytes != before.Upload.Bytes || *after.Pages.Composed != *before.Pages.Composed || after.VRAM.AllocatedPeak > o.VRAM {
		t.Errorf("it went on from\n%+v to\n%+v", before, after)
	}
}

func TestSteadyFramesAllocateNothingUnderTheHUD(t *testing.T) {
	o, camera := options(t), inTown()
	s := new(hud.HUD)
	o.Passes, o.Trace = []farfield.Pass{s}, trace.New(0)
	e := open(t, o)
	settled(t, e, camera)
	s.Detail, s.Console, s.Log, s.Prompt = hud.Full, true, []string{"> where", "pose 1,2,3,4,5"}, []byte("why")
	frame := func() { check(e.Frame(camera.Camera())) }
	for range 4 {
		frame()
	}
	if n := testing.AllocsPerRun(16, frame); n > 0 {
		t.Errorf("%g allocations a frame", n)
	}
}

func TestTheBudgetHoldsThroughAnyChanges(t *testing.T) {
	o := options(t)
	o.Settings.Off, o.VRAM = farfield.MipStream, 128<<20
	e, random := open(t, o), rand.New(rand.NewPCG(1, 2))
	want, path := settled(t, e, inTown()), must(flight.Named("teleport", tiny()))
	for range 30 {
		err := e.SetVRAM(int64(16+random.IntN(24)) << 20)
		if random.IntN(3) == 0 {
			err = e.Resize(1+random.IntN(200), 1+random.IntN(100))
		}
		if _, refused := errors.AsType[*farfield.VRAMError](err); err != nil && !refused {
			t.Fatal(err)
		}
		pose, _, _ := path.At(random.Float64() * path.Duration())
		for n := range 1 + random.IntN(40) {
			check(step(e, flight.Motion{Pose: pose}, n == 2))
			if vram := e.Stats().VRAM; vram.Allocated > vram.Budget {
				t.Fatalf("%d bytes in a budget of %d", vram.Allocated, vram.Budget)
			}
		}
	}
	check(errors.Join(e.SetVRAM(o.VRAM), e.Resize(o.Size.W, o.Size.H)))
	// Hysteresis may rightly remember where the camera came from, so it comes from nowhere.
	settled(t, e, flight.Motion{Pose: flight.Pose{X: -50000, Y: 50000, Pitch: 90}})
	if !bytes.Equal(settled(t, e, inTown()), want) {
		t.Error("the picture did not come back")
	}
}
