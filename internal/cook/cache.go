package cook

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/inspect"
	"github.com/farfield/farfield/internal/cook/step"
	"github.com/farfield/farfield/internal/output"
)

// An entry is one world in the cache. It has a folder to itself, which holds the world, a receipt and a lock.
type entry struct {
	folder string // says which world it is
	key    string // says how it was made; a world with another key is superseded
	title  string // for messages
	// cook writes the world, and returns the receipt's Inputs and Notes. It calls announce once its input looks sound.
	cook func(path string, announce func()) (receipt, error)
}

// fetch returns the path of the entry's world, and cooks it first if it is missing, stale or damaged.
func (e entry) fetch(ctx context.Context, stderr io.Writer) (string, error) {
	dir, err := output.CacheFolder()
	if err != nil {
		return "", unusableCache(err)
	}
	dir = filepath.Join(dir, e.folder)
	path := filepath.Join(dir, e.key+".ffw")
	// A world appears by a rename, so looking needs no lock, and a cache that is read-only serves too.
	if fresh, _ := check(ctx, path, stderr); fresh {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", unusableCache(err)
	}
	lock, err := os.OpenFile(filepath.Join(dir, "lock"), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return "", unusableCache(err)
	}
	defer func() { _ = lock.Close() }()
	// The lock only saves work. On a file system that has none, both processes cook, and one rename wins.
	for waited := false; step.HeldElsewhere(lock, false); waited = true {
		if !waited {
			say(stderr, "Waiting for another process that is cooking %s.", e.title)
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
	fresh, why := check(ctx, path, stderr)
	if fresh || ctx.Err() != nil {
		return path, ctx.Err()
	}

	if err := os.MkdirAll(dir, 0o777); err != nil { // the process that we waited for may have failed, and removed it
		return "", unusableCache(err)
	}
	r, err := e.cook(path, sync.OnceFunc(func() { say(stderr, "Cooking %s into %s%s.", e.title, dir, why) }))
	if err != nil {
		if files, _ := os.ReadDir(dir); len(files) == 1 { // a mistyped name should leave nothing in the cache
			_, _, _ = lock.Close(), os.Remove(lock.Name()), os.Remove(dir)
		}
		return "", err
	}
	if err := r.save(path); err != nil {
		return "", unusableCache(err)
	}
	removeOthers(dir, e.key)
	return path, nil
}

// check reports whether a cached world can be used. If one is there and cannot, it gives the reason as a clause.
func check(ctx context.Context, path string, stderr io.Writer) (fresh bool, why string) {
	r, err := readReceipt(path)
	if err != nil {
		return false, ""
	}
	if change := r.change(); change != "" {
		return false, " again, since " + change
	}
	const damaged = " again, since the copy there is missing or damaged"
	w, err := assets.Open(path)
	if err != nil {
		return false, damaged
	}
	defer func() { _ = w.Close() }()
	// Reading it all on every start would take seconds, and warm the file cache before a cold benchmark.
	if worldStamp(path) != r.World {
		if verdict, err := inspect.Verify(ctx, w, func(string) {}); err != nil || verdict.Faults > 0 {
			return false, damaged
		}
		_ = r.save(path) // failing that, it is verified again next time
	}
	for _, note := range r.Notes {
		say(stderr, "%s", note)
	}
	return true, ""
}

// removeOthers removes the worlds that key supersedes, and what a killed cook left. One that cannot go, since Windows
// has it open, goes after the next cook.
func removeOthers(dir, key string) {
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		ext := filepath.Ext(f.Name())
		if f.Name() != key+ext && (ext == ".ffw" || ext == ".json" || output.IsTemporary(f.Name())) {
			_ = os.Remove(filepath.Join(dir, f.Name()))
		} else if ext == stepsSuffix {
			step.RemoveFolder(filepath.Join(dir, f.Name()))
		}
	}
}

// say writes a line of news. A cook need not fail with its log.
func say(stderr io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(stderr, format+"\n", args...)
}
