package scene_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/game"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/scene"
)

const release1 = "../assets/testdata/release1"

// A terrain gives the height of each sample of a map.
type terrain func(column, row float64) float64

// island is the ground of the first release's fixture.
func island(i, j float64) float64 {
	return max(-4, 22*math.Exp(-((i-15)*(i-15)+(j-17)*(j-17))/130)-4+1.5*math.Sin(i/2.5)*math.Cos(j/3.1))
}

// cookText cooks a manifest beside the fixture's files, with a heightmap of some side.
func cookText(manifest string, side int, ground terrain) *assets.World {
	dir := must(os.MkdirTemp(scratch, ""))
	for _, name := range []string{"box.gltf", "hut.gltf", "pine.gltf", "village.csv"} {
		check(os.WriteFile(filepath.Join(dir, name), must(os.ReadFile(filepath.Join(release1, name))), 0o666))
	}
	heights := fmt.Appendf(nil, "ncols %d\nnrows %[1]d\nxllcenter 0\nyllcenter 0\ncellsize 8\n", side)
	for i := range side * side {
		heights = fmt.Appendf(heights, "%.1f\n", ground(float64(i%side), float64(i/side)))
	}
	check(os.WriteFile(filepath.Join(dir, "heights.asc"), heights, 0o666))
	check(os.WriteFile(filepath.Join(dir, "world.toml"), []byte(manifest), 0o666))
	return cookFile(filepath.Join(dir, "world.toml"), dir)
}

// cookFile cooks a manifest into a folder.
func cookFile(manifest, dir string) *assets.World {
	in := must(input.Open(context.Background(), []string{manifest}, input.Flags{}, dir, func(string) {}))
	defer in.Close()
	check(cook.Cook(context.Background(), in.World, filepath.Join(dir, "world.ffw"), nil))
	return must(assets.Open(filepath.Join(dir, "world.ffw")))
}

// fixtureManifest returns the fixture's manifest, with each old text replaced by the new one that follows it.
func fixtureManifest(oldNew ...string) string {
	text := string(must(os.ReadFile(filepath.Join(release1, "world.toml"))))
	return strings.NewReplacer(append(oldNew, "texel_size = 2", "texel_size = 16")...).Replace(text)
}

func firstReleaseSave(t *testing.T) string {
	folder := t.TempDir()
	check(os.CopyFS(folder, os.DirFS(filepath.Join(release1, "save"))))
	return folder
}

// everything loads all of a world and returns its objects and actors.
func (g *session) everything() []entity {
	g.until(func() bool { return g.Ready(g.source) })
	return g.nearby(0, 0, 1e9)
}

func (g *session) onGround(p mgl64.Vec3) bool {
	return math.Abs(p[1]-must(g.world.Height(p[0], p[2]))) < 0.02
}

// answers are those of a release to the console's objects and quests. The first release's objects have only a yaw.
type answers struct {
	Objects []struct {
		ID                     scene.ID
		Model, State           string
		Pos, Scale             mgl64.Vec3
		Yaw, Pitch, Roll, Lift float64
	}
	Quests []game.Quest
	Coins  int
}

func readSeen(release string) (seen answers) {
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(release, "seen.jsonl"))))) {
		check(json.Unmarshal([]byte(line), &seen))
	}
	return seen
}

