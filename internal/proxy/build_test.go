package proxy_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/far"
	"github.com/farfield/farfield/internal/proxy"
)

const (
	tree = iota
	house
	grass
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A scene is a world of 4 by 1 cells with a wood in the last and a house in the third, each as a Change that removes it.
type scene struct {
	*assets.World
	wood []proxy.Change
	home proxy.Change
}

func newScene(tb testing.TB) *scene {
	s := &scene{home: proxy.Change{CellX: 2, Removed: true, Object: assets.Object{
		ID: 1, Position: [3]float32{10, 20, 30}, Yaw: math.Pi / 2, Scale: 2, Model: house,
	}}}
	info := assets.Info{Samples: [2]int{5, 2}, Spacing: [2]float64{256, 256}, HeightStep: 1, Texels: [2]int{1, 1}, CellSize: 256, ImpostorCount: 3}
	for _, m := range []assets.Model{
		tree: {Far: assets.FarImpostor, Card: assets.Card{Sheet: 2, Plant: true, Radius: 4, HalfHeight: 10, Middle: 9}},
		house: {Far: assets.FarSolid, Shape: assets.Shape{Indices: slices.Repeat([]uint8{0, 1, 2}, 20), Vertices: []assets.ShapeVertex{
			{Position: [3]float32{0, 1, -5}, Normal: [4]int8{0, 0, -127, 90}, Colour: [3]uint8{1, 2, 3}}, {}, {},
		}}},
		grass: {},
	} {
		m.Max, m.Vertices, m.Indices, m.Levels = [3]float32{9, 9, 9}, 1, 3, make([]assets.MeshLevel, 1)
		info.Models = append(info.Models, m)
	}
	scratch, file := must(os.Create(filepath.Join(tb.TempDir(), "s"))), must(os.Create(filepath.Join(tb.TempDir(), "w")))
	out := must(assets.NewWriter(info, scratch))
	for i := range info.Models {
		check(out.PutMesh(i, make([]assets.Vertex, 1), make([]uint16, 3)))
	}
	check(errors.Join(out.PutTile(0, 0, 0, new(assets.QuantisedTile)), out.PutPage(0, 0, 0, new([assets.PageBytes]byte))))
	cells, random := [4][]assets.Object{2: {s.home.Object}}, rand.New(rand.NewPCG(1, 2))
	for range 900 {
		o := assets.Object{ID: random.Uint64(), Position: [3]float32{256 * random.Float32(), 5, 256 * random.Float32()}, Scale: 1}
		cells[3], s.wood = append(cells[3], o), append(s.wood, proxy.Change{CellX: 3, Object: o, Removed: true})
	}
	proxies := far.Tree{Info: &info, Put: out.PutProxy}
	for x, objects := range cells {
		check(proxies.Add(x, 0, objects))
	}
	check(errors.Join(out.Finish(tb.Context(), file), file.Close(), scratch.Close()))
	s.World = must(assets.Open(file.Name()))
	tb.Cleanup(func() { check(s.Close()) })
	return s
}

// over returns the block of a level that lies over a cell.
func (s *scene) over(level, cell int) (assets.Address, []byte) {
	a := assets.Address{Table: assets.Proxies, Level: level, X: cell >> level}
	return a, must(s.Read(must(s.Lookup(a)).Block))
}

// vertices checks that a mesh is safe to draw.
func vertices(t *testing.T, out []byte) []proxy.Vertex {
	t.Helper()
	h, mesh := proxy.Open(out)
	list := unsafe.Slice((*proxy.Vertex)(unsafe.Pointer(unsafe.SliceData(mesh))), h.Vertices)
	for index := range slices.Chunk(mesh[24*len(list):], 2) {
		if int(index[0])|int(index[1])<<8 >= len(list) {
			t.Fatalf("index %v of %d vertices", index, len(list))
		}
	}
	for _, v := range list {
		reach := float32(max(v.Card&0xffff, v.Card>>16)) / 16
		for axis, p := range v.Position {
			if !(p-reach >= h.Min[axis] && p+reach <= h.Max[axis]) {
				t.Fatalf("%+v is outside %+v", v, h)
			}
		}
	}
	return list
}

func (s *scene) build(t *testing.T, level, cell int, changes ...proxy.Change) []proxy.Vertex {
	t.Helper()
	a, raw := s.over(level, cell)
	b := proxy.NewBuilder(s.World)
	out := make([]byte, b.Bound(len(raw), changes != nil))
	check(b.Build(out, a, raw, changes))
	return vertices(t, out)
}

func TestStandInsAreWhereTheirObjectsAre(t *testing.T) {
	s := newScene(t)
	// A quarter turn takes the model's north to the east. Its yaw is stored to a degree.
	if v := s.build(t, 0, 2)[0]; v.Position[1] != 22 || math.Hypot(float64(v.Position[0]-20), float64(v.Position[2]-30)) > 0.1 ||
		v.Normal[0] != 127 || v.Normal[3] != 90 || v.Colour != [4]uint8{1, 2, 3, proxy.Tint(1)} || v.Card != 0 {
		t.Errorf("the house starts at %+v", v)
	}
	planted := proxy.Change{CellX: 1, Object: assets.Object{ID: 7, Position: [3]float32{1, 2, 3}, Scale: 2, Model: tree}}
	lawn := proxy.Change{CellX: 1, Object: assets.Object{Scale: 1, Model: grass}}
	want := proxy.Vertex{Position: [3]float32{257, 20, 3}, Normal: [4]int8{127, 127}, Colour: [4]uint8{2, 0, 0, proxy.Tint(7)}, Card: 8*16 | 20*16<<16}
	if got := s.build(t, 1, 0, planted, lawn, s.home); len(got) != 4 || got[2] != want {
		t.Errorf("a tree in a block that was empty is %+v", got)
	}
}

func TestAFelledWoodShrinksAndThenIsGoneOnEveryLevel(t *testing.T) {
	s := newScene(t)
	crowns := func(level int, changes []proxy.Change) (area float64) {
		for _, v := range s.build(t, level, 3, changes...) {
			area += math.Pow(float64(v.Card&0xffff), 2)
		}
		return area
	}
	for level := range s.Levels(assets.Proxies) {
		if share := crowns(level, s.wood[:450]) / crowns(level, nil); share < 0.45 || share > 0.6 {
			t.Errorf("level %d keeps %.2f of a wood that has lost half", level, share)
		}
		if last := s.build(t, level, 3, append(slices.Clone(s.wood[1:]), s.home)...); len(last) != 4 {
			t.Errorf("level %d has %d vertices for the last tree", level, len(last))
		}
		if left, want := s.build(t, level, 3, s.wood...), min(level, 1)*3; len(left) != want {
			t.Errorf("level %d has %d vertices without the wood, want the %d of the house", level, len(left), want)
		}
	}
}

func TestBoundIsTightAndAdditionsStopWhenItIsFull(t *testing.T) {
	s := newScene(t)
	b := proxy.NewBuilder(s.World)
	a, raw := s.over(0, 3)
	out := make([]byte, b.Bound(len(raw), false))
	if n := testing.AllocsPerRun(5, func() { check(b.Build(out, a, raw, nil)) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
	if _, mesh := proxy.Open(out); len(out) > len(mesh)*5/4 || b.Bound(assets.MaxBlockBytes, true) >= 3<<20 {
		t.Errorf("%d bytes are set aside for %d", len(out), len(mesh))
	}
	if b.Build(out[:100], a, raw, nil) == nil {
		t.Error("a short buffer was accepted")
	}
	planted := slices.Repeat([]proxy.Change{{CellX: 3, Object: assets.Object{Scale: 1}}}, 20000)
	if n := len(s.build(t, 0, 3, planted...)) / 4; n < 900+1000 || n > 900+2000 {
		t.Errorf("%d trees are shown", n)
	}
	out = make([]byte, 4<<20)
	if check(b.Build(out, a, raw, planted)); len(vertices(t, out)) != assets.MaxProxyVertices&^3 {
		t.Error("a large buffer is not filled to the limit of its indices")
	}
}

func FuzzBuild(f *testing.F) {
	s := newScene(f)
	for _, at := range [][2]int{{0, 2}, {2, 0}} {
		_, raw := s.over(at[0], at[1])
		f.Add(raw, at[0], float32(1))
		f.Add(raw[:len(raw)-1], -1, float32(3e38))
	}
	f.Add([]byte{255, 255, 255, 255}, 99, float32(math.NaN()))
	b := proxy.NewBuilder(s.World)
	f.Fuzz(func(t *testing.T, raw []byte, level int, v float32) {
		o := assets.Object{Position: [3]float32{v, 0, -v}, Scale: v}
		out := make([]byte, b.Bound(len(raw), true))
		err := b.Build(out, assets.Address{Table: assets.Proxies, Level: level}, raw, []proxy.Change{{Object: o}, {Object: o, Removed: true}})
		if err != nil && !errors.Is(err, assets.ErrDamaged) {
			t.Fatal(err)
		}
		vertices(t, out)
	})
}
