//go:build unix && !race

package streamer

import "golang.org/x/sys/unix"

// mapMemory returns page-aligned memory from outside Go's heap. Inside it, the collector would let as much garbage
// gather as the budget is large.
func mapMemory(bytes int64) ([]byte, error) {
	return unix.Mmap(-1, 0, int(bytes), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
}

// discardMemory gives the pages back to the system and keeps their addresses. It is advice, and may fail.
func discardMemory(b []byte) { _ = unix.Madvise(b, unix.MADV_DONTNEED) }

func unmapMemory(b []byte) { _ = unix.Munmap(b) }
