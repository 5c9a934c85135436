package farfield_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/judge"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/input"
)

var (
	forestTerrain = flag.String("forest-terrain", "", "a heightmap with a known spacing on which BenchmarkForestCover plants its forests, in place of generated hills")
	forestSides   = flag.Int("forest-sides", 2, "from how many sides BenchmarkForestCover looks at each elevation")
	forestCook    = flag.String("forest-cook", "", "another release's cook, with which BenchmarkForestCover cooks them")
)

// A treeTriangle is solid bark or needles, or half of a card of leaves.
type treeTriangle struct {
	corners [3]mgl64.Vec3
	uv      [3]mgl64.Vec2
}

// A tree is the parts of a model: bark, a solid crown, and leaves.
type tree [3][]treeTriangle

const leafPart = 2

// lathe turns an outline of radii and heights round the y axis.
func lathe(sides int, outline ...[2]float64) (triangles []treeTriangle) {
	at := func(side, row int) mgl64.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * float64(side) / float64(sides))
		return mgl64.Vec3{outline[row][0] * sin, outline[row][1], outline[row][0] * cos}
	}
	for row := range len(outline) - 1 {
		for side := range sides {
			a, b, c, d := at(side, row), at(side+1, row), at(side+1, row+1), at(side, row+1)
			if outline[row][0] > 0 {
				triangles = append(triangles, treeTriangle{corners: [3]mgl64.Vec3{a, b, c}})
			}
			if outline[row+1][0] > 0 {
				triangles = append(triangles, treeTriangle{corners: [3]mgl64.Vec3{a, c, d}})
			}
		}
	}
	return triangles
}

func trunk(height float64) []treeTriangle {
	return lathe(5, [2]float64{0.4, -1}, [2]float64{0.2, height})
}

func conifer() tree {
	return tree{trunk(4), lathe(8, [2]float64{0, 3}, [2]float64{3.5, 3}, [2]float64{1.4, 9}, [2]float64{2.4, 9}, [2]float64{0, 18})}
}

// lowPolyOak is solid, and wider than it is tall.
func lowPolyOak() tree {
	return tree{trunk(4), lathe(8, [2]float64{0, 3}, [2]float64{5.5, 4.5}, [2]float64{5, 7.5}, [2]float64{0, 9.5})}
}

// leafyTree has loose cards in an airy crown, as trees from modelling tools do.
func leafyTree() (t tree) {
	random := rand.New(rand.NewPCG(1, 2))
	direction := func() mgl64.Vec3 {
		return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize()
	}
	for range 300 {
		middle, right := direction().Mul(4*math.Cbrt(random.Float64())), direction().Mul(0.6)
		middle[1] = 10 + 1.4*middle[1]
		up := right.Cross(direction()).Normalize().Mul(0.6)
		a, b, c, d := middle.Sub(right).Sub(up), middle.Add(right).Sub(up), middle.Add(right).Add(up), middle.Sub(right).Add(up)
		t[leafPart] = append(t[leafPart],
			treeTriangle{[3]mgl64.Vec3{a, b, c}, [3]mgl64.Vec2{{0, 0}, {1, 0}, {1, 1}}}, treeTriangle{[3]mgl64.Vec3{a, c, d}, [3]mgl64.Vec2{{0, 0}, {1, 1}, {0, 1}}})
	}
	t[0] = trunk(11)
	return t
}

// onLeaf is the texture of a card: nine round leaves, which cover 45% of it.
func onLeaf(uv mgl64.Vec2) bool {
	return math.Hypot(3*uv[0]-math.Floor(3*uv[0])-0.5, 3*uv[1]-math.Floor(3*uv[1])-0.5) < 0.38
}

