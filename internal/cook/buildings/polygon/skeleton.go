package polygon

import (
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A Skeleton divides a polygon among its edges. Let all edges move inwards at the same speed: each sweeps a face, and the corners trace
// the hips, valleys and ridges of a roof of even pitch (Aichholzer and others, A Novel Type of Skeleton for Polygons, 1995).
type Skeleton struct {
	Nodes []Node // the polygon's corners come first, ring after ring
	// Faces has the nodes round the face of each edge, starting with the edge's two ends.
	Faces [][]int
	// Tops has the nodes round what no edge had reached when they stopped.
	Tops [][]int
}

// A Node is a corner of some faces.
type Node struct {
	Point
	Inset float64 // how far the edges had moved when they reached it
}

// maxSkeletonCorners bounds the time for a skeleton, which grows with the cube of their number.
const maxSkeletonCorners = 200

// A vertex is a corner of the shrinking polygon.
type vertex struct {
	at, velocity   Point
	in, out        int // its edges
	from           int // the node at which it began
	previous, next *vertex
	gone           bool
}

// A wavefront is the shrinking polygon.
type wavefront struct {
	Skeleton
	directions []Point // by edge
	vertices   []*vertex
	inset      float64
	following  map[[2]int]int // by face and node: the next node round it
}

// Skeleton moves the edges by at most some metres. It returns nil if the polygon has too many corners or is too degenerate.
func (p Polygon) Skeleton(limit float64) *Skeleton {
	if p.Corners() > maxSkeletonCorners {
		return nil
	}
	// Parallel walls make many things happen at once. Moving each corner by a fraction of a millimetre puts those in some order.
	for try := range 4 {
		w := newWavefront(p, field.Seed(try))
		for events := 4 * p.Corners(); events > 0 && w.advance(limit); events-- {
			w.removeSlits()
		}
		if w.finish(p) {
			return &w.Skeleton
		}
	}
	return nil
}

func newWavefront(p Polygon, seed field.Seed) *wavefront {
	w, dice := &wavefront{following: map[[2]int]int{}}, seed.Rand()
	for _, ring := range p {
		first, moved := len(w.Nodes), slices.Clone(ring)
		for i := range moved {
			moved[i] = moved[i].Step(Point{X: dice.Range(-1, 1), Z: dice.Range(-1, 1)}, 2e-4)
		}
		for i, at := range moved {
			edge := first + i
			w.Nodes, w.directions = append(w.Nodes, Node{Point: ring[i]}), append(w.directions, at.To(moved.At(i+1)).Unit())
			w.vertices = append(w.vertices, &vertex{at: at, in: first + (i+len(ring)-1)%len(ring), out: edge, from: edge})
			w.following[[2]int{edge, edge}] = first + (i+1)%len(ring)
		}
		for _, v := range w.vertices[first:] {
			w.link(v, w.vertices[v.in], w.vertices[first+(v.out-first+1)%len(ring)])
		}
	}
	return w
}

// link puts a vertex between two others, and sets it moving.
func (w *wavefront) link(v, previous, next *vertex) {
	v.previous, v.next, previous.next, next.previous = previous, next, v, v
	sum := w.directions[v.in].Step(w.directions[v.out], 1).Right()
	v.velocity = Point{}.Step(sum, 2/max(sum.Dot(sum), 1e-24))
}

func (w *wavefront) begin(node, in, out int, previous, next *vertex) {
	v := &vertex{at: w.Nodes[node].Point, in: in, out: out, from: node}
	w.link(v, previous, next)
	w.vertices = append(w.vertices, v)
}

// end stops a vertex at a node. Its path is then a border between the faces of its two edges.
func (w *wavefront) end(v *vertex, node int) {
	v.gone = true
	if v.from != node {
		w.following[[2]int{v.in, v.from}], w.following[[2]int{v.out, node}] = node, v.from
	}
}

func (w *wavefront) addNode(at Point) int {
	w.Nodes = append(w.Nodes, Node{at, w.inset})
	return len(w.Nodes) - 1
}

// nextEvent returns how much further the edges can move, up to the limit. If a vertex then meets its next, it returns that as v. If it
// runs into another edge, that is the one after split.
func (w *wavefront) nextEvent(limit float64) (wait float64, v, split *vertex) {
	wait = limit - w.inset
	for _, a := range w.vertices {
		along := w.directions[a.out]
		if closing := a.next.velocity.To(a.velocity).Dot(along); closing > 0 {
			if t := max(a.at.To(a.next.at).Dot(along)/closing, 0); t < wait {
				wait, v, split = t, a, nil
			}
		}
		if Cross(w.directions[a.in], along) >= 0 {
			continue
		}
		for _, b := range w.vertices {
			if b == a || b == a.next || b.next == a || b.next == a.previous {
				continue
			}
			along := w.directions[b.out]
			closing := 1 - Cross(along, a.velocity)
			t := Cross(along, b.at.To(a.at)) / closing
			if hit := a.at.Step(a.velocity, t); closing > 0 && t >= 0 && t < wait &&
				b.at.Step(b.velocity, t).To(hit).Dot(along) >= 0 && hit.To(b.next.at.Step(b.next.velocity, t)).Dot(along) >= 0 {
				wait, v, split = t, a, b
			}
		}
	}
	return wait, v, split
}

// advance moves the edges up to the next event, and reports whether there was one.
func (w *wavefront) advance(limit float64) bool {
	wait, v, split := w.nextEvent(limit)
	w.inset += wait
	for _, a := range w.vertices {
		a.at = a.at.Step(a.velocity, wait)
	}
	switch {
	case v == nil:
		return false
	case split == nil:
		slower := v // which is where it should be with less rounding
		if v.next.velocity.Length() < v.velocity.Length() {
			slower = v.next
		}
		node := w.addNode(slower.at)
		w.end(v, node)
		w.end(v.next, node)
		w.begin(node, v.in, v.next.out, v.previous, v.next.next)
	default:
		node, beyond := w.addNode(v.at), split.next
		w.end(v, node)
		w.begin(node, v.in, split.out, v.previous, beyond)
		w.begin(node, split.out, v.out, split, v.next)
	}
	return true
}

// removeSlits ends the loops that are down to two vertices, and so have no area.
func (w *wavefront) removeSlits() {
	for _, v := range w.vertices {
		if !v.gone && v.next.next == v {
			w.closeLoop(v)
		}
	}
	w.vertices = slices.DeleteFunc(w.vertices, func(v *vertex) bool { return v.gone })
}

// closeLoop stops all vertices of a loop where they are, and returns their nodes.
func (w *wavefront) closeLoop(v *vertex) (nodes []int) {
	for a := v; !a.gone; a = a.next {
		node := a.from
		if w.Nodes[node].Inset < w.inset {
			node = w.addNode(a.at)
		}
		w.end(a, node)
		nodes = append(nodes, node)
	}
	for i, node := range nodes {
		if next := nodes[(i+1)%len(nodes)]; next != node {
			w.following[[2]int{v.out, next}] = node
		}
		v = v.next
	}
	return nodes
}

// finish lists the faces, and reports whether they are those of a roof over all of the polygon.
func (w *wavefront) finish(p Polygon) bool {
	area := 0.0
	for _, v := range w.vertices {
		if !v.gone {
			w.Tops = append(w.Tops, w.closeLoop(v))
			area += w.Ring(w.Tops[len(w.Tops)-1]).Area()
		}
	}
	for edge, along := range w.directions {
		face := []int{edge}
		for {
			node, ok := w.following[[2]int{edge, face[len(face)-1]}]
			offPlane := Cross(along, w.Nodes[edge].To(w.Nodes[node].Point)) - w.Nodes[node].Inset
			if !ok || len(face) > len(w.Nodes) || !(math.Abs(offPlane) < 0.02) {
				return false
			}
			if node == edge {
				break
			}
			face = append(face, node)
		}
		area += math.Abs(w.Ring(face).Area())
		w.Faces = append(w.Faces, face)
	}
	return math.Abs(area-p.Area()) < 1e-3*p.Perimeter()
}

// Ring returns the places of some nodes.
func (s *Skeleton) Ring(nodes []int) Ring {
	ring := make(Ring, len(nodes))
	for i, node := range nodes {
		ring[i] = s.Nodes[node].Point
	}
	return ring
}

// Top returns the Tops as polygons.
func (s *Skeleton) Top() (polygons []Polygon) {
	var holes []Ring
	for _, nodes := range s.Tops {
		if ring := s.Ring(nodes); ring.Area() > 0 {
			polygons = append(polygons, Polygon{ring})
		} else {
			holes = append(holes, ring)
		}
	}
	for _, hole := range holes {
		if i := slices.IndexFunc(polygons, func(p Polygon) bool { return p.Contains(hole[0]) }); i >= 0 {
			polygons[i] = append(polygons[i], hole)
		}
	}
	return polygons
}
