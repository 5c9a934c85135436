package lod

import "math"

// The sides of a patch, in the order of Patch.Edges. Flipping the lowest bit gives the opposite side.
const (
	west = iota
	east
	north
	south
	sides
)

// maxStep is the most levels by which neighbours differ. At that, a patch's corners still fall on vertices that the
// coarser neighbour never morphs, so only edges need to agree.
func (t *Terrain) maxStep() int32 { return 2 + int32(t.patchSize) }

// Ground that is lowered to clear the camera is flat at ClearanceDepth metres below it, and then rises at ClearanceSlope.
const (
	ClearanceDepth = 1.5
	ClearanceSlope = 2.0
)

// A Cut is a set of patches that covers the visible ground exactly once.
type Cut struct {
	Patches []Patch // none before one that hides it
	Quads   int     // along the side of each: 8, 16 or 32
	// ClearanceRadius is 0 unless the camera is underground, or the ground under it is still coarse and may be above it. Then it
	// is the radius in metres within which every vertex must be drawn below the camera.
	ClearanceRadius float32
	Coarse          bool // some patch has a coarse quarter
}

// A Patch is a square of quads to draw.
type Patch struct {
	Level int32
	X, Z  int32  // in patches of this level
	Tile  uint64 // the Handle of the tile that holds its heights
	// Subdivision is how many levels it is finer than that tile.
	Subdivision int8
	Morph       float32 // 0 is its own shape, 1 its parent's
	Edges       [sides]Edge
	Error       float32 // on screen, in multiples of the error allowed; above 1 only while finer tiles are missing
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
		x, z, s := n.x*2+q&1, n.z*2+q>>1, n.shape
		if t.patchSize > 0 && n.subdivision == 0 {
			s = n.tile.shape(t.patchSize-1, x, z)
		}
		var box Box
		if t.place(&box, n.level+int32(t.patchSize)-1, x, z, s) && t.project(box.Distance(), s.finer*s.metres(&box, float32(t.view.Position[1]))*n.share(), n.error)*maxErrorPixels > 1 {
			bits |= 1 << q
		}
	}
	return bits
}

func (t *Terrain) collect(maxErrorPixels float32) {
	t.cut = Cut{Patches: t.cut.Patches[:0], Quads: minQuads << t.patchSize, ClearanceRadius: t.clearance}
	if len(t.nodes) == 0 {
		return
	}
	eye := [2]float64{t.view.Position[0] / t.Spacing[0], t.view.Position[2] / t.Spacing[1]}
	margin := float64(t.view.margin) / min(t.Spacing[0], t.Spacing[1])
	over := eye[0] >= margin && eye[1] >= margin && eye[0] <= float64(t.Samples[0]-1)-margin && eye[1] <= float64(t.Samples[1]-1)-margin
	t.horizon.start(t.view, over && t.clearance == 0)

	// Rows and columns go outwards from the camera's, first one way and then the other.
	side := t.side()
	outwards := func(i int32, at float64) int32 {
		if from := int32(min(max(at/samplesAcross(t.nodes[0].level+int32(t.patchSize)), 0), float64(side-1))); i <= from {
			return from - i
		}
		return i
	}
	for z := range side {
		for x := range side {
			if i := outwards(z, eye[1])*side + outwards(x, eye[0]); t.nodes[i].visible {
				t.visit(i, &eye, maxErrorPixels)
			}
		}
	}
}

// visit adds the leaves under a node to the cut, from front to back, but for those that the ones before hide.
func (t *Terrain) visit(i int32, eye *[2]float64, maxErrorPixels float32) {
	n := &t.nodes[i]
	side := samplesAcross(n.level + int32(t.patchSize))
	if n.children != 0 {
		var first int32
		if eye[0] > (float64(n.x)+0.5)*side {
			first |= 1
		}
		if eye[1] > (float64(n.z)+0.5)*side {
			first |= 2
		}
		for q := range int32(4) {
			if child := n.children + (q ^ first); t.nodes[child].visible {
				t.visit(child, eye, maxErrorPixels)
			}
		}
		return
	}
	if t.horizon.scale > 0 {
		var s slab
		t.enclose(&s, n, side)
		s.bend(float32(t.view.Curvature))
		if !t.horizon.shows(&s) {
			return
		}
	}
	t.cut.Patches = append(t.cut.Patches, Patch{})
	p := &t.cut.Patches[len(t.cut.Patches)-1]
	p.Level, p.X, p.Z, p.Tile, p.Morph, p.Error, p.Coarse = n.level, n.x, n.z, n.tile.Handle, n.morph, n.error, t.coarseQuarters(n, maxErrorPixels)
	p.Subdivision = n.subdivision
	t.cut.Coarse = t.cut.Coarse || p.Coarse != 0
	for side := range sides {
		p.Edges[side] = t.edge(i, side)
	}
}

// enclose finds a slab that holds a leaf however it is morphed or stitched, since its vertices stay between its samples.
func (t *Terrain) enclose(s *slab, n *node, side float64) {
	var box Box
	t.place(&box, n.level+int32(t.patchSize), n.x, n.z, n.shape)
	s.x[0], s.x[1], s.z[0], s.z[1] = box.Min[0], box.Max[0], box.Min[2], box.Max[2]
	if float64(n.x+1)*side > float64(t.Samples[0]-1) || float64(n.z+1)*side > float64(t.Samples[1]-1) {
		s.under, s.thickness = box.Min[1], box.Max[1]-box.Min[1] // it is squeezed to end at the world's edge
		return
	}
	parts := int32(1) << uint(n.subdivision) // of its shape, along each side
	share := 1 / float32(parts)
	s.rise[0], s.rise[1], s.thickness = n.shape.rise[0]*share, n.shape.rise[1]*share, n.shape.over-n.shape.under
	s.under = float32(float64(n.shape.under)-t.view.Position[1]) +
		n.shape.rise[0]*(float32(n.x&(parts-1))*share-0.5) + n.shape.rise[1]*(float32(n.z&(parts-1))*share-0.5)
}

// clearanceCeiling is the greatest height, from the camera, at which ground is drawn at a distance.
func clearanceCeiling(distance, radius float32) float32 {
	return max(distance-radius, 0)*ClearanceSlope - ClearanceDepth
}

// clearanceNeeded returns the reach of the triangle under the camera, if the camera is underground or that is a stand-in which
// may pass above it.
func (t *Terrain) clearanceNeeded() float32 {
	for i := range t.nodes {
		n := &t.nodes[i]
		if !n.missingTile && !t.view.Underground || n.children != 0 {
			continue
		}
		var box Box
		t.place(&box, n.level+int32(t.patchSize), n.x, n.z, n.shape)
		if box.Max[1] < -t.view.margin || box.GroundDistance() > t.view.margin {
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
