package assets

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/cluster/clustertest"
)

// memory is a file.
type memory struct{ data []byte }

func (m *memory) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(m.data).ReadAt(p, offset)
}

func (m *memory) WriteAt(p []byte, offset int64) (int, error) {
	m.data = append(m.data, make([]byte, max(int(offset)+len(p)-len(m.data), 0))...)
	return copy(m.data[offset:], p), nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// The fixture is a small world with some of everything. testdata/format1.ffw holds it, so it must not change.

func fixtureInfo() Info {
	water, bumpy := 99.5, Matte(0)
	bumpy.Maps[NormalMap], bumpy.NormalScale = Map{Used: true, Texture: 1}, 1
	return Info{
		Samples: [2]int{100, 40}, Spacing: [2]float64{2, 3}, HeightBase: 100, HeightStep: 0.5, Voids: 3, Water: &water,
		Texels: [2]int{200, 100}, CellSize: 128,
		Places: map[string][2]float64{"town": {10, 20}, "forêt": {150, 80}}, Road: [][3]float64{{1, 101, 2}, {9, 104, 2}},
		Routes: [][][2]float64{{{5, 6}, {70, 80}}}, Areas: []Area{{"square", [2]float64{1, 2}, [2]float64{30, 40}, 2}},
		Models: []Model{{
			Name: "sign", Importance: 2.5, Max: [3]float32{1, 2, 0},
			Far: FarImpostor, Card: Card{Sheet: 1, Plant: true, Radius: 1, HalfHeight: 1.5, Middle: 0.5},
		}, {
			Name: "sign#2", Importance: 1, Kind: KindChest, Batched: true, PieceOf: 1, Origin: [2]float32{3, 4},
			Far: FarSolid, Shape: Shape{Vertices: []ShapeVertex{{[3]float32{1, 2, 3}, [4]int8{-4, 5, 6, 7}, [3]uint8{8, 9, 10}}}, Indices: make([]uint8, 300)},
		}},
		ImpostorCount: 2,
		Materials:     []ObjectMaterial{Leaves(1), bumpy, {}}, // the last is for the model that has no triangles in format1.ffw
		Textures:      []Texture{{Name: "plain", Side: 32}, {Name: "fine", Side: 128}},
	}
}

var (
	fixtureVertices = []Vertex{{Normal: [4]int8{0, 0, -127, 127}}, {Position: [3]float32{1, 0, 0}, UV: [2]float32{1, 0}}, {Position: [3]float32{0, 2, 0}}}
	fixtureIndices  = []uint32{0, 1, 2, 2, 1, 0}
	fixtureObjects  = []Object{{ID: 7, Position: [3]float32{1, 140, 3}, Yaw: 1.5, Scale: 2}, {ID: 1 << 63, Position: [3]float32{4, 150, 6}, Scale: 1}}
	fixtureStandIns = []StandIn{{Object: fixtureObjects[0], Count: 2, Widen: 1.5, Bin: 9}} // format1.ffw also has one for the later piece
)

var fixtureParts = []Part{{UVPerMetre: 0.7}, {Material: 1, Error: 0.25}}

// fixtureMesh is a triangle, and as a coarser level its back.
func fixtureMesh() *Mesh {
	mesh := &cluster.Mesh{Indices: fixtureIndices}
	AppendVertices(mesh, fixtureVertices, cluster.HasUV)
	levels := []cluster.Level{{Parts: []cluster.Part{{Indices: 3}}}, {Error: 0.25, Parts: []cluster.Part{{Material: 1, FirstIndex: 3, Indices: 3}}}}
	return must(NewMesh(must(cluster.FromLevels(mesh, levels)), slices.Clone(fixtureParts), 0))
}

// fixtureTile is part of the plane 100 + x/2 + z metres, in samples.
func fixtureTile(level, x int) *QuantisedTile {
	t := new(QuantisedTile)
	for i := range t.Steps {
		t.Steps[i] = int32(min(max((x*TileQuads+i%TileSamples-1)<<level, 0), 99) + 2*min(max((i/TileSamples-1)<<level, 0), 39))
	}
	for i := range t.Patches {
		t.Patches[i] = Patch{Error: float32(1 + level), Finer: 0.5, Shortfall: 4, Low: 100, High: 188.5}
	}
	return t
}

func pattern(n, seed int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(seed + i/1000)
	}
	return b
}

