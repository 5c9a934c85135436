package vt

import (
	"unsafe"

	"github.com/farfield/farfield/assets"
)

// A source is the part of a page on level 0 that is kept in RAM, to compose finer pages from. Its texels are in its slot.
type source struct {
	slot    int32
	page    page
	size    [2]float32 // of the page, in metres
	relief  [assets.ReliefSide * assets.ReliefSide]float32
	decals  []assets.Decal
	splats  [assets.MaxSplats]uint8
	weights []byte // of as many splats as it has
}

const (
	// Sources may take 1/sourceShare of the RAM budget and their weights 1/weightShare, within limits. A 4K view needs about the upper one.
	sourceShare, weightShare = 32, 8
	minSources, maxSources   = 128, 2048

	sourceBytes = int64(unsafe.Sizeof(source{}))
	decalBytes  = int64(unsafe.Sizeof(assets.Decal{}))

	// reliefNodes is how many height samples lie along a page, apart from its border.
	reliefNodes = assets.ReliefSide - 3
)

// A sourcePool grows up to a limit.
type sourcePool struct {
	limit  int
	all    []*source
	free   []*source
	bySlot []*source
	hand   int // where the search for a source to evict goes on
}

func (s *sourcePool) release(slot int32) {
	if held := s.bySlot[slot]; held != nil {
		s.free, s.bySlot[slot] = append(s.free, held), nil
	}
}

// reserveSource makes sure that a source is free and has room for a page's decals and weights. If the pool is full, it evicts a page
// of a lower rank, with all that was composed from it.
func (t *Texture) reserveSource(p page, decals, weights int, r rank) bool {
	s, c := &t.sources, t.cache
	const batch = 32 // so that growing is rare
	if len(s.free) == 0 && len(s.all) < s.limit && t.o.Streamer.Reserve(batch*sourceBytes) {
		more := new([batch]source)
		for i := range more {
			s.all, s.free = append(s.all, &more[i]), append(s.free, &more[i])
		}
	}
	if len(s.free) == 0 {
		best := int32(none)
		for scanned := 0; scanned < len(s.all) && (best == none || scanned < 64); scanned++ {
			s.hand = (s.hand + 1) % len(s.all)
			if i := s.all[s.hand].slot; c.canEvict(i, p, r) && (best == none || c.evictsBefore(i, best)) {
				best = i
			}
		}
		if best == none {
			return false
		}
		c.evict(best)
	}
	t.forgetEvicted(true) // before their sources are used again
	next := s.free[len(s.free)-1]
	if more := decals - cap(next.decals); more > 0 {
		if !t.o.Streamer.Reserve(int64(more) * decalBytes) {
			return false
		}
		next.decals = make([]assets.Decal, 0, decals)
	}
	if more := weights - cap(next.weights); more > 0 {
		if !t.o.Streamer.Reserve(int64(more)) {
			return false
		}
		next.weights = make([]byte, 0, weights)
	}
	return true
}

// storeSource fills the source that reserveSource has set aside.
func (t *Texture) storeSource(p page, slot int32, from *assets.Page, weights []byte) {
	s := &t.sources
	kept := s.free[len(s.free)-1]
	s.free, s.bySlot[slot] = s.free[:len(s.free)-1], kept
	_, size := t.bounds(p)
	kept.slot, kept.page, kept.size, kept.relief = slot, p, [2]float32{float32(size[0]), float32(size[1])}, from.Relief
	kept.decals = append(kept.decals[:0], from.Decals[:from.DecalCount]...)
	kept.splats, kept.weights = from.Splats, append(kept.weights[:0], weights...)
}

// groundHeight returns the height of the ground at a place in metres, if the source there is resident.
func (s *selector) groundHeight(x, z float64) (height float32, ok bool) {
	_, size := s.bounds(pageAt(0, 0, 0))
	x, z = x/size[0], z/size[1]
	if inside := x >= 0 && z >= 0 && x < coordinateMask && z < coordinateMask; !inside || !s.exists(0, int(x), int(z)) {
		return 0, false
	}
	slot := s.cache.find(pageAt(0, int(x), int(z)))
	if slot == none {
		return 0, false
	}
	return s.sources.bySlot[slot].height(float32(x-float64(int(x))), float32(z-float64(int(z)))), true
}

// height returns the height of the ground at a place in the page, given from 0 to 1 each way.
func (s *source) height(u, v float32) float32 {
	u, v = u*reliefNodes+1, v*reliefNodes+1
	x, z := int(u), int(v)
	u, v = u-float32(x), v-float32(z)
	north, south := s.relief[z*assets.ReliefSide+x:], s.relief[(z+1)*assets.ReliefSide+x:]
	return (north[0]*(1-u)+north[1]*u)*(1-v) + (south[0]*(1-u)+south[1]*u)*v
}

// locate returns where a page lies within the source: its corner and its side, from 0 to 1.
func (s *source) locate(p page) (u, v, side float32) {
	depth := s.page.level() - p.level()
	side = 1 / float32(int(1)<<depth)
	return float32(p.x()-s.page.x()<<depth) * side, float32(p.z()-s.page.z()<<depth) * side, side
}

// facets describes the quarters of a page that is composed from the source.
func (s *source) facets(p page) (facets [4]assets.Facet) {
	u, v, side := s.locate(p)
	var h [3][3]float32
	for i := range 9 {
		h[i/3][i%3] = s.height(u+side/2*float32(i%3), v+side/2*float32(i/3))
	}
	for quarter := range facets {
		x, z := quarter&1, quarter>>1
		nw, ne, sw, se := h[z][x], h[z][x+1], h[z+1][x], h[z+1][x+1]
		dx, dz := (nw+sw-ne-se)/(side*s.size[0]), (nw+ne-sw-se)/(side*s.size[1])
		up := 1 / sqrt(1+dx*dx+dz*dz)
		facets[quarter] = assets.Facet{
			Low: min(nw, ne, sw, se), High: max(nw, ne, sw, se), Tilt: [2]float32{dx * up, dz * up},
			Spread: 0.05 + 0.15*sqrt(dx*dx+dz*dz)*up, // steep ground is rough
		}
	}
	return facets
}
