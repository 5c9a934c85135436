package cook

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/far"
	"github.com/farfield/farfield/internal/cook/step"
)

// A region of cells is one proxy of level cellLevels.
const (
	cellLevels  = 3
	regionCells = 1 << cellLevels
)

// A usage is what has been found of one model.
type usage struct {
	far.Usage
	model uint32
	// If it has one object: that, its cell, and whether the cell has room for batches.
	only  assets.Object
	cell  image.Point
	spare bool
}

func (u *usage) add(more usage) {
	if u.Objects == 0 {
		*u = more
	} else {
		u.Usage = far.Usage{Objects: u.Objects + more.Objects, MaxScale: max(u.MaxScale, more.MaxScale)}
	}
}

// A placedRegion is the objects that the source puts into a region of cells.
type placedRegion struct {
	usage []usage                        // of the models that have objects there, by number
	cells step.Stored[[][]assets.Object] // row by row
}

// cellRegions returns the grid of the regions, which is empty for bare terrain.
func (c *cooker) cellRegions() grid {
	if c.src.Placer == nil {
		return grid{}
	}
	nx, nz := c.info.Grid(assets.Cells, 0)
	return gridOf(nx, nz, regionCells)
}

func (c *cooker) cellsOf(region image.Point) image.Rectangle {
	nx, nz := c.info.Grid(assets.Cells, 0)
	return square(region.X, region.Y, regionCells).Intersect(image.Rect(0, 0, nx, nz))
}

// place is the step that asks the source for the objects of a region.
func (c *cooker) place(region image.Point) (step.Result[placedRegion], error) {
	cells := c.cellsOf(region)
	h := c.key("place", c.sizes, cells)
	c.depend(h, c.src.Placer, cells)
	r, err := run(c, h, func(out *step.Output) (placed placedRegion, err error) {
		var lists [][]assets.Object
		used := map[uint32]*usage{}
		for cell := range points(cells) {
			objects, err := c.src.Placer.Place(nil, cell.X, cell.Y)
			if err != nil {
				return placed, err
			}
			spare := len(objects) <= assets.CellCapacity(objects)/4*3
			for _, o := range objects {
				if !o.Valid() {
					return placed, badObject(cell, o)
				}
				if used[o.Model] == nil {
					used[o.Model] = new(usage)
				}
				used[o.Model].add(usage{far.Usage{Objects: 1, MaxScale: o.Scale}, o.Model, o, cell, spare})
			}
			lists = append(lists, objects)
		}
		for _, model := range slices.Sorted(maps.Keys(used)) {
			placed.usage = append(placed.usage, *used[model])
		}
		placed.cells = step.Put(out, &lists)
		return placed, nil
	})
	for _, u := range r.Value.usage {
		if int64(u.model) >= int64(len(c.src.Models)) {
			return r, badObject(u.cell, u.only)
		}
	}
	return r, err
}

func badObject(cell image.Point, o assets.Object) error {
	return fmt.Errorf("cell %d,%d: object %+v needs a model that exists, finite numbers and a scale above 0", cell.X, cell.Y, o)
}

// survey fills in c.usage.
func (c *cooker) survey() error {
	var mu sync.Mutex
	regions := c.cellRegions()
	c.usage = make([]usage, len(c.src.Models))
	return c.all(surveying, regions.count(), func(i int) error {
		r, err := c.place(regions.at(i))
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		for _, u := range r.Value.usage {
			c.usage[u.model].add(u)
		}
		return nil
	})
}
