package pvs

import (
	"cmp"
	"slices"

	"github.com/farfield/farfield/assets"
)

// A Key is an assets.Address packed into an integer. Keys sort by table, then from coarse to fine, then row by row.
// The fine levels of tiles come before the others, in the places of levels that no world has. No block has the key 0.
type Key uint64

const (
	coordinateBits = 20
	coordinateMask = 1<<coordinateBits - 1
	maxLevel       = 31
)

// KeyOf packs the address of any block but a zone's list.
func KeyOf(a assets.Address) Key {
	rank := maxLevel - a.Level
	if a.Level < 0 {
		rank = -a.Level
	}
	return Key(a.Table)<<(2*coordinateBits+5) | Key(rank)<<(2*coordinateBits) | Key(a.Z)<<coordinateBits | Key(a.X)
}

// Address undoes KeyOf.
func (k Key) Address() assets.Address {
	rank := int(k >> (2 * coordinateBits) & maxLevel)
	level := maxLevel - rank
	if rank >= 1 && rank <= assets.MaxFineLevels {
		level = -rank
	}
	return assets.Address{
		Table: assets.Table(k >> (2*coordinateBits + 5)), Level: level, X: int(k & coordinateMask), Z: int(k >> coordinateBits & coordinateMask),
	}
}

func (k Key) existsIn(w *assets.Info) bool {
	a := k.Address()
	if KeyOf(a) == k && a.Table == assets.Meshes && a.X >= len(w.Models) { // only the model's record knows its pages
		return a.X < w.ModelCount() && a.Level <= assets.CollisionLevel
	}
	if k>>(2*coordinateBits+5) > Key(assets.Mips) || a.Table >= assets.ZoneLists {
		return KeyOf(a) == k && w.BlockOf(a) != assets.Block{}
	}
	nx, nz := w.Grid(a.Table, a.Level)
	return a.X < nx && a.Z < nz && (a.X+a.Z > 0 || a.Level < w.Levels(a.Table))
}

// A Mark is an object's visibility from a zone. It has four bits, and any value but Hidden means Visible.
type Mark uint8

// The marks that a bake writes.
const (
	Hidden Mark = iota
	Visible
)

// A List is what the file holds for a zone.
type List struct {
	Needs         []Key // the blocks that must be resident, sorted
	HiddenProxies []Key // sorted
	Cells         []Cell
	// Marks has four bits for each object of each cell, the low ones first. Each cell starts a new word of 32 bits.
	Marks []byte
}

// A Cell locates the marks of one cell's objects, which are in the same order as the objects in the file.
type Cell struct {
	Key     Key // a List's cells are sorted by it
	Objects int
	// Occludes says that one of its objects hides others. If the player changes such a cell, the marks are no longer valid.
	Occludes bool

	First int // its first byte of Marks
}

func (c *Cell) markBytes() int { return (c.Objects + 7) / 8 * 4 }

// AddCell appends a cell, which must sort after the others.
func (l *List) AddCell(key Key, marks []Mark, occludes bool) {
	c := Cell{key, len(marks), occludes, len(l.Marks)}
	l.Cells, l.Marks = append(l.Cells, c), append(l.Marks, make([]byte, c.markBytes())...)
	for i, m := range marks {
		l.Marks[c.First+i/2] |= byte(m) << (i % 2 * 4)
	}
}

// FindCell returns the list's entry for a cell, or nil.
func (l *List) FindCell(x, z int) *Cell {
	key := KeyOf(assets.Address{Table: assets.Cells, X: x, Z: z})
	if i, ok := slices.BinarySearchFunc(l.Cells, key, func(c Cell, k Key) int { return cmp.Compare(c.Key, k) }); ok {
		return &l.Cells[i]
	}
	return nil
}

// Hidden returns how many of the objects that have marks are hidden, and how many there are.
func (l *List) Hidden() (hidden, objects int) {
	for _, c := range l.Cells {
		for i := range c.Objects {
			if Mark(l.Marks[c.First+i/2]>>(i%2*4)&15) == Hidden {
				hidden++
			}
		}
		objects += c.Objects
	}
	return hidden, objects
}

// Has reports whether a block is among the needs.
func (l *List) Has(a assets.Address) bool {
	_, found := slices.BinarySearch(l.Needs, KeyOf(a))
	return found
}

// Hides reports whether a proxy cannot be seen from the zone.
func (l *List) Hides(proxy assets.Address) bool {
	_, found := slices.BinarySearch(l.HiddenProxies, KeyOf(proxy))
	return found
}

// AppendNew appends the needs that are not among another list's.
func (l *List) AppendNew(dst []Key, before *List) []Key {
	known, dst := before.Needs, slices.Grow(dst, len(l.Needs)/4)
	for _, k := range l.Needs {
		for len(known) > 0 && known[0] < k {
			known = known[1:]
		}
		if len(known) == 0 || known[0] != k {
			dst = append(dst, k)
		}
	}
	return dst
}

// NeedsOf returns the needs that belong to one table.
func (l *List) NeedsOf(t assets.Table) []Key {
	from, _ := slices.BinarySearch(l.Needs, KeyOf(assets.Address{Table: t, Level: maxLevel}))
	to, _ := slices.BinarySearch(l.Needs, KeyOf(assets.Address{Table: t + 1, Level: maxLevel}))
	return l.Needs[from:to]
}
