// Package field holds the numbers that the sample world is made of: hashes, noise and grids.
//
// A generated world asks for noise hundreds of millions of times. The obvious answer, summing octaves of gradient
// noise at every point, costs a few hundred nanoseconds a call, which is several times the whole budget of a texel.
// So octaves are summed once, into a [Table] that tiles or a [Grid] that covers the map, and points interpolate those.
// Randomness is a pure function of a seed and a position, never a shared stream, so order does not matter.
package field
