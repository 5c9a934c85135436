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
//
// A frame calls List, and then Record in its main pass. With occlusion culling, RecordCulling comes before that pass, and
// RecordLateCulling and a second Record follow the depth pyramid.
type Drawer struct {
	cache       *Cache
	cardIndices *gpu.Buffer // for any run of quads, and then for any run of triangles
	// triangles says that a card is one triangle that holds its rectangle. A software driver takes longer over a second triangle than
	// over the fragments that it would save.
	triangles bool
	cull      *gpu.Pipeline
	instances feature.FrameBuffer[instance]
	commands  feature.HostList[uint32] // indirect commands, and then each instance's box

	// Of the frame that is being recorded.
	calls          []call
	instanceBuffer *gpu.Buffer
	commandSet     *gpu.Set
	written        int // commands
}

// A call draws one type of stand-in from one slab.
type call struct {
	variant      int
	slab         gpu.Range
	first, count int // commands
	triangles    int64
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
	for card := range uint16(proxy.MaxCards) {
		indices = append(indices, 4*card, 4*card+1, 4*card+2)
	}
	return &Drawer{
		triangles: b.Device.Info().Software, cull: b.Compute("proxies/cull", b.FrameLayout, b.StorageLayout, b.StorageLayout),
		cache: cache, cardIndices: b.ConstantBuffer("corners of cards", gpu.Indices, block.Bytes(indices)),
		instances: feature.FrameBuffer[instance]{Name: "proxy instances", Usage: gpu.Vertices},
		commands:  feature.NewHostList[uint32]("proxy draws", gpu.Indirect),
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
	desc.Sets, desc.Streams, desc.Cull = []*gpu.SetLayout{d.cache.impostors.layout, d.cache.layout}, []gpu.Stream{instanceStream}, gpu.CullBack
	desc.Constants = []uint32{feature.Word(d.triangles)}
	for variant, prefix := range [...]string{glsl.ProxySolids: "solid ", glsl.ProxyCards: "cards of ", glsl.ProxyGroves: "groves of "} {
		desc.Name = prefix + name
		p[variant] = b.Graphics(style, "proxies/proxy.vert", fragment, variant, desc)
	}
	return p
}

const commandWords, boxWords = gpu.IndirectBytes / 4, 6

// List writes the frame's draws: the solid shapes, which hide most, then the cards, and then the groves. Each take one call for each slab,
// and go nearest first within it. With ordered set they go strictly nearest first, so that the picture does not depend on where they lie in memory.
func (d *Drawer) List(v *lod.View, draws *Draws, ordered bool) error {
	d.calls, d.written = d.calls[:0], 0
	n := len(draws.proxies)
	if n == 0 {
		return nil
	}
	instances, instanceBuffer, instanceErr := d.instances.Next(d.cache.ctx, n)
	words, set, commandErr := d.commands.Next(d.cache.ctx, (glsl.ProxyTypes*commandWords+boxWords)*n)
	if err := errors.Join(instanceErr, commandErr); err != nil {
		return err
	}
	d.instanceBuffer, d.commandSet = instanceBuffer, set
	order, commands := draws.bySlab, gpu.AsSlice[gpu.IndirectCommand](block.Bytes(words))
	if ordered {
		order = draws.byDistance
	}
	for variant := range glsl.ProxyTypes {
		for _, key := range order {
			draw := draws.at(key)
			command := draw.commands[variant]
			if command.Indices == 0 {
				continue
			}
			if variant == glsl.ProxyCards && d.triangles {
				command.Indices, command.FirstIndex = command.Indices/2, 6*proxy.MaxCards
			}
			if last := len(d.calls) - 1; last < 0 || d.calls[last].variant != variant || d.calls[last].slab.Slab != draw.bytes.Slab {
				d.calls = append(d.calls, call{variant: variant, slab: draw.bytes, first: d.written})
			}
			commands[d.written] = command
			d.calls[len(d.calls)-1].count++
			d.calls[len(d.calls)-1].triangles += int64(command.Indices / 3)
			d.written++
		}
	}
	boxes := gpu.AsSlice[lod.Box](block.Bytes(words[d.written*commandWords:]))
	for i := range draws.proxies {
		draw := &draws.proxies[i]
		at := draw.corner.Sub(v.Position)
		x, y, z := float32(at[0]), float32(at[1]), float32(at[2])
		instances[i] = instance{[3]float32{x + draw.origin, y, z + draw.origin}, draw.step, draw.looks}
		low, high := &draw.bounds.Min, &draw.bounds.Max
		boxes[i] = lod.Box{Min: [3]float32{x + low[0], y + low[1], z + low[2]}, Max: [3]float32{x + high[0], y + high[1], z + high[2]}}
	}
	return nil
}

// HasDraws reports whether List has written any.
func (d *Drawer) HasDraws() bool { return d != nil && d.written > 0 }

// Count adds the frame's draws and triangles to its recorder's, with those that the depth pyramid will hide.
func (d *Drawer) Count(r *feature.Recorder) {
	for _, c := range d.calls {
		r.Draws, r.Triangles = r.Draws+int64(c.count), r.Triangles+c.triangles
	}
}

// Record draws what the commands now say.
func (d *Drawer) Record(r *feature.Recorder, p *Pipelines) {
	for i, c := range d.calls {
		if i == 0 || c.variant != d.calls[i-1].variant {
			r.Bind(p[c.variant])
			r.BindSet(1, d.cache.impostors.set)
			r.BindVertices(0, d.instanceBuffer, 0)
			r.BindIndices(d.cardIndices, 0)
		}
		r.BindSet(2, d.cache.Set(c.slab.Slab))
		if c.variant == glsl.ProxySolids {
			r.BindIndices(c.slab.Buffer(), 0)
		}
		r.DrawIndirect(d.commands.Buffer(d.cache.ctx), c.first, c.count)
	}
}

// cullConstants is the Pass of shaders/proxies/cull.comp.
type cullConstants struct {
	moved       [3]float32
	count, late uint32
}

// RecordCulling empties the draws of the proxies that the last frame's depth pyramid hides. moved is how far the camera has come since.
func (d *Drawer) RecordCulling(r *feature.Recorder, pyramid *gpu.Set, moved [3]float32) {
	d.recordCulling(r, pyramid, cullConstants{moved: moved})
}

// RecordLateCulling leaves only the draws that RecordCulling emptied and that this frame's pyramid does not hide.
func (d *Drawer) RecordLateCulling(r *feature.Recorder, pyramid *gpu.Set) {
	d.recordCulling(r, pyramid, cullConstants{late: 1})
}

func (d *Drawer) recordCulling(r *feature.Recorder, pyramid *gpu.Set, constants cullConstants) {
	if !d.HasDraws() {
		return
	}
	constants.count = uint32(d.written)
	r.BeginLabel("proxy culling")
	r.Barrier(gpu.StageDraw|gpu.StageCompute, gpu.StageCompute, d.commandSet) // earlier draws have read the commands
	r.Bind(d.cull)
	r.BindSet(1, d.commandSet)
	r.BindSet(2, pyramid)
	r.Push(gpu.AsBytes(&constants))
	r.Dispatch((d.written-1)/glsl.CullGroup+1, 1, 1)
	r.Barrier(gpu.StageCompute, gpu.StageDraw|gpu.StageHost, d.commandSet)
	r.EndLabel()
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
