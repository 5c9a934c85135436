package render

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
)

// A part is the Part of cull.glsl: a draw that the GPU makes if its bucket has instances.
type part struct {
	indices, firstIndex, firstVertex, bucket uint32
	constants                                [3][4]float32
}

// A style is which pipeline draws a part.
type style uint8

const (
	solid style = iota
	cutout
	bumpySolid
	bumpyCutout
	missing
)

// A groupKey is what must be bound to draw a part. All the parts that share one are a single indirect call.
type groupKey struct {
	style             style
	mesh              *gpu.Buffer
	textures, normals *gpu.Set
}

type group struct {
	groupKey
	first, count int
}

// groups sorts a frame's parts by their keys.
type groups struct {
	list    []group
	parts   []part
	groupOf []int32 // by part
}

// add appends a part. Keys depend on where things happen to lie in memory, so in a frame that must be drawn in a fixed
// order, a part may join only the last group.
func (g *groups) add(key groupKey, p part, ordered bool) {
	i, oldest := len(g.list)-1, 0
	if ordered {
		oldest = max(i, 0)
	}
	for i >= oldest && g.list[i].groupKey != key {
		i--
	}
	if i < oldest {
		i, g.list = len(g.list), append(g.list, group{groupKey: key})
	}
	g.list[i].count++
	g.parts, g.groupOf = append(g.parts, p), append(g.groupOf, int32(i))
}

// write puts the parts out group by group, and keeps their order within each.
func (g *groups) write(to []part) {
	first := 0
	for i := range g.list {
		list := &g.list[i]
		list.first, first, list.count = first, first+list.count, 0
	}
	for i, p := range g.parts {
		list := &g.list[g.groupOf[i]]
		to[list.first+list.count] = p
		list.count++
	}
}

// listParts lists every draw that the models in use could need. The finest levels are the nearest, so going level by
// level is roughly front to back.
func (r *Renderer) listParts(f *Frame) {
	g := &r.groups
	g.list, g.parts, g.groupOf = g.list[:0], g.parts[:0], g.groupOf[:0]
	for level := range r.models.levels {
		for _, i := range r.models.active {
			m, stored := &r.models.all[i], &r.o.World.Models[i]
			if level >= len(stored.Levels) {
				continue
			}
			bucket := uint32(m.bucket) + uint32(level)
			if m.mesh.Size == 0 {
				low, high := stored.Min, stored.Max
				bounds := [3][4]float32{{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}
				g.add(groupKey{style: missing}, part{indices: uint32(len(boxIndices)), bucket: bucket, constants: bounds}, f.Ordered)
				continue
			}
			firstVertex := uint32(m.mesh.Offset / assets.VertexBytes)
			firstIndex := (firstVertex + stored.Vertices) * assets.VertexBytes / 2
			for _, p := range stored.Levels[level].Parts {
				key, constants := groupKey{mesh: m.mesh.Buffer()}, [3][4]float32{1: {float32(p.Texture), float32(level)}}
				if key.textures, constants[0] = r.textures.binding(int(p.Texture)); p.Cutout {
					key.style = cutout
				}
				if p.Bumpy {
					key.normals, constants[2] = r.textures.binding(int(p.Normals))
					key.style += bumpySolid
				}
				g.add(key, part{p.Indices, firstIndex + p.FirstIndex, firstVertex, bucket, constants}, f.Ordered)
			}
		}
	}
	g.write(r.cullFrame().parts)
}
