package farfield_test

import (
	"context"
	"image"
	"io"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/judge"
	"github.com/farfield/farfield/internal/app/report"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/sample"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/process"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/streamer"
)

var defaultSample = sync.OnceValue(func() *assets.World {
	return must(assets.Open(must(cook.Sample(context.Background(), "default", io.Discard))))
})

func openOn(tb testing.TB, w *assets.World, size units.Dims, disk streamer.Drive) *farfield.Engine {
	e := must(farfield.New(farfield.World{World: w}, farfield.Options{
		Width: size.W, Height: size.H, FixedClock: true, Drive: disk, Log: failOnMessages(tb),
	}))
	tb.Cleanup(func() { check(e.Close()) })
	return e
}

func placeIn(w *assets.World, name string) [3]float64 {
	at := w.Places[name]
	return [3]float64{at[0], must(w.Height(at[0], at[1])), at[1]}
}

func lookAt(from, to [3]float64) flight.Motion {
	east, up, south := to[0]-from[0], to[1]-from[1], to[2]-from[2]
	return flight.Motion{Pose: flight.Pose{
		X: from[0], Y: from[1], Z: from[2], Yaw: math.Atan2(east, -south) * 180 / math.Pi, Pitch: math.Atan2(up, math.Hypot(east, south)) * 180 / math.Pi,
	}}
}

// objectPixels counts the pixels that show an object or a stand-in at a point that passes a test.
func objectPixels(f *judge.Frame, counts func(x, z, metres float64) bool) (n float64) {
	for i, depth := range f.Depth {
		if d := float64(depth); !f.Terrain[i] && !math.IsInf(d, 1) {
			ray := f.View.Ray(i%f.Width, i/f.Width)
			if counts(f.View.Position[0]+d*ray[0], f.View.Position[2]+d*ray[2], d) {
				n++
			}
		}
	}
	return n
}

func near(place [3]float64, radius float64) func(x, z, metres float64) bool {
	return func(x, z, _ float64) bool { return math.Hypot(x-place[0], z-place[2]) < radius }
}

func meanChange(a, b *image.RGBA) (sum float64) {
	for i := range a.Pix {
		sum += math.Abs(float64(a.Pix[i]) - float64(b.Pix[i]))
	}
	return sum / float64(len(a.Pix))
}

