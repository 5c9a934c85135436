package farfield_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/fixture"
)

// A yard is level ground of 16×16 quads with materials of its own. The red of splat.png covers it all, and green its east half.
type yard struct {
	*testing.T
	folder string
}

func newYard(t *testing.T) yard {
	t.Setenv("FARFIELD_CACHE", t.TempDir())
	y := yard{t, t.TempDir()}
	fixture.Write(t, y.folder, "level.asc", "ncols 17\nnrows 17\nxllcorner 0\nyllcorner 0\ncellsize 1\n"+strings.Repeat("0 ", 17*17))
	y.draw("splat.png", 16, func(x, _ int) color.NRGBA { return color.NRGBA{255, uint8(x / 8 * 255), 0, 255} })
	return y
}

func (y yard) draw(name string, side int, at func(x, z int) color.NRGBA) {
	picture, file := image.NewNRGBA(image.Rect(0, 0, side, side)), new(bytes.Buffer)
	for i := range side * side {
		picture.SetNRGBA(i%side, i/side, at(i%side, i/side))
	}
	check((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, picture))
	fixture.Write(y, y.folder, name, file.Bytes())
}

func (y yard) cook(spacing float64, materials string) farfield.World {
	fixture.Write(y, y.folder, "world.toml", fmt.Sprintf("[terrain]\nheightmap = 'level.asc'\nspacing = %g\n%s", spacing, materials))
	w := must(farfield.OpenWorld(y.Context(), filepath.Join(y.folder, "world.toml"), io.Discard))
	y.Cleanup(func() { _ = w.Close() })
	return w
}

func (y yard) open(w farfield.World) *farfield.Engine {
	e := must(farfield.New(w, farfield.Options{
		Width: side, Height: side, FixedClock: true, Validate: true, Quality: farfield.QualityLow,
		Settings: farfield.Settings{View: farfield.ViewAlbedo, Anisotropy: 4}, Log: func(message string) { y.Log(message) },
	}))
	y.Cleanup(func() { check(e.Close()) })
	return e
}

func lookingDown(x, height, z float64) farfield.Camera {
	return farfield.Camera{Position: mgl64.Vec3{x, height, z}, Pitch: -90}
}

func (s shot) meanColour() (mean mgl64.Vec3) {
	for i := 0; i < len(s.Pix); i += 4 {
		mean = mean.Add(mgl64.Vec3{float64(s.Pix[i]), float64(s.Pix[i+1]), float64(s.Pix[i+2])})
	}
	return mean.Mul(4 / float64(len(s.Pix)))
}

func TestACheckerOfCentimetresIsCrispFromStandingHeight(t *testing.T) {
	// It is cut into four textures, whose light squares each have another blue.
	const pixels, metres = 1280, 1.28
	checker := func(x, z int) color.NRGBA {
		if (x/10+z/10)%2 == 0 {
			return color.NRGBA{20, 20, 20, 255}
		}
		return color.NRGBA{230, 230, uint8(230 - 50*(x%pixels/640+z%pixels/640*2)), 255}
	}
	y := newYard(t)
	y.draw("checker.png", pixels, checker)
	for _, spacing := range []float64{2, 90} {
		e := y.open(y.cook(spacing, fmt.Sprintf("[[material]]\nmask = 'splat.png'\ntexture = 'checker.png'\ntexture_size = %g", metres)))
		e.Settings.FOV = 2 * math.Atan(math.Tan(math.Pi/6)*side/1080) * 180 / math.Pi // the middle of a picture 1080 pixels high
		at := metres * (math.Round(13*spacing/metres) + 0.5)
		for _, camera := range []farfield.Camera{lookingDown(at, 1.7, at), {Position: mgl64.Vec3{at, 1.7, at + 1}, Pitch: -60}} {
			s, worst, judged := shoot(e, camera), 0.0, 0
			for i, depth := range s.Metres {
				p := s.View.Position.Add(s.View.Ray(i%side, i/side).Mul(float64(depth))).Mul(1000)
				if max(math.Abs(math.Mod(p[0], 10)-5), math.Abs(math.Mod(p[2], 10)-5)) > 2 { // within 3 mm of an edge
					continue
				}
				want, got := checker(int(p[0]), int(p[2])), s.RGBAAt(i%side, i/side)
				worst = max(worst, math.Abs(float64(want.G)-float64(got.G)), math.Abs(float64(want.B)-float64(got.B)))
				judged++
			}
			t.Logf("samples %g m apart, pitch %g: %d pixels are off by at most %g", spacing, camera.Pitch, judged, worst)
			if worst > 210/5 || judged < side*side/10 {
				t.Error("the squares are blurred, or in the wrong place")
			}
		}
	}
}

