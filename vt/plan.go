package vt

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/internal/glsl"
)

// Pages that are not urgent get at most 1/optionalShare of a frame's budget for composing.
const optionalShare = 8

// planComposing gives slots and jobs to the most urgent of the pages that can be composed. They are mapped at once, since the frame
// that uploads those entries composes the pages before it draws.
func (s *selector) planComposing() {
	c, budget, lasting := s.cache, min(s.view.composed(), composedAtOnce(len(s.cache.slots)/slotsPerLayer)), s.finestLasting(&s.view)
	s.planOutdated((budget + 1) / 2)
	c.transientBelow = c.bottom
	if lasting > c.bottom { // on the next two levels a page would spend most of its short life fading in
		c.transientBelow = lasting + 2
	}
	optionalBudget := budget
	if !s.view.Settling {
		optionalBudget = (budget-1)/optionalShare + 1
	}
	below := c.bottom - 1
	refused := [...]int{predicted: below, incoming: below, visible: below} // by rank, the coarsest level that found no room
	for _, w := range s.mostUrgent(budget) {
		if !s.batch.hasRoom(budget) || !w.urgent && !s.batch.hasRoom(optionalBudget) {
			break
		}
		r := predicted
		if w.visible {
			r = visible
		} else if w.urgent && s.view.Velocity != (mgl64.Vec3{}) { // under a still camera the cache must come to rest
			r = incoming
		}
		unwanted := !w.urgent && (w.page.level() < lasting || !w.visible && s.spare <= 0)
		if unwanted || w.page.level() <= refused[r] || !c.canInsert(w.page) {
			continue
		}
		switch {
		case c.makeRoom(w.page, r):
			s.compose(c.insert(w.page, w.visible))
		case r == visible: // a coarser page may still evict a finer one
			refused[r] = w.page.level()
		default:
			refused[r] = s.top
		}
	}
}

// planOutdated composes resident pages again that are out of date, until the batch has so many.
func (s *selector) planOutdated(budget int) {
	for len(s.outdated) > 0 && s.batch.hasRoom(budget) {
		i := s.outdated[len(s.outdated)-1]
		if s.cache.slots[i].usedBy == s.cache.batch { // it is in this batch already
			return
		}
		s.outdated = s.outdated[:len(s.outdated)-1]
		if s.cache.slots[i].outdated {
			s.compose(i)
		}
	}
}

// compose adds the job that fills a slot.
func (s *selector) compose(i int32) {
	c := s.cache
	p := c.slots[i].page
	from := s.sources.bySlot[c.find(p.ancestor(0))]
	c.slots[i].outdated, c.slots[i].usedBy, c.slots[from.slot].usedBy = false, c.batch, c.batch
	c.facets[i] = from.facets(p)
	s.batch.jobs.add(s.pyramid, p, from, s.pictures)
	s.batch.slots = append(s.batch.slots, i)
}

// mostUrgent returns so many of the requests that can be composed, in order.
func (s *selector) mostUrgent(count int) []request {
	order := func(a, b request) int {
		switch {
		case a.urgent == b.urgent:
			return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.page, b.page))
		case a.urgent:
			return -1
		}
		return 1
	}
	s.best = s.best[:0]
	for _, r := range s.requests {
		if !r.composable || len(s.best) == count && order(r, s.best[count-1]) > 0 {
			continue
		}
		s.best = s.best[:min(len(s.best), count-1)]
		at, _ := slices.BinarySearchFunc(s.best, r, order)
		s.best = slices.Insert(s.best, at, r)
	}
	return s.best
}

// finestLasting returns the finest level whose pages have time to fade in before the camera has passed them.
func (y *pyramid) finestLasting(v *View) int {
	return y.bottom + math.Ilogb(v.Velocity.Len()*(glsl.FadeSteps*fadeStep).Seconds()/y.side[0]+1)
}