func TestASaveOfTheFirstReleaseOpensWhole(t *testing.T) {
	seen := readSeen(release1)
	raised := func(i, j float64) float64 { return island(i, j) + 8 }
	for name, c := range map[string]struct {
		world *assets.World
		rise  float64
	}{
		"the release's world":    {must(assets.Open(filepath.Join(release1, "world.ffw"))), 0},
		"cooked again":           {cookText(fixtureManifest(), 33, island), 0},
		"with another cell size": {cookText(fixtureManifest("cell_size = 64", "cell_size = 40"), 33, island), 0},
		"raised":                 {cookText(fixtureManifest("water_level = 0", "water_level = 8", "[3, 14]", "[11, 22]", "150, 40, 100", "150, 48, 100"), 33, raised), 8},
	} {
		g := start(c.world, 1000, firstReleaseSave(t))
		for range 2 { // as it is migrated, and as it is stored then
			found := map[scene.ID]entity{}
			for _, e := range g.everything() {
				found[e.ID] = e
			}
			if c.rise == 0 && len(found) != len(seen.Objects) {
				t.Errorf("%s: %d objects, not %d", name, len(found), len(seen.Objects))
			}
			for _, want := range seen.Objects {
				want.Pos[1] += c.rise
				if want.Model == "pine" && want.State == "standing" && c.rise != 0 {
					continue // a rule without a name has other heights, and so other trees
				}
				if e := found[want.ID]; e.Model != want.Model || e.State != want.State || e.Yaw != want.Yaw || e.Position.Sub(want.Pos).Len() > 0.02 {
					t.Errorf("%s: %+v is %+v", name, want, e)
				}
			}
			quests, coins := g.Quests(nil)
			if p := g.Player(); !slices.Equal(quests, seen.Quests) || coins != seen.Coins || p.Feet[0] != 118 || !g.onGround(p.Feet) || len(g.Messages()) > 0 {
				t.Errorf("%s: the player is %+v, with %v and %d coins", name, p, quests, coins)
			}
			g.restart(c.world)
		}
		g.end()
	}
}

func TestASaveOfTheFirstReleaseKeepsAnObjectThatARoadHasDisplaced(t *testing.T) {
	// The save has moved a pine to 105, 160. Here a road runs over the place from which it came.
	release, road := must(assets.Open(filepath.Join(release1, "world.ffw"))), ""
	defer release.Close()
	for _, cell := range release.OccupiedCells() {
		for _, o := range must(release.ReadCell(cell.X, cell.Z)) {
			if x, z := float32(64*cell.X)+o.Position[0], float32(64*cell.Z)+o.Position[2]; o.ID == 0x1053bc4fec134b0e {
				road = fmt.Sprintf("[[%g, %g], [%g, %[2]g]]", x-20, z, x+20)
			}
		}
	}
	g := start(cookText(fixtureManifest("[[100, 150], [140, 150]]", road), 33, island), 1000, firstReleaseSave(t))
	defer g.end()
	var pines []entity
	for _, e := range g.everything() {
		if e.Model == "pine" && e.Position[0] == 105 && e.Position[2] == 160 {
			pines = append(pines, e)
		}
		if e.Position[0] != 150 && !g.onGround(e.Position) { // the lookout has a height of its own
			t.Errorf("%+v is not on the ground", e)
		}
	}
	if len(pines) != 1 {
		t.Errorf("the moved pine is %+v", pines)
	}
}

