// The loader's entry points, found at run time, so that a machine without Vulkan can still start the program.
#pragma once
#define VK_NO_PROTOTYPES
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#define CORE_CALLS(X) \
    X(GetInstanceProcAddr) X(CreateInstance) X(DestroyInstance) X(EnumerateInstanceExtensionProperties) \
    X(EnumerateInstanceLayerProperties) X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties) \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceFormatProperties) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceMemoryProperties2) X(CreateDevice) X(DestroyDevice) \
    X(GetDeviceQueue) X(DeviceWaitIdle) X(AllocateMemory) X(FreeMemory) X(MapMemory) X(InvalidateMappedMemoryRanges) \
    X(FlushMappedMemoryRanges) \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) X(CreateImage) X(DestroyImage) \
    X(GetImageMemoryRequirements) X(BindImageMemory) X(CreateImageView) X(DestroyImageView) X(CreateSampler) \
    X(DestroySampler) X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreateDescriptorPool) \
    X(DestroyDescriptorPool) X(AllocateDescriptorSets) X(FreeDescriptorSets) X(UpdateDescriptorSets) \
    X(CreateShaderModule) X(DestroyShaderModule) X(CreatePipelineLayout) X(DestroyPipelineLayout) \
    X(CreateGraphicsPipelines) X(CreateComputePipelines) X(DestroyPipeline) X(CreatePipelineCache) \
    X(GetPipelineCacheData) X(DestroyPipelineCache) X(CreateSemaphore) X(DestroySemaphore) X(WaitSemaphores) \
    X(GetSemaphoreCounterValue) X(QueueSubmit2) X(CreateCommandPool) X(DestroyCommandPool) X(ResetCommandPool) \
    X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) X(CreateQueryPool) X(DestroyQueryPool) \
    X(CmdBeginQuery) X(CmdEndQuery) \
    X(CmdResetQueryPool) X(CmdWriteTimestamp2) X(CmdCopyQueryPoolResults) X(CmdPipelineBarrier2) X(CmdBeginRendering) \
    X(CmdEndRendering) X(CmdSetViewport) X(CmdSetScissor) X(CmdBindPipeline) X(CmdBindDescriptorSets) \
    X(CmdBindVertexBuffers) X(CmdBindIndexBuffer) X(CmdPushConstants) X(CmdDraw) X(CmdDrawIndexed) X(CmdDispatch) X(CmdDispatchIndirect) \
    X(CmdDrawIndexedIndirect) X(CmdClearAttachments) X(CreateBufferView) X(DestroyBufferView) \
    X(CmdFillBuffer) X(CmdUpdateBuffer) X(CmdCopyBuffer) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CmdCopyImage) X(CmdBlitImage) \
    X(CmdClearColorImage) X(DestroySurfaceKHR) X(GetPhysicalDeviceSurfaceSupportKHR) \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR) X(GetPhysicalDeviceSurfaceFormatsKHR) \
    X(GetPhysicalDeviceSurfacePresentModesKHR) X(CreateSwapchainKHR) X(DestroySwapchainKHR) X(GetSwapchainImagesKHR) \
    X(AcquireNextImageKHR) X(QueuePresentKHR)

// The loader does not export these; they come from an instance.
#define DEBUG_CALLS(X) X(SetDebugUtilsObjectNameEXT) X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT)

#define DECLARE_CALL(name) PFN_vk##name name;
struct Calls { CORE_CALLS(DECLARE_CALL) DEBUG_CALLS(DECLARE_CALL) };
extern struct Calls farfieldVulkan;
#define vk farfieldVulkan

// Every handle crosses to Go as an integer, which the garbage collector leaves alone.
typedef uint64_t u64;
typedef uint32_t u32;
#define AS(Type, handle) ((Vk##Type)(uintptr_t)(handle))
#define OUT(Type, pointer) ((Vk##Type *)(pointer))
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
_Static_assert(sizeof(void *) == sizeof(u64), "handles are passed as 64-bit integers");

// Shared libraries. With loaded set, finds one only if it is already in the process.
void *farfieldLibrary(const char *name, int loaded);
void *farfieldSymbol(void *library, const char *name);

// Copies a Go string into a terminated one, cutting it to fit.
#define TERMINATED(name, text) \
    char name[128] = {0}; \
    if (_GoStringLen(text)) memcpy(name, _GoStringPtr(text), _GoStringLen(text) < 127 ? _GoStringLen(text) : 127)
