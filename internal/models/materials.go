package models

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
)

// A kind is the Kind bits of package glsl. It says which pipeline draws a part.
type kind uint16

func (k kind) is(bits kind) bool { return k&bits != 0 }

// seeThrough are the kinds that do not hide all that is behind them.
const seeThrough = glsl.KindMask | glsl.KindBlend

// on returns the kind with which a material is drawn on a plant, or on any other model.
func (k kind) on(plant bool) kind {
	if plant && !k.is(glsl.KindBlend) {
		return k | glsl.KindPlant
	}
	return k
}

func kindOf(m *assets.ObjectMaterial) (k kind) {
	for i, used := range m.UsedMaps {
		k |= 1 << i
		if !used.DefaultSampler() {
			k |= glsl.KindSamplers
		}
		if used.Paged {
			k |= glsl.KindPaged
		}
	}
	k |= [...]kind{assets.Opaque: 0, assets.Mask: glsl.KindMask, assets.Blend: glsl.KindBlend}[m.Alpha]
	if m.DoubleSided {
		k |= glsl.KindDoubleSided
	}
	textured := k&^(glsl.KindMask|glsl.KindDoubleSided|glsl.KindPaged) == 1<<assets.ColourMap && m.Colour == [4]float32{1, 1, 1, 1} && (m.Alpha == assets.Opaque || m.Cutoff == 0.5)
	matte := m.Reflectance == 0 && m.Metalness == 0 && m.Emission == [3]float32{} && !m.Unlit
	if plain := (k == 0 || textured) && matte && !m.VertexColours && m.DoubleSided == m.Foliage; !plain {
		k |= glsl.KindFull
	}
	return k
}

// materialRecord is the Material of shaders/materials/table.glsl.
type materialRecord struct {
	colour                                          [4]float32
	emission                                        [3]float32
	cutoff                                          float32
	roughness, metalness, reflectance, transmission float32
	normalScale, occlusion                          float32
	flags, _                                        uint32
	maps                                            [assets.MapCount]mapRecord
}

type mapRecord struct {
	toU      [3]float32
	texture  uint32
	toV      [3]float32
	sampling uint32
}

func recordOf(m *assets.ObjectMaterial) materialRecord {
	r := materialRecord{
		colour: m.Colour, emission: m.Emission, cutoff: m.Cutoff, normalScale: m.NormalScale, occlusion: m.Occlusion,
		roughness: m.Roughness, metalness: m.Metalness, reflectance: m.Reflectance, transmission: m.Transmission,
		flags: feature.Word(m.Foliage)*glsl.MaterialFoliage | feature.Word(m.Unlit)*glsl.MaterialUnlit | feature.Word(m.VertexColours)*glsl.MaterialVertexColours |
			feature.Word(m.Nocturnal)*glsl.MaterialNocturnal,
	}
	for i, used := range m.UsedMaps {
		t := used.Matrix()
		r.maps[i] = mapRecord{[3]float32(t[:3]), used.Texture, [3]float32(t[3:]), uint32(used.Wrap[0]) | uint32(used.Wrap[1])<<8 | feature.Word(used.Nearest)<<16}
	}
	return r
}

// A material is one slot of the table. Models that have equal materials share one.
type material struct {
	assets.ObjectMaterial
	kind  kind
	order uint64 // a hash of it, which unlike its slot does not depend on when it came

	parts   int  // that use it
	changed bool // the GPU has not been told
}

// addKinds has pipelines made for materials like these.
func (c *Catalog) addKinds(list []assets.ObjectMaterial, onPlant bool) {
	for i := range list {
		k := kindOf(&list[i]).on(onPlant)
		if at, listed := slices.BinarySearch(c.kinds, k); !listed {
			c.kinds = slices.Insert(c.kinds, at, k)
		}
	}
}

// useMaterial returns the slot of a part's material. If it has none, there must be a free one.
func (c *Catalog) useMaterial(stored *assets.ObjectMaterial) uint32 {
	slot, has := c.materialSlots[*stored]
	if !has {
		slot = pop(&c.freeMaterials)
		m, record := &c.materials[slot], recordOf(stored)
		if !m.changed {
			c.changedMaterials = append(c.changedMaterials, slot)
		}
		*m = material{ObjectMaterial: *stored, kind: kindOf(stored), order: xxh3.Hash(gpu.AsBytes(&record)), changed: true}
		c.materialSlots[*stored] = slot
	}
	c.materials[slot].parts++
	return slot
}

func (c *Catalog) dropMaterial(slot uint32) {
	m := &c.materials[slot]
	m.parts--
	if m.parts == 0 {
		delete(c.materialSlots, m.ObjectMaterial)
		c.freeMaterials = append(c.freeMaterials, slot)
	}
}

// Blends reports whether any material is blended.
func (d *Drawer) Blends() bool {
	kinds := d.cache.kinds
	return len(kinds) > 0 && kinds[len(kinds)-1].is(glsl.KindBlend)
}