func TestASaveKnowsItsWorld(t *testing.T) {
	cone := func(x, z, height, radius float64) terrain {
		return func(i, j float64) float64 { return max(-10, height*(1-math.Hypot(i-x, j-z)/radius)) }
	}
	hilly := func(seed float64) terrain {
		return func(i, j float64) float64 {
			return max(-10, (70-2.6*math.Hypot(i-32, j-32))+9*math.Sin(i/(2+seed/3)+seed)*math.Cos(j/(3-seed/4)+2*seed)+3*math.Sin(i*j/(31+seed)))
		}
	}
	edited := func(edit func(i, j, h float64) float64) terrain {
		return func(i, j float64) float64 { return edit(i, j, hilly(1)(i, j)) }
	}
	level := func(h float64) terrain { return func(_, _ float64) float64 { return h } }
	world := func(ground terrain, keys string) *assets.World {
		return cookText("[terrain]\nheightmap = 'heights.asc'\ntexel_size = 32\n"+keys, 65, ground)
	}
	const sea, hut = "water_level = 0\n", "[[model]]\nname = 'hut'\nfile = 'hut.gltf'\n"
	named := func(id string) string { return hut + "[[place]]\nmodel = 'hut'\nat = [9, 9]\nid = '" + id + "'\n" }
	hills, flat := world(hilly(1), sea), world(level(5), named("a"))
	for name, c := range map[string]struct {
		before, after *assets.World
		same          bool
	}{
		"a higher sea":      {hills, world(hilly(1), "water_level = 45\n"), true},
		"no sea":            {hills, world(hilly(1), ""), true},
		"objects and cells": {hills, world(hilly(1), sea+"cell_size = 50\n"+named("a")), true},
		"raised":            {hills, world(edited(func(_, _, h float64) float64 { return h + 8 }), sea), true},
		"scaled":            {hills, world(edited(func(_, _, h float64) float64 { return h * 1.5 }), sea), true},
		"tilted":            {hills, world(edited(func(i, _, h float64) float64 { return h + 2*i }), sea), true},
		"bent":              {hills, world(edited(func(i, j, h float64) float64 { return h + 60 + 60*math.Sin(i/5)*math.Sin(j/6) }), sea), true},
		"eroded":            {hills, world(edited(func(i, j, h float64) float64 { return h + math.Sin(i*i+7*j*j) }), sea), true},
		"two thirds new": {hills, world(edited(func(i, j, h float64) float64 {
			if i > 26 {
				return hilly(2)(i, j)
			}
			return h
		}), sea), true},
		"extended":                {hills, cookText("[terrain]\nheightmap = 'heights.asc'\ntexel_size = 32\n"+sea, 100, hilly(1)), true},
		"another island":          {hills, world(hilly(2), sea), false},
		"another, without a sea":  {world(hilly(1), ""), world(hilly(3), ""), false},
		"another cone":            {world(cone(32, 28, 80, 20), sea), world(cone(36, 34, 300, 16), sea), false},
		"the same cone elsewhere": {world(cone(32, 28, 80, 20), ""), world(cone(38, 34, 80, 20), ""), false},
		"a plain and an island":   {flat, hills, false},
		"a plain, raised":         {flat, world(level(9), hut), true},
		"a plain, sculpted":       {flat, world(hilly(1), named("a")), true},
		"another plain":           {flat, world(level(5), named("b")), false},
		"one id":                  {world(hilly(1), "[world]\nid = 'Skye'"), world(hilly(2), "[world]\nid = 'skye'"), true},
		"two ids":                 {world(hilly(1), "[world]\nid = 'a'"), world(hilly(1), "[world]\nid = 'b'"), false},
	} {
		folder := t.TempDir()
		start(c.before, 0, folder).end()
		if err := scene.CheckSave(folder, c.after); c.same && err != nil || !c.same && !errors.Is(err, scene.ErrOtherWorld) {
			t.Errorf("%s: %v", name, err)
		}
	}
	// The first release's saves hold only 36 heights.
	for name, c := range map[string]struct {
		world *assets.World
		same  bool
	}{
		"a higher sea":   {cookText(fixtureManifest("water_level = 0", "water_level = 6"), 33, island), true},
		"scaled":         {cookText(fixtureManifest(), 33, func(i, j float64) float64 { return 2 * island(i, j) }), true},
		"another island": {cookText(fixtureManifest(), 33, func(i, j float64) float64 { return island(j+2, i-3) }), false},
		"a small island": {cookText(fixtureManifest(), 33, cone(16, 16, 30, 5)), false},
	} {
		if err := scene.CheckSave(firstReleaseSave(t), c.world); (err == nil) != c.same {
			t.Errorf("a save of the first release, and %s: %v", name, err)
		}
	}
}

// An edition is one version of the fixture's manifest and ground.
type edition struct {
	Density, CellSize, Water, Mound, LodgeX int
	exported                                string // the text that has been appended
}

// editTables are left out of an edition, so that the save alone must keep those changes. writeback_test.go cooks them in.
var editTables = regexp.MustCompile(`\[\[edit\]\]\n(\w.*\n)*`)

func (e edition) cook() *assets.World {
	lodge := fmt.Sprintf("id = \"lodge\"\nmodel = \"hut\"\nat = [%d, 120]", e.LodgeX)
	if e.LodgeX == 0 {
		lodge = "id = \"inn\"\nmodel = \"hut\"\nat = [120, 120]" // another object, in the lodge's first place
	}
	return cookText(fixtureManifest(
		"density = 60", fmt.Sprint("density = ", e.Density), "density = 25", fmt.Sprint("density = ", e.Density/2),
		"cell_size = 64", fmt.Sprint("cell_size = ", e.CellSize), "water_level = 0", fmt.Sprint("water_level = ", e.Water),
		"id = \"lodge\"\nmodel = \"hut\"\nat = [120, 120]", lodge,
	)+editTables.ReplaceAllString(e.exported, ""), 33, func(i, j float64) float64 {
		return island(i, j) + float64(e.Mound)*max(0, 1-math.Hypot(i-15, j-15)/7)
	})
}

