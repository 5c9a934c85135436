package streamer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

// maxReads is how many reads may be under way at once.
const maxReads = 64

// leastBacklog is how much work a real drive is given at the least. An SSD needs a deep queue to show its speed.
const leastBacklog = 25 * time.Millisecond

// A read is one visit to the source.
type read struct {
	extent
	chunks     [maxReadChunks]*chunk // nil where the cache has the chunk already
	bytes      int64                 // less than the extent at the end of the file
	whole      []byte                // the memory of all the chunks, if they lie together
	seek       bool
	again      bool          // the bytes were bad before
	start, due time.Duration // by the model
	expected   time.Duration
	issued     time.Duration // by the wall clock

	// The reading goroutine writes these, and then sets finished.
	got      int64
	err      error
	ended    time.Duration
	finished atomic.Bool
}

func (s *Streamer) finishRead(r *read) {
	if f := s.reader.file; f != nil {
		if err := f.changed(); err != nil {
			r.got, r.err = 0, err
		}
	}
	r.ended = s.wall()
	r.finished.Store(true)
	s.busy.Done()
}

// learning reports whether reads are planned by how long they have really taken.
func (s *Streamer) learning() bool { return !s.options.Fixed && s.drive.model == Drive{} }

// canRead reports whether there is room for a read, and the drive would run out of work before the next frame.
func (s *Streamer) canRead() bool {
	rd := &s.reader
	return len(rd.idle) > 0 && !s.cache.crowded() && s.drive.free < s.now+s.interval &&
		(!s.learning() || rd.backlog < max(s.interval, leastBacklog) || rd.remote != nil && len(rd.active) < lanes)
}

func (s *Streamer) startRead(e extent, again bool) {
	rd, d := &s.reader, &s.drive
	r := rd.idle[len(rd.idle)-1]
	rd.idle, rd.active = rd.idle[:len(rd.idle)-1], append(rd.active, r)
	r.extent, r.bytes, r.seek = e, min(e.end*chunkBytes, s.size)-e.first*chunkBytes, e.first != d.head
	together := true
	for i := range e.len() {
		if r.chunks[i] = nil; s.cache.get(e.first+i) == nil {
			r.chunks[i] = s.cache.add(e.first + i)
		}
		together = together && r.chunks[i] != nil && r.chunks[i].index == r.chunks[0].index+int32(i)
	}
	if r.whole, r.again = nil, again; together {
		r.whole = s.cache.from(r.chunks[0])[:e.len()*chunkBytes]
	}
	s.notePeak()

	r.issued, r.start = s.wall(), max(s.now, d.free)
	r.due = r.start
	if imposed := d.imposed(); imposed != (Drive{}) {
		if !s.options.Fixed {
			r.start = max(r.start, r.issued+s.skew)
		}
		r.due = r.start + imposed.time(r.bytes, r.seek)
	}
	if d.head, d.free = e.end, r.due; rd.remote != nil && s.learning() {
		d.head = -1 // every request pays for its round trip
	}
	r.due += d.jitter(e.first, s.frame)
	r.expected = d.observed.time(r.bytes, r.seek)
	rd.backlog += r.expected

	r.finished.Store(false)
	s.busy.Add(1)
	rd.queue.add(r)
}

// collectReads takes in the reads that have ended, both really and by the model.
func (s *Streamer) collectReads() {
	rd := &s.reader
	rd.done = rd.done[:0]
	rd.active = slices.DeleteFunc(rd.active, func(r *read) bool {
		over := r.due <= s.now && r.finished.Load()
		if over {
			rd.done = append(rd.done, r)
		}
		return over
	})
	if len(rd.done) == 0 {
		return
	}
	if !s.options.Fixed {
		slices.SortFunc(rd.done, func(a, b *read) int { return cmp.Compare(a.ended, b.ended) })
	}
	for _, r := range rd.done {
		s.endRead(r)
	}

	// OnError may do anything to the list, so walk a copy.
	s.order.copy(&s.stage[Reading])
	for _, o := range s.order {
		if o.request.state == Reading {
			s.checkRead(o.request)
		}
	}
}

func (s *Streamer) endRead(r *read) {
	var f *fault
	if errors.Is(r.err, ErrUnavailable) {
		f = &fault{away: true}
		s.noteOutage(r.err)
	} else if r.err != nil {
		f = &fault{err: fmt.Errorf("reading %d bytes at offset %d: %w", r.bytes, r.first*chunkBytes, r.err), read: r.extent}
	} else if !s.options.Fixed {
		s.drive.observe(r.bytes, r.seek, r.issued, r.ended)
	}
	for i, k := range r.chunks[:r.len()] {
		if k == nil {
			continue
		}
		if k.ready = f == nil || int64(i+1)*chunkBytes <= r.got; !k.ready {
			k.fault = f
			s.cache.drop(k)
		}
		s.cache.letGo(k)
	}
	s.stats.IO.Reads++
	s.stats.IO.Bytes += r.got
	if r.seek {
		s.stats.IO.Seeks++
	}
	s.traceRead(r)
	s.reader.backlog -= r.expected
	s.reader.idle = append(s.reader.idle, r)
}

// checkRead moves a request on if its chunks have arrived, and back if one of them never will.
func (s *Streamer) checkRead(r *request) {
	ready := true
	for c := r.claims; c != nil; c = c.next {
		f := c.chunk.fault
		if f == nil {
			ready = ready && c.chunk.ready
			continue
		}
		switch s.unclaim(r); {
		case f.away:
			s.strand(r)
		case r.failures == 0 || chunksOf(r.item).contains(f.read):
			s.retry(r, f.err)
		default: // a retry is not held to account for a read that took in more than its own chunks
			s.enqueue(r)
		}
		return
	}
	if ready {
		s.arrive(r)
	}
}
