package raster

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
)

// Limits on one raster.
const (
	MaxSide  = assets.MaxTexels
	MaxBands = 64
)

// ErrColour is returned when heights are read from a picture in colour.
var ErrColour = errors.New("it is a picture in colour, not a heightmap")

// A Raster is rows of pixels, each of one or more samples.
type Raster struct {
	Name       string // for messages
	Discovered bool   // it was found in a folder or an archive, or by a pattern, and was not named by itself
	Size       image.Point
	Bands      int
	Type       Type
	Integral   bool // the samples are whole numbers, though their type is a float

	Data      io.ReaderAt
	BigEndian bool
	Planar    bool // Data holds each band whole, and not each pixel
	bottomUp  bool // the last row of Data is row 0

	RGB          []int      // the bands that hold red, green and blue, or nil
	Alpha        int        // the band that holds opacity, or 0
	Palette      [][4]uint8 // if not nil, band 0 indexes these sRGB colours with alpha
	White        float64    // the sample that is full brightness; 0 for Type.Full
	Inverted     bool       // as a picture, 0 is white
	Linear       bool       // the samples measure light, and are not sRGB
	HeightsInRGB bool       // red, green and blue are the bytes of one height, from high to low
	Nodata       []float32  // samples that stand for "unknown"
	Mask         *Raster    // if not nil, it has the same size, and is 0 where a pixel is unknown

	// A height is Offset + Scale × sample, in units of HeightUnit metres. HeightUnit is 0 where the file does not say.
	Scale, Offset, HeightUnit float64
	Depths                    bool   // those numbers are depths, so a height is their negative
	UnknownUnit               string // the name of a unit that the file gives, and that UnitNamed does not know

	Geo *Geo // nil if the file does not say where it lies

	digests Digests[[4]uint8]
}

// New returns a raster without data, or an error if its shape is beyond the limits.
func New(w, h int64, bands int, t Type) (*Raster, error) {
	if w < 1 || h < 1 || w > MaxSide || h > MaxSide {
		return nil, fmt.Errorf("it claims %dx%d pixels: each side must be from 1 to %d", w, h, MaxSide)
	}
	if bands < 1 || bands > MaxBands {
		return nil, fmt.Errorf("it claims %d bands: the limit is %d", bands, MaxBands)
	}
	return &Raster{Size: image.Pt(int(w), int(h)), Bands: bands, Type: t, Scale: 1}, nil
}

// Bytes returns the size of Data.
func (r *Raster) Bytes() int64 {
	return int64(r.Size.X) * int64(r.Size.Y) * int64(r.Bands*r.Type.Bytes())
}

// Bounds returns the rectangle of all pixels.
func (r *Raster) Bounds() image.Rectangle { return image.Rectangle{Max: r.Size} }

// Rows calls visit with the stored samples of each row of rect, band by band: at least the first four, RGB and Alpha.
func (r *Raster) Rows(rect image.Rectangle, visit func(y int, bands [][]float32) error) error {
	size, w := r.Type.Bytes(), rect.Dx()
	stride := size * r.Bands
	if r.Planar {
		stride = size
	}
	raw := make([]byte, w*stride)
	bands := make([][]float32, min(r.Bands, 1+slices.Max(append([]int{3, r.Alpha}, r.RGB...))))
	for b := range bands {
		bands[b] = make([]float32, w)
	}
	for y := rect.Min.Y; y < rect.Max.Y; y++ {
		row := y
		if r.bottomUp {
			row = r.Size.Y - 1 - y
		}
		for b, dst := range bands {
			if b > 0 && !r.Planar {
				r.Type.Decode(dst, raw[b*size:], stride)
				continue
			}
			first := int64(b*r.Size.Y+row)*int64(r.Size.X) + int64(rect.Min.X)
			if n, err := r.Data.ReadAt(raw, first*int64(stride)); n < len(raw) {
				return fmt.Errorf("%s: reading row %d: %w", r.Name, row, err)
			}
			if r.BigEndian {
				r.Type.Swap(raw)
			}
			r.Type.Decode(dst, raw, stride)
		}
		if err := visit(y-rect.Min.Y, bands); err != nil {
			return err
		}
	}
	return nil
}

// Values fills dst, row by row, with Offset + Scale × the grey of the pixels in rect, and with NaN for voids.
func (r *Raster) Values(dst []float32, rect image.Rectangle) error {
	void := float32(math.NaN())
	err := r.Rows(rect, func(y int, bands [][]float32) error {
		row := dst[y*rect.Dx():][:rect.Dx()]
		copy(row, bands[0])
		if r.HeightsInRGB {
			r.unpack(row, bands)
		}
		for _, marker := range r.Nodata {
			for x, v := range row {
				if v == marker {
					row[x] = void
				}
			}
		}
		if r.Type.Float() {
			for x, v := range row {
				if v < -1e30 || v > 1e30 { // the many spellings of FLT_MAX, and the infinities
					row[x] = void
				}
			}
		}
		if !r.HeightsInRGB && (r.Palette != nil || r.RGB != nil || r.Alpha > 0) {
			if err := r.grey(row, bands); err != nil {
				return fmt.Errorf("%s: %w; if heights are packed in its colours, set --height-encoding terrain-rgb or terrarium; else give it as --imagery", r.Name, err)
			}
		}
		if r.Scale != 1 || r.Offset != 0 {
			for x, v := range row {
				row[x] = float32(r.Offset + float64(r.Scale*float64(v)))
			}
		}
		return nil
	})
	return cmp.Or(err, r.masked(rect, func(i int) { dst[i] = void }))
}

