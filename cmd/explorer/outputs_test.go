package main

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farfield/farfield/internal/cli/clitest"
	"github.com/farfield/farfield/internal/xtest"
)

func TestNoFlagOrConsoleCommandOverwritesAnInput(t *testing.T) {
	inputs := clitest.Manifest(t)
	t.Setenv("FARFIELD_CACHE", t.TempDir())
	c := &call{t: t, dir: must(os.Getwd())}
	c.write("script.txt", []byte("help\n"))
	c.write("path.csv", []byte("t,x,y,z,yaw,pitch\n0,1,2,3,4,5\n"))
	with := func(name string) clitest.Inputs {
		more := maps.Clone(inputs)
		more[name] = c.read(name)
		return more
	}
	inputsOf := map[string]clitest.Inputs{"script": with("script.txt"), "fly": with("path.csv"), "bench": with("path.csv"), "sweep": with("path.csv")}
	clitest.Outputs(t, program, clitest.Calls{
		Arguments: map[string]string{
			"fly": "world.toml --path path.csv", "shot": "world.toml -o new.png", "script": "world.toml script.txt", "suite": "world.toml -o new",
			"bench": "world.toml --path path.csv --dump 2 --capture 0 -o new", "sweep": "world.toml --path path.csv -o new",
		},
		Folders: map[string][]string{
			"--save":         {"world.ffs", "writing.tmp"},
			"bench --output": {"report.json", "report.html", "frames.csv", "trace.json", "frame-000004.png", "frame-000000_capture.rdc"},
			"sweep --output": {"sweep.json", "report.html"},
			"suite --output": {"sweep.json", "report.html", "race.json", "tour.json", "storm.json", "storm-full.json"},
		},
		NotOutputs: []string{"budget", "device", "view", "fov", "time", "set", "path", "osm", "bbox", "imagery", "raw-type", "byte-order", "height-unit", "height-encoding"},
	}, func(command, _ string) clitest.Inputs {
		if more, ok := inputsOf[command]; ok {
			return more
		}
		return inputs
	})

	// The console's commands that take a FILE, as its help lists them.
	var script []string
	help := decodeLines[struct{ Commands []string }](c.run("script world.toml script.txt --size 64x36").out)[0]
	for _, line := range help.Commands {
		if command, _, found := strings.Cut(line, " FILE"); found {
			for name := range inputsOf["script"] {
				script = append(script, command+" "+name)
			}
		}
	}
	c.write("script.txt", []byte(strings.Join(script, "\n")))
	inputs = with("script.txt")
	o := c.try("script world.toml script.txt --size 64x36 --force")
	if refused := strings.Count(o.out, "would overwrite the input"); o.code != 1 || refused != len(script) || refused < 2*len(inputs) {
		t.Errorf("%d of %d commands were refused, and the exit code is %d:\n%s", refused, len(script), o.code, o.out)
	}
	inputs.Unchanged(t)
}

// Whatever a run writes, the same run replaces; and it refuses to replace anything else under any of those names.
func TestOutputsReplaceTheirOwnKindOnly(t *testing.T) {
	inputs := clitest.Manifest(t)
	t.Setenv("FARFIELD_CACHE", t.TempDir())
	for _, line := range []string{
		"shot -o out/s.png --depth out/d.f32 --stats out/s.json --cpuprofile out/cpu",
		"bench -o out --path pace --clock fixed --seconds 0.05 --dump 2",
		"bench -o out --pipeline",
		"sweep -o out --vram 64MiB --poses 1",
	} {
		c := &call{t: t, dir: t.TempDir()}
		line += " --size 64x36 " + must(filepath.Abs("world.toml"))
		check(os.Mkdir(c.file("out"), 0o777))
		c.run(line)
		for _, file := range must(filepath.Glob(c.file("out/*"))) {
			name := "out/" + filepath.Base(file)
			ours := c.read(name)
			for _, other := range []string{"photo.png", "village.csv"} {
				c.write(name, inputs[other])
				if o := c.try(line); o.code != 2 || !strings.Contains(o.err, "--force") || !bytes.Equal(c.read(name), inputs[other]) {
					t.Errorf("%s, over a copy of %s as %s: %+v", line, other, name, o)
				}
			}
			c.write(name, ours)
		}
		c.run(line)
	}
}

func TestAnOutputCannotBeAPartOfTheDefaultSave(t *testing.T) {
	xtest.Start(t)
	c := newCall(t)
	t.Setenv("XDG_DATA_HOME", c.dir) // as the explorer under test has it
	folder := must(defaultSave(tiny, tinyWorld()))
	check(os.MkdirAll(folder, 0o777))
	c.refused(tiny+" --force --record "+filepath.Join(folder, "player.ffs"), 2, "the saved game")
}
