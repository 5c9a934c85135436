package main

import (
	"context"
	"fmt"
	"os"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/console"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/cli"
)

type scriptCommand struct {
	Arguments []string `arg:"" name:"[world] file" sep:"none" help:"The world, if not the sample; then a file of commands, or - for standard input."`
	poseFlag
	vramFlag
	engineFlags
}

func (c *scriptCommand) Run(ctx context.Context, streams cli.Streams) error {
	if len(c.Arguments) > 2 {
		return cli.Usagef("script takes a world and one file of commands, not %d arguments", len(c.Arguments))
	}
	world, name, in := "", c.Arguments[len(c.Arguments)-1], os.Stdin
	if len(c.Arguments) == 2 {
		world = c.Arguments[0]
	}
	if name == "-" {
		name = "standard input"
		c.Guard.ReadsStdin()
	} else {
		var err error
		if in, err = os.Open(name); err != nil {
			return fmt.Errorf("%w; name a file of commands, or - for standard input", err)
		}
		defer func() { _ = in.Close() }() // it was only read
		c.Guard.Reads(name)
	}
	return c.with(ctx, world, streams, func(o launch.Config) error {
		pose, err := c.resolve(o.World)
		if err != nil {
			return err
		}
		o.VRAM = c.bytes()
		watcher := c.watcher(world, o.World, streams)
		defer watcher.Close()
		return o.WithEngine(func(e *farfield.Engine) error {
			session, err := console.NewSession(e, &flight.Motion{Pose: pose}, c.Pose == nil)
			if err != nil {
				return err
			}
			session.Guard, session.Watcher = &c.Guard, watcher
			if err := session.Script(ctx, name, in, streams.Out); err != nil {
				return err
			}
			return incomplete(o.World, false, e.Streamer().Stats().IO.Failed)
		})
	})
}
