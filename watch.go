package farfield

import (
	"fmt"
	"os"

	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/watch"
)

// A Watcher follows the files that a world was opened from, and makes a new version of it in the background whenever they change.
type Watcher struct {
	name    string
	watcher *watch.Watcher
}

// Watch follows a world from OpenWorld: a manifest with all that it names, a heightmap, or a .ffw file that may be cooked again. Close the
// watcher after the engines that show its versions.
func Watch(world World) (*Watcher, error) {
	if world.World == nil {
		return nil, errNoWorld
	}
	if _, err := os.Stat(world.Name); err != nil {
		return nil, fmt.Errorf("%q is not a file, so it cannot be watched; pass Reload a world from OpenWorld instead", world.Name)
	}
	w := &Watcher{world.Name, watch.New(world.Name, input.Flags{}, world.World)}
	w.watcher.Follow()
	return w, nil
}

// Poll reports whether the files have changed since the last call, and does not wait. If they have, it returns the new version, for
// Engine.Reload, or else what is wrong with them.
func (w *Watcher) Poll() (world World, changed bool, err error) {
	if w == nil || w.watcher == nil {
		return World{}, false, nil
	}
	select {
	case v := <-w.watcher.Versions:
		return World{v.World, w.name}, true, v.Err
	default:
		return World{}, false, nil
	}
}

// Close stops the watching. A second call does nothing, nor does one on nil.
func (w *Watcher) Close() {
	if w != nil && w.watcher != nil {
		w.watcher.Close()
		w.watcher = nil
	}
}
