package paint

import (
	"image"

	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/source"
)

// A Canvas is the grid of texels that covers a world.
type Canvas struct {
	Texels [2]int
	Size   [2]float64 // metres
}

// Texel returns the size of a texel along x and z, in metres.
func (c Canvas) Texel() [2]float64 {
	return [2]float64{c.Size[0] / float64(c.Texels[0]), c.Size[1] / float64(c.Texels[1])}
}

// toMetres takes a texel's column and row to its centre.
func (c Canvas) toMetres() raster.Affine {
	t := c.Texel()
	return raster.Scaling(t[0], t[1], t[0]/2, t[1]/2)
}

// Layers paints one thing over another, the first at the bottom.
type Layers []source.Painter

// Paint implements source.Painter.
func (l Layers) Paint(dst [][3]uint8, r image.Rectangle, ground source.Surface) error {
	for _, layer := range l {
		if err := layer.Paint(dst, r, ground); err != nil {
			return err
		}
	}
	return nil
}
