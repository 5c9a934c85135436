package streamer

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"
)

const (
	maxReads = 64 // under way at once
	readers  = 4  // goroutines, where there is no io_uring
)

// A read is one visit to the source.
type read struct {
	extent
	chunks     [maxReadChunks]*chunk // nil where the cache has the chunk already
	bytes      int64                 // less than the extent at the end of the file
	seek       bool
	start, due time.Duration // by the model
	expected   time.Duration
	issued     time.Duration // by the wall clock

	// The reading goroutine writes these, and then sets finished.
	got      int64
	err      error
	ended    time.Duration
	finished atomic.Bool
}

type reader struct {
	src     io.ReaderAt
	aligned bool // the source wants whole chunks, even at its end
	queue   chan *read
	active  []*read
	idle    []*read
	done    []*read       // scratch for collectReads
	backlog time.Duration // what the active reads are expected to take
}

func (s *Streamer) startReaders(src io.ReaderAt, scratch []byte) {
	all := make([]read, maxReads)
	s.reader = reader{
		src: src, queue: make(chan *read, maxReads), active: make([]*read, 0, maxReads), done: make([]*read, 0, maxReads),
	}
	for i := range all {
		s.reader.idle = append(s.reader.idle, &all[i])
	}
	if f, ok := src.(*File); ok {
		s.reader.src, s.reader.aligned = streamed{f}, true
		if s.startRing(f, scratch) {
			s.stats.IO.Ring = true
			return
		}
	}
	for buf := range slices.Chunk(scratch, len(scratch)/readers) {
		s.running.Go(func() {
			for r := range s.reader.queue {
				s.reader.fill(r, buf)
				s.finishRead(r)
			}
		})
	}
}

// fill does a read through a buffer, since the chunks do not lie together and ReadAt cannot scatter.
func (rd *reader) fill(r *read, buf []byte) {
	for r.got, r.err = 0, nil; r.got < r.bytes && r.err == nil; {
		want := min(r.bytes-r.got, int64(len(buf)))
		ask := want
		if rd.aligned {
			ask = (want + chunkBytes - 1) / chunkBytes * chunkBytes
		}
		n, err := rd.src.ReadAt(buf[:ask], r.first*chunkBytes+r.got)
		if int64(n) < want {
			if r.err = err; err == nil || err == io.EOF {
				r.err = io.ErrUnexpectedEOF
			}
		}
		for at := 0; at < n; at += chunkBytes {
			if k := r.chunks[(r.got+int64(at))/chunkBytes]; k != nil {
				copy(k.data[:], buf[at:n])
			}
		}
		r.got += min(max(int64(n), 0), want)
	}
}

func (s *Streamer) finishRead(r *read) {
	r.ended = s.wall()
	r.finished.Store(true)
	s.busy.Done()
}

// canRead reports whether there is room for a read, and the drive would run out of work before the next frame.
func (s *Streamer) canRead() bool {
	return len(s.reader.idle) > 0 && !s.cache.crowded() && s.drive.free < s.now+s.interval &&
		(s.options.Fixed || s.drive.model != Drive{} || s.reader.backlog < s.interval)
}

func (s *Streamer) startRead(e extent) {
	rd, d := &s.reader, &s.drive
	r := rd.idle[len(rd.idle)-1]
	rd.idle, rd.active = rd.idle[:len(rd.idle)-1], append(rd.active, r)
	r.extent, r.bytes, r.seek = e, min(e.end*chunkBytes, s.size)-e.first*chunkBytes, e.first != d.head
	for i := range e.len() {
		if r.chunks[i] = nil; s.cache.get(e.first+i) == nil {
			r.chunks[i] = s.cache.add(e.first + i)
		}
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
	d.head, d.free = e.end, r.due
	r.expected = d.observed.time(r.bytes, r.seek)
	rd.backlog += r.expected

	r.finished.Store(false)
	s.busy.Add(1)
	rd.queue <- r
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
	s.order.fill(&s.stage[Reading])
	for _, o := range s.order {
		if o.request.state == Reading {
			s.checkRead(o.request)
		}
	}
}

func (s *Streamer) endRead(r *read) {
	var f *fault
	if r.err != nil {
		f = &fault{fmt.Errorf("reading %d bytes at offset %d: %w", r.bytes, r.first*chunkBytes, r.err), r.extent}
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
		// A retry is not held to account for a read that took in more than its own chunks.
		if s.unclaim(r); r.failures == 0 || chunksOf(r.item).contains(f.read) {
			s.retry(r, f.err)
		} else {
			s.enqueue(r)
		}
		return
	}
	if ready {
		s.arrive(r)
	}
}
