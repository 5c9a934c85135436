package render

import (
	"image"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/lod"
)

// Occlusion culling has two phases. The last frame's depths are a good guess at what is hidden, so the first phase draws only the
// clusters and proxies that they do not hide, and the terrain. Acting on that guess alone would leave holes wherever something has come into
// view. So the pyramid is made again from what has been drawn, and the second phase draws those of the others that it does not hide.

// A pyramid is the depth pyramid of shaders/common/pyramid.glsl.
type pyramid struct {
	pipeline      *gpu.Pipeline
	buffer        *gpu.Buffer
	set, depthSet *gpu.Set
	pixels        image.Point

	made bool     // since it was allocated
	view lod.View // that it was last made for
}

// pyramidLevel returns the size of a level in texels.
func pyramidLevel(pixels image.Point, level int) image.Point {
	return pixels.Sub(image.Pt(1, 1)).Div(glsl.PyramidPixels << level).Add(image.Pt(1, 1))
}

// pyramidLevels returns how many there are. No test takes a level coarser than the first with at most four texels a side.
func pyramidLevels(pixels image.Point) (levels int) {
	for size := pyramidLevel(pixels, 0); max(size.X, size.Y) > 4; size = pyramidLevel(pixels, levels) {
		levels++
	}
	return levels + 1
}

func pyramidBytes(pixels image.Point) int64 {
	const header, alignment = 64, 4096
	bytes := header
	for level := range pyramidLevels(pixels) {
		size := pyramidLevel(pixels, level)
		bytes += 4 * size.X * size.Y
	}
	return int64(bytes+alignment-1) / alignment * alignment
}

func (p *pyramid) open(b *feature.Builder) {
	p.pipeline = b.Compute("render/pyramid", b.FrameLayout, b.TextureLayout, b.StorageLayout)
}

func (p *pyramid) free() {
	p.set.Destroy()
	p.depthSet.Destroy()
	p.buffer.Destroy()
}

func (p *pyramid) allocate(b *feature.Builder, depth *gpu.Image, nearest *gpu.Sampler) {
	p.pixels, p.made = image.Pt(depth.Size(0)), false
	p.buffer = b.Buffer(gpu.BufferDesc{Name: "depth pyramid", Pool: Pool, Size: pyramidBytes(p.pixels), Usage: gpu.Storage})
	p.set = b.Set(b.StorageLayout, "depth pyramid", gpu.Binding{Buffer: p.buffer})
	p.depthSet = b.Set(b.TextureLayout, "depth", gpu.Binding{Image: depth, Sampler: nearest})
}

// options returns how a frame's objects are drawn. Where two surfaces meet exactly, the one that is drawn later wins. So an exact
// frame defers clusters only if its camera has not changed, since those are then hidden indeed.
func (p *pyramid) options(f *Frame) models.Options {
	v := &f.View.View
	moved := v.Position.Sub(p.view.Position)
	return models.Options{
		Ordered: f.Exact, Defers: f.Occlusion && p.made && (!f.Exact || *v == p.view),
		Moved: [3]float32{float32(moved[0]), float32(moved[1]), float32(moved[2])},
	}
}

func (p *pyramid) record(rec *feature.Recorder, v *lod.View) {
	p.made, p.view = true, *v
	rec.BeginPass("depth pyramid")
	rec.Bind(p.pipeline)
	rec.BindSet(1, p.depthSet)
	rec.BindSet(2, p.set)
	for level := range int32(pyramidLevels(p.pixels)) {
		size := pyramidLevel(p.pixels, int(level))
		rec.Barrier(gpu.StageCompute, gpu.StageCompute, p.buffer) // the first phase has read the old pyramid, and each level reads the one before
		rec.Push(gpu.AsBytes(&level))
		rec.Dispatch((size.X-1)/glsl.PyramidGroup+1, (size.Y-1)/glsl.PyramidGroup+1, 1)
	}
	rec.Barrier(gpu.StageCompute, gpu.StageCompute, p.buffer) // its last level, before culling reads it
	rec.EndPass()
}
