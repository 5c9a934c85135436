package step

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sort"
	"sync"

	"github.com/pierrec/lz4/v4"
	"github.com/zeebo/xxh3"
)

// An Output collects the data of a running step, in memory.
type Output struct {
	mu    sync.Mutex
	bytes []byte
}

var outputs = sync.Pool{New: func() any { return new(Output) }}

func (o *Output) recycle() {
	if o.bytes = o.bytes[:0]; cap(o.bytes) <= 16<<20 {
		outputs.Put(o)
	}
}

// WriteAt is for a writer that chooses the places itself, from several goroutines if it likes. It must be done before any Append.
func (o *Output) WriteAt(p []byte, offset int64) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.bytes = append(o.bytes, make([]byte, max(int(offset)+len(p)-len(o.bytes), 0))...)
	return copy(o.bytes[offset:], p), nil
}

// ReadAt reads what has been written.
func (o *Output) ReadAt(p []byte, offset int64) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return bytes.NewReader(o.bytes).ReadAt(p, offset)
}

// A Span locates some of a step's data.
type Span struct {
	offset, size int64
	Hash         uint64 // of those bytes
}

// Size returns how many bytes the span has.
func (s Span) Size() int { return int(s.size) }

// Append adds bytes to the data.
func (o *Output) Append(b []byte) Span {
	o.bytes = append(o.bytes, b...)
	return Span{int64(len(o.bytes) - len(b)), int64(len(b)), xxh3.Hash(b)}
}

// A Stored is a Span that holds a compressed value.
type Stored[T any] struct {
	Span
	encodedBytes int
}

// A codec has the memory for storing or loading one value.
type codec struct {
	compressor      lz4.Compressor
	encoded, packed []byte
}

var codecs = sync.Pool{New: func() any { return new(codec) }}

func sized(b []byte, n int) []byte { return append(b[:0], make([]byte, n)...) }

// Put adds a value to the data. That suits one which is large, or which few of the step's users need.
func Put[T any](o *Output, v *T) Stored[T] {
	c, _ := codecs.Get().(*codec)
	defer codecs.Put(c)
	c.encoded = encode(c.encoded[:0], v)
	c.packed = sized(c.packed, lz4.CompressBlockBound(len(c.encoded)))
	n, _ := c.compressor.CompressBlock(c.encoded, c.packed) // which cannot fail with that much room
	return Stored[T]{o.Append(c.packed[:n]), len(c.encoded)}
}

// Load reads a value from the data that it was put into. dst must be zero.
func (s Stored[T]) Load(d Data, dst *T) error {
	c, _ := codecs.Get().(*codec)
	defer codecs.Put(c)
	c.packed, c.encoded = sized(c.packed, s.Size()), sized(c.encoded, s.encodedBytes)
	if err := d.Read(c.packed, s.Span); err != nil {
		return err
	}
	if _, err := lz4.UncompressBlock(c.packed, c.encoded); err != nil {
		return d.damaged(err)
	}
	decode(c.encoded, dst)
	return nil
}

// Data is the stored data of one step.
type Data struct {
	store *Store
	key   Key
	size  int64
	hash  uint64
}

func (d Data) damaged(cause error) error { return fmt.Errorf("%w (%v: %v)", ErrDamaged, d.key, cause) } //nolint:errorlint // the cause is only shown

// Read fills the start of dst with a span, and checks it.
func (d Data) Read(dst []byte, s Span) error {
	record, done, err := d.store.records.open(d.key)
	if err != nil {
		return d.damaged(err)
	}
	defer done()
	if _, err := record.ReadAt(dst[:s.size], s.offset); err != nil {
		return d.damaged(err)
	}
	if xxh3.Hash(dst[:s.size]) != s.Hash {
		return d.damaged(errors.New("it fails its checksum"))
	}
	return nil
}

// Joined reads the data of many steps as one file, for one goroutine. It checks nothing, so it suits bytes that have checksums of their
// own. The same data keep their place however often they are added. The zero Joined is empty.
type Joined struct {
	list    []Data
	starts  []int64
	numbers map[[2]uint64]int // in list, by hash and size
	end     int64

	current int // in list
	record  *io.SectionReader
	done    func()
}

// Add returns the offset at which some data begin.
func (j *Joined) Add(d Data) int64 {
	content := [2]uint64{d.hash, uint64(d.size)}
	if i, known := j.numbers[content]; known {
		j.list[i] = d // the earlier copy may have been removed
		return j.starts[i]
	}
	if j.numbers == nil {
		j.numbers = map[[2]uint64]int{}
	}
	j.numbers[content], j.list, j.starts = len(j.list), append(j.list, d), append(j.starts, j.end)
	j.end += d.size
	return j.end - d.size
}

// Size returns how many bytes have been joined.
func (j *Joined) Size() int64 { return j.end }

// ReadAt reads within the data of one step.
func (j *Joined) ReadAt(p []byte, offset int64) (n int, err error) {
	if j.record == nil || offset < j.starts[j.current] || offset >= j.starts[j.current]+j.list[j.current].size {
		j.Close()
		j.current = sort.Search(len(j.starts), func(i int) bool { return j.starts[i] > offset }) - 1
		d := j.list[j.current]
		if j.record, j.done, err = d.store.records.open(d.key); err != nil {
			return 0, d.damaged(err)
		}
	}
	if n, err = j.record.ReadAt(p, offset-j.starts[j.current]); err != nil {
		return n, j.list[j.current].damaged(err)
	}
	return n, nil
}

// Close closes the record that was last read. The Joined stays usable.
func (j *Joined) Close() {
	if j.record != nil {
		j.done()
		j.record = nil
	}
}
