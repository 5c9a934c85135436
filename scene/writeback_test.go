package scene_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
)

// reload does to a session what the engine's Reload does to its scene.
func (g *session) reload(w *assets.World) {
	g.Save()
	file, before := must(os.Open(w.Path())), *g.world
	g.streamer.Replace(file, w.FileBytes())
	check(g.file.Close())
	g.file, *g.world = file, *w
	changes := block.NewChanges(&before, w)
	g.Scene.Reload(changes)
	g.streamer.ReleaseChanged(func(key streamer.Key) (streamer.Item, streamer.Change) {
		return changes.Of(g.streamer.Client(key.Kind), key.ID)
	})
	for g.streamer.Begin(g.elapsed, 0); !g.streamer.WantChanged(); g.streamer.Begin(g.elapsed, 0) {
		g.streamer.Run(0)
	}
	check(g.streamer.CheckInvariants())
	check(before.Close())
}

// looks describes every object as it can be seen, which leaves out its id.
func (g *session) looks() (all []scene.Entity) {
	for _, e := range g.everything() {
		all = append(all, scene.Entity{Model: e.Model, Position: e.Position, Transform: e.Transform})
	}
	return all
}

// differences lists the objects that only one of two lists has.
func differences(got, want []scene.Entity) (text string) {
	want = slices.Clone(want)
	for _, e := range got {
		i := slices.IndexFunc(want, func(o scene.Entity) bool {
			return o.Model == e.Model && o.Transform == e.Transform && o.Position.Sub(e.Position).Len() < 0.03
		})
		if i < 0 {
			text += fmt.Sprintf("\nextra: %s at %.3f, %+v", e.Model, e.Position, e.Transform)
		} else {
			want = slices.Delete(want, i, i+1)
		}
	}
	for _, e := range want {
		text += fmt.Sprintf("\nmissing: %s at %.3f, %+v", e.Model, e.Position, e.Transform)
	}
	return text
}

// Whatever has been edited and undone, a world into which the export is cooked must look to anyone as the game did. The game must not
// change by that, and every edit can still be undone.
func TestAnExportThatIsCookedInLosesAndDoublesNothing(t *testing.T) {
	if flag.Lookup("rapid.checks").Value.String() == defaultChecks { // each game cooks several worlds
		check(flag.Set("rapid.checks", "12"))
		defer func() { check(flag.Set("rapid.checks", defaultChecks)) }()
	}
	manifest := fixtureManifest("density = 60", "density = 4", "density = 25", "density = 2", "water_level = 0", "")
	var edits, undoneAfterCook int
	rapid.Check(t, func(t *rapid.T) {
		g := start(cookText(manifest, 33, island), 1000, "")
		defer g.end()
		var exported []byte
		var history [][]scene.Entity // how it looked before each edit
		pasted, appends, cookedAt := "", rapid.Bool().Draw(t, "appends"), 0
		spot := func() (x, z float64) {
			return float64(rapid.IntRange(1, 15).Draw(t, "x"))*16 + float64(len(history))/16, float64(rapid.IntRange(1, 15).Draw(t, "z")) * 16
		}
		var touched []scene.ID
		edit := func(change func(scene.ID) (scene.Entity, error)) {
			all := g.everything()
			if again := slices.DeleteFunc(slices.Clone(all), func(e entity) bool {
				return !slices.Contains(touched, cmp.Or(e.PlacedID, e.ID))
			}); len(again) > 0 && rapid.IntRange(0, 2).Draw(t, "again") > 0 {
				all = again
			}
			before := g.looks()
			e := g.do(change, all[rapid.IntRange(0, len(all)-1).Draw(t, "object")].ID)
			history, touched = append(history, before), append(touched, e.ID)
		}
		export := func() {
			text, _, err := g.Export()(exported)
			if exported = text; err != nil {
				t.Fatal(err)
			}
		}
		cook := func(toCookIn bool) {
			want := g.looks()
			if toCookIn {
				export()
				if !appends {
					pasted = ""
				}
				pasted += string(exported)
			}
			w := cookText(manifest+pasted, 33, island)
			bare := start(w, 1000, "")
			if text := differences(bare.looks(), want); text != "" && toCookIn {
				t.Fatalf("without the game:%s\n%s", text, pasted)
			}
			bare.end()
			g.reload(w)
			if text := differences(g.looks(), want) + strings.Join(g.Messages(), "\n"); text != "" {
				t.Fatalf("after the reload:%s\n%s", text, pasted)
			}
			cookedAt = len(history)
		}
		for range 24 {
			switch rapid.SampledFrom([]string{"place", "move", "turn", "scale", "remove", "undo", "undo", "export", "cook", "reload"}).Draw(t, "action") {
			case "place":
				x, z := spot()
				history = append(history, g.looks())
				touched = append(touched, g.place("hut", x, z).ID)
			case "move":
				x, z := spot()
				edit(func(id scene.ID) (scene.Entity, error) { return g.Move(id, x, z) })
			case "turn":
				edit(func(id scene.ID) (scene.Entity, error) {
					return g.Transform(id, func(to *scene.Transform) { to.Yaw, to.Pitch = float64(len(history)*15), 10-to.Pitch })
				})
			case "scale":
				edit(func(id scene.ID) (scene.Entity, error) {
					return g.Transform(id, func(to *scene.Transform) { to.Scale[1] = 2 + float64(len(history)) })
				})
			case "remove":
				edit(g.Remove)
			case "undo":
				if len(history) == 0 {
					continue
				}
				must(g.try(g.Undo))
				if text := differences(g.looks(), history[len(history)-1]); text != "" {
					t.Fatalf("after undo:%s\n%s", text, pasted)
				}
				if len(history) <= cookedAt {
					undoneAfterCook++
				}
				history = history[:len(history)-1]
			case "export":
				export()
			case "cook":
				cook(true)
			case "reload":
				cook(false)
			}
		}
		cook(true)
		edits += scene.CountEdits(exported)
	})
	if edits == 0 || undoneAfterCook == 0 {
		t.Errorf("the games did not try everything: %d edits were exported, and %d undone after a cook", edits, undoneAfterCook)
	}
}
