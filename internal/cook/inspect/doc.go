// Package inspect looks inside a world file: a summary, one cell, a map, and a check of every block.
//
// The obvious way to see whether a cook went well is to fly through it. That needs a GPU, and shows a thousandth of
// the world. These functions read the file with the engine's own decoders, a block at a time, so what passes here is
// what the engine will accept. Only the objects' ids are held all at once, to find two that are the same.
package inspect
