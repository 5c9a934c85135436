package render

import (
	"image/color"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
)

// An OverlayVertex is a corner of a translucent triangle that is laid over the world, such as a piece of a navigation mesh.
type OverlayVertex struct {
	Position [3]float32 // metres from the camera
	Colour   color.NRGBA
}

func compileOverlay(b *feature.Builder, style *feature.Style) *gpu.Pipeline {
	return b.Graphics(style, "debug/overlay.vert", "debug/overlay.frag", 0, gpu.GraphicsDesc{
		Name: "overlay", Depth: gpu.DepthTest, Targets: []gpu.Target{{Format: gpu.RGBA8, Blend: true, Keep: gpu.Alpha}},
		Streams: []gpu.Stream{{Stride: 16, Attributes: []gpu.Attribute{{Location: 0, Type: gpu.Vec3}, {Location: 1, Type: gpu.Unorm8x4, Offset: 12}}}},
	})
}

func (r *Renderer) recordOverlay(rec *feature.Recorder, vertices []OverlayVertex) error {
	if len(vertices) == 0 {
		return nil
	}
	mapped, buffer, err := r.overlay.Next(r.ctx, len(vertices))
	if err != nil {
		return err
	}
	copy(mapped, vertices)
	rec.BeginLabel("overlay")
	rec.BeginRendering(gpu.Rendering{Colour: [2]*gpu.Image{r.Output.Colour}, Depth: r.Output.Depth, Load: true})
	rec.Bind(r.shown.overlay)
	rec.BindVertices(0, buffer, 0)
	rec.Draw(len(vertices))
	rec.EndRendering()
	rec.EndLabel()
	return nil
}
