package assets

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOpenNamesTheFileTheCauseAndTheCure(t *testing.T) {
	data := fixture(t, 0)
	newer, broken := slices.Clone(data), slices.Clone(data)
	newer[8]++
	broken[len(broken)-1]++
	missing := filepath.Join(t.TempDir(), "none.ffw")
	for path, want := range map[string]string{
		missing:                      "check the path",
		t.TempDir():                  "is a folder",
		save(t, nil):                 "is empty",
		save(t, []byte("II*\x00hi")): "is not a Farfield world",
		save(t, data[:100]):          "is truncated: it has 100 of its",
		save(t, newer):               "has format version 3, newer",
		save(t, broken):              "is damaged: the table of sections",
		save(t, withSections(data, sectionsOf(data)[1:])): "section TERR is missing",
	} {
		_, err := Open(path)
		if err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), want) ||
			!strings.Contains(err.Error(), "; ") || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %q, want one line with the path, %q and a cure", err, want)
		}
	}
	if _, err := Open(missing); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is not fs.ErrNotExist", err)
	}
}

func TestEveryTruncationIsCalledOne(t *testing.T) {
	data := fixture(t, 0)
	for n := 1; n < len(data); n++ {
		if _, err := parse(data[:n]); err == nil || !strings.Contains(err.Error(), "is truncated") {
			t.Fatalf("%d of %d bytes: %v", n, len(data), err)
		}
	}
}

func TestEveryShortenedSectionIsRefused(t *testing.T) {
	data := fixture(t, 0)
	list := sectionsOf(data)
	for i, whole := range list {
		for n := range whole.body {
			list[i].body = whole.body[:n]
			if _, err := parse(withSections(data, list)); !errors.Is(err, ErrDamaged) {
				t.Fatalf("%d bytes of %s: %v", n, whole.tag, err)
			}
		}
		list[i] = whole
	}
}

func TestModelsAndSizesThatNoDeviceCouldDrawAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*contents){
		"impossible sizes": func(c *contents) { c.Zones = Zones{Largest: 1 << 30} },
		"65537 parts":      func(c *contents) { c.Models[0].Parts = make([]Part, maxModelParts+1) },
		"no valid block":   func(c *contents) { c.Models[0].Pages[0].Records = 1 << 20 },
		"errors must grow": func(c *contents) { c.Models[0].Levels[0].Error = 1 },
		"uses material 3":  func(c *contents) { c.Models[0].Parts[1].Material = 3 },
	} {
		w := open(t, fixture(t, 0))
		c := contents{Info: w.Info}
		spoil(&c)
		if err := c.check(w.fileBytes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryCorruptByteIsNoticed(t *testing.T) {
	data := fixture(t, 0)
	w := open(t, data)
	blocks := slices.Concat(w.Tails, w.Impostors, w.Textures[1].Mips, []Block{
		w.Models[0].Pages[0].Block, w.Models[0].Collision, w.Models[1].Pages[0].Block, w.Models[1].Collision,
		must(w.Lookup(Address{Table: Cells, X: 1})).Block, must(w.Lookup(Address{Table: Proxies, Level: 1})).Block,
	})
	for _, a := range slices.Concat(fixtureTiles, fixturePages) {
		blocks = append(blocks, must(w.Lookup(a)).Block)
	}
	for _, levels := range w.directory {
		blocks = append(blocks, slices.Concat(levels...)...)
	}
	raw := make([]byte, MaxBlockBytes)
	for i := range data {
		data[i] ^= 1 << (i % 8)
		var err error
		if k := slices.IndexFunc(blocks, func(b Block) bool { return int64(i) >= b.Offset && int64(i) < b.Offset+int64(b.Stored) }); k >= 0 {
			err = Unpack(raw[:blocks[k].Size], data[blocks[k].Offset:][:blocks[k].Stored], blocks[k].CRC, 0)
		} else {
			_, err = parse(data)
		}
		// The first bytes make it a foreign file or a newer one.
		if err == nil || i >= len(magic)+4 && !errors.Is(err, ErrDamaged) {
			t.Fatalf("a wrong bit in byte %d: %v", i, err)
		}
		data[i] ^= 1 << (i % 8)
	}
}

func TestHeightBlamesTheTile(t *testing.T) {
	data := fixture(t, 0)
	data[must(open(t, data).Lookup(Address{X: 1})).Offset]++
	w := open(t, data)
	if _, err := w.Height(190, 0); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "tile 0/1/0") {
		t.Errorf("got %v", err)
	}
	if _, err := w.Height(0, 0); err != nil {
		t.Errorf("the neighbour is lost too: %v", err)
	}
}

// FuzzSections gets past the checksums, to the code that must not trust what they cover.
func FuzzSections(f *testing.F) {
	data := fixture(f, 0)
	for i, s := range sectionsOf(data) {
		f.Add(uint8(i), s.body)
	}
	f.Fuzz(func(t *testing.T, which uint8, body []byte) {
		list := sectionsOf(data)
		list[int(which)%len(list)].body = body
		w, err := parse(withSections(data, list))
		if err != nil {
			if !errors.Is(err, ErrDamaged) {
				t.Fatal(err)
			}
			return
		}
		for table := range Table(tables) {
			for level := range w.Levels(table) {
				nx, nz := w.indexGrid(table, level)
				if !w.IndexBlock(Address{table, level, nx - 1, nz - 1}).within(w.fileBytes) || w.GPUBytes() <= 0 {
					t.Fatalf("an accepted world has no index for level %d of %v", level, table)
				}
			}
		}
	})
}

func FuzzOpen(f *testing.F) {
	f.Add(fixture(f, 0))
	f.Add([]byte(magic))
	f.Fuzz(func(t *testing.T, data []byte) {
		if w, err := parse(data); err == nil && w.FileBytes() > int64(len(data)) {
			t.Fatal("a truncated world opened")
		}
	})
}
