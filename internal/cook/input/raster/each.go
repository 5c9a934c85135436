package raster

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls job with 0 to n-1, on all cores. It returns the error of the lowest job that failed, so that the message
// for a bad file does not depend on timing.
func Each(ctx context.Context, n int, job func(i int) error) error {
	var (
		next    atomic.Int64
		mu      sync.Mutex
		failed  = n
		first   error
		workers sync.WaitGroup
	)
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
				err := ctx.Err()
				if err == nil {
					err = job(i)
				}
				if err != nil {
					next.Store(int64(n))
					mu.Lock()
					if i < failed {
						failed, first = i, err
					}
					mu.Unlock()
				}
			}
		})
	}
	workers.Wait()
	return first
}
