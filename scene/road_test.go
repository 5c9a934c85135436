package scene_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/inspect"
)

// walkRoad walks a world's first road from end to end, and returns the greatest bank and gradient that it meets.
func walkRoad(t *testing.T, w *assets.World) (bank, gradient float64) {
	route, g := w.Routes[0], start(w, 200, "")
	defer g.end()
	g.goTo(route[0][0], route[0][1])
	for _, next := range route[1:] {
		for arrived := false; !arrived; {
			from := g.Player().Feet
			way := mgl64.Vec2(next).Sub(mgl64.Vec2{from[0], from[2]})
			metres := min(way.Len(), 2)
			arrived, way = way.Len() <= 2, way.Normalize()
			g.settle()
			g.step(way.Mul(5), false, metres/5)
			feet := g.Player().Feet
			if walked := math.Hypot(feet[0]-from[0], feet[2]-from[2]); math.Abs(walked-metres) > 0.01 || !g.onGround(feet) {
				t.Fatalf("a step of %.2f m from %v ends at %v", metres, from, feet)
			}
			if metres > 0.5 {
				gradient = max(gradient, math.Abs(feet[1]-from[1])/metres)
			}
			for _, side := range []float64{-2.9, 2.9} {
				bank = max(bank, math.Abs(must(w.Height(feet[0]-side*way[1], feet[2]+side*way[0]))-feet[1])/2.9)
			}
		}
	}
	return bank, gradient
}

func cookManifest(t *testing.T, text string) *assets.World {
	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, "world.toml"), []byte(text), 0o666))
	w := cookFile(filepath.Join(dir, "world.toml"), dir)
	t.Cleanup(func() { check(w.Close()) })
	return w
}

func TestARoadAcrossThePyreneesIsLevelAndCanBeWalked(t *testing.T) {
	heights := must(filepath.Abs(filepath.Join(cmp.Or(os.Getenv("FARFIELD_SHARED"), "../../shared"), "data/heightmaps/N42E001.hgt")))
	if _, err := os.Stat(heights); err != nil {
		t.Skip("no real terrain: ", err)
	}
	text := fmt.Sprintf("[terrain]\nheightmap = '%s'\ntexel_size = 500\ncell_size = 512\n[[road]]\npoints = ", heights) +
		"[[10549, 15302], [10686, 15265], [10823, 15265], [10960, 15329], [11097, 15366], [11234, 15334], [11371, 15362], [11508, 15394], [11645, 15394], [11782, 15376], [11919, 15366]]"
	w := cookManifest(t, text)
	slope := (must(w.Height(11440, 15290)) - must(w.Height(11440, 15470))) / 180
	bank, gradient := walkRoad(t, w)
	t.Logf("across a slope of %.1f°, the road banks at most %.2f%% and climbs at most %.1f%%", math.Atan(slope)*180/math.Pi, 100*bank, 100*gradient)
	if slope < 0.55 || bank > 0.06 || gradient > 0.125 {
		t.Fail()
	}
}

func TestEverythingFollowsTheFineGround(t *testing.T) {
	// The hillside is too steep to walk on, and its samples are 90 m apart.
	heights := "ncols 9\nnrows 9\nxllcenter 0\nyllcenter 0\ncellsize 90\n"
	for i := range 81 {
		heights += fmt.Sprintln(100*(i/9) + i%9*(i%4))
	}
	file := filepath.Join(t.TempDir(), "heights.asc")
	check(os.WriteFile(file, []byte(heights), 0o666))
	text := fmt.Sprintf("[terrain]\nheightmap = '%s'\ntexel_size = 30\n[[model]]\nname = 'pine'\nfile = '%s'\n[[scatter]]\nmodel = 'pine'\ndensity = 40\n"+
		"[[road]]\npoints = [[30, 300], [200, 310], [400, 296], [720, 300]]\n", file, must(filepath.Abs(filepath.Join(release1, "pine.gltf"))))
	const pad = "[[pad]]\nregion = [[300, 500], [360, 540]]\n"
	w, painted := cookManifest(t, text+pad), cookManifest(t, text+"grade = false\nsmooth = false\n")
	if w.FineLevels != 6 || painted.FineLevels != 0 || painted.HeightStep != 1 || w.Samples != painted.Samples || w.Spacing != painted.Spacing {
		t.Errorf("%d and %d fine levels, with %v and %v samples", w.FineLevels, painted.FineLevels, w.Samples, painted.Samples)
	}
	if verdict := must(inspect.Verify(t.Context(), w, func(fault string) { t.Error(fault) })); int64(verdict.Blocks) < w.FineTiles {
		t.Errorf("%+v, with %d fine tiles", verdict, w.FineTiles)
	}
	if a, b := must(w.Height(100, 100)), must(painted.Height(100, 100)); a != b {
		t.Errorf("far from the road the ground is at %g m, and was at %g m", a, b)
	}
	// A bake of zones copies the world, and puts some blocks first.
	repacked := must(os.Create(filepath.Join(t.TempDir(), "repacked.ffw")))
	onRoad, _, _ := w.TileAt(-w.FineLevels, 100, 304)
	check(w.Repack(t.Context(), repacked, assets.Zones{}, nil, []assets.Address{onRoad}))
	check(repacked.Close())
	w = must(assets.Open(repacked.Name()))
	defer w.Close()
	if bank, _ := walkRoad(t, w); bank > 0.02 {
		t.Errorf("the road banks %.3f", bank)
	}

	g := start(w, 1000, "")
	defer g.end()
	g.goTo(30, 300)
	if points, complete := g.route([2]float64{30, 300}, [2]float64{400, 296}); !complete || !g.onGround(points[len(points)/2]) {
		t.Errorf("the route along the road is %v", points)
	}
	pines := g.everything()
	for _, e := range pines {
		if p := e.Position; !g.onGround(p) || p[0] > 299 && p[0] < 361 && p[2] > 499 && p[2] < 541 {
			t.Errorf("a pine stands at %v", p)
		}
	}
	if len(pines) < 1500 {
		t.Errorf("there are %d pines", len(pines))
	}
	for x := 5.0; x < 600; x += 13 { // rays down the hillside, into the cut and onto the road
		from := mgl64.Vec3{x, 480, 330}
		hit, _, found, err := w.Raycast(from, mgl64.Vec3{0.3, -3, -0.4 - x/2000}.Normalize(), 1000)
		if err != nil || !found || !g.onGround(hit) {
			t.Errorf("a ray from %v hits %v: %v", from, hit, err)
		}
	}
}
