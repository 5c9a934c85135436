package models

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
)

// A shader that may discard keeps a card from writing depths before it shades, and in a forest most fragments are holes or are hidden by
// later ones. Sorting would cure only the second. So with Options.Prepass, plants and all that has holes first draw only their depths,
// with a short shader. Their colours follow where the depth is equal, so each pixel is lit once.
//
// Solid objects need a discard only while they fade. Those that do are left to the second phase of occlusion culling, which has draws of
// its own anyway, and the first phase has no discard.
//
// A software driver gains nothing from this: its time goes on vertices, of which there are then twice as many.

type prepassPipelines struct {
	depths [2]byKind // without and with fades
	keep   byKind    // write colours: of foliage where the depth is equal, and of solid objects that do not fade
}

func (k kind) prepassed() bool { return k.is(glsl.KindPlant|glsl.KindMask) && !k.is(glsl.KindBlend) }

// asDepth keeps only the bits that matter to a depth.
func (k kind) asDepth() kind {
	if !k.is(glsl.KindMask) {
		return k & glsl.KindDoubleSided
	}
	return k &^ (glsl.KindMaps &^ (1 << assets.ColourMap))
}

// CompilePrepass adds the pipelines that Options.Prepass needs and p lacks.
func (d *Drawer) CompilePrepass(b *feature.Builder, p *Pipelines, style *feature.Style) {
	for _, k := range d.cache.kinds {
		if p.prepass.keep[k] != nil || k.is(glsl.KindBlend) {
			continue
		}
		desc := d.describe(k, "objects beside the prepass, with ", gpu.DepthWrite)
		if k.prepassed() {
			desc.Depth = gpu.DepthEqual
			d.compileDepths(b, &p.prepass, style, k.asDepth())
		}
		vertex, fragment := k.shaders(style)
		desc.Constants = append(desc.Constants, 0)
		p.prepass.keep[k] = b.Graphics(style, vertex, fragment, int(k), desc)
	}
}

func (d *Drawer) compileDepths(b *feature.Builder, p *prepassPipelines, style *feature.Style, k kind) {
	for fades, name := range [...]string{"depths of ", "depths of fading "} {
		if p.depths[fades][k] != nil {
			return
		}
		desc := d.describe(k, name, gpu.DepthWrite)
		desc.Constants = append(desc.Constants, uint32(fades))
		for _, target := range style.Targets {
			desc.Targets = append(desc.Targets, gpu.Target{Format: target.Format, Keep: gpu.AllChannels})
		}
		p.depths[fades][k] = b.Graphics(style, "models/depth.vert", "materials/depth.frag", int(k), desc)
	}
}

// fadesLate reports whether the frame leaves all that fades to its second phase.
func (d *Drawer) fadesLate() bool { return d.options.Prepass && d.options.Defers && !d.options.Ordered }

func (d *Drawer) drawsFades() bool { return d.late || !d.fadesLate() }

// RecordDepths draws the depths of foliage, if there is a prepass.
func (d *Drawer) RecordDepths(r *feature.Recorder, p *Pipelines) {
	for _, k := range d.cache.kinds {
		if d.options.Prepass && k.prepassed() {
			d.drawKind(r, p.prepass.depths[feature.Word(d.drawsFades())][k.asDepth()], k, 0)
		}
	}
}

// RecordObjects draws all that is neither blended nor in the prepass from the commands that the GPU has written, one kind of material
// after another.
func (d *Drawer) RecordObjects(r *feature.Recorder, p *Pipelines) {
	pipelines := &p.objects
	if !d.drawsFades() {
		pipelines = &p.prepass.keep
	}
	for _, k := range d.cache.kinds {
		if !k.is(glsl.KindBlend) && (!d.options.Prepass || !k.prepassed()) {
			d.drawKind(r, pipelines[k], k, 0)
		}
	}
}

// RecordFoliage draws the colours of what RecordDepths drew. It should come after all else of its phase, which may hide some of that.
func (d *Drawer) RecordFoliage(r *feature.Recorder, p *Pipelines) {
	for _, k := range d.cache.kinds {
		if d.options.Prepass && k.prepassed() {
			d.drawKind(r, p.prepass.keep[k], k, 0)
		}
	}
}
