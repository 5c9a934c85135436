package assets

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

const (
	// UsualReach is how far any object may reach beyond its cell, in metres. Whatever uses cells allows for this much.
	UsualReach = 20

	overhangTag = "OVER"
)

// An Overhang says that a cell's objects reach more than UsualReach beyond it. An object belongs to the cell of its origin
// alone, so such a cell must be loaded from that much further away.
type Overhang struct {
	CellX, CellZ int
	Reach        float32 // metres
}

// Reach returns how far an object, whose model is m, reaches beyond its cell, in metres. It is negative for one that lies inside.
func (in *Info) Reach(o *Object, m *Model) float32 {
	low, high := o.Box(m)
	x, z, side := o.Position[0], o.Position[2], float32(in.CellSize)
	east, south := max(-x-low[0], x+high[0]-side), max(-z-low[2], z+high[2]-side)
	if east > 0 && south > 0 {
		return float32(min(math.Hypot(float64(east), float64(south)), maxLength))
	}
	return min(max(east, south), maxLength)
}

// overhangOf returns a cell's Overhang, if it has one. All models must be in Models.
func (in *Info) overhangOf(x, z int, objects []Object) (o Overhang, has bool) {
	o = Overhang{CellX: x, CellZ: z}
	for i := range objects {
		o.Reach = max(o.Reach, in.Reach(&objects[i], &in.Models[objects[i].Model]))
	}
	return o, o.Reach > UsualReach
}

// Reaches is a sparse quadtree over the cells, which has the greatest Overhang beneath each square of the Proxies table.
// A search for the cells that reach a point descends it, and so does not grow with the world. The file has such a tree as
// the index of ReachTable. One in memory is for a save, and for a world of format 1.
type Reaches map[Address]float32

// Reaches returns the tree of the Overhangs.
func (in *Info) Reaches() Reaches {
	r := Reaches{}
	for _, o := range in.Overhangs {
		r.Add(in, o)
	}
	return r
}

// Add takes in an overhang of a world.
func (r Reaches) Add(in *Info, o Overhang) {
	for level := range in.Levels(Proxies) {
		a := Address{Proxies, level, o.CellX >> level, o.CellZ >> level}
		r[a] = max(r[a], o.Reach)
	}
}

// Of returns how far the objects in a square of 2^level cells reach beyond their cells, or 0 if it is no more than UsualReach.
func (r Reaches) Of(level, x, z int) float32 { return r[Address{Proxies, level, x, z}] }

// ReachPage returns the page of the index of ReachTable that has a square, or the zero Block if no object near it has an Overhang.
func (w *World) ReachPage(level, x, z int) Block {
	page, _ := Address{ReachTable, level, x, z}.locate()
	return w.reachPages.indexBlock(page)
}

// ReachPages returns the addresses of all those pages.
func (w *World) ReachPages() []Address { return w.reachPages.pages }

// ReadReach is Reaches.Of for the tree in the file. Like Lookup, it waits for the drive.
func (w *World) ReadReach(level, x, z int) (float32, error) {
	if w.ReachPage(level, x, z) == (Block{}) {
		return 0, nil
	}
	e, err := w.Lookup(Address{ReachTable, level, x, z})
	return e.High, err
}

// readOverhangs returns those in memory and those in the file.
func (w *World) readOverhangs() ([]Overhang, error) {
	list, page := slices.Clone(w.Overhangs), new(IndexPage)
	for _, a := range w.reachPages.pages {
		if a.Level > 0 {
			break
		}
		if err := w.readIndexPage(page, a); err != nil {
			return nil, fmt.Errorf("%s: the index of %v: %w", w.Path(), a, Advise(err))
		}
		for slot, e := range page {
			if e.High > 0 {
				list = append(list, Overhang{a.X*IndexSide + slot%IndexSide, a.Z*IndexSide + slot/IndexSide, e.High})
			}
		}
	}
	return list, nil
}

// A sparseDirectory locates the pages of an index that has only some.
type sparseDirectory struct {
	pages  []Address // by level, and then row by row
	blocks []Block
}

func (d *sparseDirectory) indexBlock(page Address) Block {
	if i, ok := slices.BinarySearchFunc(d.pages, page, comparePages); ok {
		return d.blocks[i]
	}
	return Block{}
}

// addReaches writes the Overhangs as the index of ReachTable.
func (c *contents) addReaches(out *output) {
	pages := map[Address]*IndexPage{}
	for square, reach := range c.Reaches() {
		page, slot := Address{ReachTable, square.Level, square.X, square.Z}.locate()
		if pages[page] == nil {
			pages[page] = new(IndexPage)
		}
		pages[page][slot].High = reach
	}
	d := &c.reachPages
	d.pages = slices.SortedFunc(maps.Keys(pages), comparePages)
	for _, a := range d.pages {
		d.blocks = append(d.blocks, out.add(encodeIndex(Proxies, pages[a])))
	}
}

func (c *contents) checkReachPages(fileBytes int64) error {
	d := &c.reachPages
	for i, page := range d.pages {
		if !c.contains(Address{Proxies, page.Level, page.X * IndexSide, page.Z * IndexSide}) || i > 0 && comparePages(d.pages[i-1], page) >= 0 ||
			!d.blocks[i].within(fileBytes) || d.blocks[i].Size != indexBytes {
			return errors.New("its index of overhangs is not valid")
		}
	}
	return nil
}

func encodeOverhangs(c *contents, e *encoder) { e.sparseDirectory(c.reachPages) }
func decodeOverhangs(c *contents, d *decoder) { c.reachPages = d.sparseDirectory(ReachTable) }

func (e *encoder) sparseDirectory(d sparseDirectory) {
	e.count(len(d.pages))
	for i, page := range d.pages {
		e.count(page.Level)
		e.count(page.X)
		e.count(page.Z)
		e.block(d.blocks[i])
	}
}

func (d *decoder) sparseDirectory(t Table) (found sparseDirectory) {
	for range d.count(12 + blockBytes) {
		found.pages = append(found.pages, Address{t, int(int32(d.u32())), int(d.u32()), int(d.u32())})
		found.blocks = append(found.blocks, d.block())
	}
	return found
}
