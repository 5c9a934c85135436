package farfield_test

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/judge"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/lod"
)

// coast is rough hills in the west, which fall into the sea at about two thirds of the way east.
type coast struct{ concrete }

const coastSamples = 201 // no power of two, so that the far edges lie within tiles

func (coast) Heights(dst []float32, r image.Rectangle) error {
	for i := range r.Dx() * r.Dy() {
		x, z := float64(r.Min.X+i%r.Dx()), float64(r.Min.Y+i/r.Dx())
		dst[i] = float32(min(8*(130-x), 400) + 90*math.Sin(x/7)*math.Sin(z/9) + 25*math.Sin(x*1.3+z*1.7))
	}
	return nil
}

func coastWorld(t *testing.T, spacing float64, curved bool) farfield.World {
	return farfield.World{Name: "coast", World: cooked(t, &source.World{
		Samples: [2]int{coastSamples, coastSamples}, Spacing: [2]float64{spacing, spacing}, HeightStep: 0.25, Ground: coast{}, Water: new(0.0),
		Texels: [2]int{256, 256}, Painter: coast{}, CellSize: 20 * spacing, Curved: curved,
	})}
}

// skyBelow counts the pixels of sky that look down by more than some degrees, or lie under a pixel of ground.
func skyBelow(s shot, degrees float64) (pixels int) {
	for x := range side {
		covered := false
		for y := range side {
			sky := math.IsInf(float64(s.Metres[y*side+x]), 1)
			if sky && (covered || s.View.Ray(x, y).Normalize()[1] < -math.Sin(mgl64.DegToRad(degrees))) {
				pixels++
			}
			covered = covered || !sky && s.View.Forward[1] == 0 // only in a level picture is a column upright
		}
	}
	return pixels
}

func TestLandAndSeaGoOnAndNobodySeesUnderTheGround(t *testing.T) {
	const size = 30 * (coastSamples - 1)
	e := start(t, coastWorld(t, 30, false), farfield.Options{FixedClock: true})
	at := func(x, above, z, yaw, pitch float64) farfield.Camera {
		return farfield.Camera{Position: mgl64.Vec3{x, must(e.Ground(x, z)) + above, z}, Yaw: yaw, Pitch: pitch}
	}
	for name, camera := range map[string]farfield.Camera{
		"on foot at the edge":    at(20, 2, 3000, 330, -20),
		"at the far edge":        at(1500, 30, size-10, 100, -30),
		"from 20 km":             at(3000, 20e3, 3000, 45, -20),
		"from outside":           at(-100, 20, 3000, 60, -25),
		"from outside, far edge": at(1500, 20, size+100, 330, -25),
		"from outside and below": at(1000, -600, -500, 180, 0),
		"from under the middle":  at(2000, -150, 3000, 90, 0),
	} {
		turn(e, farfield.Backdrop, true)
		with := skyBelow(shoot(e, camera), 0.5)
		turn(e, farfield.Backdrop, false)
		if without := skyBelow(shoot(e, camera), 0.5); with > 0 || without == 0 {
			t.Errorf("%s: %d pixels of sky show below the ground, and %d without the backdrop", name, with, without)
		}
	}

	turn(e, farfield.Backdrop, true)
	s := shoot(e, at(size/2, 12e3, size/2, 0, -90))
	terrain, land, sea := must(e.TerrainMask(s.DepthImage)), 0, 0
	for i, depth := range s.Metres {
		p := s.View.PointAt(i%side, i/side, float64(depth))
		inside := min(p[0], p[2], size-p[0], size-p[2])
		if math.Abs(inside) > 1 && terrain[i] != (inside > 0) {
			t.Fatalf("%v counts as terrain: %v", p, terrain[i])
		}
		if colour := s.RGBAAt(i%side, i/side); p[0] > size+300 {
			sea++
			if math.Abs(p[1]) > 0.1 || colour.B <= colour.R {
				t.Fatalf("beyond the sea's edge is %v, coloured %v", p, colour)
			}
		} else if p[0] < 0 {
			land++
			if p[1] < 1 {
				t.Fatalf("beyond the land's edge is %v", p)
			}
		}
	}
	if why := must(e.Explain(2, 2)); min(land, sea) < side*side/10 || why.Shows != "backdrop" || e.Stats().Sharp < 1 {
		t.Errorf("%d pixels of land and %d of sea; the corner shows %s; sharp is %g", land, sea, why.Shows, e.Stats().Sharp)
	}
}

func TestRaysDepthsAndTheJudgeAgreeWithACurvedPicture(t *testing.T) {
	w := coastWorld(t, 1000, true)
	e := start(t, w, farfield.Options{FixedClock: true})
	// Through this lens the curve is worth many pixels.
	const height = 3000
	camera := farfield.Camera{Position: mgl64.Vec3{195e3, height, 100e3}, Yaw: 270, Pitch: -1.95}
	e.Settings.FOV = 1
	s, frame := shoot(e, camera), must(judge.FrameOf(e))
	ground := must(judge.NewGround(w.World))
	if off, holes := must(frame.Error(ground.Height)), must(frame.Holes(ground)); off > 1 || holes > 0 || s.within(1e6) < side*side/2 {
		t.Errorf("an error of %.2f px, %d holes, and %d pixels of ground", off, holes, s.within(1e6))
	}
	frame.View.Curvature = 0
	if off := must(frame.Error(ground.Height)); off < 20 {
		t.Errorf("taken as flat, the picture is off by only %.2f px", off)
	}
	for y := side / 2; y < side; y += 7 {
		shown := *must(e.Explain(y, y)).Pos
		origin, direction := e.Ray(float64(y)+0.5, float64(y)+0.5)
		hit, found, err := e.Raycast(origin, direction, math.Inf(1))
		check(err)
		// The ray grazes the ground, so a pixel of height is a long way.
		if !found || hit.Point.Sub(shown).Len() > 0.02*hit.Distance || math.Abs(hit.Point[1]-must(e.Ground(hit.Point[0], hit.Point[2]))) > 0.1 {
			t.Errorf("pixel %d shows %v, and its ray meets %v", y, shown, hit.Point)
		}
	}

	// The sea's horizon dips as it does on the earth.
	camera.Yaw = 90
	s = shoot(e, camera)
	row := side - s.within(1e7)/side
	dip, want := -math.Asin(s.View.Ray(side/2, row).Normalize()[1]), math.Acos(lod.EarthRadius/(lod.EarthRadius+height))
	if math.Abs(dip-want)*s.View.Focal > 2 {
		t.Errorf("the horizon dips by %.4f, and not by %.4f", dip, want)
	}

	// A model that only the curve brings into view is not culled.
	const away = 160e3
	e.Add(must(e.NewModel("gem", gem(mgl64.Scale3D(60, 60, 60)))), farfield.Transform{Position: camera.Position.Add(mgl64.Vec3{away, 0, 0})})
	camera.Pitch = -mgl64.RadToDeg(away / 2 / lod.EarthRadius)
	if s = shoot(e, camera); s.within(away+1e3) == 0 {
		t.Error("the model is not drawn")
	}
}
