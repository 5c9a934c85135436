package gpu

import (
	"bytes"

	"github.com/farfield/farfield/gpu/internal/vk"
)

// A BufferCopy is a run of bytes to copy between buffers.
type BufferCopy struct{ From, To, Size int64 }

// A Rect is texels of one mip of one layer. Its edges lie on blocks, or on the mip's own edges.
type Rect struct{ Layer, Mip, X, Y, Width, Height int }

// A TexelCopy pairs a rectangle with its tightly packed bytes in a buffer.
type TexelCopy struct {
	Offset int64 // a multiple of 4, and of the bytes in a block
	Rect
}

// A MipCopy is a whole mip to copy between images in which it has the same size.
type MipCopy struct{ FromLayer, FromMip, ToLayer, ToMip int }

// Fill sets part of a buffer, in whole words.
func (c *Commands) Fill(b *Buffer, offset, size int64, word uint32) {
	c.vk.Fill(b.buffer, offset, size, word)
}

// Update writes up to 64 KiB of a buffer, in whole words, from the commands themselves. It counts as a copy.
func (c *Commands) Update(b *Buffer, offset int64, data []byte) { c.vk.Update(b.buffer, offset, data) }

// CopyBuffer copies between buffers, or within one. In any one copy call, no two regions may write the same place.
func (c *Commands) CopyBuffer(to, from *Buffer, regions ...BufferCopy) {
	c.buffers = c.buffers[:0]
	for _, r := range regions {
		c.buffers = append(c.buffers, vk.BufferCopy{From: r.From, To: r.To, Bytes: r.Size})
	}
	c.vk.CopyBuffer(to.buffer, from.buffer, c.buffers)
}

// CopyToImage copies from a buffer to an image.
func (c *Commands) CopyToImage(to *Image, from *Buffer, regions ...TexelCopy) {
	c.vk.CopyTexels(to.image, from.buffer, true, c.texelCopies(to, regions))
}

// CopyFromImage copies from an image to a buffer.
func (c *Commands) CopyFromImage(to *Buffer, from *Image, regions ...TexelCopy) {
	c.vk.CopyTexels(from.image, to.buffer, false, c.texelCopies(from, regions))
}

// CopyMips copies between images whose texels are of one size, or within one.
func (c *Commands) CopyMips(to, from *Image, mips ...MipCopy) {
	c.images = c.images[:0]
	for _, m := range mips {
		width, height := from.Size(m.FromMip)
		c.images = append(c.images, vk.ImageCopy{
			From: from.subresource(m.FromLayer, m.FromMip), To: to.subresource(m.ToLayer, m.ToMip),
			Extent: [3]uint32{uint32(width), uint32(height), 1},
		})
	}
	c.vk.CopyImage(to.image, from.image, c.images)
}

func (c *Commands) texelCopies(m *Image, regions []TexelCopy) []vk.TexelCopy {
	c.texels = c.texels[:0]
	for _, r := range regions {
		c.texels = append(c.texels, vk.TexelCopy{
			Offset: r.Offset, Image: m.subresource(r.Layer, r.Mip),
			Corner: [3]uint32{uint32(r.X), uint32(r.Y)}, Extent: [3]uint32{uint32(r.Width), uint32(r.Height), 1},
		})
	}
	return c.texels
}

func (m *Image) subresource(layer, mip int) vk.Subresource {
	return vk.Subresource{Aspect: formats[m.desc.Format].aspect, Mip: uint32(mip), Layer: uint32(layer), Layers: 1}
}

// ReadImage returns one mip, top row first, as the submitted frames and the transfers seen to be complete leave it.
// It blocks until they have run, so it is for screenshots and tests. Depth is float32.
func (d *Device) ReadImage(m *Image, layer, mip int) ([]byte, error) {
	width, height := m.Size(mip)
	return d.read(m, int64(m.Format().Bytes(width, height)), func(c *Commands, to *Buffer) {
		c.CopyFromImage(to, m, TexelCopy{Rect: Rect{Layer: layer, Mip: mip, Width: width, Height: height}})
	})
}

// ReadBuffer is ReadImage for part of a buffer.
func (d *Device) ReadBuffer(b *Buffer, offset, size int64) ([]byte, error) {
	return d.read(b, size, func(c *Commands, to *Buffer) { c.CopyBuffer(to, b, BufferCopy{From: offset, Size: size}) })
}

func (d *Device) read(from Shared, size int64, record func(*Commands, *Buffer)) ([]byte, error) {
	to, err := d.NewBuffer(BufferDesc{Name: "screenshot", Size: size, Place: HostRead})
	if err != nil {
		return nil, err
	}
	defer to.Destroy()
	if err := d.prepareImages(); err != nil {
		return nil, err
	}
	c, err := d.setup.begin()
	if err != nil {
		return nil, err
	}
	c.BeginLabel("screenshot")
	from.barrier(c, vk.StageAll, vk.StageCopy)
	record(c, to)
	from.barrier(c, vk.StageCopy, vk.StageAll)
	to.barrier(c, vk.StageCopy, vk.StageHost)
	c.EndLabel()
	if err := d.setup.submit(d.transfers.reached(), vk.SemaphoreOp{}, vk.SemaphoreOp{}); err != nil {
		return nil, err
	}
	if err := d.setup.wait(d.setup.submitted); err != nil {
		return nil, err
	}
	if err := to.Invalidate(); err != nil {
		return nil, err
	}
	return bytes.Clone(to.Bytes()), nil
}
