package assets

// Sizes that the file format fixes.
const (
	// MaxBlockBytes bounds a block, before and after compression.
	MaxBlockBytes = 1 << 20

	// TileQuads is the side of a height tile, in quads of its own level.
	TileQuads = 64
	// TileSamples is the side of a tile in samples: the shared edge, plus one beyond each edge for normals.
	TileSamples = TileQuads + 3
	// PatchQuads is the side of a patch, the smallest piece of a tile that is chosen and drawn.
	PatchQuads = 8
	// TilePatches is the side of a tile in patches.
	TilePatches = TileQuads / PatchQuads

	// PageTexels is the side of a virtual-texture page without its border.
	PageTexels = 128
	// PageBorder is the width of the copy of its neighbours that surrounds a page, so that filtering never leaves it.
	PageBorder = 4
	// PageSide is the side of a page as stored.
	PageSide = PageTexels + 2*PageBorder
	// PageColourBytes is the first part of a page: PageSide² texels of sRGB colour as BC1.
	PageColourBytes = (PageSide / 4) * (PageSide / 4) * 8
	// pageNormalBytes is the second part: the same ground at half the resolution as unsigned BC5,
	// holding x and z of the world-space normal as n/2 + 1/2.
	pageNormalBytes = (PageSide / 8) * (PageSide / 8) * 16
	// PageBytes is the size of the two together, which is what a page takes in the cache. See page.go for what follows.
	PageBytes = PageColourBytes + pageNormalBytes

	// PageTailLevels is how many levels follow the first that is a single page, so that the distance does not shimmer.
	// The world takes up the north-west 64, 32 ... 4 texels of these at most. One of 64 texels or less has fewer.
	PageTailLevels = 5

	// IndexSide is the side of an index page, in entries.
	IndexSide = 32

	// TailSide is the side of the largest mip that is always resident.
	TailSide = 32
	// TailsPerBlock is how many textures share one block of tails.
	TailsPerBlock = 256
	// MaxTextureSide bounds the mips of an object texture. Its finer levels are paged: see PagedSize.
	MaxTextureSide = 1024
)

// A Block locates one independently compressed piece of the file. The zero Block means that there is none.
type Block struct {
	Offset int64
	Stored uint32 // bytes in the file; equal to Size when the block is not compressed
	Size   uint32 // bytes once unpacked
	CRC    uint32 // CRC32C of the stored bytes

	Migration Migration // for Unpack; if there is one, Size is the size after it
}

// A Table is a family of blocks laid out on a grid, with one grid for each level.
type Table uint8

// The tables of a world. Level 0 is the finest, but for the fine levels of Tiles; the last level of all but Cells is a single block.
const (
	Tiles Table = iota
	Pages
	Cells   // level 0 only
	Proxies // a block of level L shows 2^L by 2^L cells from afar
)

// An Address names one block of a table, or one page of its index.
type Address struct {
	Table Table
	Level int
	X, Z  int
}

// An Entry is what the index knows about a block before it is read. A proxy's has heights but no Block if the objects
// beneath it are too small to show, and is zero if there are none.
type Entry struct {
	Block
	Low, High float32 // metres; the heights that a tile's ground or the objects of a cell or proxy span
}

// An IndexPage holds the entries of IndexSide² neighbouring blocks, row by row.
type IndexPage [IndexSide * IndexSide]Entry

// A Patch describes PatchQuads² quads of one level.
type Patch struct {
	// Error is the root mean square, in metres, of the height difference between the patch's triangles and the
	// bilinear surface through the finest samples. Each quad is split from its north-west to its south-east corner.
	Error float32
	// Finer is the Error of the next finer level over the same ground.
	Finer float32
	// Shortfall is the most that a finest sample stands above the triangles; on level 0, the middle of a quad.
	Shortfall float32
	// Low and High bound the finest samples under the patch, edges included.
	Low, High float32
	// The patch's own samples lie in a slab between two parallel planes. They rise by so much across it along x and z,
	// and pass its middle at the heights Under and Over.
	Rise        [2]float32
	Under, Over float32
}

// A Tile is a square of heights. Level L keeps every 2^L-th sample unchanged, so a point that two tiles share, on the
// same level or not, has bit for bit the same height in both. Samples beyond the world repeat its edge.
type Tile struct {
	Patches [TilePatches * TilePatches]Patch   // row by row
	Heights [TileSamples * TileSamples]float32 // metres, row by row, starting one sample outside the north-west corner
}

