package streamer

import (
	"cmp"
	"slices"
	"time"
)

// Serving requests one by one in order of priority gets ten a second from a DVD, which could have read 800 in that
// time. So the planner chooses stretches of the file, not requests: the one that gains the most priority for its time,
// seek included. That is Smith's rule for the least weighted waiting.
//
// Time is counted in chunks here: a seek costs as many as could have been read meanwhile.

const (
	maxReadChunks = 128

	// Stretches are grown from the most urgent requests: up to trials different ones, among the first leaders.
	leaders, trials = 48, 8

	// dearSeek is the seek, in chunks, from which it pays to compare stretches at all.
	dearSeek = 8
)

var (
	// bargain is the share of the best rate of gain that is enough for a neighbour of the chosen stretch. Left out, it
	// would cost a seek of its own later.
	bargain = 0.125

	// around is how much of a seek's worth is read on each side of a stretch. What lies near in the file lies near in
	// the world, and is likely to be wanted next.
	around = 0.125
)

type planner struct {
	waiting  []waiter // the queued requests, in file order
	arrivals []waiter
	leaders  []int32 // the most urgent of waiting, in order
	seek     float64 // in chunks
	longest  int64   // chunks in one read
}

type waiter struct {
	extent
	request *request // nil once it is served
	weight  float64
}

// A stretch is a possible read, which serves waiting[from:to].
type stretch struct {
	extent
	from, to int
	weight   float64
}

// startReads gives the drive what it can begin before the next frame. Priorities do not change until then, so this is
// as late as a choice can usefully be made, and the drive is never left idle.
func (s *Streamer) startReads() {
	if s.stage[Queued].len == 0 || !s.canRead() {
		return
	}
	p, d := &s.planner, s.drive.expected()
	p.seek = d.Seek.Seconds() * d.Rate / chunkBytes
	// A read cannot be taken back, so it is no longer than it takes to be worth its seek.
	p.longest = int64(min(max(2*d.Seek, 8*time.Millisecond).Seconds()*d.Rate/chunkBytes, maxReadChunks))
	p.longest = min(p.longest, int64(s.cache.limit/4))
	p.refresh(&s.stage[Queued], &s.order)

	for s.canRead() && p.findLeaders(&s.order) {
		leader := &p.waiting[p.leaders[0]]
		var e extent
		if leader.request.failures == 0 {
			e = s.widen(p.choose(s.drive.head))
		}
		if e.len() == 0 {
			// A retry goes alone, so that a bad sector takes no neighbours with it.
			s.cache.touch(leader.extent)
			e = s.cache.trim(leader.extent)
		}
		s.startRead(e)
		s.serve(e)
	}
}

// refresh brings waiting up to date and ranks it. Only the newcomers are sorted.
func (p *planner) refresh(queued *list, order *heap) {
	p.waiting = slices.DeleteFunc(p.waiting, func(w waiter) bool { return w.request == nil || !w.request.listed })
	p.arrivals = p.arrivals[:0]
	for r := queued.last; r != nil && !r.listed; r = r.prev {
		r.listed = true
		p.arrivals = append(p.arrivals, waiter{extent: chunksOf(r.item), request: r})
	}
	slices.SortFunc(p.arrivals, func(a, b waiter) int { return cmp.Compare(a.first, b.first) })

	old, fresh := len(p.waiting)-1, len(p.arrivals)-1
	p.waiting = append(p.waiting, p.arrivals...)
	for to := len(p.waiting) - 1; fresh >= 0; to-- {
		if old >= 0 && p.waiting[old].first > p.arrivals[fresh].first {
			p.waiting[to], old = p.waiting[old], old-1
		} else {
			p.waiting[to], fresh = p.arrivals[fresh], fresh-1
		}
	}

	*order, p.leaders = (*order)[:0], p.leaders[:0]
	for i := range p.waiting {
		w := &p.waiting[i]
		if w.weight = float64(w.request.priority); w.request.failures > 0 {
			w.weight = 0
		}
		*order = append(*order, ranked{w.request.priority, int32(i), w.request})
	}
	order.arrange()
}

// findLeaders replaces the leaders that have been served, and reports whether any request is left.
func (p *planner) findLeaders(order *heap) bool {
	p.leaders = slices.DeleteFunc(p.leaders, func(i int32) bool { return p.waiting[i].request == nil })
	want := 1
	if p.seek >= dearSeek {
		want = leaders
	}
	for len(p.leaders) < want && len(*order) > 0 {
		if i := order.pop().index; p.waiting[i].request != nil {
			p.leaders = append(p.leaders, i)
		}
	}
	return len(p.leaders) > 0
}

