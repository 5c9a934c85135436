package vk

/*
#cgo noescape beginRendering
#cgo nocallback beginRendering
#cgo noescape push
#cgo nocallback push
#cgo noescape beginLabel
#cgo nocallback beginLabel
#include "vk.h"
#define CB AS(CommandBuffer, c)

static void beginRendering(u64 c, u32 width, u32 height, const u64 *views, u32 count, u64 depthView, u32 load, u32 clear) {
	VkRenderingAttachmentInfo colour[count + 1], depth = {TYPE(RENDERING_ATTACHMENT_INFO), .imageView = AS(ImageView, depthView),
		.imageLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, .loadOp = load ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
		.storeOp = VK_ATTACHMENT_STORE_OP_STORE};
	for (u32 i = 0; i < count; i++)
		colour[i] = (VkRenderingAttachmentInfo){TYPE(RENDERING_ATTACHMENT_INFO), .imageView = AS(ImageView, views[i]),
			.imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, .loadOp = depth.loadOp, .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
	for (u32 i = 0; count && i < 4; i++) colour[0].clearValue.color.float32[i] = (clear >> 8 * i & 255) / 255.0f;
	VkRenderingInfo info = {TYPE(RENDERING_INFO), .renderArea = {{0, 0}, {width, height}}, .layerCount = 1,
		.colorAttachmentCount = count, .pColorAttachments = colour, .pDepthAttachment = depthView ? &depth : NULL};
	vk.CmdBeginRendering(CB, &info);
	vk.CmdSetViewport(CB, 0, 1, &(VkViewport){0, 0, width, height, 0, 1});
	vk.CmdSetScissor(CB, 0, 1, &info.renderArea);
}

static void clearDepth(u64 c, int32_t x, int32_t y, u32 width, u32 height) {
	vk.CmdClearAttachments(CB, 1, &(VkClearAttachment){VK_IMAGE_ASPECT_DEPTH_BIT}, 1, &(VkClearRect){{{x, y}, {width, height}}, 0, 1});
}

static void endRendering(u64 c) { vk.CmdEndRendering(CB); }
static void bindPipeline(u64 c, u32 compute, u64 p) { vk.CmdBindPipeline(CB, compute, AS(Pipeline, p)); }
static void bindSet(u64 c, u32 compute, u64 layout, u32 index, u64 set) {
	vk.CmdBindDescriptorSets(CB, compute, AS(PipelineLayout, layout), index, 1, OUT(DescriptorSet, &set), 0, NULL);
}
static void bindVertices(u64 c, u32 stream, u64 b, u64 offset) { vk.CmdBindVertexBuffers(CB, stream, 1, OUT(Buffer, &b), &offset); }
static void bindIndices(u64 c, u64 b, u64 offset) { vk.CmdBindIndexBuffer(CB, AS(Buffer, b), offset, VK_INDEX_TYPE_UINT16); }
static void push(u64 c, u64 layout, u32 stages, const char *data, u32 size) { vk.CmdPushConstants(CB, AS(PipelineLayout, layout), stages, 0, size, data); }
static void draw(u64 c, u32 n, u32 instances, u32 from, u32 instance) { vk.CmdDraw(CB, n, instances, from, instance); }
static void drawIndexed(u64 c, u32 n, u32 instances, u32 from, int32_t vertex, u32 instance) { vk.CmdDrawIndexed(CB, n, instances, from, vertex, instance); }
static void drawIndirect(u64 c, u64 b, u64 offset, u32 n) { vk.CmdDrawIndexedIndirect(CB, AS(Buffer, b), offset, n, sizeof(VkDrawIndexedIndirectCommand)); }
static void dispatch(u64 c, u32 x, u32 y, u32 z) { vk.CmdDispatch(CB, x, y, z); }
static void dispatchIndirect(u64 c, u64 b, u64 offset) { vk.CmdDispatchIndirect(CB, AS(Buffer, b), offset); }

static void beginLabel(u64 c, _GoString_ name) {
	TERMINATED(text, name);
	vk.CmdBeginDebugUtilsLabelEXT(CB, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = text});
}
static void endLabel(u64 c) { vk.CmdEndDebugUtilsLabelEXT(CB); }

static void resetQueries(u64 c, u64 pool, u32 from, u32 n) { vk.CmdResetQueryPool(CB, AS(QueryPool, pool), from, n); }
static void timestamp(u64 c, u64 pool, u32 i) { vk.CmdWriteTimestamp2(CB, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, AS(QueryPool, pool), i); }
static void beginQuery(u64 c, u64 pool, u32 i) { vk.CmdBeginQuery(CB, AS(QueryPool, pool), i, 0); }
static void endQuery(u64 c, u64 pool, u32 i) { vk.CmdEndQuery(CB, AS(QueryPool, pool), i); }
static void copyQueries(u64 c, u64 pool, u32 from, u32 n, u64 b) {
	vk.CmdCopyQueryPoolResults(CB, AS(QueryPool, pool), from, n, AS(Buffer, b), 8 * from, 8, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
}
*/
import "C"

