package cook

import (
	"math"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/bc"
)

const (
	pageTexels = assets.PageTexels
	pageTilts  = pageTexels / 2 // the side of a page in normals, and in texels of its mask
	nodeTexels = 4              // from one node of the relief to the next
	pageNodes  = pageTexels / nodeTexels

	// A slot is a page without its border, as it waits on disk: BC1, x and z of each normal in 16 bits, and the facets.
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
	normal  [pageTilts * pageTilts][3]float32
	spans   [4][2]float32 // the lowest and the highest ground of each quarter
	awaited int           // children that have yet to draw their quarter

	// Level 0 only. A page owns the nodes on its north and west edges.
	mask   [pageTilts * pageTilts]byte
	relief [pageNodes * pageNodes]float32
}

// A pyramid builds the levels of the virtual texture from the finest one.
type pyramid struct {
	info   *assets.Info
	file   scratch
	starts []int64 // the first slot of each level

	mu   sync.Mutex
	open map[assets.Address]*canvas // parents with some of their children
	free sync.Pool
}

func newPyramid(info *assets.Info, file scratch) *pyramid {
	p := &pyramid{info: info, file: file, open: map[assets.Address]*canvas{}, free: sync.Pool{New: func() any { return new(canvas) }}}
	var slots int64
	for level := range info.Levels(assets.Pages) {
		nx, nz := info.Grid(assets.Pages, level)
		p.starts = append(p.starts, slots)
		slots += int64(nx) * int64(nz)
	}
	return p
}

func (p *pyramid) offset(level, x, z int) int64 {
	nx, _ := p.info.Grid(assets.Pages, level)
	return (p.starts[level] + int64(z)*int64(nx) + int64(x)) * slotBytes
}

// add stores a finished page and draws it into its parent. If it was the last child, the parent is added in turn.
func (p *pyramid) add(page *canvas, a assets.Address, buf []byte) error {
	if _, err := p.file.WriteAt(page.appendSlot(buf, a.Level), p.offset(a.Level, a.X, a.Z)); err != nil || a.Level == len(p.starts)-1 {
		return err
	}
	up := assets.Address{Level: a.Level + 1, X: a.X / 2, Z: a.Z / 2}
	nx, nz := p.info.Grid(assets.Pages, a.Level)
	across, down := min(nx-2*up.X, 2), min(nz-2*up.Z, 2)
	p.mu.Lock()
	parent := p.open[up]
	if parent == nil {
		parent = p.free.Get().(*canvas)
		parent.awaited, p.open[up] = across*down, parent
	}
	p.mu.Unlock()

	quarter := parent.colour[(a.Z%2*pageTexels+a.X%2)*pageTexels/2:]
	for z := range pageTexels / 2 {
		halveRow(quarter[z*pageTexels:][:pageTexels/2], page.colour[2*z*pageTexels:], page.colour[(2*z+1)*pageTexels:])
	}
	halveNormals(parent.normal[(a.Z%2*pageTilts+a.X%2)*pageTilts/2:], pageTilts, page.normal[:], pageTilts)
	span := page.spans[0]
	for _, s := range page.spans[1:] {
		span = [2]float32{min(span[0], s[0]), max(span[1], s[1])}
	}
	parent.spans[a.Z%2*2+a.X%2] = span

	p.mu.Lock()
	parent.awaited--
	last := parent.awaited == 0
	if last {
		delete(p.open, up)
	}
	p.mu.Unlock()
	if !last {
		return nil
	}
	defer p.free.Put(parent)
	if across*down < 4 {
		extend(parent.spans[:], 2, 2, across, down)
		extend(parent.colour[:], pageTexels, pageTexels, across*pageTexels/2, down*pageTexels/2)
		extend(parent.normal[:], pageTilts, pageTilts, across*pageTilts/2, down*pageTilts/2)
	}
	return p.add(parent, up, buf)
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
	if level > 0 { // the file must reach the end of every slot
		return dst[:slotBytes]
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
