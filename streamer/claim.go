package streamer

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
	if r.times.Read, r.stranded = s.now, false; r.prefetch {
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

// together reports whether a request's chunks follow one another in memory.
func (r *request) together() bool {
	for c := r.claims; c != nil && c.next != nil; c = c.next {
		if c.next.chunk.index != c.chunk.index+1 {
			return false
		}
	}
	return true
}
