package simplify

import "slices"

// lineWeight is how much more a border or a seam resists being moved sideways than the surface beside it does.
const lineWeight = 4

// A mesh is the surface while it is being simplified.
type mesh struct {
	vertices []Vertex
	pointOf  []int32 // by vertex
	wedgeOf  []int32 // by vertex; the same for those that differ only in their normals
	points   []point
	faces    [][3]uint32 // vertices
	dead     []bool      // by face
	alive    int
	queue    queue
	slide    float64 // the most that a collapse has moved the texture
}

// A point is all the vertices at one position.
type point struct {
	position vec
	quadric  quadric
	vertices []uint32
	faces    []int32 // living ones only
	locked   bool
	queued   bool
	stale    bool // its surroundings have changed since it was queued
}

// An edge leads from a point to a neighbour.
type edge struct {
	to     int32
	faces  int
	wedges [2]int32 // of its ends, in the first face
	seam   bool
}

// line reports whether the edge is part of a border or a seam, or has more than two faces.
func (e edge) line() bool { return e.faces != 2 || e.seam }

func newMesh(vertices []Vertex, indices []uint32) *mesh {
	m := &mesh{vertices: vertices, pointOf: make([]int32, len(vertices)), wedgeOf: make([]int32, len(vertices))}
	points, wedges := map[[3]float32]int32{}, map[Vertex]int32{}
	for i, v := range vertices {
		m.pointOf[i] = number(points, v.Position)
		m.wedgeOf[i] = number(wedges, Vertex{Position: v.Position, UV: v.UV, Material: v.Material})
		if int(m.pointOf[i]) == len(m.points) {
			// Counted from the mesh itself, or a model far from its origin would lose its quadrics to rounding.
			m.points = append(m.points, point{position: widen(v.Position).Sub(widen(vertices[0].Position))})
		}
		p := &m.points[m.pointOf[i]]
		p.vertices, p.locked = append(p.vertices, uint32(i)), p.locked || v.Locked
	}
	for ; len(indices) >= 3; indices = indices[3:] {
		face := [3]uint32(indices)
		if a, b, c := m.pointOf[face[0]], m.pointOf[face[1]], m.pointOf[face[2]]; a != b && b != c && c != a {
			for _, p := range [...]int32{a, b, c} {
				m.points[p].faces = append(m.points[p].faces, int32(len(m.faces)))
			}
			m.faces = append(m.faces, face)
		}
	}
	m.dead, m.alive = make([]bool, len(m.faces)), len(m.faces)
	for u := range m.points {
		m.sumPlanes(int32(u))
		m.touch(int32(u))
	}
	return m
}

// number gives each key the next number when it is first seen.
func number[K comparable](seen map[K]int32, key K) int32 {
	n, ok := seen[key]
	if !ok {
		n = int32(len(seen))
		seen[key] = n
	}
	return n
}

// sumPlanes gives a point the planes of its faces, and an upright one along each line through it.
func (m *mesh) sumPlanes(u int32) {
	p := &m.points[u]
	var edges []edge
	if len(p.faces) <= maxFan {
		edges = m.edges(nil, u)
	}
	for _, f := range p.faces {
		face := m.from(f, u)
		normal := m.position(face[1]).Sub(p.position).Cross(m.position(face[2]).Sub(p.position))
		area := normal.Len() / 2
		if area == 0 {
			continue
		}
		q := planeQuadric(p.position, normal.Normalize(), area)
		p.quadric.add(&q)
		for _, e := range edges {
			if e.line() && (e.to == m.pointOf[face[1]] || e.to == m.pointOf[face[2]]) {
				along := m.points[e.to].position.Sub(p.position)
				q := planeQuadric(p.position, along.Cross(normal).Normalize(), lineWeight*along.LenSqr())
				p.quadric.add(&q)
			}
		}
	}
}

func (m *mesh) position(vertex uint32) vec { return m.points[m.pointOf[vertex]].position }

// from returns a face's vertices, starting with the one at point u.
func (m *mesh) from(f, u int32) [3]uint32 {
	switch face := m.faces[f]; u {
	case m.pointOf[face[1]]:
		return [3]uint32{face[1], face[2], face[0]}
	case m.pointOf[face[2]]:
		return [3]uint32{face[2], face[0], face[1]}
	default:
		return face
	}
}

// edges appends those that leave u.
func (m *mesh) edges(edges []edge, u int32) []edge {
	for _, f := range m.points[u].faces {
		face := m.from(f, u)
		for _, other := range face[1:] {
			to, wedges := m.pointOf[other], [2]int32{m.wedgeOf[face[0]], m.wedgeOf[other]}
			if i := slices.IndexFunc(edges, func(e edge) bool { return e.to == to }); i >= 0 {
				edges[i].faces++
				edges[i].seam = edges[i].seam || edges[i].wedges != wedges
			} else {
				edges = append(edges, edge{to: to, faces: 1, wedges: wedges})
			}
		}
	}
	return edges
}

func (m *mesh) indices() []uint32 {
	indices := make([]uint32, 0, 3*m.alive)
	for f, face := range m.faces {
		if !m.dead[f] {
			indices = append(indices, face[:]...)
		}
	}
	return indices
}
