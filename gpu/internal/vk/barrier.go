package vk

/*
#cgo noescape barriers
#cgo nocallback barriers
#include "vk.h"

typedef struct { u64 buffer, image, from, to; u32 aspect, before, after; } Barrier;

#define SCOPES .srcStageMask = b->from, .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT, \
	.dstStageMask = b->to, .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT
#define ONE_FAMILY .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED, .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED

static void barriers(u64 c, const Barrier *list, u32 count) {
	VkMemoryBarrier2 all;
	VkBufferMemoryBarrier2 buffers[count];
	VkImageMemoryBarrier2 images[count];
	VkDependencyInfo info = {TYPE(DEPENDENCY_INFO), .pMemoryBarriers = &all, .pBufferMemoryBarriers = buffers, .pImageMemoryBarriers = images};
	for (const Barrier *b = list; b < list + count; b++) {
		if (b->buffer) {
			buffers[info.bufferMemoryBarrierCount++] = (VkBufferMemoryBarrier2){TYPE(BUFFER_MEMORY_BARRIER_2), SCOPES, ONE_FAMILY,
				.buffer = AS(Buffer, b->buffer), .size = VK_WHOLE_SIZE};
		} else if (b->image) {
			images[info.imageMemoryBarrierCount++] = (VkImageMemoryBarrier2){TYPE(IMAGE_MEMORY_BARRIER_2), SCOPES, ONE_FAMILY,
				.oldLayout = b->before, .newLayout = b->after, .image = AS(Image, b->image),
				.subresourceRange = {b->aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
		} else {
			all = (VkMemoryBarrier2){TYPE(MEMORY_BARRIER_2), SCOPES};
			info.memoryBarrierCount = 1;
		}
	}
	vk.CmdPipelineBarrier2(AS(CommandBuffer, c), &info);
}
*/
import "C"

import "unsafe"

// A Barrier orders what some stages did to a buffer or an image before what others will. With neither it covers all memory.
type Barrier struct {
	Buffer, Image Handle
	From, To      uint64
	// An image's layout changes on the way if Before and After differ.
	Aspect, Before, After uint32
}

var _ [C.sizeof_Barrier]byte = [unsafe.Sizeof(Barrier{})]byte{}

// Barrier holds a barrier back until the next command that does any work, so that consecutive ones share one call of
// vkCmdPipelineBarrier2. Barriers within a call are not ordered, so two on one resource become one that does the work of both.
func (c *Commands) Barrier(b Barrier) {
	for i := range c.pending {
		if p := &c.pending[i]; p.Buffer == b.Buffer && p.Image == b.Image {
			p.From, p.To, p.After = p.From|b.From, p.To|b.To, b.After
			if b.Before == LayoutUndefined {
				p.Before = LayoutUndefined
			}
			return
		}
	}
	if b.Buffer == 0 && b.Image == 0 {
		c.GlobalBarriers++
	}
	c.pending = append(c.pending, b)
}

// afterBarriers records the barriers that have been held back, and returns the handle for a command that must follow them.
func (c *Commands) afterBarriers() Handle {
	if len(c.pending) > 0 {
		C.barriers(c.handle, (*C.Barrier)(first(c.pending)), C.u32(len(c.pending)))
		c.pending = c.pending[:0]
		c.Barriers++
	}
	return c.handle
}
