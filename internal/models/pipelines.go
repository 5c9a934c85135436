package models

import (
	"fmt"
	"slices"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/shaders"
)

// byKind has a pipeline for each kind of material that there is.
type byKind [glsl.Kinds]*gpu.Pipeline

// Pipelines draw objects in one style. The zero value has none yet.
type Pipelines struct {
	objects, peel byKind
	missing       *gpu.Pipeline
	lightPlants   *gpu.Pipeline
	sways         bool
	prepass       prepassPipelines
}

// Targets say what the pipelines do that cannot use their style's targets as they are.
type Targets struct {
	Missing []gpu.Target // for the bounds of missing objects
	Blended []gpu.Target // nil to draw only what is opaque
}

func (k kind) String() string {
	name := [...]string{"plain", "full"}[feature.Word(k.is(glsl.KindFull))]
	if k.is(glsl.KindPlant) {
		name += " plant"
	}
	if k.is(glsl.KindMask) {
		name += " masked"
	} else if k.is(glsl.KindBlend) {
		name += " blended"
	}
	return fmt.Sprintf("%s materials (kind %#x)", name, uint16(k))
}

// orderStream hands each instance its entry of the draw order.
var orderStream = []gpu.Stream{{Stride: 4, PerInstance: true, Attributes: []gpu.Attribute{{Type: gpu.Uint}}}}

func (k kind) shaders(style *feature.Style) (vertex, fragment string) {
	if k.is(glsl.KindFull) {
		return "models/full.vert", "materials/full.frag"
	} else if style.High {
		return "models/shadowed.vert", "materials/shadowed.frag"
	}
	return "models/object.vert", "materials/plain.frag"
}

func (d *Drawer) describe(k kind, name string, depth gpu.DepthMode) gpu.GraphicsDesc {
	desc := gpu.GraphicsDesc{
		Name: name + k.String(), Sets: []*gpu.SetLayout{d.drawLayout, d.images.layout, d.ctx.TexturePagesLayout},
		Constants: []uint32{uint32(d.images.count)}, Streams: orderStream, Depth: depth, Cull: gpu.CullBack,
	}
	if k.is(glsl.KindDoubleSided) {
		desc.Cull = gpu.CullNone
	}
	return desc
}

// Compile adds the pipelines that the catalog's materials need and p lacks.
func (d *Drawer) Compile(b *feature.Builder, p *Pipelines, style *feature.Style, targets Targets) {
	for _, k := range d.cache.kinds {
		if p.objects[k] != nil || k.is(seeThrough) && targets.Blended == nil {
			continue
		}
		vertex, fragment := k.shaders(style)
		desc := d.describe(k, "objects with ", gpu.DepthWrite)
		desc.Wireframe = style.Wireframe
		if k.is(glsl.KindBlend) {
			peel := d.describe(k, "layers of ", gpu.DepthWrite)
			peel.Targets, peel.ShortDepth, peel.Wireframe = []gpu.Target{}, true, style.Wireframe
			p.peel[k] = b.Graphics(style, vertex, "materials/peel.frag", int(k), peel)
			desc.Targets, desc.Depth = targets.Blended, gpu.DepthTest
			if k.is(glsl.KindPaged) {
				fragment = "materials/blended.frag"
			}
		}
		p.objects[k] = b.Graphics(style, vertex, fragment, int(k), desc)
	}
	if p.lightPlants == nil && b.Err == nil && slices.ContainsFunc(d.cache.kinds, func(k kind) bool { return k.is(glsl.KindPlant) }) {
		p.sways = style.High
		p.lightPlants, b.Err = b.Device.NewCompute(gpu.ComputeDesc{
			Name: "light of plants, " + style.Name, Code: shaders.SPIRV("models/plants.comp"), Sets: d.cullSets(),
			Constants: []uint32{feature.Word(style.Daylit), 0, feature.Word(style.High)},
		})
	}
	if p.missing == nil {
		p.missing = b.Graphics(style, "models/missing.vert", "models/missing.frag", 0, gpu.GraphicsDesc{
			Name: "missing objects", Sets: []*gpu.SetLayout{d.drawLayout}, Streams: orderStream, Targets: targets.Missing, Depth: gpu.DepthTest,
		})
	}
}
