package streamer

import (
	"fmt"
	"os"
)

// A File is a local file for [New], which reads it through io_uring on Linux, and through a pool of goroutines
// elsewhere or where that is forbidden.
type File struct {
	plain  *os.File
	stream *os.File // what the streamer reads: plain, or the same file past the system's cache
	size   int64
	purge  bool // cold, on a file system that cannot bypass its cache
}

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

// streamed is a File as the streamer reads it. Buffers, offsets and lengths must be aligned.
type streamed struct{ *File }

func (f streamed) ReadAt(p []byte, offset int64) (int, error) {
	if f.purge {
		purgeCache(f.stream, offset, int64(len(p)))
	}
	return f.stream.ReadAt(p, offset)
}
