package models

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
)

const shortOfMemory = "the VRAM budget for meshes"

// ExplainCell returns the first thing that a cell lacks, or else the cell.
func (c *Cache) ExplainCell(draws *Draws, x, z int) feature.Finding {
	a := assets.Address{Table: assets.Cells, X: x, Z: z}
	f := feature.Finding{Key: c.cells.scene.Awaited(x, z), Name: a.String(), Block: &a, NotRequested: shortOfMemory}
	i, listed := draws.Cells.Find(x, z)
	cell := c.LiveCell(x, z)
	if !listed || cell == nil {
		return f
	}
	if !draws.Cells[i].Uploaded {
		f.Key = c.cells.Key(uint64(cell.Version))
	}
	for _, model := range draws.copies[i].models {
		if m := &c.models[model]; m.inProxy && !c.HasPage(m.Number, 0) {
			return c.explainPage(m, 0)
		} else if m.inProxy && !c.HasPage(m.Number, m.awaitedPage()) {
			return c.explainPage(m, m.awaitedPage())
		}
	}
	return f
}

// LiveCell returns the scene's cell at a place, or nil if it is not loaded.
func (c *Cache) LiveCell(x, z int) *scene.Cell {
	live := c.cells.scene.Live()
	if i := slices.IndexFunc(live, func(cell *scene.Cell) bool { return cell.X == x && cell.Z == z }); i >= 0 {
		return live[i]
	}
	return nil
}

func (c *Cache) explainPage(m *model, number int) feature.Finding {
	id := pageID(m.Number, number)
	f := feature.Finding{Key: c.pages.Key(id), Name: c.pages.Describe(id), NotRequested: shortOfMemory}
	if number >= len(m.Pages) && c.pages.ctx.Streamer.State(f.Key) == streamer.Absent {
		list, _ := assets.PageListOf(number)
		if id := pageID(m.Number, list); !c.lists.Has(id) {
			f.Key, f.Name = c.lists.Key(id), c.lists.Describe(id)
		}
	}
	return f
}

// eachObject visits the objects of the cells that are drawn.
func (c *Cache) eachObject(draws *Draws, fades []feature.Dither, visit func(*Mover)) {
	size := c.pages.ctx.World.CellSize
	for i, listed := range draws.Cells {
		cell := c.LiveCell(listed.X, listed.Z)
		if cell == nil || !listed.Uploaded || fades[i].Empty() {
			continue
		}
		for run := range cell.Objects() {
			for k := range run {
				whole := c.cells.scene.ModelOf(cell, &run[k])
				for piece := 0; piece < whole.Pieces() && drawnIn(cell, whole); piece++ {
					o := whole.Piece(cell.Placement(&run[k]), piece)
					slot, has := c.slots[o.Model]
					if !has { // it has only just been placed
						continue
					}
					mover := NewMover(int(slot))
					position := mgl64.Vec3{float64(cell.X)*size + float64(o.Position[0]), float64(o.Position[1]), float64(cell.Z)*size + float64(o.Position[2])}
					mover.Set(&position, new(o.Rotation()), new(o.AxisScales()))
					visit(&mover)
				}
			}
		}
	}
}

// ExplainMissing returns the root of the nearest object that a ray meets and that was not drawn for lack of it, and how far along
// the ray that is. The distance is infinite if there is none.
func (c *Cache) ExplainMissing(draws *Draws, fades []feature.Dither, origin, direction mgl64.Vec3) (found feature.Finding, nearest float64) {
	nearest = math.Inf(1)
	c.eachObject(draws, fades, func(o *Mover) {
		// In the model's own frame its bounds are a box again.
		m := &c.models[o.Model()]
		if at, hit := (&lod.Box{Min: m.Min, Max: m.Max}).Enter(o.ToModel(origin, direction)); hit && at < nearest && !c.HasPage(m.Number, 0) {
			found, nearest = c.explainPage(m, 0), at
		}
	})
	return found, nearest
}

// ExplainClusters explains the smallest object whose bounds hold a point. It returns the page that its model lacks most, or else the
// finest that the view uses. The feedback does not tell which part of the picture asked for a page.
func (c *Cache) ExplainClusters(draws *Draws, fades []feature.Dither, movers [][]Mover, point mgl64.Vec3) (feature.Finding, bool) {
	var found *model
	least := float32(math.Inf(1))
	consider := func(o *Mover) {
		m, radius := &c.models[o.Model()], c.models[o.Model()].radius
		at, _ := o.ToModel(point, mgl64.Vec3{})
		for axis, v := range at {
			if slack := radius / 50; float32(v) < m.Min[axis]-slack || float32(v) > m.Max[axis]+slack {
				return
			}
		}
		if radius*o.scale[0] < least {
			found, least = m, radius*o.scale[0]
		}
	}
	c.eachObject(draws, fades, consider)
	for _, list := range movers {
		for i := range list {
			consider(&list[i])
		}
	}
	if found == nil {
		return feature.Finding{}, false
	}
	finest, lacking := 0, pageReport{}
	for _, r := range c.reports {
		number, has := found.pageAt(r.page)
		r.page = uint32(number)
		switch {
		case !has:
		case c.HasPage(found.Number, number):
			finest = max(finest, number)
		case cmp.Or(cmp.Compare(r.pixels, lacking.pixels), cmp.Compare(lacking.page, r.page)) > 0:
			lacking = r
		}
	}
	return c.explainPage(found, cmp.Or(int(lacking.page), finest)), true
}

// ListOpaque adds the numbers of the models whose objects are drawn whole: nothing shows through them, and their roots are resident.
func (c *Cache) ListOpaque(set map[uint32]bool) {
	for number, slot := range c.slots {
		if c.models[slot].opaque && c.HasPage(number, 0) {
			set[number] = true
		}
	}
}
