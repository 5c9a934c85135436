package vt

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/shaders"
)

// A page names one square of the virtual texture. As a number it sorts coarse levels first, then row by row.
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

func (p page) parent() page { return pageAt(p.level()+1, p.x()>>1, p.z()>>1) }

// entry returns the place in the page table that the page shares with every page a whole window away.
func (p page) entry() int {
	return (p.level()*shaders.TableSide+p.z()%shaders.TableSide)*shaders.TableSide + p.x()%shaders.TableSide
}

// unwrap undoes page.entry for a window that was centred on a page of level 0. x and z may lie outside the texture.
func unwrap(entry int, centre [2]int32) (level, x, z int) {
	const side = shaders.TableSide
	level = entry / (side * side)
	nearest := func(wrapped int, centre int32) int {
		first := int(centre>>level) - side/2
		return first + (wrapped-first)&(side-1)
	}
	return level, nearest(entry%side, centre[0]), nearest(entry/side%side, centre[1])
}

func pageOf(a assets.Address) page { return pageAt(a.Level, a.X, a.Z) }

func (p page) id() uint64 { return block.ID(p.address()) }

func (p page) address() assets.Address {
	return assets.Address{Table: assets.Pages, Level: p.level(), X: p.x(), Z: p.z()}
}
