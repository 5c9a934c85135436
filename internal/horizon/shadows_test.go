package horizon

import (
	"cmp"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/lod"
)

var worldFlag = flag.String("world", "", "a world file whose shadows to measure against a ray march")

// scatter returns points round the camera, as many in each octave of distance as a picture has. A third lie on the ground, a third at
// the height of tree tops, and a third where things fly.
func scatter(s *survey, camera mgl64.Vec3, reach float64) (points []mgl64.Vec3) {
	random := rand.New(rand.NewPCG(1, 2))
	for len(points) < probes {
		p := camera.Add(sunAt(360*random.Float64(), 0).Mul(reach * math.Pow(0.02, random.Float64())))
		if h, inside := s.height(p[0], p[2]); inside {
			points = append(points, mgl64.Vec3{p[0], h + [3]float64{0, 25, 200}[len(points)%3], p[2]})
		}
	}
	return points
}

// A verdict compares the map with the ray march.
type verdict struct {
	wrong   [3]float64 // the share of points in sun for shade or the reverse, at each height
	degrees float64    // by which the sun would have to move for all but 1% of the points to be right
	sky     float64    // the mean error of the share of the sky, on the ground
	shaded  float64    // the share of points that truly are
}

func judge(t *testing.T, w *assets.World, high bool, x, z, reach float64) (v verdict) {
	r, s := openRig(t, w, high), surveyOf(w)
	if w.Curved {
		r.view.Curvature, s.curvature = 1/lod.EarthRadius, 1/lod.EarthRadius
	}
	ground, _ := s.height(x, z)
	r.arrive(t, mgl64.Vec3{x, ground + 2, z})
	points := scatter(s, r.view.Position, reach)
	suns := [][2]float64{{265, 4}, {97, 9}, {200, 16}, {315, 25}}
	total, off := float64(len(suns)*len(points)), []float64{}
	var light [][4]float32
	for _, angles := range suns {
		r.sun = sunAt(angles[0], angles[1])
		light = r.light(points, false)
		for i, p := range points {
			under := mgl64.RadToDeg(s.horizon(p, r.sun, r.sun[1]/2)) - angles[1]
			if under > 0 {
				v.shaded += 1 / total
			}
			if (under > 0) != (light[i][0] < 0.5) {
				v.wrong[i%3] += 3 / total
				off = append(off, math.Abs(under))
			} else {
				off = append(off, 0)
			}
		}
	}
	slices.Sort(off)
	v.degrees = off[len(off)*99/100]
	const skies, directions = 100, 12
	for i := range skies {
		open := 1.0
		for d := range directions {
			open -= math.Sin(s.horizon(points[3*i], sunAt(float64(d)*360/directions, 0), 0)) / directions
		}
		v.sky += math.Abs(open-float64(light[3*i][1])) / skies
	}
	t.Logf("%.0f km, high %v, %.1f MiB: %.0f%% in shade; wrong on the ground %.1f%%, at 25 m %.1f%%, at 200 m %.1f%%; p99 %.2f°; sky off by %.3f",
		w.Size()[0]/1000, high, float64(r.image.VRAM()+r.heights.image.VRAM())/(1<<20), 100*v.shaded, 100*v.wrong[0], 100*v.wrong[1], 100*v.wrong[2], v.degrees, v.sky)
	if v.shaded < 0.1 || v.shaded > 0.9 {
		t.Error("with so little sun or shade the comparison says nothing")
	}
	return v
}

func (v verdict) mustBeClose(t *testing.T) verdict {
	if slices.Max(v.wrong[:]) > 0.05 || v.degrees > 2 || v.sky > 0.06 {
		t.Error("that is too far from the ray march")
	}
	return v
}

func TestShadowsMatchARayMarchAndAreAsGoodInALargerWorld(t *testing.T) {
	if *worldFlag != "" {
		w := must(assets.Open(*worldFlag))
		defer w.Close()
		judge(t, w, false, w.Size()[0]*0.45, w.Size()[1]*0.3, 5e3)
		judge(t, w, true, w.Size()[0]*0.45, w.Size()[1]*0.3, 5e3)
		return
	}
	small, large := mountains(t, 513), mountains(t, 2049)
	for _, high := range []bool{false, true} {
		a, b := judge(t, small, high, 2048, 2048, 1500).mustBeClose(t), judge(t, large, high, 8192, 8192, 1500).mustBeClose(t)
		if b.wrong[0] > a.wrong[0]+0.01 {
			t.Errorf("with 16 times the area, %.1f%% of the ground is wrong and not %.1f%%", 100*b.wrong[0], 100*a.wrong[0])
		}
	}
}

