package bench

import (
	"image"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/app/report"
	"github.com/farfield/farfield/shaders"
	"github.com/farfield/farfield/upload"
)

// A thumbnail fits into this many pixels.
const thumbnailWidth, thumbnailHeight = 480, 270

// thumbnails is a farfield.Pass that reads back a small copy of every frame. A frame is known to be the worst only some
// frames later, when it is gone, and drawing its pose again would not show what was late.
type thumbnails struct {
	pipeline *gpu.Pipeline
	layout   *gpu.SetLayout
	sampler  *gpu.Sampler
	set      *gpu.Set
	buffer   *gpu.Buffer
	readback *upload.Readback[thumbnailTag]
	size     [2]uint32
	latest   image.RGBA
}

type thumbnailTag struct {
	frame uint64
	size  [2]uint32
}

func (t *thumbnails) Open(e *farfield.Engine) (err error) {
	const name, bytes = "thumbnail", 4 * thumbnailWidth * thumbnailHeight
	d, uploads := e.GPU()
	t.layout, err = d.NewSetLayout(name, gpu.Texture, gpu.StorageBuffer)
	if err != nil {
		return err
	}
	t.pipeline, err = d.NewCompute(gpu.ComputeDesc{Name: name, Code: shaders.SPIRV("app/thumbnail.comp"), Sets: []*gpu.SetLayout{t.layout}})
	if err != nil {
		return err
	}
	t.sampler, err = d.NewSampler(gpu.SamplerDesc{Name: name, Linear: true})
	if err != nil {
		return err
	}
	t.buffer, err = d.NewBuffer(gpu.BufferDesc{Name: name, Size: bytes, Usage: gpu.Storage})
	if err != nil {
		return err
	}
	t.readback, err = upload.NewReadback[thumbnailTag](uploads, "thumbnail readback", bytes)
	return err
}

func (t *thumbnails) Resize(targets farfield.Targets) (err error) {
	picture := targets.Colour
	width, height := picture.Size(0)
	shrink := max((width-1)/thumbnailWidth, (height-1)/thumbnailHeight) + 1
	t.size = [2]uint32{uint32(max(width/shrink, 1)), uint32(max(height/shrink, 1))}
	t.set.Destroy()
	t.set, err = t.layout.NewSet("thumbnail", gpu.Binding{Image: picture, Sampler: t.sampler}, gpu.Binding{Buffer: t.buffer})
	return err
}

func (t *thumbnails) Record(c *gpu.Commands, f *farfield.PassFrame) error {
	width, height := int(t.size[0]), int(t.size[1])
	c.BeginPass(report.ThumbnailPass)
	c.Bind(t.pipeline)
	c.BindSet(0, t.set)
	c.Push(gpu.AsBytes(&t.size))
	c.Dispatch((width+7)/8, (height+7)/8, 1)
	t.readback.Copy(c, t.buffer, int64(4*width*height), thumbnailTag{f.Number, t.size})
	c.EndPass()
	return nil
}

// receive passes each thumbnail that has been read back to a function, which must not keep it.
func (t *thumbnails) receive(use func(frame uint64, picture *image.RGBA)) error {
	for {
		pixels, tag, err := t.readback.Next()
		if pixels == nil {
			return err
		}
		t.latest = image.RGBA{Pix: pixels, Stride: 4 * int(tag.size[0]), Rect: image.Rect(0, 0, int(tag.size[0]), int(tag.size[1]))}
		use(tag.frame, &t.latest)
	}
}
