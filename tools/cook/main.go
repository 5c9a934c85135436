// Cook makes Farfield worlds, and looks inside them. See docs/cooking.md.
package main

import (
	"github.com/farfield/farfield/internal/cli"
	_ "github.com/farfield/farfield/internal/cook/input/osm/pbf" // lets --osm read PBF files
)

type commands struct {
	Build      buildCommand      `cmd:"" help:"Cook a heightmap or a world.toml."`
	Sample     sampleCommand     `cmd:"" help:"Cook a generated world."`
	Shard      shardCommand      `cmd:"" help:"Run one shard of a plan."`
	Merge      mergeCommand      `cmd:"" help:"Join the shards of a plan into a world."`
	Visibility visibilityCommand `cmd:"" help:"Bake what can be seen from where, and repack the world for a slow drive."`
	Inspect    inspectCommand    `cmd:"" help:"Describe a world, print one of its cells or draw its map."`
	Probe      probeCommand      `cmd:"" help:"Print the height at each point."`
	Verify     verifyCommand     `cmd:"" help:"Check every block and reference of a world."`
}

func program() cli.Program {
	return cli.Program{Name: "cook", Description: "Makes Farfield worlds, and looks inside them.", Grammar: new(commands), Examples: examples}
}

func main() { program().Main() }
