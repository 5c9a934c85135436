package lod

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// EarthRadius is in metres.
const EarthRadius = 6371e3

// The world is a flat map, which the picture bends: a point is drawn lower by half the curvature times the square of its distance
// from the camera along the ground. That paraboloid stays within 0.2% of the sphere's drop as far as the horizon from 20 km up, and
// it leaves x and z alone, so only what tests heights against the picture needs to know. shaders/common/frame.glsl does the same.

// Drop returns how much lower than on the map a point is drawn that lies some metres east and south of the camera.
func (v *View) Drop(x, z float64) float64 { return v.Curvature / 2 * (x*x + z*z) }

// PointAt returns the point of the world that a pixel shows at some depth along the view axis.
func (v *View) PointAt(x, y int, depth float64) mgl64.Vec3 { return v.Unbend(v.Ray(x, y).Mul(depth)) }

// Unbend returns the point of the world that is drawn at an offset from the camera.
func (v *View) Unbend(offset mgl64.Vec3) mgl64.Vec3 {
	offset[1] += v.Drop(offset[0], offset[2])
	return v.Position.Add(offset)
}

// bend returns the heights between which a box is drawn, from any camera within the margin.
func (v *View) bend(b *Box) (low, high float32) {
	x, z := fastMax(-b.Min[0], b.Max[0]), fastMax(-b.Min[2], b.Max[2])
	near, far, half := fastMax(b.GroundDistance()-v.margin, 0), sqrt(x*x+z*z)+v.margin, float32(v.Curvature/2)
	return b.Min[1] - half*far*far, b.Max[1] - half*near*near
}

// bend lowers a slab. The drop of its corners is a plane, above which the rest of it bulges.
func (s *slab) bend(curvature float32) {
	half, width, length := curvature/2, s.x[1]-s.x[0], s.z[1]-s.z[0]
	s.under -= half * (s.x[0]*s.x[0] + s.z[0]*s.z[0])
	s.rise[0] -= half * width * (s.x[0] + s.x[1])
	s.rise[1] -= half * length * (s.z[0] + s.z[1])
	s.thickness += half / 4 * (width*width + length*length)
}

// sag returns how far the triangles of a level fall short of the curve between their vertices, in metres.
func (t *Terrain) sag(level int32) float32 {
	quad := samplesAcross(level) / minQuads
	return float32(t.view.Curvature / 8 * quad * quad * (t.Spacing[0]*t.Spacing[0] + t.Spacing[1]*t.Spacing[1]))
}

// Chord returns a straight piece of the line on the map that a ray from some origin follows when the map is bent round that origin.
// The ray's direction has unit length, and the piece starts so many metres along it. It strays from the line by 2 cm, or by a
// hundred-thousandth of the distance if that is more. Without curvature it is the whole of the rest of the ray.
func Chord(direction mgl64.Vec3, curvature, start float64) (offset, along mgl64.Vec3, metres float64) {
	rise := curvature / 2 * (direction[0]*direction[0] + direction[2]*direction[2])
	offset, along, metres = direction.Mul(start), direction, math.Inf(1)
	if rise > 1e-30 {
		metres = 2 * math.Sqrt(max(0.02, 1e-5*start)/rise)
		offset[1] += rise * start * start
		along[1] += rise * (2*start + metres)
	}
	return offset, along, metres
}
