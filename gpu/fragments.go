package gpu

import "github.com/farfield/farfield/gpu/internal/vk"

// countedRanges is how many times a frame may switch CountFragments on.
const countedRanges = 16

// A fragmentCounter counts calls of fragment shaders with pipeline statistics queries. Its results come back as the timer's do.
type fragmentCounter struct {
	pool    vk.Object
	results *Buffer // nil if the device has no such queries
	frames  [timedFrames]countedFrame
	current *countedFrame
}

type countedFrame struct {
	number        uint64
	first, ranges int // its queries
}

func (f *fragmentCounter) create(d *Device) (err error) {
	if !d.physical.Statistics {
		return nil
	}
	if f.pool, err = d.vk.NewQueries("fragment counts", vk.QueryFragments, timedFrames*countedRanges); err != nil {
		return err
	}
	f.results, err = d.NewBuffer(BufferDesc{Name: "fragment counts", Size: timedFrames * countedRanges * 8, Place: HostRead})
	return err
}

func (f *fragmentCounter) beginFrame(c *Commands) {
	if f.results != nil {
		slot := int(c.d.Frame() % timedFrames)
		f.current = &f.frames[slot]
		*f.current = countedFrame{number: c.d.Frame(), first: slot * countedRanges}
		c.vk.ResetQueries(f.pool, f.current.first, countedRanges)
	}
}

func (f *fragmentCounter) endFrame(c *Commands) {
	if frame := f.current; frame != nil && frame.ranges > 0 {
		c.vk.CopyQueries(f.pool, frame.first, frame.ranges, f.results.buffer)
		c.Barrier(StageCopy, StageHost, f.results)
	}
	f.current = nil
}

// CountFragments says whether the draws that follow count towards Device.Fragments. It is for a frame's commands, inside a render
// pass, whose end switches it off. A frame may switch it on 16 times.
func (c *Commands) CountFragments(on bool) {
	f := &c.d.fragments
	if !on && c.counting == queryOpen {
		c.vk.EndQuery(f.pool, f.current.first+f.current.ranges)
		f.current.ranges++
	}
	if !on {
		c.counting = notCounting
	} else if c.counting == notCounting && f.current != nil && c == c.d.frames.recording {
		c.counting = queryDue
	}
}

// A countingState says where a command buffer stands with its query.
type countingState uint8

const (
	notCounting countingState = iota
	queryDue                  // it begins with the next draw, since Mesa 22.3's lavapipe crashes if no pipeline is bound by then
	queryOpen
)

func (c *Commands) beforeDraw() {
	if c.counting != queryDue {
		return
	}
	f := &c.d.fragments
	if f.current.ranges == countedRanges {
		panic("gpu: CountFragments was switched on too often in one frame")
	}
	c.vk.BeginQuery(f.pool, f.current.first+f.current.ranges)
	c.counting = queryOpen
}

// Fragments returns how often fragment shaders ran in the draws that a frame counted, for as long as Timings has that frame.
// There is no figure if it counted none, or if the device has no pipeline statistics.
func (d *Device) Fragments(frame uint64) (calls int64, ok bool) {
	f := &d.fragments
	counted := &f.frames[frame%timedFrames]
	if counted.ranges == 0 || counted.number != frame || frame > d.frames.completed || f.results.Invalidate() != nil {
		return 0, false
	}
	for _, n := range AsSlice[int64](f.results.Bytes())[counted.first:][:counted.ranges] {
		calls += n
	}
	return calls, true
}
