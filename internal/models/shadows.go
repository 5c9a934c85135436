package models

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/lod"
)

// Cascades say which strips of the shadow map a frame draws, and what they show.
type Cascades struct {
	Set   uint32                    // bit i for cascade i
	Axes  [3]mgl64.Vec3             // right, up and towards the sun
	Boxes [glsl.Cascades][4]float32 // as the shaders have them: the middle along the axes, from the camera, and the texel, in metres
}

// AllCascades is a Set.
const AllCascades = 1<<glsl.Cascades - 1

// touch reports whether a box may reach into a cascade of the set.
func (c *Cascades) touch(box *lod.Box) bool {
	apart := ^c.Set
	for a, texels := range [3]float32{glsl.CascadeWidth, glsl.CascadeHeight, glsl.CascadeDepth} {
		var low, high float32
		for k, share := range c.Axes[a] {
			from, to := float32(share)*box.Min[k], float32(share)*box.Max[k]
			low, high = low+min(from, to), high+max(from, to)
		}
		for i := range c.Boxes {
			if middle, half := c.Boxes[i][a], c.Boxes[i][3]*texels/2; high < middle-half || low > middle+half {
				apart |= 1 << i
			}
		}
	}
	return ^apart != 0
}

// ShadowPipelines choose and draw the objects that cast shadows. The zero value has none yet.
type ShadowPipelines struct {
	choose  objectPipelines
	casters byKind
}

// asCaster keeps only the bits that matter to a shadow.
func (k kind) asCaster() kind {
	if !k.is(seeThrough) {
		return glsl.KindDoubleSided
	}
	return k&(seeThrough|glsl.KindFull|glsl.KindSamplers|1<<assets.ColourMap) | glsl.KindDoubleSided
}

// CompileShadows is Compile for a shadow map.
func (d *Drawer) CompileShadows(b *feature.Builder, p *ShadowPipelines, style *feature.Style) {
	if p.choose[0] == nil {
		p.choose = d.compileOverObjects(b, "models/casters")
	}
	for _, k := range d.cache.kinds {
		if k := k.asCaster(); p.casters[k] == nil {
			desc := d.describe(k, "casters with ", gpu.DepthWrite)
			desc.Targets, desc.ShortDepth = []gpu.Target{}, true
			p.casters[k] = b.Graphics(style, "models/caster.vert", "materials/caster.frag", int(k), desc)
		}
	}
}

// RecordCasters writes the shadow map's draws. It borrows the lists before the view needs them, so shadows take no memory but
// the map's.
func (d *Drawer) RecordCasters(r *feature.Recorder, p *ShadowPipelines, cascades *Cascades) {
	constants := cullConstants{shadows: 1, sways: 1, cascades: cascades.Set}
	r.BeginPass("casters")
	d.findCut(r, &p.choose, &constants, cascades)
	d.writeDraws(r, &constants, nil)
	r.EndPass()
}

// RecordShadows draws what RecordCasters chose, inside the shadow map's pass. That pass should clear the map if all cascades are drawn.
// Otherwise it should load it, and the strips that are drawn are cleared here.
func (d *Drawer) RecordShadows(r *feature.Recorder, p *ShadowPipelines, cascades *Cascades) {
	for i := range glsl.Cascades {
		if cascades.Set != AllCascades && cascades.Set>>i&1 != 0 {
			r.ClearDepth(gpu.Rect{Y: i * glsl.CascadeHeight, Width: glsl.CascadeWidth, Height: glsl.CascadeHeight})
		}
	}
	for _, k := range d.cache.kinds {
		d.drawKind(r, p.casters[k.asCaster()], k, 0)
	}
}
