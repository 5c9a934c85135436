package lod

import (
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
	Patches []Patch // roughly nearest first
	// Clearing is 0 unless the ground under the camera is late and may be above it. Then it is the radius in metres
	// within which every vertex must be drawn below the camera.
	Clearing float32
	Examined int // patches looked at to make the cut
}

// A Patch is 16×16 quads to draw.
type Patch struct {
	Level int32
	X, Z  int32   // in patches of this level
	Tile  uint64  // the Handle of the tile that holds its heights
	Morph float32 // 0 is its own shape, 1 its parent's
	Edges [sides]Edge
	Error float32 // on screen, in multiples of the error allowed; above 1 only while finer tiles are missing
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
	j := n.beside[side]
	for j >= 0 && t.nodes[j].children != 0 && t.nodes[j].level > n.level {
		x, z := n.x+stepX[side], n.z+stepZ[side]
		down := uint(t.nodes[j].level - 1 - n.level)
		j = t.nodes[j].children + z>>down&1*2 + x>>down&1
	}
	n.beside[side] = j
	return j
}

var stepX, stepZ = [sides]int32{west: -1, east: 1}, [sides]int32{north: -1, south: 1}

func (t *Terrain) edge(i int32, side int) Edge {
	n := &t.nodes[i]
	j := t.neighbour(i, side)
	if j < 0 || !t.nodes[j].visible || t.nodes[j].children != 0 {
		return Edge{Morph: n.morph} // whatever is there is finer, and follows this patch
	}
	other := &t.nodes[j]
	if other.level == n.level && other.morph < n.morph {
		return Edge{Morph: n.morph}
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
		if t.project(box.Distance(), b.Error, n.error)*maxErrorPixels > 1 {
			bits |= 1 << q
		}
	}
	return bits
}

// band sorts distances into four bands for each doubling, which is order enough to spare hidden pixels their shading.
func band(distance float32) int {
	return min(max(int(math.Float32bits(distance)>>21)-127<<2, 0), bands-1)
}

const bands = 4 * 24

func (t *Terrain) collect(maxErrorPixels float32) {
	var next [bands + 1]int
	for i := range t.nodes {
		if n := &t.nodes[i]; n.visible && n.children == 0 {
			next[band(n.distance)+1]++
		}
	}
	for b := range bands {
		next[b+1] += next[b]
	}
	patches := slices.Grow(t.cut.Patches[:0], next[bands])[:next[bands]]
	for i := range t.nodes {
		n := &t.nodes[i]
		if !n.visible || n.children != 0 {
			continue
		}
		at := &next[band(n.distance)]
		p := &patches[*at]
		*at++
		p.Level, p.X, p.Z, p.Tile, p.Morph, p.Error, p.Coarse = n.level, n.x, n.z, n.tile.Handle, n.morph, n.error, t.coarseQuarters(n, maxErrorPixels)
		for side := range sides {
			p.Edges[side] = t.edge(int32(i), side)
		}
	}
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
		if !n.late || n.children != 0 {
			continue
		}
		if box, _ := t.boxOf(n.level, n.x, n.z, n.bounds); box.Max[1] < 0 || box.GroundDistance() > 0 {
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
