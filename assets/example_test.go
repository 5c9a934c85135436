package assets_test

import (
	"fmt"
	"log"

	"github.com/farfield/farfield/assets"
)

// The three steps from an open world to a tile. A streamer does the two reads itself, when it sees fit.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	world, err := assets.Open("testdata/format1.ffw")
	check(err)
	defer func() { check(world.Close()) }()
	fmt.Println(world.Size(), "metres in", world.Levels(assets.Tiles), "levels")

	const x, z = 1, 0
	raw, err := world.Read(world.IndexBlock(assets.Address{Table: assets.Tiles, X: x / assets.IndexSide, Z: z / assets.IndexSide}))
	check(err)
	var index assets.IndexPage
	check(world.DecodeIndex(&index, raw))

	entry := index[z%assets.IndexSide*assets.IndexSide+x%assets.IndexSide]
	raw, err = world.Read(entry.Block)
	check(err)
	var tile assets.Tile
	check(world.DecodeTile(&tile, raw))
	fmt.Println("the tile's corner is at", tile.Heights[assets.TileSamples+1], "m")
	// Output:
	// [198 117] metres in 2 levels
	// the tile's corner is at 132 m
}
