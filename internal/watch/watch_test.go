package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/cook/input/fixture"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func manifestWith(x int) string {
	return fmt.Sprintf("[terrain]\nheightmap = 'h.asc'\ntexel_size = 8\n[[model]]\nname = 'sign'\nfile = 'sign.gltf'\n[[placements]]\nfile = 'signs.csv'\n[places]\nhere = [%d, 1]\n", x)
}

func TestItFollowsEveryWayOfSaving(t *testing.T) {
	t.Setenv("FARFIELD_CACHE", t.TempDir())
	dir := t.TempDir()
	var sign fixture.GLTF
	sign.Quad(fixture.JSON{}, 1)
	fixture.Write(t, dir, "h.asc", "ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 100\n1 2\n3 4\n")
	fixture.Write(t, dir, "sign.gltf", sign.Text("sign.bin"))
	buffer := fixture.Write(t, dir, "sign.bin", sign.Buffer)
	fixture.Write(t, dir, "signs.csv", "model,x,z\nsign,5,5\n")
	name := fixture.Write(t, dir, "world.toml", manifestWith(0))
	first := must(assets.Open(must(cook.WorldFile(t.Context(), name, input.Flags{}, io.Discard, nil))))
	defer func() { check(first.Close()) }()
	w := New(name, input.Flags{}, first)
	defer w.Close()
	w.Follow()

	// On a busy machine a pause in a save may last long enough to be reported, so only the version that follows a save counts.
	await := func(what string, right func(Version) bool) {
		t.Helper()
		var last Version
		for timeout := time.After(time.Minute); ; {
			select {
			case last = <-w.Versions:
			case <-timeout:
				t.Fatalf("after %s the last version was %+v", what, last)
			}
			if last.World != nil {
				check(last.World.Close())
			}
			if right(last) {
				return
			}
		}
	}
	at := func(x float64, objects int64) func(Version) bool {
		return func(v Version) bool {
			return v.Err == nil && v.World.Places["here"][0] == x && v.World.Objects == objects
		}
	}
	fails := func(words string) func(Version) bool {
		return func(v Version) bool { return v.Err != nil && strings.Contains(v.Err.Error(), words) }
	}

	check(os.Rename(fixture.Write(t, dir, ".world.toml.swp", manifestWith(1)), name))
	await("a rename", at(1, 1))
	check(os.Truncate(name, 0))
	time.Sleep(3 * pollInterval)
	fixture.Write(t, dir, "world.toml", manifestWith(2))
	await("a truncation and a write", at(2, 1))
	for x := range 7 { // which all have one size, and may have one time
		fixture.Write(t, dir, "world.toml", manifestWith(3+x))
		time.Sleep(time.Duration(x) * pollInterval / 3)
	}
	await("several saves", at(9, 1))
	fixture.Write(t, dir, "signs.csv", "model,x,z\nsign,5,5\nsign,6,6\n")
	await("a change to a list", at(9, 2))

	fixture.Write(t, dir, "world.toml", manifestWith(9)+"[[plaec]]\n")
	await("a mistake", fails("world.toml:11"))
	fixture.Write(t, dir, "world.toml", manifestWith(9))
	await("mending it, to the same world as before", at(9, 2))
	check(os.Remove(buffer))
	await("removing a model's buffer", fails("sign.bin"))
	fixture.Write(t, dir, "sign.bin", sign.Buffer)
	await("putting it back", at(9, 2))
	fixture.Write(t, dir, "world.toml", manifestWith(9)+"[[include]]\nfile = 'more/edits.toml'\n")
	await("naming a file that is not there", fails("edits.toml"))
	check(os.Mkdir(filepath.Join(dir, "more"), 0o777))
	time.Sleep(4 * pollInterval)
	fixture.Write(t, dir, "more/edits.toml", "[[place]]\nmodel = 'sign'\nat = [7, 7]\n[[edit]]\nobject = '12'\nwas = [1, 1]\nyaw = 9\n")
	await("making it", func(v Version) bool { return at(9, 3)(v) && len(v.Warnings) == 1 })
}

// A scripted source answers from a list, and claims a change after each answer but the last.
type scripted struct{ errs []error }

func (s *scripted) Open(context.Context, io.Writer, func([]string) error) (*assets.World, error) {
	err := s.errs[0]
	s.errs = s.errs[1:]
	return nil, err
}

func (s *scripted) Changed() bool { return len(s.errs) > 0 }

func (*scripted) TooLarge(context.Context) bool { return false }
func (*scripted) Close()                        {}

func TestWhatWasReadDuringASaveIsNeverReported(t *testing.T) {
	w := &Watcher{source: &scripted{[]error{io.ErrUnexpectedEOF, os.ErrNotExist, os.ErrInvalid}}}
	w.requested.Store(true)
	if v := w.cook(t.Context()); !errors.Is(v.Err, os.ErrInvalid) || !v.Requested {
		t.Errorf("got %+v", v)
	}
}
