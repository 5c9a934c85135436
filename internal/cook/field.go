package cook

import (
	"fmt"
	"image"
	"math"
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/step"
)

const (
	// blockLevels is how many levels of tiles can be cut from one block of heights.
	blockLevels = 4
	// blockQuads is the side of the squares in which heights are worked on.
	blockQuads = assets.TileQuads << (blockLevels - 1)
	// coarseStride is the spacing, in samples, of the first level that a block cannot give.
	coarseStride = 1 << blockLevels

	// squareSamples is the side of the squares in which a block's heights are stored. With whole rows, a small window would be a
	// hundred reads, far apart.
	squareSamples = 128
	blockSquares  = blockQuads / squareSamples
	// mostSquares is how many of them a step keeps in memory.
	mostSquares = 64

	// maxSteps leaves room for the difference of two heights.
	maxSteps = 1 << 30
)

// heightSquares locates the heights of a block, in steps. They are the bed's, where there is water.
type heightSquares [blockSquares][blockSquares]step.Span

func (c *cooker) samples() image.Rectangle {
	return image.Rect(0, 0, c.info.Samples[0], c.info.Samples[1])
}

// readHeights asks the source for each height once, since it may be dear to make.
func (c *cooker) readHeights() error {
	blocks := gridOf(c.info.Samples[0], c.info.Samples[1], blockQuads)
	return c.own(reading, blocks.count(), func(i int) error {
		_, err := c.heightBlock(blocks.at(i))
		return err
	})
}

// heightBlock is the step that rounds a block of heights.
func (c *cooker) heightBlock(at image.Point) (step.Result[heightSquares], error) {
	return c.heights.get(at, func() (step.Result[heightSquares], error) {
		r := square(at.X, at.Y, blockQuads).Intersect(c.samples())
		h := c.key("heights", c.sizes, r)
		c.depend(h, c.src.Ground, r)
		return run(c, h, func(out *step.Output) (squares heightSquares, err error) {
			steps, err := c.askHeights(r)
			if err != nil {
				return squares, err
			}
			var rows []int32
			for p := range points(gridOf(r.Dx(), r.Dy(), squareSamples).bounds()) {
				part := square(p.X, p.Y, squareSamples).Intersect(r.Sub(r.Min))
				rows = rows[:0]
				for z := part.Min.Y; z < part.Max.Y; z++ {
					rows = append(rows, steps[z*r.Dx():][part.Min.X:part.Max.X]...)
				}
				squares[p.Y][p.X] = out.Append(bytesOf(rows))
			}
			return squares, nil
		})
	})
}

// askHeights returns the source's samples in r, in steps.
func (c *cooker) askHeights(r image.Rectangle) ([]int32, error) {
	metres, rounded := make([]float32, r.Dx()*r.Dy()), make([]int32, r.Dx()*r.Dy())
	if err := c.src.Ground.Heights(metres, r); err != nil {
		return nil, err
	}
	for k, h := range metres {
		steps := c.steps(float64(h))
		if !(math.Abs(steps) < maxSteps && math.Abs(float64(h)) <= assets.MaxHeight) {
			return nil, fmt.Errorf("the height at column %d, row %d is %g m, which is out of range; if it marks a void, give it to --nodata",
				r.Min.X+k%r.Dx(), r.Min.Y+k/r.Dx(), h)
		}
		rounded[k] = int32(steps)
	}
	return rounded, nil
}

// steps rounds a height.
func (c *cooker) steps(metres float64) float64 {
	return math.RoundToEven((metres - c.info.HeightBase) / c.info.HeightStep)
}

func bytesOf(steps []int32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(steps))), 4*len(steps))
}

// A field reads stored heights for one step, whose key must have what the source's Ground depends on wherever it reads.
type field struct {
	width, height int
	block         func(image.Point) (step.Result[heightSquares], error)
	squares       map[image.Point][]int32
}

func (c *cooker) field() *field {
	return &field{c.info.Samples[0], c.info.Samples[1], c.heightBlock, map[image.Point][]int32{}}
}

func (f *field) square(at image.Point) ([]int32, error) {
	if steps, ok := f.squares[at]; ok {
		return steps, nil
	}
	if len(f.squares) == mostSquares {
		clear(f.squares)
	}
	block, err := f.block(at.Div(blockSquares))
	if err != nil {
		return nil, err
	}
	span := block.Value[at.Y%blockSquares][at.X%blockSquares]
	f.squares[at] = make([]int32, span.Size()/4)
	return f.squares[at], block.Read(bytesOf(f.squares[at]), span)
}

// A window is a rectangle of a field in memory.
type window struct {
	image.Rectangle
	steps []int32 // row by row
}

// load reads the part of r that is within the world.
func (w *window) load(f *field, r image.Rectangle) error {
	world := image.Rect(0, 0, f.width, f.height)
	r = r.Intersect(world)
	w.Rectangle, w.steps = r, resize(w.steps, r.Dx()*r.Dy())
	for at := range points(image.Rectangle{r.Min.Div(squareSamples), image.Pt(ceilDiv(r.Max.X, squareSamples), ceilDiv(r.Max.Y, squareSamples))}) {
		steps, err := f.square(at)
		if err != nil {
			return err
		}
		stored := square(at.X, at.Y, squareSamples).Intersect(world)
		part := stored.Intersect(r)
		for z := part.Min.Y; z < part.Max.Y; z++ {
			copy(w.row(part.Min.X, z), steps[(z-stored.Min.Y)*stored.Dx()+part.Min.X-stored.Min.X:][:part.Dx()])
		}
	}
	return nil
}

// row returns the samples of row z, from column x to the window's edge.
func (w *window) row(x, z int) []int32 {
	start := (z - w.Min.Y) * w.Dx()
	return w.steps[start+x-w.Min.X : start+w.Dx()]
}
