package terrain

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/lod"
)

// A Drawer draws all patches as instances of one grid.
type Drawer struct {
	cache     *Cache
	grid      *gpu.Buffer
	instances feature.FrameBuffer[patchInstance]
	starts    []int // by batch
}

// A patchInstance is the inputs of shaders/terrain/patch.glsl.
type patchInstance struct {
	corner, tileCorner              [2]int32
	level, firstWord, steps, coarse int32
	edgeMorph                       [4]float32
	morph                           float32
}

var patchStream = gpu.Stream{Stride: 52, PerInstance: true, Attributes: []gpu.Attribute{
	{Location: 0, Type: gpu.IVec4}, {Location: 1, Type: gpu.IVec4, Offset: 16},
	{Location: 2, Type: gpu.Vec4, Offset: 32}, {Location: 3, Type: gpu.Float, Offset: 48},
}}

// NewDrawer makes the grid's indices, for each size of patch.
func NewDrawer(b *feature.Builder, cache *Cache) *Drawer {
	var indices []uint16
	for quads := uint16(assets.PatchQuads); quads < assets.TileQuads; quads *= 2 {
		// The strips are narrow enough for the post-transform cache to keep a vertex from one row to the next.
		const strip, row = assets.PatchQuads, glsl.PatchRow
		for quad := range quads * quads {
			nw := quad/strip%quads*row + quad/(strip*quads)*strip + quad%strip
			indices = append(indices, nw, nw+row, nw+row+1, nw, nw+row+1, nw+1)
		}
	}
	indices = appendSkirts(indices)
	return &Drawer{
		cache: cache, grid: b.ConstantBuffer("patch grid", gpu.Indices, block.Bytes(indices)),
		instances: feature.FrameBuffer[patchInstance]{Name: "patches", Usage: gpu.Vertices},
	}
}

// gridOf returns where the indices for a patch of some size lie: after those of every smaller one.
func gridOf(quads int) (first, count int) {
	return 2 * (quads*quads - assets.PatchQuads*assets.PatchQuads), 6 * quads * quads
}

// Pipelines draw patches in one style. The second is for patches below level 0.
type Pipelines [2]*gpu.Pipeline

// Compile makes the pipelines for a style. pages is the layout of the virtual texture's set.
func Compile(b *feature.Builder, style *feature.Style, pages *gpu.SetLayout) (p Pipelines) {
	for subdivided, name := range [...]string{"terrain", "subdivided terrain"} {
		variant := subdivided * (1 + min(b.World.FineLevels, 1))
		p[subdivided] = b.Graphics(style, "terrain/terrain.vert", "terrain/terrain.frag", variant, gpu.GraphicsDesc{
			Name: name, Sets: []*gpu.SetLayout{b.StorageLayout, pages}, Streams: []gpu.Stream{patchStream}, Depth: gpu.DepthWrite, Cull: gpu.CullBack,
		})
	}
	return p
}

// batchOf numbers the draws. There are two for each slab of tiles, and the first has the subdivided patches, which are nearest.
func batchOf(p *lod.Patch) int { return 2*int(p.Tile>>32) + int(min(max(p.Level+1, 0), 1)) }

// Record makes one draw for each batch, with the nearest patches first. pages is the virtual texture's set.
func (d *Drawer) Record(r *feature.Recorder, p *Pipelines, draws *Draws, pages *gpu.Set) error {
	patches := draws.Patches
	instances, buffer, err := d.instances.Next(d.cache.ctx, len(patches))
	if err != nil {
		return err
	}
	d.starts = d.starts[:0]
	for i := range patches {
		batch := batchOf(&patches[i])
		for len(d.starts) <= batch {
			d.starts = append(d.starts, 0)
		}
		d.starts[batch]++
	}

	r.Bind(p[0])
	r.BindSet(2, pages)
	r.BindVertices(0, buffer, 0)
	r.BindIndices(d.grid, 0)
	first := 0
	firstIndex, indices := gridOf(draws.Quads)
	for batch, count := range d.starts {
		d.starts[batch] = first
		if count > 0 {
			r.Commands.Bind(p[1-batch%2])
			r.BindSet(1, d.cache.Set(batch/2))
			r.DrawIndexed(indices, count, firstIndex, 0, first)
			first += count
		}
	}
	for i := range patches {
		next := &d.starts[batchOf(&patches[i])]
		instances[*next] = instanceOf(&patches[i], int32(draws.Quads), draws.morph)
		d.recordSkirts(r, p, draws, &patches[i], *next)
		*next++
	}
	return nil
}

func instanceOf(p *lod.Patch, quads int32, morph bool) patchInstance {
	side := quads << (p.Level - lod.FinestLevel)
	tileLevel := p.Level + int32(p.Subdivision)
	tileSide := int32(assets.TileQuads) << (tileLevel - lod.FinestLevel)
	in := patchInstance{corner: [2]int32{p.X * side, p.Z * side}, level: p.Level, firstWord: int32(uint32(p.Tile)), coarse: quads<<8 | int32(p.Coarse)}
	in.coarse |= max(-tileLevel, 0) << 4
	in.tileCorner = [2]int32{in.corner[0] &^ (tileSide - 1), in.corner[1] &^ (tileSide - 1)}
	for i, edge := range p.Edges {
		in.steps |= int32(edge.Step) << (8 * i)
		if morph {
			in.edgeMorph[i], in.morph = edge.Morph, p.Morph
		}
	}
	return in
}
