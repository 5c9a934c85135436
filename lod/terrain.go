package lod

import "math"

const (
	// FinestLevel is the last level of the quadtree. Level 0 has a vertex on every height sample. The levels below it
	// subdivide its quads, because two triangles are not the bilinear surface through four samples, and with samples
	// 90 m apart the difference is many pixels. Along roads, some of those levels have tiles of their own.
	FinestLevel = -9

	// morphSpan is the factor by which a parent's error grows between its split and the end of its children's morph.
	morphSpan = 1.25

	// nearest keeps the error finite for a patch that contains the camera, in metres.
	nearest = 0.25
)

// Tiles is where selection finds terrain.
type Tiles interface {
	// Tile returns a tile if it is resident and nil if not. Either way the tile is wanted: overshoot is how many times
	// the allowed error is seen without it. Below level 0, it returns NoTile where the world has none.
	Tile(level, x, z int, overshoot float32) *Tile
}

// NoTile stands for a tile that a fine level leaves out. Patches there subdivide the tile above.
var NoTile = new(Tile)

// Terrain is a quadtree of patches. Keep one from frame to frame, since it reuses its memory.
type Terrain struct {
	Samples [2]int     // height samples along x and z
	Spacing [2]float64 // metres between them
	Levels  int        // of tiles; the last is one tile
	// FineLevels is how many levels below 0 may have tiles.
	FineLevels int
	Tiles      Tiles
	// SmallPatches has Select look at four times as many patches, each a quarter of the size. They follow the error, the
	// horizon and the picture's edges more closely, and so save triangles.
	SmallPatches bool

	view      *View
	patchSize uint    // patches have minQuads<<patchSize quads a side
	scale     float32 // projected error at one metre, for an error of one metre, over the error allowed
	cull      bool
	quarter   int // of the compass, for Prefetch
	clearance float32
	prefetchState
	recent  cachedTile
	nodes   []node
	horizon horizon
	cut     Cut
}

type node struct {
	level       int32
	x, z        int32        // in patches of this level
	children    int32        // the first of four; 0 for a leaf
	beside      [sides]int32 // a node on this level or above that covers the neighbour; -1 at the border
	tile        *Tile
	shape       *shape // that of its ancestor on the level of its tile
	subdivision int8   // levels from that down to its own
	visible     bool
	inside      bool    // it lies wholly in the picture
	missingTile bool    // it should split, but a tile that it needs is not resident
	error       float32 // projected, over the error allowed
	morph       float32
}

// A cachedTile is the result of the last lookup of a resident tile.
type cachedTile struct {
	level, x, z int32
	tile        *Tile
}

// side returns how many patches a tile has along each edge. The last tile's are the roots, and come first in nodes.
func (t *Terrain) side() int32 { return tilePatches >> t.patchSize }

// patchSizeFor keeps patches at about one size on screen, so that a large picture takes no longer to choose than a small
// one.
func (t *Terrain) patchSizeFor(v *View) (patchSize uint) {
	if pixels := 4 * v.TanX * v.TanY * v.Focal * v.Focal; pixels >= 3e6 {
		patchSize = 2
	} else if pixels >= 480e3 {
		patchSize = 1
	}
	if !t.SmallPatches {
		patchSize++
	}
	return min(patchSize, patchSizes-1)
}

// Select returns the patches to draw so that the error is at most maxErrorPixels, or as near as the resident tiles
// allow. The cut is valid until the next call on t, and empty if the coarsest tile is missing.
func (t *Terrain) Select(v *View, maxErrorPixels float32) *Cut {
	t.patchSize = t.patchSizeFor(v)
	var least float32 // of the clearance
	if v.Underground {
		least = nearest
	}
	t.refine(v, maxErrorPixels, true, least)
	if radius := t.clearanceNeeded(); radius > least {
		t.refine(v, maxErrorPixels, true, radius)
	}
	t.collect(maxErrorPixels)
	return &t.cut
}

// Prefetch asks for the tiles that a camera at v's position would want, wherever it looked, in one of the four quarters
// of the compass. It goes by the largest patches, each of which splits into one tile.
func (t *Terrain) Prefetch(v *View, maxErrorPixels float32, quarter int) {
	t.quarter, t.patchSize = quarter, patchSizes-1
	t.refine(v, maxErrorPixels, false, 0)
}

func (t *Terrain) refine(v *View, maxErrorPixels float32, cull bool, clearance float32) {
	t.view, t.cull, t.clearance = v, cull, clearance
	t.scale = float32(v.Focal) / maxErrorPixels
	t.nodes, t.prefetchState, t.recent = t.nodes[:0], prefetchState{}, cachedTile{}
	top := t.Tiles.Tile(t.Levels-1, 0, 0, math.MaxFloat32)
	if top == nil {
		return
	}
	row := t.side()
	for i := range row * row {
		n := node{level: int32(t.Levels - 1), x: i % row, z: i / row, tile: top, shape: top.shape(t.patchSize, i%row, i/row)}
		n.beside = [sides]int32{west: i - 1, east: i + 1, north: i - row, south: i + row}
		for side, border := range [sides]bool{west: n.x == 0, east: n.x == row-1, north: n.z == 0, south: n.z == row-1} {
			if border {
				n.beside[side] = -1
			}
		}
		t.nodes = append(t.nodes, n)
		t.measure(&t.nodes[i], math.MaxFloat32)
	}
	// Breadth first, so that a neighbour which is coarser has already had its turn.
	for i := int32(0); int(i) < len(t.nodes); i++ {
		n := &t.nodes[i]
		// Prefetching only needs to reach the tiles.
		if !n.visible || n.children != 0 || n.error <= 1 || n.level == FinestLevel || !cull && !t.mayHaveTileBelow(n) {
			continue
		}
		if !t.split(i, n.error) {
			t.nodes[i].missingTile = true
			if t.cull && t.clearance == 0 {
				t.prefetchDescendants(&t.nodes[i])
			}
		}
	}
}

