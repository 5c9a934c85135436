package source

import "image"

// A ShapedGround is a Ground that roads or pads have shaped. Its Heights are samples of the shaped ground, and it has more
// between them. A sample of level -n lies at 1/2^n of its column and row in the heightmap.
//
// If it is a Dependent, what it adds for a rectangle also covers the fine heights between the samples in that.
type ShapedGround interface {
	Ground
	// FineLevels is as in assets.Info, and may be 0.
	FineLevels() int
	// MayBeShaped returns false only if the natural ground is left as it is among a rectangle of a level's samples. It is quick.
	MayBeShaped(level int, r image.Rectangle) bool
	// FineHeights reads a rectangle of the heightmap's samples, which lies within the map, and returns the ground among them.
	FineHeights(within image.Rectangle) (FineHeights, error)
}

// FineHeights fills heights, row by row, with a rectangle of a level's samples, in metres and never under water. A sample that two
// levels share has the same height on both. shaped gets how far each is the work of roads and pads, from 0 to 1.
type FineHeights func(heights, shaped []float32, level int, r image.Rectangle)
