package farfield_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/judge"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/input"
)

// roadWorld is a rough hillside whose samples are 90 m apart, with a road along z = 300 and a pad above it.
func roadWorld(t *testing.T) *assets.World {
	dir, heights := t.TempDir(), "ncols 9\nnrows 9\nxllcenter 0\nyllcenter 0\ncellsize 90\n"
	for i := range 81 {
		heights += fmt.Sprintln(2000 + 50*(i/9) + i*i%23)
	}
	check(os.WriteFile(filepath.Join(dir, "heights.asc"), []byte(heights), 0o666))
	check(os.WriteFile(filepath.Join(dir, "world.toml"), []byte("[terrain]\nheightmap = 'heights.asc'\ntexel_size = 6\n"+
		"[[road]]\npoints = [[20, 300], [700, 300]]\n[[pad]]\nregion = [[300, 500], [340, 520]]\n"), 0o666))
	in := must(input.Open(t.Context(), []string{filepath.Join(dir, "world.toml")}, input.Flags{}, dir, nil))
	defer in.Close()
	check(cook.Cook(t.Context(), in.World, filepath.Join(dir, "world.ffw"), nil))
	w := must(assets.Open(filepath.Join(dir, "world.ffw")))
	t.Cleanup(func() { check(w.Close()) })
	return w
}

func TestFineTilesAreDrawnWithoutHolesAndWithinTheError(t *testing.T) {
	w, o := roadWorld(t), options(t)
	o.World, o.Settings.View = farfield.World{World: w, Name: "road"}, farfield.ViewClay
	e, ground := open(t, o), must(judge.NewGround(w))
	for _, c := range []struct{ x, above, z, yaw, pitch float64 }{
		{100, 1.8, 300, 90, -10}, {400, 1.8, 300, 200, -5}, {320, 30, 440, 180, -15}, {350, 150, 200, 180, -45},
		{200, 0.5, 360, 90, -40}, // on the border between a finest tile and ground that has none
	} {
		camera := farfield.Camera{Position: mgl64.Vec3{c.x, must(e.Ground(c.x, c.z)) + c.above, c.z}, Yaw: c.yaw, Pitch: c.pitch}
		check(e.Frame(camera)) // while tiles are still on their way
		early := must(must(judge.FrameOf(e)).Holes(ground))
		check(e.Settle(camera))
		frame := must(judge.FrameOf(e))
		if holes, off := must(frame.Holes(ground)), must(frame.Error(ground.Height)); early+holes > 0 || off > 1 {
			t.Errorf("from %+v: %d and then %d holes, and an error of %.2f px", c, early, holes, off)
		}
	}
	if left, right := must(e.Ground(200, 297)), must(e.Ground(200, 303)); math.Abs(left-right) > 0.01 {
		t.Errorf("the road's edges are at %g and %g m", left, right)
	}
}
