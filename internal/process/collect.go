package process

import (
	"runtime/debug"
	"slices"
	"sync"
)

// These are percentages for CollectAfter.
const (
	// LargeArrays costs little while the heap is mostly large arrays without pointers.
	LargeArrays = 10
	// ManyRecords suits a heap of small things, which takes longer to scan.
	ManyRecords = 50
)

var collector struct {
	sync.Mutex
	wanted        []int // a percentage for each caller
	percentBefore int
}

// CollectAfter has garbage collected whenever the heap has grown by some percentage, and not doubled, until restore is called. Of
// several callers, the one with the least percentage decides.
func CollectAfter(percent int) (restore func()) {
	c := &collector
	c.Lock()
	defer c.Unlock()
	c.wanted = append(c.wanted, percent)
	before := debug.SetGCPercent(slices.Min(c.wanted))
	if len(c.wanted) == 1 {
		c.percentBefore = before
	}
	return func() {
		c.Lock()
		defer c.Unlock()
		own := slices.Index(c.wanted, percent)
		c.wanted = slices.Delete(c.wanted, own, own+1)
		if len(c.wanted) == 0 {
			debug.SetGCPercent(c.percentBefore)
		} else {
			debug.SetGCPercent(slices.Min(c.wanted))
		}
	}
}
