package farfield_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
)

// speckled is a sheet of random greys, or of random reds, which gives temporal anti-aliasing no clue from the colours alone.
func speckled(texels int, red bool) farfield.Mesh {
	mesh, texture, random := sheet(1, 0), image.NewNRGBA(image.Rect(0, 0, texels, texels)), rand.New(rand.NewPCG(1, 1))
	for i := range texels * texels {
		v := uint8(random.IntN(256))
		c := color.NRGBA{R: v, G: v, B: v, A: 255}
		if red {
			c = color.NRGBA{R: 128 + v/2, A: 255}
		}
		texture.SetNRGBA(i%texels, i/texels, c)
	}
	mesh.Texture = texture
	return mesh
}

// difference returns the mean and the root of the mean square of what two pictures differ by, over the channels in a rectangle.
func difference(a, b *image.RGBA, within image.Rectangle) (mean, rms float64) {
	n := float64(3 * within.Dx() * within.Dy())
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for i := a.PixOffset(within.Min.X, y); i < a.PixOffset(within.Max.X, y); i++ {
			d := float64(a.Pix[i]) - float64(b.Pix[i])
			mean, rms = mean+math.Abs(d)/n, rms+d*d/n
		}
	}
	return mean, math.Sqrt(rms)
}

func drawn(e *farfield.Engine, camera farfield.Camera) *image.RGBA {
	check(e.Frame(camera))
	return must(e.Picture()).(*image.RGBA)
}

func TestTemporalAntiAliasing(t *testing.T) {
	e := start(t, bareWorld(t), farfield.Options{FixedClock: true, Quality: farfield.QualityHigh, Settings: farfield.Settings{Time: 12 * time.Hour, Grass: farfield.GrassOff}})
	camera := southOf(aloft, 5)
	e.Add(must(e.NewModel("wall", speckled(128, false))), farfield.Transform{Position: aloft.Sub(mgl64.Vec3{2: 3}), Scale: mgl64.Vec3{6, 6, 1}})
	card := e.Add(must(e.NewModel("card", speckled(16, true))), farfield.Transform{Position: aloft})
	at := func(x float64) farfield.Transform { return farfield.Transform{Position: aloft.Add(mgl64.Vec3{0: x})} }

	t.Run("a still is the same every time, and has the depth of a frame without it", func(t *testing.T) {
		first := shoot(e, camera)
		drawn(e, southOf(aloft, 5.3))
		again := shoot(e, camera)
		turn(e, farfield.TAA, false)
		defer turn(e, farfield.TAA, true)
		plain := shoot(e, camera)
		if !bytes.Equal(first.Pix, again.Pix) || bytes.Equal(first.Pix, plain.Pix) || !slices.Equal(first.Metres, plain.Metres) {
			t.Errorf("the same picture twice: %t; the same without TAA: %t; the same depth: %t",
				bytes.Equal(first.Pix, again.Pix), bytes.Equal(first.Pix, plain.Pix), slices.Equal(first.Metres, plain.Metres))
		}
	})

	t.Run("a moving instance stays sharp and leaves no trail", func(t *testing.T) {
		// The card is 33 pixels wide, and ends in the middle of the picture after moving 2.5 of them in each frame.
		inside, behind := image.Rect(36, 36, 60, 60), image.Rect(18, 36, 30, 60)
		card.Set(at(-1.8))
		shoot(e, camera)
		var moving *image.RGBA
		for n := 11; n >= 0; n-- {
			card.Set(at(-0.15 * float64(n)))
			moving = drawn(e, camera)
		}
		still := shoot(e, camera).RGBA
		var redness int
		for i := range behind.Dx() * behind.Dy() {
			x, y := behind.Min.X+i%behind.Dx(), behind.Min.Y+i/behind.Dx()
			now, rest := moving.RGBAAt(x, y), still.RGBAAt(x, y)
			redness = max(redness, int(now.R)-int(now.G)-int(rest.R)+int(rest.G))
		}
		blur, _ := difference(moving, still, inside)
		t.Logf("the trail is at most %d redder than at rest, and the card differs by %.2f", redness, blur)
		if redness > 12 || blur > 2.5 {
			t.Fail()
		}
	})
}

