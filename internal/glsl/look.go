package glsl

// The shadow map is Cascades strips, one below the other, each of this many texels. Under a low sun, a square of
// ground is twice as wide as it is high.
const (
	Cascades      = 3
	CascadeWidth  = 1024
	CascadeHeight = 512
	// CascadeDepth is how many of its texels a cascade is deep, along the sun's rays.
	CascadeDepth = 4096
)

// WaveSeconds is the time after which the water repeats its movement.
const WaveSeconds = 1024
