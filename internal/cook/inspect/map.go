package inspect

import (
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/bc"
)

// MapSide is the longer side of a map, in pixels.
const MapSide = 2048

// Map draws the world with north up and square pixels: its own colour, lit from the north-west by its own normals,
// darker where objects stand, with the road and the places.
func Map(ctx context.Context, w *assets.World) (*image.RGBA, error) {
	size := w.Size()
	scale := MapSide / max(size[0], size[1]) // pixels a metre
	picture := image.NewRGBA(image.Rect(0, 0, max(int(size[0]*scale+0.5), 1), max(int(size[1]*scale+0.5), 1)))
	ground, err := shadedRelief(w)
	if err != nil {
		return nil, err
	}
	// It shrinks by less than half, so four taps will do. BiLinear would take 128 MiB of its own.
	draw.ApproxBiLinear.Scale(picture, picture.Rect, ground, ground.Rect, draw.Src, nil)

	dot := func(x, z float64, radius int, c color.Color) image.Point {
		p := image.Pt(int(x*scale), int(z*scale))
		draw.Draw(picture, image.Rect(p.X-radius, p.Y-radius, p.X+radius+1, p.Y+radius+1), image.NewUniform(c), image.Point{}, draw.Over)
		return p
	}
	for page := range indexPages(w, assets.Cells) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for a := range addressesOn(w, page) {
			objects, err := readObjects(w, a.X, a.Z)
			if err != nil {
				return nil, err
			}
			for _, o := range objects {
				dot(float64(a.X)*w.CellSize+float64(o.Position[0]), float64(a.Z)*w.CellSize+float64(o.Position[2]), 0, color.RGBA{A: 70})
			}
		}
	}
	for i, to := range w.Road {
		from := w.Road[max(i-1, 0)]
		steps := min(math.Hypot(to[0]-from[0], to[2]-from[2])*scale, MapSide) + 1
		for k := range int(steps) {
			t := float64(k+1) / steps
			dot(from[0]+t*(to[0]-from[0]), from[2]+t*(to[2]-from[2]), 1, color.RGBA{230, 160, 40, 255})
		}
	}
	var labels []image.Rectangle
	for _, name := range slices.Sorted(maps.Keys(w.Places)) {
		dot(w.Places[name][0], w.Places[name][1], 4, color.Black)
		p := dot(w.Places[name][0], w.Places[name][1], 3, color.White)
		// The font has no accents, and a map has more names than there is room for.
		name = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Mn, r) {
				return -1
			}
			return r
		}, norm.NFD.String(name))
		label := image.Rect(8, -6, 9+font.MeasureString(basicfont.Face7x13, name).Ceil(), 7).Add(p)
		if slices.ContainsFunc(labels, label.Overlaps) {
			continue
		}
		labels = append(labels, label)
		for i, ink := range []image.Image{image.Black, image.White} { // a shadow, then the name
			(&font.Drawer{Dst: picture, Src: ink, Face: basicfont.Face7x13, Dot: fixed.P(p.X+9-i, p.Y+5-i)}).DrawString(name)
		}
	}
	return picture, nil
}

// shadedRelief returns a lit level of the virtual texture, with about as many texels as the map has pixels.
func shadedRelief(w *assets.World) (*image.RGBA, error) {
	level := 0
	for max(w.Texels[0], w.Texels[1])>>level >= 2*MapSide {
		level++
	}
	ground := image.NewRGBA(image.Rect(0, 0, (w.Texels[0]-1)>>level+1, (w.Texels[1]-1)>>level+1))
	nx, nz := w.Grid(assets.Pages, level)
	for i := range nx * nz {
		a := assets.Address{Table: assets.Pages, Level: level, X: i % nx, Z: i / nx}
		entry, err := w.Lookup(a)
		if err != nil {
			return nil, err
		}
		page, err := w.Read(entry.Block)
		if err != nil {
			return nil, fmt.Errorf("%s: %v: %w", w.Path(), a, assets.Advise(err))
		}
		if len(page) >= assets.PageBytes { // Verify reports a page that is missing
			drawPage(ground, image.Pt(i%nx, i/nx).Mul(assets.PageTexels), page)
		}
	}
	return ground, nil
}

func drawPage(dst *image.RGBA, corner image.Point, page []byte) {
	const blocks = assets.PageSide / 4
	var (
		texels      [16][3]uint8
		east, south [16]float32
	)
	for bz := 1; bz < blocks-1; bz++ {
		for bx := 1; bx < blocks-1; bx++ {
			bc.DecodeBC1(&texels, binary.LittleEndian.Uint64(page[(bz*blocks+bx)*8:]))
			normals := page[assets.PageColourBytes+(bz/2*blocks/2+bx/2)*16:]
			bc.DecodeBC4(&east, binary.LittleEndian.Uint64(normals))
			bc.DecodeBC4(&south, binary.LittleEndian.Uint64(normals[8:]))
			for i, c := range texels {
				x, z := 4*bx+i%4, 4*bz+i/4
				k := z/2%4*4 + x/2%4
				dx, dz := 2*float64(east[k])-1, 2*float64(south[k])-1
				// Level ground keeps its colour.
				light := 0.45 + 0.55*max(math.Sqrt(max(1-dx*dx-dz*dz, 0))-0.7*(dx+dz), 0)
				lit := func(v uint8) uint8 { return uint8(min(float64(v)*light+0.5, 255)) }
				dst.SetRGBA(corner.X+x-assets.PageBorder, corner.Y+z-assets.PageBorder, color.RGBA{lit(c[0]), lit(c[1]), lit(c[2]), 255})
			}
		}
	}
}
