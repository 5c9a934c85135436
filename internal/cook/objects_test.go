package cook

import (
	"bytes"
	"image"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/cook/inspect"
	"github.com/farfield/farfield/internal/cook/sample"
	"github.com/farfield/farfield/internal/cook/source"
)

func painted(name string, side int, colour func(x, y int) [3]uint8) source.Texture {
	return source.Texture{Name: name, Side: side, Draw: func(dst *image.NRGBA) error {
		for i := range side * side {
			c := colour(i%side, i/side)
			copy(dst.Pix[4*i:], []uint8{c[0], c[1], c[2], 255})
		}
		return nil
	}}
}

// strip is a bumpy band of n by 4 quads along x, with its texture coordinates from 0 to repeats.
func strip(name string, texture, n int, quad, repeats float32) source.Model {
	part := source.Part{Material: assets.Matte(texture)}
	for i := range 5 * (n + 1) {
		x, z := float32(i/5), float32(i%5)
		part.Vertices = append(part.Vertices, assets.Vertex{
			Position: [3]float32{x * quad, hills(i/5, i%5) * quad / 64, z * quad}, Normal: [4]int8{0, 127, 0, 127}, UV: [2]float32{repeats * x / float32(n), z / 4},
		})
		if k := uint16(i); i/5 < n && i%5 < 4 {
			part.Indices = append(part.Indices, k, k+1, k+5, k+5, k+1, k+6)
		}
	}
	return source.Model{Name: name, Levels: []source.Level{{Parts: []source.Part{part}}}}
}

func withObjects(textures []source.Texture, models []source.Model, cells map[image.Point][]assets.Object) *source.World {
	w := terrain([2]int{400, 200}, [2]int{8, 8})
	w.Textures, w.Models = textures, models
	w.Placer = placeFunc(func(x, z int) ([]assets.Object, error) { return cells[image.Pt(x, z)], nil })
	return w
}

// verified cooks a world on one core and on several, and checks it.
func verified(t *testing.T, src *source.World) *assets.World {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	first := cooked(t, src)
	runtime.GOMAXPROCS(5)
	w := cooked(t, src)
	if !bytes.Equal(must(os.ReadFile(first.Path())), must(os.ReadFile(w.Path()))) {
		t.Error("a second cook gives other bytes")
	}
	must(inspect.Verify(t.Context(), w, func(fault string) { t.Error(fault) }))
	return w
}

// A corner is one of a triangle as an object shows it, in the world.
type corner struct {
	at      [3]float64
	uv      [2]float32
	texture uint32
}

func corners(w *assets.World, cell image.Point, o assets.Object, level int) (list []corner) {
	m := &w.Models[o.Model]
	mesh, _, err := cluster.Extract(func(page int) (cluster.Page, error) {
		decoded, _, err := m.DecodePage(new(cluster.Decoder), make([]byte, cluster.PageBytes), must(w.Read(m.Pages[page].Block)), page, nil)
		return decoded, err
	}, 1.01*m.Levels[min(level, len(m.Levels)-1)].Error, math.MaxInt)
	must(0, err)
	sin, cos := math.Sincos(float64(o.Yaw))
	for i, index := range mesh.Indices {
		p, part := mesh.Positions[index], m.Parts[mesh.Materials[i/3]]
		x, y, z := float64(p[0]*o.Scale), float64(p[1]*o.Scale), float64(p[2]*o.Scale)
		list = append(list, corner{[3]float64{
			256*float64(cell.X) + float64(o.Position[0]) + x*cos - z*sin, float64(o.Position[1]) + y, 256*float64(cell.Y) + float64(o.Position[2]) + x*sin + z*cos,
		}, mesh.UVs[index], w.Materials[part.Material].Maps[assets.ColourMap].Texture})
	}
	return list
}

func (c corner) meets(d corner) bool {
	return math.Abs(c.at[0]-d.at[0])+math.Abs(c.at[1]-d.at[1])+math.Abs(c.at[2]-d.at[2]) < 1e-3
}

func TestDuplicateTexturesAreDroppedAndReported(t *testing.T) {
	brick := func(x, y int) [3]uint8 { return [3]uint8{uint8(noise(x, y)), uint8(2 * x), uint8(noise(x/8, y/4))} }
	halved := func(x, y int) (c [3]uint8) { // by averaging codes, as most tools do
		for k := range c {
			c[k] = uint8((int(brick(2*x, 2*y)[k]) + int(brick(2*x+1, 2*y)[k]) + int(brick(2*x, 2*y+1)[k]) + int(brick(2*x+1, 2*y+1)[k]) + 2) / 4)
		}
		return c
	}
	textures := []source.Texture{
		painted("small", 64, halved), painted("brick", 128, brick), painted("brick", 128, brick), painted("renamed", 128, brick), painted("small again", 64, halved),
		painted("marked", 64, func(x, y int) [3]uint8 {
			c := halved(x, y)
			if x == 9 && y == 9 {
				c[1] += 30
			}
			return c
		}),
	}
	var models []source.Model
	for i, texture := range textures {
		models = append(models, strip(texture.Name, i, 1, 1, 1))
	}
	src, path := withObjects(textures, models, nil), filepath.Join(t.TempDir(), "w.ffw")
	var log strings.Builder
	Recipe{Sample: new(sample.Options)}.report(&log, src, must(stepCache{}.cook(t.Context(), src, path, nil)), nil)
	if want := "dropped: 4 (copies: 3, mips of larger ones: 1), which saves 26.6"; !strings.Contains(log.String(), want) {
		t.Errorf("the cook says %q, want %q in it", log.String(), want)
	}
	w := verified(t, src)
	for i, want := range []string{"brick", "brick", "brick", "brick", "brick", "marked"} {
		if got := w.Textures[w.Materials[w.Models[i].Parts[0].Material].Maps[assets.ColourMap].Texture].Name; got != want || len(w.Textures) != 2 {
			t.Errorf("model %d has %q of %d textures, want %q of 2", i, got, len(w.Textures), want)
		}
	}
}

