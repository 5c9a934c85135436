package vt

import (
	"math"
	"math/bits"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/glsl"
)

// A page names one square of the virtual texture. Its level counts from the finest composed one, and not, as an
// assets.Address does, from the finest baked one. As a number it sorts coarse levels first, then row by row.
type page uint64

const (
	coordinateBits = 28
	coordinateMask = 1<<coordinateBits - 1
	noPage         = ^page(0)
)

func pageAt(level, x, z int) page {
	return page(63-level)<<(2*coordinateBits) | page(z)<<coordinateBits | page(x)
}

func (p page) level() int { return 63 - int(p>>(2*coordinateBits)) }
func (p page) x() int     { return int(p & coordinateMask) }
func (p page) z() int     { return int(p >> coordinateBits & coordinateMask) }

// above returns the page's ancestor on a level.
func (p page) above(level int) page {
	return pageAt(level, p.x()>>(level-p.level()), p.z()>>(level-p.level()))
}

func (p page) parent() page { return p.above(p.level() + 1) }

// child returns a quarter of the page: north-west, north-east, south-west or south-east.
func (p page) child(quarter int) page {
	return pageAt(p.level()-1, 2*p.x()+quarter&1, 2*p.z()+quarter>>1)
}

// quarter returns which child of its parent the page is.
func (p page) quarter() int { return p.x()&1 | p.z()&1<<1 }

// entry returns the place in the page table that the page shares with every page a whole window away.
func (p page) entry() int {
	const side = glsl.TableSide
	return (p.level()*side+p.z()&(side-1))*side + p.x()&(side-1)
}

// unwrap undoes page.entry for a window that was centred on a page of level 0. x and z may lie outside the texture.
func unwrap(entry int, centre [2]int32) (level, x, z int) {
	const side = glsl.TableSide
	level = entry / (side * side)
	nearest := func(wrapped int, centre int32) int {
		first := int(centre>>level) - side/2
		return first + (wrapped-first)&(side-1)
	}
	return level, nearest(entry%side, centre[0]), nearest(entry/side%side, centre[1])
}

// finestTexel is the size in metres that the composed levels reach or pass.
const finestTexel = 1.0 / 1024

// A pyramid is the shape of the whole texture.
type pyramid struct {
	baked, top int        // the finest level that is in the file, and the coarsest
	grids      [][2]int   // pages on each level
	span       [2]float64 // of the world, in pages of level 0
	side       [2]float64 // of such a page, in metres
}

func newPyramid(w *assets.Info) pyramid {
	size := w.Size()
	texel := max(size[0]/float64(w.Texels[0]), size[1]/float64(w.Texels[1]))
	across, down := w.Grid(assets.Pages, 0)
	// Only a world as wide as a continent has more pages than can be named.
	most := coordinateBits - 4 - bits.Len(uint(max(across, down)-1))
	y := pyramid{baked: max(min(int(math.Ceil(math.Log2(texel/finestTexel)-1e-9)), most), 0)}
	y.top = y.baked + w.Levels(assets.Pages) - 1
	for c := range y.span {
		y.span[c] = float64(w.Texels[c]<<y.baked) / assets.PageTexels
		y.side[c] = size[c] / y.span[c]
	}
	for level := range y.top + 1 {
		pages := func(c int) int { return int(math.Ceil(math.Ldexp(y.span[c], -level))) }
		y.grids = append(y.grids, [2]int{pages(0), pages(1)})
	}
	return y
}

func (y *pyramid) exists(level, x, z int) bool {
	return level >= 0 && level <= y.top && x >= 0 && z >= 0 && x < y.grids[level][0] && z < y.grids[level][1]
}

// address names a page as the file does. A composed page has a level below 0.
func (y *pyramid) address(p page) assets.Address {
	return assets.Address{Table: assets.Pages, Level: p.level() - y.baked, X: p.x(), Z: p.z()}
}

func (y *pyramid) page(a assets.Address) page { return pageAt(a.Level+y.baked, a.X, a.Z) }

// bounds returns a page's north-west corner and its sides, in metres.
func (y *pyramid) bounds(p page) (corner, size [2]float64) {
	scale := float64(int(1) << p.level())
	size = [2]float64{y.side[0] * scale, y.side[1] * scale}
	return [2]float64{float64(p.x()) * size[0], float64(p.z()) * size[1]}, size
}
