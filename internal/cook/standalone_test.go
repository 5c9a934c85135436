package cook

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/bc"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/cook/input/fixture"
	"github.com/farfield/farfield/internal/cook/srgb"
)

func TestAModelCookedAloneEqualsTheOneInAWorld(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 128, 128))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(i * 7)
	}
	var g fixture.GLTF
	g.Quad(fixture.JSON{"pbrMetallicRoughness": fixture.JSON{"baseColorTexture": fixture.JSON{"index": g.Texture(picture, 10497)}}}, 1)
	positions, _, indices := fixture.Sphere(75)
	g.Mesh(fixture.JSON{"attributes": fixture.JSON{"POSITION": g.Floats(3, positions...)}, "indices": g.Indices(indices...)})
	dir := t.TempDir()
	alone := must(ModelFromFile(t.Context(), fixture.Write(t, dir, "m.glb", g.Binary())))

	fixture.Write(t, dir, "h.asc", []byte("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n1 2\n3 4\n"))
	manifest := fixture.Write(t, dir, "w.toml", []byte("[terrain]\nheightmap='h.asc'\n[[model]]\nname='m'\nfile='m.glb'\n"))
	if err := Build(t.Context(), []string{manifest}, input.Flags{}, filepath.Join(dir, "w.ffw"), io.Discard, nil); err != nil {
		t.Fatal(err)
	}
	w := must(assets.Open(filepath.Join(dir, "w.ffw")))
	defer w.Close()
	want := w.Models[0]
	if len(w.Models) != 1 || len(want.Pages) < 2 || len(alone.Pages) != len(want.Pages) || len(alone.Textures) != len(w.Textures) {
		t.Fatalf("%d pages and %d textures, against %d and %d in the world", len(alone.Pages), len(alone.Textures), len(want.Pages), len(w.Textures))
	}
	for i := range want.Pages {
		if !bytes.Equal(alone.Mesh.RawPages[i], must(w.Read(want.Pages[i].Block))) {
			t.Errorf("page %d differs", i)
		}
		want.Pages[i].Block = assets.Block{}
	}
	if !bytes.Equal(alone.Mesh.RawCollision, must(w.Read(want.Collision))) {
		t.Error("the collision mesh differs")
	}
	want.Collision = assets.Block{}
	if !reflect.DeepEqual(alone.Model, want) {
		t.Errorf("the model is %+v, want %+v", alone.Model, want)
	}
	for i, texture := range w.Textures {
		for k, mip := range texture.Mips {
			if !bytes.Equal(alone.Mips[i][k], must(w.Read(mip))) || alone.Textures[i].Mips[k].Size != mip.Size {
				t.Errorf("mip %d of texture %d differs", k, i)
			}
		}
	}
	if !bytes.Equal(slices.Concat(alone.Tails...), must(w.Read(w.Tails[0]))) {
		t.Error("the tails differ")
	}
}

func TestModelFromMesh(t *testing.T) {
	triangle := func() Mesh {
		return Mesh{Positions: [][3]float32{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}, Indices: []uint32{0, 1, 2}}
	}
	orange := color.NRGBA{R: 255, G: 130, A: 255}
	plain, textured := triangle(), triangle()
	plain.Colour, plain.DoubleSided = orange, true
	textured.Texture, textured.UVs = &image.Paletted{Pix: []byte{0}, Stride: 1, Rect: image.Rect(5, 5, 6, 6), Palette: color.Palette{orange}}, make([][2]float32, 3)
	m := must(ModelFromMesh(t.Context(), "m", plain))
	if got := m.Materials[0]; srgb.Code16[int(65535*got.Colour[1])] != 130 || !got.DoubleSided || len(m.Textures) > 0 || m.Max != [3]float32{2, 3, 0} {
		t.Errorf("the material is %+v, and the model %+v", got, m.Model)
	}
	var texels [16][3]uint8
	bc.DecodeBC1(&texels, le.Uint64(must(ModelFromMesh(t.Context(), "m", textured)).Tails[0]))
	if texels[0] != [3]uint8{255, 130, 0} {
		t.Errorf("the texture is %v", texels[0])
	}
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(*Mesh){
		"0 indices":             func(m *Mesh) { m.Indices = nil },
		"2 indices":             func(m *Mesh) { m.Indices = m.Indices[:2] },
		"names vertex 3":        func(m *Mesh) { m.Indices[1] = 3 },
		"position [NaN":         func(m *Mesh) { m.Positions[2][0] = nan },
		"normal [0 NaN":         func(m *Mesh) { m.Normals = [][3]float32{1: {0, nan, 0}, 2: {}} },
		"1 normals":             func(m *Mesh) { m.Normals = make([][3]float32, 1) },
		"0 texture coordinates": func(m *Mesh) { m.Texture = textured.Texture },
		"1 colours":             func(m *Mesh) { m.Colours = make([]color.NRGBA, 1) },
		"gloss is NaN":          func(m *Mesh) { m.Gloss = math.NaN() },
		"emission is [0 -1 0]":  func(m *Mesh) { m.Emission[1] = -1 },
		"Cutout and Blend":      func(m *Mesh) { m.Cutout, m.Blend = true, true },
		"0x0 pixels":            func(m *Mesh) { m.Texture = &image.Gray{} },
	} {
		mesh := triangle()
		spoil(&mesh)
		if _, err := ModelFromMesh(t.Context(), "m", mesh); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
