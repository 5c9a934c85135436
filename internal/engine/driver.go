package engine

import (
	"errors"
	"fmt"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/cli"
)

// driverAllows returns how much the driver lets the engine allocate now, in whole slabs so that it seldom changes.
func (e *Engine) driverAllows() int64 {
	usage, budget, ok := e.device.DriverMemory()
	if !ok {
		return e.memory.refusals.cap(e.device.Info().HeapBytes)
	}
	e.meter.driverPeak = max(e.meter.driverPeak, usage)
	// The driver counts its own allocations for us too, such as the swapchain.
	return e.memory.refusals.cap(max(budget-max(usage-e.device.Memory().Allocated, 0), 0) &^ (gpu.SlabBytes - 1))
}

// followDriver lowers the budget when the driver's falls below it, as it does when another program takes the card's
// memory, and raises it again after.
func (e *Engine) followDriver(allowed int64) {
	m := &e.memory
	held := m.next.budget == m.ceiling
	if allowed >= m.next.budget && (!held || allowed < m.ceiling+4*gpu.SlabBytes) {
		if !held {
			m.ceiling = allowed
		}
		return
	}
	m.ceiling = allowed
	if small, ok := errors.AsType[*TooSmallError](e.replan(m.asked, m.size)); ok {
		// Going over the driver's budget makes it page, which is better than stopping.
		m.ceiling = int64(small.Minimum)
		_ = e.replan(m.asked, m.size) // failing that, the present plan stays
	}
}

// refusals is what has been learned from a driver that had less memory than it said, or did not say.
type refusals struct {
	count int64 // the device's, as last seen
	step  int64 // the frame of the last one
	limit int64 // bytes; 0 for none
}

func (r *refusals) cap(bytes int64) int64 {
	if r.limit > 0 {
		return min(bytes, r.limit)
	}
	return bytes
}

// heedRefusals reports whether the card has turned out to be full. One refusal of a slab may be a passing thing, and the
// pool asks again. After a second soon afterwards, what the engine holds is all that it will ask for.
func (e *Engine) heedRefusals(account *gpu.Memory) (full bool) {
	r := &e.memory.refusals
	if account.Refusals == r.count {
		return false
	}
	if full = r.count > 0 && e.steps-r.step < 2*FixedRate || account.Refusals > r.count+1; full {
		r.limit = account.Allocated
	}
	r.count, r.step = account.Refusals, e.steps
	return full
}

// retreat finds another plan when the driver has refused the targets or the page cache of one: the plan before, or at
// the start a smaller one. It reports whether there is any.
func (e *Engine) retreat(before plan) bool {
	m := &e.memory
	refused := m.now
	if refused == before {
		return false
	}
	m.now.size, m.now.layers, m.refusals.count = cli.Dims{}, 0, e.device.Memory().Refusals // whatever was made is made again
	if before.slabs > 0 {
		m.next, m.ceiling, m.refusals.limit = before, before.budget, before.budget
		e.o.Say(fmt.Sprintf("the driver refused the memory for that change, so the picture stays %v in %v of VRAM", before.size, cli.Size(before.budget)))
		return true
	}
	m.refusals.limit = refused.budget * 3 / 4 &^ (1<<20 - 1)
	m.ceiling = m.refusals.limit
	return e.replan(m.asked, m.size) == nil
}
