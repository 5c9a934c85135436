package gpu

import (
	"fmt"
	"slices"

	"github.com/farfield/farfield/gpu/internal/vk"
)

// An ImageDesc describes an image with memory of its own.
type ImageDesc struct {
	Name          string
	Pool          string // the account that it is charged to; Name if empty
	Format        Format
	Width, Height int
	Mips          int  // 0 means 1
	Layers        int  // 0 makes a sampler2D; 1 or more, a sampler2DArray
	Target        bool // it is drawn to, and belongs to the graphics queue
	Storage       bool // shaders write it, as a StorageImage
	Clear         bool // it starts as zeros instead of undefined; not for BC or depth formats
}

// An Image is a texture or a render target. Any image can be sampled, and copied from and to, as soon as it is created.
type Image struct {
	d           *Device
	desc        ImageDesc
	image, view vk.Object
	memory      block
	prepared    uint64 // the setup submission that gave it its layout
	presented   uint64 // the last blit to the window that reads it
}

func (d *Device) createImage(desc ImageDesc) (vk.Object, vk.MemoryRequirements, error) {
	if min(desc.Width, desc.Height) < 1 || max(desc.Width, desc.Height) > d.info.MaxImageSide || desc.Layers > d.physical.MaxLayers {
		return vk.Object{}, vk.MemoryRequirements{}, fmt.Errorf("%s: cannot be %d×%d with %d layers; the device allows 1 to %d a side, and %d layers",
			desc.Name, desc.Width, desc.Height, max(desc.Layers, 1), d.info.MaxImageSide, d.physical.MaxLayers)
	}
	if desc.Clear && (desc.Format.BlockSide() > 1 || desc.Format.isDepth()) {
		panic("gpu: " + desc.Name + " cannot be cleared in its format")
	}
	usage := uint32(vk.ImageSource | vk.ImageDestination | vk.ImageSampled)
	if desc.Storage {
		usage |= vk.ImageStorage
	}
	if desc.Target && desc.Format.isDepth() {
		usage |= vk.ImageDepth
	} else if desc.Target {
		usage |= vk.ImageColour
	}
	image, required, err := d.vk.NewImage(desc.Name, vk.ImageInfo{
		Format: formats[desc.Format].vk, Usage: usage, Shared: !desc.Target,
		Width: desc.Width, Height: desc.Height, Mips: max(desc.Mips, 1), Layers: max(desc.Layers, 1),
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", desc.Name, err)
	}
	return image, required, err
}

// ImageBytes returns what NewImage would charge to the budget.
func (d *Device) ImageBytes(desc ImageDesc) (int64, error) {
	image, required, err := d.createImage(desc)
	d.vk.Destroy(image)
	return required.Bytes, err
}

// NewImage creates an image.
func (d *Device) NewImage(desc ImageDesc) (*Image, error) {
	image, required, err := d.createImage(desc)
	if err != nil {
		return nil, err
	}
	memory, err := d.memory.bindMemory(image, required, desc.Name, memorySource{desc.Pool, DeviceLocal, false})
	if err != nil {
		d.vk.Destroy(image)
		return nil, err
	}
	m := &Image{d: d, desc: desc, image: image, memory: memory}
	d.resources, d.newImages = append(d.resources, m), append(d.newImages, m)
	format := formats[desc.Format]
	if m.view, err = d.vk.NewView(desc.Name, image, format.vk, format.aspect, desc.Layers > 0); err != nil {
		m.Destroy()
		return nil, fmt.Errorf("%s: %w", desc.Name, err)
	}
	return m, nil
}

// VRAM returns the bytes that the image is charged to the budget. They are 0 for nil, and once it has been destroyed.
func (m *Image) VRAM() int64 {
	if m == nil {
		return 0
	}
	return m.memory.bytes
}

// Format returns the image's format.
func (m *Image) Format() Format { return m.desc.Format }

// Size returns the size of one mip, in texels.
func (m *Image) Size(mip int) (width, height int) {
	return max(m.desc.Width>>mip, 1), max(m.desc.Height>>mip, 1)
}

// Destroy implements Resource.
func (m *Image) Destroy() {
	if m == nil || !m.d.untrack(m) {
		return
	}
	d := m.d
	d.newImages = slices.DeleteFunc(d.newImages, func(other *Image) bool { return other == m })
	// The caller cannot know of the transition. It precedes a frame, so this blocks only if no frame has ended since.
	_ = d.setup.wait(m.prepared)  // a lost device has stopped using it too
	_ = d.blits.wait(m.presented) // likewise for the blit, which follows the frame that drew it
	d.vk.Destroy(m.view, m.image)
	d.memory.release(m.memory, false)
	m.memory = block{}
}

func (m *Image) attachmentLayout() uint32 {
	if m.desc.Format.isDepth() {
		return vk.LayoutDepth
	}
	return vk.LayoutColour
}

// prepareImages gives new images their layout. It runs before every submission, on the graphics queue: later frames
// follow it in order, and later transfers wait for it there.
func (d *Device) prepareImages() error {
	if len(d.newImages) == 0 {
		return nil
	}
	c, err := d.setup.begin()
	if err != nil {
		return err
	}
	c.BeginLabel("new images")
	for _, m := range d.newImages {
		m.transition(c, vk.StageAll, vk.StageAll, vk.LayoutUndefined, vk.LayoutGeneral)
		if m.desc.Clear {
			c.vk.Clear(m.image)
			m.barrier(c, vk.StageCopy, vk.StageAll)
		}
	}
	c.EndLabel()
	// The memory's last owner may have been written by the other queue.
	if err := d.setup.submit(d.transfers.reached(), vk.SemaphoreOp{}, vk.SemaphoreOp{}); err != nil {
		return err
	}
	for _, m := range d.newImages {
		m.prepared = d.setup.submitted
	}
	d.newImages = slices.Delete(d.newImages, 0, len(d.newImages))
	return nil
}

// Name returns the name that debuggers show for the image.
func (m *Image) Name() string { return m.desc.Name }
