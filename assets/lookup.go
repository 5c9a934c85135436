package assets

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
)

// lookupCache spares Lookup and Height a read for each of a run of nearby questions.
type lookupCache struct {
	sync.Mutex
	index recent[IndexPage]
	tiles recent[Tile]
}

// recent remembers one decoded block for each place on a small wrapping grid. The fine levels have a grid of their own.
type recent[T any] [2][16]struct {
	address Address
	value   *T
}

func (r *recent[T]) get(a Address, fill func(*T) error) (*T, error) {
	slot := &r[min(max(-a.Level, 0), 1)][a.Z%4*4+a.X%4]
	if slot.value == nil || slot.address != a {
		value := new(T)
		if err := fill(value); err != nil {
			return nil, err
		}
		slot.address, slot.value = a, value
	}
	return slot.value, nil
}

// Lookup returns a block's entry, reading the index if it must. It is for tools: a frame never waits for a drive.
func (w *World) Lookup(a Address) (Entry, error) {
	w.cache.Lock()
	defer w.cache.Unlock()
	return w.lookup(a)
}

func (w *World) lookup(a Address) (Entry, error) {
	if b := w.blockOf(a); b != nil {
		return Entry{Block: *b}, nil
	}
	if !w.contains(a) && !zoneAddress(a) && (a.Table != ReachTable || !w.contains(Address{Proxies, a.Level, a.X, a.Z})) {
		return Entry{}, fmt.Errorf("%s has no %v", w.file.Name(), a)
	}
	address, slot := a.locate()
	if w.IndexBlock(address) == (Block{}) {
		return Entry{}, nil // no zone or fine tile is near
	}
	page, err := w.cache.index.get(address, func(page *IndexPage) error { return w.readIndexPage(page, address) })
	if err != nil {
		return Entry{}, fmt.Errorf("%s: the index of %v: %w", w.file.Name(), a, Advise(err))
	}
	return page[slot], nil
}

func (w *World) readIndexPage(dst *IndexPage, page Address) error {
	raw, err := w.Read(w.IndexBlock(page))
	if err != nil {
		return err
	}
	return w.DecodeIndex(dst, raw)
}

// Height returns the height at a point, bilinear between the finest samples. A point outside the world takes the
// height of the nearest edge. Like Lookup, it waits for the drive.
func (w *World) Height(x, z float64) (float64, error) {
	if math.IsNaN(x) || math.IsNaN(z) {
		return 0, fmt.Errorf("%g,%g is not a point", x, z)
	}
	a, quadX, quadZ, err := w.FinestTileAt(x, z)
	if err != nil {
		return 0, err
	}
	tile, err := w.ReadTile(a)
	if err != nil {
		return 0, err
	}
	return tile.Height(quadX, quadZ), nil
}

// quadAt splits a position, in samples, into a quad of the map and a fraction of it.
func quadAt(position float64, samples int) (quad int, fraction float64) {
	position = min(max(position, 0), float64(samples-1))
	quad = min(int(position), samples-2)
	return quad, position - float64(quad)
}

// ReadTile returns a decoded tile, which the caller must not change. Like Lookup, it waits for the drive.
func (w *World) ReadTile(a Address) (*Tile, error) {
	w.cache.Lock()
	defer w.cache.Unlock()
	return w.cache.tiles.get(a, func(tile *Tile) error {
		entry, err := w.lookup(a)
		if err != nil {
			return err
		}
		raw, err := w.Read(entry.Block)
		if err == nil {
			err = w.DecodeTile(tile, raw)
		}
		if err != nil {
			return fmt.Errorf("%s: %v: %w", w.file.Name(), a, Advise(err))
		}
		return nil
	})
}

// ReadCell returns the objects of a cell, batches included. Like Lookup, it waits for the drive.
func (w *World) ReadCell(x, z int) (objects []Object, err error) {
	a := Address{Table: Cells, X: x, Z: z}
	entry, err := w.Lookup(a)
	if err != nil {
		return nil, err
	}
	raw, err := w.Read(entry.Block)
	if err == nil {
		objects = make([]Object, 0, CellObjects(len(raw)))
		err = w.DecodeCell(raw, func(o Object) { objects = append(objects, o) })
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %v: %w", w.Path(), a, Advise(err))
	}
	return objects, nil
}

// An OccupiedCell is one that has objects, with the unpacked size of its block.
type OccupiedCell struct {
	X, Z  int
	Bytes uint32
}

// OccupiedCells lists the cells that have objects, the fullest first, and passes over those whose index cannot be read. It descends
// the index of the proxies, so a wide world with little in it takes few reads. Like Lookup, it waits for the drive.
func (w *World) OccupiedCells() (cells []OccupiedCell) {
	var descend func(level, x, z int)
	descend = func(level, x, z int) {
		if level == 0 {
			if cell, err := w.Lookup(Address{Cells, 0, x, z}); err == nil && cell.Size > 0 {
				cells = append(cells, OccupiedCell{x, z, cell.Size})
			}
		} else if proxy, err := w.Lookup(Address{Proxies, level, x, z}); err == nil && proxy != (Entry{}) {
			for i := range 4 {
				descend(level-1, 2*x+i%2, 2*z+i/2)
			}
		}
	}
	descend(w.Levels(Proxies)-1, 0, 0)
	slices.SortStableFunc(cells, func(a, b OccupiedCell) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return cells
}
