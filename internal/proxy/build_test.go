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
	"github.com/farfield/farfield/internal/cluster/clustertest"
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
		m.Max = [3]float32{9, 9, 9}
		info.Models = append(info.Models, m)
	}
	info.Materials = make([]assets.ObjectMaterial, 1)
	scratch, file := must(os.Create(filepath.Join(tb.TempDir(), "s"))), must(os.Create(filepath.Join(tb.TempDir(), "w")))
	out := must(assets.NewWriter(info, scratch))
	for i := range info.Models {
		check(out.PutMesh(i, must(assets.NewMesh(clustertest.Triangle(), make([]assets.Part, 1), 0))))
	}
	check(errors.Join(out.PutTile(0, 0, 0, new(assets.QuantisedTile)), out.PutPage(0, 0, 0, new([assets.PageBytes]byte), new(assets.Ground))))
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

type built struct {
	*proxy.Header
	groves   []proxy.Grove
	cards    []proxy.Card
	vertices []proxy.Vertex
}

// open checks that a mesh is safe to draw.
func open(t *testing.T, out []byte) (m built) {
	t.Helper()
	h, mesh := proxy.Open(out)
	groves := unsafe.Slice((*proxy.Grove)(unsafe.Pointer(unsafe.SliceData(mesh))), h.Groves)
	mesh = mesh[proxy.GroveBytes*h.Groves:]
	start := unsafe.Pointer(unsafe.SliceData(mesh))
	m = built{h, groves, unsafe.Slice((*proxy.Card)(start), h.Cards), unsafe.Slice((*proxy.Vertex)(start), h.Cards+h.Vertices)[h.Cards:]}
	for index := range slices.Chunk(mesh[proxy.RecordBytes*(h.Cards+h.Vertices):], 2) {
		if int(index[0])|int(index[1])<<8 >= len(m.vertices) {
			t.Fatalf("index %v of %d vertices", index, len(m.vertices))
		}
	}
	within := func(place proxy.Place, reach float32) {
		for axis, p := range h.Metres(place) {
			if !(p-reach >= h.Min[axis] && p+reach <= h.Max[axis]) {
				t.Fatalf("%+v is outside %+v", place, h)
			}
		}
	}
	for _, c := range m.cards {
		within(c.Place, float32(max(c.Radius&^proxy.Leans, c.HalfHeight&^proxy.Plant))/16)
	}
	for _, g := range m.groves {
		within(g.Place, float32(g.HalfHeight&^proxy.Plant)/16)
	}
	for _, v := range m.vertices {
		within(v.Place, 0)
	}
	return m
}

func (m built) away(place proxy.Place, x, y, z float32) float64 {
	p := m.Metres(place)
	return math.Sqrt(float64((p[0]-x)*(p[0]-x) + (p[1]-y)*(p[1]-y) + (p[2]-z)*(p[2]-z)))
}

func (s *scene) build(t *testing.T, level, cell int, changes ...proxy.Change) built {
	t.Helper()
	a, raw := s.over(level, cell)
	b := proxy.NewBuilder(s.World)
	out := make([]byte, b.Bound(len(raw), changes != nil))
	check(b.Build(out, a, raw, changes))
	return open(t, out)
}

func TestStandInsAreWhereTheirObjectsAre(t *testing.T) {
	s := newScene(t)
	// A quarter turn takes the model's north to the east. Its yaw is stored to a degree.
	m := s.build(t, 0, 2)
	if v := m.vertices[0]; m.away(v.Place, 20, 22, 30) > 0.1 || v.Normal[0] != 127 || v.Normal[3] != 90 || v.Colour != [4]uint8{1, 2, 3, proxy.Tint(1)} {
		t.Errorf("the house starts at %+v", v)
	}
	giant := proxy.Change{CellX: 1, Object: assets.Object{Position: [3]float32{1, 0, 2}, Scale: 100, Model: house}}
	if m = s.build(t, 0, 1, giant); m.away(m.vertices[0].Place, 1, 100, -498) > 0.1 {
		t.Errorf("a house that reaches far out of its block starts at %v", m.Metres(m.vertices[0].Place))
	}
	planted := proxy.Change{CellX: 1, Object: assets.Object{ID: 7, Position: [3]float32{1, 2, 3}, Scale: 2, Model: tree}}
	lawn := proxy.Change{CellX: 1, Object: assets.Object{Scale: 1, Model: grass}}
	m = s.build(t, 1, 0, planted, lawn, s.home)
	want := proxy.Card{Place: m.cards[0].Place, Radius: 8 * 16, HalfHeight: 20*16 | proxy.Plant, Sheet: 2, Tint: proxy.Tint(7)}
	if m.Cards+m.Vertices != 1 || m.cards[0] != want || m.away(want.Place, 257, 20, 3) > 0.01 {
		t.Errorf("a tree in a block that was empty is %+v", m)
	}
}

func TestAFelledWoodShrinksAndThenIsGoneOnEveryLevel(t *testing.T) {
	s := newScene(t)
	crowns := func(level int, changes []proxy.Change) (area float64) {
		m := s.build(t, level, 3, changes...)
		for _, c := range m.cards {
			area += math.Pow(float64(c.Radius), 2)
		}
		for _, g := range m.groves {
			area += math.Pow(float64(g.Radius), 2) * float64(g.Plants)
		}
		return area
	}
	for level := range s.Levels(assets.Proxies) {
		if share := crowns(level, s.wood[:450]) / crowns(level, nil); share < 0.45 || share > 0.6 {
			t.Errorf("level %d keeps %.2f of a wood that has lost half", level, share)
		}
		if last := s.build(t, level, 3, append(slices.Clone(s.wood[1:]), s.home)...); last.Cards != 1 || last.Groves != 0 || last.Vertices != 0 {
			t.Errorf("level %d has %+v for the last tree", level, last.Header)
		}
		if left, want := s.build(t, level, 3, s.wood...), min(level, 1)*3; left.Groves+left.Cards != 0 || len(left.vertices) != want {
			t.Errorf("level %d has %+v without the wood, want the %d vertices of the house", level, left.Header, want)
		}
	}
}

func TestACardIsOneRecordAndAdditionsStopWhenTheRoomIsFull(t *testing.T) {
	s := newScene(t)
	b := proxy.NewBuilder(s.World)
	a, raw := s.over(0, 3)
	out := make([]byte, b.Bound(len(raw), false))
	if n := testing.AllocsPerRun(5, func() { check(b.Build(out, a, raw, nil)) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
	if _, mesh := proxy.Open(out); len(mesh) != 900*16 || b.Bound(assets.MaxBlockBytes, true) >= 3<<20 {
		t.Errorf("%d bytes are set aside, and 900 trees take %d", len(out), len(mesh))
	}
	if b.Build(out[:100], a, raw, nil) == nil {
		t.Error("a short buffer was accepted")
	}
	planted := slices.Repeat([]proxy.Change{{CellX: 3, Object: assets.Object{Scale: 1}}}, 20000)
	if n := s.build(t, 0, 3, planted...).Cards; n < 900+8000 || n >= proxy.MaxCards {
		t.Errorf("%d trees are shown", n)
	}
	out = make([]byte, 4<<20)
	if check(b.Build(out, a, raw, planted)); open(t, out).Cards != proxy.MaxCards {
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
		open(t, out)
	})
}
