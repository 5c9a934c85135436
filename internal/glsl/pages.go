package glsl

// Layout of the virtual texture.
const (
	// AtlasSide is the side of a layer of the page cache, in texels. It is a power of two so that dividing by it is
	// exact, and a page looks the same in every slot.
	AtlasSide = 2048
	// AtlasPages is how many pages lie along that side.
	AtlasPages = 15
	// TableSide is the side of each level's window of page-table entries. A 4K view wants pages up to 42 away.
	TableSide = 128
	// TableGroup is how many changed page-table entries a workgroup writes.
	TableGroup = 64
	// TagBits of a page's x, and of its z, tell it from the pages that are whole windows away and share its entry.
	TagBits = 7
	// FadeSteps is in how many steps a new page takes over from its parent.
	FadeSteps = 4
	// FeedbackStride is the side of the square of pixels of which one is sampled in each frame.
	FeedbackStride = 4
	// FeedbackPages is the most distinct pages that one frame can report.
	FeedbackPages = 8190
	// FeedbackGroup is the side of a feedback workgroup, in such squares.
	FeedbackGroup = 8
	// SampleAll stands for every pixel of such a square.
	SampleAll = -1
	// SampleNone stands for none of its pixels.
	SampleNone = -2
)

// Composing pages.
const (
	// ComposeJobs is the most pages that one dispatch makes.
	ComposeJobs = 256
	// ComposeDecals is the most decals that they have between them.
	ComposeDecals = 4096
	// ComposeHeights is the most height samples.
	ComposeHeights = 1 << 15
	// ComposeSplats is the most uses of the world's own materials.
	ComposeSplats = 512
	// GroundUnits are in a metre, where places on the ground are whole numbers.
	GroundUnits = 8192
	// ReliefUnits are in a metre, for the relief that each pixel works out. It has larger shapes.
	ReliefUnits = 1024

	// GroundMaterials is how many a mask can name. Those of the decals' surfaces follow them.
	GroundMaterials = 8
	// Materials counts both.
	Materials = GroundMaterials + 5
	// MaterialScatters is the most families of small things that lie on one material.
	MaterialScatters = 4

	// ShufflePeriod is after how many repeats of a ground material's pictures the choice of their shifted copies starts again.
	ShufflePeriod = 512
	// ShuffleCopies is how many such copies there are.
	ShuffleCopies = 6
	// Each is shifted against the one before by these shares of the pictures.
	ShuffleEast  = 0.7549
	ShuffleSouth = 0.5698

	// DecalSquare marks a decal whose ends are not round.
	DecalSquare = 1 << 29
	// DecalJoined marks one that continues the decal before it.
	DecalJoined = 1 << 30
)
