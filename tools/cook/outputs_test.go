package main

import (
	"os"
	"strings"
	"testing"

	"github.com/farfield/farfield/internal/cli/clitest"
)

func TestNoFlagOverwritesAnInput(t *testing.T) {
	manifest := clitest.Manifest(t)
	call(t, 0, "build", "world.toml", "-o", "w.ffw")
	call(t, 0, "build", "world.toml", "--plan", "work")
	world := clitest.Inputs{"w.ffw": must(os.ReadFile("w.ffw"))}
	calls := clitest.Calls{
		Arguments:  map[string]string{"build": "world.toml -o new.ffw", "sample": "tiny", "visibility": "w.ffw -o new.ffw", "inspect": "w.ffw", "merge": "work"},
		Folders:    map[string][]string{"--plan": {"plan.json", "shard-0.json"}},
		NotOutputs: []string{"device", "osm", "bbox", "imagery", "raw-type", "byte-order", "height-unit", "height-encoding", "sbatch"},
	}
	clitest.Outputs(t, program, calls, func(command, flag string) clitest.Inputs {
		switch {
		case command == "build", command == "merge":
			return manifest
		case command == "sample", command == "visibility" && flag == "output": // one reads nothing; the other may bake in place
			return nil
		}
		return world
	})
	for _, line := range []string{"sample tiny -o", "build photo.png --spacing 1 --height-range 0,1 -o", "visibility w.ffw -o"} {
		if _, said := call(t, 2, append(strings.Fields(line), "heights.asc")...); !strings.Contains(said, "not a world") {
			t.Errorf("%s heights.asc: %s", line, said)
		}
	}
	write(t, "cut.asc", []byte("ncols 9\nnrows 9\n"))
	write(t, "cut.toml", []byte("[terrain]\nheightmap = 'cut.asc'\n"))
	if _, said := call(t, 2, "build", "cut.toml", "-o", "photo.png"); !strings.Contains(said, "not a world") {
		t.Errorf("the output must be refused before the heights are read: %s", said)
	}
	for _, sideFile := range []string{"w.ffw.baking", "w.zones.html"} {
		write(t, sideFile, []byte("notes"))
		if _, said := call(t, 2, "visibility", "w.ffw"); !strings.Contains(said, sideFile) {
			t.Errorf("over %s: %s", sideFile, said)
		}
		must(0, os.Remove(sideFile))
	}
	call(t, 2, "inspect", "w.ffw", "--map", "photo.png")
	manifest.Unchanged(t)
	call(t, 0, "inspect", "w.ffw", "--map", "photo.png", "--force")
	call(t, 0, "inspect", "w.ffw", "--map", "photo.png")
}
