package cook

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/inspect"
	"github.com/farfield/farfield/internal/cook/sample"
	"github.com/farfield/farfield/internal/cook/sample/heavy"
)

func cookHeavy(t testing.TB, size int64) *assets.World {
	t.Setenv("FARFIELD_CACHE", t.TempDir())
	path := filepath.Join(t.TempDir(), "heavy.ffw")
	if err := (Recipe{Sample: &sample.Options{Name: "heavy", Size: size}}).Cook(t.Context(), path, io.Discard, nil); err != nil {
		t.Fatal(err)
	}
	w, err := assets.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func TestHeavyHasItsSizeOnAnyNumberOfCores(t *testing.T) {
	w := cookHeavy(t, heavy.MinSize)
	if got := w.GPUBytes(); math.Abs(float64(got)/heavy.MinSize-1) > 0.02 || 2*w.FileBytes() > heavy.DiskBytes(heavy.MinSize) {
		t.Errorf("it has %d bytes in GPU form and %d in its file, for a size of %d", got, w.FileBytes(), heavy.MinSize)
	}
	if int64(len(w.Textures)) != w.Objects { // the cooker drops duplicates
		t.Errorf("%d objects have %d different textures", w.Objects, len(w.Textures))
	}
	if verdict, err := inspect.Verify(t.Context(), w, func(fault string) { t.Error(fault) }); err != nil || verdict.Faults > 0 {
		t.Errorf("%+v, %v", verdict, err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	if again := cookHeavy(t, heavy.MinSize); again.Checksum() != w.Checksum() {
		t.Error("a second cook gave other bytes")
	}
}

func TestHeavyChecksTheDiskFirst(t *testing.T) {
	if err := checkDisk(1<<55, t.TempDir(), io.Discard); err == nil || !strings.Contains(err.Error(), "free; make room") {
		t.Errorf("got %v", err)
	}
}

func TestWrongSampleNamesCookNothing(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("FARFIELD_CACHE", cache)
	for name, want := range map[string]string{
		"heavy:lots": "not a size", "heavy:": "not a size", "heavy:0": "from 16MiB to 256GiB", "heavy:1TiB": "from 16MiB to 256GiB", "tiny:1GiB": "only the heavy",
	} {
		if _, err := Sample(t.Context(), name, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if left, _ := os.ReadDir(cache); len(left) > 0 {
		t.Errorf("the cache has %v", left)
	}
}
