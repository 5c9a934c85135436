package far

import (
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/simplify"
	"github.com/farfield/farfield/internal/cook/source"
)

// enclose returns the triangles of a closed surface around a level: one or two hulls, each of at most limit triangles.
func enclose(m *assets.Model, level source.Level, limit int, mayCut bool) (triangles [][3]vec) {
	size := vec(m.Max).Sub(m.Min)
	step := max(size[0], size[1], size[2]) / (1 << 14)
	if !(step > 0 && step < math.MaxFloat32) {
		return nil
	}
	var faces []face
	for _, part := range level.Parts {
		for i := 0; i+2 < len(part.Indices); i += 3 {
			var f face
			for k := range 9 {
				f[k/3][k%3] = int64((part.Vertices[part.Indices[i+k/3]].Position[k%3]-m.Min[k%3])/step + 0.5)
			}
			faces = append(faces, f)
		}
	}
	for _, h := range convexCover(faces, mayCut) {
		for _, t := range reduce(h, limit) {
			for k := range t {
				t[k] = t[k].Mul(step).Add(m.Min)
			}
			triangles = append(triangles, t)
		}
	}
	return triangles
}

// reduce simplifies a hull, and returns nothing if it cannot.
func reduce(h []face, limit int) [][3]vec {
	vertices, indices := make([]simplify.Vertex, 3*len(h)), make([]uint32, 3*len(h))
	var centre vec
	for i := range vertices {
		p := h[i/3][i%3]
		vertices[i].Position, indices[i] = vec{float32(p[0]), float32(p[1]), float32(p[2])}, uint32(i)
		centre = centre.Add(vec(vertices[i].Position).Mul(1 / float32(len(vertices))))
	}
	// Every call takes away a third at least, unless the mesh is stuck.
	for len(indices) > 3*limit {
		before := len(indices)
		if indices = simplify.Levels(vertices, indices, 1)[0].Indices; len(indices) == before {
			return nil
		}
	}
	triangles, left := make([][3]vec, len(indices)/3), make([]face, len(indices)/3)
	for i, index := range indices {
		triangles[i/3][i%3], left[i/3][i%3] = vertices[index].Position, h[index/3][index%3]
	}
	if volume(left) <= 0 {
		return nil
	}
	// Every corner that a convex shape loses makes it smaller, so it grows back to its volume.
	growth := float32(math.Cbrt(float64(volume(h)) / float64(volume(left))))
	for i := range indices {
		p := &triangles[i/3][i%3]
		*p = p.Sub(centre).Mul(growth).Add(centre)
	}
	return triangles
}

const snapshotSide = 64

// A snapshot is the mesh rendered from one direction.
type snapshot struct {
	camera
	pixels []sample
}

// snapshots draws the mesh from around and above.
func (s *texturedMesh) snapshots(m *assets.Model) (all []snapshot) {
	centre, half := vec(m.Min).Add(m.Max).Mul(0.5), vec(m.Max).Sub(m.Min).Mul(0.5)
	for i, elevation := range []float64{5, 40, 5, 40, 5, 40, 5, 40, 85} {
		c := newCamera(centre, elevation, 45*float64(i)+10, [2]float32{})
		for axis, h := range half {
			const margin = 1.1 // for a shape that has grown
			c.half[0] += margin * h * max(c.right[axis], -c.right[axis])
			c.half[1] += margin * h * max(c.up[axis], -c.up[axis])
		}
		all = append(all, snapshot{c, s.draw(c, snapshotSide)})
	}
	return all
}

// meanArea returns the square metres that the snapshots show, on average.
func meanArea(snapshots []snapshot) (area float32) {
	for _, p := range snapshots {
		var covered float32
		for _, pixel := range p.pixels {
			covered += pixel.weight
		}
		area += covered * 4 * p.half[0] * p.half[1] / float32(len(p.pixels)*len(snapshots))
	}
	return area
}

// colourShape gives each triangle the mean of what the snapshots show behind it. match is the area that both the triangles
// and the snapshots cover, over the area that either does.
func colourShape(triangles [][3]vec, snapshots []snapshot) (shape assets.Shape, match float32) {
	sums := make([]sample, len(triangles))
	var all sample
	var both, either int
	for _, p := range snapshots {
		c, shown := newCanvas(p.camera, snapshotSide), make([]int, len(p.pixels)) // 1 + a triangle
		confidence := make([]float32, len(p.pixels))
		for i, t := range triangles {
			facing := max(normal(t).Dot(p.towards), 0)
			c.triangle(t, false, func(pixel int, weights vec) bool {
				// At a slant, what is behind a triangle is often its neighbour's. Foundations are seldom seen.
				shown[pixel], confidence[pixel] = 1+i, facing
				if weights.Dot(vec{t[0][1], t[1][1], t[2][1]}) < 0 {
					confidence[pixel] /= 16
				}
				return true
			})
		}
		for i := range p.pixels {
			pixel := &p.pixels[i]
			if shown[i] > 0 || pixel.weight > 0 {
				either++
			}
			if t := shown[i] - 1; t >= 0 && pixel.weight > 0 {
				both++
				sums[t].add(pixel, confidence[i])
				all.add(pixel, 1)
			}
		}
	}
	for _, t := range triangles {
		// The triangles of one wall share a colour, or its diagonal would show.
		var s sample
		for k, other := range triangles {
			if normal(t).Dot(normal(other)) > 0.995 && (slices.Contains(t[:], other[0]) || slices.Contains(t[:], other[1]) || slices.Contains(t[:], other[2])) {
				s.add(&sums[k], 1)
			}
		}
		s = s.mean()
		if s.weight == 0 { // an underside
			s = all.mean()
			s.normal = normal(t)
		}
		addTriangle(&shape, t, s)
	}
	return shape, float32(both) / float32(max(either, 1))
}

func normal(t [3]vec) vec {
	n := t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
	return n.Mul(1 / max(n.Len(), math.SmallestNonzeroFloat32))
}

// addTriangle gives a triangle a first vertex of its own, for its colour, and shares the other two. A vertex that was
// added only to be shared has no light yet, and is taken by the first triangle that can.
func addTriangle(shape *assets.Shape, t [3]vec, s sample) {
	find := func(p vec, free bool) int {
		return slices.IndexFunc(shape.Vertices, func(v assets.ShapeVertex) bool { return v.Position == p && (!free || v.Normal[3] == 0) })
	}
	add := func(p vec) int {
		shape.Vertices = append(shape.Vertices, assets.ShapeVertex{Position: p})
		return len(shape.Vertices) - 1
	}
	first := max(slices.IndexFunc(t[:], func(p vec) bool { return find(p, true) >= 0 || find(p, false) < 0 }), 0)
	for k := range 3 {
		p := t[(first+k)%3]
		i := find(p, k == 0)
		if i < 0 {
			i = add(p)
		}
		if k == 0 {
			round := func(v float32) int8 { return int8(math.Round(float64(min(max(v, -1), 1)) * 127)) }
			shape.Vertices[i].Colour = toSRGB(s.colour)
			shape.Vertices[i].Normal = [4]int8{round(s.normal[0]), round(s.normal[1]), round(s.normal[2]), max(round(s.ambient), 1)}
		}
		shape.Indices = append(shape.Indices, uint8(i))
	}
}
