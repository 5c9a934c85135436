package vk

/*
#include "vk.h"

static VkResult createDevice(u64 gpu, u32 graphics, u32 transfer, const char **extensions, u32 count, u32 wireframe, u64 *out) {
	float priority = 1;
	VkDeviceQueueCreateInfo queues[] = {
		{TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = graphics, .queueCount = 1, .pQueuePriorities = &priority},
		{TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = transfer, .queueCount = 1, .pQueuePriorities = &priority},
	};
	// Every 1.3 device has these. The last three are what a compiler that targets 1.3 may emit.
	VkPhysicalDeviceVulkan13Features v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), .synchronization2 = 1,
		.dynamicRendering = 1, .maintenance4 = 1, .shaderDemoteToHelperInvocation = 1, .shaderTerminateInvocation = 1};
	VkPhysicalDeviceVulkan11Features v11 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), .pNext = &v13, .shaderDrawParameters = 1};
	VkPhysicalDeviceVulkan12Features v12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .pNext = &v11, .timelineSemaphore = 1,
		.drawIndirectCount = 1};
	VkPhysicalDeviceFeatures features = {.textureCompressionBC = 1, .independentBlend = 1, .fillModeNonSolid = wireframe,
		.multiDrawIndirect = 1, .drawIndirectFirstInstance = 1};
	VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), .pNext = &v12, .pEnabledFeatures = &features,
		.queueCreateInfoCount = graphics == transfer ? 1 : 2, .pQueueCreateInfos = queues,
		.enabledExtensionCount = count, .ppEnabledExtensionNames = extensions};
	return vk.CreateDevice(AS(PhysicalDevice, gpu), &info, NULL, OUT(Device, out));
}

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
	DESTROY(QUERY_POOL, QueryPool) DESTROY(SWAPCHAIN_KHR, SwapchainKHR)
	case VK_OBJECT_TYPE_DEVICE_MEMORY: vk.FreeMemory(d, AS(DeviceMemory, handle), NULL); break;
	case VK_OBJECT_TYPE_DEVICE: vk.DestroyDevice(d, NULL); break;
	}
}
*/
import "C"

import "unsafe"

// A Kind is a type of object.
type Kind uint32

// The kinds in use.
const (
	KindDevice         Kind = C.VK_OBJECT_TYPE_DEVICE
	KindQueue          Kind = C.VK_OBJECT_TYPE_QUEUE
	KindMemory         Kind = C.VK_OBJECT_TYPE_DEVICE_MEMORY
	KindBuffer         Kind = C.VK_OBJECT_TYPE_BUFFER
	KindImage          Kind = C.VK_OBJECT_TYPE_IMAGE
	KindView           Kind = C.VK_OBJECT_TYPE_IMAGE_VIEW
	KindSampler        Kind = C.VK_OBJECT_TYPE_SAMPLER
	KindSetLayout      Kind = C.VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT
	KindSetPool        Kind = C.VK_OBJECT_TYPE_DESCRIPTOR_POOL
	KindSet            Kind = C.VK_OBJECT_TYPE_DESCRIPTOR_SET
	KindShader         Kind = C.VK_OBJECT_TYPE_SHADER_MODULE
	KindPipelineLayout Kind = C.VK_OBJECT_TYPE_PIPELINE_LAYOUT
	KindPipeline       Kind = C.VK_OBJECT_TYPE_PIPELINE
	KindPipelineCache  Kind = C.VK_OBJECT_TYPE_PIPELINE_CACHE
	KindSemaphore      Kind = C.VK_OBJECT_TYPE_SEMAPHORE
	KindCommandPool    Kind = C.VK_OBJECT_TYPE_COMMAND_POOL
	KindCommands       Kind = C.VK_OBJECT_TYPE_COMMAND_BUFFER
	KindQueryPool      Kind = C.VK_OBJECT_TYPE_QUERY_POOL
	KindSwapchain      Kind = C.VK_OBJECT_TYPE_SWAPCHAIN_KHR
)

// An Object is a handle that knows its kind, and so can be named and destroyed.
type Object struct {
	Kind   Kind
	Handle Handle
}

// A Device is an open device. Whatever it creates takes a name, for tools and validation messages.
type Device struct {
	handle   Handle
	debug    bool
	families [2]C.u32 // graphics and transfer; may be equal
}

// NewDevice opens a device with one queue in each of two families, which may be the same.
func (in *Instance) NewDevice(p *Physical, graphics, transfer int, extensions []string) (*Device, error) {
	names, free := cStrings(extensions)
	defer free()
	d := &Device{debug: in.Debug, families: [2]C.u32{C.u32(graphics), C.u32(transfer)}}
	result := C.createDevice(p.Handle, d.families[0], d.families[1], unsafe.SliceData(names), C.u32(len(names)), flag(p.Wireframe), &d.handle)
	if _, err := d.created("vkCreateDevice", result, KindDevice, d.handle, p.Name); err != nil {
		return nil, err
	}
	return d, nil
}

// created finishes every creation: it checks the result and names the object.
func (d *Device) created(call string, result C.VkResult, kind Kind, handle Handle, name string) (Object, error) {
	if err := check(call, result); err != nil {
		return Object{}, err
	}
	o := Object{kind, handle}
	d.Name(o, name)
	return o, nil
}

// Name names an object.
func (d *Device) Name(o Object, name string) {
	if d.debug {
		C.nameObject(d.handle, C.u32(o.Kind), o.Handle, name)
	}
}

// Destroy destroys objects in order, passing over those that are zero.
func (d *Device) Destroy(objects ...Object) {
	for _, o := range objects {
		if o.Handle != 0 {
			C.destroyObject(d.handle, C.u32(o.Kind), o.Handle)
		}
	}
}

// Close destroys the device.
func (d *Device) Close() { d.Destroy(Object{KindDevice, d.handle}) }

// Queue returns a family's queue.
func (d *Device) Queue(family int, name string) Handle {
	queue := C.deviceQueue(d.handle, C.u32(family))
	d.Name(Object{KindQueue, queue}, name)
	return queue
}

// WaitIdle waits for every queue, presentation included.
func (d *Device) WaitIdle() error { return check("vkDeviceWaitIdle", C.waitIdle(d.handle)) }
