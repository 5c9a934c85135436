package lod

import (
	"cmp"
	"math"
	"slices"
)

// The sides of a patch, in the order of Patch.Edges. Flipping the lowest bit gives the opposite side.
const (
	west = iota
	east
	north
	south
	sides
)

// maxStep is the most levels by which neighbours differ. At three, a patch's corners still fall on vertices that the
// coarser neighbour never morphs, so only edges need to agree.
const maxStep = 3

// The shape of the clearing: flat, ClearingDepth metres below the camera, then rising at ClearingSlope.
const (
	ClearingDepth = 1.5
	ClearingSlope = 2.0
)

// A Cut is a set of patches that covers the visible ground exactly once.
type Cut struct {
	Patches []Patch // nearest first
	// Clearing is 0 unless the ground under the camera is late and may be above it. Then it is the radius in metres
	// within which every vertex must be drawn below the camera.
	Clearing float32
	Examined int // patches looked at to make the cut
}

// A Patch is 16×16 quads to draw.
type Patch struct {
	Level    int32
	X, Z     int32   // in patches of this level
	Tile     uint64  // the Handle of the tile that holds its heights
	Morph    float32 // 0 is its own shape, 1 its parent's
	Edges    [sides]Edge
	Distance float32 // metres
	Error    float32 // on screen, in multiples of the error allowed; above 1 only while finer tiles are missing
	// Coarse has bit 2z+x set for each quarter that is more than one level short of a one-pixel error.
	Coarse uint8
}

// An Edge says how to draw the west, east, north or south side of a patch so that it meets the neighbour.
type Edge struct {
	Step  uint8   // keep every 2^Step-th vertex
	Morph float32 // of the vertices kept
}

// neighbour returns the node beside node i on the same level, or else the coarser leaf there, or -1 at the border.
func (t *Terrain) neighbour(i int32, side int) int32 {
	n := &t.nodes[i]
	x, z := n.x+[sides]int32{west: -1, east: 1}[side], n.z+[sides]int32{north: -1, south: 1}[side]
	if n.parent < 0 {
		if x < 0 || z < 0 || x >= tilePatches || z >= tilePatches {
			return -1
		}
		return z*tilePatches + x
	}
	above := n.parent
	if x>>1 != n.x>>1 || z>>1 != n.z>>1 {
		if above = t.neighbour(above, side); above < 0 || t.nodes[above].children == 0 {
			return above
		}
	}
	return t.nodes[above].children + z&1*2 + x&1
}

func (t *Terrain) edge(i int32, side int) Edge {
	n := &t.nodes[i]
	j := t.neighbour(i, side)
	if j < 0 || !t.nodes[j].visible || t.nodes[j].children != 0 {
		return Edge{Morph: n.morph} // whatever is there is finer, and follows this patch
	}
	other := &t.nodes[j]
	if other.level == n.level {
		return Edge{Morph: max(n.morph, other.morph)}
	}
	return Edge{Step: uint8(other.level - n.level), Morph: other.morph}
}

// coarseQuarters finds the quarters of a leaf that a one-pixel error would split twice or more.
func (t *Terrain) coarseQuarters(n *node, maxErrorPixels float32) (bits uint8) {
	if n.error*maxErrorPixels <= morphSpan || n.level <= FinestLevel+1 {
		return 0
	}
	for q := range int32(4) {
		b := n.childBounds(q)
		box, _ := t.boxOf(n.level-1, n.x*2+q&1, n.z*2+q>>1, b)
		if t.project(&box, b.Error, n.error)*maxErrorPixels > 1 {
			bits |= 1 << q
		}
	}
	return bits
}

func (t *Terrain) collect(maxErrorPixels float32) {
	patches := t.cut.Patches[:0]
	for i := range t.nodes {
		n := &t.nodes[i]
		if !n.visible || n.children != 0 {
			continue
		}
		p := Patch{Level: n.level, X: n.x, Z: n.z, Tile: n.tile.Handle, Morph: n.morph, Distance: n.box.Distance(),
			Error: n.error, Coarse: t.coarseQuarters(n, maxErrorPixels)}
		for side := range sides {
			p.Edges[side] = t.edge(int32(i), side)
		}
		patches = append(patches, p)
	}
	slices.SortFunc(patches, func(a, b Patch) int {
		if a.Distance != b.Distance {
			return cmp.Compare(a.Distance, b.Distance)
		}
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X))
	})
	t.cut = Cut{Patches: patches, Clearing: t.clearing, Examined: len(t.nodes)}
}

// clearingCeiling is the greatest height, from the camera, at which ground is drawn at a distance.
func clearingCeiling(distance, radius float32) float32 {
	return max(distance-radius, 0)*ClearingSlope - ClearingDepth
}

// clearingNeeded returns the reach of the triangle under the camera, if that is a stand-in which may pass above it.
func (t *Terrain) clearingNeeded() float32 {
	for i := range t.nodes {
		n := &t.nodes[i]
		if !n.late || n.children != 0 || n.box.Max[1] < 0 || n.box.GroundDistance() > 0 {
			continue
		}
		var step uint8
		for side := range sides {
			step = max(step, t.edge(int32(i), side).Step)
		}
		return float32(math.Ldexp(math.Hypot(t.Spacing[0], t.Spacing[1]), int(n.level)+int(step)))
	}
	return 0
}
