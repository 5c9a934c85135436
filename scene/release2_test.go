package scene_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/inspect"
)

const release2 = "../assets/testdata/release2"

func TestAWorldAndASaveOfTheSecondReleaseOpenWhole(t *testing.T) {
	w, seen, folder := must(assets.Open(filepath.Join(release2, "world.ffw"))), readSeen(release2), t.TempDir()
	defer w.Close()
	verdict := must(inspect.Verify(t.Context(), w, func(fault string) { t.Error(fault) }))
	if verdict.Blocks != 81 || w.Objects != 169 || w.FineTiles != 5 || w.Zones.Count != 7 {
		t.Errorf("%+v: %d objects, %d fine tiles, %d zones", verdict, w.Objects, w.FineTiles, w.Zones.Count)
	}
	check(os.CopyFS(folder, os.DirFS(filepath.Join(release2, "save"))))
	g := start(w, 1000, folder)
	defer g.end()
	found := g.everything()
	if len(found) != len(seen.Objects) {
		t.Errorf("%d objects, not %d", len(found), len(seen.Objects))
	}
	for _, want := range seen.Objects {
		if !slices.ContainsFunc(found, func(e entity) bool {
			return e.ID == want.ID && e.Model == want.Model && e.State == want.State && e.Position.Sub(want.Pos).Len() < 0.02 &&
				e.Yaw == want.Yaw && e.Pitch == want.Pitch && e.Roll == want.Roll && e.Scale == want.Scale && e.Lift == want.Lift
		}) {
			t.Errorf("%+v is missing or has changed", want)
		}
	}
	if quests, coins := g.Quests(nil); !slices.Equal(quests, seen.Quests) || coins != seen.Coins || g.Player().Feet[0] != 118 {
		t.Errorf("the player is %+v, with %v and %d coins", g.Player(), quests, coins)
	}
}
