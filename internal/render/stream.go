package render

import (
	"unsafe"

	"github.com/farfield/farfield/gpu"
)

// A stream is instances that the CPU writes anew for each frame, into a buffer that no frame in flight is reading.
type stream[T any] struct {
	name    string
	buffers [gpu.FramesInFlight]*gpu.Buffer
}

// next returns room for n instances in the frame that has begun.
func (s *stream[T]) next(o *Options, n int) (instances []T, buffer *gpu.Buffer, err error) {
	var instance T
	size, current := int64(unsafe.Sizeof(instance)), &s.buffers[o.Device.Frame()%gpu.FramesInFlight]
	if *current == nil || (*current).Size() < int64(n)*size {
		(*current).Destroy()
		desc := gpu.BufferDesc{Name: s.name, Size: int64(max(2*n, 4096)) * size, Usage: gpu.Vertices, Place: gpu.HostWrite}
		if *current, err = o.Device.NewBuffer(desc); err != nil {
			return nil, nil, err
		}
	}
	return gpu.AsSlice[T]((*current).Bytes())[:n], *current, nil
}
