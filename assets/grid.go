package assets

import (
	"fmt"
	"math"
	"math/bits"
)

const tables = 4

// String returns "tile", "page", "cell", "proxy", "zone", "mesh", "mip" or "overhang".
func (t Table) String() string {
	if t > ReachTable {
		return fmt.Sprintf("table %d", uint8(t))
	}
	return [...]string{"tile", "page", "cell", "proxy", "zone", "mesh", "mip", "overhang"}[t]
}

// String names the block as in "tile 2/5/7": level, x, z. Cells have no level.
func (a Address) String() string {
	if a.Table == Cells {
		return fmt.Sprintf("cell %d,%d", a.X, a.Z)
	}
	return fmt.Sprintf("%v %d/%d/%d", a.Table, a.Level, a.X, a.Z)
}

// Size returns the world's span along x and z, in metres.
func (in *Info) Size() [2]float64 {
	return [2]float64{float64(in.Samples[0]-1) * in.Spacing[0], float64(in.Samples[1]-1) * in.Spacing[1]}
}

// Levels returns how many levels a table has.
func (in *Info) Levels(t Table) int {
	if t == Cells {
		return 1
	}
	if t == Pages {
		const least = PageTexels >> PageTailLevels
		return 1 + bits.Len(uint(ceilDiv(max(in.Texels[0], in.Texels[1], 1), least)-1))
	}
	for level := 0; ; level++ {
		if nx, nz := in.Grid(t, level); nx <= 1 && nz <= 1 {
			return level + 1
		}
	}
}

// Grid returns how many blocks a level has along x and z. The last of a row may reach beyond the world.
func (in *Info) Grid(t Table, level int) (nx, nz int) {
	switch {
	case t == Tiles && level < 0 && level >= -in.FineLevels:
		return ceilDiv((in.Samples[0]-1)<<-level, TileQuads), ceilDiv((in.Samples[1]-1)<<-level, TileQuads)
	case level < 0 || level > maxLevel:
	case t == Tiles:
		return ceilDiv(in.Samples[0]-1, TileQuads<<level), ceilDiv(in.Samples[1]-1, TileQuads<<level)
	case t == Pages:
		return ceilDiv(in.Texels[0], PageTexels<<level), ceilDiv(in.Texels[1], PageTexels<<level)
	case t == Cells && level == 0:
		size := in.Size()
		return int(math.Ceil(size[0] / in.CellSize)), int(math.Ceil(size[1] / in.CellSize))
	case t == Proxies:
		nx, nz = in.Grid(Cells, 0)
		return ceilDiv(nx, 1<<level), ceilDiv(nz, 1<<level)
	}
	return 0, 0
}

// Metres returns the height that a whole number of steps stands for.
func (in *Info) Metres(steps int32) float32 {
	// The inner conversion forbids a fused multiply-add, so that every processor decodes the same bits.
	return float32(in.HeightBase + float64(in.HeightStep*float64(steps)))
}

// GPUBytes returns the size of everything baked, in the form in which the GPU holds it.
func (in *Info) GPUBytes() int64 {
	total := in.blocks(Tiles)*TileSamples*TileSamples*4 + in.blocks(Pages)*PageBytes + in.Objects*objectBytes
	total += int64(in.ImpostorCount) * ImpostorBytes
	total += in.ModelList.Pages.Bytes + in.FineTiles*int64(FineTileGPUBytes)
	for _, t := range in.Textures {
		total += t.GPUBytes()
	}
	return total
}

// blocks counts the places on all levels of a table.
func (in *Info) blocks(t Table) (n int64) {
	for level := range in.Levels(t) {
		nx, nz := in.Grid(t, level)
		n += int64(nx) * int64(nz)
	}
	return n
}

func (in *Info) contains(a Address) bool {
	nx, nz := in.Grid(a.Table, a.Level)
	return a.X >= 0 && a.X < nx && a.Z >= 0 && a.Z < nz && a.Level < in.Levels(a.Table)
}

// indexGrid is Grid for the pages of the index.
func (in *Info) indexGrid(t Table, level int) (nx, nz int) {
	nx, nz = in.Grid(t, level)
	return ceilDiv(nx, IndexSide), ceilDiv(nz, IndexSide)
}

// locate returns the index page that holds a block's entry, and the entry's place on it.
func (a Address) locate() (page Address, slot int) {
	return Address{a.Table, a.Level, a.X / IndexSide, a.Z / IndexSide}, a.Z%IndexSide*IndexSide + a.X%IndexSide
}

// sparse reports whether places on a table's grid may be without a block.
func (t Table) sparse() bool { return t == Cells || t == Proxies }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
