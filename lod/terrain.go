package lod

import "math"

const (
	patchQuads  = 16
	tilePatches = 4

	// FinestLevel is the last level of the quadtree. Level 0 has a vertex on every height sample. The levels below it
	// subdivide its quads, because two triangles are not the bilinear surface through four samples, and with samples
	// 90 m apart the difference is many pixels.
	FinestLevel = -6

	// errorGain turns a patch's RMS error into the figure that 95% of a frame's pixels stay under.
	errorGain = 1.8

	// morphSpan is the factor by which a parent's error grows between its split and the end of its children's morph.
	morphSpan = 1.25

	// nearest keeps the error finite for a patch that contains the camera, in metres.
	nearest = 0.25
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
	clearing float32
	nodes    []node
	cut      Cut
}

type node struct {
	level    int32
	x, z     int32 // in patches of this level
	parent   int32
	children int32 // the first of four; 0 for a leaf
	tile     *Tile
	bounds   Bounds
	box      Box
	visible  bool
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

// Survey asks for the tiles that a camera at v's position would want in any direction, and returns how many patches it
// examined.
func (t *Terrain) Survey(v *View, maxErrorPixels float32) int {
	t.refine(v, maxErrorPixels, false, 0)
	return len(t.nodes)
}

func (t *Terrain) refine(v *View, maxErrorPixels float32, cull bool, clearing float32) {
	t.view, t.cull, t.clearing = v, cull, clearing
	t.scale = float32(v.Focal) * errorGain / maxErrorPixels
	t.nodes = t.nodes[:0]
	top := t.Tiles.Tile(t.Levels-1, 0, 0, math.MaxFloat32)
	if top == nil {
		return
	}
	for i := range int32(roots) {
		t.add(node{level: int32(t.Levels - 1), x: i % tilePatches, z: i / tilePatches, parent: -1, tile: top,
			bounds: top.Patches[i]}, math.MaxFloat32)
	}
	// Breadth first, so that a neighbour which is coarser has already had its turn.
	for i := int32(0); int(i) < len(t.nodes); i++ {
		n := &t.nodes[i]
		// A survey only needs to reach the tiles, and the last of those are split from level 1.
		if !n.visible || n.children != 0 || n.error <= 1 || n.level == FinestLevel || !cull && n.level <= 0 {
			continue
		}
		if !t.split(i, n.error) {
			t.nodes[i].late = true
		}
	}
}

// add measures a node and appends it.
func (t *Terrain) add(n node, parentError float32) {
	if n.box, n.visible = t.boxOf(n.level, n.x, n.z, n.bounds); n.visible {
		n.error = t.project(&n.box, n.bounds.Error, parentError)
		n.morph = min(max((morphSpan-parentError)/(morphSpan-1), 0), 1)
	}
	t.nodes = append(t.nodes, n)
}

// project returns an error in units of the error allowed. The cap keeps a patch whole until its own morph has ended.
func (t *Terrain) project(box *Box, metres, parentError float32) float32 {
	return min(metres*t.scale/max(box.Distance(), nearest), parentError/morphSpan)
}

// boxOf returns a patch's box, and whether it is inside the world and may be seen.
func (t *Terrain) boxOf(level, x, z int32, b Bounds) (Box, bool) {
	side := float64(int64(patchQuads)<<(level-FinestLevel)) / (1 << -FinestLevel) // in samples
	x0, z0 := float64(x)*side, float64(z)*side
	lastX, lastZ := float64(t.Samples[0]-1), float64(t.Samples[1]-1)
	if x0 >= lastX || z0 >= lastZ {
		return Box{}, false
	}
	box := t.view.Box(
		[3]float64{x0 * t.Spacing[0], float64(b.Low), z0 * t.Spacing[1]},
		[3]float64{min(x0+side, lastX) * t.Spacing[0], float64(b.High), min(z0+side, lastZ) * t.Spacing[1]})
	if !t.cull {
		return box, true
	}
	drawn := box
	if t.clearing > 0 {
		drawn.Min[1] = min(drawn.Min[1], clearingCeiling(box.GroundDistance(), t.clearing))
	}
	return box, t.view.SeesBox(&drawn)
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
	n := t.nodes[i]
	tile := n.tile
	if n.level > 0 {
		if tile = t.Tiles.Tile(int(n.level-1), int(n.x/2), int(n.z/2), overshoot); tile == nil {
			return false
		}
	}
	for side := 0; t.cull && side < sides; side++ {
		for {
			j := t.neighbour(i, side)
			if j < 0 || !t.nodes[j].visible || t.nodes[j].level-(n.level-1) <= maxStep {
				break
			}
			if !t.split(j, overshoot) {
				return false
			}
		}
	}
	t.nodes[i].children = int32(len(t.nodes))
	for q := range int32(4) {
		t.add(node{level: n.level - 1, x: n.x*2 + q&1, z: n.z*2 + q>>1, parent: i, tile: tile, bounds: n.childBounds(q)}, n.error)
	}
	return true
}
