package main

import (
	"context"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/input"
)

type buildCommand struct {
	Inputs []string `arg:"" name:"input" sep:"none" help:"A heightmap, several georeferenced tiles, a folder of them, or a world.toml."`
	cookFlags
	input.Flags
}

func (c *buildCommand) Run(ctx context.Context, streams cli.Streams) error {
	return c.cook(ctx, cook.Recipe{Inputs: c.Inputs, Flags: c.Flags}, streams)
}
