package glsl

// Choosing objects on the GPU.
const (
	// CullGroup is the threads in a workgroup.
	CullGroup = 64
	// MaxInstances is the most objects that one frame can draw.
	MaxInstances = 1 << 16
	// LevelFade is how many frames one mesh level takes to fade into the next.
	LevelFade = 8
)
