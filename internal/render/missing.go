package render

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/hlod"
	"github.com/farfield/farfield/lod"
)

// A picture without its forest is not sharp, however fine the grass. So what should be in view and is not there is
// drawn as its bounds, into the notes alone.

// An absence is a cell or a proxy that should be in the picture.
type absence struct {
	address assets.Address
	box     lod.Box
}

// boxIndices are the twelve triangles of a box, between the corners as missing.vert numbers them.
var boxIndices = [36]uint16{0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5}

// missingGroup is the Group of missing.vert.
type missingGroup struct {
	low   [3]float32
	first int32
	high  [3]float32
}

func (r *Renderer) miss(v *lod.View, a assets.Address, box lod.Box) {
	if v.SeesBox(&box) {
		r.absent = append(r.absent, absence{a, box})
	}
}

// selectCells is for when there are no proxies: every cell that is there is drawn, and those in reach are missed.
func (r *Renderer) selectCells(f *Frame) {
	for i := range r.cells.placed {
		r.cells.placed[i].dither = hlod.Whole
	}
	w, v, reach := r.o.World, &f.View, float64(f.reach())
	columns, rows := w.Grid(assets.Cells, 0)
	span := func(centre float64, cells int) (first, end int) {
		at := func(metres float64) int { return int(min(max(math.Floor(metres/w.CellSize), 0), float64(cells))) }
		return at(centre - reach), at(centre + reach + w.CellSize)
	}
	x0, x1 := span(v.Position[0], columns)
	z0, z1 := span(v.Position[2], rows)
	for z := z0; z < z1; z++ {
		for x := x0; x < x1; x++ {
			a := assets.Address{Table: assets.Cells, X: x, Z: z}
			entry, known := r.o.Index.Locate(a, 0)
			if !known {
				entry.Low, entry.High = float32(w.Heights[0]), float32(w.Heights[1])
			} else if entry.Size == 0 {
				continue
			}
			west, north := float64(x)*w.CellSize, float64(z)*w.CellSize
			box := v.Box([3]float64{west, float64(entry.Low), north}, [3]float64{west + w.CellSize, float64(entry.High), north + w.CellSize})
			if box.Distance() < f.reach() && r.cells.at(x, z) == nil && !r.cells.vacant(x, z) {
				r.miss(v, a, box)
			}
		}
	}
}

func (r *Renderer) drawMissing(c *gpu.Commands) {
	r.bindInstances(c, r.shown.missing)
	c.BindIndices(r.box, 0)
	for _, g := range r.groups.list {
		if g.style == missing {
			c.Push(gpu.AsBytes(&missingGroup{first: int32(g.first)}))
			c.DrawIndirect(r.cull.commands, g.first, r.cull.counts, g.first, g.count)
		}
	}
	for _, a := range r.absent {
		c.Push(gpu.AsBytes(&missingGroup{a.box.Min, -1, a.box.Max}))
		r.drawIndexed(c, len(boxIndices), 1, 0, 0, 0)
	}
}
