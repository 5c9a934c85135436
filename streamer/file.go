package streamer

import (
	"fmt"
	"io"
	"os"
)

// A File is a local file for [New], which reads it through io_uring on Linux and a completion port on Windows, and
// through a pool of goroutines elsewhere or where those are forbidden.
//
// It stays readable when its name is deleted or given to another file. If it is cut short, or written over so that it
// starts differently, it is [ErrUnavailable] until it is restored.
type File struct {
	// Growing, which must be set before New, says that the start may change because more is being appended.
	Growing bool

	plain  *os.File
	stream *os.File // what the streamer reads: plain, or the same file past the system's cache
	size   int64
	purge  bool // cold, on a file system that cannot bypass its cache
	start  [startBytes]byte

	cut, replaced error
}

// startBytes is enough for a header.
const startBytes = 256

// OpenFile opens a file for reading. With cold, the streamer's reads bypass the system's file cache, so that a
// benchmark meets the drive every time.
func OpenFile(path string, cold bool) (*File, error) {
	plain, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := plain.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	if err != nil {
		_ = plain.Close()
		return nil, err
	}
	f := &File{plain: plain, stream: plain, size: info.Size()}
	f.cut = fmt.Errorf("%w: the file was cut short while in use", ErrUnavailable)
	f.replaced = fmt.Errorf("%w: the file was written over while in use", ErrUnavailable)
	if _, err := plain.ReadAt(f.start[:min(f.size, startBytes)], 0); err != nil {
		_ = plain.Close()
		return nil, err
	}
	if cold {
		if direct, err := openUncached(path); err == nil {
			f.stream = direct
		} else {
			f.purge = true
		}
	}
	return f, nil
}

// Size returns the length in bytes that the file had when it was opened.
func (f *File) Size() int64 { return f.size }

// ReadAt is an ordinary read, for headers and tools. It may use the system's cache even if the file is cold.
func (f *File) ReadAt(p []byte, offset int64) (int, error) { return f.plain.ReadAt(p, offset) }

// Close closes the file, after any Streamer that reads it has been closed.
func (f *File) Close() error {
	if f.stream != f.plain {
		_ = f.stream.Close()
	}
	return f.plain.Close()
}

// streamAt is the streamer's read. The buffer, its length and the offset must be aligned.
func (f *File) streamAt(p []byte, offset int64) (int, error) {
	if f.purge {
		purgeCache(f.stream, offset, int64(len(p)))
	}
	return f.stream.ReadAt(p, offset)
}

// changed says how the file differs from the one that was opened, if it does. It follows every read, so it looks only at
// the two ends, which stay in the system's cache. Modification times would not do, since they also change when the same
// file is put back.
func (f *File) changed() error {
	var start [startBytes]byte
	if _, err := f.plain.ReadAt(start[:1], f.size-1); err == io.EOF {
		return f.cut
	}
	start[0] = 0
	if _, err := f.plain.ReadAt(start[:min(f.size, startBytes)], 0); err == nil && start != f.start && !f.Growing {
		return f.replaced
	}
	return nil
}
