package streamer

import "time"

// maxDecoded bounds the requests that are decoding or decoded. At that, or with the pool full, the rest stay Cached,
// and once those fill half of the block cache the drive stops too.
const maxDecoded = 512

// Quick items may take a share of a frame's budget, within these limits. In a burst the rest go to the workers.
const leastQuick, mostQuick = 30 * time.Microsecond, 250 * time.Microsecond

// mainLoop is the worker's number for a quick item.
const mainLoop = 0

func (s *Streamer) decodeRoom() int {
	return maxDecoded - s.stage[Decoding].len - s.stage[Decoded].len - s.stage[Staging].len
}

func (s *Streamer) startDecodes(m *meter, quick time.Duration) {
	if s.stage[Cached].len == 0 || s.decodeRoom() <= 0 {
		return
	}
	s.order.fill(&s.stage[Cached])
	quickUntil := m.read() + min(max(quick, leastQuick), mostQuick)
	for n := 1; len(s.order) > 0 && s.decodeRoom() > 0 && (n%32 != 0 || !m.overdue()); n++ {
		r := s.order.pop().request
		if r.state != Cached { // OnError has been at work
			continue
		}
		gather, out := r.item.Stored, r.item.Decoded
		if r.together() {
			gather = 0
		}
		if r.item.inPlace() {
			out = 0
		}
		var ok bool
		if r.out, ok = s.pool.get(out); ok {
			r.stored, ok = s.pool.get(gather)
		}
		if !ok {
			// Smaller ones might fit, but to let them pass could starve this one.
			s.pool.put(&r.out)
			break
		}
		s.stats.Bytes.Gathered += int64(gather)
		s.move(r, Decoding)
		if r.skew = s.skew; r.item.quick() && quickUntil > 0 {
			s.decode(r, mainLoop)
			if s.charged += time.Microsecond + time.Duration(r.item.Decoded/4); m.read() >= quickUntil {
				quickUntil = 0
			}
			s.endDecode(r)
			continue
		}
		r.finished.Store(false)
		s.busy.Add(1)
		s.decodes.add(r)
	}
	s.notePeak()
}

// work is a worker's life. Of a request it reads only what the main loop leaves alone while it is Decoding.
func (s *Streamer) work(worker int) {
	for r := range s.decodes.all(s.ctx) {
		s.decode(r, worker)
		r.finished.Store(true)
		s.busy.Done()
	}
}

func (s *Streamer) decode(r *request, worker int) {
	traced := s.options.Trace != nil
	if traced {
		r.worker, r.start = worker, s.wall()
	}
	s.gather(r)
	if r.decodeErr = r.kind.client.Decode(r.item, s.stored(r), s.decoded(r)); traced {
		r.end = s.wall()
	}
}

// gather copies a request's stored bytes into one piece, if the cache does not hold them so.
func (s *Streamer) gather(r *request) {
	to, skip := s.pool.bytes(r.stored), r.item.Offset%chunkBytes
	for c := r.claims; len(to) > 0; c, skip = c.next, 0 {
		to = to[copy(to, c.chunk.data[skip:]):]
	}
}

func (s *Streamer) stored(r *request) []byte {
	if r.stored.bytes > 0 || r.claims == nil {
		return s.pool.bytes(r.stored)
	}
	return s.cache.from(r.claims.chunk)[r.item.Offset%chunkBytes:][:r.item.Stored:r.item.Stored]
}

func (s *Streamer) decoded(r *request) []byte {
	if r.item.inPlace() {
		return s.stored(r)
	}
	return s.pool.bytes(r.out)
}

// dropBytes gives back a request's chunks and buffers.
func (s *Streamer) dropBytes(r *request) {
	s.unclaim(r)
	s.pool.put(&r.stored)
	s.pool.put(&r.out)
}

// collectDecodes takes results in the order in which the work was given out, whichever worker was first.
func (s *Streamer) collectDecodes() {
	for r := range s.stage[Decoding].all {
		if r.finished.Load() {
			s.endDecode(r)
		}
	}
}

func (s *Streamer) endDecode(r *request) {
	if r.decodeErr != nil {
		// The damage may have happened on the way from the drive, so the retry must not find the same bytes.
		for c := r.claims; c != nil; c = c.next {
			s.cache.drop(c.chunk)
		}
		s.dropBytes(r)
	} else if !r.item.inPlace() || r.stored.bytes > 0 {
		s.unclaim(r)
	}
	if !r.item.inPlace() {
		s.pool.put(&r.stored)
	}
	s.traceDecode(r)
	s.move(r, Decoded)
	r.done, r.ticket, r.wake = 0, 0, 0
	switch {
	case r.dropped && !r.held():
		s.cancel(r)
	case r.decodeErr != nil:
		s.retry(r, r.decodeErr)
	default:
		r.times.Decoded = s.now
		s.stats.Bytes.Decoded += int64(r.item.Decoded)
		if r.onTrial {
			s.acquit(r)
		}
	}
}
