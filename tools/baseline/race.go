//go:build baseline

package baseline

import (
	"math"
	"runtime"
	"time"
)

// Race runs the contestants in turn, several times over, and returns the least that each took on a clock of the
// thread's processor time. So neither a busy machine nor going first counts against one.
func Race(clock func() time.Duration, rounds int, contestants ...func()) (seconds []float64) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for range contestants {
		seconds = append(seconds, math.Inf(1))
	}
	for range rounds {
		for i, run := range contestants {
			start := clock()
			run()
			seconds[i] = min(seconds[i], (clock() - start).Seconds())
		}
	}
	return seconds
}
