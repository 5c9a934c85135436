package cook

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// parallel runs jobs 0 to n-1 on all cores, starting them in order. Each core has a W of its own for its buffers.
// After a failure no more jobs start, and the error is that of the lowest job, whatever the number of cores.
func parallel[W any](ctx context.Context, m *meter, n int, job func(w *W, i int) error) error {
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
				m.advance(1 / float64(n))
			}
		})
	}
	workers.Wait()
	if failure != nil {
		return failure
	}
	return ctx.Err()
}
