package render

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/lod"
)

func TestFarCascadesTakeTurnsAndKeepTheirPlaceInTheWorld(t *testing.T) {
	var c cascades
	sun := mgl64.Vec3{0, 0.6, 0.8} // so that the map's first axis is the world's x
	plan := func(x float64, sun mgl64.Vec3) uint32 {
		v := lod.NewRolledView(mgl64.Vec3{x, 100, 5000}, 0, 0, 0, 60, 160, 90)
		c.plan(&v, sun, false)
		return c.Set
	}
	var sets []uint32
	for n := range 9 {
		x, before := 9000+1.5*float64(n), c.middles[2][0]
		sets = append(sets, plan(x, sun))
		if at := x + float64(c.Boxes[2][0]); c.Set&4 == 0 && math.Abs(at-before) > 1e-3 {
			t.Errorf("in frame %d the far cascade moved from %g to %g without being drawn", n, before, at)
		}
	}
	sets = append(sets, plan(12000, sun), plan(12000, mgl64.Vec3{0.6, 0.8, 0}))
	if want := []uint32{7, 5, 3, 1, 3, 5, 3, 1, 3, 7, 7}; !slices.Equal(sets, want) {
		t.Errorf("the frames drew the cascades %b, want %b", sets, want)
	}
}
