package farfield_test

import (
	"bytes"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/judge"
	"github.com/farfield/farfield/internal/cook/source"
)

// strips is ground that rises to the east, in strips of 4 m that run north from x = 52. West of them lies water.
type strips struct{}

var stripMaterials = []assets.Material{
	assets.MaterialGrass, assets.MaterialRock, assets.MaterialScree, assets.MaterialSnow, assets.MaterialGrass, assets.MaterialGrass,
}

const stripsSlope, stripsShore, stripsRoad = 0.1, 52, 72

func (strips) Heights(dst []float32, r image.Rectangle) error {
	for i := range dst {
		dst[i] = stripsSlope * float32(r.Min.X+i%r.Dx()-stripsShore)
	}
	return nil
}

func (strips) Paint(dst [][3]uint8, r image.Rectangle, ground source.Surface) error {
	for i := range dst {
		strip := min(max(((r.Min.X+i%r.Dx())/4-stripsShore)/4, 0), len(stripMaterials)-1)
		dst[i], ground.Material[i] = [3]uint8{80, 110, 50}, stripMaterials[strip]
	}
	return nil
}

func openStrips(t *testing.T) *farfield.Engine {
	w := cooked(t, &source.World{
		Samples: [2]int{129, 129}, Spacing: [2]float64{1, 1}, HeightStep: 1.0 / 256, Ground: strips{}, Water: new(float64),
		Texels: [2]int{512, 512}, Painter: strips{}, CellSize: 128,
		Decals: []source.Decal{{From: [2]float64{stripsRoad, 1}, To: [2]float64{stripsRoad, 127}, HalfWidth: 1.5, Surface: assets.SurfaceLane}},
	})
	e := must(farfield.New(farfield.World{Name: "strips", World: w}, farfield.Options{
		Width: 192, Height: 96, FixedClock: true, Validate: true, Quality: farfield.QualityLow, Log: func(message string) { t.Log(message) },
	}))
	t.Cleanup(func() { check(e.Close()) })
	return e
}

func TestGrass(t *testing.T) {
	e := openStrips(t)
	onMeadow := farfield.Camera{Position: mgl64.Vec3{76, 4, 64}, Pitch: -25}
	flat, before := shoot(e, onMeadow), e.Stats().VRAM
	flatMask, flatPages := must(e.TerrainMask(flat.DepthImage)), e.VirtualTexture().Stats().Filled
	check(e.Drain())
	flatTriangles := e.Stats().Triangles
	check(e.Settings.Set("grass", "on"))
	grown := shoot(e, onMeadow)

	t.Run("is off at low quality until it is set, and then within the plan", func(t *testing.T) {
		if after := e.Stats().VRAM; after.Budget <= before.Budget || after.Budget > before.Budget+1<<20 || after.Allocated > after.Budget {
			t.Errorf("the budget has gone from %d to %d, with %d allocated", before.Budget, after.Budget, after.Allocated)
		}
		if pages := e.VirtualTexture().Stats().Filled; pages > flatPages+100 {
			t.Errorf("%d pages without grass, and %d with it", flatPages, pages)
		}
	})

	t.Run("is in the depth, and is not judged as ground", func(t *testing.T) {
		mask, blades := must(e.TerrainMask(grown.DepthImage)), 0
		for i, depth := range grown.Metres {
			if depth < flat.Metres[i] {
				blades++
			}
			if mask[i] != (flatMask[i] && depth == flat.Metres[i]) {
				t.Fatalf("pixel %d is at %g m, and at %g m without grass, but its being terrain is %t", i, depth, flat.Metres[i], mask[i])
			}
		}
		frame, truth := must(judge.FrameOf(e)), must(judge.NewGround(e.World().World))
		if off, holes := must(frame.Error(truth.Height)), must(frame.Holes(truth)); blades < len(mask)/10 || off > 1 || holes > 0 {
			t.Errorf("%d pixels of grass, with an error of %.2f pixels and %d holes", blades, off, holes)
		}
		check(e.Drain())
		if more := e.Stats().Triangles - flatTriangles; more < 1000 {
			t.Errorf("the plants count as %d triangles", more)
		}
		if e.Stats().Sharp < 0.999 || must(e.Unserved()) > 0 {
			t.Errorf("%.4f is sharp, and %.4f lacks its page", e.Stats().Sharp, must(e.Unserved()))
		}
	})

	t.Run("stands on the ground, and only where it grows", func(t *testing.T) {
		const lean = 0.7 // metres by which a blade may reach over from its root
		for _, strip := range []struct {
			name         string
			x, halfWidth float64
			low, high    float64 // the tallest thing on it
		}{
			{"water", 50, 2, 0, 0}, {"grass", 54, 2, 0.2, 1.2}, {"rock", 58, 2, 0, 0}, {"scree", 62, 2, 0.01, 0.33},
			{"snow", 66, 2, 0, 0}, {"road", stripsRoad, 1.5, 0, 0},
		} {
			s := shoot(e, farfield.Camera{Position: mgl64.Vec3{strip.x, stripsSlope*(strip.x-stripsShore) + 1.7, 64}, Pitch: -40})
			mask, tallest := must(e.TerrainMask(s.DepthImage)), 0.0
			for i, depth := range s.Metres {
				p := s.View.Position.Add(s.View.Ray(i%s.DepthImage.Width, i/s.DepthImage.Width).Mul(float64(depth)))
				if !mask[i] && math.Abs(p[0]-strip.x) < strip.halfWidth-lean {
					tallest = max(tallest, math.Abs(p[1]-max(stripsSlope*(p[0]-stripsShore), 0)))
				}
			}
			if tallest < strip.low || tallest > strip.high {
				t.Errorf("the tallest thing on %s is %.3f m", strip.name, tallest)
			}
		}
	})

	t.Run("moves in the wind, but is the same whenever it has settled", func(t *testing.T) {
		again := shoot(e, onMeadow)
		if !bytes.Equal(again.Pix, grown.Pix) || !slices.Equal(again.Metres, grown.Metres) {
			t.Error("the second settled picture differs from the first")
		}
		check(e.Frame(onMeadow))
		first := must(e.Depth())
		check(e.Frame(onMeadow))
		if slices.Equal(first.Metres, must(e.Depth()).Metres) {
			t.Error("nothing has moved from one frame to the next")
		}
	})

	check(e.Settings.Set("grass", "off"))
	if !bytes.Equal(shoot(e, onMeadow).Pix, flat.Pix) {
		t.Error("grass=off does not give back the flat ground")
	}
}
