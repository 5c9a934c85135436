// Package ground turns rasters into one field of heights without holes.
//
// Surveys have voids, marked with a number such as -32768. Taken as a height, the marker is a pit 33 km deep; replaced
// by a constant, it is a pit with a flat floor. The smoothest patch is the one where each sample is the mean of its
// neighbours, but averaging until that holds takes as many passes as the void has samples, over a map that does not
// fit in memory.
//
// [Fill] works from coarse to fine instead. It halves the map until the voids have closed, and on the way back each
// level starts from the one above, so a few passes suffice. A pass moves information by one sample, so a block with a
// margin as wide as the passes are many gets the very numbers that the whole map would: blocks are filled on their own,
// in parallel, without seams. This is the pull-push of Gortler and others (The Lumigraph, 1996), with relaxation added.
package ground
