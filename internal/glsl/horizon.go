package glsl

const (
	// HorizonGroup is the side of a workgroup that builds the horizon map. Its windows move by whole groups.
	HorizonGroup = 8
	// BackdropQuads is the side of a patch of the land beyond the world's edge.
	BackdropQuads = 8
	// ShoreTexels is how finely each of the world's four edges is divided into land and sea.
	ShoreTexels = 64
)