// A Vertex is a corner of triangles.
type Vertex struct {
	Position [3]float32 // metres
	Normal   [4]int8    // x, y, z over 127; the fourth is ambient light, 127 in the open and 0 fully occluded
	UV       [2]float32
	// Tangent is the way in which a normal map's x points, over 127. The cross product of the normal and the tangent, times
	// the sign of the fourth, is the way in which its y points. With a zero tangent, both follow from how UV changes.
	Tangent [4]int8
	Colour  [4]uint8 // sRGB and opacity, if the material has VertexColours
}

// A Model is what objects show.
type Model struct {
	Name     string
	Min, Max [3]float32 // bounds in metres
	Geometry

	// A Writer and a World fill these in.
	Number    uint32
	Materials []ObjectMaterial // which its parts index: the world's, or its own if it is streamed

	// Importance multiplies the pixels of this model's objects when a zone is fitted to a budget. The Writer takes 0 for 1.
	Importance float32

	Kind  Kind
	Far   Far
	Card  Card  // if Far is FarImpostor
	Shape Shape // if Far is FarSolid

	// A batch merges the small one-off props of a cell into one draw. Its object lies in that cell beside theirs,
	// and either it or they are drawn. It is not an object in any other respect.
	IsBatch bool
	Batched bool // a batch holds this model's only object

	// Format 1 stored a mesh that was too large for one block as pieces, and a copy of such a world keeps them.
	// The first has the model's name, and its objects.
	PieceOf uint32     // for a later piece, 1 + the index of the first; else 0
	Origin  [2]float32 // x and z of a piece's origin in the whole model, in metres
	Whole   *Whole     // for the first of several pieces; LinkPieces works it out
}

// An Area is a part of the world in which the camera may go anywhere, not only along the roads.
type Area struct {
	Name      string
	Low, High [2]float64 // x and z of its north-west and south-east corners, metres
	Bands     int        // bands of height above the ground, from 1 to MaxBands
}

// Info is the part of a world that is read when it is opened.
type Info struct {
	Samples   [2]int     // height samples along x and z
	Spacing   [2]float64 // metres between them
	Heights   [2]float64 // lowest and highest, metres
	Voids     int64      // samples that the source lacked
	Water     *float64   // the level in metres to which lower ground was raised, and painted as water; nil for none
	Curved    bool       // it is drawn with the earth's curve, unless a setting says otherwise
	Sun       *Sun       // nil for DefaultSun
	Texels    [2]int     // level 0 of the virtual texture, which covers the world's span exactly
	CellSize  float64    // metres
	Objects   int64
	Buildings int64                 // that were made from map data
	Places    map[string][2]float64 // name to x, z
	Road      [][3]float64          // the middle of a closed road's surface, at most 10 m between points; may be empty
	Routes    [][][2]float64        // x and z along the middle of other roads, each of two points or more
	Areas     []Area
	Textures  []Texture
	Tails     []Block // block i holds the tails of the textures from i*TailsPerBlock on

	Location *Location // nil unless the world was cooked with map data or a bbox
	Map      MapData   // empty without a Location

	GroundMaterials []GroundMaterial // the world's own, whose pictures are among the textures

	// A Writer is given all models and materials. A World has here only the resident models, which come first, and their materials
	// with an example of every other variant. World.ReadModel returns any model.
	Models    []Model
	Materials []ObjectMaterial
	ModelList ModelList

	ID    string        // what the manifest calls the world, so that saves know it after any edit; may be empty
	Named []NamedObject // by rising ID; empty in the worlds of the first release

	// A World has Overhangs only if it is of format 1. Otherwise they are streamed, as the index of ReachTable.
	Overhangs []Overhang

	Zones Zones

	ImpostorCount int
	Impostors     []Block // block i holds the sheets from i*ImpostorsPerBlock on

	// FineLevels is how many sparse levels of tiles lie below level 0, and FineTiles how many tiles they have: see MaxFineLevels.
	FineLevels int
	FineTiles  int64

	// Every height is HeightBase plus a whole number of HeightStep, in metres: see Metres.
	HeightBase, HeightStep float64
}
