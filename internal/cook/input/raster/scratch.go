package raster

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// scratchMemory is how much a Scratch hands out from memory before it turns to the disk.
const scratchMemory = 128 << 20

// A Store is a fixed number of bytes, zero at first. Goroutines may use different parts of it at once.
type Store interface {
	io.ReaderAt
	io.WriterAt
}

// A Scratch hands out stores, and holds open the files that rasters read from. It is for one goroutine.
type Scratch struct {
	Dir   string // where its file goes; empty for the system's temporary folder
	Limit int64  // bytes in all; 0 for as many as the disk holds

	inMemory int64
	file     *os.File
	inFile   int64
	cleanup  []func() error
}

// New returns a store of size bytes.
func (s *Scratch) New(size int64) (Store, error) {
	if s.Limit > 0 && s.inMemory+s.inFile+size > s.Limit {
		return nil, fmt.Errorf("it unpacks to %d bytes: the limit is %d", size, s.Limit)
	}
	if s.inMemory+size <= scratchMemory {
		s.inMemory += size
		return make(memory, size), nil
	}
	if s.file == nil {
		f, err := s.File()
		if err != nil {
			return nil, err
		}
		s.file = f
	}
	if err := s.file.Truncate(s.inFile + size); err != nil {
		return nil, DiskError(err)
	}
	s.inFile += size
	return section{s.file, s.inFile - size}, nil
}

// File returns an empty temporary file, which lasts until Close.
func (s *Scratch) File() (*os.File, error) {
	f, err := os.CreateTemp(s.Dir, ".farfield-import-*")
	if err != nil {
		return nil, DiskError(err)
	}
	s.Defer(f.Close)
	// Not even a killed process leaves a file without a name behind. Windows can remove a file only once it is closed.
	if os.Remove(f.Name()) != nil {
		s.Defer(func() error { return os.Remove(f.Name()) })
	}
	return f, nil
}

// Attach gives r a new store as its data, and returns that for writing.
func (s *Scratch) Attach(r *Raster) (Store, error) {
	store, err := s.New(r.Bytes())
	r.Data = store
	return store, err
}

// Defer has Close call f.
func (s *Scratch) Defer(f func() error) { s.cleanup = append(s.cleanup, f) }

// Close frees the stores and closes the files. No store may be used afterwards.
func (s *Scratch) Close() (err error) {
	for _, f := range s.cleanup {
		err = errors.Join(err, f())
	}
	s.cleanup = nil
	return err
}

// DiskError adds advice to a failure to write a temporary file. It returns nil for nil.
func DiskError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("unpacking to a temporary file: %w; make room there, or choose another output folder", err)
}

type memory []byte

func (m memory) ReadAt(p []byte, at int64) (int, error) { return bytes.NewReader(m).ReadAt(p, at) }

func (m memory) WriteAt(p []byte, at int64) (int, error) {
	return copy(m[at:at+int64(len(p))], p), nil
}

type section struct {
	file  *os.File
	start int64
}

func (s section) ReadAt(p []byte, at int64) (int, error) { return s.file.ReadAt(p, s.start+at) }

func (s section) WriteAt(p []byte, at int64) (int, error) {
	n, err := s.file.WriteAt(p, s.start+at)
	if err != nil {
		return n, DiskError(err)
	}
	return n, nil
}
