package render

import (
	"errors"
	"image"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/grass"
	"github.com/farfield/farfield/internal/terrain"
)

// grassPasses joins the grass to the terrain that it stands on. Its memory depends on the picture's size, and so counts among the targets.
type grassPasses struct {
	grass.Drawer
	planned bool // the targets include its memory

	pipelines grass.Pipelines
	heights   terrain.Pipelines // which draw the terrain from above
	terrain   *terrain.Drawer   // nil until those are compiled
	near      terrain.Draws
	grid      grass.Grid
	made      bool // this frame has plants
}

// PlanGrass says whether the targets are to have memory for grass, from the next Resize on. It reports whether that is a change.
func (r *Renderer) PlanGrass(planned bool) (changed bool) {
	changed, r.grass.planned = planned != r.grass.planned, planned
	return changed
}

// GrassReach returns how many metres the grass can reach. It is 0 while the targets have no memory for it.
func (r *Renderer) GrassReach() float64 { return r.grass.Reach() }

func (g *grassPasses) bytes(device *gpu.Device, pixels image.Point) (int64, error) {
	if !g.planned {
		return 0, nil
	}
	return grass.DensityFor(pixels).Bytes(device)
}

func (g *grassPasses) allocate(b *feature.Builder, pixels image.Point) {
	if g.planned {
		g.Allocate(b, grass.DensityFor(pixels), Pool)
	}
}

// CompileGrass makes the grass's pipelines, unless that has been done. The lit view must be the one that is shown.
func (r *Renderer) CompileGrass() error {
	g := &r.grass
	if g.terrain != nil {
		return nil
	}
	b := r.ctx.Builder()
	g.pipelines = g.Compile(b, &r.shown.style, r.Pages.Layout())
	g.heights = terrain.Compile(b, &feature.Style{
		Name: "from above", Replace: map[string]string{"terrain/terrain.vert": "grass/heights.vert", "terrain/terrain.frag": "grass/heights.frag"},
	}, r.Pages.Layout())
	if b.Err == nil {
		g.terrain = r.Terrain.Another()
	}
	return b.Err
}

// recordGrassScatter makes the frame's plants, as far out as the virtual texture keeps the pages for them.
func (r *Renderer) recordGrassScatter(rec *feature.Recorder, f *Frame) error {
	g, reach := &r.grass, r.Pages.CoverReach()
	g.made = reach > 0
	if !g.made {
		return nil
	}
	g.grid = g.GridAt(f.View.Position, reach)
	g.near.KeepNear(f.Terrain, r.ctx.World.Spacing, f.View.Position, reach)

	rec.BeginPass("grass scatter")
	rec.BeginRendering(gpu.Rendering{Depth: g.Heights})
	rec.Bind(g.heights[0])
	rec.Push(gpu.AsBytes(&g.grid))
	err := g.terrain.Record(rec, &g.heights, &g.near, r.Pages.Set())
	rec.EndRendering()
	err = errors.Join(err, g.RecordScatter(rec, &g.pipelines, &g.grid, r.Pages.Set()))
	rec.EndPass()
	return err
}

// recordGrass draws them. It comes after the depth pyramid, since blades that move must hide nothing from the next frame.
func (r *Renderer) recordGrass(rec *feature.Recorder) {
	if g := &r.grass; g.made {
		rec.BeginPass("grass")
		g.Record(rec, &g.pipelines, &g.grid)
		rec.EndPass()
	}
}
