package horizon

import (
	"math"

	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
)

// A Drawer draws the backdrop as instances of one grid.
type Drawer struct {
	*Map
	grid      *gpu.Buffer
	instances feature.FrameBuffer[Patch]
}

// NewDrawer makes the grid's indices. A wall is its first row.
func NewDrawer(b *feature.Builder, m *Map) *Drawer {
	const quads, row = glsl.BackdropQuads, glsl.BackdropQuads + 1
	var indices []uint16
	for quad := range uint16(quads * quads) {
		nw := quad/quads*row + quad%quads
		indices = append(indices, nw, nw+row, nw+row+1, nw, nw+row+1, nw+1)
	}
	return &Drawer{
		Map: m, grid: b.ConstantBuffer("backdrop grid", gpu.Indices, block.Bytes(indices)),
		instances: feature.FrameBuffer[Patch]{Name: "backdrop patches", Usage: gpu.Vertices},
	}
}

// Compile makes the backdrop's pipeline. pages is the layout of the virtual texture's set.
func (d *Drawer) Compile(b *feature.Builder, style *feature.Style, pages *gpu.SetLayout) *gpu.Pipeline {
	return b.Graphics(style, "horizon/backdrop.vert", "horizon/backdrop.frag", 0, gpu.GraphicsDesc{
		Name: "backdrop", Sets: []*gpu.SetLayout{d.setLayout, pages}, Depth: gpu.DepthWrite, Cull: gpu.CullBack,
		Streams: []gpu.Stream{{Stride: 16, PerInstance: true, Attributes: []gpu.Attribute{{Type: gpu.IVec4}}}},
	})
}

// backdrop is the push constants of shaders/horizon/backdrop.glsl.
type backdrop struct {
	land
	gridCamera                            [2]int32
	quad, gridOffset, chosenFrom, openSea [2]float32
	above, perMorph, clearance, mean      float32
}

// RecordBackdrop draws what lies beyond the world's edge. pages is the virtual texture's set.
func (d *Drawer) RecordBackdrop(r *feature.Recorder, p *gpu.Pipeline, v *feature.View, draws *Draws, pages *gpu.Set) error {
	patches, walls, w := len(draws.Patches), len(draws.Walls), d.ctx.World
	if patches == 0 {
		return nil
	}
	instances, buffer, err := d.instances.Next(d.ctx, patches+walls)
	if err != nil {
		return err
	}
	copy(instances, draws.Patches)
	copy(instances[patches:], draws.Walls)

	_, quad := gridOf(w, &d.layout)
	width, size := max(quad[0], quad[1]), w.Size()
	push := backdrop{
		land: d.land([2]float64{d.focus[0], d.focus[2]}), quad: single(quad), openSea: single(d.shore.deepest),
		above: float32(draws.above), perMorph: float32(1 / (2 * draws.widths * glsl.BackdropQuads * width)), clearance: -1e12, mean: float32(d.shore.mean),
	}
	for c, metres := range [2]float64{v.Position[0], v.Position[2]} {
		point := math.Round(metres / quad[c])
		push.gridCamera[c], push.gridOffset[c], push.chosenFrom[c] = int32(point), float32(point*quad[c]-metres), float32(draws.from[2*c]-metres)
		if metres < 0 || metres > size[c] || v.Underground {
			push.clearance = float32(math.Sqrt2 * width)
		}
	}
	r.Bind(p)
	r.BindSet(1, d.set)
	r.BindSet(2, pages)
	r.BindVertices(0, buffer, 0)
	r.BindIndices(d.grid, 0)
	r.Push(gpu.AsBytes(&push))
	r.DrawIndexed(6*glsl.BackdropQuads*glsl.BackdropQuads, patches, 0, 0, 0)
	if walls > 0 {
		r.DrawIndexed(6*glsl.BackdropQuads, walls, 0, 0, patches)
	}
	return nil
}
