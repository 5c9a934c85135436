package feature

import "github.com/farfield/farfield/gpu"

// A HostList is a FrameBuffer that compute passes bind as a set with the StorageLayout.
type HostList[T any] struct {
	FrameBuffer[T]
	bound [gpu.FramesInFlight]struct {
		buffer *gpu.Buffer
		set    *gpu.Set
	}
}

// NewHostList returns an empty list, which may have further usages.
func NewHostList[T any](name string, usage gpu.Usage) HostList[T] {
	return HostList[T]{FrameBuffer: FrameBuffer[T]{Name: name, Usage: gpu.Storage | usage}}
}

// Next returns room for n values in the frame that is being recorded, and the set that binds them.
func (l *HostList[T]) Next(ctx *Context, n int) ([]T, *gpu.Set, error) {
	values, buffer, err := l.FrameBuffer.Next(ctx, n)
	bound := &l.bound[ctx.FrameSlot()]
	if err == nil && bound.buffer != buffer {
		bound.set.Destroy()
		bound.buffer = buffer
		bound.set, err = ctx.StorageLayout.NewSet(l.Name, gpu.Binding{Buffer: buffer})
	}
	return values, bound.set, err
}

// Buffer returns the buffer that Next last returned room in, for the frame that is being recorded.
func (l *HostList[T]) Buffer(ctx *Context) *gpu.Buffer { return l.bound[ctx.FrameSlot()].buffer }
