package streamer

import (
	"math"
	"time"
)

// maxBackoff is the power of two that the frames between tries after NoRoom rise to.
const maxBackoff = 6

// lateTries is how many items are offered a step past the budget, in search of one that can take it.
const lateTries = 16

// leastBookkeeping is granted however small the budget, so that the drive and the workers are not left idle.
const leastBookkeeping = 60 * time.Microsecond

// A meter follows the time that a frame has spent, by the wall clock or by the steps' modelled costs.
type meter struct {
	s             *Streamer
	budget, spent time.Duration
	start         time.Duration
}

func (s *Streamer) newMeter(budget time.Duration) meter {
	if budget <= 0 {
		budget = math.MaxInt64
	}
	return meter{s: s, budget: budget, start: s.wall()}
}

func (m *meter) read() time.Duration {
	if m.s.options.Fixed {
		return m.s.charged
	}
	return m.s.wall() - m.start
}

// overdue reports that bookkeeping has had its half of the budget. On the fixed clock it takes no time.
func (m *meter) overdue() bool {
	return !m.s.options.Fixed && m.read() > max(m.budget/2, leastBookkeeping)
}

// fits reports whether a step of the expected length would end within limit.
func (m *meter) fits(expected, limit time.Duration) bool {
	m.spent = m.read()
	return m.spent+expected <= limit
}

// took accounts for the step since fits. The expectation rises at once and sinks slowly, since to stop a step early
// costs less than to pass the budget; its cap keeps one preempted step from stalling the frames after it.
func (m *meter) took(step Step, expected *time.Duration) {
	m.s.charged += max(step.Cost, time.Microsecond)
	*expected = min(max(m.read()-m.spent, *expected-*expected/8), m.budget/4)
}

// integrate gives steps to the decoded requests, the most urgent first.
func (s *Streamer) integrate(m *meter) {
	s.order.fill(&s.stage[Decoded], &s.stage[Staging])
	for progress, tries := false, 0; len(s.order) > 0; tries++ {
		r := s.order.pop().request
		// The state is looked at again and again because a client may evict anything from inside a step.
		for r.state == Decoded || r.state == Staging {
			if !m.fits(r.kind.integrate, m.budget) && (progress || tries >= lateTries) {
				return
			}
			touched := r.touched
			r.touched = true
			step := r.kind.client.Integrate(r.item, s.decoded(r), r.done)
			m.took(step, &r.kind.integrate)
			r.ticket, r.blocked = max(r.ticket, step.Ticket), step.Status == Blocked
			if r.state != Decoded && r.state != Staging {
				break
			}
			if r.blocked {
				r.done = max(r.done, step.Done)
				break
			}
			switch r.done = step.Done; step.Status {
			case Finished:
				progress = true
				s.staged(r)
			case NoRoom:
				r.touched = touched
				s.refuse(r)
			default:
				progress = true
				s.move(r, Staging)
			}
		}
	}
}

func (s *Streamer) staged(r *request) {
	s.dropBytes(r)
	r.refusals, r.times.Staged = 0, s.now
	s.stats.Bytes.Staged += int64(r.item.Decoded)
	s.move(r, Uploading)
	s.activate(r)
}

func (s *Streamer) refuse(r *request) {
	s.dropBytes(r)
	r.refusals = min(r.refusals+1, maxBackoff)
	if r.touched {
		r.again = true
		s.move(r, Releasing)
	} else {
		s.rest(r)
	}
}

func (s *Streamer) rest(r *request) {
	r.wake = s.frame + 1<<r.refusals
	s.move(r, resting)
}

// activateReady makes live what can be, going round again for as long as that meets the needs of others.
func (s *Streamer) activateReady() {
	for again := true; again; {
		again = false
		for s.order.fill(&s.stage[Uploading]); len(s.order) > 0; {
			if r := s.order.pop().request; r.state == Uploading && s.activate(r) && r.holders > 0 {
				again = true
			}
		}
	}
}

func (s *Streamer) activate(r *request) bool {
	if r.ticket > s.ticket {
		return false
	}
	if r.times.Uploaded == Never {
		r.times.Uploaded = s.now
	}
	if r.missingNeed() != nil {
		return false
	}
	s.move(r, Live)
	r.times.Live, s.changed = s.now, true
	c := &r.kind.counts
	c.Loaded++
	c.Live++
	if r.evicted && s.now-r.evictedAt <= reloadWindow {
		c.Reloaded++
	}
	s.stats.Bytes.Live += int64(r.item.Decoded)
	s.digest(r.key, Live)
	s.traceRequest(r)
	r.kind.client.Activate(r.key.ID)
	return true
}

func (r *request) missingNeed() *request {
	for n := r.needs; n != nil; n = n.next {
		if n.on.state != Live {
			return n.on
		}
	}
	return nil
}

// release gives steps to what is being unloaded, the oldest first, until limit. With insist it takes one regardless.
func (s *Streamer) release(m *meter, limit time.Duration, insist bool) {
	s.order.copy(&s.stage[Releasing])
	for _, o := range s.order {
		for r := o.request; r.state == Releasing && r.ticket <= s.ticket && r.wake <= s.frame; {
			if !m.fits(r.kind.release, limit) && !insist {
				return
			}
			step := r.kind.client.Release(r.key.ID)
			m.took(step, &r.kind.release)
			switch {
			case r.state != Releasing:
			case step.Status == More:
				insist = false
			case step.Status == Finished:
				insist = false
				s.released(r)
			default:
				r.wake = s.frame + 1
			}
		}
	}
}

func (s *Streamer) released(r *request) {
	switch r.touched = false; {
	case !r.again:
		s.unload(r)
	case r.refusals > 0:
		s.rest(r)
	default:
		s.open(r, r.item, false)
	}
}