func (t *tree) gltf() []byte {
	leaves := image.NewNRGBA(image.Rect(0, 0, 128, 128))
	for i := range 128 * 128 {
		if onLeaf(mgl64.Vec2{(float64(i%128) + 0.5) / 128, (float64(i/128) + 0.5) / 128}) {
			leaves.SetNRGBA(i%128, i/128, color.NRGBA{66, 98, 40, 255})
		}
	}
	var (
		picture               bytes.Buffer
		data                  []float32
		primitives, accessors []string
	)
	check(png.Encode(&picture, leaves))
	for part, triangles := range t {
		if len(triangles) == 0 {
			continue
		}
		primitives = append(primitives, fmt.Sprintf(`{"attributes":{"POSITION":%d,"TEXCOORD_0":%d},"material":%d}`, len(accessors), len(accessors)+1, part))
		const accessor = `{"bufferView":0,"byteOffset":%d,"componentType":5126,"type":%q,"count":%d}`
		accessors = append(accessors, fmt.Sprintf(accessor, 4*len(data), "VEC3", 3*len(triangles)), fmt.Sprintf(accessor, 4*len(data)+12, "VEC2", 3*len(triangles)))
		for _, f := range triangles {
			for k, p := range f.corners {
				data = append(data, float32(p[0]), float32(p[1]), float32(p[2]), float32(f.uv[k][0]), float32(f.uv[k][1]))
			}
		}
	}
	return fmt.Appendf(nil, `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],"meshes":[{"primitives":[%s]}],"accessors":[%s],
"bufferViews":[{"buffer":0,"byteLength":%d,"byteStride":20}],"buffers":[{"byteLength":%[3]d,"uri":"data:application/octet-stream;base64,%s"}],
"images":[{"uri":"data:image/png;base64,%s"}],"textures":[{"source":0}],"materials":[
{"pbrMetallicRoughness":{"baseColorFactor":[0.11,0.06,0.03,1],"metallicFactor":0}},{"pbrMetallicRoughness":{"baseColorFactor":[0.03,0.095,0.035,1],"metallicFactor":0}},
{"pbrMetallicRoughness":{"baseColorTexture":{"index":0},"metallicFactor":0},"alphaMode":"MASK","doubleSided":true}]}`,
		strings.Join(primitives, ","), strings.Join(accessors, ","), 4*len(data),
		base64.StdEncoding.EncodeToString(must(binary.Append(nil, binary.LittleEndian, data))), base64.StdEncoding.EncodeToString(picture.Bytes()))
}

// hit reports whether a ray in the model's frame meets the tree within some multiple of its direction.
func (t *tree) hit(origin, direction mgl64.Vec3, within float64) bool {
	x, y, z := direction.Normalize().Elem()
	passes := func(p *mgl64.Vec3, radius float64) bool {
		a, b, c := p[0]-origin[0], p[1]-origin[1], p[2]-origin[2]
		along := a*x + b*y + c*z
		return a*a+b*b+c*c-along*along < radius*radius
	}
	for part, triangles := range t {
		if part == leafPart && !passes(&mgl64.Vec3{0, 10, 0}, 6.5) {
			break
		}
		for i := range triangles {
			f := &triangles[i]
			if part == leafPart && !passes(&f.corners[0], 1.7) { // a card's diagonal
				continue
			}
			ab, ac, from := f.corners[1].Sub(f.corners[0]), f.corners[2].Sub(f.corners[0]), origin.Sub(f.corners[0])
			p := direction.Cross(ac)
			scale := 1 / ab.Dot(p)
			if u := from.Dot(p) * scale; u >= 0 && u <= 1 {
				q := from.Cross(ab)
				v, at := direction.Dot(q)*scale, ac.Dot(q)*scale
				if v >= 0 && u+v <= 1 && at > 0 && at < within && (part != leafPart || onLeaf(f.uv[0].Mul(1-u-v).Add(f.uv[1].Mul(u)).Add(f.uv[2].Mul(v)))) {
					return true
				}
			}
		}
	}
	return false
}

// A forest is one tree, imported and scattered by a manifest.
type forest struct {
	tree
	world         *assets.World
	objects       []assets.Object // with positions from the world's corner
	drawn, ground *farfield.Engine
}

// forestFocal is that of a picture of 720 rows.
const forestFocal = 623.5

// openSmall returns an engine that spends little on the ground.
func openSmall(tb testing.TB, w *assets.World, size image.Point) *farfield.Engine {
	e := must(farfield.New(farfield.World{World: w}, farfield.Options{Width: size.X, Height: size.Y, FixedClock: true}))
	tb.Cleanup(func() { check(e.Close()) })
	turn(e, farfield.Compose, false)
	return e
}

