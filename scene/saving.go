package scene

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/identity"
	"github.com/farfield/farfield/scene/internal/save"
)

// saving is the scene's side of the save.
type saving struct {
	store        *save.Store
	unstaged     bool // there has been an edit since the last stage
	encodeRecord func() []byte
	placedIDs    map[uint64]ID   // of the placed objects that have been cooked in, by their ids in the world
	cookedOut    map[uint64]bool // the objects whose removal has been exported and cooked in during this run
	reloads      int
}

// OpenSave takes up the game in a folder, or begins one there. Call it before the first Update, and Close in the end.
// If the world has been cooked again since, the save is migrated to it, which reads each cell that has changes. A save of
// another world, or one that is in use, is refused and left as it is.
func (c *Scene) OpenSave(folder string) error {
	fingerprint, err := identity.Of(c.world)
	if err != nil {
		return fmt.Errorf("%s cannot be opened without %w", folder, err)
	}
	store, err := save.Open(folder, belongsTo(c.world))
	if err != nil {
		return err
	}
	unsaved := c.store
	c.store = store
	saved := store.World()
	if saved.Checksum != c.world.Checksum() || saved.Format < save.Version {
		if err := c.migrateTo(&saved, fingerprint); err != nil {
			c.store = unsaved
			_ = store.Close() // the first error is the cause
			return fmt.Errorf("%s: %w", folder, err)
		}
		c.reportDetached(&saved)
	}
	c.takeUpSave()
	return nil
}

// migrateTo fits the save to the scene's world, which has the fingerprint.
func (c *Scene) migrateTo(saved *save.World, fingerprint identity.Fingerprint) error {
	complete, err := c.migrate(saved, saved.Probes != nil)
	if err != nil {
		return err
	}
	fingerprint.ID = cmp.Or(fingerprint.ID, saved.ID)
	saved.Fingerprint, saved.Format, saved.Checksum = fingerprint, save.Version, 0
	if complete { // or else the next start tries again
		saved.Checksum = c.world.Checksum()
	}
	c.store.SetWorld(*saved)
	return nil
}

func (c *Scene) reportDetached(saved *save.World) {
	if n := saved.Detached.Len(); n > 0 {
		c.store.Report(fmt.Sprintf("the world no longer has the objects or models of %d saved changes; they are kept in case those come back", n))
	}
}

// takeUpSave tells a scene that has no live cell what the save has changed.
func (c *Scene) takeUpSave() {
	c.takeUpWorldRecord()
	for _, key := range c.store.Keys(func(save.Key) bool { return true }) {
		c.bumpFarVersion(key)
	}
}

// takeUpWorldRecord takes from the save what belongs to no cell.
func (c *Scene) takeUpWorldRecord() {
	saved := c.store.World()
	c.reaches = c.world.Reaches()
	for _, overhang := range saved.Overhangs {
		c.reaches.Add(&c.world.Info, overhang)
	}
	c.placedIDs = map[uint64]ID{}
	for _, export := range saved.Exports {
		if export.Cooked != 0 {
			c.placedIDs[export.Cooked] = ID(export.ID)
		}
	}
}

func belongsTo(w *assets.World) func(*save.World) (bool, error) {
	return func(saved *save.World) (bool, error) {
		if saved.Checksum == w.Checksum() {
			return true, nil
		}
		return saved.Matches(w)
	}
}

// ErrOtherWorld says that a folder holds the save of another world.
var ErrOtherWorld = save.ErrOtherWorld

// CheckSave returns nil if a folder holds no save, or one of this world. It changes nothing.
func CheckSave(folder string, w *assets.World) error { return save.Check(folder, belongsTo(w)) }

// IsFirstReleaseSave reports whether a folder holds a save of this world that only the first release has opened.
func IsFirstReleaseSave(folder string, w *assets.World) (is bool) {
	err := save.Check(folder, func(saved *save.World) (bool, error) {
		is = saved.Probes != nil
		return saved.Matches(w)
	})
	return is && err == nil
}

func recordBytes(changes, actors int) int64 {
	return int64(changes)*int64(unsafe.Sizeof(save.Change{})) + int64(actors)*int64(unsafe.Sizeof(Actor{}))
}

// stage hands the store all that has changed, at once. To hand over one cell alone could save an actor that has just
// left it twice, or not at all.
func (c *Scene) stage() {
	records := map[save.Key]*save.Record{}
	for _, cell := range c.live {
		if !cell.dirty {
			continue
		}
		records[cell.key()] = &save.Record{Changes: cell.changes, Actors: c.savedActors(cell)}
		if cell.farDirty {
			c.bumpFarVersion(cell.key())
		}
		cell.dirty, cell.farDirty = false, false
		if more := recordBytes(len(cell.changes), len(cell.actors)) + cell.modelBytes - cell.charged; more > 0 && c.streamer.Reserve(more) {
			cell.charged += more
		}
	}
	var application []byte
	if c.encodeRecord != nil {
		application = c.encodeRecord()
	}
	c.store.Stage(records, application)
	c.unstaged = false
}

// Record returns the application's own record in the save, or nil if there is none. The scene does not interpret it.
func (c *Scene) Record() []byte { return c.store.Application() }

// OnSave names the function that encodes the application's record, or returns nil if that has not changed. It is called
// on the main loop whenever changes are handed to the save, and never from within an edit. So an edit and what the
// application makes of it are saved together, or not at all.
func (c *Scene) OnSave(encode func() []byte) { c.encodeRecord = encode }

// Autosave starts writing the game as it is now, and does not wait. A failure goes to Messages.
func (c *Scene) Autosave() {
	if c.store.Durable() {
		c.stage()
		c.store.FlushAsync()
	}
}

// Save takes the game as it is now. The function that it returns waits until that is durable, on any goroutine.
// Without OpenSave there is nowhere to keep it, and durable is false.
func (c *Scene) Save() (wait func() error, durable bool) {
	c.stage()
	return c.store.Flush, c.store.Durable()
}

// Close saves the game, and lets go of its folder. It must come before the streamer's Close.
func (c *Scene) Close() error {
	c.stage()
	return c.store.Close()
}

// Messages returns what the user should be told since it was last called: of damaged files, changes whose objects are
// gone, and writes that failed.
func (c *Scene) Messages() []string { return c.store.Messages() }
