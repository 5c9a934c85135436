package raster

import (
	"context"
	"image"
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/internal/cook/parallel"
	"github.com/farfield/farfield/internal/cook/step"
)

const (
	digestSide = 64 // samples along each side of a square that has one digest
	partSide   = 8  // likewise, of a part of it
	parts      = digestSide / partSide
	runSquares = 16      // are read side by side, since a read costs the same for a short row as for a long one
	mostRuns   = 1 << 10 // are remembered
)

// A digest sums up one square of samples.
type digest struct {
	hash uint64
	used [parts][parts]uint32 // by row and column of its parts: the bits that are set in any sample there
}

// Digests remembers hashes of the contents of a grid, square by square. So a key follows what a file holds and not its date, and an
// edit to a part of it changes only the keys of that part. The zero Digests is ready to use.
type Digests[T float32 | [4]uint8] struct {
	mu   sync.Mutex
	runs map[image.Point]func() (*[runSquares]digest, error)
}

// Add adds to h the contents of the squares that r touches, in a grid of some size whose samples read gives.
func (d *Digests[T]) Add(h *step.Hasher, r image.Rectangle, size image.Point, read func([]T, image.Rectangle) error) {
	h.Add(size)
	var hashes []uint64
	h.Fail(d.each(r, size, read, func(_ image.Point, square *digest) { hashes = append(hashes, square.hash) }))
	h.Add(hashes)
}

// each visits the squares that r touches, with their north-west corners.
func (d *Digests[T]) each(r image.Rectangle, size image.Point, read func([]T, image.Rectangle) error, visit func(image.Point, *digest)) error {
	r = r.Intersect(image.Rectangle{Max: size})
	for y := r.Min.Y / digestSide; y*digestSide < r.Max.Y; y++ {
		for x := r.Min.X / digestSide; x*digestSide < r.Max.X; x++ {
			run, err := d.run(image.Pt(x/runSquares, y), size, read)()
			if err != nil {
				return err
			}
			visit(image.Pt(x, y).Mul(digestSide), &run[x%runSquares])
		}
	}
	return nil
}

func (d *Digests[T]) run(at, size image.Point, read func([]T, image.Rectangle) error) func() (*[runSquares]digest, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.runs[at] != nil {
		return d.runs[at]
	}
	if d.runs == nil || len(d.runs) == mostRuns {
		d.runs = map[image.Point]func() (*[runSquares]digest, error){}
	}
	d.runs[at] = sync.OnceValues(func() (run *[runSquares]digest, err error) {
		run = new([runSquares]digest)
		const width = runSquares * digestSide
		r := image.Rect(at.X*width, at.Y*digestSide, (at.X+1)*width, (at.Y+1)*digestSide).Intersect(image.Rectangle{Max: size})
		samples, square := make([]T, r.Dx()*r.Dy()), make([]uint32, 0, digestSide*digestSide)
		err = read(samples, r)
		words := unsafe.Slice((*uint32)(unsafe.Pointer(&samples[0])), len(samples))
		for i := 0; i*digestSide < r.Dx(); i++ {
			square = square[:0]
			for y := range r.Dy() {
				row, used := words[y*r.Dx():][i*digestSide:min((i+1)*digestSide, r.Dx())], &run[i].used[y/partSide]
				for x, word := range row {
					used[x/partSide] |= word
				}
				square = append(square, row...)
			}
			run[i].hash = xxh3.Hash(unsafe.Slice((*byte)(unsafe.Pointer(&square[0])), 4*len(square)))
		}
		return run, err
	})
	return d.runs[at]
}

// DependOnAll adds to h all that the raster is, but for its name: its bytes as they are stored, and how they are to be read. Nothing else
// may use the raster meanwhile.
func (r *Raster) DependOnAll(ctx context.Context, h *step.Hasher) {
	const chunkBytes = 1 << 20
	hashes := make([]uint64, (r.Bytes()+chunkBytes-1)/chunkBytes)
	h.Fail(parallel.With(ctx, len(hashes), func(buffer *[chunkBytes]byte, i int) error {
		chunk := buffer[:min(chunkBytes, r.Bytes()-int64(i)*chunkBytes)]
		if n, err := r.Data.ReadAt(chunk, int64(i)*chunkBytes); n < len(chunk) {
			return err
		}
		hashes[i] = xxh3.Hash(chunk)
		return nil
	}))
	if r.Mask != nil {
		r.Mask.DependOnAll(ctx, h)
	}
	name, data, mask := r.Name, r.Data, r.Mask
	r.Name, r.Data, r.Mask = "", nil, nil
	h.Add(hashes, r)
	r.Name, r.Data, r.Mask = name, data, mask
}

// DependOnColours adds to h what Colours gives within rect. The raster must not be changed afterwards.
func (r *Raster) DependOnColours(h *step.Hasher, rect image.Rectangle) {
	r.digests.Add(h, rect, r.Size, r.Colours)
}

// ChannelIsZero reports whether one of the four channels of Colours is known to be 0 throughout rect.
func (r *Raster) ChannelIsZero(channel int, rect image.Rectangle) bool {
	var used uint32
	err := r.digests.each(rect, r.Size, r.Colours, func(corner image.Point, square *digest) {
		within := rect.Sub(corner).Intersect(image.Rect(0, 0, digestSide, digestSide))
		for y := within.Min.Y / partSide; y*partSide < within.Max.Y; y++ {
			for x := within.Min.X / partSide; x*partSide < within.Max.X; x++ {
				used |= square.used[y][x]
			}
		}
	})
	return err == nil && (*[4]uint8)(unsafe.Pointer(&used))[channel] == 0
}
