// Package place stands objects on the ground: those that a manifest lists, and those that its rules scatter.
//
// Saved games refer to objects by id, so an id must survive a re-cook. The obvious answer is to number the objects, and
// to scatter them from one stream of random numbers. Then adding a single tree renames every object after it, and
// moves the whole forest.
//
// Here nothing depends on what else is in the world. A listed object's id is a hash of its own description. A rule lays
// a lattice over the world with one candidate in each square, whose position, model and id are a hash of the rule and
// the square. So any cell can be filled alone, and a new road only removes the trees that stood in its way.
package place
