package grass

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/shaders"
)

// Pipelines make and draw the plants.
type Pipelines struct{ scatter, blades, solids *gpu.Pipeline }

// Compile makes the pipelines for the lit view. pages is the layout of the virtual texture's set.
func (d *Drawer) Compile(b *feature.Builder, style *feature.Style, pages *gpu.SetLayout) (p Pipelines) {
	if b.Err == nil {
		p.scatter, b.Err = b.Device.NewCompute(gpu.ComputeDesc{
			Name: "scatter grass", Code: shaders.SPIRV("grass/scatter.comp"), Sets: []*gpu.SetLayout{b.FrameLayout, d.layout, pages},
			Constants: []uint32{feature.Word(style.Daylit), 0, feature.Word(style.High)},
		})
	}
	// A plant marks its pixel, but leaves the request of what is behind it. That shows between the blades, and must stream too.
	desc := gpu.GraphicsDesc{
		Name: "blades", Sets: []*gpu.SetLayout{d.layout}, Depth: gpu.DepthWrite,
		Targets: []gpu.Target{style.Targets[0], {Format: gpu.RGBA8Uint, Keep: gpu.AllChannels &^ gpu.Alpha}},
	}
	p.blades = b.Graphics(style, "grass/blade.vert", "grass/blade.frag", 0, desc)
	desc.Name, desc.Cull = "flowers and stones", gpu.CullBack
	p.solids = b.Graphics(style, "grass/solid.vert", "grass/solid.frag", 0, desc)
	return p
}

// A Grid is the push constants of shaders/grass/grid.glsl: where the cells and the map of heights lie in one frame.
type Grid struct {
	cell      [2]int32
	fraction  [2]float32
	mapCentre [2]float32
	mapRadius float32
	reach     float32
	fullReach float32
	side      int32
	capacity  int32
	tileCount int32
}

// GridAt returns the grid round a camera, for plants that reach no further than some metres.
func (d *Drawer) GridAt(camera mgl64.Vec3, reach float64) Grid {
	full := d.Reach()
	g := Grid{
		mapRadius: float32(full), reach: float32(min(reach, full)), fullReach: float32(full),
		side: int32(d.density.side()), capacity: int32(d.density.capacity()), tileCount: int32(d.density.tiles()),
	}
	// The map moves by whole texels, so that a blade's height does not waver as the camera moves.
	texels, _ := d.Heights.Size(0)
	texel := 2 * full / float64(texels)
	for c, metres := range [2]float64{camera[0], camera[2]} {
		cell := math.Floor(metres / glsl.GrassCell)
		g.cell[c], g.fraction[c] = int32(cell), float32(metres/glsl.GrassCell-cell)
		g.mapCentre[c] = float32(math.Round(metres/texel)*texel - metres)
	}
	return g
}

// RecordScatter records the pass that makes the frame's plants. pages is the virtual texture's set.
func (d *Drawer) RecordScatter(r *feature.Recorder, p *Pipelines, g *Grid, pages *gpu.Set) error {
	for {
		data, _, err := d.counts.Next()
		if err != nil {
			return err
		} else if data == nil {
			break
		}
		d.triangles = int64(gpu.AsSlice[uint32](data)[1])
	}
	r.Barrier(gpu.StageDraw|gpu.StageCompute, gpu.StageCopy, d.commands) // the last frame's use of the counter, before it is cleared
	r.Fill(d.commands, 0, counterBytes, 0)
	r.Barrier(gpu.StageCopy|gpu.StageDraw|gpu.StageCompute, gpu.StageCompute, d.set) // that, and the last frame's drawing, before these writes
	r.Bind(p.scatter)
	r.BindSet(1, d.set)
	r.BindSet(2, pages)
	r.Push(gpu.AsBytes(g))
	r.Dispatch(d.density.side(), d.density.side(), glsl.GrassLevels)
	r.Barrier(gpu.StageCompute, gpu.StageDraw, d.set) // these writes, before the drawing
	d.counts.Copy(r.Commands, d.commands, counterBytes, struct{}{})
	return nil
}

// Record draws the plants, in the main pass and after the terrain.
func (d *Drawer) Record(r *feature.Recorder, p *Pipelines, g *Grid) {
	r.Triangles, r.Draws = r.Triangles+d.triangles, r.Draws+int64(2*d.density.tiles())
	r.BindIndices(d.indices, 0)
	for i, pipeline := range [...]*gpu.Pipeline{p.blades, p.solids} {
		r.Bind(pipeline)
		r.BindSet(1, d.set)
		r.Push(gpu.AsBytes(g))
		r.DrawIndirect(d.commands, 1+i*d.density.tiles(), d.density.tiles())
	}
}
