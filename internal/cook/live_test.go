package cook

import (
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input"
)

// roughHeights returns a Live of a small heightmap, and a function that writes other heights to that.
func roughHeights(t *testing.T) (live *Live, rewrite func(seed byte)) {
	t.Setenv("FARFIELD_CACHE", t.TempDir())
	dir := t.TempDir()
	write := func(name string, data []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	rewrite = func(seed byte) {
		heights := make([]byte, 65*65)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(heights) // it cannot fail
		write("a.raw", heights)
	}
	rewrite(0)
	write("world.toml", []byte("[terrain]\nheightmap = 'a.raw'\nraw_size = '65x65'\nraw_type = 'u8'\nspacing = 2\nheight_range = [0, 20]\n"))
	live = NewLive(filepath.Join(dir, "world.toml"), input.Flags{})
	t.Cleanup(live.Close)
	return live, rewrite
}

func TestALiveFileStaysWithinAFewTimesItsWorld(t *testing.T) {
	live, rewrite := roughHeights(t)
	var first *assets.World
	var height float64
	for seed := range byte(10) {
		rewrite(seed)
		path, err := live.Cook(t.Context(), io.Discard, func([]string) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		w, err := assets.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = w.Close() })
		now, err := w.Height(30, 30)
		if first == nil {
			first, height = w, now
		}
		if err != nil || w.FileBytes() > 5*first.FileBytes() {
			t.Fatalf("revision %d has %d bytes, and the first had %d: %v", seed, w.FileBytes(), first.FileBytes(), err)
		}
	}
	if now, err := first.Height(30, 30); err != nil || now != height {
		t.Errorf("the first revision's height went from %g to %g: %v", height, now, err)
	}
}

func TestAWorldTooLargeForTheCacheIsWatchedWithoutACook(t *testing.T) {
	live, rewrite := roughHeights(t)
	if live.TooLarge(t.Context()) {
		t.Error("the default cache is too small")
	}
	t.Setenv("FARFIELD_CACHE_SIZE", "1KiB")
	if !live.TooLarge(t.Context()) || live.Changed() {
		t.Error("1 KiB holds it, or it has changed already")
	}
	rewrite(1)
	if !live.Changed() {
		t.Error("a change went unnoticed")
	}
}