// dive falls on the village from a distance to 300 m, closing by the same share in each frame. It returns, for each
// frame, the ground that the village's objects cover in square metres, and how much the picture changed.
func dive(tb testing.TB, e *farfield.Engine, from float64, frames int) (cover, change []float64) {
	village := placeIn(e.World().World, "village")
	camera := func(frame int) (c flight.Motion, metres float64) {
		metres = from * math.Pow(300/from, float64(frame)/float64(frames))
		c = lookAt([3]float64{village[0], village[1] + 0.96*metres, village[2] + 0.28*metres}, village)
		speed := metres * math.Log(300/from) / float64(frames) * farfield.FixedRate
		c.Velocity = [3]float64{0, 0.96 * speed, 0.28 * speed}
		return c, metres
	}
	start, _ := camera(0)
	check(e.SettleContext(tb.Context(), start.Camera()))
	before := must(e.Picture()).(*image.RGBA)
	for frame := 1; frame <= frames; frame++ {
		c, metres := camera(frame)
		check(e.Frame(c.Camera()))
		picture, depth := must(e.Picture()).(*image.RGBA), must(judge.FrameOf(e))
		pixel := metres / depth.View.Focal
		cover = append(cover, objectPixels(depth, near(village, 130))*pixel*pixel)
		change, before = append(change, meanChange(before, picture)), picture
	}
	return cover, change
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// worstJump returns the largest ratio of a value to the median of those round it.
func worstJump(values []float64) (worst float64) {
	const reach = 24 // more than a fade lasts
	for i := reach; i < len(values)-reach; i++ {
		worst = max(worst, values[i]/median(values[i-reach:i+reach+1]))
	}
	return worst
}

func TestTheVillageNeitherVanishesNorDoublesInADive(t *testing.T) {
	e := openOn(t, tiny(), units.Dims{W: 160, H: 180}, streamer.DVD)
	e.Settings.FOV = 30 // the detail of 360 rows, in fewer pixels
	cover, _ := dive(t, e, 1500, 120)
	if low, high, usual := slices.Min(cover), slices.Max(cover), median(cover); usual == 0 || low < usual/1.5 || high > usual*1.5 {
		t.Errorf("the village covers from %.0f to %.0f m², and mostly %.0f", low, high, usual)
	}
}

func TestOnlyProxiesShowTheFarField(t *testing.T) {
	e := openOn(t, tiny(), units.Dims{W: 320, H: 180}, streamer.Drive{})
	town := placeIn(tiny(), "town")
	camera := lookAt([3]float64{town[0], town[1] + 1100, town[2] + 600}, town)
	for _, on := range []bool{true, false} {
		turn(e, farfield.HLOD, on)
		check(e.SettleContext(t.Context(), camera.Camera()))
		if pixels := objectPixels(must(judge.FrameOf(e)), near(town, 200)); (pixels > 100) != on || (e.Stats().Sharp >= farfield.SharpEnough) != on {
			t.Errorf("with hlod %v the town has %g pixels, and sharpness is %g", on, pixels, e.Stats().Sharp)
		}
	}
}

// BenchmarkDive dives from 3 km in ten seconds.
func BenchmarkDive(b *testing.B) {
	for name, disk := range map[string]streamer.Drive{"ssd": streamer.SSD, "dvd": streamer.DVD} {
		b.Run(name, func(b *testing.B) {
			cover, change := dive(b, openOn(b, defaultSample(), units.Dims{W: 640, H: 360}, disk), 3000, 600)
			b.ReportMetric(slices.Min(cover)/median(cover), "least-cover")
			b.ReportMetric(slices.Max(cover)/median(cover), "most-cover")
			b.ReportMetric(worstJump(change), "worst-change")
		})
	}
}

// BenchmarkSummit looks at the town from the summit, and sets what is drawn against the finest meshes of all in view.
func BenchmarkSummit(b *testing.B) {
	w := defaultSample()
	e, from, town := openOn(b, w, units.Dims{W: 1280, H: 720}, streamer.Drive{}), placeIn(w, "summit"), placeIn(w, "town")
	from[1] += 30
	look := func() (*report.Report, *judge.Frame) {
		check(e.SettleContext(b.Context(), lookAt(from, town).Camera()))
		return must(report.OfLastFrame(e)), must(judge.FrameOf(e))
	}
	full, depth := look()
	check(e.Settings.Set("hlod", "off"))
	_, bare := look()
	check(e.Settings.Set("view", "clay"))
	terrain, _ := look()

	beyond := func(_, _, metres float64) bool { return metres > 8000 }
	b.ReportMetric(full.Draws.Max, "draws")
	b.ReportMetric(full.Triangles.Max-terrain.Triangles.Max, "triangles")
	b.ReportMetric(finestTriangles(w, depth), "finest-triangles")
	b.ReportMetric(math.Hypot(town[0]-from[0], town[2]-from[2]), "town-m")
	b.ReportMetric(objectPixels(depth, near(town, 400)), "town-px")
	b.ReportMetric(objectPixels(depth, beyond), "px-past-8km")
	b.ReportMetric(objectPixels(bare, func(_, _, metres float64) bool { return metres > 800 }), "far-px-without-hlod")
}

// finestTriangles counts the finest level of each object in view that has a stand-in.
func finestTriangles(w *assets.World, f *judge.Frame) (triangles float64) {
	columns, rows := w.Grid(assets.Cells, 0)
	for i := range columns * rows {
		a := assets.Address{Table: assets.Cells, X: i % columns, Z: i / columns}
		for _, o := range must(w.ReadCell(a.X, a.Z)) {
			at := [3]float64{float64(a.X)*w.CellSize + float64(o.Position[0]), float64(o.Position[1]), float64(a.Z)*w.CellSize + float64(o.Position[2])}
			if box := f.View.Box(at, at); w.Models[o.Model].Far != assets.FarNone && f.View.SeesBox(&box) {
				triangles += float64(w.Models[o.Model].Levels[0].Triangles)
			}
		}
	}
	return triangles
}

// A crowd places every object several times, each a little further on.
type crowd struct {
	source.Placer
	times int
}

func (c crowd) Place(dst []assets.Object, x, z int) ([]assets.Object, error) {
	objects, err := c.Placer.Place(nil, x, z)
	for i := range c.times {
		for _, o := range objects {
			o.ID ^= uint64(i) * 0x9e3779b97f4a7c15
			o.Position[0] = float32(math.Mod(float64(o.Position[0])+0.7*float64(i), 256))
			dst = append(dst, o)
		}
	}
	return dst, err
}

// BenchmarkTenTimesTheObjects turns round in the town of two worlds, frame and frame about, and compares the main
// loop's processor time for whole frames.
func BenchmarkTenTimesTheObjects(b *testing.B) {
	var (
		engines []*farfield.Engine
		ms      [2][]float64
	)
	for _, times := range []int{1, 10} {
		src := must(sample.New(sample.Options{Name: "tiny", Seed: sample.DefaultSeed}))
		src.Placer = crowd{src.Placer, times}
		file := filepath.Join(b.TempDir(), "crowd.ffw")
		check(cook.Cook(b.Context(), src, file, nil))
		w := must(assets.Open(file))
		b.Cleanup(func() { check(w.Close()) })
		engines = append(engines, openOn(b, w, units.Dims{W: 640, H: 360}, streamer.Drive{}))
		check(engines[len(engines)-1].SettleContext(b.Context(), inTown().Camera()))
	}
	camera := inTown()
	for range 120 {
		camera.Yaw += 3
		for i, e := range engines {
			check(e.Wait())
			start := process.ThreadTime()
			check(e.Frame(camera.Camera()))
			ms[i] = append(ms[i], float64(process.ThreadTime()-start)/float64(time.Millisecond))
			check(e.Finish())
		}
	}
	b.ReportMetric(median(ms[0]), "ms")
	b.ReportMetric(median(ms[1])/median(ms[0]), "time-ratio")
	b.ReportMetric(must(report.OfLastFrame(engines[1])).Triangles.Max/must(report.OfLastFrame(engines[0])).Triangles.Max, "triangle-ratio")
}
