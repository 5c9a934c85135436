// Package far makes what is seen beyond the loaded cells: a cheap likeness of each model, and the proxies that place them.
//
// The obvious answer is to go on simplifying. It fails for a tree, whose shape is in the holes of its texture, and for a
// house, which is a heap of loose panels that each resist their last collapse. And a million trees are too many at any
// number of triangles.
//
// So a model is drawn on the CPU (raster.go) and replaced by what looks the same. A plant becomes a card with four
// pictures of itself (impostor.go), which hold normals rather than light, so that it is lit like the mesh. Anything else
// is wrapped in a convex hull or two (hull.go), which is closed and therefore simplifies well, and each remaining triangle
// takes the mean colour of what it hides (solid.go). If that outline is a poor match, it gets a card too (dress.go).
//
// The proxies form a quadtree over the cells (tree.go). Buildings stay themselves until they are under a pixel. Plants
// are merged in a grid, where one of them takes on the area of all (bin.go) and is drawn wider; dropping all but one
// instead would thin the woods out at every level.
package far
