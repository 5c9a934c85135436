package streamer

import (
	"os"

	"golang.org/x/sys/unix"
)

func openUncached(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_DIRECT, 0)
}

func purgeCache(f *os.File, offset, bytes int64) {
	_ = unix.Fadvise(int(f.Fd()), offset, bytes, unix.FADV_DONTNEED)
}
