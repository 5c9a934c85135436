package cook

import (
	"bytes"
	"context"
	"errors"
	"image"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
)

func TestSameBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	src := furnished()
	src.Samples = [2]int{1100, 520}
	var first []byte
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		path := filepath.Join(t.TempDir(), "world.ffw")
		if err := Cook(t.Context(), src, path, nil); err != nil {
			t.Fatal(err)
		}
		if got := must(os.ReadFile(path)); first == nil {
			first = got
		} else if !bytes.Equal(got, first) {
			t.Errorf("%d cores give other bytes than one", cores)
		}
	}
}

func TestModelsAreJoinedAndMeasured(t *testing.T) {
	w := cooked(t, furnished())
	bush := w.Models[1]
	if bush.Min != [3]float32{} || bush.Max != [3]float32{2.5, 2.5, 0} || bush.Levels[0].Triangles != 4 || bush.Levels[1].Error != 0.5 {
		t.Errorf("the bush is %+v", bush)
	}
	if got, want := bush.Parts[1], (assets.Part{Material: 1, UVPerMetre: 0.5}); got != want || w.Materials[1] != assets.Leaves(1) {
		t.Errorf("its leaves are %+v, want %+v", got, want)
	}
	if objects, err := w.ReadCell(2, 1); err != nil || objects[0].ID != 1196 || w.Objects != 35 {
		t.Errorf("cell 2,1 holds %v of %d objects: %v", objects, w.Objects, err)
	}
}

func TestCutoutsKeepTheirCoverageAndColour(t *testing.T) {
	w := cooked(t, furnished())
	tails := must(w.Read(w.Tails[0]))
	var chain []byte
	for _, b := range w.Textures[1].Mips {
		chain = append(chain, must(w.Read(b))...)
	}
	chain = append(chain, tails[assets.BC1.TailBytes():]...)
	for side := 256; side >= 4; chain, side = chain[side*side/2:], side/2 {
		solids := 0
		for i := range side * side {
			if colour, solid := texel(chain, side, i%side, i/side); solid {
				if solids++; !near(colour, [3]uint8{0, 160, 0}, 3) {
					t.Fatalf("side %d: a leaf is %v", side, colour)
				}
			}
		}
		if share := float64(solids) / float64(side*side); math.Abs(share-0.2) > 0.02 {
			t.Errorf("side %d: %.3f is solid, want 0.2", side, share)
		}
	}
	for i := range 32 * 32 {
		if _, solid := texel(tails, 32, i%32, i/32); !solid {
			t.Fatal("a texture that no cutout uses has a hole")
		}
	}
}

// overOldWorld runs a cook that must fail, and checks that it changed nothing.
func overOldWorld(t *testing.T, cook func(path string) error) error {
	t.Helper()
	path := filepath.Join(t.TempDir(), "world.ffw")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := cook(path)
	if err == nil {
		t.Fatal("the cook succeeded")
	}
	if left := names(filepath.Dir(path)); len(left) != 1 || string(must(os.ReadFile(path))) != "old" {
		t.Errorf("after %q the old world has changed, or there is litter: %v", err, left)
	}
	return err
}

func TestAnInterruptionInAnyStageLeavesTheOldWorld(t *testing.T) {
	for _, name := range stageNames {
		err := overOldWorld(t, func(path string) error {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			return Cook(ctx, furnished(), path, func(doing string, _ float64) {
				if doing == name {
					cancel()
				}
			})
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadSourcesAreNamed(t *testing.T) {
	deep := -9e6
	for want, spoil := range map[string]func(*source.World){
		"each side must be from 2": func(w *source.World) { w.Samples[1] = 1 },
		"column 550, row 7 is NaN": func(w *source.World) {
			w.Ground = heightFunc(func(x, z int) float32 { return float32(math.Sqrt(math.Hypot(float64(x-550), float64(z-7)) - 0.5)) })
		},
		"--nodata":                     func(w *source.World) { w.Ground = heightFunc(func(int, int) float32 { return -math.MaxFloat32 }) },
		"water at -9e+06 m":            func(w *source.World) { w.Water, w.HeightStep = &deep, 0.001 },
		`"wall": level 0 names vertex`: func(w *source.World) { w.Models[0].Levels[0].Parts[0].Indices[0] = 4 },
		`"wall": it uses texture 2`:    func(w *source.World) { w.Models[0].Levels[0].Parts[0].Material = assets.Matte(2) },
		`"wall": it has no triangles`:  func(w *source.World) { w.Models[0].Levels = nil },
		`"leaves": torn`:               func(w *source.World) { w.Textures[1].Draw = func(*image.NRGBA) error { return errors.New("torn") } },
		"cell 0,0: object": func(w *source.World) {
			w.Placer = placeFunc(func(int, int) ([]assets.Object, error) { return []assets.Object{{Model: 9, Scale: 1}}, nil })
		},
	} {
		src := furnished()
		spoil(src)
		if err := overOldWorld(t, func(path string) error { return Cook(t.Context(), src, path, nil) }); !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, want %q in it", err, want)
		}
	}
}

func TestBadDestinationsAreRefusedBeforeAnyWork(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]string{dir: "is a folder", filepath.Join(dir, "no", "w.ffw"): "does not exist", "": "has no name"} {
		err := Cook(t.Context(), furnished(), path, func(string, float64) { t.Errorf("%q: the cook began", path) })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q in it", path, err, want)
		}
	}
}

func TestProgressRisesToOne(t *testing.T) {
	var seen []float64
	if err := Cook(t.Context(), furnished(), filepath.Join(t.TempDir(), "w.ffw"), func(_ string, done float64) { seen = append(seen, done) }); err != nil {
		t.Fatal(err)
	}
	if len(seen) < 30 || !slices.IsSorted(seen) || seen[0] != 0 || seen[len(seen)-1] != 1 {
		t.Errorf("the progress went %v", seen)
	}
}

func BenchmarkCook(b *testing.B) {
	src, path := terrain([2]int{1025, 1025}, [2]int{2048, 2048}), filepath.Join(b.TempDir(), "w.ffw")
	for b.Loop() {
		if err := Cook(b.Context(), src, path, nil); err != nil {
			b.Fatal(err)
		}
	}
}
