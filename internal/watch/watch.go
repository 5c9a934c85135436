// Package watch follows the files that a world is made from, and cooks it again in the background when they change.
//
// It polls. Notifications from the system name a file that an editor has just renamed away, miss network drives and folders that are shared
// with a container, and must be renewed for every file that a manifest comes to name. A few calls of stat have none of those faults.
//
// An editor's save is not one event. It may empty the file and then write it, remove it and rename another into its place, or do either
// several times. So a cook counts only if no file has changed while it ran, and a failure only once it has lasted.
package watch

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input"
)

const (
	// pollInterval is also the time that a save is given to finish before a cook starts.
	pollInterval = 25 * time.Millisecond
	// pollShare bounds the share of the time that polling takes, for a world of very many files.
	pollShare = 20
	// failureDelay is how long a failure must last before it is reported.
	failureDelay = 400 * time.Millisecond
)

// A Version is what a change has led to: a world, which the receiver must close, or the reason why there is none.
type Version struct {
	World *assets.World
	Err   error
	// Read lists the files that it was made from, and Warnings what the cook has said of them for the first time.
	Read, Warnings []string
	// Started is when the change was noticed.
	Started time.Time
	// Requested says that it answers a call of Request.
	Requested bool
}

// A Watcher makes the versions of one world.
type Watcher struct {
	// Versions has one for each call of Request and, once Follow has been called, for each change.
	Versions chan Version

	source   source
	checksum uint64 // of the last version, or 0 if that failed
	warned   []string

	requests  chan struct{}
	following atomic.Bool
	requested atomic.Bool
	busy      atomic.Bool
	stop      context.CancelFunc
	running   sync.WaitGroup
}

// New returns a watcher of the world with some name, of which a version is open. It does nothing until Follow or Request is called.
func New(name string, flags input.Flags, open *assets.World) *Watcher {
	ctx, stop := context.WithCancel(context.Background())
	w := &Watcher{Versions: make(chan Version), source: sourceOf(name, flags), checksum: open.Checksum(), requests: make(chan struct{}, 1), stop: stop}
	w.running.Go(func() { w.run(ctx) })
	return w
}

// Follow starts to watch the files.
func (w *Watcher) Follow() {
	w.following.Store(true)
	w.signal()
}

// Request asks for a version, whether or not anything has changed.
func (w *Watcher) Request() {
	w.requested.Store(true)
	w.signal()
}

func (w *Watcher) signal() {
	select {
	case w.requests <- struct{}{}:
	default:
	}
}

// Busy reports whether a change has been noticed that has not led to a version yet.
func (w *Watcher) Busy() bool { return w.busy.Load() }

// Close stops any cook, and removes the file that the versions were cooked into. Close those first.
func (w *Watcher) Close() {
	w.stop()
	w.running.Wait()
	w.source.Close()
}

func (w *Watcher) run(ctx context.Context) {
	for first := true; ctx.Err() == nil; first = false {
		// The first cook learns which files there are, and fills the cache. It is no news unless one has changed since the world was opened.
		if !w.requested.Load() {
			w.busy.Store(w.awaitChange(ctx, 0))
		}
		if first && !w.requested.Load() && w.source.TooLarge(ctx) {
			continue // nothing that a cook made now would outlast this run, so that waits for a change
		}
		v := w.cook(ctx)
		if first && !v.Requested {
			v.Warnings = nil
		}
		var checksum uint64
		if v.Err == nil {
			checksum = v.World.Checksum()
		}
		sent := false
		if v.Requested || checksum != w.checksum || v.Err != nil || len(v.Warnings) > 0 {
			select {
			case w.Versions <- v:
				sent = true
			case <-ctx.Done():
			}
		}
		if !sent && v.World != nil {
			_ = v.World.Close() // it was only read
		}
		w.checksum = checksum
		w.busy.Store(false)
	}
}

// awaitChange waits for a signal or the end of ctx, for a file to change, or for some time if that is above 0. It reports whether a file
// has changed.
func (w *Watcher) awaitChange(ctx context.Context, most time.Duration) bool {
	timer, start := time.NewTimer(pollInterval), time.Now()
	defer timer.Stop()
	for most == 0 || time.Since(start) < most {
		if !w.following.Load() {
			timer.Stop()
		}
		select {
		case <-ctx.Done():
			return false
		case <-w.requests:
			return false
		case <-timer.C:
		}
		polled := time.Now()
		if w.source.Changed() {
			time.Sleep(pollInterval)
			return true
		}
		timer.Reset(max(pollInterval, pollShare*time.Since(polled)))
	}
	return false
}

// cook makes a version of the files as they are once they have come to rest.
func (w *Watcher) cook(ctx context.Context) Version {
	for v := (Version{Started: time.Now()}); ; {
		var said strings.Builder
		v = Version{Err: ctx.Err(), Started: v.Started, Requested: w.requested.Swap(false) || v.Requested}
		if v.Err != nil {
			return v
		}
		v.World, v.Err = w.source.Open(ctx, &said, func(read []string) error {
			v.Read = append(v.Read, read...)
			return nil
		})
		switch {
		case w.source.Changed():
			if v.World != nil {
				_ = v.World.Close() // it was only read
			}
			time.Sleep(pollInterval)
		case v.Err != nil && (v.Requested || !w.awaitChange(ctx, failureDelay)):
			return v
		case v.Err == nil:
			v.Warnings = w.newWarnings(said.String())
			return v
		}
	}
}

func (w *Watcher) newWarnings(said string) (fresh []string) {
	all := slices.DeleteFunc(strings.Split(said, "\n"), func(line string) bool { return !strings.Contains(line, "warning:") })
	for _, line := range all {
		if !slices.Contains(w.warned, line) {
			fresh = append(fresh, line)
		}
	}
	w.warned = all
	return fresh
}

// A source is what a world's name stands for.
type source interface {
	// Open returns the world as it is now. approve hears of the files that it is made from.
	Open(ctx context.Context, stderr io.Writer, approve func(read []string) error) (*assets.World, error)
	// TooLarge reports whether a first Open would be as slow as a clean cook. If so, Changed works without one.
	TooLarge(ctx context.Context) bool
	// Changed reports whether Open would now find something else than it last did.
	Changed() bool
	Close()
}
