package vk

/*
#cgo noescape update
#cgo nocallback update
#cgo noescape copyBuffer
#cgo nocallback copyBuffer
#cgo noescape copyTexels
#cgo nocallback copyTexels
#cgo noescape copyImage
#cgo nocallback copyImage
#include "vk.h"
#define CB AS(CommandBuffer, c)
#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define WHOLE(aspect) {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}

static void fill(u64 c, u64 b, u64 offset, u64 size, u32 word) { vk.CmdFillBuffer(CB, AS(Buffer, b), offset, size, word); }

static void update(u64 c, u64 b, u64 offset, u64 size, const char *data) { vk.CmdUpdateBuffer(CB, AS(Buffer, b), offset, size, data); }

static void clearImage(u64 c, u64 image) {
	vk.CmdClearColorImage(CB, AS(Image, image), GENERAL, &(VkClearColorValue){{0}}, 1, &(VkImageSubresourceRange)WHOLE(VK_IMAGE_ASPECT_COLOR_BIT));
}

static void copyBuffer(u64 c, u64 to, u64 from, const VkBufferCopy *r, u32 n) { vk.CmdCopyBuffer(CB, AS(Buffer, from), AS(Buffer, to), n, r); }

static void copyTexels(u64 c, u64 image, u64 buffer, u32 toImage, const VkBufferImageCopy *r, u32 n) {
	if (toImage) vk.CmdCopyBufferToImage(CB, AS(Buffer, buffer), AS(Image, image), GENERAL, n, r);
	else vk.CmdCopyImageToBuffer(CB, AS(Image, image), GENERAL, AS(Buffer, buffer), n, r);
}

static void copyImage(u64 c, u64 to, u64 from, const VkImageCopy *r, u32 n) { vk.CmdCopyImage(CB, AS(Image, from), GENERAL, AS(Image, to), GENERAL, n, r); }

static void blit(u64 c, u64 to, int toWidth, int toHeight, u64 from, int width, int height) {
	VkImageSubresourceLayers top = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
	VkImageBlit r = {top, {{0}, {width, height, 1}}, top, {{0}, {toWidth, toHeight, 1}}};
	vk.CmdBlitImage(CB, AS(Image, from), GENERAL, AS(Image, to), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &r,
		width == toWidth && height == toHeight ? VK_FILTER_NEAREST : VK_FILTER_LINEAR);
}
*/
import "C"

import "unsafe"

// A BufferCopy is a VkBufferCopy.
type BufferCopy struct{ From, To, Bytes int64 }

// A Subresource is a VkImageSubresourceLayers.
type Subresource struct{ Aspect, Mip, Layer, Layers uint32 }

// A TexelCopy is a VkBufferImageCopy.
type TexelCopy struct {
	Offset         int64
	_, _           uint32 // rows are tightly packed
	Image          Subresource
	Corner, Extent [3]uint32
}

// An ImageCopy is a VkImageCopy.
type ImageCopy struct {
	From   Subresource
	_      [3]uint32
	To     Subresource
	_      [3]uint32
	Extent [3]uint32
}

// These fail to compile unless the Go structs have the size of the C ones.
var (
	_ [C.sizeof_VkBufferCopy]byte      = [unsafe.Sizeof(BufferCopy{})]byte{}
	_ [C.sizeof_VkBufferImageCopy]byte = [unsafe.Sizeof(TexelCopy{})]byte{}
	_ [C.sizeof_VkImageCopy]byte       = [unsafe.Sizeof(ImageCopy{})]byte{}
)

// Fill is vkCmdFillBuffer.
func (c *Commands) Fill(buffer Object, offset, bytes int64, word uint32) {
	C.fill(c.afterBarriers(), buffer.Handle, C.u64(offset), C.u64(bytes), C.u32(word))
}

// Update is vkCmdUpdateBuffer.
func (c *Commands) Update(buffer Object, offset int64, data []byte) {
	C.update(c.afterBarriers(), buffer.Handle, C.u64(offset), C.u64(len(data)), (*C.char)(first(data)))
}

// Clear fills a colour image with zeros.
func (c *Commands) Clear(image Object) { C.clearImage(c.afterBarriers(), image.Handle) }

// CopyBuffer is vkCmdCopyBuffer.
func (c *Commands) CopyBuffer(to, from Object, regions []BufferCopy) {
	C.copyBuffer(c.afterBarriers(), to.Handle, from.Handle, (*C.VkBufferCopy)(first(regions)), C.u32(len(regions)))
}

// CopyTexels copies between a buffer and an image, in either direction.
func (c *Commands) CopyTexels(image, buffer Object, toImage bool, regions []TexelCopy) {
	C.copyTexels(c.afterBarriers(), image.Handle, buffer.Handle, flag(toImage), (*C.VkBufferImageCopy)(first(regions)), C.u32(len(regions)))
}

// CopyImage is vkCmdCopyImage.
func (c *Commands) CopyImage(to, from Object, regions []ImageCopy) {
	C.copyImage(c.afterBarriers(), to.Handle, from.Handle, (*C.VkImageCopy)(first(regions)), C.u32(len(regions)))
}

// Blit scales one image over another, which is in the destination layout.
func (c *Commands) Blit(to Handle, toWidth, toHeight int, from Object, width, height int) {
	C.blit(c.afterBarriers(), to, C.int(toWidth), C.int(toHeight), from.Handle, C.int(width), C.int(height))
}
