package hud

import (
	"errors"
	"unsafe"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/shaders"
)

// A HUD is a farfield.Pass that draws the engine's figures and a State over the picture.
type HUD struct {
	State
	Hidden bool // the next frames are drawn without it

	engine   *farfield.Engine
	pipeline *gpu.Pipeline
	bindings *gpu.SetLayout
	sampler  *gpu.Sampler
	set      *gpu.Set
	pages    *gpu.Image // which the set has
	sheet    *gpu.Image
	buffers  [gpu.FramesInFlight]*gpu.Buffer

	canvas
	history history
	rates   rates
}

// Open implements farfield.Pass.
func (h *HUD) Open(e *farfield.Engine) (err error) {
	const quadBytes = int(unsafe.Sizeof(quad{}))
	d, _ := e.GPU()
	h.set, h.pages, h.font = nil, nil, nil // those of an earlier device
	h.engine, h.quads = e, make([]quad, 0, maxQuads)
	h.bindings, err = d.NewSetLayout("HUD", gpu.Texture, gpu.Texture)
	if err != nil {
		return err
	}
	h.sampler, err = d.NewSampler(gpu.SamplerDesc{Name: "HUD"})
	if err != nil {
		return err
	}
	h.sheet, err = d.NewImage(gpu.ImageDesc{Name: "HUD glyphs", Format: gpu.R8, Width: sheetWidth, Height: sheetHeight, Layers: 1})
	if err != nil {
		return err
	}
	for i := range h.buffers {
		desc := gpu.BufferDesc{Name: "HUD quads", Size: int64(maxQuads * quadBytes), Usage: gpu.Vertices, Place: gpu.HostWrite}
		h.buffers[i], err = d.NewBuffer(desc)
		if err != nil {
			return err
		}
	}
	h.pipeline, err = d.NewGraphics(gpu.GraphicsDesc{
		Name: "HUD", Vertex: shaders.SPIRV("app/hud.vert"), Fragment: shaders.SPIRV("app/hud.frag"), Sets: []*gpu.SetLayout{h.bindings},
		Targets: []gpu.Target{{Format: gpu.RGBA8, Blend: true, Keep: gpu.Alpha}},
		Streams: []gpu.Stream{{Stride: quadBytes, PerInstance: true, Attributes: []gpu.Attribute{
			{Location: 0, Type: gpu.Vec4}, {Location: 1, Type: gpu.Vec4, Offset: 16}, {Location: 2, Type: gpu.Unorm8x4, Offset: 32},
		}}},
	})
	return err
}

// Resize implements farfield.Pass.
func (h *HUD) Resize(t farfield.Targets) (err error) {
	h.width, h.height = t.Colour.Size(0)
	_, uploads := h.engine.GPU()
	if pixels := fontPixels(h.width, h.height); h.font == nil || h.font.pixels != pixels {
		h.font, err = newTypeface(pixels)
		if err != nil {
			return err
		}
		if !uploads.InlineRect(h.sheet, gpu.Rect{Width: sheetWidth, Height: sheetHeight}, h.font.sheet.Pix) {
			return errors.New("the staging ring is too small for the HUD's font")
		}
	}
	return nil
}

// bindPages makes the descriptor set again if the page cache has been replaced.
func (h *HUD) bindPages() (err error) {
	pages := h.engine.VirtualTexture().ColourImage()
	if pages == h.pages {
		return nil
	}
	if _, uploads := h.engine.GPU(); h.set != nil {
		uploads.Destroy(h.set)
	}
	h.pages = pages
	h.set, err = h.bindings.NewSet("HUD", gpu.Binding{Image: h.sheet, Sampler: h.sampler}, gpu.Binding{Image: pages, Sampler: h.sampler})
	return err
}

// Record implements farfield.Pass.
func (h *HUD) Record(c *gpu.Commands, f *farfield.PassFrame) error {
	if h.Hidden {
		return nil
	}
	h.layOut(&f.Camera)
	buffer := h.buffers[f.Number%gpu.FramesInFlight]
	quads := copy(gpu.AsSlice[quad](buffer.Bytes()), h.quads)
	if quads == 0 {
		return nil
	}
	if err := h.bindPages(); err != nil {
		return err
	}
	size := [2]float32{float32(h.width), float32(h.height)}
	c.BeginPass("HUD")
	c.BeginRendering(gpu.Rendering{Colour: [2]*gpu.Image{f.Colour}, Load: true})
	c.Bind(h.pipeline)
	c.BindSet(0, h.set)
	c.BindVertices(0, buffer, 0)
	c.Push(gpu.AsBytes(&size))
	c.Draw(6, quads, 0, 0)
	c.EndRendering()
	c.EndPass()
	return nil
}
