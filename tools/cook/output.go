package main

import (
	"fmt"
	"os"
	"time"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/process"
	"github.com/farfield/farfield/internal/units"
)

// cost says what the process has taken, which is what a user must ask a cluster for.
func cost() string {
	text := fmt.Sprintf("with %.2f s of processor time", process.TotalTime().Seconds())
	if peak := process.PeakRSS(); peak != nil {
		text += fmt.Sprintf(" and %v of memory", units.Size(*peak).RoundUp())
	}
	return text
}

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
	_, _ = fmt.Fprintf(streams.Err, "Cooked %s: %v in %.1f s, %s.\n", path, units.Size(stat.Size()), time.Since(start).Seconds(), cost())
	return nil
}
