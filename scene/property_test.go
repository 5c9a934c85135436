package scene

import (
	"flag"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/save"
)

// Go's flags are parsed later, so -rapid.checks and -rapid.seed still override these.
func init() {
	check(flag.Set("rapid.checks", "80"))
	check(flag.Set("rapid.steps", "60"))
	check(flag.Set("rapid.seed", "1"))
}

// census counts every roamer, in the live cells and in the records of the others.
func (g *game) census() map[uint64]int {
	count := map[uint64]int{}
	for _, cell := range g.live {
		for _, r := range cell.roamers {
			if count[r.ID]++; g.keyAt(r.Position[0], r.Position[2]) != cell.key() {
				panic("a roamer belongs to a cell that it is not in")
			}
		}
	}
	for _, key := range g.store.Keys(func(k save.Key) bool { return g.liveCell(k.X, k.Z) == nil }) {
		for _, r := range must(g.store.Get(key)).Roamers {
			count[r.ID]++
		}
	}
	return count
}

// drawn returns what a renderer would be given.
func (g *game) drawn() map[uint64]Object {
	objects := map[uint64]Object{}
	for _, cell := range g.Live() {
		for run := range cell.Objects() {
			for _, o := range run {
				if _, twice := objects[o.ID]; twice {
					panic("an object is drawn twice")
				}
				objects[o.ID] = o
			}
		}
	}
	return objects
}

func TestStreamedWorldEndsLikeOneThatNeverUnloads(t *testing.T) {
	var roamers, evicted, completed int64
	folder, games := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		games++
		streamed, whole := start(small(), 56, filepath.Join(folder, strconv.Itoa(games))), start(small(), 1000, "")
		defer streamed.end()
		defer whole.end()
		both := func(play func(*game)) { play(streamed); play(whole) }
		edit := func(edit func(*game) (Thing, error)) {
			a, errA := streamed.try(func() (Thing, error) { return edit(streamed) })
			b, errB := whole.try(func() (Thing, error) { return edit(whole) })
			if a != b || (errA == nil) != (errB == nil) {
				t.Fatalf("streamed: %+v, %v; whole: %+v, %v", a, errA, b, errB)
			}
		}
		somewhere := func() (x, z float64) {
			return float64(rapid.IntRange(0, 128).Draw(t, "x")) * 4, float64(rapid.IntRange(0, 64).Draw(t, "z")) * 4
		}
		nearby := func() ID {
			things := slices.DeleteFunc(streamed.Things(whole.player.Feet[0], whole.player.Feet[2], 50), func(t Thing) bool { return t.Kind == assets.KindRoamer })
			return rapid.SampledFrom(append(things, Thing{})).Draw(t, "thing").ID
		}
		both(func(g *game) { g.goTo(40, 20) })
		t.Repeat(map[string]func(*rapid.T){
			"goto": func(*rapid.T) {
				x, z := somewhere()
				both(func(g *game) { g.goTo(x, z) })
			},
			"walk": func(t *rapid.T) {
				east, south, seconds := rapid.IntRange(-9, 9).Draw(t, "east"), rapid.IntRange(-9, 9).Draw(t, "south"), rapid.IntRange(1, 12).Draw(t, "seconds")
				both(func(g *game) { g.walk(float64(east), float64(south), float64(seconds)); g.settle() })
			},
			"place": func(t *rapid.T) {
				model := rapid.SampledFrom(whole.Models()).Draw(t, "model")
				x, z := somewhere()
				edit(func(g *game) (Thing, error) { return g.Place(model, x, z, x) })
			},
			"move": func(*rapid.T) {
				id := nearby()
				x, z := somewhere()
				edit(func(g *game) (Thing, error) { return g.Move(id, x, z) })
			},
			"remove": func(*rapid.T) {
				id := nearby()
				edit(func(g *game) (Thing, error) { return g.Remove(id) })
			},
			"use": func(*rapid.T) {
				id := nearby()
				edit(func(g *game) (Thing, error) { return g.Use(id) })
			},
			"use all": func(t *rapid.T) {
				kind := rapid.SampledFrom([]assets.Kind{assets.KindNPC, assets.KindNPC, assets.KindDoor, assets.KindChest}).Draw(t, "kind")
				for _, thing := range streamed.Things(whole.player.Feet[0], whole.player.Feet[2], 50) {
					if thing.Kind == kind {
						edit(func(g *game) (Thing, error) { return g.Use(thing.ID) })
					}
				}
			},
			"undo": func(*rapid.T) { edit(func(g *game) (Thing, error) { return g.Undo() }) },
			"evict": func(t *rapid.T) {
				cell := rapid.IntRange(0, len(streamed.live)-1).Draw(t, "cell")
				streamed.streamer.Evict(streamed.Key(streamed.live[cell].X, streamed.live[cell].Z))
				streamed.settle()
			},
			"restart": func(*rapid.T) {
				evicted += streamed.streamer.Counts(streamed.kind).Evicted
				streamed.restart(small())
				streamed.crowd.clock, streamed.player.walker, whole.history = whole.crowd.clock, whole.player.walker, nil
				streamed.settle()
			},
			"": func(t *rapid.T) {
				census := streamed.census()
				if !maps.Equal(census, whole.census()) || slices.ContainsFunc(slices.Collect(maps.Values(census)), func(n int) bool { return n != 1 }) {
					t.Fatalf("the roamers are %v, and should be %v, once each", census, whole.census())
				}
			},
		})
		streamed.radius = 1000
		streamed.settle()
		for _, q := range whole.player.Quests {
			edit(func(g *game) (Thing, error) { return g.Use(ID(q.Giver)) })
		}
		a, _ := streamed.things()
		b, all := whole.things()
		if !slices.Equal(a, b) || !maps.Equal(streamed.drawn(), whole.drawn()) {
			t.Fatalf("the objects differ:\n%v\n%v", a, b)
		}
		if a, b := streamed.player.Player, whole.player.Player; a.Coins != b.Coins || a.Feet != b.Feet || len(a.Quests)+len(b.Quests) > 0 && !reflect.DeepEqual(a.Quests, b.Quests) {
			t.Fatalf("the players differ:\n%+v\n%+v", a, b)
		}
		for _, q := range whole.player.Quests {
			if q.Completed {
				completed++
			}
		}
		roamers += int64(len(all))
	})
	if t.Logf("%d roamers, %d evictions, %d completed quests", roamers, evicted, completed); roamers == 0 || evicted == 0 || completed == 0 {
		t.Error("the games did not try everything")
	}
}
