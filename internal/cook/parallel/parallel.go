// Package parallel spreads numbered jobs over all cores.
//
// The obvious way returns the first error to happen, and so a bad file gets another message on every run. Here jobs
// start in order, none starts after a failure, and the error is that of the lowest job, whatever the number of cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each runs jobs 0 to n-1.
func Each(ctx context.Context, n int, job func(i int) error) error {
	return With(ctx, n, func(_ *struct{}, i int) error { return job(i) })
}

// With is Each for jobs that need buffers: each core has a W of its own.
func With[W any](ctx context.Context, n int, job func(w *W, i int) error) error {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		mu      sync.Mutex
		failure error
		failed  = n
	)
	for range min(runtime.GOMAXPROCS(0), n) {
		workers.Go(func() {
			w := new(W)
			for ctx.Err() == nil {
				i := int(next.Add(1) - 1)
				if i >= n {
					return
				}
				if err := job(w, i); err != nil {
					next.Store(int64(n))
					mu.Lock()
					if i < failed {
						failed, failure = i, err
					}
					mu.Unlock()
					return
				}
			}
		})
	}
	workers.Wait()
	if failure != nil {
		return failure
	}
	return ctx.Err()
}
