// Explorer flies through a Farfield world, and measures how well it streams. See docs/explorer.md.
package main

import (
	"strings"

	"github.com/alecthomas/kong"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/cli"
	_ "github.com/farfield/farfield/internal/cook/input/osm/pbf" // lets --osm read PBF files
)

type commands struct {
	Fly      flyCommand      `cmd:"" default:"withargs" help:"Open the window. This is what explorer does without a command."`
	Shot     shotCommand     `cmd:"" help:"Stream until nothing more is wanted, then save the frame."`
	Bench    benchCommand    `cmd:"" help:"Fly a path and measure it."`
	Sweep    sweepCommand    `cmd:"" help:"Measure picture quality against the VRAM budget."`
	Suite    suiteCommand    `cmd:"" help:"Run the standard benchmarks, and write one page to share."`
	Compare  compareCommand  `cmd:"" help:"Set two reports side by side."`
	Script   scriptCommand   `cmd:"" help:"Run console commands on the fixed clock."`
	Devices  devicesCommand  `cmd:"" help:"List the graphics devices, and whether each will do."`
	Settings settingsCommand `cmd:"" help:"List the keys of --set."`
}

func program() cli.Program {
	return cli.Program{
		Name: "explorer", Description: "Flies through a Farfield world, and measures how well it streams.", Grammar: new(commands),
		Options: []kong.Option{kong.Vars{"views": strings.Join(farfield.ViewNames(), ", ")}}, Examples: examples,
	}
}

func main() { program().Main() }
