package terrain

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/lod"
)

// The backdrop is coarser than the terrain, and may meet it too low. A skirt hangs from the world's edge, so that a camera outside
// cannot see through that gap and under the ground.

// appendSkirts adds the indices of a strip under each side of a patch, for each size of patch.
func appendSkirts(indices []uint16) []uint16 {
	const row, down = glsl.PatchRow, glsl.PatchSkirt
	for quads := assets.PatchQuads; quads < assets.TileQuads; quads *= 2 {
		// Each side goes from left to right as seen from outside.
		for _, side := range [...]struct{ first, step int }{{0, row}, {quads*row + quads, -row}, {quads, -1}, {quads * row, 1}} {
			for i := range quads {
				left, right := uint16(side.first+i*side.step), uint16(side.first+(i+1)*side.step)
				indices = append(indices, left, left+down, right+down, left, right+down, right)
			}
		}
	}
	return indices
}

func skirtsFor(v *feature.View, w *assets.World) (sides uint8) {
	at, size := &v.Position, w.Size()
	for side, inside := range [...]float64{at[0], size[0] - at[0], at[2], size[1] - at[2]} {
		if v.Backdrop && inside < v.Margin() {
			sides |= 1 << side
		}
	}
	return sides
}

// recordSkirts draws those of a patch, which is an instance in the bound buffer.
func (d *Drawer) recordSkirts(r *feature.Recorder, p *Pipelines, draws *Draws, patch *lod.Patch, instance int) {
	if draws.skirts == 0 {
		return
	}
	samples, across := d.cache.ctx.World.Samples, math.Ldexp(float64(draws.Quads), int(patch.Level))
	onEdge := [...]bool{patch.X == 0, float64(patch.X+1)*across >= float64(samples[0]-1), patch.Z == 0, float64(patch.Z+1)*across >= float64(samples[1]-1)}
	grids, _ := gridOf(assets.TileQuads)
	for side, on := range onEdge {
		if on && draws.skirts>>side&1 != 0 {
			batch := batchOf(patch)
			r.Commands.Bind(p[1-batch%2])
			r.BindSet(1, d.cache.Set(batch/2))
			r.DrawIndexed(6*draws.Quads, 1, grids+6*(4*(draws.Quads-assets.PatchQuads)+side*draws.Quads), 0, instance)
		}
	}
}
