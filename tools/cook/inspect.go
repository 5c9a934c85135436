package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/inspect"
	"github.com/farfield/farfield/internal/geo"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/remote"
)

// worldArg is the WORLD of the commands that read one.
type worldArg struct {
	World string `arg:"" help:"A .ffw file or its URL, or sample, sample:tiny, sample:large, sample:heavy or sample:heavy:SIZE."`
}

// use opens the world for the length of a call. whole says that the call reads all of it.
func (a worldArg) use(ctx context.Context, streams cli.Streams, whole bool, call func(*assets.World) error) (err error) {
	path := a.World
	if kind, name, _ := strings.Cut(path, ":"); kind == "sample" {
		if path, err = cook.Sample(ctx, name, streams.Err); err != nil {
			return err
		}
	}
	say := func(message string) { _, _ = fmt.Fprintln(streams.Err, message) }
	w, err := remote.OpenAny(ctx, streams.Unredacted(path), remote.Options{Log: say, Whole: whole})
	if err != nil {
		return err
	}
	defer func() { _ = w.Close() }() // it was only read
	return call(w)
}

type inspectCommand struct {
	worldArg
	JSON   bool         `name:"json" help:"Print the summary as JSON."`
	Cell   *cellFlag    `placeholder:"I,J" help:"Print one cell as JSON instead: the I-th from the west and J-th from the north, from 0."`
	Locate *degreesFlag `placeholder:"LON,LAT" help:"Print the x and z of a longitude and a latitude instead."`
	Map    string       `placeholder:"F.png" help:"Also draw the world into a PNG file."`
	Guard  output.Guard `embed:""`
}

type cellFlag struct{ x, z int }

func (c *cellFlag) UnmarshalText(text []byte) error {
	i, j, _ := strings.Cut(string(text), ",")
	x, errX := strconv.Atoi(strings.TrimSpace(i))
	z, errZ := strconv.Atoi(strings.TrimSpace(j))
	if errX != nil || errZ != nil {
		return fmt.Errorf("%q is not a cell; write it like 3,12", text)
	}
	*c = cellFlag{x, z}
	return nil
}

type degreesFlag struct{ longitude, latitude float64 }

func (d *degreesFlag) UnmarshalText(text []byte) error {
	longitude, latitude, ok := geo.Parse(string(text))
	if !ok {
		return fmt.Errorf("%q is not a longitude and a latitude in degrees; write them like 7.42,43.73", text)
	}
	*d = degreesFlag{longitude, latitude}
	return nil
}

func (c *inspectCommand) Run(ctx context.Context, streams cli.Streams) error {
	return c.use(ctx, streams, false, func(w *assets.World) error {
		if nx, nz := w.Grid(assets.Cells, 0); c.Cell != nil && (c.Cell.x < 0 || c.Cell.x >= nx || c.Cell.z < 0 || c.Cell.z >= nz) {
			return cli.Usagef("--cell: %s has no cell %d,%d; its cells run from 0,0 to %d,%d", c.World, c.Cell.x, c.Cell.z, nx-1, nz-1)
		}
		if c.Map != "" {
			if err := c.drawMap(ctx, w); err != nil {
				return err
			}
		}
		if c.Locate != nil {
			x, z, err := w.Locate(c.Locate.longitude, c.Locate.latitude)
			if err == nil {
				_, err = fmt.Fprintf(streams.Out, "%.3f %.3f\n", x, z)
			}
			return err
		}
		if c.Cell != nil {
			cell, err := inspect.ReadCell(w, c.Cell.x, c.Cell.z)
			if err != nil {
				return err
			}
			return printJSON(streams.Out, cell)
		}
		summary, err := inspect.Summarise(w)
		if err != nil {
			return err
		}
		if c.JSON {
			return printJSON(streams.Out, summary)
		}
		_, err = fmt.Fprint(streams.Out, summary)
		return err
	})
}

func (c *inspectCommand) drawMap(ctx context.Context, w *assets.World) error {
	c.Guard.Writes("--map", c.Map, output.Map)
	if err := c.Guard.Approve([]string{w.Path()}); err != nil {
		return err
	}
	picture, err := inspect.Map(ctx, w)
	if err != nil {
		return err
	}
	return output.WritePNG(c.Map, output.Map, picture)
}

// numberList matches a list of numbers, each on a line of its own. No string can match, as none holds a line break.
var numberList = regexp.MustCompile(`\[(\n *[-+.e0-9]+,?)+\n *\]`)

// printJSON indents, but keeps a list of numbers on one line.
func printJSON[T any](out io.Writer, value T) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s\n", numberList.ReplaceAllFunc(text, func(list []byte) []byte {
		return []byte("[" + strings.Join(strings.Fields(string(list[1:len(list)-1])), " ") + "]")
	}))
	return err
}