func TestSmallOneOffsBecomeOneDrawThatLooksTheSame(t *testing.T) {
	var (
		textures []source.Texture
		models   []source.Model
		objects  []assets.Object
	)
	for i, name := range []string{"cart", "well", "stall", "crate", "tiled", "hall", "door", "twin"} {
		textures = append(textures, painted(name, 64>>(i%2), func(x, y int) [3]uint8 { return [3]uint8{uint8(30 * i), uint8(x / 16 * 60), uint8(y / 16 * 60)} }))
		models = append(models, strip(name, i, 3, 0.5, 1))
		objects = append(objects, assets.Object{ID: uint64(i), Position: [3]float32{float32(9 * i), 3, 40}, Yaw: float32(i), Scale: 1 + float32(i)/8, Model: uint32(i)})
	}
	models[0].Levels = append(models[0].Levels, source.Level{Error: 0.25, Parts: strip("", 0, 1, 0.5, 1).Levels[0].Parts})
	models[4], objects[5].Scale, models[6].Kind = strip("tiled", 4, 3, 0.5, 2), 20, assets.KindDoor
	w := verified(t, withObjects(textures, models, map[image.Point][]assets.Object{{1, 1}: objects, {0, 0}: {{ID: 99, Scale: 1, Model: 7}}}))
	for i, m := range w.Models {
		if m.Batched != (i < 5) || m.IsBatch != (i == 8) || m.IsBatch && m.Far != assets.FarNone {
			t.Errorf("model %d is %+v", i, m)
		}
	}
	cell, summary := must(w.ReadCell(1, 1)), must(inspect.Summarise(w))
	if len(cell) != 9 || summary.Objects != 9 || len(summary.Models) != 8 || summary.Batches != 1 || len(must(inspect.ReadCell(w, 1, 1)).Objects) != 8 {
		t.Fatalf("the cell holds %v, of %+v", cell, summary)
	}
	if levels := w.Models[8].Levels; len(levels) != 2 || levels[1].Error != 0.25 || w.Models[8].Parts[1].Error != 0 || w.Models[8].Parts[2].Error == 0 {
		t.Fatalf("its levels are %+v, want two with a part for the atlas and one for the texture that repeats", levels)
	}
	colour := func(c corner) [3]uint8 {
		texture := w.Textures[c.texture]
		mip := must(w.Read(w.Tails[0]))[int(c.texture)*assets.BC1.TailBytes():]
		if texture.Mips != nil {
			mip = must(w.Read(texture.Mips[0]))
		}
		at := func(v float32) int { return min(int(v*float32(texture.Side)), texture.Side-1) }
		rgb, _ := texel(mip, texture.Side, at(c.uv[0]), at(c.uv[1]))
		return rgb
	}
	for level := range 2 {
		var want []corner
		for _, o := range cell[:5] {
			want = append(want, corners(w, image.Point{}, o, level)...)
		}
		got := corners(w, image.Point{}, cell[8], level)
		missing := func(a corner) bool { // a cluster has its own order
			return !slices.ContainsFunc(got, func(b corner) bool { return a.meets(b) && colour(a) == colour(b) })
		}
		if len(got) != len(want) || slices.ContainsFunc(want, missing) {
			t.Errorf("level %d of the batch differs from its members", level)
		}
	}
}

func TestNormalTexturesSurviveDeduplicationAndBatching(t *testing.T) {
	var (
		textures []source.Texture
		models   []source.Model
		objects  []assets.Object
	)
	for i, name := range []string{"grey", "grey", "red", "bumps", "bumps"} {
		textures = append(textures, painted(name, 32, func(int, int) [3]uint8 { return [3]uint8{name[0], name[1], 255} }))
		models = append(models, strip(string(rune('a'+i)), 2*(i%2), 3, 0.5, 1))
		objects = append(objects, assets.Object{ID: uint64(i), Position: [3]float32{float32(9 * i), 3, 40}, Scale: 1, Model: uint32(i)})
	}
	models[4] = strip("wall", 0, 150, 2, 1)
	for _, i := range []int{2, 4} {
		part := &models[i].Levels[0].Parts[0]
		part.Material.Maps[assets.NormalMap] = assets.Map{Used: true, Texture: 4}
	}
	w := verified(t, withObjects(textures, models, map[image.Point][]assets.Object{{}: objects}))
	bumpy := 0
	for _, m := range w.Models {
		for _, part := range m.Parts {
			maps := w.Materials[part.Material].Maps
			if !maps[assets.NormalMap].Used || m.Batched {
				continue
			}
			bumpy++
			if w.Textures[maps[assets.ColourMap].Texture].Name != "grey" || w.Textures[maps[assets.NormalMap].Texture].Name != "bumps" {
				t.Errorf("%s has the part %+v", m.Name, part)
			}
		}
	}
	if s := must(inspect.Summarise(w)); bumpy != 2 || s.Batches != 1 || !s.Models[4].Bumpy || s.Models[0].Bumpy {
		t.Errorf("%d parts are bumpy in %+v", bumpy, s)
	}
}

func TestATextureThatModelsShareCountsAsSaved(t *testing.T) {
	src := furnished()
	if got := sharedByImporter(src); got != (savings{copies: 1, bytes: int64(assets.BC1.TailBytes())}) {
		t.Errorf("two models that share a texture save %+v", got)
	}
}
