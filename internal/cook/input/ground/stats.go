package ground

import (
	"context"
	"image"
	"iter"
	"math"
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/internal/cook/parallel"
)

// A Field is a grid of numbers in which NaN is a void.
type Field interface {
	Bounds() image.Rectangle
	// Values fills dst, row by row, with the samples in r, which lies within the bounds.
	Values(dst []float32, r image.Rectangle) error
}

const (
	blockSide = 128 // samples; the unit in which voids are found and filled
	runBlocks = 16  // read side by side, since a read costs the same for a short row as for a long one
)

// Stats describes a field. All figures but Voids count only the valid samples.
type Stats struct {
	Low, High, Mean float64
	Highest         image.Point
	Step            float64 // the mean difference between neighbours in a row
	Valid, Voids    int64

	voidBlocks []image.Point // the blocks that have voids
	hashes     []uint64      // of the samples of each block, row by row
	columns    int           // of blocks
}

// HasVoids takes the place of the hash of a block with voids.
const HasVoids = 0

// Blocks visits those that r touches, each with a hash of its samples. r lies within the field.
func (s *Stats) Blocks(r image.Rectangle) iter.Seq2[image.Rectangle, uint64] {
	return func(yield func(image.Rectangle, uint64) bool) {
		for y := r.Min.Y / blockSide; y*blockSide < r.Max.Y; y++ {
			for x := r.Min.X / blockSide; x*blockSide < r.Max.X; x++ {
				if !yield(blockBounds(image.Pt(x, y)), s.hashes[y*s.columns+x]) {
					return
				}
			}
		}
	}
}

var buffers = sync.Pool{New: func() any { return new([blockSide * blockSide * runBlocks]float32) }}

// runs cuts bounds into pieces that fit a buffer.
func runs(bounds image.Rectangle) (pieces []image.Rectangle) {
	for y := 0; y < bounds.Max.Y; y += blockSide {
		for x := 0; x < bounds.Max.X; x += blockSide * runBlocks {
			pieces = append(pieces, image.Rect(x, y, x+blockSide*runBlocks, y+blockSide).Intersect(bounds))
		}
	}
	return pieces
}

// eachRun reads all of f, on all cores.
func eachRun(ctx context.Context, f Field, pieces []image.Rectangle, visit func(i int, values []float32) error) error {
	return parallel.Each(ctx, len(pieces), func(i int) error {
		buffer, _ := buffers.Get().(*[blockSide * blockSide * runBlocks]float32)
		defer buffers.Put(buffer)
		values := buffer[:pieces[i].Dx()*pieces[i].Dy()]
		if err := f.Values(values, pieces[i]); err != nil {
			return err
		}
		return visit(i, values)
	})
}

// Measure reads a whole field for its statistics. The result does not depend on the number of cores.
func Measure(ctx context.Context, f Field) (Stats, error) {
	pieces := runs(f.Bounds())
	partials := make([]partialStats, len(pieces))
	err := eachRun(ctx, f, pieces, func(i int, values []float32) error {
		partials[i] = measureRun(values, pieces[i])
		return nil
	})
	s := Stats{Low: math.Inf(1), High: math.Inf(-1), columns: (f.Bounds().Dx() + blockSide - 1) / blockSide}
	var pairs int64
	for _, t := range partials {
		if float64(t.high) > s.High {
			s.High, s.Highest = float64(t.high), t.highest
		}
		s.Low, s.Mean, s.Step = min(s.Low, float64(t.low)), s.Mean+t.sum, s.Step+t.steps
		s.Voids, pairs, s.voidBlocks = s.Voids+t.voids, pairs+t.pairs, append(s.voidBlocks, t.voidBlocks...)
		s.hashes = append(s.hashes, t.hashes...)
	}
	s.Valid = int64(f.Bounds().Dx())*int64(f.Bounds().Dy()) - s.Voids
	s.Mean, s.Step = s.Mean/float64(max(s.Valid, 1)), s.Step/float64(max(pairs, 1))
	return s, err
}

type partialStats struct {
	low, high    float32
	highest      image.Point
	sum, steps   float64
	pairs, voids int64
	voidBlocks   []image.Point
	hashes       []uint64
}

// measureRun returns the statistics of the samples in r.
func measureRun(values []float32, r image.Rectangle) partialStats {
	t := partialStats{low: float32(math.Inf(1)), high: float32(math.Inf(-1))}
	var voidBlocks [runBlocks]bool
	t.hashes = make([]uint64, (r.Dx()+blockSide-1)/blockSide)
	for y := range r.Dy() {
		for i := range t.hashes {
			row := values[y*r.Dx():][i*blockSide : min((i+1)*blockSide, r.Dx())]
			t.hashes[i] = xxh3.HashSeed(unsafe.Slice((*byte)(unsafe.Pointer(&row[0])), 4*len(row)), t.hashes[i])
		}
		left := void
		for x, v := range values[y*r.Dx():][:r.Dx()] {
			step := v - left
			left = v
			if isVoid(v) {
				t.voids++
				voidBlocks[x/blockSide] = true
				continue
			}
			if v < t.low {
				t.low = v
			}
			if v > t.high {
				t.high, t.highest = v, r.Min.Add(image.Pt(x, y))
			}
			t.sum += float64(v)
			if !isVoid(step) {
				t.steps += math.Abs(float64(step))
				t.pairs++
			}
		}
	}
	for i, has := range voidBlocks {
		if has {
			t.hashes[i] = HasVoids
			t.voidBlocks = append(t.voidBlocks, r.Min.Div(blockSide).Add(image.Pt(i, 0)))
		}
	}
	return t
}

var void = float32(math.NaN())

func isVoid(v float32) bool { return v != v }
