package vk

/*
#include "vk.h"

static u64 deviceQueue(u64 d, u32 family) {
	u64 queue;
	vk.GetDeviceQueue(AS(Device, d), family, 0, OUT(Queue, &queue));
	return queue;
}

static VkResult waitIdle(u64 d) { return vk.DeviceWaitIdle(AS(Device, d)); }

static void nameObject(u64 d, u32 kind, u64 handle, _GoString_ name) {
	TERMINATED(text, name);
	VkDebugUtilsObjectNameInfoEXT info = {TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), .objectType = kind, .objectHandle = handle, .pObjectName = text};
	vk.SetDebugUtilsObjectNameEXT(AS(Device, d), &info);
}

static void destroyObject(u64 device, u32 kind, u64 handle) {
	VkDevice d = AS(Device, device);
#define DESTROY(KIND, Type) case VK_OBJECT_TYPE_##KIND: vk.Destroy##Type(d, AS(Type, handle), NULL); break;
	switch (kind) {
	DESTROY(BUFFER, Buffer) DESTROY(IMAGE, Image) DESTROY(IMAGE_VIEW, ImageView) DESTROY(SAMPLER, Sampler)
	DESTROY(DESCRIPTOR_SET_LAYOUT, DescriptorSetLayout) DESTROY(DESCRIPTOR_POOL, DescriptorPool)
	DESTROY(SHADER_MODULE, ShaderModule) DESTROY(PIPELINE_LAYOUT, PipelineLayout) DESTROY(PIPELINE, Pipeline)
	DESTROY(PIPELINE_CACHE, PipelineCache) DESTROY(SEMAPHORE, Semaphore) DESTROY(COMMAND_POOL, CommandPool)
	DESTROY(QUERY_POOL, QueryPool) DESTROY(SWAPCHAIN_KHR, SwapchainKHR) DESTROY(BUFFER_VIEW, BufferView)
	case VK_OBJECT_TYPE_DEVICE_MEMORY: vk.FreeMemory(d, AS(DeviceMemory, handle), NULL); break;
	case VK_OBJECT_TYPE_DEVICE: vk.DestroyDevice(d, NULL); break;
	}
}
*/
import "C"

import (
	"sync"
	"sync/atomic"
)

// An Object is a handle that knows its type, and so can be named and destroyed.
type Object struct {
	kind   C.VkObjectType
	Handle Handle
}

// IsImage reports whether the object is a VkImage.
func (o Object) IsImage() bool { return o.kind == C.VK_OBJECT_TYPE_IMAGE }

// A Device is an open device. Whatever it creates takes a name, for tools and validation messages.
type Device struct {
	handle   Handle
	debug    bool
	families [2]C.u32     // graphics and transfer; may be equal
	Objects  atomic.Int64 // created, and not yet destroyed
}

// created finishes every creation: it checks the result and names the object.
func (d *Device) created(call string, result C.VkResult, kind C.VkObjectType, handle Handle, name string) (Object, error) {
	if err := check(call, result); err != nil {
		return Object{}, err
	}
	o := Object{kind, handle}
	d.setName(o, name)
	d.Objects.Add(1)
	return o, nil
}

// setName names an object for debuggers.
func (d *Device) setName(o Object, name string) {
	if d.debug {
		C.nameObject(d.handle, C.u32(o.kind), o.Handle, name)
	}
}

// Destroy destroys objects in order, skipping those that are zero.
func (d *Device) Destroy(objects ...Object) {
	for _, o := range objects {
		if o.Handle != 0 {
			C.destroyObject(d.handle, C.u32(o.kind), o.Handle)
			d.Objects.Add(-1)
		}
	}
}

// DestroyAside destroys an object on a goroutine of a group. It stops counting among the Objects at once.
func (d *Device) DestroyAside(o Object, group *sync.WaitGroup) {
	d.Objects.Add(-1)
	group.Go(func() { C.destroyObject(d.handle, C.u32(o.kind), o.Handle) })
}

// Close destroys the device.
func (d *Device) Close() { d.Destroy(Object{C.VK_OBJECT_TYPE_DEVICE, d.handle}) }

// Queue returns a family's queue.
func (d *Device) Queue(family int, name string) Handle {
	queue := C.deviceQueue(d.handle, C.u32(family))
	d.setName(Object{C.VK_OBJECT_TYPE_QUEUE, queue}, name)
	return queue
}

// WaitIdle waits for every queue, presentation included.
func (d *Device) WaitIdle() error { return check("vkDeviceWaitIdle", C.waitIdle(d.handle)) }
