package render

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
)

// A picture without its forest is not sharp, however fine the grass. So what should be in view and is not there is
// drawn as its bounds, into the notes alone.

// An absentCell has objects that should be in the picture.
type absentCell struct {
	x, z int
	box  lod.Box
}

// bounds is the Bounds of missing.vert.
type bounds struct {
	low  [3]float32
	_    float32
	high [3]float32
	_    float32
}

func (r *Renderer) findAbsentCells(cells *scene.Scene, f *Frame) {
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
			entry, known := r.o.Index.Locate(assets.Address{Table: assets.Cells, X: x, Z: z}, 0)
			if !known {
				entry.Low, entry.High = float32(w.Heights[0]), float32(w.Heights[1])
			} else if entry.Size == 0 {
				continue
			}
			west, north := float64(x)*w.CellSize, float64(z)*w.CellSize
			box := v.Box([3]float64{west, float64(entry.Low), north}, [3]float64{west + w.CellSize, float64(entry.High), north + w.CellSize})
			if box.Distance() < f.reach() && v.SeesBox(&box) && r.o.Streamer.State(cells.Key(x, z)) != streamer.Live {
				r.objects.absent = append(r.objects.absent, absentCell{x, z, box})
			}
		}
	}
}

func (r *Renderer) drawMissing(c *gpu.Commands, instances *gpu.Buffer) {
	o := &r.objects
	c.Bind(r.shown.missing)
	c.BindSet(0, r.frameSet())
	c.BindVertices(0, instances, 0)
	draw := func(b bounds, first, count int) {
		c.Push(gpu.AsBytes(&b))
		r.draw(c, 36, count, first)
	}
	for _, i := range o.seen {
		if first, count := o.run(o.models[i].missingBucket()); count > 0 {
			draw(bounds{low: r.o.World.Models[i].Min, high: r.o.World.Models[i].Max}, first, count)
		}
	}
	for i, cell := range o.absent {
		draw(bounds{low: cell.box.Min, high: cell.box.Max}, len(o.picks)+i, 1)
	}
}
