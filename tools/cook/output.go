package main

import (
	"fmt"
	"os"
	"time"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/units"
)

// produce runs a cook, and prints the size of its result and the time that it took.
func produce(path string, streams cli.Streams, run func() error) error {
	start := time.Now()
	if err := run(); err != nil {
		return err
	}
	stat, err := os.Stat(path)
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(streams.Err, "Cooked %s: %v in %.1f s.\n", path, units.Size(stat.Size()), time.Since(start).Seconds())
	return nil
}
