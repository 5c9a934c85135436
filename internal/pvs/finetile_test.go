package pvs

import (
	"slices"
	"testing"

	"github.com/farfield/farfield/assets"
)

func TestAListHoldsFineTiles(t *testing.T) {
	var list List
	for level := -assets.MaxFineLevels; level <= 0; level++ {
		a := assets.Address{Table: assets.Tiles, Level: level}
		if got := KeyOf(a).Address(); got != a {
			t.Errorf("%v comes back as %v", a, got)
		}
		list.Needs = append(list.Needs, KeyOf(a))
	}
	slices.Sort(list.Needs)
	world := assets.Info{Samples: [2]int{33, 33}, FineLevels: assets.MaxFineLevels}
	if err := Check(list.Encode(), &world); err != nil || len(list.NeedsOf(assets.Tiles)) != len(list.Needs) {
		t.Errorf("%d of %d needs are tiles: %v", len(list.NeedsOf(assets.Tiles)), len(list.Needs), err)
	}
	world.FineLevels--
	if Check(list.Encode(), &world) == nil {
		t.Error("a level that the world lacks was accepted")
	}
}
