package farfield_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/streamer"
)

// plain is flat black ground with one object in the middle.
type plain struct{}

func (plain) Heights(dst []float32, _ image.Rectangle) error { clear(dst); return nil }

func (plain) Paint(dst [][3]uint8, _ image.Rectangle, _ source.Surface) error { clear(dst); return nil }

func (plain) Place(dst []assets.Object, _, _ int) ([]assets.Object, error) {
	return append(dst, assets.Object{ID: 1, Position: [3]float32{32, 1, 32}, Scale: 1}), nil
}

// brightness looks down on a level square whose u runs east and v south, and returns the green of its middle.
func brightness(t *testing.T, normal [3]float64, bump *[3]float64) int {
	texture := func(linear [3]float64) source.Texture {
		code := func(v float64) uint8 { return uint8(math.Round(255 * (1.055*math.Pow(v, 1/2.4) - 0.055))) }
		return source.Texture{Name: "plain", Side: assets.TailSide, Draw: func(dst *image.NRGBA) error {
			draw.Draw(dst, dst.Rect, image.NewUniform(color.NRGBA{code(linear[0]), code(linear[1]), code(linear[2]), 255}), image.Point{}, draw.Src)
			return nil
		}}
	}
	part, textures := source.Part{Material: assets.Matte(0), Indices: []uint16{0, 2, 3, 0, 3, 1}}, []source.Texture{texture([3]float64{0.3, 0.3, 0.3})}
	for corner := range 4 {
		u, v := float32(corner&1), float32(corner>>1)
		part.Vertices = append(part.Vertices, assets.Vertex{
			Position: [3]float32{8*u - 4, 0, 8*v - 4}, UV: [2]float32{u, v},
			Normal: [4]int8{int8(127 * normal[0]), int8(127 * normal[1]), int8(127 * normal[2]), 127},
		})
	}
	if bump != nil {
		part.Material.Maps[assets.NormalMap], part.Material.NormalScale = assets.Map{Used: true, Texture: 1}, 1
		textures = append(textures, texture([3]float64{bump[0]/2 + 0.5, bump[1]/2 + 0.5, bump[2]/2 + 0.5}))
	}
	w := cooked(t, &source.World{
		Samples: [2]int{65, 65}, Spacing: [2]float64{1, 1}, HeightStep: 1, Ground: plain{}, Texels: [2]int{64, 64}, Painter: plain{},
		CellSize: 64, Placer: plain{}, Textures: textures, Models: []source.Model{{Name: "square", Levels: []source.Level{{Parts: []source.Part{part}}}}},
	})
	e := openOn(t, w, units.Dims{W: 32, H: 32}, streamer.Drive{})
	check(e.SettleContext(t.Context(), flight.Motion{Pose: flight.Pose{X: 32, Y: 6, Z: 32, Yaw: 40, Pitch: -90}}.Camera()))
	return int(must(e.Picture()).(*image.RGBA).RGBAAt(16, 16).G)
}

// This is how worlds of format 1 hold normal maps: as BC1, on meshes without tangents.
func TestANormalTextureIsLitLikeTheSlopeThatItStandsFor(t *testing.T) {
	up := [3]float64{0, 1, 0}
	level := brightness(t, up, nil)
	// A texture's x is east here, and its y, up the picture, north.
	for _, c := range []struct{ bump, normal [3]float64 }{
		{[3]float64{0.6, 0, 0.8}, [3]float64{0.6, 0.8, 0}},
		{[3]float64{0, 0.6, 0.8}, [3]float64{0, 0.8, -0.6}},
	} {
		got, want := brightness(t, up, &c.bump), brightness(t, c.normal, nil)
		if math.Abs(float64(got-want)) > 4 || math.Abs(float64(want-level)) < 8 {
			t.Errorf("a texel of %v gives %d; a normal of %v gives %d, and a level one %d", c.bump, got, c.normal, want, level)
		}
	}
}
