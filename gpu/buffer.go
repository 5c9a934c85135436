package gpu

import (
	"fmt"
	"unsafe"

	"github.com/farfield/farfield/gpu/internal/vk"
)

// A Usage is a set of ways in which shaders read a buffer. Any buffer can be copied from and to.
type Usage uint32

// The usages.
const (
	Uniform  Usage = vk.BufferUniform
	Storage  Usage = vk.BufferStorage
	Texels   Usage = vk.BufferTexels
	Vertices Usage = vk.BufferVertex
	Indices  Usage = vk.BufferIndex
	Indirect Usage = vk.BufferIndirect
)

// A BufferDesc describes a buffer with memory of its own.
type BufferDesc struct {
	Name  string
	Pool  string // the account that it is charged to; Name if empty
	Size  int64  // bytes
	Usage Usage
	Place Place
}

// A Buffer is bytes that both queues can use. They start undefined.
type Buffer struct {
	d      *Device
	buffer vk.Object
	texels vk.Object // its view, with Texels
	memory block
	slab   bool
	size   int64
	mapped []byte
}

// NewBuffer creates a buffer.
func (d *Device) NewBuffer(desc BufferDesc) (*Buffer, error) {
	b, err := d.newBuffer(desc, false)
	if err != nil {
		return nil, err
	}
	if desc.Place != DeviceLocal {
		if b.mapped, err = d.vk.Map(b.memory.Object, desc.Size); err != nil {
			b.Destroy()
			return nil, fmt.Errorf("%s: %w", desc.Name, err)
		}
	}
	return b, nil
}

func (d *Device) newBuffer(desc BufferDesc, slab bool) (*Buffer, error) {
	if desc.Size <= 0 {
		return nil, fmt.Errorf("%s: a buffer cannot have %d bytes", desc.Name, desc.Size)
	}
	buffer, required, err := d.vk.NewBuffer(desc.Name, desc.Size, uint32(desc.Usage))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", desc.Name, err)
	}
	memory, err := d.memory.bindMemory(buffer, required, desc.Name, memorySource{desc.Pool, desc.Place, slab})
	if err != nil {
		d.vk.Destroy(buffer)
		return nil, err
	}
	b := &Buffer{d: d, buffer: buffer, memory: memory, slab: slab, size: desc.Size}
	d.resources = append(d.resources, b)
	if desc.Usage&Texels != 0 {
		if b.texels, err = d.vk.NewTexelView(desc.Name, buffer); err != nil {
			b.Destroy()
			return nil, fmt.Errorf("%s: %w", desc.Name, err)
		}
	}
	return b, nil
}

// Size returns the buffer's size in bytes.
func (b *Buffer) Size() int64 { return b.size }

// VRAM returns the bytes that the buffer is charged to the budget. They are 0 for nil, for mapped memory, and once it has been destroyed.
func (b *Buffer) VRAM() int64 {
	if b == nil || b.memory.account < 0 {
		return 0
	}
	return b.memory.bytes
}

// Bytes returns the buffer's own memory, valid until it is destroyed; nil if it is device-local.
func (b *Buffer) Bytes() []byte { return b.mapped }

// Invalidate makes Bytes of a HostRead buffer show what a completed frame wrote before a barrier to StageHost.
func (b *Buffer) Invalidate() error { return b.d.vk.Invalidate(b.memory.Object) }

// Cached reports whether the CPU reads Bytes as fast as ordinary memory.
func (b *Buffer) Cached() bool { return b.d.physical.MemoryTypes[b.memory.typeIndex].Cached }

// Flush makes what the CPU has written to part of a HostRead buffer visible to later submissions.
func (b *Buffer) Flush(offset, size int64) error {
	if b.d.physical.MemoryTypes[b.memory.typeIndex].Coherent {
		return nil
	}
	const atom = 256 // the largest nonCoherentAtomSize that Vulkan allows
	first, end := offset&^(atom-1), (offset+size+atom-1)&^(atom-1)
	if end > b.size {
		return b.d.vk.Flush(b.memory.Object, first, -1)
	}
	return b.d.vk.Flush(b.memory.Object, first, end-first)
}

// Destroy implements Resource.
func (b *Buffer) Destroy() {
	if b != nil && b.d.untrack(b) {
		b.d.vk.Destroy(b.texels, b.buffer)
		b.d.memory.release(b.memory, b.slab)
		b.mapped, b.memory.bytes = nil, 0
	}
}

// AsBytes returns the memory of a value that holds no pointers, for Commands.Push or a uniform buffer.
func AsBytes[T any](v *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v))
}

// AsSlice views bytes, suitably aligned, as values that hold no pointers: instances in a mapped buffer, say.
func AsSlice[T any](b []byte) []T {
	var one *T // a variable of a large type would be allocated
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b))/unsafe.Sizeof(*one))
}
