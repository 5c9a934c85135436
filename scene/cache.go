package scene

import (
	"maps"
	"sync"
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/streamer/residency"
)

// A cache is a streamer's client that keeps values in RAM for as long as they are in use. Each value is
// allocated by itself and never changes, so a worker may go on reading one that has been evicted.
type cache[T any] struct {
	residency.Cache[*T]
	streamer *streamer.Streamer
	decode   func(it streamer.Item, stored, out []byte) error
	describe func(id uint64) string
	// item is for values that are the blocks of an indexed table. They outlast a reload in which they are unchanged.
	item func(id uint64, b assets.Block) streamer.Item
	// take is for values with pointers, which a decode buffer cannot hold. It returns what decode made, and the bytes that it refers to.
	take func(it streamer.Item) (*T, int64)
}

func (s *cache[T]) open(c *Scene, name string) {
	s.streamer = c.streamer
	s.Open(c.streamer, name, s, func(e *residency.Entry[*T]) {
		e.Value = nil
		c.streamer.Return(e.Bytes)
	})
}

// get returns a value if it is resident, and marks it as used.
func (s *cache[T]) get(id uint64) *T {
	if value := s.Use(id); value != nil {
		return *value
	}
	return nil
}

// want requests a value, and reports whether it has failed to load.
func (s *cache[T]) want(it streamer.Item, priority float32) (failed bool) {
	s.streamer.Want(s.Key(it.ID).Kind, it, priority)
	return s.Err(it.ID) != nil
}

// evictUnused evicts the values that have not been used since the last call.
func (s *cache[T]) evictUnused() {
	s.Trim(0, 0)
	s.NextFrame()
}

func (s *cache[T]) Decode(it streamer.Item, stored, out []byte) error {
	return s.decode(it, stored, out)
}

func (s *cache[T]) Integrate(it streamer.Item, data []byte, _ int) streamer.Step {
	var decoded *T
	var more int64
	if s.take != nil {
		decoded, more = s.take(it)
	} else {
		decoded = &block.As[T](it, data)[0]
	}
	bytes := int64(unsafe.Sizeof(*decoded))
	if !s.streamer.Reserve(bytes + more) {
		return streamer.Step{Status: streamer.NoRoom}
	}
	s.Add(it.ID, bytes+more).Value = new(*decoded)
	return streamer.Step{Status: streamer.Finished, Cost: block.Cost(int(bytes))}
}

func (s *cache[T]) Describe(id uint64) string { return s.describe(id) }

// A mailbox passes between the main loop and a worker what a decode buffer cannot hold: values with pointers.
type mailbox[T any] struct {
	mu     sync.Mutex
	values map[uint64]*T
}

// put replaces the value for an item; nil removes it.
func (h *mailbox[T]) put(id uint64, value *T) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case value == nil:
		delete(h.values, id)
	case h.values == nil:
		h.values = map[uint64]*T{id: value}
	default:
		h.values[id] = value
	}
}

func (h *mailbox[T]) get(id uint64) *T {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.values[id]
}

// evictUnused removes the values of items that were cancelled before they were integrated.
func (h *mailbox[T]) evictUnused(cancelled func(id uint64) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.values, func(id uint64, _ *T) bool { return cancelled(id) })
}
