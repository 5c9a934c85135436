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
	"github.com/farfield/farfield/internal/render/sky"
)

const (
	lightPool = "light" // in the device's account

	cloudsAbovePeak = 2500 // metres
	ripplePeriod    = 1024 // metres
)

// cloudDrift is how many periods of their texture the clouds cross in a day. Whole numbers leave no jump at midnight.
var cloudDrift = [2]float64{7, 2}

// daylight is what lights the world: the sun, and the two maps of what hides it.
type daylight struct {
	trueSun   mgl64.Vec3 // for which light was worked out; zero for the plain light of the debug views
	light     sky.Light
	cascades  cascades
	mountains *horizon.Map
	shadowMap *gpu.Image // of near objects

	uniforms *gpu.Buffer
	compare  *gpu.Sampler
}

// daylightUniforms is the Daylight of shaders/common/daylight.glsl.
type daylightUniforms struct {
	sunLight                [3]float32
	night                   float32
	skyLight                [3]float32
	skyline                 float32
	bounceLight             [3]float32
	_                       float32
	cloudLight              [3]float32
	_                       float32
	glowLight               [3]float32
	_                       float32
	sunAzimuth, cloudOffset [2]float32
	sun                     [3]float32
	_                       float32
	sunRight                [3]float32
	hasShadows              float32
	sunUp                   [3]float32
	seconds                 float32
	cascades                [glsl.Cascades][4]float32
	camera, nearby          [2]float32
	water, cloudBase        float32
	_                       [2]float32
	horizon                 horizon.Uniforms
}

// plainLight lights the debug views, at any time of day.
var plainLight = sky.Light{
	Direction: mgl64.Vec3{-0.63, 0.454, 0.63}.Normalize(),
	Direct:    mgl64.Vec3{2.75, 2.38, 1.85}, Sky: mgl64.Vec3{0.38, 0.50, 0.74}, Bounce: mgl64.Vec3{0.44, 0.41, 0.30},
}

// follow works out the light if the sun has moved. A zero sun gives the plain light.
func (d *daylight) follow(sun mgl64.Vec3) {
	if sun == (mgl64.Vec3{}) {
		d.light = plainLight
	} else if sun != d.trueSun {
		d.light = sky.LightOf(sun)
	}
	d.trueSun = sun
}

func (d *daylight) open(b *feature.Builder, mountains *horizon.Map) {
	d.mountains, d.compare = mountains, b.Sampler(gpu.SamplerDesc{Name: "shadow map", Linear: true, Compare: true})
	d.uniforms = b.Buffer(gpu.BufferDesc{Name: "daylight uniforms", Size: int64(unsafe.Sizeof(daylightUniforms{})), Usage: gpu.Uniform})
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
		d.shadowMap, d.cascades = image, cascades{}
	}
}

// bindings returns the end of a frame's set.
func (d *daylight) bindings() []gpu.Binding {
	return []gpu.Binding{{Buffer: d.uniforms}, d.mountains.Binding(), {Image: d.shadowMap, Sampler: d.compare}}
}

func (d *daylight) uniformsOf(f *Frame, w *assets.World, shadows bool, skyline float32) daylightUniforms {
	at := &f.View.Position
	sin, cos := math.Sincos(math.Atan2(d.trueSun[2], d.trueSun[0]))
	u := daylightUniforms{
		sunLight: single(d.light.Direct), skyLight: single(d.light.Sky), bounceLight: single(d.light.Bounce), cloudLight: single(d.light.Cloud),
		glowLight: single(d.light.Glow), night: float32(d.light.Night), skyline: skyline, sunAzimuth: [2]float32{float32(cos), float32(sin)},
		sunRight: single(d.cascades.Axes[0]), sunUp: single(d.cascades.Axes[1]), sun: single(d.light.Direction), cascades: d.cascades.Boxes,
		water: -1e9, cloudBase: float32(w.Heights[1] + cloudsAbovePeak - at[1]),
		horizon: d.mountains.Uniforms(f.View, d.light.Direction, f.Exact),
	}
	for c, metres := range [2]float64{at[0], at[2]} {
		u.cloudOffset[c] = float32(math.Mod(metres/glsl.CloudPeriod-cloudDrift[c]*f.TimeOfDay.Hours()/24, 1))
		u.camera[c], u.nearby[c] = float32(metres), float32(math.Mod(metres, ripplePeriod))
	}
	if w.Map.PaintedWater {
		u.water = 1e9 // no ground is too high to be water
	} else if w.Water != nil {
		u.water = float32(*w.Water - at[1])
	}
	if !f.Exact { // a settled frame is the same however long it took to settle
		u.seconds = float32((f.View.Time % (glsl.WaveSeconds * time.Second)).Seconds())
	}
	if shadows {
		u.hasShadows = 1
	}
	return u
}
