package glsl

// Choosing objects on the GPU.
const (
	// CullGroup is the threads in a workgroup.
	CullGroup = 64
	// MaxPageReports is the most pages of clusters that a frame's feedback names.
	MaxPageReports = 1 << 13
	// A frame has a list for each step of a traversal and one to spare, and then the list of the clusters that it draws.
	CutList = MaxClusterDepth + 1
	Lists   = CutList + 1
	// MaxClusterDepth is cluster.MaxDepth.
	MaxClusterDepth = 48
	// EntriesPerGroup is how many times longer that list is than those of the steps.
	EntriesPerGroup = 4
	// ModelOneSided says that no material of a model shows from behind.
	ModelOneSided = 1
	// ModelPlant says that a model is a tree or a bush.
	ModelPlant = 2
	// BoxIndices is how many indices the triangles of a box have.
	BoxIndices = 36
	// PyramidPixels is the side of a texel of the depth pyramid's finest level.
	PyramidPixels = 4
	// PyramidGroup is the side of a workgroup that builds the pyramid.
	PyramidGroup = 8
	// SharpPixels is the largest error of a stand-in on screen that counts as sharp: one level above the default of a pixel.
	SharpPixels = 2
	// LevelFade is how many frames one mesh level takes to fade into the next.
	LevelFade = 8
)
