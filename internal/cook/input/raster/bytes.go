package raster

import (
	"fmt"
	"image"
)

// holdsPlainBytes reports whether the samples are the very bytes that Colours gives, as those of nearly every photograph and mask are.
func (r *Raster) holdsPlainBytes() bool {
	return r.Type == U8 && r.white() == 255 && !r.Planar && r.Palette == nil && !r.Inverted && len(r.Nodata) == 0
}

// copyColours is Colours for such a raster, without its Mask. Every cook reads all of a picture to hash it, and this is several times as quick.
func (r *Raster) copyColours(dst [][4]uint8, rect image.Rectangle) error {
	var red, green, blue int
	if r.RGB != nil {
		red, green, blue = r.RGB[0], r.RGB[1], r.RGB[2]
	}
	raw := make([]byte, rect.Dx()*r.Bands)
	for y := rect.Min.Y; y < rect.Max.Y; y++ {
		row := y
		if r.bottomUp {
			row = r.Size.Y - 1 - y
		}
		if n, err := r.Data.ReadAt(raw, (int64(row)*int64(r.Size.X)+int64(rect.Min.X))*int64(r.Bands)); n < len(raw) {
			return fmt.Errorf("%s: reading row %d: %w", r.Name, row, err)
		}
		out := dst[(y-rect.Min.Y)*rect.Dx():][:rect.Dx()]
		for x := range out {
			pixel := raw[x*r.Bands:]
			out[x][0], out[x][1], out[x][2], out[x][3] = pixel[red], pixel[green], pixel[blue], 255
			if r.Alpha > 0 {
				out[x][3] = pixel[r.Alpha]
			}
		}
	}
	return nil
}
