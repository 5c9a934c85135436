package osm

import (
	"cmp"
	"math"
	"slices"
)

// joinWays joins ways end to end, in either direction, into chains that are as long as can be. A closed one ends with its first node.
func joinWays(ways []way) (chains [][]int64) {
	ends := map[int64][]int{}
	for i, w := range ways {
		if !w.closed() {
			ends[w.nodes[0]], ends[w.nodes[len(w.nodes)-1]] = append(ends[w.nodes[0]], i), append(ends[w.nodes[len(w.nodes)-1]], i)
		}
	}
	used := make([]bool, len(ways))
	for i, w := range ways {
		if used[i] {
			continue
		}
		used[i] = true
		chain := slices.Clone(w.nodes)
		for range 2 { // from each end
			for last := chain[len(chain)-1]; last != chain[0]; last = chain[len(chain)-1] {
				k := slices.IndexFunc(ends[last], func(next int) bool { return !used[next] })
				if k < 0 {
					break
				}
				next, at := ways[ends[last][k]].nodes, len(chain)-1
				used[ends[last][k]] = true
				chain = append(chain[:at], next...)
				if next[0] != last {
					slices.Reverse(chain[at:])
				}
			}
			slices.Reverse(chain)
		}
		chains = append(chains, chain)
	}
	return chains
}

// nest sorts rings into polygons, each an outline and its holes. It goes by what lies in what, since the roles that members are given
// are often missing or wrong.
func nest(rings [][]Point) (polygons [][][]Point) {
	type nested struct {
		points  []Point
		box     Rect
		area    float64
		polygon int // which it is the outline of, or -1
	}
	all := make([]nested, len(rings))
	for i, ring := range rings {
		all[i] = nested{ring, Around(ring...), Area(ring), -1}
	}
	slices.SortStableFunc(all, func(a, b nested) int { return cmp.Compare(math.Abs(b.area), math.Abs(a.area)) })
	for i := range all {
		r, parent := &all[i], -1
		for k := i - 1; k >= 0; k-- {
			if all[k].box.Holds(r.box.Low) && all[k].box.Holds(r.box.High) && mostlyInside(r.points, all[k].points) {
				parent = all[k].polygon
				break
			}
		}
		if (r.area > 0) != (parent < 0) {
			slices.Reverse(r.points)
		}
		if parent < 0 {
			r.polygon, polygons = len(polygons), append(polygons, [][]Point{r.points})
		} else {
			polygons[parent] = append(polygons[parent], r.points)
		}
	}
	return polygons
}

// mostlyInside tries a few points of a ring, as some may lie on the other's edge.
func mostlyInside(ring, other []Point) bool {
	const tries = 7
	votes := 0
	for i := range tries {
		k := i * len(ring) / tries
		if Inside(ring[k].Step(ring[k].To(ring[(k+1)%len(ring)]), 0.5), other) {
			votes++
		}
	}
	return votes > tries/2
}
