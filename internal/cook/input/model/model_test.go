package model

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/fixture"
	"github.com/farfield/farfield/internal/cook/input/gltf"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/srgb"
)

type object = fixture.JSON

func add(t *testing.T, l *Library, scale float64, files ...*fixture.GLTF) Entry {
	t.Helper()
	var scenes []*gltf.Scene
	for _, g := range files {
		scene, err := gltf.Read(t.Context(), fixture.Write(t, t.TempDir(), "a.glb", g.Binary()), false)
		if err != nil {
			t.Fatal(err)
		}
		scenes = append(scenes, scene)
	}
	entry, err := l.Add(t.Context(), "m", scenes, scale)
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

func drawn(t *testing.T, l *Library, m assets.Map) func(u, v float32) color.NRGBA {
	t.Helper()
	side := l.Textures[m.Texture].Side
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	if err := l.Textures[m.Texture].Draw(picture); err != nil {
		t.Fatal(err)
	}
	return func(u, v float32) color.NRGBA {
		return picture.NRGBAAt(int(u*float32(side))%side, int(v*float32(side))%side)
	}
}

// halves is 64 pixels wide.
func halves(left, right color.NRGBA) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, 64, 1))
	for x := range 32 {
		picture.SetNRGBA(x, 0, left)
		picture.SetNRGBA(32+x, 0, right)
	}
	return picture
}

// quad returns the part that a square with some material becomes.
func quad(t *testing.T, l *Library, material func(texture func(left, right color.NRGBA) object) object) source.Part {
	t.Helper()
	var g fixture.GLTF
	g.Quad(material(func(left, right color.NRGBA) object { return object{"index": g.Texture(halves(left, right), 10497)} }), 1)
	add(t, l, 1, &g)
	return l.Models[len(l.Models)-1].Levels[0].Parts[0]
}

type textureFunc = func(left, right color.NRGBA) object

func TestTheAlphaModeChoosesWhatATextureKeeps(t *testing.T) {
	white, faint := color.NRGBA{255, 255, 255, 255}, color.NRGBA{255, 255, 255, 100}
	for _, c := range []struct {
		mode   string
		cutoff float32
		want   assets.AlphaMode
		format assets.TextureFormat
		alpha  uint8
	}{{"OPAQUE", 0.5, assets.Opaque, assets.BC1, 255}, {"MASK", 0.5, assets.Mask, assets.BC1, 0}, {"MASK", 0.25, assets.Mask, assets.BC1, 255}, {"BLEND", 0.5, assets.Blend, assets.BC3, 100}} {
		var (
			l Library
			m assets.ObjectMaterial
		)
		for _, red := range []float32{1, 0.5} {
			m = quad(t, &l, func(texture textureFunc) object {
				return object{"alphaMode": c.mode, "alphaCutoff": c.cutoff, "pbrMetallicRoughness": object{"baseColorTexture": texture(white, faint), "baseColorFactor": []float32{red, 1, 1, 1}}}
			}).Material
		}
		got := drawn(t, &l, m.Maps[assets.ColourMap])(0.75, 0.5)
		if m.Alpha != c.want || m.Colour[0] != 0.5 || len(l.Textures) != 1 || l.Textures[0].Format != c.format || got != (color.NRGBA{255, 255, 255, c.alpha}) {
			t.Errorf("%+v: %+v shows %v, with %d textures", c, m, got, len(l.Textures))
		}
	}
}

func TestOcclusionIsPackedWithRoughnessAndMetalness(t *testing.T) {
	var l Library
	m := quad(t, &l, func(texture textureFunc) object {
		occlusion := texture(color.NRGBA{R: 51, A: 255}, color.NRGBA{A: 255})
		occlusion["strength"] = 0.5
		return object{"occlusionTexture": occlusion, "pbrMetallicRoughness": object{"metallicRoughnessTexture": texture(color.NRGBA{9, 102, 204, 0}, color.NRGBA{}), "roughnessFactor": 0.25}}
	}).Material
	want := color.NRGBA{srgb.Code(0.2), srgb.Code(0.4), srgb.Code(0.8), 255}
	if got := drawn(t, &l, m.Maps[assets.SurfaceMap])(0.25, 0.5); got != want || m.Occlusion != 0.5 || m.Roughness != 0.25 || m.Maps[assets.ColourMap].Used {
		t.Errorf("%+v has the texel %v, want %v", m, got, want)
	}
}

