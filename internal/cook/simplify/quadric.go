package simplify

// A quadric is a weighted sum of squared distances from planes, as the upper half of a symmetric 4×4 matrix.
type quadric struct {
	terms  [10]float64
	weight float64
}

// planeQuadric is for the plane through p with the unit normal n.
func planeQuadric(p, n vec, weight float64) quadric {
	a, b, c, d := n[0], n[1], n[2], -n.Dot(p)
	q := quadric{[10]float64{a * a, a * b, a * c, a * d, b * b, b * c, b * d, c * c, c * d, d * d}, weight}
	for i := range q.terms {
		q.terms[i] *= weight
	}
	return q
}

func (q *quadric) add(r *quadric) {
	for i, term := range r.terms {
		q.terms[i] += term
	}
	q.weight += r.weight
}

// at returns the mean squared distance of p from the planes.
func (q *quadric) at(p vec) float64 {
	if q.weight == 0 {
		return 0
	}
	t, x, y, z := &q.terms, p[0], p[1], p[2]
	sum := x*(t[0]*x+2*(t[1]*y+t[2]*z+t[3])) + y*(t[4]*y+2*(t[5]*z+t[6])) + z*(t[7]*z+2*t[8]) + t[9]
	return max(sum, 0) / q.weight
}
