package shaders

// Layout of the virtual texture.
const (
	// AtlasSide is the side of a layer of the page cache, in texels. It is a power of two so that dividing by it is
	// exact, and a page looks the same in every slot.
	AtlasSide = 2048
	// AtlasPages is how many pages lie along that side.
	AtlasPages = 15
	// TableSide is the side of each level's window of page-table entries. A 4K view wants pages up to 42 away.
	TableSide = 128
	// FeedbackStride is the side of the square of pixels of which one is asked for its page in each frame.
	FeedbackStride = 4
	// FeedbackPages is the most distinct pages that one frame can report.
	FeedbackPages = 8190
	// FeedbackGroup is the side of a feedback workgroup, in such squares.
	FeedbackGroup = 8
)

// Values of the specialization constant that says what the passes show.
const (
	ViewLit = iota
	ViewAlbedo
	ViewClay
	ViewLOD
	ViewCells
	ViewMips
	ViewPages
	ViewSharp
	ViewWire
	ViewNav
)

// What the main pass notes about a pixel: see pixel.glsl.
const (
	VerdictSky = iota
	VerdictSharp
	VerdictBlurred
	VerdictMissing

	// NoteObject is added to the ideal mip in the note of an object's pixel.
	NoteObject = 128
	// NoteProxy is added to the level in the note of a proxy's pixel.
	NoteProxy = 192
)

// Choosing objects on the GPU.
const (
	// CullGroup is the threads in a workgroup.
	CullGroup = 64
	// MaxInstances is the most objects that one frame can draw.
	MaxInstances = 1 << 16
	// LevelFade is how many frames one mesh level takes to fade into the next.
	LevelFade = 8
)

// What fills a rectangle of the HUD.
const (
	HUDSolid = iota
	HUDGlyph
	HUDRing
	HUDPage
)