func plantForest(tb testing.TB, t tree, side int, rule string) *forest {
	dir, terrain := tb.TempDir(), *forestTerrain
	if terrain == "" {
		const spacing = 32
		heights, samples := []byte(nil), side/spacing+1
		heights = fmt.Appendf(heights, "ncols %d\nnrows %[1]d\nxllcorner 0\nyllcorner 0\ncellsize %d\n", samples, spacing)
		for i := range samples * samples {
			x, z := float64(i%samples*spacing), float64(i/samples*spacing)
			heights = fmt.Appendf(heights, "%.2f\n", 300+110*math.Sin(x/330+math.Sin(z/510))*math.Cos(z/390)+22*math.Sin(x/97+z/131))
		}
		terrain = filepath.Join(dir, "hills.asc")
		check(os.WriteFile(terrain, heights, 0o666))
	}
	manifest, file := filepath.Join(dir, "world.toml"), filepath.Join(dir, "world.ffw")
	check(os.WriteFile(filepath.Join(dir, "tree.gltf"), t.gltf(), 0o666))
	check(os.WriteFile(manifest, fmt.Appendf(nil, "[terrain]\nheightmap = %q\ntexel_size = 16\n[[model]]\nname = \"tree\"\nfile = \"tree.gltf\"\n"+
		"[[scatter]]\nmodel = \"tree\"\nscale = [0.8, 1.3]\n%s\n", terrain, rule), 0o666))
	if *forestCook != "" {
		check(exec.Command(*forestCook, "build", manifest, "-o", file).Run())
	} else {
		check(cook.Build(tb.Context(), []string{manifest}, input.Flags{}, file, io.Discard, func([]string) error { return nil }))
	}

	f := &forest{tree: t, world: must(assets.Open(file))}
	tb.Cleanup(func() { check(f.world.Close()) })
	columns, rows := f.world.Grid(assets.Cells, 0)
	for i := range columns * rows {
		for _, o := range must(f.world.ReadCell(i%columns, i/columns)) {
			o.Move(mgl64.Vec3{float64(i % columns), 0, float64(i / columns)}.Mul(f.world.CellSize))
			f.objects = append(f.objects, o)
		}
	}
	size := image.Pt(192, 128)
	f.drawn, f.ground = openSmall(tb, f.world, size), openSmall(tb, f.world, size)
	f.drawn.Settings.FOV = mgl64.RadToDeg(2 * math.Atan(float64(size.Y)/2/forestFocal))
	f.drawn.Settings.Curvature = farfield.CurvatureOff // the rays are straight
	f.ground.Settings.FOV, f.ground.Settings.View = f.drawn.Settings.FOV, farfield.ViewClay
	return f
}

// trace casts the ray of each pixel in a band at the source triangles of every tree, and reports which meet one before the ground.
func (f *forest) trace(ground *judge.Frame, band forestBand) []bool {
	v, hidden := &ground.View, make([]bool, len(ground.Depth))
	for i := range f.objects {
		o := &f.objects[i]
		from := mgl64.Vec3{float64(o.Position[0]), float64(o.Position[1]), float64(o.Position[2])}.Sub(v.Position)
		middle := from.Add(mgl64.Vec3{0, 8.5 * float64(o.Scale), 0})
		depth := middle.Dot(v.Forward)
		x, y, radius := float64(ground.Width)/2+middle.Dot(v.Right)*v.Focal/depth, float64(ground.Height)/2-middle.Dot(v.Up)*v.Focal/depth, 10*float64(o.Scale)*v.Focal/depth
		if depth < 20 || x+radius < 0 || y+radius < 0 || x-radius > float64(ground.Width) || y-radius > float64(ground.Height) {
			continue
		}
		toModel := o.Matrix().Inv()
		for row := max(int(y-radius+0.5), 0); row < min(int(y+radius+0.5), ground.Height); row++ {
			for column := max(int(x-0.6*radius+0.5), 0); column < min(int(x+0.6*radius+0.5), ground.Width); column++ {
				at := row*ground.Width + column
				hidden[at] = hidden[at] || band.holds(ground.Depth[at]) && f.hit(toModel.Mul3x1(from.Mul(-1)), toModel.Mul3x1(v.Ray(column, row)), float64(ground.Depth[at]))
			}
		}
	}
	return hidden
}

// A forestBand is the distances at which one way of drawing trees is in use.
type forestBand struct {
	name     string
	from, to float64
}

func (b forestBand) holds(metres float32) bool {
	return float64(metres) >= b.from && float64(metres) <= b.to
}

var forestBands = []forestBand{
	{"near", 90, 200}, {"models", 400, 700}, {"level0", 950, 1450}, {"level1", 1900, 2900}, {"level2", 3800, 5800}, {"level3", 7600, 11600}, {"level4", 15000, 23000},
}

