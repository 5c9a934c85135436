// Package scene holds the cells that are live: the objects round each streaming source.
//
// A world has millions of objects and a frame needs some thousands, so they are cut into square cells that load within
// one radius and unload beyond a larger one. The obvious way to take in a cell, all at once when it arrives, costs a
// frame as many milliseconds as there are cells arriving, and after a teleport that is all of them. The obvious way to
// store it, a slice of its own, hands the garbage collector a cell's worth of work each time the camera crosses a border.
//
// Here a cell is a list of equal chunks from a pool. Filling one chunk is one step of integration and returning a few
// is one step of unloading, so the streamer can stop between any two. A cell shows only when it is whole.
//
// The package needs no GPU. What is drawn of the objects, and which meshes and textures that takes, is the renderer's
// business.
package scene