// masked calls hide with the row-major index in rect of each pixel that the mask hides.
func (r *Raster) masked(rect image.Rectangle, hide func(i int)) error {
	if r.Mask == nil {
		return nil
	}
	return r.Mask.Rows(rect, func(y int, bands [][]float32) error {
		for x, v := range bands[0] {
			if v == 0 {
				hide(y*rect.Dx() + x)
			}
		}
		return nil
	})
}

// grey looks up the palette, turns transparent pixels into voids and checks that the others have no colour.
func (r *Raster) grey(row []float32, bands [][]float32) error {
	tolerance := r.white() / 64 // for what dithering and lossy compression add
	for x, v := range row {
		if math.IsNaN(float64(v)) {
			continue
		}
		green, blue, seen := v, v, r.Alpha == 0 || bands[r.Alpha][x] != 0
		if r.Palette != nil {
			c := r.paletteColour(v)
			v, green, blue, seen = float32(c[0]), float32(c[1]), float32(c[2]), c[3] != 0
		} else if r.RGB != nil {
			v, green, blue = bands[r.RGB[0]][x], bands[r.RGB[1]][x], bands[r.RGB[2]][x]
		}
		switch {
		case !seen:
			row[x] = float32(math.NaN())
		case math.Abs(float64(green-v)) > tolerance || math.Abs(float64(blue-v)) > tolerance:
			return ErrColour
		default:
			row[x] = v
		}
	}
	return nil
}

// unpack joins the bytes of each colour into one number, which a float32 holds exactly. Transparent pixels are voids.
func (r *Raster) unpack(row []float32, bands [][]float32) {
	red, green, blue := r.ColourBands(bands)
	for x := range row {
		c := [4]uint8{Byte(red[x]), Byte(green[x]), Byte(blue[x]), 255}
		if r.Palette != nil {
			c = r.paletteColour(red[x])
		}
		row[x] = float32(int(c[0])<<16 | int(c[1])<<8 | int(c[2]))
		if c[3] == 0 || r.Alpha > 0 && bands[r.Alpha][x] == 0 {
			row[x] = float32(math.NaN())
		}
	}
}

// Colours fills dst, row by row, with the sRGB colour and the opacity of the pixels in rect.
func (r *Raster) Colours(dst [][4]uint8, rect image.Rectangle) error {
	read := r.convertColours
	if r.holdsPlainBytes() {
		read = r.copyColours
	}
	return cmp.Or(read(dst, rect), r.masked(rect, func(i int) { dst[i][3] = 0 }))
}

func (r *Raster) convertColours(dst [][4]uint8, rect image.Rectangle) error {
	toByte, toAlpha := float32(255/r.white()), float32(255/r.Type.Full())
	return r.Rows(rect, func(y int, bands [][]float32) error {
		red, green, blue := r.ColourBands(bands)
		row := dst[y*rect.Dx():][:rect.Dx()]
		for x := range row {
			c := [4]uint8{Byte(red[x] * toByte), Byte(green[x] * toByte), Byte(blue[x] * toByte), 255}
			if r.Palette != nil {
				c = r.paletteColour(red[x])
			} else if r.Inverted {
				c = [4]uint8{255 - c[0], 255 - c[1], 255 - c[2], 255}
			}
			if r.Alpha > 0 {
				c[3] = Byte(bands[r.Alpha][x] * toAlpha)
			}
			nodata := len(r.Nodata) > 0 && red[x] == r.Nodata[0] && green[x] == red[x] && blue[x] == red[x]
			if nodata || math.IsNaN(float64(red[x]+green[x]+blue[x])) {
				c[3] = 0
			}
			row[x] = c
		}
		return nil
	})
}

func (r *Raster) white() float64 {
	if r.White > 0 {
		return r.White
	}
	return r.Type.Full()
}

func (r *Raster) paletteColour(index float32) [4]uint8 {
	if i := int(index); i >= 0 && i < len(r.Palette) {
		return r.Palette[i]
	}
	return [4]uint8{3: 255} // black, as PNG viewers show it
}

// FlipRows turns the raster upside down, in place.
func (r *Raster) FlipRows() {
	r.bottomUp = !r.bottomUp
	if r.Mask != nil {
		r.Mask.FlipRows()
	}
}

// Byte rounds v into the range of a byte. NaN is 0.
func Byte(v float32) uint8 {
	switch {
	case v >= 255:
		return 255
	case v > 0:
		return uint8(v + 0.5)
	}
	return 0
}

// Damaged adds advice to an error about a damaged file.
func Damaged(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it ends too early")
	}
	return fmt.Errorf("%w; the file is damaged or cut short, so fetch or export it again", err)
}