// Commands is a command buffer.
type Commands struct {
	Pool   Object
	handle Handle
	debug  bool

	pending []Barrier
	// These count the calls of vkCmdPipelineBarrier2 since Begin, and those of them that cover all memory.
	Barriers, GlobalBarriers int
}

// BeginRendering starts drawing to all of some views, which are cleared unless load is set: the first to the
// bytes of rgba, from the lowest, and the rest to zero.
func (c *Commands) BeginRendering(width, height int, colour []Handle, depth Handle, load bool, rgba uint32) {
	C.beginRendering(c.afterBarriers(), C.u32(width), C.u32(height), (*C.u64)(first(colour)), C.u32(len(colour)), depth, flag(load), C.u32(rgba))
}

// ClearDepth sets a rectangle of the open pass's depth image to zero.
func (c *Commands) ClearDepth(x, y, width, height int) {
	C.clearDepth(c.handle, C.int32_t(x), C.int32_t(y), C.u32(width), C.u32(height))
}

// EndRendering is vkCmdEndRendering.
func (c *Commands) EndRendering() { C.endRendering(c.handle) }

// BindPipeline is vkCmdBindPipeline.
func (c *Commands) BindPipeline(compute bool, pipeline Object) {
	C.bindPipeline(c.handle, flag(compute), pipeline.Handle)
}

// BindSet is vkCmdBindDescriptorSets.
func (c *Commands) BindSet(compute bool, layout Object, index int, set Object) {
	C.bindSet(c.handle, flag(compute), layout.Handle, C.u32(index), set.Handle)
}

// BindVertices is vkCmdBindVertexBuffers.
func (c *Commands) BindVertices(stream int, buffer Object, offset int64) {
	C.bindVertices(c.handle, C.u32(stream), buffer.Handle, C.u64(offset))
}

// BindIndices binds 16-bit indices.
func (c *Commands) BindIndices(buffer Object, offset int64) {
	C.bindIndices(c.handle, buffer.Handle, C.u64(offset))
}

// Push is vkCmdPushConstants.
func (c *Commands) Push(layout Object, data []byte) {
	C.push(c.handle, layout.Handle, pushStages, (*C.char)(first(data)), C.u32(len(data)))
}

// Draw is vkCmdDraw.
func (c *Commands) Draw(vertices, instances, firstVertex, firstInstance int) {
	C.draw(c.handle, C.u32(vertices), C.u32(instances), C.u32(firstVertex), C.u32(firstInstance))
}

// DrawIndexed is vkCmdDrawIndexed.
func (c *Commands) DrawIndexed(indices, instances, firstIndex, vertexOffset, firstInstance int) {
	C.drawIndexed(c.handle, C.u32(indices), C.u32(instances), C.u32(firstIndex), C.int32_t(vertexOffset), C.u32(firstInstance))
}

// DrawIndirect is vkCmdDrawIndexedIndirect, for tightly packed commands.
func (c *Commands) DrawIndirect(commands Object, offset int64, count int) {
	C.drawIndirect(c.handle, commands.Handle, C.u64(offset), C.u32(count))
}

// Dispatch is vkCmdDispatch.
func (c *Commands) Dispatch(x, y, z int) { C.dispatch(c.afterBarriers(), C.u32(x), C.u32(y), C.u32(z)) }

// DispatchIndirect is vkCmdDispatchIndirect.
func (c *Commands) DispatchIndirect(arguments Object, offset int64) {
	C.dispatchIndirect(c.afterBarriers(), arguments.Handle, C.u64(offset))
}

// BeginLabel opens a label.
func (c *Commands) BeginLabel(name string) {
	if c.debug {
		C.beginLabel(c.handle, name)
	}
}

// EndLabel closes one.
func (c *Commands) EndLabel() {
	if c.debug {
		C.endLabel(c.handle)
	}
}

// ResetQueries is vkCmdResetQueryPool.
func (c *Commands) ResetQueries(pool Object, from, count int) {
	C.resetQueries(c.handle, pool.Handle, C.u32(from), C.u32(count))
}

// Timestamp notes when all earlier commands have finished.
func (c *Commands) Timestamp(pool Object, index int) {
	C.timestamp(c.handle, pool.Handle, C.u32(index))
}

// BeginQuery is vkCmdBeginQuery.
func (c *Commands) BeginQuery(pool Object, index int) {
	C.beginQuery(c.handle, pool.Handle, C.u32(index))
}

// EndQuery is vkCmdEndQuery.
func (c *Commands) EndQuery(pool Object, index int) { C.endQuery(c.handle, pool.Handle, C.u32(index)) }

// CopyQueries copies each result to the 64-bit word of the same index in a buffer.
func (c *Commands) CopyQueries(pool Object, from, count int, buffer Object) {
	C.copyQueries(c.handle, pool.Handle, C.u32(from), C.u32(count), buffer.Handle)
}
