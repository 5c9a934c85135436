package vk

/*
#include "vk.h"

static VkResult createShader(u64 d, const void *code, size_t size, u64 *out) {
	void *aligned = malloc(size); // an embedded file may start at any address
	if (!aligned) return VK_ERROR_OUT_OF_HOST_MEMORY;
	VkShaderModuleCreateInfo info = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = size, .pCode = memcpy(aligned, code, size)};
	VkResult result = vk.CreateShaderModule(AS(Device, d), &info, NULL, OUT(ShaderModule, out));
	free(aligned);
	return result;
}

static VkResult createLayout(u64 d, const u64 *sets, u32 count, u32 stages, u32 pushBytes, u64 *out) {
	VkPushConstantRange push = {stages, 0, pushBytes};
	VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = count,
		.pSetLayouts = OUT(DescriptorSetLayout, sets), .pushConstantRangeCount = 1, .pPushConstantRanges = &push};
	return vk.CreatePipelineLayout(AS(Device, d), &info, NULL, OUT(PipelineLayout, out));
}

// Constant i is the i-th word.
#define SPECIALIZATION(name, words, count) \
	VkSpecializationMapEntry entries[count + 1]; \
	for (u32 i = 0; i < count; i++) entries[i] = (VkSpecializationMapEntry){i, 4 * i, 4}; \
	VkSpecializationInfo name = {count, entries, 4 * count, words}
#define STAGE(BIT, shader) {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_##BIT, \
	.module = AS(ShaderModule, shader), .pName = "main", .pSpecializationInfo = &special}

static VkResult createCompute(u64 d, u64 cache, u64 layout, u64 shader, const u32 *constants, u32 count, u64 *out) {
	SPECIALIZATION(special, constants, count);
	VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .stage = STAGE(COMPUTE_BIT, shader), .layout = AS(PipelineLayout, layout)};
	return vk.CreateComputePipelines(AS(Device, d), AS(PipelineCache, cache), 1, &info, NULL, OUT(Pipeline, out));
}

typedef struct { u32 format, mask, blend; } Target;
typedef struct {
	u64 cache, layout, vertex, fragment;
	u32 constants, streams, attributes, targets; // counts
	u32 depthFormat, depthTest, depthWrite, depthEqual, cull, wireframe;
} Graphics;

static VkResult createGraphics(u64 d, Graphics g, const u32 *constants, const void *streams, const void *attributes, const void *targets, u64 *out) {
	SPECIALIZATION(special, constants, g.constants);
	VkPipelineShaderStageCreateInfo stages[] = {STAGE(VERTEX_BIT, g.vertex), STAGE(FRAGMENT_BIT, g.fragment)};
	VkFormat formats[g.targets + 1];
	VkPipelineColorBlendAttachmentState blends[g.targets + 1];
	for (u32 i = 0; i < g.targets; i++) {
		const Target *t = (const Target *)targets + i;
		formats[i] = t->format;
		blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = t->mask, .blendEnable = t->blend,
			.srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA, .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
			.srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE, .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA};
	}
	VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
	VkGraphicsPipelineCreateInfo info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = 2, .pStages = stages,
		.layout = AS(PipelineLayout, g.layout),
		.pNext = &(VkPipelineRenderingCreateInfo){TYPE(PIPELINE_RENDERING_CREATE_INFO),
			.colorAttachmentCount = g.targets, .pColorAttachmentFormats = formats, .depthAttachmentFormat = g.depthFormat},
		.pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
			.vertexBindingDescriptionCount = g.streams, .pVertexBindingDescriptions = streams,
			.vertexAttributeDescriptionCount = g.attributes, .pVertexAttributeDescriptions = attributes},
		.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
			.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
		.pViewportState = &(VkPipelineViewportStateCreateInfo){TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1},
		.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
			.polygonMode = g.wireframe ? VK_POLYGON_MODE_LINE : VK_POLYGON_MODE_FILL, .cullMode = g.cull,
			.frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE, .lineWidth = 1},
		.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
			.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
		.pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO),
			.depthTestEnable = g.depthTest, .depthWriteEnable = g.depthWrite, .depthCompareOp = g.depthEqual ? VK_COMPARE_OP_EQUAL : VK_COMPARE_OP_GREATER_OR_EQUAL},
		.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
			.attachmentCount = g.targets, .pAttachments = blends},
		.pDynamicState = &(VkPipelineDynamicStateCreateInfo){TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO),
			.dynamicStateCount = 2, .pDynamicStates = dynamic}};
	return vk.CreateGraphicsPipelines(AS(Device, d), AS(PipelineCache, g.cache), 1, &info, NULL, OUT(Pipeline, out));
}

static VkResult createCache(u64 d, const void *data, size_t size, u64 *out) {
	VkPipelineCacheCreateInfo info = {TYPE(PIPELINE_CACHE_CREATE_INFO), .initialDataSize = size, .pInitialData = data};
	return vk.CreatePipelineCache(AS(Device, d), &info, NULL, OUT(PipelineCache, out));
}

static VkResult cacheData(u64 d, u64 cache, size_t *size, void *data) {
	return vk.GetPipelineCacheData(AS(Device, d), AS(PipelineCache, cache), size, data);
}
*/
import "C"

