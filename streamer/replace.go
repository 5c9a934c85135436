package streamer

import (
	"context"
	"io"
	"slices"
)

// A source can be replaced by another version of itself, in which most items have the same bytes at other offsets. Between two frames:
//
//	s.Begin(now, ticket)          // with every ticket done
//	s.Replace(src, size)          // after this, no other goroutine is in a client's Decode
//	s.ReleaseChanged(compare)
//	for !s.WantChanged() { … }    // Run, and Begin again

// A Change is what has become of an item in a new version of the source.
type Change uint8

// The kinds of change. The zero value is right for any item, since a client requests again what it still wants.
const (
	Removed   Change = iota // it is released
	Changed                 // it is released, and loaded again at once
	Unchanged               // it stays live
)

// A changedItem is on its way back in.
type changedItem struct {
	kind   Kind
	item   Item
	starts int // times that it has been requested
}

// maxStarts ends the waiting for a changed item that its client cancels again and again.
const maxStarts = 8

// Replace has the streamer read from another source. It cancels every item that is not live, forgets the failures, and empties the block
// cache. Every ticket must be done. The old source is not used again, and is left open.
func (s *Streamer) Replace(src io.ReaderAt, size int64) {
	s.mustBeOpen()
	s.dispatch()
	s.stop()
	s.running.Wait()
	for state := Queued; state < stages; state++ {
		for r := range s.stage[state].all {
			r.requeue, r.retrying, r.cancelPending = false, false, false
			if state != Live && state != Releasing {
				s.unload(r)
			}
		}
	}
	for _, r := range s.reader.active {
		s.endRead(r)
	}
	s.cache.clear()
	s.releaseAll()
	s.size, s.outage, s.changedItems = size, nil, nil
	s.start(src)
}

// start starts the goroutines that read and decode.
func (s *Streamer) start(src io.ReaderAt) {
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.startReaders(src, s.ram.arena[:s.ram.scratch])
	for worker := range s.options.Workers {
		s.running.Go(func() { s.work(1 + worker) })
	}
}

func (s *Streamer) releaseAll() {
	b := s.newTimeBudget(0)
	s.release(&b, b.limit, true)
}

// Client returns the client that was registered for a kind.
func (s *Streamer) Client(k Kind) Client { return s.kinds[k].client }

// ReleaseChanged asks compare about every live item, and releases those that are not Unchanged, even if they are pinned or needed.
// For one that is Changed, compare also returns the item as the new source has it.
func (s *Streamer) ReleaseChanged(compare func(Key) (Item, Change)) {
	for r := range s.stage[Live].all {
		it, change := compare(r.key)
		if change == Changed {
			s.changedItems = append(s.changedItems, changedItem{kind: r.key.Kind, item: it})
		}
		if change != Unchanged {
			r.wasPinnedLive = false
			s.countEviction(r)
			s.unload(r)
		}
	}
	s.releaseAll()
}

// WantChanged requests the items that ReleaseChanged has found to be Changed, and reports whether each is live again or is not worth
// waiting for.
func (s *Streamer) WantChanged() (done bool) {
	s.changedItems = slices.DeleteFunc(s.changedItems, func(c changedItem) bool {
		r := s.requests.get(Key{c.kind, c.item.ID})
		return c.starts > 0 && r != nil && (r.state == Live || r.stuck(0) || r.state == Absent && c.starts == maxStarts)
	})
	for i := range s.changedItems {
		c := &s.changedItems[i]
		if c.starts == 0 || s.State(Key{c.kind, c.item.ID}) == Absent {
			c.starts++
		}
		s.Want(c.kind, c.item, Critical)
	}
	return len(s.changedItems) == 0
}
