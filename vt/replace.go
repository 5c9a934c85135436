package vt

import "github.com/farfield/farfield/internal/glsl"

const (
	// seenFor is how long a page counts as in view after feedback last named it: a whole cycle of the jitter, in which
	// every pixel is asked once, and the frames whose feedback is still on its way.
	seenFor = glsl.FeedbackStride*glsl.FeedbackStride + 4
	// surveyedFor outlasts a whole round of the survey.
	surveyedFor = 3 * surveyRound
)

// A worth says how much a page matters. A page takes the slot only of one that is worth less, which is what brings a
// full cache to rest.
type worth uint8

const (
	stale   worth = iota
	spare         // the survey expects that it may be seen
	arrived       // it has been read, for one reason or the other, or is about to be seen
	inView
)

func (c *cache) worth(i int32) worth {
	switch s := &c.slots[i]; {
	case c.looks-s.seen < seenFor:
		return inView
	case s.page.level() < c.sudden && s.surveyed < c.surveys-1: // the camera has passed it
	case s.surveyed > 0 && c.surveys-s.surveyed < surveyedFor:
		return spare
	}
	return stale
}

// cheaper reports whether the page in one slot is the better one to lose.
func (c *cache) cheaper(a, b int32) bool {
	wa, wb, sa, sb := c.worth(a), c.worth(b), &c.slots[a], &c.slots[b]
	switch {
	case wa != wb:
		return wa < wb
	case wa == stale:
		return c.idle(sa) > c.idle(sb)
	case wa == spare && sa.surveyed != sb.surveyed:
		return sa.surveyed < sb.surveyed
	}
	return sa.page.level() < sb.page.level()
}

func (c *cache) idle(s *slot) int64 { return min(c.looks-s.seen, c.surveys-s.surveyed+seenFor) }

// yields reports whether a slot may be taken for a page. Among pages in view, only a strictly finer one gives way.
func (c *cache) yields(i int32, p page, claim worth) bool {
	s := &c.slots[i]
	// Two copies into one slot in one frame would have no order.
	if s.page.level() >= c.pinned || s.filled == c.frame {
		return false
	}
	return c.worth(i) < claim || claim == inView && s.page.level() < p.level()
}

// makeRoom sees to it that a slot is free, unless nothing in the cache is worth less than the page.
//
// Keeping the slots in exact order of use would cost every page in view a move in a list on every frame. Taking the
// best of the next few dozen is nearly as good, and costs only when a page arrives.
func (c *cache) makeRoom(p page, claim worth) bool {
	if len(c.free) > 0 {
		return true
	}
	enough := [...]int{stale: 48, spare: 192, inView: len(c.slots)}
	best, parent := int32(none), p.parent()
	for looked := 0; looked < len(c.slots) && (best == none || looked < enough[c.worth(best)]); looked++ {
		if c.hand++; c.hand == len(c.slots) {
			c.hand = 0
		}
		i := int32(c.hand)
		if s := &c.slots[i]; s.children == 0 && s.page != parent && c.yields(i, p, claim) && (best == none || c.cheaper(i, best)) {
			best = i
		}
	}
	if best != none {
		c.remove(best)
	}
	return best != none
}

// census counts the pages in view, and the slots that a spare page could have.
func (c *cache) census() (seen, room int) {
	for i := range c.slots {
		switch worth := c.worth(int32(i)); {
		case c.slots[i].page == noPage:
			room++
		case worth == inView || c.slots[i].page.level() >= c.pinned:
			seen++
		case worth == stale && c.slots[i].children == 0:
			room++
		}
	}
	return seen, room
}
