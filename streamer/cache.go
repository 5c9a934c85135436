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
	users        int32 // reads and requests; while there are any, the chunk is not in the LRU list
	known        bool  // in cache.chunks
	ready        bool
	fault        *fault // why it never will be ready
}

// A fault is a failed read.
type fault struct {
	err  error
	read extent
}

type cache struct {
	chunks table[*chunk]
	lru    chunk    // the ring of unused chunks: lru.newer is the oldest, and free ones are put there
	blank  []*chunk // without memory behind them
	total  int
	limit  int // on backed
	backed int
	busy   int // chunks with users
}

func (c *cache) init(memory []byte) {
	all := make([]chunk, len(memory)/chunkBytes)
	c.total, c.blank = len(all), make([]*chunk, len(all))
	for i := range all {
		all[i].data = (*[chunkBytes]byte)(memory[i*chunkBytes:])
		c.blank[len(all)-1-i] = &all[i]
	}
	c.chunks.reserve(len(all))
	c.lru.newer, c.lru.older = &c.lru, &c.lru
}

// setLimit bounds the cache, and gives what is over back to the system. The busy chunks must fit.
func (c *cache) setLimit(bytes int64) {
	for c.limit = int(min(bytes/chunkBytes, int64(c.total))); c.backed > c.limit; c.backed-- {
		k := c.takeOldest()
		discardMemory(k.data[:])
		c.blank = append(c.blank, k)
	}
}

// crowded reports that so much has been read and not yet decoded that reading should pause.
func (c *cache) crowded() bool { return c.busy > c.limit/2 }

func (c *cache) get(number int64) *chunk { return c.chunks.get(Key{ID: uint64(number)}) }

// add returns an empty chunk for a read to fill and then let go.
func (c *cache) add(number int64) (k *chunk) {
	if oldest := c.lru.newer; c.backed == c.limit || oldest != &c.lru && !oldest.known {
		k = c.takeOldest()
	} else {
		k, c.blank = c.blank[len(c.blank)-1], c.blank[:len(c.blank)-1]
		c.backed++
	}
	*k = chunk{number: number, data: k.data, users: 1, known: true}
	c.busy++
	c.chunks.put(Key{ID: uint64(number)}, k)
	return k
}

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
	if k.known {
		k.older, k.newer = c.lru.older, &c.lru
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

// A claim is one link in the list of chunks that a request keeps in the cache.
type claim struct {
	chunk *chunk
	next  *claim
}

// claim moves a request to Reading or Cached, if no further read is needed for it.
func (s *Streamer) claim(r *request) bool {
	e := chunksOf(r.item)
	if !s.cache.has(e) {
		return false
	}
	state := Cached
	for n := e.end - 1; n >= e.first; n-- {
		c := s.claims.get()
		c.chunk, c.next, r.claims = s.cache.get(n), r.claims, c
		if s.cache.use(c.chunk); !c.chunk.ready {
			state = Reading
		}
	}
	if s.move(r, state); state == Cached {
		s.arrive(r)
	}
	return true
}

// arrive ends the reading of a request whose chunks are all ready.
func (s *Streamer) arrive(r *request) {
	if r.times.Read = s.now; r.prefetch {
		s.unload(r)
	} else {
		s.move(r, Cached)
	}
}

func (s *Streamer) unclaim(r *request) {
	for c := r.claims; c != nil; c = r.claims {
		s.cache.letGo(c.chunk)
		r.claims = c.next
		s.claims.put(c)
	}
}
