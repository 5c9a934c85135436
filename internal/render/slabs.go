package render

// The pools that share the slabs. Those before the textures are shelves.
const (
	tilePool = iota
	cellPool
	proxyPool
	meshPool
	texturePool
	pools
)

// A shareOut is a number of slabs for each pool.
type shareOut [pools]int

var (
	leastSlabs = shareOut{1, 1, 1, 1, 1 + reserveSlabs}
	// claims are the proportions in which pools that all want more are served.
	claims = shareOut{tilePool: 4, cellPool: 2, proxyPool: 5, meshPool: 8, texturePool: 13}
)

func (s shareOut) sum() (n int) {
	for _, slabs := range s {
		n += slabs
	}
	return n
}

// fill hands out slabs until total are given, each to the pool that has least for its claim of those below their cap.
func (s shareOut) fill(total int, caps shareOut) shareOut {
	for range total - s.sum() {
		next := -1
		for pool := range s {
			if s[pool] < caps[pool] && (next < 0 || (s[pool]+1)*claims[next] < (s[next]+1)*claims[pool]) {
				next = pool
			}
		}
		if next < 0 {
			break
		}
		s[next]++
	}
	return s
}

// revised serves the needs first. What is left over stays where it is, and with the shelves by preference: a shelf
// empties a slab by evicting what is in it, where textures move out of theirs unseen.
func (s shareOut) revised(needs shareOut) shareOut {
	short := false
	for pool, need := range needs {
		short = short || need > s[pool]
	}
	if !short {
		return s
	}
	total := s.sum()
	s[texturePool] = total
	shelves := s
	shelves[texturePool] = 0
	return leastSlabs.fill(total, needs).fill(total, shelves).fill(total, s)
}

// MinSlabs returns the fewest slabs with which the world can be drawn: one for each pool, and the reserve.
func (r *Renderer) MinSlabs() int {
	if r.scene == nil {
		return 1
	}
	return leastSlabs.sum()
}

// SetSlabs shares out at least MinSlabs between the pools. One that is over its share gives memory back over the next
// frames.
func (r *Renderer) SetSlabs(slabs int) {
	if r.scene == nil {
		r.terrain.tiles.setLimit(slabs)
		return
	}
	if slabs == r.shares.sum() {
		return
	}
	var meshBytes int64
	for i := range r.o.World.Models {
		meshBytes += int64(r.o.World.Models[i].Block.Size)
	}
	useful := shareOut{slabs, slabs, slabs, slabsFor(meshBytes, 1), slabs}
	r.shares = leastSlabs.fill(slabs, r.needs()).fill(slabs, useful)
	r.enforce()
}

// balance moves slabs to a pool that is short from those that idle, or else have more than their claim. It comes
// between the demand for meshes and the fitting of textures, and reports whether a move is under way.
func (r *Renderer) balance() (moving bool) {
	var wanted int64
	for _, i := range r.wanted {
		wanted += int64(r.o.World.Models[i].Block.Size)
	}
	r.meshes.inUse = max(r.meshes.inUse, wanted) // those that do not fit are not even asked for
	r.meshes.review()
	if _, due := r.cells.review(); due {
		r.shares = r.shares.revised(r.needs())
	}
	return r.enforce()
}

func (r *Renderer) shelves() [texturePool]*shelf {
	return [...]*shelf{tilePool: &r.terrain.tiles.shelf, cellPool: &r.cells.shelf, proxyPool: &r.proxies.shelf, meshPool: &r.meshes.shelf}
}

func (r *Renderer) needs() (needs shareOut) {
	for pool, s := range r.shelves() {
		needs[pool] = s.need
	}
	t := &r.textures
	var layers [classes]int
	for _, i := range t.active {
		layers[t.all[i].want]++
	}
	needs[texturePool] = reserveSlabs
	for class := 1; class < classes; class++ {
		if layers[class] > 0 {
			needs[texturePool] += (layers[class]-1)/t.fitter.PerSlab[class] + 1
		}
	}
	return needs
}

// enforce lowers the pools' limits to their shares, and raises the others only once that memory is free. It reports
// whether any limit has changed or is still to.
func (r *Renderer) enforce() (moving bool) {
	limits := shareOut{texturePool: r.textures.slabs}
	for pool, s := range r.shelves() {
		limits[pool] = s.slabs
	}
	if limits == r.shares {
		return false
	}
	for pool, share := range r.shares {
		limits[pool] = min(limits[pool], share)
	}
	if r.limit(limits); r.Fits() {
		r.limit(r.shares)
	}
	return true
}

func (r *Renderer) limit(limits shareOut) {
	for pool, s := range r.shelves() {
		if s.slabs != limits[pool] {
			s.setLimit(limits[pool])
		}
	}
	r.textures.slabs = limits[texturePool]
}

// Fits reports whether every pool is within its share.
func (r *Renderer) Fits() bool {
	fits := func(s *shelf) bool { return s.pool.Slabs() <= s.slabs }
	return fits(&r.terrain.tiles.shelf) && (r.scene == nil ||
		fits(&r.cells.shelf) && fits(&r.proxies.shelf) && fits(&r.meshes.shelf) && r.textures.heldSlabs() <= r.textures.slabs)
}

// Cramped returns how many loads have been within their shelf's share, and found no gap in it.
func (r *Renderer) Cramped() (loads int64) {
	for _, s := range r.shelves() {
		loads += int64(s.cramped)
	}
	return loads
}
