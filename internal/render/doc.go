// Package render decides what of the terrain and the objects a frame shows, keeps that on the GPU, and draws it.
//
// A renderer that loads what it is asked to draw stalls, and one that draws only what is loaded never learns what it
// lacks. So each frame has three steps. Select picks the best picture that what is resident allows, and on the way
// notes what it would rather have had. Demand turns those notes, and a guess at the next seconds, into requests that
// fit the budget. Draw records what was selected, and notes for every pixel whether it had its detail.
//
// The main loop never looks at single objects, so its time does not follow their number. It chooses cells and proxies.
// The GPU culls their objects, picks levels, writes the draws, and reports how large each model was on screen.
//
// Residency:
//
//	slabs.go      sharing the slabs out between the pools
//	shelf.go      ranges of slab-sized buffers, replaced oldest first
//	tiles.go      height tiles, on a shelf
//	cells.go      the objects of live cells, on a shelf
//	proxies.go    stand-ins for distant cells, on a shelf
//	meshes.go     models, on a shelf
//	sheets.go     what never leaves: the 32×32 copy of every texture, and the impostors
//	textures.go   which mips each texture should hold
//	layers.go     moving a texture between size classes
//	mips.go       uploading one mip
//
// Choosing:
//
//	terrain.go    patches
//	far.go        cells or proxies, by package hlod
//	cull.go       objects, on the GPU
//	demand.go     meshes and mips
//
// Baked zones:
//
//	zones.go      which one the camera is in, and their lists
//	prefetch.go   reading what the next ones need
//	sighting.go   the picture that the bake reads
//
// The passes are terrain.go, objects.go, proxies.go, sky.go, missing.go and marks.go, and at high quality
// shadows.go and finish.go. draw.go puts them in order, and clay.go does so for bare terrain.
package render