// The test keeps its own account of what the player has done to each object, and after every cook compares it with the game.
func TestNoEditIsLostOrMovesToAnotherObject(t *testing.T) {
	type object struct {
		id   scene.ID
		x, z float64 // where the world has it, rounded; 0 for one that has a name or was placed
	}
	type fate struct {
		removed, moved bool
		to             mgl64.Vec2
		state          uint32
	}
	if flag.Lookup("rapid.checks").Value.String() == defaultChecks { // each game cooks several worlds
		check(flag.Set("rapid.checks", "15"))
		defer func() { check(flag.Set("rapid.checks", defaultChecks)) }()
	}
	saves := t.TempDir()
	var games, cookedIn, detached int
	rapid.Check(t, func(t *rapid.T) {
		version := edition{Density: 12, CellSize: 64, LodgeX: 120}
		games++
		g := start(version.cook(), 1000, filepath.Join(saves, strconv.Itoa(games)))
		defer func() { g.end() }()
		fates, placed, exported := map[object]fate{}, map[scene.ID]string{}, []byte(nil)
		inExport, inWorld := map[scene.ID]mgl64.Vec2{}, map[scene.ID]mgl64.Vec2{}
		var current map[scene.ID]object // what each id in the game stands for
		flat := func(p mgl64.Vec3) mgl64.Vec2 { return mgl64.Vec2{p[0], p[2]} }

		compare := func() {
			bare := start(g.world, 1000, "")
			defer bare.end()
			want, copies := map[scene.ID]entity{}, slices.Collect(maps.Values(inWorld))
			current = map[scene.ID]object{}
			for _, e := range bare.everything() {
				if i := slices.IndexFunc(copies, func(p mgl64.Vec2) bool { return p.Sub(flat(e.Position)).Len() < 1e-3 }); i >= 0 {
					copies = slices.Delete(copies, i, i+1)
					continue
				}
				want[e.ID], current[e.ID] = e, object{e.ID, math.Round(e.Position[0] * 10), math.Round(e.Position[2] * 10)}
				if _, named := g.world.FindNamed(uint64(e.ID)); named {
					current[e.ID] = object{id: e.ID}
				}
			}
			if len(copies) > 0 {
				t.Fatalf("the exported objects at %v have not been cooked in", copies)
			}
			for id, model := range placed {
				want[id], current[id] = entity{Entity: scene.Entity{Model: model}}, object{id: id}
			}
			maps.DeleteFunc(want, func(id scene.ID, _ entity) bool { return fates[current[id]].removed })
			for _, e := range g.everything() {
				id := cmp.Or(e.PlacedID, e.ID)
				expected, found := want[id]
				f := fates[current[id]]
				if f.moved {
					expected.Position = mgl64.Vec3{f.to[0], must(g.world.Height(f.to[0], f.to[1])), f.to[1]}
				}
				tolerance := 0.02
				if e.PlacedID != 0 && !e.Moved {
					tolerance = 0.5 // on a shore the cook interpolates the ground before it raises it to the water
				}
				if !found || e.Model != expected.Model || e.Entity.State != f.state || e.Position.Sub(expected.Position).Len() > tolerance {
					t.Fatalf("%+v should be %+v with %+v; expected at all: %v", e, expected, f, found)
				}
				if e.PlacedID != 0 {
					cookedIn++
				}
				delete(want, id)
			}
			if len(want) > 0 {
				t.Fatalf("these are missing: %+v", want)
			}
			detached += len(g.Messages())
		}
		compare()

		spots := 0
		somewhere := func() mgl64.Vec2 { // no two are the same
			spots++
			return mgl64.Vec2{float64(rapid.IntRange(1, 15).Draw(t, "x"))*16 + float64(spots)/16, float64(rapid.IntRange(1, 15).Draw(t, "z")) * 16}
		}
		change := func(edit func(e entity, f *fate)) func(*rapid.T) {
			return func(t *rapid.T) {
				all := g.everything()
				if rapid.Bool().Draw(t, "no tree") {
					all = slices.DeleteFunc(all, func(e entity) bool { return e.Model == "pine" })
				}
				if len(all) == 0 {
					t.Skip("nothing is left")
				}
				e := all[rapid.IntRange(0, len(all)-1).Draw(t, "object")]
				key := current[cmp.Or(e.PlacedID, e.ID)]
				f := fates[key]
				edit(e, &f)
				fates[key] = f
			}
		}
		actions := map[string]func(*rapid.T){
			"place": func(t *rapid.T) {
				at, model := somewhere(), rapid.SampledFrom([]string{"hut", "chest", "door"}).Draw(t, "model")
				id := g.place(model, at[0], at[1]).ID
				placed[id], current[id], fates[object{id: id}] = model, object{id: id}, fate{moved: true, to: at}
			},
			"move": change(func(e entity, f *fate) {
				f.moved, f.to = true, somewhere()
				g.move(e.ID, f.to[0], f.to[1])
			}),
			"remove": change(func(e entity, f *fate) { f.removed = g.do(g.Remove, e.ID).Removed }),
			"state": change(func(e entity, f *fate) {
				f.state++
				must(g.SetState(e.ID, f.state))
			}),
			"export": func(t *rapid.T) {
				text, tables, err := g.Export()(exported)
				for id := range placed {
					if f := fates[object{id: id}]; !f.removed {
						inExport[id] = f.to
					}
				}
				if exported = text; err != nil || tables != len(inExport) {
					t.Fatalf("%d tables for %d objects: %v", tables, len(inExport), err)
				}
			},
			"cook": func(t *rapid.T) {
				pick := func(name string, values ...int) int { return rapid.SampledFrom(values).Draw(t, name) }
				version = edition{pick("density", 12, 13), pick("cell", 64, 48), pick("water", 0, 3), pick("mound", 0, 8, -5), pick("lodge", 120, 140, 0), version.exported}
				switch rapid.SampledFrom([]string{"append", "replace", "keep", "drop"}).Draw(t, "the export") {
				case "append":
					version.exported, inWorld = version.exported+string(exported), maps.Clone(inExport)
				case "replace":
					version.exported, inWorld = string(exported), maps.Clone(inExport)
				case "drop":
					version.exported, inWorld = "", nil
				}
				check(g.world.Close())
				g.restart(version.cook())
				compare()
			},
		}
		for range 30 {
			actions[rapid.SampledFrom([]string{"place", "place", "move", "move", "remove", "state", "export", "cook"}).Draw(t, "action")](t)
		}
		actions["cook"](t)
	})
	if cookedIn == 0 || detached == 0 {
		t.Errorf("the games did not try everything: %d objects were cooked in, and changes were detached %d times", cookedIn, detached)
	}
}

