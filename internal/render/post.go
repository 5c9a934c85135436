package render

import (
	"cmp"
	"image"
	"slices"
	"unsafe"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/models"
)

// post holds what the passes after the main one read. The lit view is drawn as light, in floating point. At low quality one pass
// takes that through the tone curve. At high quality the way is:
//
//	light -> occlusion, water, blended objects -> shaded -> temporal anti-aliasing, with the tone curve -> output
type post struct {
	light, occlusion, shaded *gpu.Image
	waterTiles               *gpu.Buffer
	layout                   *gpu.SetLayout
	sets                     [2]*gpu.Set // of shaders/render/screen.glsl, with each history
	latest                   int         // the history that has the last frame
	nearest                  *gpu.Sampler
	upscale                  *gpu.Pipeline // nil until there is an output that needs it
}

// lightFormat returns that of the main pass. At high quality the later passes need its alpha.
func lightFormat(high bool) gpu.Format {
	if high {
		return gpu.RGBA16Float
	}
	return gpu.RGB11Float
}

const shadedFormat = gpu.RGB11Float

type postPipelines struct{ occlusion, darken, water, motion, temporal, tone *gpu.Pipeline }

func (p *post) open(b *feature.Builder) {
	p.layout = b.Layout("screen", append(slices.Repeat([]gpu.BindingType{gpu.Texture}, 7), gpu.StorageBuffer)...)
	p.nearest = b.Sampler(gpu.SamplerDesc{Name: "nearest"})
}

func (p *post) describe(name string, to gpu.Format) gpu.GraphicsDesc {
	return gpu.GraphicsDesc{Name: name, Sets: []*gpu.SetLayout{p.layout}, Targets: []gpu.Target{{Format: to}}}
}

func (p *post) compile(b *feature.Builder, style *feature.Style) postPipelines {
	fullScreen := func(shader string, to gpu.Format) *gpu.Pipeline {
		return b.Graphics(style, "render/sky.vert", "render/"+shader+".frag", 0, p.describe(shader, to))
	}
	tone := fullScreen("tone", gpu.RGBA8)
	if !style.High {
		return postPipelines{tone: tone}
	}
	temporal := p.describe("temporal", gpu.RGBA8)
	temporal.Targets = append(temporal.Targets, gpu.Target{Format: gpu.RGB10A2})
	// Only the far faces of a box are drawn, so that the camera may be inside it.
	motion := p.describe("motion", lightFormat(true))
	motion.Cull, motion.Streams = gpu.CullBack, []gpu.Stream{{Stride: int(unsafe.Sizeof(models.Motion{})), PerInstance: true}}
	for row := range 6 {
		motion.Streams[0].Attributes = append(motion.Streams[0].Attributes, gpu.Attribute{Location: row, Type: gpu.Vec4, Offset: 16 * row})
	}
	return postPipelines{
		occlusion: fullScreen("occlusion", gpu.RGBA16Float), darken: fullScreen("darken", shadedFormat), tone: tone,
		temporal: b.Graphics(style, "render/sky.vert", "render/temporal.frag", 0, temporal),
		water:    b.Graphics(style, "render/water.vert", "render/water.frag", 0, p.describe("water", shadedFormat)),
		motion:   b.Graphics(style, "render/motion.vert", "render/motion.frag", 0, motion),
	}
}

func waterTiles(pixels image.Point) int {
	return ((pixels.X-1)/glsl.WaterTile + 1) * ((pixels.Y-1)/glsl.WaterTile + 1)
}

// bindPost follows new targets.
func (r *Renderer) bindPost(b *feature.Builder) {
	p := &r.post
	// The light stands in for the images that low quality lacks.
	linear := func(m *gpu.Image) gpu.Binding { return gpu.Binding{Image: cmp.Or(m, p.light), Sampler: r.air.linear} }
	nearest := func(m *gpu.Image) gpu.Binding { return gpu.Binding{Image: cmp.Or(m, p.light), Sampler: p.nearest} }
	p.waterTiles = b.Buffer(waterTilesDesc(r.sizes.Drawn))
	for i, history := range r.temporal.histories {
		p.sets[i] = b.Set(p.layout, "screen", linear(p.light), nearest(r.Targets.Depth), nearest(p.occlusion), nearest(p.shaded), linear(history),
			nearest(r.Targets.Feedback), linear(r.Targets.Colour), gpu.Binding{Buffer: p.waterTiles})
	}
	if r.sizes.upscaled() && p.upscale == nil {
		desc := p.describe("upscale", gpu.RGBA8)
		desc.Depth = gpu.DepthWrite
		p.upscale = b.Graphics(&feature.Style{Name: "all views"}, "render/sky.vert", "render/upscale.frag", 0, desc)
	}
}

