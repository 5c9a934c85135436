package lod

import "math"

const (
	patchQuads  = 16
	tilePatches = 4

	// FinestLevel is the last level of the quadtree. Level 0 has a vertex on every height sample. The levels below it
	// subdivide its quads, because two triangles are not the bilinear surface through four samples, and with samples
	// 90 m apart the difference is many pixels.
	FinestLevel = -6

	// errorGain turns a patch's RMS error into the figure that 95% of a frame's pixels stay under. Where
	// all patches are equally rough the errors are about normal, which takes 1.96.
	errorGain = 2.0

	// morphSpan is the factor by which a parent's error grows between its split and the end of its children's morph.
	morphSpan = 1.25

	// nearest keeps the error finite for a patch that contains the camera, in metres.
	nearest = 0.25

	// A patch whose tile has not come is taken to have this share of its parent's error, as is usual for land.
	roughness = 0.45
	// What a guess counts for, and how many a selection may make.
	guessedOvershoot, mostGuesses = 1, 400
)

// Bounds is what selection knows about a patch of 16×16 quads, in metres.
type Bounds struct {
	Error     float32 // RMS distance from the true surface
	Low, High float32
}

// A Tile is a resident square of 4×4 patches.
type Tile struct {
	Patches  [tilePatches * tilePatches]Bounds
	Children [4 * tilePatches * tilePatches]Bounds // the next level's patches; unused on level 0
	Handle   uint64                                // the owner's; handed back in Patch.Tile
}

// Tiles is where selection finds terrain.
type Tiles interface {
	// Tile returns a tile if it is resident and nil if not. Either way the tile is wanted: overshoot is how many times
	// the allowed error is seen without it.
	Tile(level, x, z int, overshoot float32) *Tile
}

// Terrain is a quadtree of patches. Keep one from frame to frame, since it reuses its memory.
type Terrain struct {
	Samples [2]int     // height samples along x and z
	Spacing [2]float64 // metres between them
	Levels  int        // of tiles; the last is one tile
	Tiles   Tiles

	view     *View
	scale    float32 // projected error at one metre, for an error of one metre, over the error allowed
	cull     bool
	quarter  int // without cull
	clearing float32
	guesses  int
	nodes    []node
	cut      Cut
}

type node struct {
	level    int32
	x, z     int32        // in patches of this level
	children int32        // the first of four; 0 for a leaf
	beside   [sides]int32 // a node on this level or above that covers the neighbour; -1 at the border
	tile     *Tile
	bounds   Bounds
	distance float32
	visible  bool
	inside   bool    // wholly, in the picture
	late     bool    // wanted to split and could not
	error    float32 // projected, over the error allowed
	morph    float32
}

// Roots are the 4×4 patches of the last tile, and come first in Terrain.nodes.
const roots = tilePatches * tilePatches

// Select returns the patches to draw so that the error is at most maxErrorPixels, or as near as the resident tiles
// allow. The cut is valid until the next call on t, and empty if the coarsest tile is missing.
func (t *Terrain) Select(v *View, maxErrorPixels float32) *Cut {
	t.refine(v, maxErrorPixels, true, 0)
	if radius := t.clearingNeeded(); radius > 0 {
		t.refine(v, maxErrorPixels, true, radius)
	}
	t.collect(maxErrorPixels)
	return &t.cut
}

// Survey asks for the tiles that a camera at v's position would want, wherever it looked, in one of the four quarters
// of the compass. It returns how many patches it examined.
func (t *Terrain) Survey(v *View, maxErrorPixels float32, quarter int) int {
	t.quarter = quarter
	t.refine(v, maxErrorPixels, false, 0)
	return len(t.nodes)
}

