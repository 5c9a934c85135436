package process

import (
	"runtime/debug"
	"testing"
)

func TestTheLeastPercentageDecidesUntilItIsRestored(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(120))
	want := func(percent int) {
		t.Helper()
		if got := debug.SetGCPercent(percent); got != percent {
			t.Errorf("the percentage is %d, want %d", got, percent)
		}
	}
	first := CollectAfter(LargeArrays)
	second := CollectAfter(ManyRecords)
	want(LargeArrays)
	first()
	want(ManyRecords)
	second()
	want(120)
}
