package farfield_test

import (
	"image"
	"image/color"
	"math"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/render/sky"
)

// A studio shows squares of 2 m high above the ground, so that only the sky is behind them.
type studio struct{ *farfield.Engine }

var studioCamera = farfield.Camera{Position: mgl64.Vec3{128, 500, 130.2}}

func openStudio(t *testing.T, view farfield.View) studio {
	return studio{start(t, bareWorld(t), farfield.Options{Settings: farfield.Settings{View: view}})}
}

// show returns a picture of some instances, and removes them.
func (s studio) show(instances ...*farfield.Instance) *image.RGBA {
	picture := shoot(s.Engine, studioCamera).RGBA
	for _, one := range instances {
		one.Remove()
	}
	return picture
}

// hang adds a mesh in front of the camera, some metres further back.
func (s studio) hang(mesh farfield.Mesh, back float64) *farfield.Instance {
	return s.Add(must(s.NewModel("square", mesh)), farfield.Transform{Position: mgl64.Vec3{128, 500, 128 - back}})
}

func colourAt(picture *image.RGBA, x, y float64) color.RGBA {
	return picture.RGBAAt(int(x*side), int(y*side))
}

func closeTo(got color.RGBA, want [3]int, slack float64) bool {
	return max(math.Abs(float64(int(got.R)-want[0])), math.Abs(float64(int(got.G)-want[1])), math.Abs(float64(int(got.B)-want[2]))) <= slack
}

func channels(c color.RGBA) [3]int { return [3]int{int(c.R), int(c.G), int(c.B)} }

func uniform(c color.NRGBA) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	picture.SetNRGBA(0, 0, c)
	return picture
}

func TestFilesShowTheirMaterials(t *testing.T) {
	s := openStudio(t, farfield.ViewAlbedo)
	empty := s.show()
	type spot struct {
		x, y float64
		want [3]int
	}
	behind := func(x, y float64) spot { return spot{x, y, channels(colourAt(empty, x, y))} }
	red, white := [3]int{255, 0, 0}, [3]int{255, 255, 255}
	quarters := func(from float64) []spot {
		return []spot{{from, from, red}, {1 - from, from, [3]int{0, 255, 0}}, {from, 1 - from, [3]int{0, 0, 255}}, {1 - from, 1 - from, [3]int{255, 255, 0}}}
	}
	for _, c := range []struct {
		file  string
		slack float64
		spots []spot
	}{
		{"gold", 2, []spot{{0.3, 0.3, [3]int{255, 227, 158}}}},
		{"emissive", 2, quarters(0.3)},
		{"glass", 2, []spot{behind(0.3, 0.3), behind(0.7, 0.7)}},
		{"nearest", 2, append(quarters(0.13), quarters(0.48)...)},
		{"vertex-tint", 6, []spot{{0.3, 0.5, [3]int{227, 0, 134}}, {0.7, 0.5, [3]int{134, 0, 227}}}},
		{"vertex-alpha", 2, []spot{behind(0.5, 0.47), {0.5, 0.53, red}}},
		// The picture is a red square with a white border, and is 3.6 pixels wide here.
		{"clamp-wide", 2, []spot{{0.46, 0.5, white}, {0.54, 0.5, white}, {0.5, 0.46, white}, {0.5, 0.54, white}, {0.2, 0.5, white}, {0.2, 0.2, white}}},
		{"clamp-wide", 130, []spot{{0.495, 0.495, red}, {0.505, 0.505, red}}},
	} {
		model := must(s.LoadModel(filepath.Join("testdata", "materials", c.file+".gltf")))
		picture := s.show(s.Add(model, farfield.Transform{Position: mgl64.Vec3{128, 499, 128}}))
		for _, spot := range c.spots {
			if got := colourAt(picture, spot.x, spot.y); !closeTo(got, spot.want, c.slack) {
				t.Errorf("%s at %g, %g is %v, want %v", c.file, spot.x, spot.y, got, spot.want)
			}
		}
	}

	mirrored := sheet(1, 0)
	ramp := image.NewGray(image.Rect(0, 0, 2, 1))
	ramp.Pix[1], mirrored.Texture, mirrored.Wrap, mirrored.Nearest = 255, ramp, assets.Mirror, true
	for i := range mirrored.UVs {
		mirrored.UVs[i][0] *= 2
	}
	picture := s.show(s.hang(mirrored, 0))
	for x, want := range map[float64][3]int{0.2: {}, 0.4: white, 0.6: white, 0.8: {}} {
		if got := colourAt(picture, x, 0.5); !closeTo(got, want, 2) {
			t.Errorf("a mirrored texture is %v at %g, want %v", got, x, want)
		}
	}
}

func TestAShinyMaterialShowsTheSameTexelsAsAPlainOne(t *testing.T) {
	s, mesh := openStudio(t, farfield.ViewAlbedo), sheet(5, 0)
	mesh.Texture = striped(256).Texture
	plain := s.show(s.hang(mesh, -1))
	mesh.Gloss = 0.5
	if shiny := s.show(s.hang(mesh, -1)); rms(shiny.Pix, plain.Pix) > 0.5 {
		t.Errorf("the two differ by %.1f codes", rms(shiny.Pix, plain.Pix))
	}
}

