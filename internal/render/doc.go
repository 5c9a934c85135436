// Package render decides what of the terrain and the objects a frame shows, keeps that on the GPU, and draws it.
//
// A renderer that loads what it is asked to draw stalls, and one that draws only what is loaded never learns what it
// lacks. So each frame has three steps. Select picks the best picture that what is resident allows, and on the way
// notes what it would rather have had. Demand turns those notes, and a guess at the next seconds, into requests that
// fit the budget. Draw records what was selected, and notes for every pixel whether it had its detail.
//
// Residency:
//
//	shelf.go      ranges of slab-sized buffers, replaced oldest first
//	tiles.go      height tiles, on a shelf
//	meshes.go     models, on a shelf
//	tails.go      the 32×32 copy of every texture
//	textures.go   which mips each texture should hold
//	layers.go     moving a texture between size classes
//	mips.go       uploading one mip
//
// The passes are terrain.go, objects.go, missing.go and sky.go.
package render
