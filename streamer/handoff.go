package streamer

import (
	"context"
	"iter"
	"sync/atomic"
)

// A handoff passes work from the main loop to other goroutines. A channel would wake one for each piece, and on a busy
// machine that one takes the main loop's core. Here a frame's work appears all at once, for one wake-up; each
// goroutine wakes the next if there is more. The main loop takes no lock that another may hold while it is preempted.
type handoff[T any] struct {
	slots       []atomic.Pointer[T] // as many as can ever be waiting
	added       uint64
	sent, taken atomic.Uint64
	bell        chan struct{}
}

func (h *handoff[T]) init(capacity int) {
	h.slots, h.bell = make([]atomic.Pointer[T], capacity), make(chan struct{}, 1)
}

// add holds work back until send.
func (h *handoff[T]) add(work *T) {
	h.slots[h.added%uint64(len(h.slots))].Store(work)
	h.added++
}

func (h *handoff[T]) send() {
	if h.sent.Swap(h.added) != h.added {
		h.ring()
	}
}

func (h *handoff[T]) ring() {
	select {
	case h.bell <- struct{}{}:
	default:
	}
}

// poll returns the oldest work, or nil.
func (h *handoff[T]) poll() *T {
	for {
		n := h.taken.Load()
		if n >= h.sent.Load() {
			return nil
		}
		if work := h.slots[n%uint64(len(h.slots))].Load(); h.taken.CompareAndSwap(n, n+1) {
			if n+1 < h.sent.Load() {
				h.ring()
			}
			return work
		}
	}
}

// take waits for work. It returns nil once there is none and ctx has ended.
func (h *handoff[T]) take(ctx context.Context) *T {
	for {
		if work := h.poll(); work != nil {
			return work
		}
		select {
		case <-h.bell:
		case <-ctx.Done():
			return h.poll()
		}
	}
}

// all is take, again and again.
func (h *handoff[T]) all(ctx context.Context) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for work := h.take(ctx); work != nil && yield(work); {
			work = h.take(ctx)
		}
	}
}
