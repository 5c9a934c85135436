package render

import (
	"math"

	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/render/sky"
)

// air holds the lookup tables of the sky and the haze. They do not depend on where the camera looks, so the air table is made again
// only when the sun has moved, or the camera has climbed or sunk by a step.
type air struct {
	sunlight, table, clouds *gpu.Image
	linear, repeating       *gpu.Sampler
	layout                  *gpu.SetLayout
	set                     *gpu.Set
	pipeline                *gpu.Pipeline
	made                    airConstants // what the table holds
}

// airConstants is the Air of shaders/render/air.comp.
type airConstants struct {
	exposure                   [3]float32
	sunSine, altitude, skyline float32
}

// MakeTables computes the sky's tables, which the first Renderer of a process otherwise waits for. Any goroutine may call it.
func MakeTables() {
	sky.SunlightTable()
	sky.CloudNoise()
}

func (a *air) open(b *feature.Builder) {
	image := func(name string, width, height int, texels []sky.Texel) *gpu.Image {
		m := b.Image(gpu.ImageDesc{Name: name, Pool: lightPool, Format: gpu.RGBA16Float, Width: width, Height: height, Storage: texels == nil})
		if texels != nil {
			b.UploadImage(m, block.Bytes(texels))
		}
		return m
	}
	a.sunlight = image("sunlight table", glsl.SunlightColumns, glsl.TransmittanceRows+glsl.ScatteredRows, sky.SunlightTable())
	a.clouds = image("cloud noise", glsl.CloudTexels, glsl.CloudTexels, sky.CloudNoise())
	a.table = image("air table", glsl.AirColumns*glsl.AirSlices, glsl.AirRows, nil)
	a.linear, a.repeating = b.Sampler(gpu.SamplerDesc{Name: "linear", Linear: true}), b.Sampler(gpu.SamplerDesc{Name: "repeating", Linear: true, Repeat: true})
	a.layout = b.Layout("air table", gpu.Texture, gpu.StorageImage)
	a.set = b.Set(a.layout, "air table", gpu.Binding{Image: a.sunlight, Sampler: a.linear}, gpu.Binding{Image: a.table})
}

func (a *air) compile(b *feature.Builder) {
	if a.pipeline == nil {
		a.pipeline = b.Compute("render/air", a.layout)
	}
}

func (a *air) bindings() []gpu.Binding {
	return []gpu.Binding{{Image: a.table, Sampler: a.linear}, {Image: a.clouds, Sampler: a.repeating}}
}

// airFor returns the table's inputs for a camera some metres above the lowest ground.
func airFor(light *sky.Light, sunSine, metres float64) airConstants {
	// A step is 20 m near the ground, where it changes the haze by under 2%, and longer in thinner air.
	const firstStep, growth = 20, 0.012
	steps := math.Round(math.Log1p(max(metres, 0)*growth/firstStep) / growth)
	altitude := min(math.Expm1(steps*growth)*firstStep/growth/1000, 0.75*glsl.AirHeight)
	dip := math.Acos(glsl.EarthRadius / (glsl.EarthRadius + altitude))
	return airConstants{single(light.Exposure), float32(sunSine), float32(altitude), float32(-math.Sin(dip))}
}

func (a *air) record(c *gpu.Commands, wanted airConstants) {
	if wanted == a.made {
		return
	}
	a.made = wanted
	c.BeginPass("atmosphere")
	c.Barrier(gpu.StageDraw|gpu.StageCompute, gpu.StageCompute, a.table) // earlier frames' use, before these writes
	c.Bind(a.pipeline)
	c.BindSet(0, a.set)
	c.Push(gpu.AsBytes(&a.made))
	c.Dispatch(glsl.AirColumns/glsl.AirGroup, glsl.AirRows/glsl.AirGroup, 1)
	c.Barrier(gpu.StageCompute, gpu.StageDraw|gpu.StageCompute, a.table)
	c.EndPass()
}
