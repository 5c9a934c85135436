package judge

import (
	"math"
	"slices"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/lod"
)

// A Frame is what was drawn. Its slices go row by row from the top.
type Frame struct {
	View          lod.View
	Width, Height int
	Depth         []float32 // metres along the view axis; +Inf for sky
	Terrain       []bool    // the pixel shows terrain, not an object or the sky
}

// FrameOf returns an engine's last frame. It waits for the GPU.
func FrameOf(e *farfield.Engine) (*Frame, error) {
	depth, err := e.Depth()
	if err != nil {
		return nil, err
	}
	terrain, err := e.TerrainMask(depth)
	return &Frame{View: depth.View, Width: depth.Width, Height: depth.Height, Depth: depth.Metres, Terrain: terrain}, err
}

// Error returns the 95th percentile, over the terrain's pixels, of how many pixels the drawn ground lies above or
// below the true one. It is 0 when no terrain is in view.
func (f *Frame) Error(height Heights) (float64, error) {
	pixels, err := f.Offsets(height)
	pixels = slices.DeleteFunc(pixels, math.IsNaN)
	if len(pixels) == 0 {
		return 0, err
	}
	for i := range pixels {
		pixels[i] = math.Abs(pixels[i])
	}
	slices.Sort(pixels)
	return pixels[len(pixels)*95/100], nil
}

// Heights gives the true height at a point.
type Heights func(x, z float64) (float64, error)

// Offsets returns, for each pixel, how many pixels the drawn ground lies above the true one; NaN where there is none.
func (f *Frame) Offsets(height Heights) ([]float64, error) {
	offsets := make([]float64, len(f.Terrain))
	for i, terrain := range f.Terrain {
		if !terrain {
			offsets[i] = math.NaN()
			continue
		}
		depth := float64(f.Depth[i])
		drawn := f.View.PointAt(i%f.Width, i/f.Width, depth)
		h, err := height(drawn[0], drawn[2])
		if err != nil {
			return nil, err
		}
		offsets[i] = (drawn[1] - h) * f.View.Focal / depth
	}
	return offsets, nil
}

// margin is how far inside the true outline of the ground a pixel must lie to be a hole, in pixels.
const margin = 2

// Holes counts the sky pixels that show through the ground: those whose ray hits the true ground, and that lie below
// drawn terrain or in a column that is sky down to the bottom. A ridge that is drawn too low is an error, not a hole.
func (f *Frame) Holes(g *Ground) (int, error) {
	holes := 0
	for x := range f.Width {
		suspect := f.isSky(x, f.Height-1)
		for y := range f.Height {
			suspect = suspect || f.Terrain[y*f.Width+x]
			if !suspect || !f.isSky(x, y) {
				continue
			}
			inside, err := f.insideGround(g, x, y)
			if err != nil {
				return 0, err
			}
			if inside {
				holes++
			}
		}
	}
	return holes, nil
}

func (f *Frame) isSky(x, y int) bool { return math.IsInf(float64(f.Depth[y*f.Width+x]), 1) }

func (f *Frame) insideGround(g *Ground, x, y int) (bool, error) {
	for _, d := range [...][2]int{{0, -margin}, {-margin, 0}, {margin, 0}, {0, margin}, {0, 0}} {
		if hit, err := g.hits(&f.View, f.View.Ray(x+d[0], y+d[1])); !hit {
			return false, err
		}
	}
	return true, nil
}
