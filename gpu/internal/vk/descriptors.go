package vk

/*
#include "vk.h"

static VkResult createSetLayout(u64 d, const u32 *types, u32 count, u32 elements, u64 *out) {
	VkDescriptorSetLayoutBinding bindings[count + 1];
	for (u32 i = 0; i < count; i++)
		bindings[i] = (VkDescriptorSetLayoutBinding){i, types[i], i == count - 1 ? elements : 1,
			VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT};
	VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = count, .pBindings = bindings};
	return vk.CreateDescriptorSetLayout(AS(Device, d), &info, NULL, OUT(DescriptorSetLayout, out));
}

static VkResult createSetPool(u64 d, const u32 *types, u32 count, u32 elements, u32 sets, u64 *out) {
	VkDescriptorPoolSize sizes[count + 1];
	for (u32 i = 0; i < count; i++) sizes[i] = (VkDescriptorPoolSize){types[i], i == count - 1 ? elements * sets : sets};
	VkDescriptorPoolCreateInfo info = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = sets, .poolSizeCount = count,
		.pPoolSizes = sizes, .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT};
	return vk.CreateDescriptorPool(AS(Device, d), &info, NULL, OUT(DescriptorPool, out));
}

static VkResult allocateSet(u64 d, u64 pool, u64 layout, u64 *out) {
	VkDescriptorSetAllocateInfo info = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = AS(DescriptorPool, pool),
		.descriptorSetCount = 1, .pSetLayouts = OUT(DescriptorSetLayout, &layout)};
	return vk.AllocateDescriptorSets(AS(Device, d), &info, OUT(DescriptorSet, out));
}

static void freeSet(u64 d, u64 pool, u64 set) {
	vk.FreeDescriptorSets(AS(Device, d), AS(DescriptorPool, pool), 1, OUT(DescriptorSet, &set));
}

static void writeSet(u64 d, u64 set, u32 binding, u32 element, u32 type, u64 buffer, u64 view, u64 sampler) {
	VkDescriptorBufferInfo range = {AS(Buffer, buffer), 0, VK_WHOLE_SIZE};
	VkDescriptorImageInfo image = {AS(Sampler, sampler), AS(ImageView, view), VK_IMAGE_LAYOUT_GENERAL};
	VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = AS(DescriptorSet, set), .dstBinding = binding,
		.dstArrayElement = element, .descriptorCount = 1, .descriptorType = type, .pBufferInfo = buffer ? &range : NULL, .pImageInfo = view ? &image : NULL,
		.pTexelBufferView = OUT(BufferView, &view)};
	vk.UpdateDescriptorSets(AS(Device, d), 1, &write, 0, NULL);
}

static VkResult createTexelView(u64 d, u64 buffer, u64 *out) {
	VkBufferViewCreateInfo info = {TYPE(BUFFER_VIEW_CREATE_INFO), .buffer = AS(Buffer, buffer), .format = VK_FORMAT_R32G32B32A32_UINT, .range = VK_WHOLE_SIZE};
	return vk.CreateBufferView(AS(Device, d), &info, NULL, OUT(BufferView, out));
}
*/
import "C"

// NewSetLayout creates a layout with one descriptor of each type, at bindings 0, 1 and so on. The last is an array of some elements.
func (d *Device) NewSetLayout(name string, types []uint32, elements int) (Object, error) {
	var out Handle
	result := C.createSetLayout(d.handle, (*C.u32)(first(types)), C.u32(len(types)), C.u32(elements), &out)
	return d.created("vkCreateDescriptorSetLayout", result, C.VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, out, name)
}

// NewSetPool creates room for some sets of one layout.
func (d *Device) NewSetPool(name string, types []uint32, elements, sets int) (Object, error) {
	var out Handle
	result := C.createSetPool(d.handle, (*C.u32)(first(types)), C.u32(len(types)), C.u32(elements), C.u32(sets), &out)
	return d.created("vkCreateDescriptorPool", result, C.VK_OBJECT_TYPE_DESCRIPTOR_POOL, out, name)
}

// NewSet takes a set from a pool.
func (d *Device) NewSet(name string, pool, layout Object) (Object, error) {
	var out Handle
	result := C.allocateSet(d.handle, pool.Handle, layout.Handle, &out)
	return d.created("vkAllocateDescriptorSets", result, C.VK_OBJECT_TYPE_DESCRIPTOR_SET, out, name)
}

// FreeSet gives a set back.
func (d *Device) FreeSet(pool, set Object) {
	C.freeSet(d.handle, pool.Handle, set.Handle)
	d.Objects.Add(-1)
}

// NewTexelView creates a view of a whole buffer as texels of four words.
func (d *Device) NewTexelView(name string, buffer Object) (Object, error) {
	var out Handle
	result := C.createTexelView(d.handle, buffer.Handle, &out)
	return d.created("vkCreateBufferView", result, C.VK_OBJECT_TYPE_BUFFER_VIEW, out, name)
}

// WriteDescriptor points a binding at a whole buffer, at a view of one, or at an image in the general layout. What does not apply is zero.
func (d *Device) WriteDescriptor(set Object, binding, element int, descriptorType uint32, buffer, view, sampler Object) {
	C.writeSet(d.handle, set.Handle, C.u32(binding), C.u32(element), C.u32(descriptorType), buffer.Handle, view.Handle, sampler.Handle)
}
