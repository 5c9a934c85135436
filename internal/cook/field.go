package cook

import (
	"context"
	"fmt"
	"image"
	"math"
	"unsafe"

	"github.com/farfield/farfield/assets"
)

const (
	// blockLevels is how many levels of tiles can be cut from one block of heights.
	blockLevels = 4
	// blockQuads is the side of the squares in which heights are worked on.
	blockQuads = assets.TileQuads << (blockLevels - 1)
	// coarseStride is the spacing, in samples, of the first level that a block cannot give.
	coarseStride = 1 << blockLevels

	// stripSamples is the width of the columns in which heights lie on disk. With whole rows, a small square would be
	// a hundred reads, far apart.
	stripSamples = 128
	stripBytes   = 4 * stripSamples

	// maxSteps leaves room for the difference of two heights.
	maxSteps = 1 << 30
)

// A field is the world's heights, in steps. They are the bed's, where there is water.
type field struct {
	width, height int
	file          scratch

	// coarse keeps every coarseStride-th sample and the last one, which is all that the upper levels are made of.
	coarse      []int32
	coarseWidth int
}

// readHeights asks the source for each height once, since it may be dear to make.
func (c *cooker) readHeights(ctx context.Context, file scratch) (*field, error) {
	f := &field{width: c.info.Samples[0], height: c.info.Samples[1], file: file}
	f.coarseWidth = ceilDiv(f.width-1, coarseStride) + 1
	f.coarse = make([]int32, f.coarseWidth*(ceilDiv(f.height-1, coarseStride)+1))
	if w := c.info.Water; w != nil && math.Abs(c.steps(*w)) >= maxSteps {
		return nil, fmt.Errorf("water at %g m is too far from the ground, which is near %g m; check its level", *w, c.info.HeightBase)
	}

	type buffers struct {
		metres []float32
		steps  []int32
		bytes  []byte
	}
	nx, nz := ceilDiv(f.width, blockQuads), ceilDiv(f.height, blockQuads)
	c.meter.begin(reading)
	return f, metered(ctx, &c.meter, nx*nz, func(b *buffers, i int) error {
		r := square(i%nx, i/nx, blockQuads).Intersect(image.Rect(0, 0, f.width, f.height))
		b.metres, b.steps = resize(b.metres, r.Dx()*r.Dy()), resize(b.steps, r.Dx()*r.Dy())
		if err := c.src.Ground.Heights(b.metres, r); err != nil {
			return err
		}
		for k, h := range b.metres {
			steps := c.steps(float64(h))
			if !(math.Abs(steps) < maxSteps && math.Abs(float64(h)) <= assets.MaxHeight) {
				return fmt.Errorf("the height at column %d, row %d is %g m, which is out of range; if it marks a void, give it to --nodata",
					r.Min.X+k%r.Dx(), r.Min.Y+k/r.Dx(), h)
			}
			b.steps[k] = int32(steps)
		}
		f.keepCoarse(b.steps, r)
		b.bytes = resize(b.bytes, r.Dy()*stripBytes)
		return f.write(b.steps, r, b.bytes)
	})
}

// steps rounds a height.
func (c *cooker) steps(metres float64) float64 {
	return math.RoundToEven((metres - c.info.HeightBase) / c.info.HeightStep)
}

func square(x, z, side int) image.Rectangle {
	return image.Rect(x*side, z*side, (x+1)*side, (z+1)*side)
}

func (f *field) keepCoarse(steps []int32, r image.Rectangle) {
	for z := r.Min.Y; z < r.Max.Y; z++ {
		if z%coarseStride != 0 && z != f.height-1 {
			continue
		}
		for x := r.Min.X; x < r.Max.X; x++ {
			if x%coarseStride == 0 || x == f.width-1 {
				f.coarse[f.coarseIndex(x, z)] = steps[(z-r.Min.Y)*r.Dx()+x-r.Min.X]
			}
		}
	}
}

// coarseIndex finds a sample of level blockLevels or above. Beyond the world, it finds the edge.
func (f *field) coarseIndex(x, z int) int {
	return ceilDiv(clamp(z, 0, f.height-1), coarseStride)*f.coarseWidth + ceilDiv(clamp(x, 0, f.width-1), coarseStride)
}

func (f *field) offset(strip, z int) int64 {
	return (int64(strip)*int64(f.height) + int64(z)) * stripBytes
}

// bytesOf is in the machine's own order, which will do for a file that only this process reads.
func bytesOf(steps []int32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(steps))), 4*len(steps))
}

// write stores a rectangle that begins with a strip. buf has room for the rectangle's rows of one strip.
func (f *field) write(steps []int32, r image.Rectangle, buf []byte) error {
	for x := r.Min.X; x < r.Max.X; x += stripSamples {
		for z := range r.Dy() {
			copy(buf[z*stripBytes:], bytesOf(steps[z*r.Dx()+x-r.Min.X:][:min(stripSamples, r.Max.X-x)]))
		}
		if _, err := f.file.WriteAt(buf, f.offset(x/stripSamples, r.Min.Y)); err != nil {
			return err
		}
	}
	return nil
}

// A window is a rectangle of a field in memory.
type window struct {
	image.Rectangle
	steps []int32 // row by row
	bytes []byte
}

// load reads the part of r that is within the world.
func (w *window) load(f *field, r image.Rectangle) error {
	r = r.Intersect(image.Rect(0, 0, f.width, f.height))
	w.Rectangle, w.steps, w.bytes = r, resize(w.steps, r.Dx()*r.Dy()), resize(w.bytes, r.Dy()*stripBytes)
	for x := r.Min.X; x < r.Max.X; {
		n := min(stripSamples-x%stripSamples, r.Max.X-x)
		if _, err := f.file.ReadAt(w.bytes, f.offset(x/stripSamples, r.Min.Y)); err != nil {
			return err
		}
		for z := range r.Dy() {
			copy(bytesOf(w.steps[z*r.Dx()+x-r.Min.X:][:n]), w.bytes[z*stripBytes+4*(x%stripSamples):])
		}
		x += n
	}
	return nil
}

// row returns the samples of row z, from column x to the window's edge.
func (w *window) row(x, z int) []int32 {
	start := (z - w.Min.Y) * w.Dx()
	return w.steps[start+x-w.Min.X : start+w.Dx()]
}
