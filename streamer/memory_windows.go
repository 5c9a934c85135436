//go:build !race

package streamer

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// mapMemory returns page-aligned memory from outside Go's heap. Inside it, the collector would let as much garbage
// gather as the budget is large.
func mapMemory(bytes int64) ([]byte, error) {
	at, err := windows.VirtualAlloc(0, uintptr(bytes), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, at)), bytes), nil
}

// discardMemory gives the pages back to the system and keeps their addresses. It is advice, and may fail.
func discardMemory(b []byte) {
	_, _ = windows.VirtualAlloc(uintptr(unsafe.Pointer(&b[0])), uintptr(len(b)), windows.MEM_RESET, windows.PAGE_READWRITE)
}

func unmapMemory(b []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&b[0])), 0, windows.MEM_RELEASE)
}
