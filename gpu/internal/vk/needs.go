package vk

/*
#include "vk.h"

// VkPhysicalDevicePortabilitySubsetFeaturesKHR, which only the provisional header declares.
typedef struct { VkStructureType sType; void *pNext; VkBool32 before[6], mutableComparisonSamplers, after[8]; } Portability;
enum { PORTABILITY_TYPE = 1000163000 };

// The features that a device must have. No others are enabled but the optional ones, so validation reports any other use.
// The last three are what a compiler that targets Vulkan 1.3 may emit.
#define REQUIRED(X) \
	X(core.features, textureCompressionBC) X(core.features, independentBlend) X(core.features, fragmentStoresAndAtomics) \
	X(core.features, multiDrawIndirect) X(core.features, drawIndirectFirstInstance) X(core.features, shaderClipDistance) \
	X(v12, timelineSemaphore) X(portability, mutableComparisonSamplers) \
	X(v13, synchronization2) X(v13, dynamicRendering) \
	X(v13, maintenance4) X(v13, shaderDemoteToHelperInvocation) X(v13, shaderTerminateInvocation)

// Every index from a file is checked on the CPU. Robust access makes one that slipped through a wrong pixel, not a lost device.
#define OPTIONAL(X) X(core.features, fillModeNonSolid) X(core.features, robustBufferAccess) X(core.features, shaderSampledImageArrayDynamicIndexing) \
	X(core.features, pipelineStatisticsQuery)

typedef struct {
	VkPhysicalDeviceFeatures2 core;
	VkPhysicalDeviceVulkan12Features v12;
	VkPhysicalDeviceVulkan13Features v13;
	Portability portability;
} Features;

// clearFeatures switches everything off, and links the structures.
static void clearFeatures(Features *f, u32 subset) {
	*f = (Features){
		.core = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &f->v12},
		.v12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .pNext = &f->v13},
		.v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), .pNext = subset ? &f->portability : NULL},
		.portability = {.sType = (VkStructureType)PORTABILITY_TYPE}};
}

// queryFeatures asks a device what it has. The names in hidden, each between spaces, count as missing.
static void queryFeatures(u64 gpu, u32 subset, const char *hidden, Features *f) {
	clearFeatures(f, subset);
	f->portability.mutableComparisonSamplers = !subset;
	vk.GetPhysicalDeviceFeatures2(AS(PhysicalDevice, gpu), &f->core);
#define HIDE(of, name) if (strstr(hidden, " " #name " ")) f->of.name = VK_FALSE;
	REQUIRED(HIDE) OPTIONAL(HIDE)
}

static u32 offers(u64 gpu, VkFormat format, VkFormatFeatureFlags features) {
	VkFormatProperties p;
	vk.GetPhysicalDeviceFormatProperties(AS(PhysicalDevice, gpu), format, &p);
	return (p.optimalTilingFeatures & features) == features;
}

// lacks names the first feature, limit or format that the engine needs and a device does not have.
static const char *lacks(u64 gpu, u32 subset, const char *hidden, u32 *wireframe, u32 *indexing, u32 *statistics) {
	Features has;
	VkPhysicalDeviceProperties p;
	queryFeatures(gpu, subset, hidden, &has);
	vk.GetPhysicalDeviceProperties(AS(PhysicalDevice, gpu), &p);
	*wireframe = has.core.features.fillModeNonSolid;
	*indexing = has.core.features.shaderSampledImageArrayDynamicIndexing;
	*statistics = has.core.features.pipelineStatisticsQuery;
#define CHECK(of, name) if (!has.of.name) return #name;
#define LIMIT(name, least) if (p.limits.name < least) return #name " of " #least;
	REQUIRED(CHECK)
	LIMIT(maxPerStageDescriptorStorageBuffers, 16) LIMIT(maxComputeWorkGroupInvocations, 256) LIMIT(maxComputeWorkGroupSize[0], 256)
	// Of the formats in use, only these may be missing.
	if (!offers(gpu, VK_FORMAT_D32_SFLOAT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)) return "a float depth buffer";
	if (!offers(gpu, VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT)) return "a colour buffer of packed floats";
	if (!offers(gpu, VK_FORMAT_R16_UNORM, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)) return "filtering of 16-bit textures";
	return NULL;
}

static u32 canBlitTo(u64 gpu, u32 format) { return offers(gpu, format, VK_FORMAT_FEATURE_BLIT_DST_BIT); }

static VkResult createDevice(u64 gpu, u32 graphics, u32 transfer, const char **extensions, u32 count, u32 subset,
		const char *hidden, u64 *out) {
	float priority = 1;
	VkDeviceQueueCreateInfo queues[] = {
		{TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = graphics, .queueCount = 1, .pQueuePriorities = &priority},
		{TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = transfer, .queueCount = 1, .pQueuePriorities = &priority},
	};
	Features has, enabled;
	queryFeatures(gpu, subset, hidden, &has);
	clearFeatures(&enabled, subset);
#define ENABLE(of, name) enabled.of.name = has.of.name;
	REQUIRED(ENABLE) OPTIONAL(ENABLE)
	VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), .pNext = enabled.core.pNext, .pEnabledFeatures = &enabled.core.features,
		.queueCreateInfoCount = graphics == transfer ? 1 : 2, .pQueueCreateInfos = queues,
		.enabledExtensionCount = count, .ppEnabledExtensionNames = extensions};
	return vk.CreateDevice(AS(PhysicalDevice, gpu), &info, NULL, OUT(Device, out));
}
*/
import "C"

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/farfield/farfield/internal/devicemask"
)

// subsetExtension marks a driver, such as MoltenVK, that leaves parts of Vulkan out. It must be enabled where it exists.
const subsetExtension = "VK_KHR_portability_subset"

func (p *Physical) subset() bool { return slices.Contains(p.Extensions, subsetExtension) }

// hiddenFeatures returns the names that a test has hidden, as queryFeatures takes them. The caller frees the string.
func hiddenFeatures() *C.char { return C.CString(" " + strings.Join(devicemask.Hidden, " ") + " ") }

// checkFeatures sets Lacks, Wireframe, IndexesTextures and Statistics, for a device with Vulkan 1.3.
func (p *Physical) checkFeatures() {
	hidden := hiddenFeatures()
	defer C.free(unsafe.Pointer(hidden))
	var wireframe, indexing, statistics C.u32
	p.Lacks = C.GoString(C.lacks(p.Handle, flag(p.subset()), hidden, &wireframe, &indexing, &statistics))
	p.Wireframe, p.IndexesTextures, p.Statistics = wireframe != 0, indexing != 0, statistics != 0
}

func (p *Physical) canBlitTo(format uint32) bool { return C.canBlitTo(p.Handle, C.u32(format)) != 0 }

// NewDevice opens a device with one queue in each of two families, which may be the same.
func (in *Instance) NewDevice(p *Physical, graphics, transfer int, extensions []string) (*Device, error) {
	if p.subset() {
		extensions = append(slices.Clip(extensions), subsetExtension)
	}
	names, free := cStrings(extensions)
	defer free()
	hidden := hiddenFeatures()
	defer C.free(unsafe.Pointer(hidden))
	d := &Device{debug: in.Debug, families: [2]C.u32{C.u32(graphics), C.u32(transfer)}}
	result := C.createDevice(p.Handle, d.families[0], d.families[1], unsafe.SliceData(names), C.u32(len(names)),
		flag(p.subset()), hidden, &d.handle)
	if _, err := d.created("vkCreateDevice", result, C.VK_OBJECT_TYPE_DEVICE, d.handle, p.Name); err != nil {
		return nil, err
	}
	return d, nil
}
