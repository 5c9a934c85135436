// Package scene holds the cells that are live, and the life in them: the player, their changes, villagers and roamers.
//
// A world has millions of objects and a frame needs some thousands, so they are cut into square cells that load within
// one radius and unload beyond a larger one. The obvious way to take in a cell, all at once when it arrives, costs a
// frame as many milliseconds as there are cells arriving, and after a teleport that is all of them. The obvious way to
// store it, a slice of its own, hands the garbage collector a cell's worth of work each time the camera crosses a border.
//
// Here a cell is a list of equal chunks from a pool. Filling one chunk is one step of integration and returning a few
// is one step of unloading, so the streamer can stop between any two. A cell shows only when it is whole.
//
// Once things happen in cells, unloading one must not undo them. The obvious answer is to keep every cell that has been
// touched, and then memory grows with the game. Three rules keep it from that:
//
//   - A change is a delta over the read-only file, and belongs to one cell. It is read and applied by the worker that
//     decodes the cell, and handed to the save when the cell goes (delta.go, keep.go).
//   - Only a live cell changes. An edit elsewhere loads its cell first, and answers [ErrLoading] meanwhile. So there is
//     never a second copy to reconcile (edit.go).
//   - What moves belongs to the cell that it stands in, and is handed over at the border (roamer.go).
//
// Heights and the shapes of models are kept in RAM only while something looks at them (shelf.go), and navigation meshes
// only while something walks (site.go). A flight pays for none of it.
//
// The package needs no GPU. What is drawn of the objects, and which meshes and textures that takes, is the renderer's
// business.
package scene
