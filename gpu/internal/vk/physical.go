package vk

/*
#cgo noescape memoryProperties
#cgo nocallback memoryProperties
#include "vk.h"

static void listDevices(u64 in, u32 *n, u64 *p) {
	if (vk.EnumeratePhysicalDevices(AS(Instance, in), n, OUT(PhysicalDevice, p)) < 0) *n = 0;
}
static void listDeviceExtensions(u64 gpu, u32 *n, VkExtensionProperties *p) {
	vk.EnumerateDeviceExtensionProperties(AS(PhysicalDevice, gpu), NULL, n, p);
}
static void listFamilies(u64 gpu, u32 *n, VkQueueFamilyProperties *p) {
	vk.GetPhysicalDeviceQueueFamilyProperties(AS(PhysicalDevice, gpu), n, p);
}

static void describe(u64 handle, VkPhysicalDeviceProperties *p, VkPhysicalDeviceDriverProperties *driver) {
	VkPhysicalDevice gpu = AS(PhysicalDevice, handle);
	vk.GetPhysicalDeviceProperties(gpu, p);
	driver->sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES;
	VkPhysicalDeviceProperties2 all = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = driver};
	if (p->apiVersion >= VK_API_VERSION_1_2) vk.GetPhysicalDeviceProperties2(gpu, &all);
}

// A driver older than 1.3 leaves this struct alone.
static u32 answersFor13(u64 gpu) {
	VkPhysicalDeviceVulkan13Features v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)};
	vk.GetPhysicalDeviceFeatures2(AS(PhysicalDevice, gpu), &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &v13});
	return v13.dynamicRendering && v13.synchronization2;
}

static float timestampPeriod(u64 gpu) {
	VkPhysicalDeviceProperties p;
	vk.GetPhysicalDeviceProperties(AS(PhysicalDevice, gpu), &p);
	return p.limits.timestampPeriod;
}

static void memoryProperties(u64 gpu, VkPhysicalDeviceMemoryProperties *p, u32 heap, u64 *usageAndBudget) {
	VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {TYPE(PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT)};
	VkPhysicalDeviceMemoryProperties2 all = {TYPE(PHYSICAL_DEVICE_MEMORY_PROPERTIES_2), .pNext = usageAndBudget ? &budget : NULL};
	vk.GetPhysicalDeviceMemoryProperties2(AS(PhysicalDevice, gpu), &all);
	if (p) *p = all.memoryProperties;
	if (usageAndBudget) usageAndBudget[0] = budget.heapUsage[heap], usageAndBudget[1] = budget.heapBudget[heap];
}
*/
import "C"

import (
	"slices"
	"strings"

	"github.com/farfield/farfield/internal/devicemask"
)

// A Physical describes a device that could be opened.
type Physical struct {
	Handle       Handle
	Name, Driver string
	Type         int // VkPhysicalDeviceType
	Major, Minor int // of Vulkan
	CacheID      [16]byte
	Extensions   []string
	Families     []Family
	MemoryTypes  []MemoryType

	Lacks           string // something that the engine needs; empty if it has all
	Wireframe       bool
	Statistics      bool // it has pipeline statistics queries
	IndexesTextures bool // a shader may choose from an array of them by a number that is the same for a whole draw

	MaxImageSide, MaxLayers int
	MaxStorageBytes         int64
	MaxTextures             int     // that a pipeline may bind
	TickNanoseconds         float64 // of a timestamp, as last read
}

// A Family is a family of queues.
type Family struct {
	Graphics, Compute bool
	Transfer          bool // and nothing else: a copy engine
	TimestampBits     int
	GranularityRows   int // image copies start on multiples of this many rows of blocks; 0 means whole mips
}

// A MemoryType is one kind of memory, and the heap that it comes from.
type MemoryType struct {
	Local, Visible, Coherent, Cached bool
	Special                          bool // lazily allocated, protected or a vendor's own
	Heap                             int
	HeapBytes                        int64
}

// Physicals describes every device.
func (in *Instance) Physicals() []Physical {
	var all []Physical
	for _, handle := range list(func(n *C.u32, p *Handle) { C.listDevices(in.Handle, n, p) }) {
		all = append(all, describe(handle))
	}
	return all
}

