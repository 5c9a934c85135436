package render

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
)

var (
	instanceStream = gpu.Stream{Stride: 32, PerInstance: true, Attributes: []gpu.Attribute{
		{Location: 0, Type: gpu.Vec4}, {Location: 1, Type: gpu.Vec4, Offset: 16},
	}}
	vertexStream = gpu.Stream{Stride: assets.VertexBytes, Attributes: []gpu.Attribute{
		{Location: 2, Type: gpu.Vec3}, {Location: 3, Type: gpu.Snorm8x4, Offset: 12}, {Location: 4, Type: gpu.Vec2, Offset: 16},
	}}
)

// partConstants is the Part of object.frag.
type partConstants struct {
	layer, side, layerMip, finestMip, meshLevel float32
	number                                      uint32
}

func (o *objects) open(options *Options, layout *gpu.SetLayout) error {
	o.meshes.open(options)
	if err := o.textures.open(options, layout); err != nil {
		return err
	}
	buckets := 0
	for i := range options.World.Models {
		m := &options.World.Models[i]
		o.models = append(o.models, newModel(m, buckets, o.textures.tails.kind))
		buckets, o.levels = buckets+len(m.Levels)+1, max(o.levels, len(m.Levels))
	}
	o.counts, o.ends, o.instances.name = make([]int32, buckets), make([]int32, buckets), "object instances"
	return nil
}

// writeInstances sorts the picks by bucket as it copies them, so that each bucket is one run of instances.
// The absent cells follow them.
func (o *objects) writeInstances(options *Options) (*gpu.Buffer, error) {
	instances, buffer, err := o.instances.next(options, len(o.picks)+len(o.absent))
	if err != nil {
		return nil, err
	}
	var first int32
	for _, i := range o.seen {
		for bucket := o.models[i].bucket; bucket <= o.models[i].missingBucket(); bucket++ {
			o.ends[bucket] = first
			first += o.counts[bucket]
		}
	}
	for i := range o.picks {
		p := &o.picks[i]
		instances[o.ends[p.bucket]] = p.instance
		o.ends[p.bucket]++
	}
	for i := range o.absent {
		instances[len(o.picks)+i] = instance{scale: 1, cos: 1}
	}
	return buffer, nil
}

// run returns a bucket's instances, after writeInstances.
func (o *objects) run(bucket int32) (first, count int) {
	return int(o.ends[bucket] - o.counts[bucket]), int(o.counts[bucket])
}

// drawObjects draws the parts that are cut out, or those that are not. The finest levels are the nearest, so going level
// by level is roughly front to back.
func (r *Renderer) drawObjects(c *gpu.Commands, instances *gpu.Buffer, pipeline *gpu.Pipeline, cutout bool) {
	o := &r.objects
	c.Bind(pipeline)
	c.BindSet(0, r.frameSet())
	c.BindVertices(0, instances, 0)
	var (
		boundMesh     *gpu.Buffer
		boundTextures *gpu.Set
	)
	for level := range o.levels {
		for _, i := range o.seen {
			m, stored := &o.models[i], &r.o.World.Models[i]
			if level >= len(m.errors) || o.counts[m.bucket+int32(level)] == 0 {
				continue
			}
			first, count := o.run(m.bucket + int32(level))
			firstIndex := int(m.mesh.Offset+int64(stored.Vertices)*assets.VertexBytes) / 2
			for _, part := range stored.Levels[level].Parts {
				if part.Cutout != cutout {
					continue
				}
				if buffer := m.mesh.Buffer(); buffer != boundMesh {
					c.BindVertices(1, buffer, 0)
					c.BindIndices(buffer, 0)
					boundMesh = buffer
				}
				set, constants := o.textures.binding(int(part.Texture))
				if set != boundTextures {
					c.BindSet(1, set)
					boundTextures = set
				}
				constants.meshLevel = float32(level)
				c.Push(gpu.AsBytes(&constants))
				r.drawIndexed(c, int(part.Indices), count, firstIndex+int(part.FirstIndex), int(m.mesh.Offset/assets.VertexBytes), first)
			}
		}
	}
}

// binding says where a texture is, and how much of it.
func (t *textures) binding(i int) (*gpu.Set, partConstants) {
	x, top := &t.all[i], t.top(i)
	set, layer := t.tails.sets[i/assets.TailsPerBlock], i%assets.TailsPerBlock
	if x.class > 0 {
		set, layer = t.pools[x.class].Set(x.layer.Slab), x.layer.Index
	}
	return set, partConstants{
		layer: float32(layer), side: float32(t.world.Textures[i].Side), number: uint32(i),
		layerMip: float32(top - x.class), finestMip: float32(top - x.shown()),
	}
}
