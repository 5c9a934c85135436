package format

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
)

// A heldFile is one that rasters read in place, for as long as the cook lasts.
type heldFile struct {
	*os.File
	opened fs.FileInfo
	read   atomic.Bool // since it was last found unchanged
}

func (f *heldFile) ReadAt(p []byte, offset int64) (int, error) {
	defer f.read.Store(true)
	return f.File.ReadAt(p, offset)
}

type heldFiles struct {
	mu   sync.Mutex
	list []*heldFile
	err  error
}

func (o *Opener) hold(file *os.File) (*io.SectionReader, error) {
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	held := &heldFile{File: file, opened: stat}
	o.held.list = append(o.held.list, held)
	return io.NewSectionReader(held, 0, stat.Size()), nil
}

// Unchanged returns an error if anything has been read from a file after it was written to. It looks only at the files that have been
// read since the last call, so it is quick even with thousands of tiles.
func (o *Opener) Unchanged() error {
	h := &o.held
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, f := range h.list {
		if h.err != nil || !f.read.Swap(false) {
			continue
		}
		if now, err := f.Stat(); err != nil || now.Size() != f.opened.Size() || !now.ModTime().Equal(f.opened.ModTime()) {
			h.err = fmt.Errorf("%s was written to during the cook; cook again once it is saved", f.Name())
		}
	}
	return h.err
}
