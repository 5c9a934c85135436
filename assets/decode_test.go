package assets

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/farfield/farfield/internal/seeded"
)

// A decoding is one decoder, with a block that it accepts.
type decoding struct {
	name   string
	raw    []byte
	decode func(raw []byte) error
}

func decodings(w *World) []decoding {
	tile, ground, index := new(Tile), new(Page), new(IndexPage)
	page := must(w.Lookup(Address{Table: Pages})).Block
	stored, unpacked := make([]byte, page.Stored), make([]byte, page.Size)
	must(w.file.ReadAt(stored, page.Offset))
	return []decoding{
		{"tile", rawAt(w, Address{Level: 1}), func(raw []byte) error { return w.DecodeTile(tile, raw) }},
		{"page", rawAt(w, Address{Table: Pages}), func(raw []byte) error { return w.DecodePage(ground, raw, 0) }},
		{"coarse page", rawAt(w, Address{Table: Pages, Level: 1}), func(raw []byte) error { return w.DecodePage(ground, raw, 1) }},
		{"index", must(w.Read(w.IndexBlock(Address{}))), func(raw []byte) error { return w.DecodeIndex(index, raw) }},
		{"cell", rawAt(w, Address{Table: Cells, X: 1}), func(raw []byte) error { return w.DecodeCell(raw, func(Object) {}) }},
		{"extended cell", encodeCell([]Object{{Scale: 1, Extension: Extension{Roll: 1}}}), func(raw []byte) error { return w.DecodeCell(raw, func(Object) {}) }},
		{"proxy", rawAt(w, Address{Table: Proxies, Level: 1}), func(raw []byte) error { return w.DecodeProxy(raw, func(StandIn, *Model) {}) }},
		{"collision mesh", must(w.Read(w.Models[0].Collision)), w.Models[0].CheckCollision},
		{"LZ4", stored, func(raw []byte) error { return Unpack(unpacked, raw, checksum(raw), 0) }},
	}
}

func TestDecodersAllocateNothing(t *testing.T) {
	for _, d := range decodings(open(t, fixture(t, 0))) {
		var good, bad error
		if n := testing.AllocsPerRun(10, func() { good, bad = d.decode(d.raw), d.decode(d.raw[:7]) }); n != 0 || good != nil || bad == nil {
			t.Errorf("%s: %g allocations, with the errors %v and %v", d.name, n, good, bad)
		}
	}
}

func TestDecodersRefuseEveryTruncation(t *testing.T) {
	for _, d := range decodings(open(t, fixture(t, 0))) {
		for n := range d.raw {
			if strings.HasSuffix(d.name, "cell") && n%objectBytes == 0 || d.name == "proxy" && (n == 0 || n >= 4+standInBytes) {
				continue // a cell's length is its count, which the index holds; and the proxy ends in padding
			}
			if d.name == "collision mesh" && n == len(d.raw)-faceBytes {
				continue // its length is its count of faces too
			}
			if err := d.decode(d.raw[:n]); !errors.Is(err, ErrDamaged) {
				t.Fatalf("%d bytes of a %s: %v", n, d.name, err)
			}
		}
	}
}

func TestDecodersRefuseWhatWouldHurtTheEngine(t *testing.T) {
	w := open(t, fixture(t, 0))
	cell := func(objects ...Object) error { return w.DecodeCell(encodeCell(objects), func(Object) {}) }
	index := func(e Entry) error { return w.DecodeIndex(new(IndexPage), encodeIndex(Pages, &IndexPage{5: e})) }
	for name, err := range map[string]error{
		"a mirrored axis":         cell(Object{Scale: 1, Extension: Extension{Scales: [3]float32{1, -1, 1}}}),
		"a mesh beyond its block": w.DecodeProxy(encodeProxy([]StandIn{{Object: Object{Scale: 1, Model: 1}, Count: 1, Widen: 1}}, nil, 0), func(StandIn, *Model) {}),
		"a missing model":         cell(Object{Scale: 1, Model: 2}),
		"a bin beyond the grid":   w.DecodeProxy(encodeProxy([]StandIn{{Object: fixtureObjects[0], Count: 1, Widen: 1, Bin: ProxyBins*ProxyBins + 1}}, nil, 0), func(StandIn, *Model) {}),
		"no scale":                cell(Object{}),
		"objects out of order":    cell(fixtureObjects[1], fixtureObjects[0]),
		"a block past the end":    index(Entry{Block: Block{Offset: w.FileBytes() - 1, Stored: 2, Size: maxPageBytes}}),
		"a page too large":        index(Entry{Block: Block{Offset: headerBytes, Stored: 2, Size: maxPageBytes + 1}}),
		"inverted bounds":         w.DecodeTile(new(Tile), w.encodeTile(&QuantisedTile{Patches: [64]Patch{3: {Low: 2, High: 1}, 4: {High: 3}}})),
		"a missing vertex":        w.Models[0].CheckCollision(append(fixtureMesh().RawCollision, 0, 0, 1, 0, 3, 0, 0, 0)),
	} {
		if !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAnyHeightsSurviveThePredictor(t *testing.T) {
	w := &World{Info: Info{HeightBase: -400, HeightStep: 0.125}}
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		base, bits := rapid.Int32().Draw(t, "base"), rapid.IntRange(0, 32).Draw(t, "bits")
		var put QuantisedTile
		for i := range put.Steps {
			put.Steps[i] = base + int32(random.Uint32()>>(32-bits))
		}
		var got Tile
		if err := w.DecodeTile(&got, w.encodeTile(&put)); err != nil {
			t.Fatal(err)
		}
		for i, h := range got.Heights {
			if h != w.Metres(put.Steps[i]) {
				t.Fatalf("height %d is %g, want %g", i, h, w.Metres(put.Steps[i]))
			}
		}
	})
}

func FuzzDecoders(f *testing.F) {
	all := decodings(open(f, fixture(f, 0)))
	for i, d := range all {
		f.Add(uint8(i), d.raw)
	}
	f.Fuzz(func(t *testing.T, which uint8, raw []byte) {
		if err := all[int(which)%len(all)].decode(raw); err != nil && !errors.Is(err, ErrDamaged) {
			t.Fatal(err)
		}
	})
}

func BenchmarkDecodeTile(b *testing.B) {
	d := decodings(open(b, fixture(b, 0)))[0]
	for b.Loop() {
		if err := d.decode(d.raw); err != nil {
			b.Fatal(err)
		}
	}
}
