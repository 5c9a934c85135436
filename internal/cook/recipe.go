package cook

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/cook/sample"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
	"github.com/farfield/farfield/internal/output"
)

// A Recipe says what to cook: a sample, or else a heightmap, some georeferenced tiles or a manifest.
type Recipe struct {
	Sample *sample.Options
	Inputs []string
	Flags  input.Flags
}

// An Approve function gets the files that are known to be inputs before the import, and all of them before anything is written. An error
// from it stops the cook. A nil one approves of all.
type Approve func(read []string) error

func (a Approve) check(read []string) error {
	if a == nil {
		return nil
	}
	return a(read)
}

// An opened recipe is a world that is ready to cook.
type opened struct {
	*source.World
	receipt
	close func() error
}

// open imports or generates the world. note gets each assumption and warning. The import keeps its own steps in stepsDir, unless that
// is empty or cannot be written.
func (r Recipe) open(ctx context.Context, scratchDir, stepsDir string, note func(string), approve Approve) (o opened, err error) {
	if r.Sample != nil {
		o.close = func() error { return nil }
		if err = approve.check(nil); err == nil {
			o.World, err = generate(ctx, *r.Sample)
		}
		return o, err
	}
	if err := approve.check(input.Listed(r.Inputs, r.Flags)); err != nil {
		return o, err
	}
	start := time.Now()
	var folder *step.Folder
	steps := sync.OnceValue(func() *step.Store { // so that a mistyped name leaves nothing in the cache
		if stepsDir != "" {
			folder, _ = step.OpenFolder(ctx, stepsDir)
		}
		if folder == nil {
			return nil
		}
		return &folder.Store
	})
	in, err := input.OpenWithSteps(ctx, r.Inputs, r.Flags, scratchDir, func(line string) {
		o.Notes = append(o.Notes, line)
		note(line)
	}, steps)
	if folder != nil {
		folder.Close()
	}
	if err != nil {
		return o, err
	}
	o.World, o.close = in.World, in.Close
	o.record(in.Files, in.Searches, start)
	if err := approve.check(o.files()); err != nil {
		return o, errors.Join(err, in.Close())
	}
	return o, nil
}

func generate(ctx context.Context, options sample.Options) (*source.World, error) {
	if err := options.Check(); err != nil {
		return nil, cli.Usagef("%w", err)
	}
	// The generator works in memory alone, so Ctrl-C can leave it behind and need not wait for it.
	var (
		world *source.World
		err   error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if world, err = sample.New(options); err == nil {
			world.Identity, world.Lossless = step.KeyOf("sample", options), options.Lossless
		}
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-done:
		return world, err
	}
}

// Cook writes the world to path, with assumptions and progress on stderr. It reuses the steps in the user's cache, and leaves its own there.
func (r Recipe) Cook(ctx context.Context, path string, stderr io.Writer, approve Approve) error {
	cache, err := userCache()
	if err == nil {
		_, err = r.cook(ctx, cache, path, stderr, approve, func() {})
	}
	return err
}

// cook calls announce once the input looks sound.
func (r Recipe) cook(ctx context.Context, cache stepCache, path string, stderr io.Writer, approve Approve, announce func()) (_ receipt, err error) {
	target, err := output.Destination(path)
	if err != nil {
		return receipt{}, err
	}
	bar := NewBar(stderr, "Cooking")
	defer bar.Close()
	if r.Sample != nil {
		announce()
		if err := checkSample(*r.Sample, filepath.Dir(target), stderr, approve); err != nil {
			return receipt{}, err
		}
		bar.Report("shaping the land", 0)
	}
	o, err := r.open(ctx, filepath.Dir(target), cache.dir, func(line string) {
		announce()
		say(stderr, "%s", line)
	}, approve)
	if err != nil {
		return receipt{}, err
	}
	defer func() { err = errors.Join(err, o.close()) }()
	announce()
	done, err := cache.cook(ctx, o.World, path, bar.Report)
	bar.Close()
	r.report(stderr, o.World, done, err)
	return o.receipt, err
}

// report says what a cook has saved and reused.
func (r Recipe) report(stderr io.Writer, src *source.World, done result, err error) {
	if r.Sample == nil {
		shared := sharedByImporter(src)
		done.saved.copies, done.saved.bytes = done.saved.copies+shared.copies, done.saved.bytes+shared.bytes
	}
	if err == nil && done.saved.bytes > 0 {
		say(stderr, "%v", done.saved)
	}
	if err == nil && done.reused > 0 {
		say(stderr, "Ran %d steps, and reused %d.", done.ran, done.reused)
	}
	if done.note != "" {
		say(stderr, "%s", done.note)
	}
}
