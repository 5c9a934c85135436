package polygon

import (
	"cmp"
	"math"
	"slices"
)

// Triangles cuts the polygon up by clipping ears. They count its corners ring after ring, and turn as its outer ring does.
func (p Polygon) Triangles() (triangles [][3]int) {
	points := slices.Concat(p...)
	left := p.joinHoles(points)
	for i, tried := 0, 0; len(left) >= 3; i++ {
		i %= len(left)
		ear := [3]int{left[(i+len(left)-1)%len(left)], left[i], left[(i+1)%len(left)]}
		a, b, c := points[ear[0]], points[ear[1]], points[ear[2]]
		area := turn(a, b, c)
		blocks := func(k int) bool {
			q := points[k]
			return q != a && q != b && q != c && turn(a, b, q) >= 0 && turn(b, c, q) >= 0 && turn(c, a, q) >= 0
		}
		// Where rounding leaves no ear at all, any corner must go.
		tried++
		if math.Abs(area) < 1e-9 || tried > len(left) || area > 0 && !slices.ContainsFunc(left, blocks) {
			if area >= 1e-9 {
				triangles = append(triangles, ear)
			}
			left, tried = slices.Delete(left, i, i+1), 0
		}
	}
	return triangles
}

// joinHoles returns the corners as one ring, which goes to each hole, round it, and back the same way.
func (p Polygon) joinHoles(points []Point) []int {
	rings, first := make([][]int, len(p)), 0
	for i, ring := range p {
		// Each starts at its eastern end. Taken from east to west, a hole can then see some corner that has been joined.
		east := slices.Index(ring, slices.MaxFunc(ring, func(a, b Point) int { return cmp.Compare(a.X, b.X) }))
		for k := range ring {
			rings[i] = append(rings[i], first+(east+k)%len(ring))
		}
		first += len(ring)
	}
	joined, holes := rings[0], rings[1:]
	slices.SortStableFunc(holes, func(a, b []int) int { return cmp.Compare(points[b[0]].X, points[a[0]].X) })
	for i, hole := range holes {
		from, best, nearest := points[hole[0]], 0, math.Inf(1)
		for k, index := range joined {
			to := points[index]
			hides := func(ring []int) bool { return meets(from, to, ring, points) }
			if d := from.To(to).Length(); d < nearest && opensTo(joined, k, from, points) && !hides(joined) && !slices.ContainsFunc(holes[i:], hides) {
				best, nearest = k, d
			}
		}
		joined = slices.Concat(joined[:best+1], hole, hole[:1], joined[best:])
	}
	return joined
}

// opensTo reports whether the inside of a ring, at one of its corners, lies towards q.
func opensTo(ring []int, k int, q Point, points []Point) bool {
	a, b, c := points[ring[(k+len(ring)-1)%len(ring)]], points[ring[k]], points[ring[(k+1)%len(ring)]]
	if turn(a, b, c) > 0 {
		return turn(a, b, q) >= 0 && turn(b, c, q) >= 0
	}
	return turn(a, b, q) >= 0 || turn(b, c, q) >= 0
}

// meets reports whether a ring crosses or touches the line from a to b, other than at its ends.
func meets(a, b Point, ring []int, points []Point) bool {
	for i, index := range ring {
		c, d := points[index], points[ring[(i+1)%len(ring)]]
		if turn(a, b, c)*turn(a, b, d) <= 0 && turn(c, d, a)*turn(c, d, b) < 0 {
			return true
		}
	}
	return false
}
