package step

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"
)

var le = binary.LittleEndian

// ErrDamaged says that a stored result has been changed or removed since it was loaded. Running the steps again with Store.Verify set
// replaces it.
var ErrDamaged = errors.New("a stored step is missing or damaged")

// Program returns a key of the running program, which must be part of every other. A version number would serve until the day that
// somebody forgets to raise it.
var Program = sync.OnceValues(func() (Key, error) {
	path, err := os.Executable()
	if err != nil {
		return Key{}, err
	}
	if runtime.GOOS == "linux" {
		path = "/proc/self/exe" // which is still this program after a new build has taken its name
	}
	file, err := os.Open(path)
	if err != nil {
		return Key{}, err
	}
	defer file.Close()
	h := xxh3.New()
	_, err = io.Copy(h, file)
	return h.Sum128().Bytes(), err
})

// A Store holds the results of steps. Its methods may be called from several goroutines at once.
type Store struct {
	// Verify has Run check all the data of a result before it is reused. Otherwise only what is read is checked, when it is read.
	Verify bool

	records     records
	ran, reused atomic.Int64
	used        sync.Map // the keys that have been run or reused
}

// records is where a Store keeps its bytes.
type records interface {
	// open returns a record's bytes and a function to call when they have been read. A missing record is an error.
	open(key Key) (record *io.SectionReader, done func(), err error)
	put(key Key, record []byte) error
	// touch notes that a record is still of use.
	touch(key Key)
	// claim waits until nobody else is running a step, and keeps others from it until release is called.
	claim(ctx context.Context, key Key) (release func(), err error)
}

// Counts returns how many steps have been run, and how many others were found done.
func (s *Store) Counts() (ran, reused int64) { return s.ran.Load(), s.reused.Load() }

// A record is a step's data, its value, and then the size and the hash of each.
const trailerBytes = 32

// A Result is what a step has made.
type Result[T any] struct {
	Value T
	Data
}

// Run returns the result of a step, and computes it only if the store lacks it. compute may run other steps. A failure is not stored.
func Run[T any](ctx context.Context, s *Store, key Key, compute func(out *Output) (T, error)) (r Result[T], err error) {
	if err := ctx.Err(); err != nil || load(s, key, &r) {
		return r, err
	}
	release, err := s.records.claim(ctx, key)
	if err != nil {
		return r, err
	}
	defer release()
	if load(s, key, &r) {
		return r, nil
	}
	out, _ := outputs.Get().(*Output)
	defer out.recycle()
	value, err := compute(out)
	if err != nil {
		return r, err
	}
	r.Data = Data{s, key, int64(len(out.bytes)), xxh3.Hash(out.bytes)}
	out.bytes = encode(out.bytes, &value)
	encoded := out.bytes[r.size:]
	decode(encoded, &r.Value) // so that a result never shares memory with the inputs, whether it was reused or not
	for _, word := range [...]uint64{uint64(r.size), r.hash, uint64(len(encoded)), valueHash(key, r.Data, encoded)} {
		out.bytes = le.AppendUint64(out.bytes, word)
	}
	s.ran.Add(1)
	s.used.Store(key, true)
	return r, s.records.put(key, out.bytes)
}

// valueHash also covers the key, so that a record under another's name is damaged.
func valueHash(key Key, d Data, encoded []byte) uint64 {
	return xxh3.HashSeed(encoded, xxh3.Hash(key[:])^d.hash^uint64(d.size))
}

// load reports whether the store has a sound result.
func load[T any](s *Store, key Key, r *Result[T]) bool {
	record, done, err := s.records.open(key)
	if err != nil {
		return false
	}
	defer done()
	var trailer [trailerBytes]byte
	end := record.Size() - trailerBytes
	if _, err := record.ReadAt(trailer[:], end); err != nil {
		return false
	}
	data, valueBytes := Data{s, key, int64(le.Uint64(trailer[:])), le.Uint64(trailer[8:])}, int64(le.Uint64(trailer[16:]))
	if data.size < 0 || valueBytes < 0 || data.size != end-valueBytes {
		return false
	}
	encoded := make([]byte, valueBytes)
	if _, err := record.ReadAt(encoded, data.size); err != nil || valueHash(key, data, encoded) != le.Uint64(trailer[24:]) {
		return false
	}
	if s.Verify {
		h := xxh3.New()
		if _, err := io.Copy(h, io.NewSectionReader(record, 0, data.size)); err != nil || h.Sum64() != data.hash {
			return false
		}
	}
	r.Data = data
	decode(encoded, &r.Value)
	if _, before := s.used.LoadOrStore(key, true); !before {
		s.reused.Add(1)
		s.records.touch(key)
	}
	return true
}

// Seal returns a value as bytes that only Unseal in the same program can read.
func Seal[T any](program Key, v T) []byte {
	encoded := encode(nil, &v)
	return le.AppendUint64(encoded, valueHash(program, Data{}, encoded))
}

// Unseal undoes Seal.
func Unseal[T any](program Key, sealed []byte) (v T, err error) {
	encoded := slices.Clip(sealed[:max(len(sealed)-8, 0)])
	if len(sealed) < 8 || valueHash(program, Data{}, encoded) != le.Uint64(sealed[len(encoded):]) {
		return v, errors.New("it is damaged, or from another build of the program")
	}
	decode(encoded, &v)
	return v, nil
}
