package cook

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

const (
	decalMargin   = 8    // texels round a page within which a decal is the page's too
	shortestDecal = 0.01 // metres; the ends of a shorter one could round to the same point
)

// A decalIndex finds the decals of each page of level 0.
type decalIndex struct {
	all    []source.Decal
	page   [2]float64 // metres
	byPage map[image.Point][]int32
}

func indexDecals(info *assets.Info, all []source.Decal) *decalIndex {
	index := &decalIndex{all: all, byPage: map[image.Point][]int32{}}
	var grid [2]int
	grid[0], grid[1] = info.Grid(assets.Pages, 0)
	for axis, span := range info.Size() {
		index.page[axis] = span / float64(info.Texels[axis]) * pageTexels
	}
	const grown = 0.5 + float64(decalMargin)/pageTexels // pages from the middle of one to the end of its margin
	for i, d := range all {
		dx, dz := d.To[0]-d.From[0], d.To[1]-d.From[1]
		length := math.Hypot(dx, dz)
		if !(length >= shortestDecal && d.HalfWidth > 0) {
			continue
		}
		var first, last [2]int
		for axis, side := range index.page {
			at := func(metres float64) float64 { return min(max(metres/side-0.5, -1), float64(grid[axis])) }
			first[axis] = max(int(math.Ceil(at(min(d.From[axis], d.To[axis])-d.HalfWidth)-grown)), 0)
			last[axis] = min(int(math.Floor(at(max(d.From[axis], d.To[axis])+d.HalfWidth)+grown)), grid[axis]-1)
		}
		// Of the pages in its box, those beside a slanting decal are farther from its line than they reach across it.
		reach := d.HalfWidth + grown*(index.page[0]*math.Abs(dz)+index.page[1]*math.Abs(dx))/length
		for z := first[1]; z <= last[1]; z++ {
			for x := first[0]; x <= last[0]; x++ {
				if math.Abs(((float64(x)+0.5)*index.page[0]-d.From[0])*dz-((float64(z)+0.5)*index.page[1]-d.From[1])*dx) <= reach*length {
					index.byPage[image.Pt(x, z)] = append(index.byPage[image.Pt(x, z)], int32(i))
				}
			}
		}
	}
	return index
}

// decalsOf returns an index that has the decals of some pages of level 0.
func (c *cooker) decalsOf(pages image.Rectangle) (*decalIndex, error) {
	if c.src.DecalSource == nil {
		return c.decals, nil
	}
	corner := func(page image.Point, margin float64) [2]float64 {
		return [2]float64{(float64(page.X) + margin/pageTexels) * c.decals.page[0], (float64(page.Y) + margin/pageTexels) * c.decals.page[1]}
	}
	all, err := c.src.DecalSource.Decals(corner(pages.Min, -decalMargin-1), corner(pages.Max, decalMargin+1))
	return indexDecals(&c.info, all), err
}

// depend adds the decals of some pages to a key.
func (index *decalIndex) depend(h *step.Hasher, pages image.Rectangle) {
	var list []source.Decal
	for page := range points(pages) {
		list = list[:0]
		for _, i := range index.byPage[page] {
			list = append(list, index.all[i])
		}
		if len(list) > 0 {
			h.Add(page, list)
		}
	}
}

// fill gives a page its decals.
func (index *decalIndex) fill(dst *assets.Page, x, z int) {
	var list []source.Decal
	for _, i := range index.byPage[image.Pt(x, z)] {
		list = append(list, index.all[i])
	}
	// Both pages of a border must draw the same, so nothing is merged unless it has to be.
	for slack := index.page[0] / pageTexels / 64; len(list) > assets.MaxDecals && slack < index.page[0]/pageTexels; slack *= 2 {
		list = straighten(list, slack)
	}
	list = largest(list, assets.MaxDecals)

	local := func(p [2]float64) [2]float32 {
		return [2]float32{float32(p[0] - float64(x)*index.page[0]), float32(p[1] - float64(z)*index.page[1])}
	}
	dst.DecalCount = 0
	for _, d := range list {
		if from, to := local(d.From), local(d.To); math.Hypot(float64(to[0]-from[0]), float64(to[1]-from[1])) >= shortestDecal/2 {
			dst.Decals[dst.DecalCount] = assets.Decal{
				From: from, To: to, HalfWidth: float32(d.HalfWidth), Colour: d.Colour, Surface: d.Surface, Square: d.Square,
				Along: float32(max(d.Along-math.Floor(d.Along/assets.DecalPeriod)*assets.DecalPeriod, 0)),
			}
			dst.DecalCount++
		}
	}
}

// straighten joins pairs of a road's stretches whose common point is within slack metres of the line between their ends.
func straighten(list []source.Decal, slack float64) []source.Decal {
	out := list[:0]
	for i := 0; i < len(list); i++ {
		d := list[i]
		if i+1 < len(list) {
			next, like := list[i+1], d
			like.From, like.To, like.Along = d.To, next.To, next.Along
			ax, az, bx, bz := d.To[0]-d.From[0], d.To[1]-d.From[1], next.To[0]-next.From[0], next.To[1]-next.From[1]
			if like == next && ax*bx+az*bz > 0 && math.Abs(ax*bz-az*bx) <= slack*math.Hypot(ax+bx, az+bz) {
				d.To = next.To
				i++
			}
		}
		out = append(out, d)
	}
	return out
}

// largest keeps the n decals of the largest area, in their order.
func largest(list []source.Decal, n int) []source.Decal {
	if len(list) <= n {
		return list
	}
	area := func(i int) float64 {
		return list[i].HalfWidth * math.Hypot(list[i].To[0]-list[i].From[0], list[i].To[1]-list[i].From[1])
	}
	order := make([]int, len(list))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(area(b), area(a)) })
	slices.Sort(order[:n])
	for to, from := range order[:n] {
		list[to] = list[from]
	}
	return list[:n]
}
