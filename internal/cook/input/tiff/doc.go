// Package tiff reads TIFF, BigTIFF and GeoTIFF, a strip or a tile at a time.
//
// The obvious answer is golang.org/x/image/tiff, which reads photographs: no signed or float samples, no BigTIFF, and
// only whole images. Elevation models are all three, and too large to hold.
//
// A TIFF is a directory of numbered tags, two of which list where the compressed blocks of pixels lie. [Read] checks
// every block against the size of the file first, then expands them on all cores into plain rows. On the way it undoes
// the predictor, which stores each sample as its difference from the one before. A reader that forgets it gets no
// error, only a flat plain of small numbers.
package tiff
