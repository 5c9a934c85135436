package gpu

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/farfield/farfield/gpu/internal/vk"
)

// An AttributeType is the form of a vertex or instance attribute in its buffer.
type AttributeType uint32

// The types of attribute.
const (
	Float    AttributeType = vk.FormatFloat
	Uint     AttributeType = vk.FormatUint
	Vec2     AttributeType = vk.FormatVec2
	Vec3     AttributeType = vk.FormatVec3
	Vec4     AttributeType = vk.FormatVec4
	IVec4    AttributeType = vk.FormatIVec4
	Snorm8x4 AttributeType = vk.FormatRGBA8Norm
	Unorm8x4 AttributeType = vk.FormatRGBA8
)

// An Attribute is one input of a vertex shader.
type Attribute struct {
	Location int
	Type     AttributeType
	Offset   int // bytes into an element
}

// A Stream is one buffer of vertices or instances.
type Stream struct {
	Stride      int // bytes
	PerInstance bool
	Attributes  []Attribute
}

// Channels is a set of colour channels.
type Channels uint8

// The channels.
const (
	Red Channels = 1 << iota
	Green
	Blue
	Alpha
	AllChannels = Red | Green | Blue | Alpha
)

// A Target is what a pipeline does to one colour image of its pass.
type Target struct {
	Format Format
	Keep   Channels // those that it does not write
	Blend  bool     // lay the colour over what is there, by its alpha, which is not premultiplied
}

// A DepthMode is what a pipeline does with depth. Depth is reversed, and equal depths pass.
type DepthMode uint8

// The depth modes.
const (
	NoDepth    DepthMode = iota // the pass has no depth image
	DepthWrite                  // test and write
	DepthTest                   // test only
	DepthEqual                  // pass only where an earlier draw has written the very same depth
)

// A Cull says which triangles are not drawn. The front winds counter-clockwise as seen in the picture.
type Cull uint8

// The cull modes.
const (
	CullNone Cull = iota
	CullBack
)

// cullModes holds the VkCullModeFlags of each.
var cullModes = [...]uint32{CullNone: 0, CullBack: 2}

// A GraphicsDesc describes a pipeline that draws lists of triangles.
type GraphicsDesc struct {
	Name             string
	Vertex, Fragment []byte       // SPIR-V
	Constants        []uint32     // specialization constants, by constant_id; a bool is 0 or 1
	Sets             []*SetLayout // by set number
	Streams          []Stream     // by the number given to BindVertices
	Targets          []Target     // by location
	Depth            DepthMode
	ShortDepth       bool // the pass's depth image is Depth16, not Depth32
	Cull             Cull
	Wireframe        bool
}

// A ComputeDesc describes a compute pipeline.
type ComputeDesc struct {
	Name      string
	Code      []byte // SPIR-V
	Constants []uint32
	Sets      []*SetLayout
}

// A Pipeline is compiled shaders with their state. Every pipeline has 128 bytes of push constants, for all its stages.
type Pipeline struct {
	d                *Device
	pipeline, layout vk.Object
	compute          bool
}

