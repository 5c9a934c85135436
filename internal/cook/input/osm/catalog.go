package osm

import (
	"cmp"
	"context"

	"github.com/farfield/farfield/internal/cook/input/raster"
)

// A catalog holds the elements of one type, as records that start with an id and a list of tags.
//
// Merged files and Overpass's answers can hold an element twice, and Overpass may give one of the copies without its tags. Only the
// first copy that has tags counts, or else the first.
type catalog struct {
	records *heap
	index   *table // offsets in records, by id
}

// untagged is added to an offset in the index, so that it sorts after those of copies with tags.
const untagged = 1 << 62

func newCatalog(scratch *raster.Scratch) (*catalog, error) {
	records, errRecords := newHeap(scratch)
	index, errIndex := newTable(scratch)
	return &catalog{records, index}, cmp.Or(errRecords, errIndex)
}

func (c *catalog) add(r record) {
	at := c.records.add(r)
	id, tags := r.int(), r.int()
	if tags == 0 {
		at += untagged
	}
	c.index.add(id, at)
}

// finish must be called between adding and reading.
func (c *catalog) finish(ctx context.Context) error {
	return cmp.Or(c.records.flush(), c.index.sort(ctx))
}

// find returns nil if there is no such element.
func (c *catalog) find(id int64) (record, error) {
	at, ok := c.index.find(id)
	if !ok {
		return nil, c.index.err
	}
	return c.records.read(at%untagged, whole)
}

// each visits every element once, in the file's order. A record is valid only during the visit.
func (c *catalog) each(visit func(record) error) error {
	return c.records.each(func(at int64, r record) error {
		start := r
		if counted, _ := c.index.find(start.int()); counted%untagged != at || c.index.err != nil {
			return c.index.err
		}
		return visit(r)
	})
}

// discard gives the disk space back.
func (c *catalog) discard() error {
	return cmp.Or(c.records.file.Truncate(0), c.index.file.Truncate(0))
}
