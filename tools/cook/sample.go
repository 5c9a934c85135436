package main

import (
	"context"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/sample"
	"github.com/farfield/farfield/internal/cook/sample/heavy"
	"github.com/farfield/farfield/internal/units"
)

type sampleCommand struct {
	Name string `arg:"" optional:"" enum:"tiny,default,large,heavy" default:"default" help:"tiny (2 km), default (16 km), large (65 km), or heavy, which loads a card."`
	cookFlags
	Seed     *uint64     `placeholder:"N" help:"Another seed gives another world."`
	KM       int         `name:"km" placeholder:"N" help:"The side of the map in kilometres, instead of the sample's own."`
	Textures int         `placeholder:"N" help:"How many object textures, instead of the sample's own."`
	Size     *units.Size `placeholder:"SIZE" help:"How large heavy is in GPU form, up to 256GiB. The default is 3GiB."`
	Lossless bool        `help:"Store textures without the lossy codec, in a larger file."`
}

func (c *sampleCommand) Run(ctx context.Context, streams cli.Streams) error {
	options := sample.Options{Name: c.Name, Seed: sample.DefaultSeed, KM: c.KM, Textures: c.Textures, Lossless: c.Lossless}
	if c.Seed != nil {
		options.Seed = *c.Seed
	}
	if c.Size != nil {
		if options.Size = int64(*c.Size); heavy.CheckSize(options.Size) != nil {
			return cli.Usagef("--size: %w", heavy.CheckSize(options.Size))
		}
	}
	return c.cook(ctx, cook.Recipe{Sample: &options}, streams)
}