func (t *Terrain) refine(v *View, maxErrorPixels float32, cull bool, clearing float32) {
	t.view, t.cull, t.clearing = v, cull, clearing
	t.scale = float32(v.Focal) * errorGain / maxErrorPixels
	t.nodes, t.guesses = t.nodes[:0], 0
	top := t.Tiles.Tile(t.Levels-1, 0, 0, math.MaxFloat32)
	if top == nil {
		return
	}
	for i := range int32(roots) {
		n := node{level: int32(t.Levels - 1), x: i % tilePatches, z: i / tilePatches, tile: top, bounds: top.Patches[i]}
		n.beside = [sides]int32{west: i - 1, east: i + 1, north: i - tilePatches, south: i + tilePatches}
		for side, border := range [sides]bool{west: n.x == 0, east: n.x == tilePatches-1, north: n.z == 0, south: n.z == tilePatches-1} {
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
		// A survey only needs to reach the tiles, and the last of those are split from level 1.
		if !n.visible || n.children != 0 || n.error <= 1 || n.level == FinestLevel || !cull && n.level <= 0 {
			continue
		}
		if !t.split(i, n.error) {
			if t.nodes[i].late = true; t.cull && t.clearing == 0 {
				t.foresee(&t.nodes[i])
			}
		}
	}
}

// foresee asks for the tiles that a late node's descendants will probably want. Learning of each level from the one
// above would take a trip to the drive for every level, which after a jump is most of the wait.
func (t *Terrain) foresee(n *node) {
	for q := range int32(4) {
		t.guess(n.level-1, n.x*2+q&1, n.z*2+q>>1, n.childBounds(q), n.error)
	}
}

func (t *Terrain) guess(level, x, z int32, b Bounds, above float32) {
	box, inWorld := t.boxOf(level, x, z, b)
	if !inWorld || level <= 0 || t.guesses >= mostGuesses || !t.view.SeesBox(&box) {
		return
	}
	projected := t.project(box.Distance(), b.Error, above)
	if projected <= 1 {
		return
	}
	t.guesses++
	t.Tiles.Tile(int(level-1), int(x/2), int(z/2), least(projected, guessedOvershoot))
	b.Error *= roughness
	for q := range int32(4) {
		t.guess(level-1, x*2+q&1, z*2+q>>1, b, projected)
	}
}

// measure finds whether a node may be seen and, if so, its error and morph.
func (t *Terrain) measure(n *node, parentError float32) {
	box, inWorld := t.boxOf(n.level, n.x, n.z, n.bounds)
	if !inWorld {
		return
	}
	switch {
	case !t.cull:
		n.visible = (t.quarter&1 == 0 && box.Min[0] <= 0 || t.quarter&1 != 0 && box.Max[0] >= 0) &&
			(t.quarter&2 == 0 && box.Min[2] <= 0 || t.quarter&2 != 0 && box.Max[2] >= 0)
	case t.clearing > 0:
		drawn := box
		drawn.Min[1] = min(drawn.Min[1], clearingCeiling(box.GroundDistance(), t.clearing))
		n.visible = t.view.SeesBox(&drawn)
	case n.inside:
		n.visible = true
	default:
		n.visible, n.inside = t.view.classify(&box)
	}
	if n.visible {
		n.distance = box.Distance()
		n.error = t.project(n.distance, n.bounds.Error, parentError)
		if parentError < morphSpan {
			n.morph = least((morphSpan-parentError)/(morphSpan-1), 1)
		}
	}
}

// least is min without the care for NaN and -0 that makes that several times slower.
func least[T float32 | float64](a, b T) T {
	if a < b {
		return a
	}
	return b
}

// project returns an error in units of the error allowed. The cap keeps a patch whole until its own morph has ended.
func (t *Terrain) project(distance, metres, parentError float32) float32 {
	if distance < nearest {
		distance = nearest
	}
	return least(metres*t.scale/distance, parentError*(1/morphSpan))
}

// boxOf returns a patch's box, and whether it is inside the world.
func (t *Terrain) boxOf(level, x, z int32, b Bounds) (Box, bool) {
	side := float64(int64(patchQuads)<<uint(level-FinestLevel)) / (1 << -FinestLevel) // in samples
	x0, z0, at := float64(x)*side, float64(z)*side, &t.view.Position
	lastX, lastZ := float64(t.Samples[0]-1), float64(t.Samples[1]-1)
	return Box{
		Min: [3]float32{float32(x0*t.Spacing[0] - at[0]), float32(float64(b.Low) - at[1]), float32(z0*t.Spacing[1] - at[2])},
		Max: [3]float32{
			float32(least(x0+side, lastX)*t.Spacing[0] - at[0]), float32(float64(b.High) - at[1]), float32(least(z0+side, lastZ)*t.Spacing[1] - at[2]),
		},
	}, x0 < lastX && z0 < lastZ
}

// childBounds returns the bounds of quarter q of a node, which are known before the children's tile is.
func (n *node) childBounds(q int32) Bounds {
	if n.level <= 0 {
		// Halving a bilinear quad quarters its twist.
		return Bounds{n.bounds.Error / 4, n.bounds.Low, n.bounds.High}
	}
	return n.tile.Children[(n.z%tilePatches*2+q>>1)*2*tilePatches+n.x%tilePatches*2+q&1]
}

// split gives node i its four children, unless a tile is missing. It first splits any neighbour that would be left
// too coarse to stitch to.
func (t *Terrain) split(i int32, overshoot float32) bool {
	n := &t.nodes[i]
	level, tile := n.level-1, n.tile
	if n.level > 0 {
		if tile = t.Tiles.Tile(int(level), int(n.x/2), int(n.z/2), overshoot); tile == nil {
			return false
		}
	}
	for side := 0; t.cull && side < sides; side++ {
		for {
			j := t.neighbour(i, side)
			if j < 0 || !t.nodes[j].visible || t.nodes[j].level-level <= maxStep {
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
		child.level, child.x, child.z, child.tile, child.bounds = level, n.x*2+q&1, n.z*2+q>>1, tile, n.childBounds(q)
		child.beside, child.inside = n.beside, n.inside
		child.beside[east-q&1], child.beside[south-q>>1] = first+(q^1), first+(q^2)
		t.measure(child, n.error)
	}
	return true
}
