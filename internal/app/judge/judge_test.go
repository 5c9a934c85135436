package judge_test

import (
	"encoding/binary"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/judge"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/lod"
)

// The world is a plane that rises to the east, so the true picture can be worked out exactly.
const (
	samples, spacing = 150, 4
	side             = (samples - 1) * spacing
	slope            = 0.125
	width, height    = 64, 36
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func plane(t *testing.T) *judge.Ground {
	heights := make([]float32, samples*samples)
	for i := range heights {
		heights[i] = slope * spacing * float32(i%samples)
	}
	source, file := filepath.Join(t.TempDir(), "plane.raw"), filepath.Join(t.TempDir(), "plane.ffw")
	must(0, os.WriteFile(source, must(binary.Append(nil, binary.LittleEndian, heights)), 0o666))
	flags := input.Flags{Spacing: input.Numbers{spacing}, RawSize: units.Dims{W: samples, H: samples}, RawType: "f32", TexelSize: new(float64(spacing))}
	t.Setenv("FARFIELD_CACHE", t.TempDir())
	must(0, cook.Build(t.Context(), []string{source}, flags, file, io.Discard, nil))
	world := must(assets.Open(file))
	t.Cleanup(func() { _ = world.Close() })
	return must(judge.NewGround(world))
}

// draw makes the picture of the plane, lifted by some metres.
func draw(position [3]float64, yaw, pitch, lift float64) *judge.Frame {
	f := &judge.Frame{View: lod.NewView(position, yaw, pitch, 60, width, height), Width: width, Height: height}
	for i := range width * height {
		ray := f.View.Ray(i%width, i/width)
		depth := (slope*position[0] + lift - position[1]) / (ray[1] - slope*ray[0])
		x, z := position[0]+depth*ray[0], position[2]+depth*ray[2]
		ground := depth > 0 && x >= 0 && z >= 0 && x <= side && z <= side && position[1] > slope*position[0]+lift
		if !ground {
			depth = math.Inf(1)
		}
		f.Depth, f.Terrain = append(f.Depth, float32(depth)), append(f.Terrain, ground)
	}
	return f
}

func punch(f *judge.Frame, left, top, right, bottom int) {
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			f.Depth[y*width+x], f.Terrain[y*width+x] = float32(math.Inf(1)), false
		}
	}
}

func TestHolesAreCountedAndATruePictureHasNone(t *testing.T) {
	g := plane(t)
	for name, f := range map[string]*judge.Frame{
		"low":           draw([3]float64{300, 50, 500}, 0, -20, 0),
		"straight down": draw([3]float64{300, 700, 300}, 0, -90, 0),
		"from outside":  draw([3]float64{-200, 300, 300}, 90, -30, 0),
	} {
		if holes, off := must(f.Holes(g)), must(f.Error(g.Height)); holes != 0 || off > 0.05 {
			t.Errorf("%s: the truth has %d holes and an error of %g px", name, holes, off)
		}
		punch(f, 30, 18, 33, 20)
		punch(f, 35, 19, 36, 20)
		if holes := must(f.Holes(g)); holes != 7 {
			t.Errorf("%s: %d holes, not 7", name, holes)
		}
		punch(f, 0, 0, width, height)
		if holes := must(f.Holes(g)); holes < width*height/10 {
			t.Errorf("%s: a picture without any ground has only %d holes", name, holes)
		}
	}
}

func TestSkyUnderTheRimIsNoHole(t *testing.T) {
	if holes := must(draw([3]float64{side + 100, 120, 300}, 270, -25, 0).Holes(plane(t))); holes != 0 {
		t.Errorf("%d holes", holes)
	}
}

func TestErrorIsInPixelsAndLeavesObjectsOut(t *testing.T) {
	const above, lift = 100, 6
	g := plane(t)
	f := draw([3]float64{300, 300*slope + above, 300}, 0, -90, lift)
	// The slope brings one edge an eighth nearer than the middle.
	middle := lift * f.View.Focal / (above - lift)
	if off := must(f.Error(g.Height)); off < middle || off > 1.15*middle {
		t.Errorf("%g px, where the middle has %g", off, middle)
	}
	if off := must(f.Offsets(g.Height))[height/2*width+width/2]; math.Abs(off-middle) > 0.02 {
		t.Errorf("the middle is %g px too high, not %g", off, middle)
	}
	clear(f.Terrain)
	if off, holes := must(f.Error(g.Height)), must(f.Holes(g)); off != 0 || holes != 0 {
		t.Errorf("objects have an error of %g px, and %d holes", off, holes)
	}
}