func TestShadowsMatchARayMarchInThePyrenees(t *testing.T) {
	source := filepath.Join(cmp.Or(os.Getenv("FARFIELD_SHARED"), "../../../shared"), "data/heightmaps/N42E001.hgt")
	if _, err := os.Stat(source); err != nil {
		t.Skipf("the shared folder is not beside the repository: %v", err)
	}
	judge(t, cooked(t, source, input.Flags{TexelSize: new(400.0)}), true, 35800, 54800, 20e3).mustBeClose(t)
}

// change returns the most that the sun's share differs at any point, and the mean.
func change(a, b [][4]float32) (most, mean float64) {
	for i := range a {
		d := math.Abs(float64(a[i][0] - b[i][0]))
		most, mean = max(most, d), mean+d/float64(len(a))
	}
	return most, mean
}

func TestShadowsStandStillInFlightAndMoveSmoothlyWithTheSun(t *testing.T) {
	w := mountains(t, 1025)
	r, start := openRig(t, w, false), mgl64.Vec3{3000, 700, 4000}
	r.sun, r.view.Backdrop = sunAt(250, 10), true
	r.arrive(t, start)
	points := scatter(surveyOf(w), start.Add(mgl64.Vec3{450, 0, 0}), 3000)

	// 900 m cross several tiles, and move the window of every level.
	before, worst := r.light(points, false), 0.0
	for range 300 {
		r.view.Position = r.view.Position.Add(mgl64.Vec3{3, 0, 0.5})
		now := r.light(points, false)
		most, _ := change(before, now)
		if before, worst = now, max(worst, most); r.shown > 0 {
			t.Fatalf("at %v level %g is the finest that is shown", r.view.Position, r.shown)
		}
	}
	if worst > 0.05 {
		t.Errorf("in a step of 3 m, the sun at some point changes by %.3f", worst)
	}

	fresh := openRig(t, w, false)
	fresh.sun, fresh.view.Backdrop = r.sun, true
	fresh.arrive(t, r.view.Position)
	if most, _ := change(before, fresh.light(points, true)); most > 0.01 {
		t.Errorf("the map that the flight has left differs by %.3f from a new one", most)
	}
	if !slices.Equal(r.light(points, true), fresh.light(points, true)) {
		t.Error("an exact frame depends on the way by which the camera came")
	}

	// A hundredth of a degree is under three seconds of the day.
	first := before
	for i := range 20 {
		r.sun = sunAt(250+0.01*float64(i), 10-0.01*float64(i))
		now := r.light(points, false)
		if most, _ := change(before, now); most > 0.05 {
			t.Fatalf("in step %d of the sun, some point changes by %.3f", i, most)
		}
		before = now
	}
	if most, _ := change(first, before); most < 0.1 {
		t.Errorf("the shadows have not followed the sun: no point has changed by more than %.3f", most)
	}

	r.sun = sunAt(250, -3)
	for i, light := range r.light(points, false) {
		if i%3 == 0 && light[0] > 0 {
			t.Fatalf("after sunset the ground at %v has %g of the sun", points[i], light[0])
		}
	}
}

func TestTheClipmapsDoNotGrowWithTheWorld(t *testing.T) {
	for _, samples := range []int{2, 65, 1025, 8193, 1<<17 + 1, 1<<22 + 1} {
		for _, spacing := range []float64{0.01, 2, 30, 90} {
			w := &assets.World{}
			w.Samples, w.Spacing = [2]int{samples, samples}, [2]float64{spacing, spacing}
			l := layoutOf(w, true)
			bytes := l.levels*l.side*l.side*8 + l.layers*l.tiles*l.tiles*tileTexels*2
			if texel := l.texel(0)[0]; bytes > 8<<20 || texel >= 2*finestTexel || l.firstLayer+l.layers > w.Levels(assets.Tiles) {
				t.Errorf("%d samples, %g m apart: %d bytes, texels of %g m, %+v", samples, spacing, bytes, texel, l)
			}
		}
	}
}
