package osm

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"os"

	"github.com/farfield/farfield/internal/cook/input/raster"
)

var le = binary.LittleEndian

// A heap is a temporary file of records. It is written by one goroutine, flushed, and then read by any number.
type heap struct {
	file *os.File
	out  *bufio.Writer // keeps its first error for flush
	size int64
}

func newHeap(scratch *raster.Scratch) (*heap, error) {
	f, err := scratch.File()
	return &heap{file: f, out: bufio.NewWriterSize(f, 64<<10)}, err
}

func (h *heap) write(p []byte) {
	_, _ = h.out.Write(p) // flush reports it
	h.size += int64(len(p))
}

// add appends a record, and returns where it is.
func (h *heap) add(r record) int64 {
	at := h.size
	h.write(le.AppendUint32(nil, uint32(len(r))))
	h.write(r)
	return at
}

func (h *heap) flush() error { return raster.DiskError(h.out.Flush()) }

// read returns up to so many of the first bytes of a record.
func (h *heap) read(at int64, most int) (record, error) {
	first := make([]byte, min(4+min(int64(most), 508), h.size-at)) // which is all of most records
	if _, err := h.file.ReadAt(first, at); err != nil {
		return nil, err
	}
	size := min(int(le.Uint32(first)), most)
	if 4+size <= len(first) {
		return first[4 : 4+size], nil
	}
	all := make(record, size)
	_, err := h.file.ReadAt(all, at+4)
	return all, err
}

const whole = math.MaxInt32

// each visits the records in the order in which they were added. A record is valid only during the visit.
func (h *heap) each(visit func(at int64, r record) error) error {
	in := bufio.NewReaderSize(io.NewSectionReader(h.file, 0, h.size), 64<<10)
	var length [4]byte
	var r record
	for at := int64(0); at < h.size; at += 4 + int64(len(r)) {
		_, err := io.ReadFull(in, length[:])
		r = append(r[:0], make(record, le.Uint32(length[:]))...)
		_, errRest := io.ReadFull(in, r)
		if err := cmp.Or(err, errRest); err != nil {
			return err
		}
		if err := visit(at, r); err != nil {
			return err
		}
	}
	return nil
}

// A record is a row of values. The put methods append them, and the others take them from the front.
type record []byte

func (r *record) putInt(v int64) { *r = binary.AppendVarint(*r, v) }

func (r *record) int() int64 {
	v, n := binary.Varint(*r)
	*r = (*r)[n:]
	return v
}

func (r *record) putPoint(p Point) {
	*r = le.AppendUint64(le.AppendUint64(*r, math.Float64bits(p.X)), math.Float64bits(p.Z))
}

func (r *record) point() Point {
	p := Point{X: math.Float64frombits(le.Uint64(*r)), Z: math.Float64frombits(le.Uint64((*r)[8:]))}
	*r = (*r)[16:]
	return p
}

func (r *record) putText(s string) {
	r.putInt(int64(len(s)))
	*r = append(*r, s...)
}

func (r *record) text() string {
	n := r.int()
	s := string((*r)[:n])
	*r = (*r)[n:]
	return s
}

func putList[T any](r *record, list []T, put func(T)) {
	r.putInt(int64(len(list)))
	for _, v := range list {
		put(v)
	}
}

func takeList[T any](r *record, take func() T) []T {
	n := r.int()
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = take()
	}
	return list
}

func (r *record) putTags(tags Tags) {
	putList(r, tags, func(t Tag) {
		r.putText(t.Key)
		r.putText(t.Value)
	})
}

func (r *record) tags() Tags { return takeList(r, func() Tag { return Tag{r.text(), r.text()} }) }
