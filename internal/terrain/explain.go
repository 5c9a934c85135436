package terrain

import (
	"fmt"
	"math"

	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/lod"
)

// Explain returns the tile that the terrain at a point shows or waits for, if a patch was drawn there.
func (c *Cache) Explain(draws *Draws, x, z float64) (feature.Finding, bool) {
	w := c.ctx.World
	x, z = min(max(x/w.Spacing[0], 0), float64(w.Samples[0])-1.001), min(max(z/w.Spacing[1], 0), float64(w.Samples[1])-1.001)
	for _, p := range draws.Patches {
		if side := math.Ldexp(float64(draws.Quads), int(p.Level)); int32(x/side) != p.X || int32(z/side) != p.Z {
			continue
		}
		// The errors further down are in tiles that have not arrived. Each level about halves the error.
		shown := int(p.Level)
		wanted := max(shown-int(math.Ceil(math.Log2(float64(max(p.Error*draws.errorScale, 1))))), lod.FinestLevel)
		a, _, _ := w.TileAt(shown+int(p.Subdivision), x*w.Spacing[0], z*w.Spacing[1])
		if wanted < shown && a.Level == shown && shown > -w.FineLevels {
			a, _, _ = w.TileAt(shown-1, x*w.Spacing[0], z*w.Spacing[1])
		}
		f := feature.Finding{Key: c.Key(block.ID(a)), Name: a.String(), Block: &a, Levels: &[2]int{wanted, shown}}
		if draws.errorScale > 1 {
			f.NotRequested = fmt.Sprintf("the VRAM budget, for which the terrain's error is raised %.1f times", draws.errorScale)
		}
		return f, true
	}
	return feature.Finding{}, false
}
