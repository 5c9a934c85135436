package render

import (
	"math"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/horizon"
	"github.com/farfield/farfield/lod"
)

const (
	lightPool = "light" // in the device's account

	cloudsAbovePeak = 2500 // metres
	ripplePeriod    = 1024 // metres

	// The finest cascade is this many metres wide, and each of the others so many times the one before.
	finestCascade, cascadeGrowth = 40, 3.5
	// cascadeLead is the share of its extent by which a cascade's middle lies ahead of the camera.
	cascadeLead = 0.3
)

// daylight is what lights the world: the sun, and the two maps of what hides it.
type daylight struct {
	sun       sunAxes
	mountains *horizon.Map
	blank     *gpu.Image // for a binding that is not read
	shadowMap *gpu.Image // of near objects

	uniforms        [gpu.FramesInFlight]*gpu.Buffer
	linear, compare *gpu.Sampler
}

// daylightUniforms is the Daylight of shaders/common/daylight.glsl.
type daylightUniforms struct {
	sun              [3]float32
	_                float32
	sunRight         [3]float32
	hasShadows       float32
	sunUp            [3]float32
	seconds          float32
	cascades         [glsl.Cascades][4]float32
	camera, nearby   [2]float32
	water, cloudBase float32
	_                [2]float32
	horizon          horizon.Uniforms
}

// sunAxes are right, up and towards the sun.
type sunAxes [3]mgl64.Vec3

// southWestSun returns the axes of a sun in the south-west.
func southWestSun() sunAxes {
	sun := mgl64.Vec3{-0.63, 0.454, 0.63}.Normalize()
	sin, cos := math.Sincos(math.Atan2(sun[0], sun[2]))
	right := mgl64.Vec3{cos, 0, -sin}
	return sunAxes{right, sun.Cross(right), sun}
}

// cascade returns the middle of a cascade along the sun's axes, from the camera, and its texel, all in metres.
// Its size never changes and it moves by whole texels, so a shadow falls on the same ones however the camera moves.
func (a *sunAxes) cascade(v *lod.View, i int) (cascade [4]float32) {
	width := finestCascade * math.Pow(cascadeGrowth, float64(i))
	texel := width / glsl.CascadeWidth
	extent := [3]float64{width, texel * glsl.CascadeHeight, width}
	for c, axis := range a {
		camera := axis.Dot(v.Position)
		cascade[c] = float32(math.Round((camera+axis.Dot(v.Forward)*cascadeLead*extent[c])/texel)*texel - camera)
	}
	cascade[3] = float32(texel)
	return cascade
}

func (d *daylight) open(b *feature.Builder, mountains *horizon.Map) {
	d.sun, d.mountains = southWestSun(), mountains
	d.blank = b.Image(gpu.ImageDesc{Name: "blank", Pool: lightPool, Format: gpu.RGBA8, Width: 1, Height: 1, Clear: true})
	d.linear, d.compare = b.Sampler(gpu.SamplerDesc{Name: "linear", Linear: true}), b.Sampler(gpu.SamplerDesc{Name: "shadow map", Linear: true, Compare: true})
	for i := range d.uniforms {
		d.uniforms[i] = b.Buffer(gpu.BufferDesc{Name: "daylight uniforms", Size: int64(unsafe.Sizeof(daylightUniforms{})), Usage: gpu.Uniform, Place: gpu.HostWrite})
	}
}

// sizeShadowMap makes the shadow map. Where it is not used there is still one texel, for the pipelines to have bound.
func (d *daylight) sizeShadowMap(b *feature.Builder, used bool) {
	desc := gpu.ImageDesc{Name: "shadow map", Pool: lightPool, Format: gpu.Depth16, Width: 1, Height: 1, Target: true}
	if used {
		desc.Width, desc.Height = glsl.CascadeWidth, glsl.Cascades*glsl.CascadeHeight
	}
	if d.shadowMap != nil {
		if width, _ := d.shadowMap.Size(0); width == desc.Width {
			return
		}
	}
	if image := b.Image(desc); b.Err == nil {
		d.shadowMap.Destroy()
		d.shadowMap = image
	}
}

// bindings returns the end of a frame's set.
func (d *daylight) bindings(slot int) []gpu.Binding {
	return []gpu.Binding{{Buffer: d.uniforms[slot]}, d.mountains.Binding(), {Image: d.shadowMap, Sampler: d.compare}}
}

func (d *daylight) write(slot uint64, f *Frame, w *assets.World, shadows bool) {
	single := func(v mgl64.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }
	at := &f.View.Position
	u := daylightUniforms{
		sunRight: single(d.sun[0]), sunUp: single(d.sun[1]), sun: single(d.sun[2]),
		water: -1e9, cloudBase: float32(w.Heights[1] + cloudsAbovePeak - at[1]),
		horizon: d.mountains.Uniforms(f.View, d.sun[2], f.Exact),
	}
	for c, metres := range [2]float64{at[0], at[2]} {
		u.camera[c], u.nearby[c] = float32(metres), float32(math.Mod(metres, ripplePeriod))
	}
	if w.Water != nil {
		u.water = float32(*w.Water - at[1])
	}
	if !f.Exact { // a settled frame is the same however long it took to settle
		u.seconds = float32((f.View.Time % (glsl.WaveSeconds * time.Second)).Seconds())
	}
	if shadows {
		u.hasShadows = 1
	}
	for i := range u.cascades {
		u.cascades[i] = d.sun.cascade(&f.View.View, i)
	}
	gpu.AsSlice[daylightUniforms](d.uniforms[slot].Bytes())[0] = u
}