// forestFlicker returns how much consecutive frames differ as the camera drifts through a world's forest at 0.3 m/s: with TAA, as a
// share of without. The first frames, which start from a still, are left out.
func forestFlicker(e *farfield.Engine, skipped int) (mean, rms float64) {
	forest := e.World().Places["forest"]
	x, z := forest[0], forest[1]-40 // off the road
	flicker := func(skipped int) (mean, rms float64) {
		camera := farfield.Camera{Position: mgl64.Vec3{x, must(e.Ground(x, z)) + 1.7, z}, Yaw: 40, Pitch: 6}
		check(e.Settle(camera))
		var before *image.RGBA
		for n := range skipped + 4 {
			camera.Position[0] += 0.005
			now := drawn(e, camera)
			if n >= skipped {
				m, r := difference(now, before, now.Rect)
				mean, rms = mean+m, rms+r
			}
			before = now
		}
		return mean, rms
	}
	mean, rms = flicker(skipped)
	turn(e, farfield.TAA, false)
	meanOff, rmsOff := flicker(1)
	return mean / meanOff, rms / rmsOff
}

func TestTemporalAntiAliasingSteadiesAForest(t *testing.T) {
	o := options(t)
	o.Quality, o.Settings.Grass = farfield.QualityHigh, farfield.GrassOff
	if _, rms := forestFlicker(open(t, o), 14); rms > 1.0/3 {
		t.Errorf("frames differ by %.2f of what they do without", rms)
	}
}

func BenchmarkForestFlicker(b *testing.B) {
	for b.Loop() {
		e := must(farfield.Open("sample", farfield.Options{Width: 640, Height: 360, Quality: farfield.QualityHigh, FixedClock: true}))
		mean, rms := forestFlicker(e, 32)
		b.ReportMetric(mean, "mean/off")
		b.ReportMetric(rms, "rms/off")
		check(e.Close())
	}
}

func TestTheTimeOfDayLightsTheWorldAndNotTheDebugViews(t *testing.T) {
	e, camera := start(t, bareWorld(t), farfield.Options{FixedClock: true}), farfield.Camera{Position: mgl64.Vec3{128, 2, 128}, Yaw: 290}
	at := func(timeOfDay string) shot {
		check(e.Settings.Set("time", timeOfDay))
		return shoot(e, camera)
	}
	const sky, ground = side/2 - 6, side - 4
	noon, dusk, night := at("12:00"), at("18:55"), at("0:00")
	if c := noon.RGBAAt(side/2, 4); c.B < c.R+40 {
		t.Errorf("the sky at noon is %v", c)
	}
	if c := dusk.RGBAAt(side/4, sky); c.R < c.B+20 {
		t.Errorf("the west at dusk is %v", c)
	}
	if day, dark := noon.RGBAAt(side/2, ground), night.RGBAAt(side/2, ground); dark.G < 10 || dark.G > day.G/2 {
		t.Errorf("the ground is %v at noon, and %v at night", day, dark)
	}
	if !bytes.Equal(at("auto").Pix, at("4pm").Pix) {
		t.Error("the default is not 16:00")
	}
	e.Settings.View = farfield.ViewLOD
	if !bytes.Equal(at("12:00").Pix, at("0:00").Pix) {
		t.Error("a debug view follows the time")
	}
}

func TestARunningClockCostsNoSelectionOnTheMainLoop(t *testing.T) {
	e, camera := open(t, options(t)), inTown()
	settled(t, e, camera)
	for n := range 6 {
		e.Settings.Time = 9*time.Hour + time.Duration(n)*time.Minute
		check(step(e, camera, true))
		if e.Stats().Last.SelectedOnMainLoop {
			t.Fatalf("frame %d selected", n)
		}
	}
}
