package assets

import (
	"bytes"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farfield/farfield/internal/cluster"
)

// checkFixture reads every block of the fixture and compares it with what was put.
func checkFixture(t *testing.T, w *World) {
	t.Helper()
	want := fixtureInfo()
	want.Heights, want.Objects, want.Tails = [2]float64{100, 188.5}, 2, w.Tails
	want.Models[0].Geometry, want.Textures[1].Mips = w.Models[0].Geometry, w.Textures[1].Mips
	want.Models[1].Geometry, want.Impostors = w.Models[1].Geometry, w.Impostors
	want.ModelList = w.ModelList
	want.link()
	if !reflect.DeepEqual(w.Info, want) {
		t.Errorf("the info is\n%+v, want\n%+v", w.Info, want)
	}
	for _, a := range fixtureTiles {
		var tile Tile
		put := fixtureTile(a.Level, a.X)
		if err := w.DecodeTile(&tile, rawAt(w, a)); err != nil {
			t.Fatal(err)
		}
		checkPatches(t, &tile, put)
		for k, h := range tile.Heights {
			if h != 100+float32(put.Steps[k])/2 {
				t.Fatalf("%v has %g as height %d", a, h, k)
			}
		}
	}
	for i, a := range fixturePages {
		var page Page
		raw, put := rawAt(w, a), fixtureGround().Page
		if a.Level > 0 {
			put = Page{Facets: put.Facets}
		}
		if err := w.DecodePage(&page, raw, a.Level); err != nil || page != put || !bytes.HasPrefix(raw, pattern(PageBytes, i)) {
			t.Errorf("%v is not what was put: %v", a, err)
		}
	}
	if objects, err := w.ReadCell(1, 0); err != nil || !slices.Equal(objects, fixtureObjects) {
		t.Errorf("the cell holds %v: %v", objects, err)
	}
	if full, empty := must(w.Lookup(Address{Table: Cells, X: 1})), must(w.Lookup(Address{Table: Cells})); full.Low != 140 || full.High != 152 || empty != (Entry{}) {
		t.Errorf("the cells' entries are %+v and %+v", full, empty)
	}
	var standIns []StandIn
	top := rawAt(w, Address{Table: Proxies, Level: 1})
	if err := w.DecodeProxy(top, func(s StandIn, _ *Model) { standIns = append(standIns, s) }); err != nil || !slices.Equal(standIns, fixtureStandIns) {
		t.Errorf("the proxy holds %v: %v", standIns, err)
	}
	if e := must(w.Lookup(Address{Table: Proxies, X: 1})); e != (Entry{Low: 140, High: 152}) || len(top) != (108+24+600)/ProxyGrowth {
		t.Errorf("a proxy with nothing to show is %+v, and the other has %d bytes", e, len(top))
	}
	if !bytes.Equal(must(w.Read(w.Impostors[0]))[ImpostorBytes:], pattern(ImpostorBytes, 3)) {
		t.Error("the impostor has other bytes")
	}
	checkFixtureMesh(t, w)
	tails, mips := must(w.Read(w.Tails[0])), w.Textures[1].Mips
	fine := slices.Concat(must(w.Read(mips[0])), must(w.Read(mips[1])), tails[BC1.TailBytes():])
	if !bytes.Equal(tails[:BC1.TailBytes()], pattern(BC1.TailBytes(), 0)) || !bytes.Equal(fine, pattern(fixtureMipBytes[1], 50)) {
		t.Error("the textures have other bytes")
	}
}

// checkFixtureMesh compares the first model's page and collision mesh with those that the present writer makes.
func checkFixtureMesh(t *testing.T, w *World) {
	t.Helper()
	m, want := &w.Models[0], fixtureMesh()
	if !slices.Equal(m.Parts, fixtureParts) || !slices.Equal(m.Levels, []MeshLevel{{0, 1}, {0.25, 1}}) || !m.Stepped || len(m.Pages) != 1 {
		t.Fatalf("the geometry is %+v", m.Geometry)
	}
	decode := func(g *Geometry, raw []byte) cluster.Page {
		page, _, err := g.DecodePage(new(cluster.Decoder), make([]byte, cluster.PageBytes), raw, 0, nil)
		return must(page, err)
	}
	if !bytes.Equal(decode(&m.Geometry, must(w.Read(m.Pages[0].Block))), decode(&want.Geometry, want.RawPages[0])) {
		t.Error("the page has other bytes")
	}
	var solid [][3]float32
	raw := must(w.Read(m.Collision))
	if err := m.CheckCollision(raw); err != nil {
		t.Fatal(err)
	}
	m.CollisionFaces(raw, func(corners [3][3]float32, _ uint32) { solid = append(solid, corners[:]...) })
	if !slices.Equal(solid, [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}) {
		t.Errorf("the collision mesh is %v", solid)
	}
}