import "fmt"

// Every layout has the same push constants, so that a set stays bound from one pipeline to the next.
const (
	PushBytes  = 128
	pushStages = C.VK_SHADER_STAGE_VERTEX_BIT | C.VK_SHADER_STAGE_FRAGMENT_BIT | C.VK_SHADER_STAGE_COMPUTE_BIT
)

// A Stream is a VkVertexInputBindingDescription.
type Stream struct{ Binding, Stride, PerInstance uint32 }

// An Attribute is a VkVertexInputAttributeDescription.
type Attribute struct{ Location, Binding, Format, Offset uint32 }

// A Target is a colour attachment as a pipeline sees it.
type Target struct{ Format, Mask, Blend uint32 }

// Graphics describes a pipeline that draws triangles with reversed depth.
type Graphics struct {
	Layout, Vertex, Fragment                     Object
	Constants                                    []uint32
	Streams                                      []Stream
	Attributes                                   []Attribute
	Targets                                      []Target
	DepthFormat, Cull                            uint32
	DepthTest, DepthWrite, DepthEqual, Wireframe bool
}

// NewShader creates a module from SPIR-V.
func (d *Device) NewShader(name string, code []byte) (Object, error) {
	var out Handle
	result := C.createShader(d.handle, first(code), C.size_t(len(code)), &out)
	return d.created("vkCreateShaderModule", result, C.VK_OBJECT_TYPE_SHADER_MODULE, out, name)
}

// NewPipelineLayout creates a layout from those of its sets.
func (d *Device) NewPipelineLayout(name string, sets []Handle) (Object, error) {
	var out Handle
	result := C.createLayout(d.handle, (*C.u64)(first(sets)), C.u32(len(sets)), pushStages, PushBytes, &out)
	return d.created("vkCreatePipelineLayout", result, C.VK_OBJECT_TYPE_PIPELINE_LAYOUT, out, name)
}

// NewCompute creates a compute pipeline.
func (d *Device) NewCompute(name string, cache, layout, shader Object, constants []uint32) (Object, error) {
	var out Handle
	result := C.createCompute(d.handle, cache.Handle, layout.Handle, shader.Handle, (*C.u32)(first(constants)), C.u32(len(constants)), &out)
	return d.created("vkCreateComputePipelines", result, C.VK_OBJECT_TYPE_PIPELINE, out, name)
}

// NewGraphics creates a graphics pipeline.
func (d *Device) NewGraphics(name string, cache Object, g *Graphics) (Object, error) {
	for _, s := range g.Streams {
		if s.Stride%4 != 0 { // refused everywhere, so that it is noticed without a Mac
			return Object{}, fmt.Errorf("%s: a vertex stride of %d bytes is not a multiple of 4, which Metal requires", name, s.Stride)
		}
	}
	var out Handle
	flat := C.Graphics{
		cache: cache.Handle, layout: g.Layout.Handle, vertex: g.Vertex.Handle, fragment: g.Fragment.Handle,
		constants: C.u32(len(g.Constants)), streams: C.u32(len(g.Streams)), attributes: C.u32(len(g.Attributes)), targets: C.u32(len(g.Targets)),
		depthFormat: C.u32(g.DepthFormat), depthTest: flag(g.DepthTest), depthWrite: flag(g.DepthWrite), depthEqual: flag(g.DepthEqual),
		cull: C.u32(g.Cull), wireframe: flag(g.Wireframe),
	}
	result := C.createGraphics(d.handle, flat, (*C.u32)(first(g.Constants)), first(g.Streams), first(g.Attributes), first(g.Targets), &out)
	return d.created("vkCreateGraphicsPipelines", result, C.VK_OBJECT_TYPE_PIPELINE, out, name)
}

// NewPipelineCache creates a cache from what CacheData once returned, or from nothing.
func (d *Device) NewPipelineCache(name string, data []byte) (Object, error) {
	var out Handle
	result := C.createCache(d.handle, first(data), C.size_t(len(data)), &out)
	return d.created("vkCreatePipelineCache", result, C.VK_OBJECT_TYPE_PIPELINE_CACHE, out, name)
}

// CacheData returns a cache's contents, or nil.
func (d *Device) CacheData(cache Object) []byte {
	var size C.size_t
	if C.cacheData(d.handle, cache.Handle, &size, nil) != C.VK_SUCCESS {
		return nil
	}
	data := make([]byte, size)
	if C.cacheData(d.handle, cache.Handle, &size, first(data)) != C.VK_SUCCESS {
		return nil
	}
	return data[:size]
}
