package lod_test

import (
	"fmt"

	"github.com/farfield/farfield/lod"
)

// plain is level land whose error doubles with each level. An engine would ask its streamer for what is missing.
type plain struct{}

func (plain) Tile(level, _, _ int, _ float32) *lod.Tile {
	var patches [64]lod.Bounds
	for i := range patches {
		patches[i].Error = 0.02 * float32(int(1)<<level)
	}
	tile := new(lod.Tile)
	tile.Set(&patches)
	return tile
}

// The higher the camera, the coarser the ground can be for the same error on screen.
func Example() {
	terrain := lod.Terrain{Samples: [2]int{4097, 4097}, Spacing: [2]float64{2, 2}, Levels: 7, Tiles: plain{}}
	for _, height := range []float64{20, 100, 500} {
		view := lod.NewView([3]float64{4000, height, 4000}, 0, -90, 60, 640, 360)
		fmt.Printf("from %g m, level %d\n", height, terrain.Select(&view, 1).Patches[0].Level)
	}
	// Output:
	// from 20 m, level 0
	// from 100 m, level 3
	// from 500 m, level 5
}
