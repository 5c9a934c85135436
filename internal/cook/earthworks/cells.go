package earthworks

import (
	"image"
	"math"
	"slices"
	"sync"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// In a town a bucket lists a thousand stretches, of which only the nearest few shape any point. So a crowded bucket is cut into cells
// when it is first used, each with just the stretches that can count there. The ground comes out the same.
const (
	crowded     = 128 // stretches
	bucketCells = 4   // along each side
	cellSide    = bucketSide / bucketCells
)

type cells struct {
	once sync.Once
	all  [bucketCells * bucketCells]bucket // row by row
}

func (p *Plan) cellsOf(b *bucket, square image.Point) *[bucketCells * bucketCells]bucket {
	b.cells.once.Do(func() {
		var few bucket
		for i := range b.cells.all {
			cell := square.Mul(bucketCells).Add(image.Pt(i%bucketCells, i/bucketCells))
			p.narrow(&few, b, field.Point{X: (float64(cell.X) + 0.5) * cellSide, Z: (float64(cell.Y) + 0.5) * cellSide}, cellSide/math.Sqrt2, 0, 0)
			b.cells.all[i] = bucket{stretches: slices.Clone(few.stretches), pads: slices.Clone(few.pads)}
		}
	})
	return &b.cells.all
}

// nearest returns at least those of a point's bucket that can shape it.
func (p *Plan) nearest(b *bucket, at field.Point) *bucket {
	square, cell := p.index.locate(at), image.Pt(int(math.Floor(at.X/cellSide)), int(math.Floor(at.Z/cellSide)))
	if cell = cell.Sub(square.Mul(bucketCells)); b.cells == nil || !cell.In(image.Rect(0, 0, bucketCells, bucketCells)) {
		return b
	}
	return &p.cellsOf(b, square)[cell.Y*bucketCells+cell.X]
}
