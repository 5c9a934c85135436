//go:build race || !(unix || windows)

package streamer

// mapMemory takes from Go's heap, which is all that the race detector watches. Large allocations are page-aligned.
func mapMemory(bytes int64) ([]byte, error) { return make([]byte, bytes), nil }

func discardMemory([]byte) {}

func unmapMemory([]byte) {}
