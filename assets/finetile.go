package assets

import (
	"errors"
	"math"
	"slices"
	"unsafe"
)

// Where a road or a pad shapes the ground, the Tiles table goes on below level 0, down to level -FineLevels. Each of those fine
// levels halves the quads again, and has only the tiles under which the ground differs from the bilinear surface through level 0.
// So the ground at a point is that of the finest level if a tile is there, and otherwise that of level 0.
const (
	// MaxFineLevels leaves the finest tile one whole quad of level 0.
	MaxFineLevels = 6
	// FineHeightStep bounds the HeightStep of a world with fine levels, in metres.
	FineHeightStep = 1.0 / 256
	// FineTolerance is how far, in metres, a fine tile's sample may be from the surface of level 0 and still stand for it.
	// That holds for every sample under which a finer tile is left out.
	FineTolerance = 2 * FineHeightStep

	// SlopeSide is the side of a tile's SlopeChanges.
	SlopeSide = TileQuads + 1
	// MaxSlopeChange is the change of slope, in metres to the metre, for which 127 stands.
	MaxSlopeChange = 2

	slopeBytes = int(unsafe.Sizeof(SlopeChanges{}))
	// FineTileGPUBytes is what a fine tile takes on the GPU: its heights, and then its SlopeChanges.
	FineTileGPUBytes = 4*tileHeights + slopeBytes
)

// SlopeChanges say how the ground's rise along x and z differs, at each vertex of a fine tile, from the one that the normals of
// the pages give. Those are too coarse to show a road's bed or its cuts. The last element only fills a word.
type SlopeChanges [SlopeSide*SlopeSide + 1][2]int8

func (s *SlopeChanges) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(s)), slopeBytes) }

// A FineTile is a tile of a level below 0, with all that drawing it needs.
type FineTile struct {
	Tile
	Slopes SlopeChanges
}

// GPUBytes returns the tile's heights and slopes, which lie together.
func (t *FineTile) GPUBytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&t.Heights)), FineTileGPUBytes)
}

// DecodeFineTile is DecodeTile for a block of a level below 0. DecodeTile reads the heights of such a block alone.
func (w *World) DecodeFineTile(dst *FineTile, raw []byte) error {
	if len(raw) < tileHeaderBytes || len(raw) != filteredBytes(raw)+tilePatchBytes+slopeBytes {
		return errLength
	}
	copy(dst.Slopes.bytes(), raw[len(raw)-slopeBytes:])
	return w.DecodeTile(&dst.Tile, raw)
}

// FineSpacing returns the metres between the samples of the finest level.
func (in *Info) FineSpacing() [2]float64 {
	return [2]float64{math.Ldexp(in.Spacing[0], -in.FineLevels), math.Ldexp(in.Spacing[1], -in.FineLevels)}
}

// TileAt returns the place on a level's grid that holds a point, or the nearest, and the point in that tile's quads.
func (in *Info) TileAt(level int, x, z float64) (a Address, quadX, quadZ float64) {
	perSample := math.Float64frombits(uint64(1023-level) << 52) // quads of the level
	along := func(metres float64, axis int) (int, float64) {
		last := float64(in.Samples[axis]-1) * perSample
		quads := metres / in.Spacing[axis] * perSample
		if !(quads > 0) {
			return 0, 0
		}
		tile := int(quads) / TileQuads
		if quads >= last {
			quads, tile = last, int(math.Ceil(last)-1)/TileQuads
		}
		return tile, quads - float64(tile*TileQuads)
	}
	a.Table, a.Level = Tiles, level
	a.X, quadX = along(x, 0)
	a.Z, quadZ = along(z, 1)
	return a, quadX, quadZ
}

// FinestTileAt is TileAt for the tile that has the true ground at a point. Like Lookup, it waits for the drive.
func (w *World) FinestTileAt(x, z float64) (a Address, quadX, quadZ float64, err error) {
	if w.FineLevels > 0 {
		a, quadX, quadZ = w.TileAt(-w.FineLevels, x, z)
		if entry, err := w.Lookup(a); err != nil || entry.Size > 0 {
			return a, quadX, quadZ, err
		}
	}
	a, quadX, quadZ = w.TileAt(0, x, z)
	return a, quadX, quadZ, nil
}

// FinePages returns the pages that the index of the fine levels has, the finest level first.
func (w *World) FinePages() []Address { return w.finePages.pages }

// moveFineTiles writes the fine tiles, coarse levels first, and lists the pages of their index.
func (w *Writer) moveFineTiles(c *contents, out *output) {
	c.finePages, c.FineTiles = sparseDirectory{}, 0
	for page := range w.index {
		if page.Table == Tiles && page.Level < 0 {
			c.finePages.pages = append(c.finePages.pages, page)
		}
	}
	slices.SortFunc(c.finePages.pages, comparePages)
	for _, page := range slices.Backward(c.finePages.pages) {
		for x, z := range morton(IndexSide, IndexSide) {
			if b := &w.index[page][z*IndexSide+x].Block; b.Stored > 0 {
				c.FineTiles++
				out.move(b)
			}
		}
	}
}

func (w *Writer) addFineIndex(c *contents, out *output) {
	for _, page := range c.finePages.pages {
		c.finePages.blocks = append(c.finePages.blocks, out.addIndexPage(page, encodeIndex(Tiles, w.index[page])))
	}
}

// fineTag names a section that only a world with fine levels has.
const fineTag = "FINE"

func encodeFineLevels(c *contents, e *encoder) {
	e.count(c.FineLevels)
	e.u64(uint64(c.FineTiles))
	e.sparseDirectory(c.finePages)
}

func decodeFineLevels(c *contents, d *decoder) {
	c.FineLevels, c.FineTiles, c.finePages = int(d.u32()), int64(d.u64()), d.sparseDirectory(Tiles)
}

func (in *Info) checkFineLevels() error {
	if in.FineLevels < 0 || in.FineLevels > MaxFineLevels || in.FineLevels > 0 && in.HeightStep > FineHeightStep {
		return errors.New("its fine levels of terrain are not valid")
	}
	return nil
}

func (c *contents) checkFinePages(fileBytes int64) error {
	d := &c.finePages
	valid := c.FineTiles >= 0 && c.FineTiles <= int64(len(d.pages))*IndexSide*IndexSide
	for i, page := range d.pages {
		valid = valid && page.Level < 0 && c.contains(Address{Tiles, page.Level, page.X * IndexSide, page.Z * IndexSide}) &&
			(i == 0 || comparePages(d.pages[i-1], page) < 0) && d.blocks[i].within(fileBytes) && d.blocks[i].Size == indexBytes
	}
	if !valid {
		return errors.New("the index of its fine tiles is not valid")
	}
	return nil
}
