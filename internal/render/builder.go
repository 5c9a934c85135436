package render

import (
	"unsafe"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/shaders"
)

// A builder creates resources at start-up. After its first error it does nothing, so only the end need be checked.
type builder struct {
	o   *Options
	err error
}

func (b *builder) buffer(desc gpu.BufferDesc) (buffer *gpu.Buffer) {
	if b.err == nil {
		buffer, b.err = b.o.Device.NewBuffer(desc)
	}
	return buffer
}

func (b *builder) image(desc gpu.ImageDesc) (image *gpu.Image) {
	if b.err == nil {
		image, b.err = b.o.Device.NewImage(desc)
	}
	return image
}

// filled makes a buffer that never changes. It waits for the GPU.
func (b *builder) filled(name string, usage gpu.Usage, data []byte) *gpu.Buffer {
	buffer := b.buffer(gpu.BufferDesc{Name: name, Size: int64(len(data)), Usage: usage})
	for sent := 0; sent < len(data) && b.err == nil; {
		taken, _ := b.o.Uploads.Buffer(buffer, int64(sent), data[sent:])
		if sent, b.err = sent+taken, b.o.Uploads.Finish(); b.err == nil {
			b.err = b.o.Uploads.Advance()
		}
	}
	return buffer
}

// mapped makes a storage buffer that the CPU writes through a slice.
func mapped[T any](b *builder, name string, n int, view *[]T) *gpu.Buffer {
	var value T
	buffer := b.buffer(gpu.BufferDesc{Name: name, Size: int64(n) * int64(unsafe.Sizeof(value)), Usage: gpu.Storage, Place: gpu.HostWrite})
	if b.err == nil {
		*view = gpu.AsSlice[T](buffer.Bytes())
	}
	return buffer
}

func (b *builder) layout(name string, bindings ...gpu.BindingType) (layout *gpu.SetLayout) {
	if b.err == nil {
		layout, b.err = b.o.Device.NewSetLayout(name, bindings...)
	}
	return layout
}

func (b *builder) set(layout *gpu.SetLayout, name string, buffers ...*gpu.Buffer) (set *gpu.Set) {
	var bindings []gpu.Binding
	for _, buffer := range buffers {
		bindings = append(bindings, gpu.Binding{Buffer: buffer})
	}
	if b.err == nil {
		set, b.err = layout.NewSet(name, bindings...)
	}
	return set
}

func (b *builder) sampler(desc gpu.SamplerDesc) (sampler *gpu.Sampler) {
	if b.err == nil {
		sampler, b.err = b.o.Device.NewSampler(desc)
	}
	return sampler
}

func (b *builder) compute(name string, sets []*gpu.SetLayout) (pipeline *gpu.Pipeline) {
	if b.err == nil {
		pipeline, b.err = b.o.Device.NewCompute(gpu.ComputeDesc{Name: name, Code: shaders.SPIRV(name + ".comp"), Sets: sets})
	}
	return pipeline
}