// fixtureGround is a slope with every material on it, a road and a square.
func fixtureGround() *Ground {
	g := new(Ground)
	for i := range g.Facets {
		g.Facets[i] = Facet{100, 110 + float32(i), [2]float32{-0.25, 0.5}, 0.125}
	}
	info := fixtureInfo()
	for i := range g.Relief {
		g.Relief[i] = float32(100 + info.reliefStep()*float64(i%ReliefSide*3+i/ReliefSide*(i%3)))
	}
	for i := range g.Mask {
		g.Mask[i] = Material(i % 8)
	}
	g.DecalCount = int32(copy(g.Decals[:], []Decal{
		{From: [2]float32{-3, 4}, To: [2]float32{50, 60}, HalfWidth: 3.5, Along: 1100, Colour: [3]uint8{70, 71, 72}},
		{From: [2]float32{9, 9}, To: [2]float32{9, 19}, HalfWidth: 5, Colour: [3]uint8{1, 2, 3}, Surface: SurfaceCobbles, Square: true},
	}))
	return g
}

var (
	fixtureTiles    = []Address{{}, {X: 1}, {Level: 1}}
	fixturePages    = []Address{{Pages, 0, 0, 0}, {Pages, 0, 1, 0}, {Pages, 1, 0, 0}, {Pages, 2, 0, 0}, {Pages, 3, 0, 0}, {Pages, 4, 0, 0}, {Pages, 5, 0, 0}, {Pages, 6, 0, 0}}
	fixtureMipBytes = []int{BC1.TailBytes(), 8192 + 2048 + BC1.TailBytes()}
)

// fixture writes the world, putting its blocks in an order that depends on seed.
func fixture(tb testing.TB, seed uint64) []byte {
	tb.Helper()
	w := must(NewWriter(fixtureInfo(), new(memory)))
	puts := []func() error{
		func() error { return w.PutMesh(0, fixtureMesh()) },
		func() error { return w.PutMesh(1, must(NewMesh(clustertest.Triangle(), []Part{{Material: 2}}, 0))) },
		func() error { w.PutImpostor(1, (*[ImpostorBytes]byte)(pattern(ImpostorBytes, 3))); return nil },
		func() error { return w.PutProxy(0, 1, 0, nil, 140, 152) },
		func() error { return w.PutProxy(1, 0, 0, fixtureStandIns, 140, 152) },
		func() error { return w.PutCell(1, 0, []Object{fixtureObjects[1], fixtureObjects[0]}) },
	}
	for i, n := range fixtureMipBytes {
		puts = append(puts, func() error { return w.PutTexture(i, pattern(n, 50*i)) })
	}
	for _, a := range fixtureTiles {
		puts = append(puts, func() error { return w.PutTile(a.Level, a.X, 0, fixtureTile(a.Level, a.X)) })
	}
	for i, a := range fixturePages {
		puts = append(puts, func() error {
			return w.PutPage(a.Level, a.X, 0, (*[PageBytes]byte)(pattern(PageBytes, i)), fixtureGround())
		})
	}
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(puts)) {
		if err := puts[i](); err != nil {
			tb.Fatal(err)
		}
	}
	var file memory
	if err := w.Finish(tb.Context(), &file); err != nil {
		tb.Fatal(err)
	}
	return file.data
}

func save(tb testing.TB, data []byte) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "world.ffw")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func open(tb testing.TB, data []byte) *World {
	tb.Helper()
	w, err := Open(save(tb, data))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = w.Close() })
	return w
}

func rawAt(w *World, a Address) []byte { return must(w.Read(must(w.Lookup(a)).Block)) }

// parse is Open without a file. The world can decode, and cannot Read.
func parse(data []byte) (*World, error) {
	h, err := readHeader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	c, err := readContents(bytes.NewReader(data), h)
	if err != nil {
		return nil, err
	}
	return &World{Info: c.Info, format: h.version, directory: c.directory, fileBytes: h.fileBytes}, nil
}

// A rawSection is a section for withSections to write.
type rawSection struct {
	tag  string
	body []byte
}

func sectionsOf(data []byte) (list []rawSection) {
	for entry := range slices.Chunk(data[le.Uint64(data[24:]):], sectionEntryBytes) {
		list = append(list, rawSection{string(entry[:4]), slices.Clone(data[le.Uint64(entry[4:]):][:le.Uint32(entry[12:])])})
	}
	return list
}

// withSections returns a world with other sections, and checksums to match.
func withSections(data []byte, list []rawSection) []byte {
	data = slices.Clone(data)
	var table encoder
	for _, s := range list {
		table = append(table, s.tag...)
		table.u64(uint64(len(data)))
		table.count(len(s.body))
		table.u32(checksum(s.body))
		data = append(data, s.body...)
	}
	copy(data, header{int(le.Uint32(data[len(magic):])), int64(len(data) + len(table)), int64(len(data)), len(list), checksum(table)}.encode())
	return append(data, table...)
}
