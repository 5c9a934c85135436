package gpu

import (
	"time"

	"github.com/farfield/farfield/gpu/internal/vk"
)

const (
	timedPasses = 31                 // in a frame; further ones get only their label
	frameStamps = 2 + 2*timedPasses  // the frame's start and end, then each pass's
	timedFrames = FramesInFlight + 2 // so that a complete frame's figures last while the next is recorded
	tickFrames  = 30                 // between readings of the length of a tick
)

// A PassTime is how long the GPU spent on one pass.
type PassTime struct {
	Name string
	Time time.Duration
}

// A timer measures passes. Each frame copies its own timestamps to host memory, since asking the driver for them
// makes some drivers drain the queue.
type timer struct {
	pool    vk.Object
	results *Buffer // nil without timestamps
	mask    uint64  // the bits that count
	tickDue uint64  // the frame at which the length of a tick is read again
	frames  [timedFrames]timedFrame
	current *timedFrame
	nesting []int // the open passes' places in current.passes; -1 if not timed
}

type timedFrame struct {
	number uint64
	first  int // its first stamp
	passes []PassTime
}

func (t *timer) open(d *Device, family int) (err error) {
	if !d.info.Timestamps {
		return nil
	}
	t.mask = ^uint64(0) >> (64 - d.physical.Families[family].TimestampBits)
	for i := range t.frames {
		t.frames[i] = timedFrame{first: i * frameStamps, passes: make([]PassTime, 0, timedPasses)}
	}
	if t.pool, err = d.vk.NewQueries("timestamps", vk.QueryTimestamp, timedFrames*frameStamps); err != nil {
		return err
	}
	t.results, err = d.NewBuffer(BufferDesc{Name: "timestamps", Size: timedFrames * frameStamps * 8, Place: HostRead})
	return err
}

func (t *timer) beginFrame(c *Commands) {
	if t.results != nil {
		f := &t.frames[c.d.Frame()%timedFrames]
		f.number, f.passes, t.current = c.d.Frame(), f.passes[:0], f
		c.vk.ResetQueries(t.pool, f.first, frameStamps)
		c.vk.Timestamp(t.pool, f.first)
	}
}

func (t *timer) endFrame(c *Commands) {
	if f := t.current; f != nil {
		c.vk.Timestamp(t.pool, f.first+1)
		c.vk.CopyQueries(t.pool, f.first, 2+2*len(f.passes), t.results.buffer)
		c.Barrier(StageCopy, StageHost, t.results)
		t.current = nil
	}
}

// RestartMeasuring leaves all that a frame's commands have so far out of Device.Timings, Fragments and Barriers. No pass may be open.
func (c *Commands) RestartMeasuring() {
	c.d.timer.beginFrame(c)
	c.d.fragments.beginFrame(c)
	c.vk.Barriers, c.vk.GlobalBarriers = 0, 0
}

// BeginPass is BeginLabel, and also times the region for Device.Timings. It is for a frame's commands, inside or outside
// a render pass. Passes nest, and the first 31 of a frame are timed. A driver that draws tile by tile, as the software
// one does, cannot tell apart the times of passes inside one render pass.
func (c *Commands) BeginPass(name string) {
	c.BeginLabel(name)
	t, place := &c.d.timer, -1
	if f := t.current; f != nil && c == c.d.frames.recording && len(f.passes) < timedPasses {
		place, f.passes = len(f.passes), append(f.passes, PassTime{Name: name})
		c.vk.Timestamp(t.pool, f.first+2+2*place)
	}
	t.nesting = append(t.nesting, place)
}

// EndPass closes the innermost pass.
func (c *Commands) EndPass() {
	t := &c.d.timer
	if place := t.nesting[len(t.nesting)-1]; place >= 0 {
		c.vk.Timestamp(t.pool, t.current.first+3+2*place)
	}
	t.nesting = t.nesting[:len(t.nesting)-1]
	c.EndLabel()
}

// Timings returns the GPU's time for a frame, without presentation, and for its passes in the order they began.
// It never waits. There are figures from when the frame is seen to be complete until the fourth frame after it begins,
// and the slice lasts as long; so after BeginFrame there always are for Frame() - FramesInFlight, if Info.Timestamps.
func (d *Device) Timings(frame uint64) (total time.Duration, passes []PassTime, ok bool) {
	t := &d.timer
	f := &t.frames[frame%timedFrames]
	if frame == 0 || f.number != frame || frame > d.frames.completed || t.results.Invalidate() != nil {
		return 0, nil, false
	}
	if frame >= t.tickDue {
		d.physical.UpdateTick()
		t.tickDue = frame + tickFrames
	}
	stamps := AsSlice[uint64](t.results.Bytes())[f.first:]
	for i := range f.passes {
		f.passes[i].Time = elapsed(stamps[2+2*i], stamps[3+2*i], t.mask, d.physical.TickNanoseconds)
	}
	return elapsed(stamps[0], stamps[1], t.mask, d.physical.TickNanoseconds), f.passes, true
}

// elapsed subtracts two readings of a counter that wraps. Work can overlap so that an end is stamped just before its
// start, which counts as no time.
func elapsed(start, end, mask uint64, tickNanoseconds float64) time.Duration {
	ticks := (end - start) & mask
	if ticks > mask/2 {
		return 0
	}
	return time.Duration(float64(ticks) * tickNanoseconds)
}