func TestSpecularGlossinessIsConvertedTexelByTexel(t *testing.T) {
	gold, clay, dull := color.NRGBA{255, 227, 158, 204}, color.NRGBA{180, 90, 60, 255}, color.NRGBA{56, 56, 56, 51}
	var l Library
	m := quad(t, &l, func(texture textureFunc) object {
		return object{"extensions": object{"KHR_materials_pbrSpecularGlossiness": object{"diffuseTexture": texture(color.NRGBA{A: 255}, clay), "specularGlossinessTexture": texture(gold, dull)}}}
	}).Material
	colour, surface := drawn(t, &l, m.Maps[assets.ColourMap]), drawn(t, &l, m.Maps[assets.SurfaceMap])
	gold.A = 255
	got := [4]color.NRGBA{colour(0.25, 0), colour(0.75, 0), surface(0.25, 0), surface(0.75, 0)}
	if want := [4]color.NRGBA{gold, clay, {255, srgb.Code(0.2), 255, 255}, {255, srgb.Code(0.8), 0, 255}}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestANormalMapKeepsItsTiltAndGetsTangentsAlongItsOwnU(t *testing.T) {
	flat, tilted := color.NRGBA{128, 128, 255, 255}, color.NRGBA{238, 128, 191, 255}
	// The square's u runs along x and its v along y, so its picture is upside down and the tangents' sign negative.
	for rotation, want := range map[float64][4]int8{0: {127, 0, 0, -127}, math.Pi / 2: {0, 127, 0, -127}} {
		var l Library
		part := quad(t, &l, func(texture textureFunc) object {
			normals := texture(flat, tilted)
			normals["extensions"] = object{"KHR_texture_transform": object{"rotation": rotation}}
			return object{"normalTexture": normals, "pbrMetallicRoughness": object{"baseColorTexture": texture(flat, flat)}}
		})
		normals := part.Material.Maps[assets.NormalMap]
		if got := drawn(t, &l, normals)(0.75, 0.5); got.R != 238 || got.G != 128 || l.Textures[normals.Texture].Format != assets.BC5 || part.Vertices[0].Tangent != want {
			t.Errorf("turned by %g, the texel is %v and the tangent %v, want %v", rotation, got, part.Vertices[0].Tangent, want)
		}
	}
}

func TestAFilesTangentsFollowAMirroredNode(t *testing.T) {
	g := fixture.GLTF{Top: object{"nodes": []object{{"mesh": 0, "scale": []int{1, -2, 1}}}}}
	g.Mesh(object{"material": g.Add("materials", object{"normalTexture": object{"index": g.Texture(halves(color.NRGBA{}, color.NRGBA{}), 10497)}}), "attributes": object{
		"POSITION": g.Floats(3, 0, 0, 0, 1, 0, 0, 0, 1, 0), "NORMAL": g.Floats(3, 0, 0, 1, 0, 0, 1, 0, 0, 1), "TANGENT": g.Floats(4, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1),
	}})
	var l Library
	add(t, &l, 1, &g)
	if got := l.Models[0].Levels[0].Parts[0].Vertices[0].Tangent; got != [4]int8{0, -127, 0, -127} {
		t.Errorf("the tangent is %v", got)
	}
}

func TestALevelThatBlursVertexColoursHasAnError(t *testing.T) {
	const n = 24
	random := rand.New(rand.NewPCG(5, 6))
	var (
		positions, colours []float32
		indices            []uint32
	)
	for i := range uint32(n * n) {
		positions, colours = append(positions, float32(i%n), float32(i/n), 0), append(colours, random.Float32(), random.Float32(), random.Float32())
		if i%n < n-1 && i/n < n-1 {
			indices = append(indices, i, i+1, i+n, i+1, i+n+1, i+n)
		}
	}
	var g fixture.GLTF
	g.Mesh(object{"attributes": object{"POSITION": g.Floats(3, positions...), "COLOR_0": g.Floats(3, colours...)}, "indices": g.Indices(indices...)})
	var l Library
	add(t, &l, 1, &g)
	levels := addCoarserLevels(l.Models[0].Levels)
	if v := levels[0].Parts[0].Vertices[0]; v.Colour[1] != srgb.Code(colours[1]) || count(levels[1]) < count(levels[0]) && levels[1].Error < 0.1 {
		t.Errorf("the first vertex is %+v, and the second level has %d triangles with an error of %g m", v, count(levels[1]), levels[1].Error)
	}
}

func sphere(n int) *fixture.GLTF {
	g := new(fixture.GLTF)
	positions, _, indices := fixture.Sphere(n)
	at := g.Floats(3, positions...)
	g.Mesh(object{"attributes": object{"POSITION": at, "NORMAL": at}, "indices": g.Indices(indices...)})
	return g
}

func count(level source.Level) int {
	all, _ := triangles(level)
	return all
}

func TestALargeModelStaysOneAndIsLeftForTheHierarchy(t *testing.T) {
	var l Library
	entry := add(t, &l, 10, sphere(300))
	if m := l.Models[0]; len(l.Models) != 1 || !m.Continuous || len(m.Levels) != 1 || len(m.Levels[0].Parts) < 2 || count(m.Levels[0]) != 2*300*300 || math.Abs(entry.Radius-10) > 1e-3 {
		t.Errorf("%+v is %d models, the first with %d levels and %d triangles", entry, len(l.Models), len(m.Levels), count(m.Levels[0]))
	}
}

func TestAUsersOwnLevelsAreKeptAndMeasured(t *testing.T) {
	var l Library
	add(t, &l, 2, sphere(32), sphere(8))
	levels := l.Models[0].Levels
	// The middle of a quad of 45° by 22.5° lies this far below a sphere of radius 2.
	sag := 2 * (1 - math.Cos(math.Pi/8)*math.Cos(math.Pi/16))
	if len(levels) < 3 || count(levels[1]) != 128 || math.Abs(float64(levels[1].Error)/sag-1) > 0.1 || levels[2].Error <= levels[1].Error {
		t.Errorf("%d levels; the second has %d triangles and an error of %g, want %g", len(levels), count(levels[1]), levels[1].Error, sag)
	}
}
