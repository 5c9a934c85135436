package osm

import "slices"

// Area returns a ring's area in square metres. It is positive if the ring turns from x towards z, which is clockwise as seen from above.
func Area(ring []Point) (sum float64) {
	for i := 2; i < len(ring); i++ {
		sum += cross(ring[0], ring[i-1], ring[i])
	}
	return sum / 2
}

func cross(origin, a, b Point) float64 { return origin.To(a).Right().Dot(origin.To(b)) }

// Inside reports whether a point is in a ring, by the even-odd rule.
func Inside(p Point, ring []Point) (inside bool) {
	a := ring[len(ring)-1]
	for _, b := range ring {
		if (a.Z > p.Z) != (b.Z > p.Z) && p.X < a.X+(p.Z-a.Z)/(b.Z-a.Z)*(b.X-a.X) {
			inside = !inside
		}
		a = b
	}
	return inside
}

// crossesItself compares all pairs of edges, so it is for small rings.
func crossesItself(ring []Point) bool {
	for i, a := range ring {
		b := ring[(i+1)%len(ring)]
		for j := i + 2; j < len(ring); j++ {
			c, d := ring[j], ring[(j+1)%len(ring)]
			if cross(a, b, c)*cross(a, b, d) < -1e-9 && cross(c, d, a)*cross(c, d, b) < -1e-9 {
				return true
			}
		}
	}
	return false
}

// beyond returns how far a point is outside one of the four sides.
func (r Rect) beyond(side int, p Point) float64 {
	return [...]float64{r.Low.X - p.X, p.X - r.High.X, r.Low.Z - p.Z, p.Z - r.High.Z}[side]
}

// crossing returns where a segment passes one of the sides.
func (r Rect) crossing(side int, a, b Point) Point {
	p := a.Step(a.To(b), r.beyond(side, a)/(r.beyond(side, a)-r.beyond(side, b)))
	return [...]Point{{X: r.Low.X, Z: p.Z}, {X: r.High.X, Z: p.Z}, {X: p.X, Z: r.Low.Z}, {X: p.X, Z: r.High.Z}}[side]
}

// ClipLine returns the pieces of a line that are in r.
func (r Rect) ClipLine(line []Point) (pieces [][]Point) {
segments:
	for i := 1; i < len(line); i++ {
		a, b := line[i-1], line[i]
		for side := range 4 {
			switch outA, outB := r.beyond(side, a) > 0, r.beyond(side, b) > 0; {
			case outA && outB:
				continue segments
			case outA:
				a = r.crossing(side, a, b)
			case outB:
				b = r.crossing(side, a, b)
			}
		}
		switch last := len(pieces) - 1; {
		case a == b:
		case last >= 0 && pieces[last][len(pieces[last])-1] == a:
			pieces[last] = append(pieces[last], b)
		default:
			pieces = append(pieces, []Point{a, b})
		}
	}
	return pieces
}

// ClipRing returns the part of a ring's area that is in r, by Sutherland and Hodgman's method, or nil. Parts that r separates stay
// joined along its edge.
func (r Rect) ClipRing(ring []Point) []Point {
	for side := 0; side < 4 && len(ring) > 0; side++ {
		var kept []Point
		a := ring[len(ring)-1]
		for _, b := range ring {
			if (r.beyond(side, a) > 0) != (r.beyond(side, b) > 0) {
				kept = append(kept, r.crossing(side, a, b))
			}
			if r.beyond(side, b) <= 0 {
				kept = append(kept, b)
			}
			a = b
		}
		ring = kept
	}
	return tidyRing(ring)
}

// tidyRing drops repeated points. It returns nil if fewer than three are left.
func tidyRing(ring []Point) []Point {
	ring = slices.Compact(ring)
	if last := len(ring) - 1; last > 0 && ring[0] == ring[last] {
		ring = ring[:last]
	}
	if len(ring) < 3 {
		return nil
	}
	return ring
}
