package proxies

import (
	"errors"
	"unsafe"

	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/proxy"
	"github.com/farfield/farfield/lod"
)

// A Drawer draws proxies, each as one instance of an indirect draw. The vertex shader fetches a record by the vertex's number.
// Instancing would do for the cards, but a software driver takes instances one by one.
type Drawer struct {
	cache       *Cache
	cardIndices *gpu.Buffer // for any run of cards
	instances   feature.FrameBuffer[instance]
	commands    feature.FrameBuffer[gpu.IndirectCommand]
}

// An instance is the input of shaders/proxies/vertex.glsl.
type instance struct {
	corner [3]float32 // from the camera
	step   float32
	looks
}

// looks is the part of an instance that does not depend on the camera's exact position.
type looks struct {
	dither    feature.Dither
	sharpFrom [2]float32 // metres, for cards and for solids
	level     float32
}

var instanceStream = gpu.Stream{Stride: int(unsafe.Sizeof(instance{})), PerInstance: true, Attributes: []gpu.Attribute{
	{Location: 0, Type: gpu.Vec4}, {Location: 1, Type: gpu.Vec2, Offset: 16}, {Location: 2, Type: gpu.Vec3, Offset: 24},
}}

// NewDrawer returns a drawer for what a cache holds.
func NewDrawer(b *feature.Builder, cache *Cache) *Drawer {
	var indices []uint16
	for card := range uint16(proxy.MaxCards) {
		indices = append(indices, 4*card, 4*card+1, 4*card+2, 4*card, 4*card+2, 4*card+3)
	}
	return &Drawer{
		cache: cache, cardIndices: b.ConstantBuffer("corners of cards", gpu.Indices, block.Bytes(indices)),
		instances: feature.FrameBuffer[instance]{Name: "proxy instances", Usage: gpu.Vertices},
		commands:  feature.FrameBuffer[gpu.IndirectCommand]{Name: "proxy draws", Usage: gpu.Indirect},
	}
}

// Pipelines draw proxies in one style.
type Pipelines [glsl.ProxyTypes]*gpu.Pipeline

// Compile makes the pipelines for a style.
func (d *Drawer) Compile(b *feature.Builder, style *feature.Style) *Pipelines {
	return d.compile(b, style, "proxies/proxy.frag", gpu.GraphicsDesc{Name: "proxies", Depth: gpu.DepthWrite, Wireframe: style.Wireframe})
}

// CompileMissing makes pipelines that draw proxies as the bounds of missing objects, for when proxies are switched off.
func (d *Drawer) CompileMissing(b *feature.Builder, style *feature.Style, targets []gpu.Target) *Pipelines {
	return d.compile(b, style, "proxies/missing.frag", gpu.GraphicsDesc{Name: "missing proxies", Depth: gpu.DepthTest, Targets: targets})
}

func (d *Drawer) compile(b *feature.Builder, style *feature.Style, fragment string, desc gpu.GraphicsDesc) (p *Pipelines) {
	p, name := new(Pipelines), desc.Name
	desc.Sets, desc.Streams, desc.Cull = []*gpu.SetLayout{d.cache.impostors.layout, b.StorageLayout}, []gpu.Stream{instanceStream}, gpu.CullBack
	for variant, prefix := range [...]string{glsl.ProxySolids: "solid ", glsl.ProxyCards: "cards of ", glsl.ProxyGroves: "groves of "} {
		desc.Name = prefix + name
		p[variant] = b.Graphics(style, "proxies/proxy.vert", fragment, variant, desc)
	}
	return p
}

// Record draws the solid shapes, which hide most, then the cards, and then the groves. Each take one call for each slab, and go nearest first
// within it. With ordered set they go strictly nearest first, so that the picture does not depend on where they lie in memory.
// Call it at most once a frame.
func (d *Drawer) Record(r *feature.Recorder, p *Pipelines, v *lod.View, draws *Draws, ordered bool) error {
	if len(draws.proxies) == 0 {
		return nil
	}
	instances, instanceBuffer, instanceErr := d.instances.Next(d.cache.ctx, len(draws.proxies))
	commands, commandBuffer, commandErr := d.commands.Next(d.cache.ctx, glsl.ProxyTypes*len(draws.proxies))
	if err := errors.Join(instanceErr, commandErr); err != nil {
		return err
	}
	for i := range draws.proxies {
		draw := &draws.proxies[i]
		at := draw.corner.Sub(v.Position)
		instances[i] = instance{[3]float32{float32(at[0]) + draw.origin, float32(at[1]), float32(at[2]) + draw.origin}, draw.step, draw.looks}
	}
	order, written := draws.bySlab, 0
	if ordered {
		order = draws.byDistance
	}
	for variant := range glsl.ProxyTypes {
		r.Bind(p[variant])
		r.BindSet(1, d.cache.impostors.set)
		r.BindVertices(0, instanceBuffer, 0)
		r.BindIndices(d.cardIndices, 0)
		first := written
		for i, key := range order {
			draw := draws.at(key)
			if command := &draw.commands[variant]; command.Indices > 0 {
				commands[written] = *command
				written++
				r.Triangles += int64(command.Indices / 3)
			}
			if written == first || i+1 < len(order) && draws.at(order[i+1]).bytes.Slab == draw.bytes.Slab {
				continue
			}
			r.BindSet(2, d.cache.Set(draw.bytes.Slab))
			if variant == glsl.ProxySolids {
				r.BindIndices(draw.bytes.Buffer(), 0)
			}
			r.DrawIndirect(commandBuffer, first, written-first)
			first = written
		}
	}
	r.Draws += int64(written)
	return nil
}

// commandsFor returns the draws of a proxy's three types of stand-in.
func commandsFor(h *proxy.Header, bytes gpu.Range, instance uint32) [glsl.ProxyTypes]gpu.IndirectCommand {
	grove := uint32(bytes.Offset / proxy.GroveBytes)
	card := (grove + h.Groves) * (proxy.GroveBytes / proxy.RecordBytes)
	index := (card + h.Cards + h.Vertices) * (proxy.RecordBytes / 2)
	return [...]gpu.IndirectCommand{
		glsl.ProxySolids: {Indices: h.Indices, Instances: 1, FirstIndex: index, VertexOffset: card + h.Cards, FirstInstance: instance},
		glsl.ProxyCards:  {Indices: 6 * h.Cards, Instances: 1, VertexOffset: 4 * card, FirstInstance: instance},
		glsl.ProxyGroves: {Indices: 6 * h.Groves, Instances: 1, VertexOffset: 4 * grove, FirstInstance: instance},
	}
}
