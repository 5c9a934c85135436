package streamer

import (
	"cmp"
	"slices"
)

// A waiter is a queued request as the planner sees it.
type waiter struct {
	extent
	request *request // nil once it is served
	weight  float64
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

// search returns the first waiter that starts at or after a chunk.
func (p *planner) search(chunk int64) int {
	i, _ := slices.BinarySearchFunc(p.waiting, chunk, func(w waiter, c int64) int { return cmp.Compare(w.first, c) })
	return i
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
