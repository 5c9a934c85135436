package simplify

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// maxFan is the most faces that a point may have and still move. It bounds the work for each collapse.
const maxFan = 64

// A collapse moves one point onto a neighbour.
type collapse struct {
	from, to    int32
	cost, slide float64 // a squared distance, and a distance
}

type queue []collapse

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool {
	return q[i].cost < q[j].cost || q[i].cost == q[j].cost && q[i].from < q[j].from
}
func (q *queue) Push(c any) { *q = append(*q, c.(collapse)) }
func (q *queue) Pop() any   { *q = (*q)[:len(*q)-1]; return nil }

// touch has a point looked at again. That waits until its turn comes: most are touched several times before then.
func (m *mesh) touch(u int32) {
	p := &m.points[u]
	if p.stale = true; !p.queued && !p.locked {
		p.queued = true
		heap.Push(&m.queue, collapse{from: u})
	}
}

// reduce collapses the cheapest edges until at most target faces are left, or none can go.
func (m *mesh) reduce(target int) {
	for m.alive > target && len(m.queue) > 0 {
		c := m.queue[0]
		p := &m.points[c.from]
		if p.stale {
			if best, ok := m.best(c.from); ok {
				m.queue[0], p.stale = best, false
				heap.Fix(&m.queue, 0)
				continue
			}
		}
		heap.Pop(&m.queue)
		if p.queued = false; p.stale {
			continue
		}
		if m.alive <= 2 { // which one collapse could take together
			return
		}
		m.apply(c)
	}
}

// best returns the cheapest collapse of u that is allowed.
func (m *mesh) best(u int32) (best collapse, ok bool) {
	p := &m.points[u]
	if len(p.faces) > maxFan {
		return best, false
	}
	edges := m.edges(make([]edge, 0, 16), u)
	lines := 0
	for _, e := range edges {
		if e.line() {
			lines++
		}
	}
	type candidate struct {
		edge
		cost float64
	}
	candidates := make([]candidate, 0, 16)
	for _, e := range edges {
		if lines == 0 || lines == 2 && e.line() {
			// The length settles ties on flat ground, where one point would otherwise swallow all the others.
			to := m.points[e.to].position
			candidates = append(candidates, candidate{e, p.quadric.at(to) + 1e-6*to.Sub(p.position).LenSqr()})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
	best.cost = math.Inf(1)
	for _, c := range candidates {
		if c.cost >= best.cost {
			break
		}
		if m.sharedNeighbours(edges, c.to) > c.faces { // the surface would be pinched together
			continue
		}
		if slide, allowed := m.try(u, c.to); allowed && c.cost+slide*slide < best.cost {
			best, ok = collapse{u, c.to, c.cost + slide*slide, slide}, true
		}
	}
	return best, ok
}

func (m *mesh) sharedNeighbours(edges []edge, v int32) (n int) {
	for _, e := range edges {
		if e.to != v && slices.ContainsFunc(m.points[v].faces, func(f int32) bool { return m.corner(f, e.to) >= 0 }) {
			n++
		}
	}
	return n
}

// corner returns which of a face's vertices is at point u, or -1.
func (m *mesh) corner(f, u int32) int {
	return slices.IndexFunc(m.faces[f][:], func(vertex uint32) bool { return m.pointOf[vertex] == u })
}

// heir returns a vertex at v that continues the texture of a vertex at u, as a face on their edge shows it.
func (m *mesh) heir(vertex uint32, u, v int32) (heir uint32, ok bool) {
	for _, f := range m.points[u].faces {
		if at := m.corner(f, v); at >= 0 && m.wedgeOf[m.from(f, u)[0]] == m.wedgeOf[vertex] {
			if ok && m.wedgeOf[heir] != m.wedgeOf[m.faces[f][at]] {
				return 0, false
			}
			heir, ok = m.faces[f][at], true
		}
	}
	return heir, ok
}

// try reports whether moving u onto v keeps every face the right way up and within its chart, and how far the texture
// would slide where u is now.
func (m *mesh) try(u, v int32) (slide float64, ok bool) {
	from, to := m.points[u].position, m.points[v].position
	slide, nearest := to.Sub(from).Len(), math.Inf(1) // all the way, if no face is left to show the texture
	for _, f := range m.points[u].faces {
		if m.corner(f, v) >= 0 {
			continue
		}
		face := m.from(f, u)
		heir, ok := m.heir(face[0], u, v)
		b, c := m.position(face[1]), m.position(face[2])
		before, after := b.Sub(from).Cross(c.Sub(from)), b.Sub(to).Cross(c.Sub(to))
		if !ok || before.LenSqr() > 0 && before.Dot(after) <= 0.2*before.Len()*after.Len() {
			return 0, false
		}
		if weights, d := closest(from, to, b, c); d < nearest {
			nearest, slide = d, m.textureSlide(face, heir, weights)
		}
	}
	return slide, true
}

// textureSlide compares the UV of a face's first vertex with what the face will show there once heir has replaced it.
func (m *mesh) textureSlide(face [3]uint32, heir uint32, weights vec) float64 {
	var shift vec
	var length, uvLength, longest float64
	own := m.vertices[face[0]].UV
	for i, vertex := range [...]uint32{heir, face[1], face[2]} {
		uv := m.vertices[vertex].UV
		step, far := vec{float64(uv[0] - own[0]), float64(uv[1] - own[1])}, m.position(vertex).Sub(m.position(face[0])).Len()
		shift, length, uvLength, longest = shift.Add(step.Mul(weights[i])), length+far, uvLength+step.Len(), max(longest, far)
	}
	if uvLength == 0 {
		return 0
	}
	return min(shift.Len()*length/uvLength, longest)
}

func (m *mesh) apply(c collapse) {
	from, to := &m.points[c.from], &m.points[c.to]
	heirs := make([]uint32, len(from.faces))
	for i, f := range from.faces {
		if m.corner(f, c.to) < 0 {
			own := m.from(f, c.from)[0]
			heir, _ := m.heir(own, c.from, c.to) // try has found one
			heirs[i] = m.likest(heir, widen(m.vertices[own].Normal))
		}
	}
	for i, f := range from.faces {
		others := m.from(f, c.from)
		if m.dead[f] = m.corner(f, c.to) >= 0; m.dead[f] {
			m.alive--
			for _, vertex := range others[1:] {
				p := &m.points[m.pointOf[vertex]]
				p.faces = slices.DeleteFunc(p.faces, func(g int32) bool { return g == f })
			}
		} else {
			m.faces[f][m.corner(f, c.from)] = heirs[i]
			to.faces = append(to.faces, f)
		}
		m.touch(m.pointOf[others[1]])
		m.touch(m.pointOf[others[2]])
	}
	to.quadric.add(&from.quadric)
	from.faces, m.slide = nil, max(m.slide, c.slide)
}

// likest returns the vertex of a wedge whose normal is nearest to the given one.
func (m *mesh) likest(wedge uint32, normal vec) uint32 {
	best := wedge
	for _, vertex := range m.points[m.pointOf[wedge]].vertices {
		if m.wedgeOf[vertex] == m.wedgeOf[wedge] && widen(m.vertices[vertex].Normal).Dot(normal) > widen(m.vertices[best].Normal).Dot(normal) {
			best = vertex
		}
	}
	return best
}
