package upload

import "github.com/farfield/farfield/gpu"

// readbackSlots is one for each frame in flight, one being read, and one to spare.
const readbackSlots = gpu.FramesInFlight + 2

// A Readback is a ring through which results come back from the GPU some frames late. Each travels with a tag: what
// the caller must remember about the frame that made it.
type Readback[Tag any] struct {
	q          *Queue
	slots      [readbackSlots]slot[Tag]
	head, tail int // copied, and returned
}

type slot[Tag any] struct {
	buffer *gpu.Buffer
	size   int64
	frame  uint64
	tag    Tag
}

// NewReadback creates a ring for results of up to size bytes.
func NewReadback[Tag any](q *Queue, name string, size int64) (*Readback[Tag], error) {
	r := &Readback[Tag]{q: q}
	for i := range r.slots {
		var err error
		r.slots[i].buffer, err = q.dev.NewBuffer(gpu.BufferDesc{Name: name, Size: size, Place: gpu.HostRead})
		if err != nil {
			r.Destroy()
			return nil, err
		}
	}
	return r, nil
}

// Copy records a copy of the first size bytes of a buffer, with the barriers after the dispatches or copies that wrote
// it and before those that will write it again. If four results are waiting it records nothing, and reports false.
func (r *Readback[Tag]) Copy(c *gpu.Commands, from *gpu.Buffer, size int64, tag Tag) bool {
	if r.head-r.tail == len(r.slots) {
		return false
	}
	s := &r.slots[r.head%len(r.slots)]
	if size <= 0 || size > min(s.buffer.Size(), from.Size()) {
		panic("upload: a readback does not fit its slot or its source")
	}
	r.head++
	s.size, s.frame, s.tag = size, r.q.dev.Frame(), tag
	c.Barrier(gpu.StageCompute|gpu.StageCopy, gpu.StageCopy, from)
	c.CopyBuffer(s.buffer, from, gpu.BufferCopy{Size: size})
	c.Barrier(gpu.StageCopy, gpu.StageCompute|gpu.StageCopy, from)
	c.Barrier(gpu.StageCopy, gpu.StageHost, s.buffer)
	return true
}

// Next returns the oldest result whose frame the queue has seen to be complete, or nil data if there is none.
// It never waits. The bytes are valid until the next Copy.
func (r *Readback[Tag]) Next() (data []byte, tag Tag, err error) {
	s := &r.slots[r.tail%len(r.slots)]
	if r.tail == r.head || s.frame > r.q.done.frame {
		return nil, tag, nil
	}
	if err := s.buffer.Invalidate(); err != nil {
		return nil, tag, err
	}
	r.tail++
	return s.buffer.Bytes()[:s.size], s.tag, nil
}

// Destroy implements gpu.Resource.
func (r *Readback[Tag]) Destroy() {
	if r != nil {
		for i := range r.slots {
			r.slots[i].buffer.Destroy()
		}
	}
}
