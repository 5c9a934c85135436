// Package raster holds a grid of samples of any size, and says where on Earth it lies.
//
// The cooker asks for small rectangles in any order, from all cores. The obvious answer is to decode the file into a
// slice, which fails at the size where streaming gets interesting: 32769² floats are 4 GiB. Decoding on demand fails
// too, because a PNG or an ASCII grid can only be read from its start.
//
// So every format is brought into the one form that is trivial to read at random: plain rows of samples. A RAW file is
// that already, and is read where it lies. Any other is decoded once, front to back, into a [Scratch], which is memory
// while little is asked of it and a nameless file after that.
package raster
