package main

import "github.com/farfield/farfield/internal/cli"

var examples = map[string][]cli.Example{
	"": {
		{Purpose: "Cook a heightmap, for `explorer pyrenees.ffw`.", Line: "cook build N42E001.hgt -o pyrenees.ffw"},
		{Purpose: "See what a world holds.", Line: "cook inspect pyrenees.ffw"},
	},
	"build": {
		{Purpose: "Georeferenced heights, with a photograph over them.", Line: "cook build dem.tif --imagery photo.tif -o valley.ffw"},
		{Purpose: "A picture, which does not say how large it is.", Line: "cook build map.png --spacing 30 --height-range 454,4810 -o alps.ffw"},
		{Purpose: "Terrain, models and roads from a manifest.", Line: "cook build examples/island/world.toml -o island.ffw"},
		{Purpose: "On a cluster, in 64 jobs of 16 cores.", Line: "cook build world.toml --slurm --shards 64 --sbatch=--cpus-per-task=16 -o country.ffw"},
		{Purpose: "A plan for any other way to run jobs.", Line: "cook build world.toml --plan work --shards 8"},
	},
	"sample": {
		{Purpose: "A small world, in seconds.", Line: "cook sample tiny -o tiny.ffw"},
		{Purpose: "Another one, 4 km wide.", Line: "cook sample tiny --seed 7 --km 4 -o seven.ffw"},
		{Purpose: "A world to fill a card of 8 GB.", Line: "cook sample heavy --size 16GiB -o heavy.ffw"},
	},
	"shard": {
		{Purpose: "The fourth shard, on any machine that has the folder and the inputs.", Line: "cook shard work 3"},
	},
	"merge": {
		{Purpose: "Once every shard is done.", Line: "cook merge work -o country.ffw"},
	},
	"visibility": {
		{Purpose: "Bake a world for 200 mph from a DVD.", Line: "cook visibility tiny.ffw"},
		{Purpose: "A copy for a small card and a hard disk.", Line: "cook visibility tiny.ffw --vram 64MiB --disk hdd -o small.ffw"},
	},
	"inspect": {
		{Purpose: "The summary and a map.", Line: "cook inspect tiny.ffw --map tiny.png"},
		{Purpose: "The objects of one cell.", Line: "cook inspect tiny.ffw --cell 3,4"},
	},
	"probe": {
		{Purpose: "The heights at two points.", Line: "cook probe tiny.ffw 1024,1024 10,2000.5"},
	},
	"verify": {
		{Purpose: "Check a copy. Exit 1 names what is damaged.", Line: "cook verify tiny.ffw"},
	},
}