// mainTarget returns the image that the main pass draws to. Debug views have no use for light beyond white, and some need
// their colours exact.
func (r *Renderer) mainTarget() *gpu.Image {
	if r.shown.style.Daylit {
		return r.post.light
	}
	return r.Targets.Colour
}

// recordPost finishes the picture of the main pass, and leaves it in the output.
func (r *Renderer) recordPost(rec *feature.Recorder, f *Frame, temporal bool) error {
	if r.shown.style.High {
		r.recordOcclusion(rec)
		r.recordWater(rec)
		r.recordBlended(rec, r.post.shaded)
	} else {
		r.recordBlended(rec, r.mainTarget())
	}
	if r.shown.style.Daylit && !temporal {
		rec.BeginPass("tone mapping")
		r.post.fill(rec, r.shown.post.tone, gpu.Rendering{Colour: [2]*gpu.Image{r.Targets.Colour}})
		rec.EndPass()
	}
	r.recordUpscale(rec)
	if !temporal {
		return nil
	}
	return r.recordTemporal(rec, f)
}

func (r *Renderer) recordOcclusion(rec *feature.Recorder) {
	p := &r.post
	rec.BeginPass("occlusion")
	rec.Barrier(gpu.StageDraw|gpu.StageCopy, gpu.StageCopy, p.waterTiles) // the last frame's water has read them
	rec.Fill(p.waterTiles, 0, p.waterTiles.Size(), 0)
	rec.Barrier(gpu.StageCopy, gpu.StageDraw, p.waterTiles)
	p.fill(rec, r.shown.post.occlusion, gpu.Rendering{Colour: [2]*gpu.Image{p.occlusion}})
	rec.Barrier(gpu.StageDraw, gpu.StageDraw, p.waterTiles) // their marking, before the water pass
	p.fill(rec, r.shown.post.darken, gpu.Rendering{Colour: [2]*gpu.Image{p.shaded}})
	rec.EndPass()
}

func (r *Renderer) recordWater(rec *feature.Recorder) {
	if r.ctx.World.Water == nil && !r.ctx.World.Map.PaintedWater {
		return
	}
	rec.BeginPass("water")
	r.post.begin(rec, r.shown.post.water, gpu.Rendering{Colour: [2]*gpu.Image{r.post.shaded}, Load: true})
	rec.Commands.Draw(6*waterTiles(r.sizes.Drawn), 1, 0, 0)
	rec.EndRendering()
	rec.EndPass()
}

// recordUpscale fills an output that is larger than the frame. Temporal anti-aliasing then replaces its colour with a sharper one.
func (r *Renderer) recordUpscale(rec *feature.Recorder) {
	if r.sizes.upscaled() {
		rec.BeginPass("upscale")
		r.post.fill(rec, r.post.upscale, gpu.Rendering{Colour: [2]*gpu.Image{r.Output.Colour}, Depth: r.Output.Depth})
		rec.EndPass()
	}
}

// begin starts a render pass for a pipeline that reads the screen.
func (p *post) begin(rec *feature.Recorder, pipeline *gpu.Pipeline, to gpu.Rendering) {
	rec.BeginRendering(to)
	rec.Bind(pipeline)
	rec.BindSet(1, p.sets[p.latest])
}

// fill runs such a pipeline for every pixel.
func (p *post) fill(rec *feature.Recorder, pipeline *gpu.Pipeline, to gpu.Rendering) {
	p.begin(rec, pipeline, to)
	rec.Draw(3)
	rec.EndRendering()
}
