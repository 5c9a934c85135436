package streamer

// The block cache keeps the file in aligned chunks, not item by item. So the bytes between and around the wanted items,
// which a merged read brings for nothing, are kept too, though nobody has said yet what they are.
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
	number       int64
	data         *[chunkBytes]byte
	newer, older *chunk
	index        int32 // its place in memory
	used         int64 // the cache's clock when it was last let go
	users        int32 // reads and requests; while there are any, the chunk is not in the LRU list
	known        bool  // in cache.chunks
	ready        bool
	backed       bool   // not in cache.blank
	fault        *fault // why it never will be ready
}

// A fault is a failed read.
type fault struct {
	err  error
	read extent
	away bool // the source was unavailable
}

type cache struct {
	memory []byte
	all    []chunk // in the order of their memory
	clock  int64
	chunks table[*chunk]
	lru    chunk    // the ring of unused chunks: lru.newer is the oldest, and free ones are put there
	blank  []*chunk // without memory behind them
	limit  int      // on backed
	backed int
	busy   int // chunks with users
}

func (c *cache) init(memory []byte) {
	all := make([]chunk, len(memory)/chunkBytes)
	c.memory, c.all, c.blank = memory, all, make([]*chunk, len(all))
	for i := range all {
		all[i].index, all[i].data = int32(i), (*[chunkBytes]byte)(memory[i*chunkBytes:])
		c.blank[len(all)-1-i] = &all[i]
	}
	c.chunks.reserve(len(all))
	c.lru.newer, c.lru.older = &c.lru, &c.lru
}

// setLimit bounds the cache, and gives what is over back to the system. The busy chunks must fit.
func (c *cache) setLimit(bytes int64) {
	for c.limit = int(min(bytes/chunkBytes, int64(len(c.all)))); c.backed > c.limit; c.backed-- {
		k := c.takeOldest()
		discardMemory(k.data[:])
		k.backed, c.blank = false, append(c.blank, k)
	}
}

// crowded reports that so much has been read and not yet decoded that reading should pause.
func (c *cache) crowded() bool { return c.busy > c.limit/2 }

func (c *cache) get(number int64) *chunk { return c.chunks.get(Key{ID: uint64(number)}) }

// add returns an empty chunk for a read to fill and then let go.
func (c *cache) add(number int64) (k *chunk) {
	if oldest := c.lru.newer; c.backed == c.limit || oldest != &c.lru && !oldest.known {
		k = c.takeFor(number)
	} else {
		k, c.blank = c.blank[len(c.blank)-1], c.blank[:len(c.blank)-1]
		c.backed++
	}
	*k = chunk{number: number, data: k.data, index: k.index, users: 1, known: true, backed: true}
	c.busy++
	c.chunks.put(Key{ID: uint64(number)}, k)
	return k
}

// takeFor frees a chunk for a place in the file. What lies together in the file should do so in memory, where it can be
// decoded without being gathered first. So the chunk after that of the place before is taken, if it is nearly as old
// as the oldest.
func (c *cache) takeFor(number int64) *chunk {
	if before := c.get(number - 1); before != nil && int(before.index)+1 < len(c.all) {
		k, oldest := &c.all[before.index+1], c.lru.newer.used
		if k.backed && k.users == 0 && k.used-oldest <= (c.clock-oldest)/4 {
			k.unlink()
			c.drop(k)
			return k
		}
	}
	return c.takeOldest()
}

// from returns the memory from the start of a chunk on.
func (c *cache) from(k *chunk) []byte { return c.memory[int(k.index)*chunkBytes:] }

func (c *cache) takeOldest() *chunk {
	k := c.lru.newer
	if k == &c.lru {
		panic("streamer: every chunk of the block cache is in use")
	}
	k.unlink()
	c.drop(k)
	return k
}

// drop makes a chunk impossible to find. Those who are using it keep it.
func (c *cache) drop(k *chunk) {
	if k.known {
		k.known = false
		c.chunks.delete(Key{ID: uint64(k.number)})
	}
}

func (c *cache) use(k *chunk) {
	if k.users++; k.users == 1 {
		k.unlink()
		c.busy++
	}
}

func (c *cache) letGo(k *chunk) {
	if k.users--; k.users > 0 {
		return
	}
	c.busy--
	if k.used = 0; k.known {
		c.clock++
		k.used, k.older, k.newer = c.clock, c.lru.older, &c.lru
	} else {
		k.older, k.newer = &c.lru, c.lru.newer
	}
	k.older.newer, k.newer.older = k, k
}

func (k *chunk) unlink() { k.older.newer, k.newer.older = k.newer, k.older }

// has reports whether all of an extent is cached or on its way.
func (c *cache) has(e extent) bool {
	for n := e.first; n < e.end; n++ {
		if c.get(n) == nil {
			return false
		}
	}
	return true
}

// touch is has, and also marks the chunks that are there as just used.
func (c *cache) touch(e extent) bool {
	all := true
	for n := e.first; n < e.end; n++ {
		if k := c.get(n); k != nil {
			c.use(k)
			c.letGo(k)
		} else {
			all = false
		}
	}
	return all
}

// trim takes what need not be read off both ends of an extent.
func (c *cache) trim(e extent) extent {
	for e.first < e.end && c.get(e.first) != nil {
		e.first++
	}
	for e.first < e.end && c.get(e.end-1) != nil {
		e.end--
	}
	return e
}
