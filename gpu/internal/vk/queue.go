package vk

/*
#cgo noescape semaphoreValue
#cgo nocallback semaphoreValue
#cgo noescape submit
#cgo nocallback submit
#include "vk.h"

static VkResult createSemaphore(u64 d, u32 timeline, u64 *out) {
	VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO), .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
	VkSemaphoreCreateInfo info = {TYPE(SEMAPHORE_CREATE_INFO), .pNext = timeline ? &type : NULL};
	return vk.CreateSemaphore(AS(Device, d), &info, NULL, OUT(Semaphore, out));
}

static VkResult semaphoreValue(u64 d, u64 s, u64 *out) { return vk.GetSemaphoreCounterValue(AS(Device, d), AS(Semaphore, s), out); }

static VkResult waitSemaphore(u64 d, u64 s, u64 value) {
	VkSemaphoreWaitInfo info = {TYPE(SEMAPHORE_WAIT_INFO), .semaphoreCount = 1, .pSemaphores = OUT(Semaphore, &s), .pValues = &value};
	return vk.WaitSemaphores(AS(Device, d), &info, UINT64_MAX);
}

static VkResult createCommands(u64 d, u32 family, u64 *pool, u64 *commands) {
	VkCommandPoolCreateInfo info = {TYPE(COMMAND_POOL_CREATE_INFO), .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, .queueFamilyIndex = family};
	VkResult result = vk.CreateCommandPool(AS(Device, d), &info, NULL, OUT(CommandPool, pool));
	if (result) return result;
	VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = AS(CommandPool, *pool), .commandBufferCount = 1};
	result = vk.AllocateCommandBuffers(AS(Device, d), &one, OUT(CommandBuffer, commands));
	if (result) vk.DestroyCommandPool(AS(Device, d), AS(CommandPool, *pool), NULL);
	return result;
}

static VkResult beginCommands(u64 d, u64 pool, u64 commands) {
	VkCommandBufferBeginInfo info = {TYPE(COMMAND_BUFFER_BEGIN_INFO), .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
	VkResult result = vk.ResetCommandPool(AS(Device, d), AS(CommandPool, pool), 0);
	return result ? result : vk.BeginCommandBuffer(AS(CommandBuffer, commands), &info);
}

typedef struct { u64 semaphore, value, stages; } SemaphoreOp;

static u32 expand(VkSemaphoreSubmitInfo *to, const SemaphoreOp *from, u32 count) {
	u32 n = 0;
	for (const SemaphoreOp *p = from; p < from + count; p++)
		if (p->semaphore)
			to[n++] = (VkSemaphoreSubmitInfo){TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = AS(Semaphore, p->semaphore), .value = p->value, .stageMask = p->stages};
	return n;
}

static VkResult submit(u64 queue, u64 commands, const SemaphoreOp *waits, u32 waitCount, const SemaphoreOp *signals, u32 signalCount) {
	VkSemaphoreSubmitInfo before[waitCount + 1], after[signalCount + 1];
	VkCommandBufferSubmitInfo buffer = {TYPE(COMMAND_BUFFER_SUBMIT_INFO), .commandBuffer = AS(CommandBuffer, commands)};
	VkSubmitInfo2 info = {TYPE(SUBMIT_INFO_2), .commandBufferInfoCount = 1, .pCommandBufferInfos = &buffer,
		.waitSemaphoreInfoCount = expand(before, waits, waitCount), .pWaitSemaphoreInfos = before,
		.signalSemaphoreInfoCount = expand(after, signals, signalCount), .pSignalSemaphoreInfos = after};
	VkResult result = vk.EndCommandBuffer(buffer.commandBuffer);
	return result ? result : vk.QueueSubmit2(AS(Queue, queue), 1, &info, VK_NULL_HANDLE);
}

static VkResult createQueries(u64 d, u32 type, u32 count, u64 *out) {
	VkQueryPoolCreateInfo info = {TYPE(QUERY_POOL_CREATE_INFO), .queryType = type, .queryCount = count,
		.pipelineStatistics = type == VK_QUERY_TYPE_TIMESTAMP ? 0 : VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT};
	return vk.CreateQueryPool(AS(Device, d), &info, NULL, OUT(QueryPool, out));
}
*/
import "C"

// A SemaphoreOp is a semaphore to wait for or to signal. One whose Semaphore is zero is skipped.
type SemaphoreOp struct {
	Semaphore     Handle
	Value, Stages uint64
}

// NewSemaphore creates a timeline or binary semaphore.
func (d *Device) NewSemaphore(name string, timeline bool) (Object, error) {
	var out Handle
	result := C.createSemaphore(d.handle, flag(timeline), &out)
	return d.created("vkCreateSemaphore", result, C.VK_OBJECT_TYPE_SEMAPHORE, out, name)
}

// Value polls a timeline.
func (d *Device) Value(timeline Object) (uint64, error) {
	var value C.u64
	result := C.semaphoreValue(d.handle, timeline.Handle, &value)
	return uint64(value), check("vkGetSemaphoreCounterValue", result)
}

// Wait blocks until a timeline reaches a value.
func (d *Device) Wait(timeline Object, value uint64) error {
	return check("vkWaitSemaphores", C.waitSemaphore(d.handle, timeline.Handle, C.u64(value)))
}

// NewCommands creates a command buffer with a pool of its own.
func (d *Device) NewCommands(name string, family int) (Commands, error) {
	var pool, buffer Handle
	result := C.createCommands(d.handle, C.u32(family), &pool, &buffer)
	o, err := d.created("vkCreateCommandPool", result, C.VK_OBJECT_TYPE_COMMAND_POOL, pool, name)
	if err == nil {
		d.setName(Object{C.VK_OBJECT_TYPE_COMMAND_BUFFER, buffer}, name)
	}
	return Commands{Pool: o, handle: buffer, debug: d.debug}, err
}

// Begin empties a command buffer and starts recording.
func (d *Device) Begin(c *Commands) error {
	c.pending, c.Barriers, c.GlobalBarriers = c.pending[:0], 0, 0
	return check("vkBeginCommandBuffer", C.beginCommands(d.handle, c.Pool.Handle, c.handle))
}

// Submit ends recording and submits.
func (c *Commands) Submit(queue Handle, waits, signals []SemaphoreOp) error {
	return check("vkQueueSubmit2", C.submit(queue, c.afterBarriers(), (*C.SemaphoreOp)(first(waits)), C.u32(len(waits)), (*C.SemaphoreOp)(first(signals)), C.u32(len(signals))))
}

// The types of query.
const (
	QueryTimestamp = C.VK_QUERY_TYPE_TIMESTAMP
	QueryFragments = C.VK_QUERY_TYPE_PIPELINE_STATISTICS // counts the calls of fragment shaders
)

// NewQueries creates a pool of queries of one type.
func (d *Device) NewQueries(name string, queryType uint32, count int) (Object, error) {
	var out Handle
	result := C.createQueries(d.handle, C.u32(queryType), C.u32(count), &out)
	return d.created("vkCreateQueryPool", result, C.VK_OBJECT_TYPE_QUERY_POOL, out, name)
}
