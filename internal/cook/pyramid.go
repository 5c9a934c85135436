package cook

import (
	"image"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/bc"
	"github.com/farfield/farfield/internal/cook/step"
)

const (
	pageTexels = assets.PageTexels
	pageTilts  = pageTexels / 2 // the side of a page in normals, and in texels of its mask
	nodeTexels = 4              // from one node of the relief to the next
	pageNodes  = pageTexels / nodeTexels

	// A slot is a page without its border, as a step stores it: BC1, x and z of each normal in 16 bits, and the facets.
	// On level 0 the mask and the relief follow.
	slotColourBytes = pageTexels * pageTexels / 2
	slotFacets      = slotColourBytes + pageTilts*pageTilts*4
	slotMask        = slotFacets + 4*5*4
	slotRelief      = slotMask + pageTilts*pageTilts
	slotBytes       = slotRelief + pageNodes*pageNodes*4
)

// A canvas is a page without its border, before compression.
type canvas struct {
	colour [pageTexels * pageTexels][3]uint8
	// normal is the mean of the finest unit normals. It is not made unit length, so that each of those counts equally.
	normal [pageTilts * pageTilts][3]float32
	spans  [4][2]float32 // the lowest and the highest ground of each quarter

	// Level 0 only. A page owns the nodes on its north and west edges.
	mask   [pageTilts * pageTilts]byte
	relief [pageNodes * pageNodes]float32
}

// One step takes a square region of pages on an even level, and halves it until it is one page.
const (
	regionLevels = 2
	regionPages  = 1 << regionLevels
)

// paintedPages are the result of such a step.
type paintedPages struct {
	// slots are by level from that of the region, which has them only if it is level 0, and then row by row.
	slots [regionLevels + 1][]step.Span
	top   step.Stored[canvas]
}

// A pyramid is the memory of such a step: one page for each level.
type pyramid struct {
	pages [regionLevels + 1]canvas
	slot  [slotBytes]byte
}

// build makes all levels of a region on level base, whose pages draw fills in.
func (p *pyramid) build(out *step.Output, info *assets.Info, base int, region image.Point, draw func(*canvas, image.Point) error) (r paintedPages, err error) {
	var visit func(up int, at image.Point) error
	visit = func(up int, at image.Point) error {
		page, side := &p.pages[up], regionPages>>up
		if up == 0 {
			if err := draw(page, at); err != nil || base > 0 {
				return err
			}
		} else {
			nx, nz := info.Grid(assets.Pages, base+up-1)
			children := square(at.X, at.Y, 2).Intersect(image.Rect(0, 0, nx, nz))
			for child := range points(children) {
				if err := visit(up-1, child); err != nil {
					return err
				}
				page.drawQuarter(&p.pages[up-1], child.X%2, child.Y%2)
			}
			page.extendQuarters(children.Dx(), children.Dy())
		}
		r.slots[up] = resize(r.slots[up], side*side)
		r.slots[up][at.Y%side*side+at.X%side] = out.Append(page.appendSlot(p.slot[:0], base+up))
		return nil
	}
	if err := visit(regionLevels, region); err != nil {
		return r, err
	}
	r.top = step.Put(out, &p.pages[regionLevels])
	return r, nil
}

// slot finds the slot of a page.
func (c *cooker) slot(level int, at image.Point) (span step.Span, data step.Data, err error) {
	base := max(level-1, 0) / regionLevels * regionLevels
	side := regionPages >> (level - base)
	r, err := c.paintRegion(base, at.Div(side))
	if err != nil {
		return span, data, err
	}
	return r.Value.slots[level-base][at.Y%side*side+at.X%side], r.Data, nil
}

// drawQuarter halves a child into its parent.
func (c *canvas) drawQuarter(child *canvas, east, south int) {
	quarter := c.colour[(south*pageTexels+east)*pageTexels/2:]
	for z := range pageTexels / 2 {
		halveRow(quarter[z*pageTexels:][:pageTexels/2], child.colour[2*z*pageTexels:], child.colour[(2*z+1)*pageTexels:])
	}
	halveNormals(c.normal[(south*pageTilts+east)*pageTilts/2:], pageTilts, child.normal[:], pageTilts)
	span := child.spans[0]
	for _, s := range child.spans[1:] {
		span = [2]float32{min(span[0], s[0]), max(span[1], s[1])}
	}
	c.spans[south*2+east] = span
}

// extendQuarters fills a parent at the world's edge, which has only so many children.
func (c *canvas) extendQuarters(across, down int) {
	if across*down < 4 {
		extend(c.spans[:], 2, 2, across, down)
		extend(c.colour[:], pageTexels, pageTexels, across*pageTexels/2, down*pageTexels/2)
		extend(c.normal[:], pageTilts, pageTilts, across*pageTilts/2, down*pageTilts/2)
	}
}

func (c *canvas) appendSlot(dst []byte, level int) []byte {
	dst = bc.AppendBC1(dst, c.colour[:], nil, pageTexels)
	for i := range c.normal {
		n := &c.normal[i]
		scale := 32767 / float32(math.Sqrt(float64(n[0]*n[0]+n[1]*n[1]+n[2]*n[2])))
		dst = le.AppendUint32(dst, uint32(int32(32768+n[0]*scale))|uint32(int32(32768+n[2]*scale))<<16)
	}
	for quarter := range 4 {
		f := c.facet(quarter)
		dst = appendFloats(dst, f.Low, f.High, f.Tilt[0], f.Tilt[1], f.Spread)
	}
	if level > 0 {
		return dst
	}
	return appendFloats(append(dst, c.mask[:]...), c.relief[:]...)
}

func appendFloats(dst []byte, values ...float32) []byte {
	for _, v := range values {
		dst = le.AppendUint32(dst, math.Float32bits(v))
	}
	return dst
}

// halveNormals averages a square of normals into one of half the side, whose rows are stride apart.
func halveNormals(dst [][3]float32, stride int, src [][3]float32, side int) {
	for z := range side / 2 {
		upper, lower, row := src[2*z*side:], src[(2*z+1)*side:], dst[z*stride:][:side/2]
		for x := range row {
			a, b := (*[2][3]float32)(upper[2*x:]), (*[2][3]float32)(lower[2*x:])
			mean := func(c int) float32 { return (a[0][c] + a[1][c] + b[0][c] + b[1][c]) / 4 }
			row[x][0], row[x][1], row[x][2] = mean(0), mean(1), mean(2)
		}
	}
}

// extend fills a square from the width×height texels at its start, whose rows are stride apart, repeating their edges.
func extend[T any](texels []T, side, stride, width, height int) {
	for z := side - 1; z >= 0; z-- { // backwards, since rows move down in memory
		row := texels[z*side:][:side]
		copy(row, texels[min(z, height-1)*stride:][:width])
		for x := width; x < side; x++ {
			row[x] = row[width-1]
		}
	}
}
