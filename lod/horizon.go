package lod

import "math"

// columns is how finely the horizon is kept. Twice as many hide no more.
const columns = 128

// A horizon is the outline of the ground drawn so far, when that is drawn from front to back. A ray that passes under
// it has met the ground already, so a patch that lies wholly under it cannot be seen (Downs, Möller and Séquin, 2001).
//
// It is kept on an upright plane in front of the camera. There, as in no tilted picture, a plumb line stays in its column.
type horizon struct {
	heights [columns]float32 // over the distance ahead; nowhere in its column is the outline lower
	right   [2]float32       // the camera's, along x and z
	margin  float32          // metres by which the camera may be off
	scale   float32          // columns for a metre to the right at a metre ahead; 0 if the horizon hides nothing
}

// steepest is the cosine of the steepest ray that an upright plane can take without wasting its columns.
const steepest = 0.2

// start clears the horizon. It holds only for a camera that has ground beneath it.
func (h *horizon) start(v *View, overGround bool) {
	h.right, h.scale = [2]float32{float32(v.upright.right[0]), float32(v.upright.right[2])}, 0
	if ahead := v.upright.cosPitch - v.upright.tanY*math.Abs(v.Forward[1]); ahead > steepest && overGround {
		h.scale = float32(columns / 2 * ahead / v.upright.tanX)
	}
	h.margin = v.margin
	for i := range h.heights {
		h.heights[i] = -math.MaxFloat32
	}
}

// A slab holds a patch between two parallel planes, in metres from the camera.
type slab struct {
	x, z      [2]float32 // its edges
	under     float32    // the lower plane at the north-west corner
	rise      [2]float32
	thickness float32
}

// shows reports whether part of a slab may stand above the horizon. If so the horizon rises to its underside.
func (h *horizon) shows(s *slab) bool {
	left, right, top := float32(math.MaxFloat32), float32(-math.MaxFloat32), float32(-math.MaxFloat32)
	var leftHeight, rightHeight float32
	closest := float32(math.MaxFloat32)
	for q := range 4 {
		x, z := s.x[q&1], s.z[q>>1]
		ahead := x*h.right[1] - z*h.right[0]
		if !(ahead > nearest+h.margin) {
			return true
		}
		closest = fastMin(closest, ahead)
		per := 1 / ahead
		column := (x*h.right[0]+z*h.right[1])*per*h.scale + columns/2
		height := (s.under + s.rise[0]*float32(q&1) + s.rise[1]*float32(q>>1)) * per
		top = fastMax(top, height+s.thickness*per)
		if column < left {
			left, leftHeight = column, height
		}
		if column > right {
			right, rightHeight = column, height
		}
	}
	if !(right >= 0 && left < columns) {
		return h.margin > 0 // a camera that has moved may see what is beside the columns
	}
	if (h.margin == 0 || left >= 0 && right < columns) && h.hides(int(fastMax(left, 0)), int(fastMin(right, columns-1)), top) {
		return false
	}

	slope := (rightHeight - leftHeight) / (right - left)
	if h.margin > 0 {
		// From anywhere within the margin the slab must still hide as much, so it is trimmed by the most that it can seem to shift.
		shift := h.margin / (closest - h.margin)
		across := shift * (h.scale + fastMax(abs(left-columns/2), abs(right-columns/2)))
		leftHeight += (slope-abs(slope))*across - shift*(1+fastMax(abs(leftHeight), abs(rightHeight)))
		left, right = left+across, right-across
		if !(left < right && right >= 0 && left < columns) {
			return true
		}
	}
	// Only a column that the slab crosses from side to side can rise, and only to its lower side.
	first, last := int(fastMax(left, 0)), int(fastMin(right, columns-1))
	if left > 0 {
		first++
	}
	if right >= columns {
		last++
	}
	height := leftHeight + slope*(float32(first)-left) + fastMin(slope, 0)
	for i := first; i < last; i, height = i+1, height+slope {
		h.heights[i] = fastMax(height, h.heights[i])
	}
	return true
}

// Hides reports whether the patches of the last Select hide all of a box that lies outside the world.
func (t *Terrain) Hides(b Box) bool {
	h := t.horizon // a copy, which the box may raise
	s := slab{x: [2]float32{b.Min[0], b.Max[0]}, z: [2]float32{b.Min[2], b.Max[2]}, under: b.Min[1], thickness: b.Max[1] - b.Min[1]}
	s.bend(float32(t.view.Curvature))
	return h.scale > 0 && !h.shows(&s)
}

// hides reports whether the horizon is above a height in each of some columns.
func (h *horizon) hides(first, last int, top float32) bool {
	for _, height := range h.heights[first : last+1] {
		if !(height > top) {
			return false
		}
	}
	return true
}
