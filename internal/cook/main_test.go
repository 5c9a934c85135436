package cook

import (
	"os"
	"testing"
)

// TestMain keeps the tests' steps out of the user's cache.
func TestMain(m *testing.M) {
	cache := must(os.MkdirTemp("", "farfield-test-"))
	defer os.RemoveAll(cache)
	must(0, os.Setenv("FARFIELD_CACHE", cache))
	m.Run()
}
