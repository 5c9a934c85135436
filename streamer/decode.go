package streamer

// maxDecoded bounds the requests that are decoding or decoded. At that, or with the pool full, the rest stay Cached,
// and once those fill half of the block cache the drive stops too.
const maxDecoded = 512

func (s *Streamer) decodeRoom() int {
	return maxDecoded - s.stage[Decoding].len - s.stage[Decoded].len - s.stage[Staging].len
}

func (s *Streamer) startDecodes() {
	if s.decodeRoom() <= 0 {
		return
	}
	s.order.fill(&s.stage[Cached])
	for len(s.order) > 0 && s.decodeRoom() > 0 {
		r := s.order.pop().request
		var gather uint32
		if r.claims != nil && r.claims.next != nil {
			gather = r.item.Stored
		}
		var ok bool
		if r.out, ok = s.pool.get(r.item.Decoded); ok {
			r.stored, ok = s.pool.get(gather)
		}
		if !ok {
			// Smaller ones might fit, but to let them pass could starve this one.
			s.pool.put(&r.out)
			break
		}
		s.move(r, Decoding)
		r.skew = s.skew
		r.finished.Store(false)
		s.busy.Add(1)
		s.decodes <- r
	}
	s.notePeak()
}

// work is a worker's life. Of a request it reads only what the main loop leaves alone while it is Decoding.
func (s *Streamer) work(worker int) {
	for r := range s.decodes {
		r.worker, r.start = worker, s.wall()
		r.err = r.kind.client.Decode(r.item, s.gather(r), s.pool.bytes(r.out))
		r.end = s.wall()
		r.finished.Store(true)
		s.busy.Done()
	}
}

// gather returns a request's stored bytes in one piece.
func (s *Streamer) gather(r *request) []byte {
	if r.claims == nil {
		return nil
	}
	skip := int(r.item.Offset % chunkBytes)
	if r.claims.next == nil {
		end := skip + int(r.item.Stored)
		return r.claims.chunk.data[skip:end:end]
	}
	stored := s.pool.bytes(r.stored)
	for c, at := r.claims, 0; c != nil; c, skip = c.next, 0 {
		at += copy(stored[at:], c.chunk.data[skip:])
	}
	return stored
}

// collectDecodes takes results in the order in which the work was given out, whichever worker was first.
func (s *Streamer) collectDecodes() {
	for r := range s.stage[Decoding].all {
		if !r.finished.Load() {
			continue
		}
		if r.err != nil {
			// The damage may have happened on the way from the drive, so the retry must not find the same bytes.
			for c := r.claims; c != nil; c = c.next {
				s.cache.drop(c.chunk)
			}
			s.pool.put(&r.out)
		}
		s.unclaim(r)
		s.pool.put(&r.stored)
		s.traceDecode(r)
		s.move(r, Decoded)
		r.done, r.ticket, r.wake = 0, 0, 0
		switch {
		case r.dropped && !r.held():
			s.cancel(r)
		case r.err != nil:
			s.retry(r, r.err)
		default:
			r.times.Decoded = s.now
			s.stats.Bytes.Decoded += int64(r.item.Decoded)
		}
	}
}
