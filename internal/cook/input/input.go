package input

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/earthworks"
	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/landcover"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// An Input is a world that is ready to cook. It reads from its files until it is closed.
type Input struct {
	World    *source.World
	Files    []string        // every file that was read
	Searches format.Searches // where files were looked for

	scratch *raster.Scratch
}

// Close closes the files, and frees what was unpacked from them.
func (in *Input) Close() error { return in.scratch.Close() }

// Open reads a heightmap, a manifest, or georeferenced tiles in any number of files and folders. What cannot be read at random
// is unpacked into scratchDir, which must exist and is left as it was. say receives each assumption and warning as a line.
func Open(ctx context.Context, paths []string, flags Flags, scratchDir string, say func(string)) (*Input, error) {
	return OpenWithSteps(ctx, paths, flags, scratchDir, say, func() *step.Store { return nil })
}

// OpenWithSteps is Open that keeps the slow parts of an import for the next one. steps is called when there is something to keep or to
// look for, and may return nil.
func OpenWithSteps(ctx context.Context, paths []string, flags Flags, scratchDir string, say func(string), steps func() *step.Store) (*Input, error) {
	if flag, want := flags.check(); flag != "" {
		return nil, cli.Usagef("--%s takes %s", flag, want)
	}
	if say == nil {
		say = func(string) {}
	}
	scratch := &raster.Scratch{Dir: scratchDir}
	b := &builder{flags: flags, steps: steps, opener: format.NewOpener(scratch, say)}
	if err := b.build(ctx, paths); err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	b.world.Lossless = b.flags.Lossless
	b.world.Unchanged = b.opener.Unchanged
	slices.Sort(b.opener.Files)
	return &Input{World: &b.world, Files: slices.Compact(b.opener.Files), Searches: b.opener.Searches, scratch: scratch}, nil
}

// Listed returns the files that Open will read, as far as their names tell: those that are given or that a manifest
// names, and their sidecars. It imports nothing, and leaves all errors to Open.
func Listed(paths []string, flags Flags) []string { return Sought(paths, flags).Find() }

// Sought returns the searches that lead to the Listed files, and to those of them that are missing.
func Sought(paths []string, flags Flags) format.Searches {
	s := format.Searches{Tiles: slices.Concat(paths, flags.Imagery)}
	if flags.OSM != "" {
		s.Tiles = append(s.Tiles, flags.OSM)
	}
	if len(paths) == 1 && strings.EqualFold(filepath.Ext(paths[0]), ".toml") && slices.Contains(s.Find(), paths[0]) {
		if f, err := os.Open(paths[0]); err == nil {
			defer func() { _ = f.Close() }() // it was only read
			if m, err := manifest.Read(f, paths[0]); err == nil {
				s.Tiles = append(s.Tiles, m.Files()...)
			}
		}
	}
	s.Sidecars = s.Find()
	return s
}

// A builder fills in a world, step by step.
type builder struct {
	groundTextures []source.Texture // see addGroundTextures

	flags  Flags
	steps  func() *step.Store
	opener *format.Opener
	world  source.World
	land   land
	osm    *osm.Map              // nil without map data
	shores *landcover.Heights    // likewise
	decks  []earthworks.DeckSpan // of its bridges
}

func (b *builder) sayf(format string, args ...any) { b.opener.Say(fmt.Sprintf(format, args...)) }

func (b *builder) build(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return cli.Usagef("give a heightmap or a world.toml")
	}
	for _, path := range paths {
		switch strings.ToLower(filepath.Ext(path)) {
		case ".gltf", ".glb":
			return cli.Usagef("%s is a model, and needs ground to stand on; name it under [[model]] in a world.toml (see docs/manifest.md)", path)
		case ".toml":
			if len(paths) > 1 {
				return cli.Usagef("%s describes a whole world, so it must be the only input; list tiles under its heightmap key", path)
			}
			return b.readManifest(ctx, path)
		case ".ffw":
			return cli.Usagef("%s is cooked already; open it with `explorer`, or give a heightmap or a world.toml", path)
		}
	}
	if err := b.readTerrain(ctx, paths); err != nil {
		return err
	}
	if b.osm != nil {
		return b.furnish(ctx, &manifest.Manifest{}, paths[0])
	}
	_, err := b.paintGround(ctx, math.Inf(1))
	return err
}