// choose returns the next read for a drive whose head is at the given chunk.
func (p *planner) choose(head int64) extent {
	var best stretch
	var tried [trials]stretch
	n := 0
	for _, leader := range p.leaders {
		i, w := int(leader), p.waiting[leader]
		if w.weight == 0 || slices.ContainsFunc(tried[:n], func(t stretch) bool { return t.from <= i && i < t.to }) {
			continue
		}
		// Whatever gains faster than the stretch so far improves it. The second round drops what only the first's low
		// rate let in.
		seed := stretch{w.extent, i, i + 1, w.weight}
		t := p.grow(seed, p.rate(p.grow(seed, p.rate(seed))))
		if n == 0 || p.rate(t) > p.rate(best) {
			best = t
		}
		if tried[n], n = t, n+1; n == trials {
			break
		}
	}
	rate := p.rate(best)

	// Going on from the head needs no seek, so much less is worth reading there.
	i := p.search(head - 1)
	for i < len(p.waiting) && p.waiting[i].end <= head {
		i++
	}
	if on := p.growUp(stretch{extent{head, head}, i, i, 0}, rate); head >= 0 && on.len() > 0 {
		return p.growUp(on, rate*bargain).extent
	}
	return p.grow(best, rate*bargain).extent
}

func (p *planner) rate(t stretch) float64 { return t.weight / (p.seek + float64(t.len())) }

// grow extends a stretch both ways as far as pays best, when each chunk read costs price. Down comes first, because
// what does not fit above can still be reached without a seek.
func (p *planner) grow(t stretch, price float64) stretch {
	return p.growUp(p.growDown(t, price), price)
}

func (p *planner) growUp(t stretch, price float64) stretch {
	best, gain := t, 0.0
	for base := t; t.to < len(p.waiting); {
		w := &p.waiting[t.to]
		if float64(w.first-t.end) > p.seek || w.end-t.first > p.longest {
			break
		}
		if t.to++; w.weight == 0 {
			continue
		}
		t.end, t.weight = max(t.end, w.end), t.weight+w.weight
		if g := t.weight - base.weight - float64(price*float64(t.len()-base.len())); g >= gain {
			best, gain = t, g
		}
	}
	return best
}

func (p *planner) growDown(t stretch, price float64) stretch {
	best, gain := t, 0.0
	for base := t; t.from > 0; {
		w := &p.waiting[t.from-1]
		if float64(t.first-w.end) > p.seek || max(t.end, w.end)-w.first > p.longest {
			break
		}
		if t.from--; w.weight == 0 {
			continue
		}
		t.first, t.end, t.weight = w.first, max(t.end, w.end), t.weight+w.weight
		if g := t.weight - base.weight - float64(price*float64(t.len()-base.len())); g >= gain {
			best, gain = t, g
		}
	}
	return best
}

// search returns the first waiter that starts at or after a chunk.
func (p *planner) search(chunk int64) int {
	i, _ := slices.BinarySearchFunc(p.waiting, chunk, func(w waiter, c int64) int { return cmp.Compare(w.first, c) })
	return i
}

// widen turns the chunks that are wanted into the chunks to read.
func (s *Streamer) widen(e extent) extent {
	p, head := &s.planner, s.drive.head
	s.cache.touch(e)
	if e = s.cache.trim(e); e.len() == 0 {
		return e
	}
	room := max(p.longest-e.len(), 0)
	if gap := e.first - head; head >= 0 && gap >= 0 && float64(gap) <= p.seek && gap+e.len() <= maxReadChunks {
		return extent{head, e.end}
	}
	pad := min(int64(p.seek*around), room/2)
	return s.cache.trim(extent{max(e.first-pad, 0), min(e.end+pad, (s.size+chunkBytes-1)/chunkBytes)})
}

// serve moves on the waiters that a read has completed. So each one that is left lacks a chunk.
func (s *Streamer) serve(e extent) {
	p := &s.planner
	for i := p.search(e.first - MaxStored/chunkBytes - 1); i < len(p.waiting) && p.waiting[i].first < e.end; i++ {
		if w := &p.waiting[i]; w.request != nil && w.end > e.first && s.claim(w.request) {
			w.request, w.weight = nil, 0
		}
	}
}
