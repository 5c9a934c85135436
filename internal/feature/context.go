package feature

import (
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/vram"
	"github.com/farfield/farfield/shaders"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

// A Context is what every feature is built on. It lasts as long as the engine, and closing the device frees whatever was
// made with it.
type Context struct {
	World    *assets.World
	Index    *block.Index
	Streamer *streamer.Streamer
	Device   *gpu.Device
	Uploads  *upload.Queue
	Victims  *vram.VictimCache
	// NoEviction has the caches keep all that they have loaded, unless their limits fall.
	NoEviction bool

	// FrameLayout is set 0 of every pipeline. The other two have one binding each.
	FrameLayout, StorageLayout, TextureLayout *gpu.SetLayout
	// TexturePagesLayout is the set of shaders/materials/pages.glsl.
	TexturePagesLayout *gpu.SetLayout
}

// MakeLayouts fills in the layouts, once Device is set.
func (c *Context) MakeLayouts() error {
	b := c.Builder()
	c.FrameLayout = b.Layout("frame", gpu.UniformBuffer, gpu.UniformBuffer, gpu.Texture, gpu.Texture, gpu.Texture, gpu.Texture, gpu.Texture)
	c.StorageLayout, c.TextureLayout = b.Layout("storage", gpu.StorageBuffer), b.Layout("texture", gpu.Texture)
	c.TexturePagesLayout = b.Layout("texture pages", gpu.StorageBuffer, gpu.StorageBuffer, gpu.Texture, gpu.Texture, gpu.Texture)
	return b.Err
}

// FrameSlot returns which copy of a per-frame buffer the frame that is being recorded may write.
func (c *Context) FrameSlot() uint64 { return c.Device.Frame() % gpu.FramesInFlight }

// A Builder creates GPU resources. After its first error it does nothing, so Err need only be checked at the end.
type Builder struct {
	*Context
	Err error
}

// Builder returns a new Builder.
func (c *Context) Builder() *Builder { return &Builder{Context: c} }

// Buffer makes a buffer.
func (b *Builder) Buffer(desc gpu.BufferDesc) (buffer *gpu.Buffer) {
	if b.Err == nil {
		buffer, b.Err = b.Device.NewBuffer(desc)
	}
	return buffer
}

// ConstantBuffer makes a buffer that never changes. It waits for the GPU.
func (b *Builder) ConstantBuffer(name string, usage gpu.Usage, data []byte) *gpu.Buffer {
	buffer := b.Buffer(gpu.BufferDesc{Name: name, Size: int64(len(data)), Usage: usage})
	b.Upload(buffer, data)
	return buffer
}

// Upload fills the start of a buffer. It waits for the GPU.
func (b *Builder) Upload(buffer *gpu.Buffer, data []byte) {
	for sent := 0; sent < len(data) && b.Err == nil; b.finishUploads() {
		taken, _ := b.Uploads.Buffer(buffer, int64(sent), data[sent:])
		sent += taken
	}
}

// UploadImage is Upload for the first mip of an image.
func (b *Builder) UploadImage(image *gpu.Image, data []byte) {
	for sent := 0; sent < len(data) && b.Err == nil; b.finishUploads() {
		taken, _ := b.Uploads.Mip(image, 0, 0, data, sent, len(data))
		sent += taken
	}
}

func (b *Builder) finishUploads() {
	b.Err = b.Uploads.Finish()
	if b.Err == nil {
		b.Err = b.Uploads.Advance()
	}
}

// Image makes an image.
func (b *Builder) Image(desc gpu.ImageDesc) (image *gpu.Image) {
	if b.Err == nil {
		image, b.Err = b.Device.NewImage(desc)
	}
	return image
}

// Sampler makes a sampler.
func (b *Builder) Sampler(desc gpu.SamplerDesc) (sampler *gpu.Sampler) {
	if b.Err == nil {
		sampler, b.Err = b.Device.NewSampler(desc)
	}
	return sampler
}

// Layout makes a descriptor set layout.
func (b *Builder) Layout(name string, bindings ...gpu.BindingType) (layout *gpu.SetLayout) {
	if b.Err == nil {
		layout, b.Err = b.Device.NewSetLayout(name, bindings...)
	}
	return layout
}

// Set makes a descriptor set.
func (b *Builder) Set(layout *gpu.SetLayout, name string, bindings ...gpu.Binding) (set *gpu.Set) {
	if b.Err == nil {
		set, b.Err = layout.NewSet(name, bindings...)
	}
	return set
}

// Compute makes a compute pipeline from a shader such as "models/classify".
func (b *Builder) Compute(shader string, sets ...*gpu.SetLayout) (pipeline *gpu.Pipeline) {
	if b.Err == nil {
		pipeline, b.Err = b.Device.NewCompute(gpu.ComputeDesc{Name: shader, Code: shaders.SPIRV(shader + ".comp"), Sets: sets})
	}
	return pipeline
}

// A FrameBuffer holds values that the CPU writes anew for each frame. It has a copy for each frame in flight, and grows
// as needed. Its memory may be write-combined, so never read from it.
type FrameBuffer[T any] struct {
	Name    string
	Usage   gpu.Usage
	buffers [gpu.FramesInFlight]*gpu.Buffer
}

// Next returns room for n values in the frame that is being recorded, and the buffer that holds them.
func (f *FrameBuffer[T]) Next(c *Context, n int) (values []T, buffer *gpu.Buffer, err error) {
	var value T
	size, current := int64(unsafe.Sizeof(value)), &f.buffers[c.FrameSlot()]
	if *current == nil || (*current).Size() < int64(n)*size {
		(*current).Destroy()
		desc := gpu.BufferDesc{Name: f.Name, Size: max(2*int64(n), 128<<10/size) * size, Usage: f.Usage, Place: gpu.HostWrite}
		if *current, err = c.Device.NewBuffer(desc); err != nil {
			return nil, nil, err
		}
	}
	return gpu.AsSlice[T]((*current).Bytes())[:n], *current, nil
}
