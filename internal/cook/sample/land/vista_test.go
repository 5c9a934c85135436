package land

import (
	"testing"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

func TestTheTownCanBeSeenFromTheSummit(t *testing.T) {
	for seed := range field.Seed(3) {
		l := New(seed, 16384, 16)
		summit, town := l.Summit(), l.Sites[0].Centre
		eye, roofs := l.Height(summit)+30, l.Height(town)+10
		for share := 0.01; share < 1; share += 0.002 {
			p := field.Point{X: field.Mix(summit.X, town.X, share), Z: field.Mix(summit.Z, town.Z, share)}
			if above := l.Height(p) - field.Mix(eye, roofs, share); above > 0 {
				t.Fatalf("seed %d: at %.0f%% of the way, the ground is %.0f m above the line of sight", seed, 100*share, above)
			}
		}
	}
}