func TestOwnMaterialsAgreeWithTheBakedLevels(t *testing.T) {
	y := newYard(t)
	y.draw("blots.png", 64, func(x, z int) color.NRGBA {
		v := uint8(120 + 90*math.Sin(float64(x)*math.Pi/16)*math.Sin(float64(z)*math.Pi/32))
		return color.NRGBA{v, v, 40, 255}
	})
	stripes := func(x, _ int) color.NRGBA { return color.NRGBA{60, 90, uint8(100 + x/4%2*120), 255} }
	y.draw("stripes.png", 32, stripes)
	y.draw("east.png", 4, func(int, int) color.NRGBA { return color.NRGBA{218, 128, 218, 255} })
	y.draw("north.png", 4, func(int, int) color.NRGBA { return color.NRGBA{128, 218, 218, 255} })
	const blots, striped = "[[material]]\nmask = 'splat.png'\ntexture = 'blots.png'\ntexture_size = 16\n",
		"[[material]]\nmask = 'splat.png'\nchannel = 'green'\ntexture = 'stripes.png'\ntexture_size = 0.4\n"
	w := y.cook(16, "texel_size = 0.5\n"+blots+striped)
	e := y.open(w)
	both := func(camera farfield.Camera) (composed, baked shot) {
		e.Settings.Off = farfield.Compose
		baked, e.Settings.Off = shoot(e, camera), 0
		return shoot(e, camera), baked
	}

	// In the west only the blots lie. They are shuffled at this distance, and both ways of doing that must give the same.
	composed, baked := both(lookingDown(60, 20, 100))
	shifted := shoot(e, lookingDown(60+16, 20, 100))
	if same, repeated := rms(composed.Pix, baked.Pix), rms(composed.Pix, shifted.Pix); same > 6 || repeated < 12 {
		t.Errorf("the composed blots differ by %.1f from the baked ones, and by %.1f from those one repeat on", same, repeated)
	}
	// In the east each has half of the weight, and of the stripes only the mean is baked.
	composed, baked = both(lookingDown(200, 0.7, 100))
	if off := composed.meanColour().Sub(baked.meanColour()); math.Abs(off[2]) > 8 || blueRange(composed) < 30 || blueRange(baked) > 10 {
		t.Errorf("the composed stripes are off by %.1f on average, and their blue varies by %d against %d", off, blueRange(composed), blueRange(baked))
	}

	t.Run("a retouched texture leaves the baked pages as they are", func(t *testing.T) {
		y.draw("stripes.png", 32, func(x, z int) color.NRGBA { return stripes(z, x) })
		after := y.cook(16, "texel_size = 0.5\n"+blots+striped+"normal = 'east.png'")
		page := assets.Address{Table: assets.Pages, X: 3, Z: 1}
		if must(w.Lookup(page)).CRC != must(after.Lookup(page)).CRC || w.GroundMaterials[1].Digest == after.GroundMaterials[1].Digest {
			t.Error("a page differs, or the pictures do not")
		}
	})

	t.Run("a normal map's x is east and its y north", func(t *testing.T) {
		y.draw("thirds.png", 12, func(x, _ int) color.NRGBA {
			var c [3]uint8
			c[x/4] = 255
			return color.NRGBA{c[0], c[1], c[2], 255}
		})
		const grey = "[[material]]\nmask = 'thirds.png'\ncolour = '#808080'\ntexture_size = 50\n"
		e := y.open(y.cook(3, grey+"roughness = 'north.png'\n"+grey+"channel = 'green'\nnormal = 'east.png'\n"+grey+"channel = 'blue'\nnormal = 'north.png'"))
		e.Settings.View, e.Settings.Time = farfield.ViewLit, 14*time.Hour
		light := func(x float64) float64 { return shoot(e, lookingDown(x, 2, 24)).meanColour()[0] }
		// The sun stands in the south-west.
		if level, east, north := light(8), light(24), light(40); east > level-5 || north > level-5 {
			t.Errorf("level ground has a light of %.0f, one that leans east %.0f, and one that leans north %.0f", level, east, north)
		}
	})
}

// blueRange is the range of the blue in the middle row.
func blueRange(s shot) int {
	low, high := 255, 0
	for x := range side {
		low, high = min(low, int(s.RGBAAt(x, side/2).B)), max(high, int(s.RGBAAt(x, side/2).B))
	}
	return high - low
}