func describe(handle Handle) Physical {
	var (
		p      C.VkPhysicalDeviceProperties
		driver C.VkPhysicalDeviceDriverProperties
		memory C.VkPhysicalDeviceMemoryProperties
	)
	C.describe(handle, &p, &driver)
	C.memoryProperties(handle, &memory, 0, nil)
	d := Physical{
		Handle: handle, Name: C.GoString(&p.deviceName[0]), Type: int(p.deviceType),
		Driver: strings.TrimSpace(C.GoString(&driver.driverName[0]) + " " + C.GoString(&driver.driverInfo[0])),
		Major:  int(p.apiVersion >> 22 & 127), Minor: int(p.apiVersion >> 12 & 1023),
		Extensions: extensionNames(list(func(n *C.u32, e *C.VkExtensionProperties) { C.listDeviceExtensions(handle, n, e) })),

		MaxImageSide:    int(min(p.limits.maxImageDimension2D, p.limits.maxFramebufferWidth, p.limits.maxFramebufferHeight)),
		MaxLayers:       int(p.limits.maxImageArrayLayers),
		MaxStorageBytes: min(int64(p.limits.maxStorageBufferRange), 16*int64(p.limits.maxTexelBufferElements)),
		MaxTextures: int(min(p.limits.maxPerStageDescriptorSamplers, p.limits.maxPerStageDescriptorSampledImages,
			p.limits.maxDescriptorSetSamplers, p.limits.maxDescriptorSetSampledImages, p.limits.maxPerStageResources, 1<<20)),
		TickNanoseconds: float64(p.limits.timestampPeriod),
	}
	d.Extensions = slices.DeleteFunc(d.Extensions, func(name string) bool { return slices.Contains(devicemask.Hidden, name) })
	// RenderDoc passes a 1.3 driver off as 1.2 if it could not replay buffer addresses there. The engine uses none.
	if d.Major == 1 && d.Minor == 2 && FindRenderDoc() != nil && C.answersFor13(handle) != 0 {
		d.Minor = 3
	}
	if d.Major > 1 || d.Minor >= 3 {
		d.checkFeatures()
	}
	for i, b := range p.pipelineCacheUUID {
		d.CacheID[i] = byte(b)
	}
	for _, f := range list(func(n *C.u32, f *C.VkQueueFamilyProperties) { C.listFamilies(handle, n, f) }) {
		d.Families = append(d.Families, Family{
			Graphics: f.queueFlags&C.VK_QUEUE_GRAPHICS_BIT != 0, Compute: f.queueFlags&C.VK_QUEUE_COMPUTE_BIT != 0,
			Transfer:      f.queueFlags&^(C.VK_QUEUE_SPARSE_BINDING_BIT|C.VK_QUEUE_PROTECTED_BIT) == C.VK_QUEUE_TRANSFER_BIT,
			TimestampBits: int(f.timestampValidBits), GranularityRows: int(f.minImageTransferGranularity.height),
		})
	}
	for _, t := range memory.memoryTypes[:memory.memoryTypeCount] {
		d.MemoryTypes = append(d.MemoryTypes, MemoryType{
			Local:    t.propertyFlags&C.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT != 0,
			Visible:  t.propertyFlags&C.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT != 0,
			Coherent: t.propertyFlags&C.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT != 0,
			Cached:   t.propertyFlags&C.VK_MEMORY_PROPERTY_HOST_CACHED_BIT != 0,
			Special:  t.propertyFlags >= C.VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT,
			Heap:     int(t.heapIndex), HeapBytes: int64(memory.memoryHeaps[t.heapIndex].size),
		})
	}
	return d
}

// UpdateTick reads TickNanoseconds again. On a Mac with an AMD or Intel GPU it changes with the load, and MoltenVK
// estimates it from the time between these calls.
func (p *Physical) UpdateTick() { p.TickNanoseconds = float64(C.timestampPeriod(p.Handle)) }

// HeapBudget asks VK_EXT_memory_budget how much of a heap the process uses, and how much it may.
func (p *Physical) HeapBudget(heap int) (usage, budget int64) {
	var both [2]C.u64
	C.memoryProperties(p.Handle, nil, C.u32(heap), &both[0])
	return int64(both[0]), int64(both[1])
}