func TestThePlayerStaysOnTheGround(t *testing.T) {
	version := edition{Density: 12, CellSize: 64, LodgeX: 120}
	g := open(t, version.cook(), 100)
	g.goTo(125, 105)
	for _, version.Mound = range []int{8, -5} {
		g.restart(version.cook())
		if p := g.Player(); !g.onGround(p.Feet) || !p.Grounded {
			t.Errorf("on a mound of %d m the player is %+v", version.Mound, p)
		}
	}
}

func TestExportsAddUpWithoutASave(t *testing.T) {
	const name = "a\ab \"c\" \\ é\n[[place]]"
	manifest := fixtureManifest(`name = "den"`, `name = "a\u0007b \"c\" \\ é\n[[place]]"`, `file = "village.csv"`, "", "[[placements]]", "")
	var exported []byte
	for round := 1; round <= 3; round++ {
		// Every game gives its first object the same id, since it starts on the same spot.
		g := start(cookText(manifest, 33, island), 1000, "")
		g.move(g.place(name, 30, 30).ID, 40, float64(40*round))
		earlier := exported
		text, tables, err := g.Export()(earlier)
		if again, _, _ := g.Export()(text); err != nil || tables != round || !strings.HasPrefix(string(text), string(earlier)) || !reflect.DeepEqual(again, text) {
			t.Fatalf("%d tables, %v:\n%s", tables, err, text)
		}
		exported = slices.Concat(text, []byte("# a remark\n"))
		manifest += string(exported)
		g.end()
	}
	g := open(t, cookText(manifest, 33, island), 1000)
	if found := slices.DeleteFunc(g.everything(), func(e entity) bool { return e.Model != name }); len(found) != 3 {
		t.Errorf("the world has %+v", found)
	}
	if scene.IsExport(append(exported, fixtureManifest()...)) || scene.IsExport([]byte(fixtureManifest())) {
		t.Error("a manifest is taken for an export")
	}
}