// NewGraphics creates a graphics pipeline.
func (d *Device) NewGraphics(desc GraphicsDesc) (*Pipeline, error) {
	if desc.Wireframe && !d.info.Wireframe {
		return nil, fmt.Errorf("%s: %s cannot draw wireframes", desc.Name, d.info.Name)
	}
	g := vk.Graphics{
		Constants: desc.Constants, Cull: cullModes[desc.Cull], Wireframe: desc.Wireframe,
		DepthTest: desc.Depth != NoDepth, DepthWrite: desc.Depth == DepthWrite, DepthEqual: desc.Depth == DepthEqual,
	}
	if desc.Depth != NoDepth && desc.ShortDepth {
		g.DepthFormat = vk.FormatD16
	} else if desc.Depth != NoDepth {
		g.DepthFormat = vk.FormatD32
	}
	for i, s := range desc.Streams {
		g.Streams = append(g.Streams, vk.Stream{Binding: uint32(i), Stride: uint32(s.Stride), PerInstance: bit(s.PerInstance)})
		for _, a := range s.Attributes {
			g.Attributes = append(g.Attributes, vk.Attribute{Location: uint32(a.Location), Binding: uint32(i), Format: uint32(a.Type), Offset: uint32(a.Offset)})
		}
	}
	for _, t := range desc.Targets {
		g.Targets = append(g.Targets, vk.Target{Format: formats[t.Format].vk, Mask: uint32(AllChannels &^ t.Keep), Blend: bit(t.Blend)})
	}
	return d.newPipeline(desc.Name, desc.Sets, [][]byte{desc.Vertex, desc.Fragment}, func(layout vk.Object, shaders []vk.Object) (vk.Object, error) {
		g.Layout, g.Vertex, g.Fragment = layout, shaders[0], shaders[1]
		return d.vk.NewGraphics(desc.Name, d.cache.cache, &g)
	})
}

// NewCompute creates a compute pipeline.
func (d *Device) NewCompute(desc ComputeDesc) (*Pipeline, error) {
	return d.newPipeline(desc.Name, desc.Sets, [][]byte{desc.Code}, func(layout vk.Object, shaders []vk.Object) (vk.Object, error) {
		return d.vk.NewCompute(desc.Name, d.cache.cache, layout, shaders[0], desc.Constants)
	})
}

func (d *Device) newPipeline(name string, sets []*SetLayout, stages [][]byte, compile func(vk.Object, []vk.Object) (vk.Object, error)) (_ *Pipeline, err error) {
	p := &Pipeline{d: d, compute: len(stages) == 1}
	shaders := make([]vk.Object, len(stages))
	defer func() {
		d.vk.Destroy(shaders...)
		if err != nil {
			d.vk.Destroy(p.layout)
			err = fmt.Errorf("%s: %w", name, err)
		}
	}()
	for i, code := range stages {
		if len(code)%4 != 0 || !bytes.HasPrefix(code, []byte{0x03, 0x02, 0x23, 0x07}) {
			return nil, errors.New("a shader is not SPIR-V")
		}
		if shaders[i], err = d.vk.NewShader(name, code); err != nil {
			return nil, err
		}
	}
	if err := checkBindings(sets); err != nil {
		return nil, err
	}
	layouts := make([]vk.Handle, len(sets))
	for i, s := range sets {
		layouts[i] = s.layout.Handle
	}
	if p.layout, err = d.vk.NewPipelineLayout(name, layouts); err != nil {
		return nil, err
	}
	if p.pipeline, err = compile(p.layout, shaders); err != nil {
		return nil, err
	}
	d.resources = append(d.resources, p)
	return p, nil
}

// checkBindings limits a pipeline to what every supported device can bind, even if this device allows more.
func checkBindings(sets []*SetLayout) error {
	const mostSets = 4
	left := map[BindingType]int{UniformBuffer: 12, StorageBuffer: 16, Texture: 16, StorageImage: 4}
	for _, s := range sets {
		for _, t := range s.types {
			if BindingType(t) == TexelBuffer {
				t = uint32(Texture)
			}
			left[BindingType(t)]--
			if left[BindingType(t)] < 0 {
				return errors.New("some devices bind no more than 12 uniform buffers, 16 storage buffers, 16 textures and 4 storage images")
			}
		}
	}
	if len(sets) > mostSets {
		return fmt.Errorf("some devices bind no more than %d sets", mostSets)
	}
	return nil
}

// Destroy implements Resource.
func (p *Pipeline) Destroy() {
	if p != nil && p.d.untrack(p) {
		p.d.vk.Destroy(p.pipeline, p.layout)
	}
}

func bit(on bool) uint32 {
	if on {
		return 1
	}
	return 0
}
