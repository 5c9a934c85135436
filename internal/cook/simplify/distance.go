package simplify

import (
	"cmp"
	"math"
	"slices"
)

// A Triangle is three positions.
type Triangle [3][3]float32

// Distance returns how far the furthest point of either surface is from the other: the Hausdorff distance, sampled at
// the corners, the middles of the edges and the centre of every triangle. Neither surface may be empty.
func Distance(a, b []Triangle) float32 {
	return float32(between(newTree(slices.Clone(a)), newTree(slices.Clone(b))))
}

func between(a, b *tree) float64 {
	var worst float64 // squared
	for _, pair := range [...][2]*tree{{a, b}, {b, a}} {
		for _, t := range pair[0].triangles {
			p, q, r := widen(t[0]), widen(t[1]), widen(t[2])
			for _, sample := range [...]vec{p, q, r, p.Add(q).Mul(0.5), q.Add(r).Mul(0.5), r.Add(p).Mul(0.5), p.Add(q).Add(r).Mul(1.0 / 3)} {
				worst = max(worst, pair[1].nearest(sample, worst, math.Inf(1)))
			}
		}
	}
	return math.Sqrt(worst)
}

// A tree is a hierarchy of boxes around triangles.
type tree struct {
	low, high vec
	triangles []Triangle
	halves    [2]*tree
}

// newTree reorders triangles.
func newTree(triangles []Triangle) *tree {
	t := &tree{low: widen(triangles[0][0]), high: widen(triangles[0][0]), triangles: triangles}
	for _, triangle := range triangles {
		for _, p := range triangle {
			for axis, v := range widen(p) {
				t.low[axis], t.high[axis] = min(t.low[axis], v), max(t.high[axis], v)
			}
		}
	}
	if len(triangles) > 4 {
		size := t.high.Sub(t.low)
		axis := slices.Index(size[:], slices.Max(size[:]))
		slices.SortFunc(triangles, func(a, b Triangle) int {
			return cmp.Compare(a[0][axis]+a[1][axis]+a[2][axis], b[0][axis]+b[1][axis]+b[2][axis])
		})
		t.halves = [2]*tree{newTree(triangles[:len(triangles)/2]), newTree(triangles[len(triangles)/2:])}
	}
	return t
}

// nearest lowers best to the squared distance from p to the triangles. It stops at enough, since only a point that is
// further than the worst so far matters, and that is what makes measuring cheap.
func (t *tree) nearest(p vec, enough, best float64) float64 {
	if t.halves[0] == nil {
		for _, triangle := range t.triangles {
			a, b, c := widen(triangle[0]), widen(triangle[1]), widen(triangle[2])
			w := closest(p, a, b, c)
			best = min(best, a.Mul(w[0]).Add(b.Mul(w[1])).Add(c.Mul(w[2])).Sub(p).LenSqr())
		}
		return best
	}
	near, far := t.halves[0], t.halves[1]
	toNear, toFar := near.toBox(p), far.toBox(p)
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if toNear < best {
		best = near.nearest(p, enough, best)
	}
	if toFar < best && best > enough {
		best = far.nearest(p, enough, best)
	}
	return best
}

func (t *tree) toBox(p vec) (squared float64) {
	for axis, v := range p {
		if d := t.low[axis] - v; d > 0 {
			squared += d * d
		} else if d := v - t.high[axis]; d > 0 {
			squared += d * d
		}
	}
	return squared
}

// closest returns the weights of a, b and c that give the point of their triangle nearest to p.
func closest(p, a, b, c vec) vec {
	if normal := b.Sub(a).Cross(c.Sub(a)); normal.LenSqr() > 0 {
		wa, wb := b.Sub(p).Cross(c.Sub(p)).Dot(normal)/normal.LenSqr(), c.Sub(p).Cross(a.Sub(p)).Dot(normal)/normal.LenSqr()
		if wa >= 0 && wb >= 0 && wa+wb <= 1 {
			return vec{wa, wb, 1 - wa - wb}
		}
	}
	corners, weights, best := [3]vec{a, b, c}, vec{1}, math.Inf(1)
	for i, from := range corners {
		along, t := corners[(i+1)%3].Sub(from), 0.0
		if along.LenSqr() > 0 {
			t = min(max(p.Sub(from).Dot(along)/along.LenSqr(), 0), 1)
		}
		if d := from.Add(along.Mul(t)).Sub(p).LenSqr(); d < best {
			best, weights = d, vec{}
			weights[i], weights[(i+1)%3] = 1-t, t
		}
	}
	return weights
}
