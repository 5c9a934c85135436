package cook

import (
	"image"
	"math"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/bc"
	"github.com/farfield/farfield/internal/cook/step"
)

// sharedLevels is how many levels of pages the shards make. The rest are a 64th of all, and each needs the work of many shards.
const sharedLevels = regionLevels + 1

// A neighbourhood is a region of pages, with all their neighbours.
type neighbourhood struct {
	nx, nz int // the level's grid
	x, z   int // the first slot read, which may lie outside it
	slots  [regionPages + 2][(regionPages + 2) * slotBytes]byte
	page   [assets.PageBytes]byte
	ground assets.Ground
	tilts  [assets.WideNormalSide * assets.WideNormalSide][2]uint16
}

var neighbourhoods = sync.Pool{New: func() any { return new(neighbourhood) }}

func (c *cooker) cookPages() (err error) {
	for level := 0; err == nil && level < c.info.Levels(assets.Pages) && (c.out != nil || level < sharedLevels); level++ {
		regions := c.pageRegions(level)
		err = c.own(paging, regions.count(), func(i int) error {
			r, err := c.pageRegion(level, regions.at(i))
			if err != nil {
				return err
			}
			return c.add(r.Value, r.Data)
		})
	}
	return err
}

// pageRegion is the step that gives a region's pages their borders, and packs them. A border is one BC1 block wide, so it is copied, not
// compressed again, and a texel is the same in a border as in the page that owns it: no seam shows. Normals are compressed here, on a
// grid of blocks that neighbours also share.
func (c *cooker) pageRegion(level int, at image.Point) (r step.Result[assets.Fragment], err error) {
	all := c.pageGrid(level)
	own := square(at.X, at.Y, regionPages).Intersect(all.bounds())
	read := own.Inset(-1).Intersect(all.bounds())
	h := c.key("pages", c.sizes, level, at)
	for page := range points(read) {
		span, _, err := c.slot(level, page)
		if err != nil {
			return r, err
		}
		h.Add(span.Hash)
	}
	var decals *decalIndex
	if level == 0 {
		decals, err = c.decalsOf(own)
		h.Fail(err)
		decals.depend(h, own)
	}
	if level == 0 && c.src.Splatter != nil {
		c.depend(h, c.src.Splatter, masksOf(own))
	}
	return run(c, h, func(out *step.Output) (none assets.Fragment, err error) {
		n, _ := neighbourhoods.Get().(*neighbourhood)
		defer neighbourhoods.Put(n)
		n.nx, n.nz, n.x, n.z, n.ground = all.nx, all.nz, own.Min.X-1, own.Min.Y-1, assets.Ground{}
		for page := range points(read) {
			span, data, _ := c.slot(level, page) // which has succeeded above
			if err := data.Read(n.slots[page.Y-n.z][(page.X-n.x)*slotBytes:], span); err != nil {
				return none, err
			}
		}
		w := c.writer(out)
		for page := range points(own) {
			x, z := page.X, page.Y
			n.copyColour(x, z)
			n.encodeNormals(x, z)
			n.copyFacets(x, z)
			if level == 0 {
				n.copyMask(x, z)
				n.copyRelief(x, z)
				decals.fill(&n.ground.Page, x, z)
				if err := fillSplats(&n.ground, c.src.Splatter, x, z); err != nil {
					return none, err
				}
			}
			if err := w.PutPage(level, x, z, &n.page, &n.ground); err != nil {
				return none, err
			}
		}
		return w.Fragment(), nil
	})
}

func (r *neighbourhood) copyColour(px, pz int) {
	const own, stored = pageTexels / 4, assets.PageSide / 4
	for j := range stored {
		wantZ := pz*own + j - 1
		z := clamp(wantZ, 0, r.nz*own-1)
		row := r.slots[z/own-r.z][z%own*own*8:]
		for i := range stored {
			wantX := px*own + i - 1
			x := clamp(wantX, 0, r.nx*own-1)
			block := le.Uint64(row[(x/own-r.x)*slotBytes+x%own*8:])
			le.PutUint64(r.page[(j*stored+i)*8:], bc.ExtendBC1(block, wantX-x, wantZ-z))
		}
	}
}

func (r *neighbourhood) encodeNormals(px, pz int) {
	const border, stored = assets.PageBorder / 2, assets.WideNormalSide
	var columns [stored]int
	for i := range columns {
		x := clamp(px*pageTilts+i-border, 0, r.nx*pageTilts-1)
		columns[i] = (x/pageTilts-r.x)*slotBytes + x%pageTilts*4
	}
	for j := range stored {
		z := clamp(pz*pageTilts+j-border, 0, r.nz*pageTilts-1)
		row, out := r.slots[z/pageTilts-r.z][slotColourBytes+z%pageTilts*pageTilts*4:], r.tilts[j*stored:][:stored]
		for i, column := range &columns {
			pair := le.Uint32(row[column:])
			out[i] = [2]uint16{uint16(pair), uint16(pair >> 16)}
		}
	}
	wide := bc.AppendBC5(r.ground.WideNormals[:0], r.tilts[:], stored)
	const rowBytes = assets.PageSide / 2 * 4
	for row := range assets.PageSide / 8 {
		copy(r.page[assets.PageColourBytes+row*rowBytes:][:rowBytes], wide[row*stored*4:])
	}
}

func floatAt(b []byte, i int) float32 { return math.Float32frombits(le.Uint32(b[4*i:])) }

func (r *neighbourhood) copyFacets(px, pz int) {
	for i := range r.ground.Facets {
		b := r.slots[pz-r.z][(px-r.x)*slotBytes+slotFacets+i*5*4:]
		r.ground.Facets[i] = assets.Facet{Low: floatAt(b, 0), High: floatAt(b, 1), Tilt: [2]float32{floatAt(b, 2), floatAt(b, 3)}, Spread: floatAt(b, 4)}
	}
}

func (r *neighbourhood) copyMask(px, pz int) {
	const border, stored = assets.PageBorder / 2, assets.PageMaskSide
	var columns [stored]int
	for i := range columns {
		x := clamp(px*pageTilts+i-border, 0, r.nx*pageTilts-1)
		columns[i] = (x/pageTilts-r.x)*slotBytes + x%pageTilts
	}
	for j := range stored {
		z := clamp(pz*pageTilts+j-border, 0, r.nz*pageTilts-1)
		row := r.slots[z/pageTilts-r.z][slotMask+z%pageTilts*pageTilts:]
		for i, column := range &columns {
			r.ground.Mask[j*stored+i] = assets.Material(row[column])
		}
	}
}

func (r *neighbourhood) copyRelief(px, pz int) {
	for j := range assets.ReliefSide {
		z := clamp(pz*pageNodes+j-1, 0, r.nz*pageNodes-1)
		row := r.slots[z/pageNodes-r.z][slotRelief+z%pageNodes*pageNodes*4:]
		for i := range assets.ReliefSide {
			x := clamp(px*pageNodes+i-1, 0, r.nx*pageNodes-1)
			r.ground.Relief[j*assets.ReliefSide+i] = floatAt(row[(x/pageNodes-r.x)*slotBytes:], x%pageNodes)
		}
	}
}
