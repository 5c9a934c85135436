package main

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/flight"
)

// A window keeps its game in the user's data folder. One that a test opens gets the test's own folder instead.
func init() {
	if os.Getenv(asExplorer) != "" {
		check(os.Setenv("XDG_DATA_HOME", must(os.Getwd())))
	}
}

// A reply has the fields of all the answers about life.
type reply struct {
	OK, Grounded, Arrived, Complete bool
	Error, ID, Model, Kind, State   string
	Pos                             [3]float64
	Objects                         []reply
	Points                          [][3]float64
	Quests                          []struct{ Name string }
	Coins                           int
}

// play runs a script on the tiny sample, in which commands may fail.
func (c *call) play(flags string, lines ...string) []reply {
	c.t.Helper()
	c.stdin = strings.Join(lines, "\n")
	o := c.try("script", tiny, "- --size 64x36 --set radius=200 --set error=16", flags)
	replies := decodeLines[reply](strings.ReplaceAll(o.out, `"objects":1}`, `"count":1}`))
	if len(replies) != len(lines) {
		c.t.Fatalf("%d answers to %d commands; exit %d\n%s%s", len(replies), len(lines), o.code, o.out, o.err)
	}
	return replies
}

func placeInTiny(name string) string {
	return fmt.Sprintf("%.1f %.1f", tinyWorld().Places[name][0], tinyWorld().Places[name][1])
}

func nearest(objects []reply, kind string) reply {
	return objects[slices.IndexFunc(objects, func(o reply) bool { return o.Kind == kind })]
}

func TestLifeIsKeptAcrossRuns(t *testing.T) {
	c, village := newCall(t), "goto "+placeInTiny("village")
	world := must(os.ReadFile(tinyWorld().Path()))
	start := c.play("", village, "objects 60", "save")
	if start[2].OK || !strings.Contains(start[2].Error, "--save") {
		t.Errorf("save without a folder answers %+v", start[2])
	}
	here, at := start[1].Objects, start[0].Pos
	gate, chest := nearest(here, "door"), nearest(here, "chest")
	route := fmt.Sprintf("route %g %g %g %g", at[0], at[2], (gate.Pos[0]+chest.Pos[0])/2, (gate.Pos[2]+chest.Pos[2])/2)

	first := c.play("--save game", village, route, "use "+gate.ID, route, "use "+chest.ID, "use "+nearest(here, "npc").ID,
		"remove "+nearest(here, "prop").ID, fmt.Sprintf("place bench %g %g", at[0]+2, at[2]), "objects 60", "quests",
		"goto 20 2020", village, "objects 60", "export placed.toml", "save")
	for i, r := range first {
		if !r.OK {
			t.Fatalf("command %d: %s", i+1, r.Error)
		}
	}
	if first[1].Complete || !first[3].Complete || first[2].State != "open" || first[4].State != "looted" || len(first[9].Quests) != 1 {
		t.Errorf("the gate, the chest or the villager did not answer as they should: %+v", first[1:6])
	}
	second := c.play("--save game", "where", "objects 60", "quests", "undo")
	if left := first[8]; reflect.DeepEqual(left, start[1]) || !reflect.DeepEqual(left, first[12]) || !reflect.DeepEqual(left, second[1]) {
		t.Error("the objects are not as they were left")
	}
	if second[0].Pos != at || !second[0].Grounded || !reflect.DeepEqual(second[2], first[9]) || second[3].OK {
		t.Errorf("after a restart: %+v", []reply{second[0], second[2], second[3]})
	}
	if text := string(c.read("placed.toml")); strings.Count(text, "[[place]]") != 1 || !strings.Contains(text, `model = "bench"`) {
		t.Errorf("the export is:\n%s", text)
	}
	if !bytes.Equal(world, must(os.ReadFile(tinyWorld().Path()))) {
		t.Error("the world file has changed")
	}
}

func TestLifeRefusesNonsense(t *testing.T) {
	c := newCall(t)
	c.write("world.toml", []byte("[terrain]\n"))
	lines := []string{
		"place teapot 5 5", "place boar 5 5", "place bench -1 5", "place bench 5 NaN", "move zz 5 5", "remove 12", "use", "undo",
		"objects -1", "route 1 2 3", "route 1 2 3 1e9", "drop 5 inf 5", "walk 5 x", "export world.toml", "export no/such/folder.toml",
	}
	for i, r := range c.play("", lines...) {
		if r.OK || r.Error == "" {
			t.Errorf("%q answers %+v", lines[i], r)
		}
	}
	if o := c.try("script", tiny, "- --save world.toml"); o.code != 1 || strings.Count(o.err, "\n") != 1 || !strings.Contains(o.err, "--save world.toml") {
		t.Errorf("a file as the save: exit %d\n%s", o.code, o.err)
	}
	if string(c.read("world.toml")) != "[terrain]\n" {
		t.Error("the manifest has been overwritten")
	}
}

func TestLifeDropEndsOnTheSurface(t *testing.T) {
	meadow := tinyWorld().Places["meadow"]
	ground := must(tinyWorld().Height(meadow[0], meadow[1]))
	replies := newCall(t).play("--disk 200KB/s,100ms", fmt.Sprintf("drop %v %v %v", meadow[0], ground+2000, meadow[1]), "wait 21")
	if end := replies[1]; replies[0].Grounded || !end.Grounded || math.Abs(end.Pos[1]-ground) > 1e-3 {
		t.Errorf("the ground is at %.3f m: %+v", ground, replies)
	}
}

var crowd = flag.String("crowd", "", "benchmark this `world` with 200 roamers and 10,000 saved changes, and log the figures")

func TestLifeCrowd(t *testing.T) {
	c, world, roamers, changes, seconds := newCall(t), tinyWorld(), 20, 50, 1.0
	if *crowd != "" {
		opened := must(openWorld(t.Context(), *crowd, input.Flags{}, os.Stderr))
		world, roamers, changes, seconds = opened.World, 200, 10000, 10
	}
	// The changes lie along the race, where they are sure to be loaded.
	path, script := must(flight.Named("race", world)), new(strings.Builder)
	for i := range changes {
		pose, _, _ := path.At(seconds * float64(i) / float64(changes))
		if i%500 == 0 {
			fmt.Fprintf(script, "pose %v\n", pose)
		}
		size := world.Size()
		fmt.Fprintf(script, "place bale %g %g\n", min(max(pose.X+float64(i*37%401-200), 0), size[0]), min(max(pose.Z+float64(i*61%397-198), 0), size[1]))
	}
	c.stdin = script.String()
	c.run("script", world.Path(), "- --size 64x36 --save game")
	c.run("bench", world.Path(), fmt.Sprintf("--path race --disk hdd --clock fixed --size 160x90 --save game --roamers %d --seconds %g -o out", roamers, seconds))
	r := c.report("out")
	if r.Roamers.P50 < float64(roamers) || len(must(filepath.Glob(c.file("game/cell_*")))) == 0 {
		t.Errorf("roamers: %+v", r.Roamers)
	}
	t.Logf("stream_ms %+v, sim_ms %+v, roamers %+v", *r.StreamMs, *r.SimMs, *r.Roamers)
}
