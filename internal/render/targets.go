package render

import (
	"fmt"
	"image"
	"math"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
)

// Targets are the images that a frame is drawn into.
type Targets struct{ Colour, Feedback, Depth *gpu.Image }

// An Output is the finished picture, and its depth. These are the Targets' own images unless the frame is upscaled.
type Output struct{ Colour, Depth *gpu.Image }

// Sizes are the pixels in which the world is drawn, and those of the output. They may differ only at high quality.
type Sizes struct{ Drawn, Output image.Point }

func (s Sizes) upscaled() bool { return s.Drawn != s.Output }

// Upscales reports whether the output may be larger than what is drawn.
func (r *Renderer) Upscales() bool { return r.high }

// A target is an image whose size follows the picture's, and where it is kept.
type target struct {
	gpu.ImageDesc
	image **gpu.Image
}

func (r *Renderer) listTargets(s Sizes) (list []target) {
	add := func(to **gpu.Image, name string, format gpu.Format, size image.Point) {
		list = append(list, target{gpu.ImageDesc{Name: name, Pool: Pool, Format: format, Width: size.X, Height: size.Y, Target: true}, to})
	}
	add(&r.Targets.Colour, "colour", gpu.RGBA8, s.Drawn)
	add(&r.Targets.Feedback, "feedback", gpu.RGBA8Uint, s.Drawn)
	add(&r.Targets.Depth, "depth", gpu.Depth32, s.Drawn)
	add(&r.post.light, "light", lightFormat(r.high), s.Drawn)
	if r.high {
		add(&r.post.occlusion, "occlusion", gpu.RGBA16Float, s.Drawn.Add(image.Pt(1, 1)).Div(2))
		add(&r.post.shaded, "shaded light", shadedFormat, s.Drawn)
		add(&r.temporal.histories[0], "history A", gpu.RGB10A2, s.Output)
		add(&r.temporal.histories[1], "history B", gpu.RGB10A2, s.Output)
	}
	if s.upscaled() {
		add(&r.Output.Colour, "upscaled colour", gpu.RGBA8, s.Output)
		add(&r.Output.Depth, "upscaled depth", gpu.Depth32, s.Output)
	}
	for i := 0; i < glsl.BlendLayers && r.blends(); i++ {
		add(&r.layers.depths[i], fmt.Sprintf("depth of blended layer %d", i), gpu.Depth16, s.Drawn)
	}
	return list
}

func waterTilesDesc(pixels image.Point) gpu.BufferDesc {
	const alignment = 4096
	return gpu.BufferDesc{Name: "water tiles", Pool: Pool, Size: int64(4*waterTiles(pixels)+alignment-1) &^ (alignment - 1), Usage: gpu.Storage}
}

// TargetBytes returns the memory that pictures of some sizes take.
func (r *Renderer) TargetBytes(s Sizes) (total int64, err error) {
	for _, t := range r.listTargets(s) {
		bytes, err := r.ctx.Device.ImageBytes(t.ImageDesc)
		if err != nil {
			return 0, err
		}
		total += bytes
	}
	plants, err := r.grass.bytes(r.ctx.Device, s.Drawn)
	return total + plants + waterTilesDesc(s.Drawn).Size + pyramidBytes(s.Drawn), err
}

// FreeTargets frees the targets. The GPU must be idle, and Resize must follow before the next frame.
func (r *Renderer) FreeTargets() {
	for _, t := range r.listTargets(r.sizes) {
		(*t.image).Destroy()
	}
	for _, set := range r.post.sets {
		set.Destroy()
	}
	r.post.waterTiles.Destroy()
	r.pyramid.free()
	r.grass.Free()
}

// Resize makes new targets. The GPU must be idle.
func (r *Renderer) Resize(s Sizes) (err error) {
	r.FreeTargets()
	r.sizes, r.temporal.samples = s, 0
	for _, t := range r.listTargets(s) {
		if *t.image, err = r.ctx.Device.NewImage(t.ImageDesc); err != nil {
			return err
		}
	}
	if !s.upscaled() {
		r.Output = Output{r.Targets.Colour, r.Targets.Depth}
	}
	b := r.ctx.Builder()
	r.bindPost(b)
	r.pyramid.allocate(b, r.Targets.Depth, r.post.nearest)
	r.grass.allocate(b, s.Drawn)
	r.bindFrameSets(b)
	if b.Err != nil {
		return b.Err
	}
	return r.Pages.SetFeedbackImage(r.Targets.Feedback)
}

// ReadColour waits for the last frame and returns its picture.
func (r *Renderer) ReadColour() (*image.RGBA, error) {
	pixels, err := r.ctx.Device.ReadImage(r.Output.Colour, 0, 0)
	if err != nil {
		return nil, err
	}
	for i := 3; i < len(pixels); i += 4 {
		pixels[i] = 255
	}
	width, height := r.Output.Colour.Size(0)
	return &image.RGBA{Pix: pixels, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}, nil
}

// ReadDepth is ReadColour for the depth as the GPU keeps it. Metres converts that.
func (r *Renderer) ReadDepth() ([]float32, error) {
	bytes, err := r.ctx.Device.ReadImage(r.Targets.Depth, 0, 0)
	return gpu.AsSlice[float32](bytes), err
}

// Metres turns depths into metres along the view axis, with +Inf for sky.
func Metres(depth []float32) []float32 {
	for i, reversed := range depth {
		if depth[i] = float32(math.Inf(1)); reversed > 0 {
			depth[i] = NearPlane / reversed
		}
	}
	return depth
}

// A FeedbackTexel is what the main pass says of a pixel: see shaders/common/feedback.glsl.
type FeedbackTexel [4]byte

// Object reports whether the pixel shows an object.
func (t FeedbackTexel) Object() bool { return t[2] >= glsl.FeedbackTexturePage }

// Grass reports whether the pixel shows a blade, a flower or a stone. The other methods then tell what is behind that.
func (t FeedbackTexel) Grass() bool { return t[3] == glsl.PixelGrass }

// Backdrop reports whether a pixel that has a depth shows what lies beyond the world's edge.
func (t FeedbackTexel) Backdrop() bool { return t[3] == glsl.PixelSky }

// Request returns the number by which an object's pixel asks for a texture page, if it does.
func (t FeedbackTexel) Request() (request int, ok bool) {
	return int(t[0]) | int(t[1])<<8 | int(t[2]-glsl.FeedbackTexturePage)<<16, t.Object() && t[2] < glsl.FeedbackObject
}

// Proxy reports whether that object is part of a proxy.
func (t FeedbackTexel) Proxy() bool { return t[2] >= glsl.FeedbackProxy }

// ReadFeedbackImage is ReadColour for the feedback image.
func (r *Renderer) ReadFeedbackImage() ([]FeedbackTexel, error) {
	if r.shown.style.View == glsl.ViewClay {
		return r.readClayFeedback()
	}
	bytes, err := r.ctx.Device.ReadImage(r.Targets.Feedback, 0, 0)
	return gpu.AsSlice[FeedbackTexel](bytes), err
}
