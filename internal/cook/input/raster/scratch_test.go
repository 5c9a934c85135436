package raster

import (
	"os"
	"runtime"
	"testing"
)

func TestScratchSpillsToAFileWithoutAName(t *testing.T) {
	s := Scratch{Dir: t.TempDir()}
	var stores []Store
	for i, size := range []int64{8, scratchMemory, scratchMemory} {
		store, err := s.New(size)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := store.WriteAt([]byte{byte(i + 1)}, 3); err != nil {
			t.Fatal(err)
		}
		stores = append(stores, store)
	}
	for i, store := range stores {
		var got [3]byte
		if _, err := store.ReadAt(got[:], 2); err != nil || got != [3]byte{1: byte(i + 1)} {
			t.Errorf("store %d holds %v: %v", i, got, err)
		}
	}
	if left, _ := os.ReadDir(s.Dir); s.inMemory != 8 || len(left) > 0 && runtime.GOOS != "windows" {
		t.Errorf("%d bytes are in memory, and %v on disk", s.inMemory, left)
	}
	err := s.Close()
	if left, _ := os.ReadDir(s.Dir); err != nil || len(left) > 0 {
		t.Errorf("%v is left: %v", left, err)
	}
}
