package scene

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"sync"
	"unsafe"

	"github.com/farfield/farfield/scene/internal/save"
)

const (
	saveEvery = 5 // seconds

	// probes is how many heights along each side a world is known by.
	probes = 6
)

// A keeper is the scene's side of saving.
type keeper struct {
	store    *save.Store
	unsaved  float64  // seconds
	reported sync.Map // the cells whose lost changes the user knows of
}

// OpenSave takes up the game in a folder, or begins one there. Call it before the first Update, and Close in the end.
// A save of another world, or one that is in use, is refused and left as it is.
func (c *Scene) OpenSave(folder string) error {
	w := save.World{Size: c.world.Size(), CellSize: c.world.CellSize}
	for i := range probes * probes {
		h, err := c.world.Height(w.Size[0]*(float64(i%probes)+0.5)/probes, w.Size[1]*(float64(i/probes)+0.5)/probes)
		if err != nil {
			h = 0 // a damaged tile is one vote among many
		}
		w.Heights = append(w.Heights, h)
	}
	store, err := save.Open(folder, w)
	if err != nil {
		return err
	}
	c.store = store
	for _, key := range store.Keys(func(save.Key) bool { return true }) {
		c.renewFar(key)
	}
	// The player walks again only when someone calls SetPlayer, so a flight over a saved game moves nothing in it.
	c.player.Player = store.Player()
	c.player.resumed, c.player.Walking = c.player.Walking, false
	return nil
}

func recordBytes(changes, roamers int) int64 {
	return int64(changes)*int64(unsafe.Sizeof(save.Change{})) + int64(roamers)*int64(unsafe.Sizeof(roamer{}))
}

// stage hands the store all that has changed, at once. To hand over one cell alone could save a roamer that has just
// left it twice, or not at all.
func (c *Scene) stage() {
	records := map[save.Key]*save.Record{}
	for _, cell := range c.live {
		if !cell.dirty {
			continue
		}
		r := &save.Record{Changes: cell.changes, Roamers: make([]save.Roamer, len(cell.roamers))}
		for i := range cell.roamers {
			r.Roamers[i] = cell.roamers[i].Roamer
		}
		records[cell.key()], cell.dirty = r, false
		if more := recordBytes(len(cell.changes), len(cell.roamers)) - cell.charged; more > 0 && c.streamer.Reserve(more) {
			cell.charged += more
		}
	}
	var player *save.Player
	if p := &c.player; p.changed {
		player, p.changed = new(p.Player), false
		player.Walking = p.Walking || p.resumed
	}
	c.store.Stage(records, player)
}

func (c *Scene) keepTime(seconds float64) {
	if c.unsaved += seconds; c.unsaved >= saveEvery && c.store.Durable() {
		c.unsaved = 0
		c.stage()
		c.store.Kick()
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

func (c *Scene) reportOnce(key save.Key, message string) {
	if _, known := c.reported.LoadOrStore(key, true); !known {
		c.store.Report(message)
	}
}

// Export writes the objects that the player has placed, anywhere, as tables for a world.toml, and returns how many.
// It may wait for the disk, and may be called from any goroutine.
func (c *Scene) Export(w io.Writer) (count int, err error) {
	out := bufio.NewWriter(w) // which keeps its first error
	_, _ = out.WriteString("# Objects that were placed in the explorer. Add these tables to the world's manifest.\n")
	for _, key := range c.store.Keys(func(save.Key) bool { return true }) {
		record, err := c.store.Get(key)
		if err != nil {
			return count, fmt.Errorf("%v: %w", cellAt(key.X, key.Z), err)
		}
		for _, change := range record.Changes {
			o := &change.Now
			if model, known := c.byName[o.Model]; !change.Placed || known && c.models[model].pieces == 0 {
				continue
			}
			count++
			_, _ = fmt.Fprintf(out, "\n[[place]]\nid = \"%v\"\nmodel = %s\nat = [%.3f, %.3f]\nyaw = %.3f\nscale = %.3f\n",
				ID(change.ID), strconv.QuoteToASCII(o.Model), o.Position[0], o.Position[2], degrees(o.Yaw), o.Scale)
		}
	}
	return count, out.Flush()
}
