package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/watch"
)

type worldArgument struct {
	World string `arg:"" optional:"" help:"A .ffw file or its URL; sample (the default), sample:tiny, sample:large, sample:heavy or sample:heavy:SIZE; or a heightmap or world.toml to cook first."`
}

// openWorld opens what a WORLD argument names, cooking it into the cache if need be. Before any cooking, and again
// at the end, it passes approve the files that the world is now known to come from.
func openWorld(ctx context.Context, name string, flags input.Flags, approve func(read []string) error, streams cli.Streams) (farfield.World, error) {
	name = cmp.Or(name, "sample")
	file, err := cook.WorldFile(ctx, name, flags, streams.Err, approve)
	if err != nil {
		return farfield.World{}, err
	}
	w, err := farfield.OpenWorld(ctx, streams.Unredacted(file), streams.Err)
	if err != nil {
		return w, err
	}
	if err := approve([]string{file}); err != nil {
		return farfield.World{}, errors.Join(err, w.Close())
	}
	if file != name {
		w.Name = name // and not that of the file in the cache
	}
	return w, nil
}

// watcher returns what makes new versions of the world that a WORLD argument names.
func (f *engineFlags) watcher(name string, open farfield.World, streams cli.Streams) *watch.Watcher {
	return watch.New(streams.Unredacted(cmp.Or(name, "sample")), f.Cook, open.World)
}
