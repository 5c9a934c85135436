package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
)

// outputFlag is the -o of the commands that write a world.
type outputFlag struct {
	Output string `short:"o" required:"" placeholder:"WORLD" help:"The .ffw file to write."`
}

// produce runs a cook, and says what came of it.
func (o outputFlag) produce(streams cli.Streams, run func() error) error {
	// `cook build -o *.tif` must not cost the first tile.
	if old, err := os.Stat(o.Output); err == nil && old.Mode().IsRegular() && old.Size() > 0 && !strings.EqualFold(filepath.Ext(o.Output), ".ffw") {
		w, err := assets.Open(o.Output)
		if err != nil {
			return cli.Usagef("-o %s would overwrite a file that is not a world; name another, such as world.ffw", o.Output)
		}
		_ = w.Close() // it was only read
	}
	start := time.Now()
	if err := run(); err != nil {
		return err
	}
	stat, err := os.Stat(o.Output)
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(streams.Err, "Cooked %s: %v in %.1f s.\n", o.Output, cli.Size(stat.Size()), time.Since(start).Seconds())
	return nil
}