func TestBlendedSurfacesAreSortedInEachPixel(t *testing.T) {
	s := openStudio(t, farfield.ViewAlbedo)
	panes := []color.NRGBA{{R: 255, A: 128}, {G: 255, A: 128}, {B: 255, A: 128}, {R: 255, G: 255, B: 255, A: 128}} // nearest first
	over := func(background [3]int, panes []color.NRGBA) [3]int {
		for i := len(panes) - 1; i >= 0; i-- {
			background = [3]int{(background[0] + int(panes[i].R) + 1) / 2, (background[1] + int(panes[i].G) + 1) / 2, (background[2] + int(panes[i].B) + 1) / 2}
		}
		return background
	}
	hang := func(order ...int) (instances []*farfield.Instance) {
		for _, i := range order {
			mesh := sheet(1, 0)
			if mesh.Blend = true; i%2 == 0 {
				mesh.Colour = panes[i]
			} else {
				mesh.Texture = uniform(panes[i])
			}
			instances = append(instances, s.hang(mesh, 0.01*float64(i)))
		}
		return instances
	}
	sky := channels(colourAt(s.show(), 0.4, 0.4))
	for _, order := range [][]int{{0, 1, 2, 3}, {2, 3, 1, 0}} {
		if got, want := colourAt(s.show(hang(order...)...), 0.4, 0.4), over(sky, panes); !closeTo(got, want, 3) {
			t.Errorf("added in the order %v, they make %v, want %v", order, got, want)
		}
	}
	wall := sheet(1, 0)
	wall.Colour = color.Black
	if got, want := colourAt(s.show(append(hang(0, 1, 2), s.hang(wall, 0.015))...), 0.4, 0.4), over([3]int{}, panes[:2]); !closeTo(got, want, 3) {
		t.Errorf("with a wall among them, they make %v, want %v", got, want)
	}
}

func TestMaterialsInTheLight(t *testing.T) {
	s := openStudio(t, farfield.ViewLit)
	look := func(change func(*farfield.Mesh)) color.RGBA {
		mesh := sheet(1, 0)
		mesh.Colour = color.Gray{Y: 120}
		change(&mesh)
		return colourAt(s.show(s.hang(mesh, 0)), 0.5, 0.5)
	}
	facing := func(m *farfield.Mesh, normal mgl64.Vec3) {
		normal = normal.Normalize()
		for i := range m.Normals {
			m.Normals[i] = [3]float32{float32(normal[0]), float32(normal[1]), float32(normal[2])}
		}
	}
	same := func(what string, got, want color.RGBA) {
		t.Helper()
		if !closeTo(got, channels(want), 3) {
			t.Errorf("%s is %v, want %v", what, got, want)
		}
	}
	matte, orange := look(func(*farfield.Mesh) {}), color.RGBA{R: 220, G: 130, B: 30, A: 255}
	same("an unlit colour", look(func(m *farfield.Mesh) { m.Colour, m.Unlit = orange, true }), orange)
	same("the back of a double-sided square", look(func(m *farfield.Mesh) {
		m.DoubleSided, m.Indices = true, []uint32{0, 3, 2, 0, 1, 3}
		facing(m, mgl64.Vec3{0, 0, -1})
	}), matte)
	if glowing := look(func(m *farfield.Mesh) { m.Emission = [3]float64{0, 2, 0} }); glowing.G < 240 || math.Abs(float64(glowing.R)-float64(matte.R)) > 3 {
		t.Errorf("green emission turns %v into %v", matte, glowing)
	}

	// A tilt to the west, and upwards, turns a square towards the sun.
	tilted, bump := look(func(m *farfield.Mesh) { facing(m, mgl64.Vec3{-0.6, 0.36, 0.714}) }), color.NRGBA{R: 51, G: 173, B: 219, A: 255}
	if int(tilted.G) < int(matte.G)+8 {
		t.Errorf("a tilt turns %v only into %v", matte, tilted)
	}
	same("a normal map", look(func(m *farfield.Mesh) { m.NormalTexture = uniform(bump) }), tilted)
	same("a normal map that is mirrored", look(func(m *farfield.Mesh) {
		m.NormalTexture = uniform(color.NRGBA{R: 255 - bump.R, G: bump.G, B: bump.B, A: 255})
		for i := range m.UVs {
			m.UVs[i][0] = 1 - m.UVs[i][0]
		}
	}), tilted)
	same("a normal map with tangents that point up", look(func(m *farfield.Mesh) {
		m.NormalTexture = uniform(color.NRGBA{R: bump.G, G: 255 - bump.R, B: bump.B, A: 255})
		m.Tangents = [][4]float32{{0, 1, 0, 1}, {0, 1, 0, 1}, {0, 1, 0, 1}, {0, 1, 0, 1}}
	}), tilted)

	halfway := sky.Sun(assets.DefaultSun.Time, assets.DefaultSun.Latitude).Add(mgl64.Vec3{0, 0, 1}) // between the sun and the camera
	metal := func(normal mgl64.Vec3, surface color.NRGBA) color.RGBA {
		return look(func(m *farfield.Mesh) {
			m.Metalness, m.SurfaceTexture = 1, uniform(surface)
			facing(m, normal)
		})
	}
	smooth, askew := color.NRGBA{R: 255, G: 60, B: 255, A: 255}, mgl64.Vec3{0.3, 0.3, 1}
	glint, mirror, occluded := metal(halfway, smooth), metal(askew, smooth), metal(askew, color.NRGBA{G: 60, B: 255, A: 255})
	rough := metal(halfway, color.NRGBA{R: 255, G: 255, B: 255, A: 255})
	if glint.G < 250 || rough.G > 180 || int(mirror.B) < int(mirror.R)+15 || mirror.G > matte.G || occluded.B > mirror.B/2 {
		t.Errorf("metal is %v in the sun's glint and %v if it is rough; it mirrors the sky as %v, and %v if it is occluded", glint, rough, mirror, occluded)
	}
}
