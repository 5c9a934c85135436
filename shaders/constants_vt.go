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
