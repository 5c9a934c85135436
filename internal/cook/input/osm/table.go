package osm

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"
	"sort"
	"sync"

	"github.com/farfield/farfield/internal/cook/input/raster"
)

const (
	pairBytes  = 16
	runPairs   = 1 << 18 // are sorted in memory at once
	mergeWays  = 64      // runs are merged at once
	pagePairs  = 128     // are read at once
	cachePages = 4093    // a prime, as a binary search's steps are near powers of two
)

type pair struct{ key, value int64 }

func (p pair) compare(q pair) int {
	if p.key != q.key {
		return cmp.Compare(p.key, q.key)
	}
	return cmp.Compare(p.value, q.value)
}

func decodePair(b []byte) pair { return pair{int64(le.Uint64(b)), int64(le.Uint64(b[8:]))} }

// A table is pairs in a temporary file. They are added in any order by one goroutine, sorted, and then looked up by any number.
type table struct {
	*heap
	scratch *raster.Scratch
	runSize int
	pending []pair
	last    pair
	ends    []int64 // of the sorted runs in the file, in bytes
	bytes   [pairBytes]byte

	mu     sync.Mutex
	cache  map[int]*page // by page number, modulo cachePages
	recent *page
	err    error // the first failure to read
}

type page struct {
	number int
	pairs  []pair
}

func newTable(scratch *raster.Scratch) (*table, error) {
	h, err := newHeap(scratch)
	return &table{heap: h, scratch: scratch, runSize: runPairs, cache: map[int]*page{}}, err
}

func (t *table) add(key, value int64) {
	t.pending = append(t.pending, pair{key, value})
	if len(t.pending) == t.runSize {
		t.spill()
	}
}

// spill writes the pending pairs. They continue the last run if they can, so an extract that is in order needs no merging.
func (t *table) spill() {
	slices.SortFunc(t.pending, pair.compare)
	for _, p := range t.pending {
		t.put(p)
	}
	t.pending = t.pending[:0]
}

func (t *table) put(p pair) {
	if t.size == 0 || p.compare(t.last) < 0 {
		t.ends = append(t.ends, 0)
	}
	t.write(le.AppendUint64(le.AppendUint64(t.bytes[:0], uint64(p.key)), uint64(p.value)))
	t.last, t.ends[len(t.ends)-1] = p, t.size
}

// sort is an external merge sort.
func (t *table) sort(ctx context.Context) error {
	t.spill()
	t.pending = nil
	for {
		if err := t.flush(); err != nil || len(t.ends) <= 1 {
			return err
		}
		from, bounds := t.file, append([]int64{0}, t.ends...)
		var err error
		if t.heap, err = newHeap(t.scratch); err != nil {
			return err
		}
		t.ends = nil
		for ; len(bounds) > 1; bounds = bounds[min(mergeWays, len(bounds)-1):] {
			if err := t.merge(ctx, from, bounds[:min(mergeWays+1, len(bounds))]); err != nil {
				return err
			}
		}
		if err := from.Truncate(0); err != nil {
			return err
		}
	}
}

// merge writes as one run those that lie between some offsets in a file.
func (t *table) merge(ctx context.Context, from io.ReaderAt, bounds []int64) error {
	type run struct {
		in   *bufio.Reader
		head pair
	}
	var runs []run // by rising head
	var bytes [pairBytes]byte
	advance := func(in *bufio.Reader) error {
		if _, err := io.ReadFull(in, bytes[:]); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		head := decodePair(bytes[:])
		at, _ := slices.BinarySearchFunc(runs, head, func(r run, p pair) int { return r.head.compare(p) })
		runs = slices.Insert(runs, at, run{in, head})
		return ctx.Err()
	}
	for i, end := range bounds[1:] {
		if err := advance(bufio.NewReaderSize(io.NewSectionReader(from, bounds[i], end-bounds[i]), 32<<10)); err != nil {
			return err
		}
	}
	for len(runs) > 0 {
		least := runs[0]
		runs = slices.Delete(runs, 0, 1)
		t.put(least.head)
		if err := advance(least.in); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) pages() int { return int((t.size/pairBytes + pagePairs - 1) / pagePairs) }

func (t *table) page(number int) *page {
	p := t.cache[number%cachePages]
	if p == nil || p.number != number {
		start := int64(number) * pagePairs * pairBytes
		bytes := make([]byte, min(pagePairs*pairBytes, t.size-start))
		_, err := t.file.ReadAt(bytes, start)
		p = &page{number, make([]pair, len(bytes)/pairBytes)}
		for i := range p.pairs {
			p.pairs[i] = decodePair(bytes[i*pairBytes:])
		}
		t.cache[number%cachePages], t.err = p, cmp.Or(t.err, err)
	}
	return p
}

// between appends the values whose keys are from first to last.
func (t *table) between(values []int64, first, last int64) ([]int64, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var number int
	if p := t.recent; p != nil && p.pairs[0].key < first && first <= p.pairs[len(p.pairs)-1].key { // the nodes of a way are often in a row
		number = p.number
	} else {
		number = sort.Search(t.pages(), func(i int) bool {
			pairs := t.page(i).pairs
			return pairs[len(pairs)-1].key >= first
		})
	}
	for ; number < t.pages(); number++ {
		t.recent = t.page(number)
		pairs := t.recent.pairs
		for _, p := range pairs[sort.Search(len(pairs), func(i int) bool { return pairs[i].key >= first }):] {
			if p.key > last {
				return values, t.err
			}
			values = append(values, p.value)
		}
	}
	return values, t.err
}

// find returns the least value that has a key. A failure to read is left in err.
func (t *table) find(key int64) (value int64, ok bool) {
	var room [2]int64
	if values, _ := t.between(room[:0], key, key); len(values) > 0 {
		return values[0], true
	}
	return 0, false
}
