package cook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/sample"
	"github.com/farfield/farfield/internal/cook/sample/heavy"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/units"
)

// Sample returns the path of the sample world tiny, default, large, heavy or heavy:SIZE, in the user's cache folder or in
// $FARFIELD_CACHE. It cooks the world first, with progress on stderr, unless a whole and current one is there.
// An empty name means default.
func Sample(ctx context.Context, name string, stderr io.Writer) (path string, err error) {
	e, err := sampleEntry(ctx, name, stderr)
	if err != nil {
		return "", err
	}
	return e.fetch(ctx, stderr)
}

// HasSample reports whether Sample would find a world in the cache, and so write nothing.
func HasSample(ctx context.Context, name string) bool {
	e, err := sampleEntry(ctx, name, io.Discard)
	dir, dirErr := output.CacheFolder()
	if err != nil || dirErr != nil {
		return false
	}
	fresh, _ := check(ctx, filepath.Join(dir, e.folder, e.key+".ffw"), io.Discard)
	return fresh
}

func sampleEntry(ctx context.Context, name string, stderr io.Writer) (e entry, err error) {
	name, size, sized := strings.Cut(cmp.Or(name, "default"), ":")
	options := sample.Options{Name: name, Seed: sample.DefaultSeed}
	if sized {
		err = (*units.Size)(&options.Size).UnmarshalText([]byte(size))
		err = cmp.Or(err, heavy.CheckSize(options.Size))
	}
	if err = cmp.Or(options.Check(), err); err != nil {
		return e, cli.Usagef("%w", err)
	}
	folder, title := name, "the "+name+" sample"
	if size := options.HeavySize(); size != 0 {
		folder, title = fmt.Sprint(name, "-", units.Size(size)), fmt.Sprint(title, " of ", units.Size(size))
		name = fmt.Sprint(name, size)
	}
	return entry{
		folder: "sample-" + folder, title: title,
		key: fmt.Sprintf("%s-seed%d-v%d.%d.%d", name, sample.DefaultSeed, assets.Version, Version, sample.Version),
		cook: func(path string, announce func()) (receipt, error) {
			// Nothing in a sample can be edited, so its steps serve only to resume.
			return Recipe{Sample: &options}.cook(ctx, untilDone, path, stderr, nil, announce)
		},
	}, nil
}

// checkDisk refuses a heavy world that the drive has no room for. Cooking it could take an hour before it failed.
func checkDisk(size int64, dir string, stderr io.Writer) error {
	free, err := output.FreeBytes(dir)
	if err != nil {
		return fmt.Errorf("the free space in %s cannot be read: %w", dir, err)
	}
	need := heavy.DiskBytes(size)
	if need > free {
		return fmt.Errorf("cooking a heavy world of %v needs up to %v in %s, which has %v free; make room, or choose a smaller size or another folder",
			units.Size(size), units.Size(need), dir, units.Size(free))
	}
	say(stderr, "This needs up to %v of the %v that are free.", units.Size(need), units.Size(free))
	return nil
}

func checkSample(options sample.Options, dir string, stderr io.Writer, approve Approve) error {
	if err := options.Check(); err != nil {
		return cli.Usagef("%w", err)
	}
	if err := approve.check(nil); err != nil {
		return err
	}
	if size := options.HeavySize(); size != 0 {
		return checkDisk(size, dir, stderr)
	}
	return nil
}