func TestWhatIsPutComesBack(t *testing.T) {
	data := fixture(t, 0)
	w := open(t, data)
	checkFixture(t, w)
	const meshes = (64 + 2*(64+3*20+8)) + (64 + 64 + 3*12 + 8) // headers, records, vertices and indices
	if want := int64(3*67*67*4 + 8*PageBytes + 2*32 + meshes + 2*ImpostorBytes + 8192 + 2048 + 2*BC1.TailBytes()); w.GPUBytes() != want || w.FileBytes() != int64(len(data)) {
		t.Errorf("it has %d bytes, and %d on the GPU; want %d and %d", w.FileBytes(), w.GPUBytes(), len(data), want)
	}
}

func TestAWorldOfFormat1StillOpensWhole(t *testing.T) {
	checkFixture(t, open(t, must(os.ReadFile("testdata/format1.ffw"))))
}

func TestARepackedWorldKeepsEverythingAndLeadsWithWhatIsNamed(t *testing.T) {
	zone, list, order := Address{ZoneLists, 1, 40, 3}, ZoneList{pattern(300, 1), 5, 35}, []Address{{Tiles, 0, 1, 0}, {Meshes, 0, 1, 0}, {Cells, 0, 1, 0}}
	var out memory
	if err := open(t, fixture(t, 0)).Repack(t.Context(), &out, Zones{Radius: 32, Focal: 600}, map[Address]ZoneList{zone: list}, order); err != nil {
		t.Fatal(err)
	}
	w := open(t, out.data)
	if entry := must(w.Lookup(zone)); !bytes.Equal(rawAt(w, zone), list.Bytes) || entry.High != 35 || w.Zones.Count != 1 || w.Zones.Focal != 600 {
		t.Errorf("the zone is %+v of %+v", entry, w.Zones)
	}
	end := int64(0)
	for _, a := range append(order, Address{Tiles, 1, 0, 0}) {
		if b := must(w.Lookup(a)).Block; b.Offset < end {
			t.Errorf("%v lies before what was named before it", a)
		} else {
			end = b.Offset + int64(b.Stored)
		}
	}
	w.Zones = Zones{}
	checkFixture(t, w)
}

func TestTheOrderOfPutsDoesNotMatter(t *testing.T) {
	for seed := range uint64(5) {
		if !bytes.Equal(fixture(t, seed), fixture(t, 99)) {
			t.Errorf("order %d gives other bytes", seed)
		}
	}
}

func TestCoarseBlocksComeFirstAndNeighboursTouch(t *testing.T) {
	w := open(t, fixture(t, 0))
	order := []Block{w.Tails[0], w.Impostors[0],
		w.Models[0].Pages[0].Block, w.Models[0].Collision, w.Models[1].Pages[0].Block, w.Models[1].Collision,
		w.Textures[1].Mips[1], w.Textures[1].Mips[0],
	}
	for _, a := range []Address{{Proxies, 1, 0, 0}, {Cells, 0, 1, 0}, {Tiles, 1, 0, 0}, {Tiles, 0, 0, 0}, {Tiles, 0, 1, 0}} {
		order = append(order, must(w.Lookup(a)).Block)
	}
	for level := w.Levels(Pages) - 1; level >= 0; level-- {
		order = append(order, must(w.Lookup(Address{Pages, level, 0, 0})).Block)
	}
	next := int64(headerBytes)
	for i, b := range order {
		if b.Offset != next {
			t.Fatalf("block %d is at %d, want %d", i, b.Offset, next)
		}
		next += int64(b.Stored)
	}
}

func TestUnknownSectionsAndLongerOnesAreSkipped(t *testing.T) {
	data := fixture(t, 0)
	list := sectionsOf(data)
	for i := range list {
		if len(list[i].body) > 0 { // an empty one has no fields to follow
			list[i].body = append(list[i].body, "a later field"...)
		}
	}
	slices.Reverse(list)
	checkFixture(t, open(t, withSections(data, slices.Insert(list, 2, rawSection{"NEWS", []byte("from the future")}))))
}

