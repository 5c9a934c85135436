package gpu

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/farfield/farfield/gpu/internal/vk"
)

// A SamplerDesc describes a sampler. The zero value takes the nearest texel and clamps, as integer formats require.
type SamplerDesc struct {
	Name       string
	Linear     bool // blend between texels
	LinearMips bool // blend between mips
	Repeat     bool
	Compare    bool // for a sampler2DShadow: a texel counts as 1 if the depth given is at least its own
}

// A Sampler is a way of filtering textures.
type Sampler struct {
	d       *Device
	sampler vk.Object
}

// NewSampler creates a sampler.
func (d *Device) NewSampler(desc SamplerDesc) (*Sampler, error) {
	sampler, err := d.vk.NewSampler(desc.Name, vk.SamplerInfo{Linear: desc.Linear, LinearMips: desc.LinearMips, Repeat: desc.Repeat, Compare: desc.Compare})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", desc.Name, err)
	}
	s := &Sampler{d, sampler}
	d.resources = append(d.resources, s)
	return s, nil
}

// Destroy implements Resource.
func (s *Sampler) Destroy() {
	if s != nil && s.d.untrack(s) {
		s.d.vk.Destroy(s.sampler)
	}
}

// A BindingType is what a shader declares at one binding.
type BindingType uint32

// The types of binding. Each is visible to every stage.
const (
	UniformBuffer BindingType = vk.DescriptorUniform
	StorageBuffer BindingType = vk.DescriptorStorage
	Texture       BindingType = vk.DescriptorTexture // an image with a sampler
	StorageImage  BindingType = vk.DescriptorImage   // an image that a shader writes
	// TexelBuffer is a buffer with the usage Texels, as a usamplerBuffer of four words. A software driver reads that several times
	// faster than a storage buffer.
	TexelBuffer BindingType = vk.DescriptorTexels
)

// A Binding is what a set holds at one binding: a buffer, a storage image, or an image and a sampler.
// The zero Binding leaves it empty, for pipelines that do not read it.
type Binding struct {
	Buffer  *Buffer
	Image   *Image
	Sampler *Sampler
}

// setsPerPool is small, since most layouts have two sets and the rest one for each slab.
const setsPerPool = 32

// A SetLayout is the shape of a descriptor set. Its pools hold sets of that shape only, and so cannot fragment.
type SetLayout struct {
	d        *Device
	name     string
	types    []uint32
	elements int // of its last binding
	layout   vk.Object
	pools    []vk.Object
	room     []int // in each pool
}

// NewSetLayout creates a layout with bindings 0, 1 and so on.
func (d *Device) NewSetLayout(name string, bindings ...BindingType) (*SetLayout, error) {
	return d.NewArrayLayout(name, 1, bindings...)
}

// NewArrayLayout is NewSetLayout with an array of images for the last binding. See Info.IndexedTextures.
func (d *Device) NewArrayLayout(name string, elements int, bindings ...BindingType) (*SetLayout, error) {
	l := &SetLayout{d: d, name: name, elements: elements}
	for _, b := range bindings {
		l.types = append(l.types, uint32(b))
	}
	var err error
	if l.layout, err = d.vk.NewSetLayout(name, l.types, elements); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d.resources = append(d.resources, l)
	return l, nil
}

// Destroy implements Resource. The layout's sets go with it.
func (l *SetLayout) Destroy() {
	if l != nil && l.d.untrack(l) {
		l.d.vk.Destroy(append(l.pools, l.layout)...)
		l.pools = nil
	}
}

// A Set is a descriptor set. Only the elements of an array can change. For all else make another, and destroy this one when no frame reads it.
type Set struct {
	layout  *SetLayout
	pool    int
	set     vk.Object
	storage []*Buffer // its storage buffers
}

// NewSet creates a set, given something for each of the layout's bindings. That for an array fills all of it.
func (l *SetLayout) NewSet(name string, bindings ...Binding) (*Set, error) {
	if len(bindings) != len(l.types) {
		panic(fmt.Sprintf("gpu: %s has %d bindings, and its layout %d", name, len(bindings), len(l.types)))
	}
	device := l.d.vk
	pool := slices.IndexFunc(l.room, func(room int) bool { return room > 0 })
	if pool < 0 {
		sets := max(setsPerPool/l.elements, FramesInFlight)
		another, err := device.NewSetPool(l.name, l.types, l.elements, sets)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		pool, l.pools, l.room = len(l.pools), append(l.pools, another), append(l.room, sets)
	}
	set, err := device.NewSet(name, l.pools[pool], l.layout)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	l.room[pool]--
	s := &Set{layout: l, pool: pool, set: set}
	for i, b := range bindings {
		if b.Buffer != nil && BindingType(l.types[i]) == StorageBuffer {
			s.storage = append(s.storage, b.Buffer)
		}
		if b.Buffer != nil && BindingType(l.types[i]) == TexelBuffer {
			device.WriteDescriptor(set, i, 0, l.types[i], vk.Object{}, b.Buffer.texels, vk.Object{})
		} else if b.Buffer != nil {
			device.WriteDescriptor(set, i, 0, l.types[i], b.Buffer.buffer, vk.Object{}, vk.Object{})
		} else if b.Image != nil {
			device.WriteDescriptor(set, i, 0, l.types[i], vk.Object{}, b.Image.view, cmp.Or(b.Sampler, &Sampler{}).sampler)
		}
	}
	for element := 1; element < l.elements; element++ {
		s.WriteElement(element, bindings[len(bindings)-1])
	}
	return s, nil
}

// WriteElement puts an image and its sampler into the array that ends the set. No frame may be using the set.
func (s *Set) WriteElement(element int, b Binding) {
	last := len(s.layout.types) - 1
	s.layout.d.vk.WriteDescriptor(s.set, last, element, s.layout.types[last], vk.Object{}, b.Image.view, b.Sampler.sampler)
}

// Destroy implements Resource.
func (s *Set) Destroy() {
	if s != nil && s.set.Handle != 0 && s.layout.pools != nil {
		s.layout.d.vk.FreeSet(s.layout.pools[s.pool], s.set)
		s.layout.room[s.pool]++
		s.set = vk.Object{}
	}
}