// cover returns the share of the ground in a band that is hidden in the picture, and by the real trees, from several sides at an elevation.
func (f *forest) cover(tb testing.TB, band forestBand, degrees float64, sides int) (drawn, traced float64) {
	var pixels float64
	for side := range sides {
		sin, cos := math.Sincos(0.4 + 2.1*float64(side))
		size, metres := f.world.Size(), math.Sqrt(band.from*band.to)
		target := [3]float64{size[0] * (0.5 + 0.15*sin), 0, size[1] * (0.5 + 0.15*cos)}
		target[1] = must(f.world.Height(target[0], target[2]))
		up, out := math.Sincos(mgl64.DegToRad(degrees))
		from := [3]float64{target[0] + metres*out*cos, target[1] + metres*up, target[2] + metres*out*sin}
		from[1] = max(from[1], must(f.world.Height(mgl64.Clamp(from[0], 0, size[0]), mgl64.Clamp(from[2], 0, size[1])))+30)
		camera := lookAt(from, target).Camera()
		check(f.drawn.SettleContext(tb.Context(), camera))
		check(f.ground.SettleContext(tb.Context(), camera))
		picture, ground := must(judge.FrameOf(f.drawn)), must(judge.FrameOf(f.ground))
		for i, hidden := range f.trace(ground, band) {
			if !band.holds(ground.Depth[i]) {
				continue
			}
			pixels++
			if hidden {
				traced++
			}
			if !picture.Terrain[i] {
				drawn++
			}
		}
	}
	return drawn / pixels, traced / pixels
}

func TestAnImportedForestKeepsItsCoverAtEveryDistance(t *testing.T) {
	f := plantForest(t, leafyTree(), 2048, "density = 60")
	for _, band := range forestBands[1:6] {
		for _, degrees := range []float64{15, 89} {
			if drawn, traced := f.cover(t, band, degrees, 1); !(math.Abs(drawn/traced-1) <= 0.1) {
				t.Errorf("%s, from %g degrees: the forest hides %.3f of the ground, and its real trees %.3f", band.name, degrees, drawn, traced)
			}
		}
	}
}

// BenchmarkForestCover gives, for each band and elevation, the cover of the real trees and the ratio to it of the cover that is drawn.
func BenchmarkForestCover(b *testing.B) {
	for _, c := range []struct {
		name string
		tree
		rule string
	}{
		{"dense", conifer(), "density = 250"},
		{"sparse", conifer(), "density = 15"},
		{"patchy", conifer(), "density = 200\nslope = [14, 26]"},
		{"leafy", leafyTree(), "density = 100"},
		{"oaks", lowPolyOak(), "density = 60"},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := plantForest(b, c.tree, 4096, c.rule)
			for _, band := range forestBands {
				b.Run(band.name, func(b *testing.B) {
					for _, degrees := range []float64{5, 15, 30, 55, 89} {
						drawn, traced := f.cover(b, band, degrees, *forestSides)
						b.ReportMetric(drawn/traced, fmt.Sprintf("ratio-at-%02g", degrees))
						b.ReportMetric(traced, fmt.Sprintf("true-at-%02g", degrees))
					}
				})
			}
		})
	}
}

// Where two surfaces have the very same depth, the order of drawing may decide a pixel.
func TestNeitherThePrepassNorOcclusionCullingChangesAForest(t *testing.T) {
	e := openSmall(t, tiny(), image.Pt(160, 90))
	from := placeIn(tiny(), "forest")
	from[1] += 2
	camera := lookAt(from, placeIn(tiny(), "town"))
	above := camera
	above.Y += 40
	check(e.SettleContext(t.Context(), above.Camera()))
	e.Settings.Frozen = true
	// Out of view, objects forget their levels. The jump then starts fades and leaves the depth pyramid out of date, so that the second
	// phase has something to draw.
	away := above
	away.Pitch = 89
	after := func(prepass farfield.Prepass, occlusion bool) *image.RGBA {
		e.Settings.Prepass = prepass
		turn(e, farfield.Occlusion, occlusion)
		check(e.Frame(away.Camera()))
		check(e.Frame(camera.Camera()))
		check(e.Frame(above.Camera()))
		return must(e.Picture()).(*image.RGBA)
	}
	want := after(farfield.PrepassOff, false)
	if change := meanChange(want, after(farfield.PrepassOff, false)); change > 0 {
		t.Errorf("the picture changes by %.3f by itself", change)
	}
	if n := objectPixels(must(judge.FrameOf(e)), func(_, _, metres float64) bool { return metres > 200 }); n < 100 {
		t.Fatalf("only %g pixels show distant objects", n)
	}
	for _, prepass := range []farfield.Prepass{farfield.PrepassOff, farfield.PrepassOn} {
		if change := meanChange(want, after(prepass, true)); change > 0.02 {
			t.Errorf("with occlusion culling and the prepass %v, the picture changes by %.2f", prepass, change)
		}
	}
}