// measure finds whether a node may be seen and, if so, its error and morph.
func (t *Terrain) measure(n *node, parentError float32) {
	var box Box
	if !t.place(&box, n.level+int32(t.patchSize), n.x, n.z, n.shape) {
		return
	}
	switch {
	case !t.cull:
		n.visible = (t.quarter&1 == 0 && box.Min[0] <= 0 || t.quarter&1 != 0 && box.Max[0] >= 0) &&
			(t.quarter&2 == 0 && box.Min[2] <= 0 || t.quarter&2 != 0 && box.Max[2] >= 0)
	case t.clearance > 0:
		drawn := box
		drawn.Min[1] = min(drawn.Min[1], clearanceCeiling(box.GroundDistance()-t.view.margin, t.clearance)-t.view.margin)
		n.visible = t.view.SeesBox(&drawn)
	case n.inside:
		n.visible = true
	default:
		n.visible, n.inside = t.view.classify(&box)
	}
	if n.visible {
		n.error = t.project(box.Distance(), n.shape.metres(&box, float32(t.view.Position[1]))*n.share()+t.sag(n.level), parentError)
		if parentError < morphSpan {
			n.morph = fastMin((morphSpan-parentError)/(morphSpan-1), 1)
		}
	}
}

// share returns how much of its shape's error a patch has. Halving a bilinear quad quarters its twist.
func (n *node) share() float32 { return math.Float32frombits(uint32(127-2*n.subdivision) << 23) }

// project returns an error in units of the error allowed. The cap keeps a patch whole until its own morph has ended.
func (t *Terrain) project(distance, metres, parentError float32) float32 {
	if distance < nearest {
		distance = nearest
	}
	return fastMin(metres*t.scale/distance, parentError*(1/morphSpan))
}

// samplesAcross returns the side of a patch whose level and patch size add up to size.
func samplesAcross(size int32) float64 {
	return minQuads * math.Float64frombits(uint64(1023+size)<<52)
}

// place finds the box of such a patch, and reports whether it is inside the world.
func (t *Terrain) place(box *Box, size, x, z int32, s *shape) bool {
	side := samplesAcross(size)
	x0, z0, at := float64(x)*side, float64(z)*side, &t.view.Position
	lastX, lastZ := float64(t.Samples[0]-1), float64(t.Samples[1]-1)
	box.Min[0], box.Max[0] = float32(x0*t.Spacing[0]-at[0]), float32(fastMin(x0+side, lastX)*t.Spacing[0]-at[0])
	box.Min[1], box.Max[1] = float32(float64(s.low)-at[1]), float32(float64(s.high)-at[1])
	box.Min[2], box.Max[2] = float32(z0*t.Spacing[1]-at[2]), float32(fastMin(z0+side, lastZ)*t.Spacing[1]-at[2])
	return x0 < lastX && z0 < lastZ
}

func (t *Terrain) mayHaveTileBelow(n *node) bool {
	return n.subdivision == 0 && int(n.level) > -t.FineLevels
}

// tileBelow returns the tile that holds a node's children, NoTile, or nil. Nodes that share one mostly come in a row.
func (t *Terrain) tileBelow(n *node, overshoot float32) *Tile {
	if !t.mayHaveTileBelow(n) {
		return NoTile
	}
	shift := patchSizes - 1 - t.patchSize
	if r, x, z := &t.recent, n.x>>shift, n.z>>shift; r.tile == nil || r.level != n.level || r.x != x || r.z != z {
		*r = cachedTile{n.level, x, z, t.Tiles.Tile(int(n.level-1), int(x), int(z), overshoot)}
	}
	return t.recent.tile
}

// split gives node i its four children, unless a tile is missing. It first splits any neighbour that would be left
// too coarse to stitch to.
func (t *Terrain) split(i int32, overshoot float32) bool {
	n := &t.nodes[i]
	level, tile := n.level-1, t.tileBelow(n, overshoot)
	if tile == nil {
		return false
	}
	if tile == NoTile && !t.cull {
		return true
	}
	for side := 0; t.cull && side < sides; side++ {
		for {
			j := t.neighbour(i, side)
			if j < 0 || !t.nodes[j].visible || t.nodes[j].level-level <= t.maxStep() {
				break
			}
			if !t.split(j, overshoot) {
				return false
			}
		}
	}
	first := int32(len(t.nodes))
	t.nodes = append(t.nodes, make([]node, 4)...)
	n = &t.nodes[i]
	n.children = first
	for q := range int32(4) {
		child := &t.nodes[first+q]
		child.level, child.x, child.z = level, n.x*2+q&1, n.z*2+q>>1
		if tile == NoTile {
			child.tile, child.shape, child.subdivision = n.tile, n.shape, n.subdivision+1
		} else {
			child.tile, child.shape = tile, tile.shape(t.patchSize, child.x, child.z)
		}
		child.beside, child.inside = n.beside, n.inside
		child.beside[east-q&1], child.beside[south-q>>1] = first+(q^1), first+(q^2)
		t.measure(child, n.error)
	}
	return true
}
