package nav

// turn is positive if c lies on one side of the line from a to b, and negative on the other.
func turn(a, b, c Point) float64 { return (b[0]-a[0])*(c[1]-a[1]) - (b[1]-a[1])*(c[0]-a[0]) }

// gate returns the ends of the side through which a node is left for its parent: first the one to which turn is
// positive. The first node's gate is the start.
func (s *Search) gate(i int32) (left, right Point) {
	n := &s.nodes[i]
	if n.parent < 0 {
		return n.entry, n.entry
	}
	side := shared(n.rect, s.nodes[n.parent].rect)
	left, right = Point{float64(side.x0), float64(side.z0)}, Point{float64(side.x1), float64(side.z1)}
	if centre := (Point{float64(n.x0+n.x1) / 2, float64(n.z0+n.z1) / 2}); turn(centre, right, left) < 0 {
		return right, left
	}
	return left, right
}

// pull appends the corners of a string that is pulled taut from the end of the corridor back to its start. It looks
// down a funnel that each gate narrows; where one wall would cross the other, the string bends round that other.
func (s *Search) pull(dst []Point, end Point) []Point {
	dst = append(dst, end)
	apex, left, right := end, end, end
	var leftAt, rightAt int32
	for i := s.best; i >= 0; i = s.nodes[i].parent {
		l, r := s.gate(i)
		if turn(l, r, apex) == 0 && (apex[0]-l[0])*(apex[0]-r[0])+(apex[1]-l[1])*(apex[1]-r[1]) <= 0 && left == apex && right == apex {
			continue // the apex is in this gate, which so hides nothing
		}
		if turn(apex, right, r) >= 0 {
			if right != apex && left != apex && turn(apex, left, r) > 0 {
				apex, right, i = left, left, leftAt
				dst = append(dst, apex)
				continue
			}
			right, rightAt = r, i
		}
		if turn(apex, left, l) <= 0 {
			if left != apex && right != apex && turn(apex, right, l) < 0 {
				apex, left, i = right, right, rightAt
				dst = append(dst, apex)
				continue
			}
			left, leftAt = l, i
		}
	}
	if start := s.nodes[0].entry; start != apex {
		dst = append(dst, start)
	}
	return dst
}
