package streamer

import "github.com/farfield/farfield/internal/lru"

// The block cache keeps the file in aligned chunks, not item by item. So it also keeps the bytes between and around the
// wanted items, which a merged read brings at no extra cost, before anyone has asked for them.
const chunkBytes = 16 << 10

// An extent is the chunks from first up to, but not including, end.
type extent struct{ first, end int64 }

func chunksOf(it Item) extent {
	if it.Stored == 0 {
		return extent{}
	}
	return extent{it.Offset / chunkBytes, (it.Offset + int64(it.Stored) + chunkBytes - 1) / chunkBytes}
}

func (e extent) len() int64 { return e.end - e.first }

func (e extent) contains(o extent) bool { return e.first <= o.first && o.end <= e.end }

type chunk struct {
	number     int64 // its place in the file
	data       *[chunkBytes]byte
	index      int32 // its place in memory
	releasedAt int64 // on the cache's clock
	users      int32 // reads and requests; while there are any, the chunk is not in the LRU list
	indexed    bool  // it is in blockCache.chunks
	ready      bool  // its read has succeeded
	committed  bool  // the system has given it memory
	failure    *readFailure
}

type readFailure struct {
	err         error
	read        extent
	unavailable bool // the whole source was unavailable
}

// A blockCache holds compressed chunks of the file in RAM, and evicts the least recently used.
type blockCache struct {
	memory      []byte
	all         []chunk       // in the order of their memory
	chunks      table[*chunk] // by number
	unused      lru.List      // of committed chunks without users; those that hold nothing count as the oldest
	uncommitted []*chunk
	clock       int64 // counts releases
	committed   int   // chunks
	limit       int   // on committed
	inUse       int   // chunks with users
}

func (c *blockCache) init(memory []byte) {
	all := make([]chunk, len(memory)/chunkBytes)
	c.memory, c.all, c.uncommitted = memory, all, make([]*chunk, len(all))
	for i := range all {
		all[i].index, all[i].data = int32(i), (*[chunkBytes]byte)(memory[i*chunkBytes:])
		c.uncommitted[len(all)-1-i] = &all[i]
	}
	c.chunks.reserve(len(all))
	c.unused.Grow(len(all))
}

// setLimit bounds the cache, and gives the excess back to the system. The chunks in use must fit.
func (c *blockCache) setLimit(bytes int64) {
	c.limit = int(min(bytes/chunkBytes, int64(len(c.all))))
	for ; c.committed > c.limit; c.committed-- {
		k := c.evict(c.oldest())
		discardMemory(k.data[:])
		k.committed, c.uncommitted = false, append(c.uncommitted, k)
	}
}

// backlogFull reports whether so much has been read and not yet decoded that reading should pause.
func (c *blockCache) backlogFull() bool { return c.inUse > c.limit/2 }

func (c *blockCache) get(number int64) *chunk { return c.chunks.get(Key{ID: uint64(number)}) }

// add returns an empty chunk, which a read fills and then releases.
func (c *blockCache) add(number int64) (k *chunk) {
	if c.committed == c.limit || c.unused.Len() > 0 && !c.oldest().indexed {
		k = c.evict(c.victimFor(number))
	} else {
		k, c.uncommitted = c.uncommitted[len(c.uncommitted)-1], c.uncommitted[:len(c.uncommitted)-1]
		c.committed++
	}
	*k = chunk{number: number, data: k.data, index: k.index, users: 1, indexed: true, committed: true}
	c.inUse++
	c.chunks.put(Key{ID: uint64(number)}, k)
	return k
}

// victimFor chooses the chunk to reuse for a place in the file. Bytes that are contiguous in the file should be so in
// memory too, where they can be decoded without being gathered first. So it prefers the chunk that follows the one
// which holds the preceding bytes, if that is nearly as old as the oldest.
func (c *blockCache) victimFor(number int64) *chunk {
	oldest := c.oldest()
	if before := c.get(number - 1); before != nil && int(before.index)+1 < len(c.all) {
		k := &c.all[before.index+1]
		if k.committed && k.users == 0 && k.releasedAt-oldest.releasedAt <= (c.clock-oldest.releasedAt)/4 {
			return k
		}
	}
	return oldest
}

func (c *blockCache) oldest() *chunk {
	if c.unused.Len() == 0 {
		panic("streamer: every chunk of the block cache is in use")
	}
	return &c.all[c.unused.Oldest()]
}

func (c *blockCache) evict(k *chunk) *chunk {
	c.unused.Remove(int(k.index))
	c.unindex(k)
	return k
}

// from returns the cache's memory from the start of a chunk on.
func (c *blockCache) from(k *chunk) []byte { return c.memory[int(k.index)*chunkBytes:] }

// unindex makes a chunk impossible to find. Its present users keep it.
func (c *blockCache) unindex(k *chunk) {
	if k.indexed {
		k.indexed = false
		c.chunks.delete(Key{ID: uint64(k.number)})
	}
}

// clear makes every chunk impossible to find. None may have users.
func (c *blockCache) clear() {
	for i := range c.all {
		if k := &c.all[i]; k.indexed {
			c.acquire(k)
			c.unindex(k)
			c.release(k)
		}
	}
}

func (c *blockCache) acquire(k *chunk) {
	if k.users == 0 {
		c.unused.Remove(int(k.index))
		c.inUse++
	}
	k.users++
}

func (c *blockCache) release(k *chunk) {
	k.users--
	if k.users > 0 {
		return
	}
	c.inUse--
	if k.indexed {
		c.clock++
		k.releasedAt = c.clock
		c.unused.Touch(int(k.index))
	} else {
		k.releasedAt = 0
		c.unused.Demote(int(k.index))
	}
}

// has reports whether all of an extent is cached or on its way.
func (c *blockCache) has(e extent) bool {
	for n := e.first; n < e.end; n++ {
		if c.get(n) == nil {
			return false
		}
	}
	return true
}

// touch is has, and also marks the cached chunks as just used.
func (c *blockCache) touch(e extent) bool {
	all := true
	for n := e.first; n < e.end; n++ {
		if k := c.get(n); k != nil {
			c.acquire(k)
			c.release(k)
		} else {
			all = false
		}
	}
	return all
}

// trim removes the chunks that need no read from both ends of an extent.
func (c *blockCache) trim(e extent) extent {
	for e.first < e.end && c.get(e.first) != nil {
		e.first++
	}
	for e.first < e.end && c.get(e.end-1) != nil {
		e.end--
	}
	return e
}