func TestHeight(t *testing.T) {
	w := open(t, fixture(t, 0))
	for _, c := range [][3]float64{{0, 0, 100}, {1, 1.5, 100.75}, {128, 3, 133}, {129, 0, 132.25}, {198, 117, 188.5}, {-5, 1e9, 139}} {
		if got, err := w.Height(c[0], c[1]); err != nil || got != c[2] {
			t.Errorf("at %g,%g: got %g, %v; want %g", c[0], c[1], got, err, c[2])
		}
	}
	if _, err := w.Height(math.NaN(), 0); err == nil {
		t.Error("NaN has a height")
	}
}

func TestAddressesOutsideTheWorld(t *testing.T) {
	w := open(t, fixture(t, 0))
	for _, a := range []Address{{X: -1}, {Z: 1}, {Level: 2}, {Level: -1}, {Level: 99}, {Table: Cells, Level: 1}, {Table: 9}} {
		if _, err := w.Lookup(a); err == nil || w.IndexBlock(a) != (Block{}) {
			t.Errorf("%v was found", a)
		}
	}
}

func TestTheWriterRefusesWhatAReaderWould(t *testing.T) {
	nan := float32(math.NaN())
	for want, put := range map[string]func(*Writer) error{
		"outside the world":        func(w *Writer) error { return w.PutTile(0, 2, 0, fixtureTile(0, 0)) },
		"put twice":                func(w *Writer) error { _ = w.PutCell(0, 0, fixtureObjects); return w.PutCell(0, 0, fixtureObjects) },
		"two objects have the id":  func(w *Writer) error { return w.PutCell(0, 0, []Object{{Scale: 1}, {Scale: 2}}) },
		"a model that exists":      func(w *Writer) error { return w.PutCell(0, 0, []Object{{Scale: 1, Model: 2}}) },
		"finite numbers":           func(w *Writer) error { return w.PutCell(0, 0, []Object{{Scale: 1, Yaw: nan}}) },
		"cells must be smaller":    func(w *Writer) error { return w.PutCell(0, 0, make([]Object, MaxCellObjects+1)) },
		"bytes of mips instead of": func(w *Writer) error { return w.PutTexture(1, make([]byte, BC1.TailBytes())) },
		"proxy 0/0/0: stand-in":    func(w *Writer) error { return w.PutProxy(0, 0, 0, []StandIn{{Object: Object{Scale: 1}}}, 0, 1) },
		"81920 vertices":           func(w *Writer) error { return w.PutProxy(0, 0, 0, slices.Repeat(fixtureStandIns[:1], 1<<14), 0, 1) },
		"tile 1/0/0 is missing":    func(w *Writer) error { return w.Finish(t.Context(), new(memory)) },
	} {
		if err := put(must(NewWriter(fixtureInfo(), new(memory)))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
	for want, spoil := range map[string]func(*Info){
		"height samples":       func(in *Info) { in.Samples[0] = MaxSamples + 1 },
		"texels":               func(in *Info) { in.Texels[1] = 0 },
		"a spacing of NaN":     func(in *Info) { in.Spacing[1] = math.NaN() },
		"cells must be larger": func(in *Info) { in.CellSize = 0.001 },
		"in steps of 0 m":      func(in *Info) { in.HeightStep = 0 },
		"water at +Inf":        func(in *Info) { *in.Water = math.Inf(1) },
		"a power of two":       func(in *Info) { in.Textures[0].Side = 48 },
		"there are 1 sheets":   func(in *Info) { in.ImpostorCount = 1 },
		"its far shape":        func(in *Info) { in.Models[1].Shape.Indices[7] = 1 },
		"kind 6":               func(in *Info) { in.Models[0].Kind = kinds },
		"a piece of no whole":  func(in *Info) { in.Models[1].PieceOf = 2 },
		"1: it uses texture 2": func(in *Info) { in.Materials[1].Maps[NormalMap].Texture = 2 },
		"wrap modes [3 0]":     func(in *Info) { in.Materials[0].Maps[ColourMap].Wrap[0] = 3 },
		"alpha mode 3":         func(in *Info) { in.Materials[0].Alpha = 3 },
		"not a number":         func(in *Info) { in.Materials[0].Roughness = float32(math.NaN()) },
		"the format 3":         func(in *Info) { in.Textures[0].Format = 3 },
	} {
		info := fixtureInfo()
		spoil(&info)
		if _, err := NewWriter(info, new(memory)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}
