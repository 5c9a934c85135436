package cook

import (
	"image"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/far"
	"github.com/farfield/farfield/internal/cook/step"
)

// branchLevels is how many levels of proxies each step above the regions makes.
const branchLevels = 2

// A proxyBranch is the cells and proxies of one step, and what the step above needs of them.
type proxyBranch struct {
	assets.Fragment
	top    step.Stored[far.Branch]
	models step.Key // of all that have objects beneath
}

// A cellWriter makes cells and proxies.
type cellWriter struct {
	*cooker
	info assets.Info // the world's sizes, and the models as cells and proxies see them
	keys []step.Key  // of those models
}

// newCellWriter takes from the models what cells and proxies do not store, so that they outlive a change to it: above all the colours
// of stand-ins, which follow the textures.
func (c *cooker) newCellWriter(models []assets.Model) *cellWriter {
	w := &cellWriter{cooker: c, info: c.info}
	w.info.Models = slices.Clone(models)
	for i := range w.info.Models {
		m := &w.info.Models[i]
		m.Name = ""
		if i < assets.ResidentModels { // a proxy describes the others
			m.Card.Sheet, m.Shape = 0, assets.Shape{Vertices: make([]assets.ShapeVertex, len(m.Shape.Vertices)), Indices: make([]uint8, len(m.Shape.Indices))}
		}
		w.keys = append(w.keys, step.KeyOf(i, m))
		if m.Far == assets.FarMerged { // whose masses are not in m
			w.keys[i] = step.KeyOf(w.keys[i], c.models[i].key)
		}
	}
	return w
}

// cookCells makes the cells and the proxies. A shard makes only those of its regions.
func (c *cooker) cookCells(info *assets.Info) error {
	w, regions := c.newCellWriter(info.Models), c.cellRegions()
	below := map[image.Point]step.Result[proxyBranch]{} // without the branches that have no objects
	keep := func(branches map[image.Point]step.Result[proxyBranch], at image.Point, r step.Result[proxyBranch], err error) error {
		if err != nil || c.out == nil || r.Value.Entries == nil {
			return err
		}
		err, r.Value.Fragment = c.add(r.Value.Fragment, r.Data), assets.Fragment{}
		c.mu.Lock()
		defer c.mu.Unlock()
		branches[at] = r
		return err
	}
	err := c.own(placing, regions.count(), func(i int) error {
		r, err := w.region(regions.at(i))
		return keep(below, regions.at(i), r, err)
	})
	for level := cellLevels; err == nil && len(below) > 0 && level < c.info.Levels(assets.Proxies)-1; level += branchLevels {
		above, parents := map[image.Point]step.Result[proxyBranch]{}, gridOf(regions.nx, regions.nz, 1<<branchLevels)
		err = c.own(placing, parents.count(), func(i int) error {
			r, err := w.branch(level, parents.at(i), regions, below)
			return keep(above, parents.at(i), r, err)
		})
		below, regions = above, parents
	}
	return err
}

// region is the step that makes a region's cells, and its proxies up to cellLevels.
func (w *cellWriter) region(at image.Point) (r step.Result[proxyBranch], err error) {
	placed, err := w.place(at)
	if err != nil || placed.Value.usage == nil {
		return r, err
	}
	var models step.Hasher
	for _, u := range placed.Value.usage {
		models.Add(w.keys[u.model])
	}
	h := w.key("cells", w.sizes, at, placed.Value.cells.Hash)
	for cell := range points(w.cellsOf(at)) {
		for _, o := range w.added[cell] {
			h.Add(cell, o)
			models.Add(w.keys[o.Model])
		}
	}
	return w.grow(h, models.Key(), cellLevels, func(out *assets.Writer, tree *far.Tree) error {
		var lists [][]assets.Object
		if err := placed.Value.cells.Load(placed.Data, &lists); err != nil {
			return err
		}
		for cell := range points(w.cellsOf(at)) {
			objects := append(lists[0], w.added[cell]...) //nolint:gocritic // the list is not needed again
			lists = lists[1:]
			if err := out.PutCell(cell.X, cell.Y, objects); err != nil {
				return err
			}
			if err := tree.Add(cell.X, cell.Y, objects); err != nil { // which PutCell has checked and sorted
				return err
			}
		}
		return nil
	})
}

// branch is the step that makes the proxies above some of a level, which lie on a grid.
func (w *cellWriter) branch(level int, at image.Point, g grid, below map[image.Point]step.Result[proxyBranch]) (r step.Result[proxyBranch], err error) {
	children := square(at.X, at.Y, 1<<branchLevels).Intersect(g.bounds())
	h, empty := w.key("proxies", w.sizes, level, at), true
	var models step.Hasher
	for child := range points(children) {
		if b, ok := below[child]; ok {
			h.Add(child, b.Value.top.Hash)
			models.Add(b.Value.models)
			empty = false
		}
	}
	if empty {
		return r, nil
	}
	return w.grow(h, models.Key(), level+branchLevels, func(_ *assets.Writer, tree *far.Tree) error {
		for child := range points(children) {
			var branch far.Branch
			if b, ok := below[child]; ok {
				if err := b.Value.top.Load(b.Data, &branch); err != nil {
					return err
				}
			}
			if err := tree.AddBranch(level, child.X, child.Y, branch); err != nil {
				return err
			}
		}
		return nil
	})
}

// grow runs a step in which fill gives a tree all that lies beneath one proxy of level top.
func (w *cellWriter) grow(h *step.Hasher, models step.Key, top int, fill func(*assets.Writer, *far.Tree) error) (step.Result[proxyBranch], error) {
	h.Add(models)
	return run(w.cooker, h, func(out *step.Output) (proxyBranch, error) {
		blocks := assets.NewFragmentWriter(&w.info, out, w.lossy)
		tree := &far.Tree{Info: &w.info, Put: blocks.PutProxy, Masses: w.massesOf, Top: top}
		err := fill(blocks, tree)
		return proxyBranch{blocks.Fragment(), step.Put(out, &tree.Branch), models}, err
	})
}
