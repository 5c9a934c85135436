// Package far makes what is drawn beyond the loaded cells: a cheap stand-in for each model, and the proxies that place them.
//
// Further simplification is not enough at that distance. A tree's shape is in the holes of its texture, a house consists of
// loose panels that cannot be collapsed, and a million trees are too many at any number of triangles.
//
// So each model is rendered on the CPU (raster.go) and replaced by something that looks the same. A plant becomes an
// impostor: a card that faces the viewer, with four views of the plant (impostor.go). The views hold normals rather than
// light, so that the card is lit like the mesh. Any other model is enclosed in one or two convex hulls (hull.go), which are
// closed and therefore simplify well, and each remaining triangle takes the mean colour of what it covers (solid.go). If
// the hulls match the model's outline poorly, it becomes an impostor too (choose.go).
//
// The proxies form a quadtree over the cells (tree.go). A building keeps its own stand-in until it is smaller than a pixel.
// Plants are merged in a grid of bins, each of which keeps one plant, the area of all, and how evenly they stand (bin.go).
// The renderer makes a grove of that, which covers as much as they do.
package far
