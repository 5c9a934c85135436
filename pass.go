package farfield

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/render"
)

// A Pass is a program's own work on the GPU, which follows the world's in every frame that is drawn. What it allocates on the
// device counts against the VRAM budget, and is freed when the engine closes.
type Pass interface {
	// Open makes the pass's pipelines and buffers. The engine is still starting, so call only its GPU, World and Ground methods.
	// It is called again, with a new device, whenever Engine.Reload restarts the engine.
	Open(e *Engine) error
	// Resize is called before the first frame and whenever the engine replaces images, with the GPU idle.
	Resize(t Targets) error
	// Record records the pass. No render pass is open, and none may be left open. An error ends the engine.
	Record(c *gpu.Commands, f *PassFrame) error
}

// Targets are the images that the world is drawn to. A pass may sample them, or draw to them with gpu.Rendering.Load set.
type Targets struct {
	// Colour is gpu.RGBA8, and holds the finished picture as the screen is sent it. Its alpha has no meaning.
	Colour *gpu.Image
	// Depth is gpu.Depth32, and reversed: it holds NearPlane over the distance along the view axis, and 0 for the sky.
	// With TAA, each frame has it up to half a pixel to one side.
	Depth *gpu.Image
}

// NearPlane is the least distance, in metres, at which anything is drawn. There is no greatest.
const NearPlane = render.NearPlane

// A PassFrame describes the frame that a pass is recorded for.
type PassFrame struct {
	Targets
	Number uint64 // as in gpu.Device.Frame
	Camera Camera
	// View takes a point of the world to the camera's frame, in which x is right, y is up and the camera looks along -z.
	// Projection takes it on to Vulkan's clip space.
	View, Projection mgl64.Mat4
	// Curvature is 1 / the earth's radius in metres, or 0 in a flat picture. The world is drawn lower by half of it times the square of
	// the distance from the camera in x and z, which is 8 cm at 1 km. The matrices leave that out.
	Curvature float64
}

// Clip returns the matrix that takes the points of a model to clip space. Multiplying in float64 first is what keeps the result
// exact far from the world's origin.
func (f *PassFrame) Clip(model mgl64.Mat4) (clip mgl32.Mat4) {
	for i, value := range f.Projection.Mul4(f.View.Mul4(model)) {
		clip[i] = float32(value)
	}
	return clip
}

func (e *Engine) targets() Targets {
	return Targets{e.renderer.Output.Colour, e.renderer.Output.Depth}
}

func (e *Engine) recordPasses(c *gpu.Commands) error {
	if len(e.options.Passes) == 0 {
		return nil
	}
	v := &e.view
	row := func(axis mgl64.Vec3) mgl64.Vec4 { return axis.Vec4(-axis.Dot(v.Position)) }
	e.passFrame = PassFrame{
		Targets: e.targets(), Number: e.ctx.Device.Frame(), Camera: e.camera.Camera, Curvature: v.Curvature,
		View:       mgl64.Mat4FromRows(row(v.Right), row(v.Up), row(v.Forward.Mul(-1)), mgl64.Vec4{3: 1}),
		Projection: mgl64.Mat4FromRows(mgl64.Vec4{0: 1 / v.TanX}, mgl64.Vec4{1: -1 / v.TanY}, mgl64.Vec4{3: NearPlane}, mgl64.Vec4{2: -1}),
	}
	for _, pass := range e.options.Passes {
		if err := pass.Record(c, &e.passFrame); err != nil {
			return err
		}
	}
	return nil
}
