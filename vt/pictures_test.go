package vt

import (
	"slices"
	"testing"

	"github.com/farfield/farfield/assets"
)

func TestThePicturesOfMaterialsFitTheirBudget(t *testing.T) {
	full := assets.GroundMaterial{Pictures: [...]assets.GroundPicture{{Side: 4096}, {Side: 2048}, {Side: 1024}}}
	for _, c := range []struct {
		materials int
		mebibytes int64
		sides     [assets.GroundPictures]int
	}{{2, 38, [...]int{4096, 2048, 1024}}, {8, 38, [...]int{2048, 1024, 512}}, {64, 38, [...]int{512, 512, 256}}, {64, 0, [...]int{32, 32, 32}}} {
		arrays, halved := planPictures(slices.Repeat([]assets.GroundMaterial{full}, c.materials), c.mebibytes<<20)
		if sides := [...]int{arrays[0].side, arrays[1].side, arrays[2].side}; sides != c.sides || halved != (c.materials > 2) {
			t.Errorf("%d materials in %d MiB get the sides %v, and want %v", c.materials, c.mebibytes, sides, c.sides)
		}
	}
}
