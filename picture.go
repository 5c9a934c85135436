package farfield

import (
	"errors"
	"image"
	"math"

	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/lod"
)

// checkDrawn fails unless there is a picture to read.
func (e *Engine) checkDrawn() error {
	err := e.betweenFrames()
	if err == nil && !e.meter.drawn {
		return errors.New("no frame has been drawn yet; call Frame or Settle first")
	}
	return err
}

// Picture waits for the GPU, and returns the last frame that was drawn. The image is an *image.RGBA.
func (e *Engine) Picture() (image.Image, error) {
	if err := e.checkDrawn(); err != nil {
		return nil, err
	}
	picture, err := e.renderer.ReadColour()
	if err != nil {
		return nil, err
	}
	return picture, nil
}

// A DepthImage is the depth of a frame, top row first.
type DepthImage struct {
	View          lod.View
	Width, Height int
	Metres        []float32 // along the view axis; +Inf for the sky. View.PointAt gives the point of the world
}

// Depth is Picture for the depth, at the size that Size gives. That of Settle and ExactFrame is at the middle of each pixel; with TAA,
// that of Frame lies up to half a pixel to one side.
func (e *Engine) Depth() (*DepthImage, error) {
	if err := e.checkDrawn(); err != nil {
		return nil, err
	}
	depth, err := e.renderer.ReadDepth()
	if err != nil {
		return nil, err
	}
	return &DepthImage{e.meter.drawnView, e.Size().X, e.Size().Y, render.Metres(depth)}, nil
}

// TerrainMask says which pixels of a depth image of the last frame show the ground, and not an object, grass, the backdrop or the sky.
func (e *Engine) TerrainMask(depth *DepthImage) ([]bool, error) {
	if err := e.checkDrawn(); err != nil {
		return nil, err
	}
	if depth == nil {
		return nil, errors.New("TerrainMask needs an image from Depth")
	}
	texels, err := e.renderer.ReadFeedbackImage()
	mask := make([]bool, min(len(texels), len(depth.Metres)))
	for i := range mask {
		mask[i] = !texels[i].Object() && !texels[i].Grass() && !texels[i].Backdrop() && !math.IsInf(float64(depth.Metres[i]), 1)
	}
	return mask, err
}
