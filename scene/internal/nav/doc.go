// Package nav finds ways over ground that is only partly there.
//
// The obvious answer is one navigation mesh for the world, made when it is cooked. It grows with the world, and is
// wrong as soon as a tree is felled. A mesh for each cell cures both, but meshes that point to their neighbours'
// polygons must be stitched and unpicked whenever one of them comes, goes or changes.
//
// Here no mesh points to another. [Build] marks where an agent cannot stand on a fine grid that is the same for all
// cells, and covers the rest with rectangles, none of which leaves its block of 32 by 32 squares. Two rectangles are
// joined if they share part of a side, which a [Search] sees from their whole-number corners as it goes. So a cell is
// joined to its neighbours by being there, and can be replaced without touching them.
//
// The search is A* (Hart, Nilsson and Raphael, 1968) from side to side, in slices of as many steps as the caller can
// spare. The corridor that it finds is pulled taut with the funnel algorithm (Lee and Preparata, 1984).
package nav
