package assets

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// A World is an open world file. Its methods may be called from several goroutines at once. A copy of the value
// shares the file.
type World struct {
	Info
	// Growing says that later versions of the world may be appended to its file, which changes only the header.
	Growing bool

	format     int
	directory  directory
	reachPages sparseDirectory
	finePages  sparseDirectory
	file       Source
	fileBytes  int64
	checksum   uint64
	cache      *lookupCache
	modelCache *modelCache
	modelLookup
}

// A Source holds the bytes of a world, as an *os.File does.
type Source interface {
	io.ReaderAt
	io.Closer
	Name() string
}

// Open reads a world's Info and the directory of its index, and checks every count, range and reference in them.
// Its errors name the file, the cause and the cure.
func Open(path string) (*World, error) {
	// Asking first keeps a named pipe from blocking the open for ever.
	stat, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w; check the path, or make a world with `cook build` or `cook sample`", path, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case stat.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a .ffw world file", path)
	case !stat.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; name a .ffw world file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var w *World
	if stat, err = file.Stat(); err == nil { // the name may have passed to another file meanwhile
		w, err = OpenSource(file, stat.Size())
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

// OpenSource is Open for size bytes that lie elsewhere, such as on a server. If it succeeds, the World closes src.
func OpenSource(src Source, size int64) (*World, error) {
	h, err := readHeader(src, size)
	var c *contents
	if err == nil {
		c, err = readContents(src, h)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %w", src.Name(), err)
	}
	// The table has the checksums of the sections, which lead to that of every block.
	sum := uint64(h.tableCRC)<<32 ^ uint64(h.fileBytes)
	w := &World{Info: c.Info, format: h.version, directory: c.directory, reachPages: c.reachPages, file: src, fileBytes: h.fileBytes, checksum: sum}
	w.cache, w.modelCache = new(lookupCache), new(modelCache)
	w.finePages = c.finePages
	w.openModels()
	if w.format == 1 {
		if err := w.findOverhangs(); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// Close releases the file. Info and the decoders stay usable.
func (w *World) Close() error { return w.file.Close() }

// Format returns the version of the format that the file has.
func (w *World) Format() int { return w.format }

// FileBytes returns the size of the file.
func (w *World) FileBytes() int64 { return w.fileBytes }

// Read reads, checks and unpacks a block, and waits for the drive meanwhile. The zero Block has no bytes.
func (w *World) Read(b Block) ([]byte, error) {
	if b == (Block{}) {
		return nil, nil
	}
	if !b.within(w.fileBytes) {
		return nil, errBlock
	}
	stored, raw := make([]byte, b.Stored), make([]byte, b.Size)
	var err error
	for range 2 { // the damage may have happened on the way
		if _, err := w.file.ReadAt(stored, b.Offset); err != nil {
			return nil, readError{fmt.Errorf("reading %d bytes at %d: %w", b.Stored, b.Offset, err), err == io.EOF} //nolint:errorlint // a wrapped EOF is a dropped connection
		}
		if err = Unpack(raw, stored, b.CRC, b.Migration); err == nil {
			return raw, nil
		}
	}
	return nil, err
}

// A readError is a failure of the source to deliver a block.
type readError struct {
	error
	truncated bool // the file has become too short
}

func (r readError) Unwrap() error { return r.error }

// Advise adds the advice to cook or copy the world again to an error from reading or decoding a block, unless the
// fault lies with the source, such as a server that is down.
func Advise(err error) error {
	if failed, ok := errors.AsType[readError](err); ok && !failed.truncated {
		return err
	}
	return fmt.Errorf("%w; %s", err, cure)
}

// Source returns what the world is read from.
func (w *World) Source() Source { return w.file }

// Path returns the name by which the file was opened.
func (w *World) Path() string { return w.file.Name() }
