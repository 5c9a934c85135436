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

// A target is an image that has the picture's size, and where it is kept.
type target struct {
	gpu.ImageDesc
	image **gpu.Image
}

func (r *Renderer) listTargets(width, height int) (list []target) {
	add := func(image **gpu.Image, name string, format gpu.Format) {
		list = append(list, target{gpu.ImageDesc{Name: name, Pool: Pool, Format: format, Width: width, Height: height, Target: true}, image})
	}
	add(&r.Targets.Colour, "colour", gpu.RGBA8)
	add(&r.Targets.Feedback, "feedback", gpu.RGBA8Uint)
	add(&r.Targets.Depth, "depth", gpu.Depth32)
	add(&r.post.light, "light", lightFormat(r.high))
	if r.high {
		add(&r.post.spare, "occluded light", spareFormat)
	}
	for i := 0; i < glsl.BlendLayers && r.blends(); i++ {
		add(&r.layers.depths[i], fmt.Sprintf("depth of blended layer %d", i), gpu.Depth16)
	}
	return list
}

// TargetBytes returns the memory that pictures of a size take.
func (r *Renderer) TargetBytes(width, height int) (total int64, err error) {
	for _, t := range r.listTargets(width, height) {
		bytes, err := r.ctx.Device.ImageBytes(t.ImageDesc)
		if err != nil {
			return 0, err
		}
		total += bytes
	}
	plants, err := r.grass.bytes(r.ctx.Device, image.Pt(width, height))
	return total + plants + pyramidBytes(image.Pt(width, height)), err
}

// FreeTargets frees the targets. The GPU must be idle, and Resize must follow before the next frame.
func (r *Renderer) FreeTargets() {
	for _, t := range r.listTargets(0, 0) {
		(*t.image).Destroy()
	}
	r.pyramid.free()
	r.grass.Free()
}

// Resize makes new targets. The GPU must be idle.
func (r *Renderer) Resize(width, height int) (err error) {
	r.FreeTargets()
	for _, t := range r.listTargets(width, height) {
		if *t.image, err = r.ctx.Device.NewImage(t.ImageDesc); err != nil {
			return err
		}
	}
	b := r.ctx.Builder()
	r.post.bind(b, &r.Targets, r.daylight.linear)
	r.pyramid.allocate(b, r.Targets.Depth, r.post.nearest)
	r.grass.allocate(b, image.Pt(width, height))
	r.bindFrameSets(b)
	if b.Err != nil {
		return b.Err
	}
	return r.Pages.SetFeedbackImage(r.Targets.Feedback)
}

// ReadColour waits for the last frame and returns its picture.
func (r *Renderer) ReadColour() (*image.RGBA, error) {
	pixels, err := r.ctx.Device.ReadImage(r.Targets.Colour, 0, 0)
	if err != nil {
		return nil, err
	}
	for i := 3; i < len(pixels); i += 4 {
		pixels[i] = 255
	}
	width, height := r.Targets.Colour.Size(0)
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
