package assets

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Raycast finds the first point within some metres at which a ray is at or under the ground that Height describes, inside the
// world. The direction has unit length. Like Height, it waits for the drive.
func (w *World) Raycast(origin, direction mgl64.Vec3, maxDistance float64) (point, normal mgl64.Vec3, found bool, err error) {
	for axis, step := range direction {
		if math.Abs(step) < 1e-12 { // dividing by it could give an infinite distance
			direction[axis] = 0
		}
	}
	r := groundRay{world: w, origin: origin, direction: direction}
	distance, found := r.throughTile(Address{Table: Tiles, Level: w.Levels(Tiles) - 1}, 0, maxDistance)
	if !found || r.err != nil {
		return point, normal, false, r.err
	}
	point = r.at(distance)
	d := min(w.FineSpacing()[0], w.FineSpacing()[1]) / 100
	east, south := r.height(point[0]+d, point[2])-r.height(point[0]-d, point[2]), r.height(point[0], point[2]+d)-r.height(point[0], point[2]-d)
	return point, mgl64.Vec3{-east, 2 * d, -south}.Normalize(), r.err == nil, r.err
}

type groundRay struct {
	world             *World
	origin, direction mgl64.Vec3
	err               error // the first
}

func (r *groundRay) at(distance float64) mgl64.Vec3 { return r.origin.Add(r.direction.Mul(distance)) }

func (r *groundRay) height(x, z float64) (h float64) {
	if r.err == nil {
		h, r.err = r.world.Height(x, z)
	}
	return h
}

// clip shortens a stretch of the ray to where its coordinate on an axis lies between two values.
func (r *groundRay) clip(axis int, low, high, near, far float64) (float64, float64) {
	if r.direction[axis] == 0 {
		if r.origin[axis] < low || r.origin[axis] > high {
			return 1, 0
		}
		return near, far
	}
	a, b := (low-r.origin[axis])/r.direction[axis], (high-r.origin[axis])/r.direction[axis]
	return max(near, min(a, b)), min(far, max(a, b))
}

// throughTile searches a stretch of the ray over one tile. It descends the quadtree, nearest child first, and passes over the tiles
// whose highest point the ray clears.
func (r *groundRay) throughTile(a Address, near, far float64) (distance float64, found bool) {
	w := r.world
	if columns, rows := w.Grid(Tiles, a.Level); a.X >= columns || a.Z >= rows || r.err != nil {
		return 0, false
	}
	for i, tile := range [2]int{a.X, a.Z} {
		side := math.Ldexp(TileQuads*w.Spacing[i], a.Level)
		near, far = r.clip(2*i, float64(tile)*side, min(float64(tile+1)*side, w.Size()[i]), near, far)
	}
	if near > far {
		return 0, false
	}
	var entry Entry
	entry, r.err = w.Lookup(a)
	if a.Level < 0 && entry.Size == 0 {
		return r.throughQuads(0, near, far)
	}
	if near, far = r.clip(1, math.Inf(-1), float64(entry.High)+1, near, far); near > far {
		return 0, false
	}
	if a.Level == -w.FineLevels {
		if r.direction[1] < 0 { // below the lowest point, the ray is under the ground for certain
			far = min(far, max(near, (float64(entry.Low)-1-r.origin[1])/r.direction[1]))
		}
		return r.throughQuads(a.Level, near, far)
	}
	first := 0
	if r.direction[0] < 0 {
		first |= 1
	}
	if r.direction[2] < 0 {
		first |= 2
	}
	for q := 0; q < 4 && !found; q++ {
		distance, found = r.throughTile(Address{Table: Tiles, Level: a.Level - 1, X: 2*a.X + (q^first)&1, Z: 2*a.Z + (q^first)>>1}, near, far)
	}
	return distance, found
}

// throughQuads goes from one quad of a level to the next. Within a quad the ground is bilinear, so the ray's height above it is a parabola.
func (r *groundRay) throughQuads(level int, near, far float64) (distance float64, found bool) {
	above := func(distance float64) float64 {
		p := r.at(distance)
		return p[1] - r.height(p[0], p[2])
	}
	for start := near; r.err == nil; {
		end := far
		for i, spacing := range r.world.Spacing {
			spacing = math.Ldexp(spacing, level)
			if step := r.direction[2*i]; step != 0 {
				sample := math.Floor(r.at(start)[2*i]/spacing + math.Copysign(1e-6, step))
				if step > 0 {
					sample++
				}
				end = min(end, (sample*spacing-r.origin[2*i])/step)
			}
		}
		// The parabola is a·s² + b·s + c, for s from 0 at the start to 1 at the end.
		c, middle, last := above(start), above((start+end)/2), above(end)
		a, b := 2*(c+last)-4*middle, 4*middle-3*c-last
		if c <= 0 {
			return start, true
		}
		if s := 2 * c / (math.Sqrt(b*b-4*a*c) - b); s >= 0 && s <= 1 {
			return start + s*(end-start), true
		}
		if end >= far || end <= start {
			return end, last <= 0
		}
		start = end
	}
	return 0, false
}
