package far

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/srgb"
)

type vec = mgl32.Vec3

// A texturedMesh is one level of a model, with the look of each part.
type texturedMesh struct {
	parts []source.Part
	looks []look
}

// A camera looks along -towards, and sees half[0] metres to either side of its centre and half[1] up and down.
type camera struct {
	centre, right, up, towards vec
	half                       [2]float32
}

// newCamera looks from a direction given in degrees: above the horizon, and around from the south.
func newCamera(centre vec, elevation, azimuth float64, half [2]float32) camera {
	sincos := func(degrees float64) (float32, float32) {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		return float32(sin), float32(cos)
	}
	se, ce := sincos(elevation)
	sa, ca := sincos(azimuth)
	return camera{centre, vec{ca, 0, -sa}, vec{-se * sa, ce, -se * ca}, vec{ce * sa, se, ce * ca}, half}
}

// A sample is a sum of points of a surface, each with a weight.
type sample struct {
	colour, normal  vec // linear light; in the model's frame
	ambient, weight float32
}

// add works in place, a number at a time, because Go copies every array that an operator of vec takes or returns.
func (s *sample) add(t *sample, share float32) {
	for k := range 3 {
		s.colour[k] += t.colour[k] * share
		s.normal[k] += t.normal[k] * share
	}
	s.ambient, s.weight = s.ambient+t.ambient*share, s.weight+t.weight*share
}

// mean returns the sample with a weight of 1, or of 0 if it is empty.
func (s sample) mean() (m sample) {
	if s.weight > 0 {
		m.add(&s, 1/s.weight)
	}
	return m
}

// A canvas is a square of pixels with a depth buffer.
type canvas struct {
	camera
	side  int
	depth []float32 // towards the camera
}

func newCanvas(c camera, side int) *canvas {
	depth := make([]float32, side*side)
	for i := range depth {
		depth[i] = -math.MaxFloat32
	}
	return &canvas{c, side, depth}
}

// triangle calls hit for each pixel at which the triangle is the nearest so far, with the weights of its corners.
// hit reports whether the triangle is solid there.
func (c *canvas) triangle(corners [3]vec, twoSided bool, hit func(pixel int, weights vec) bool) {
	var x, y, z vec
	side := float32(c.side)
	for i, p := range corners {
		p = p.Sub(c.centre)
		x[i], y[i], z[i] = (1+p.Dot(c.right)/c.half[0])*side/2, (1-p.Dot(c.up)/c.half[1])*side/2, p.Dot(c.towards)
	}
	// Rows run downwards, so a front face has a negative area here.
	area := (x[1]-x[0])*(y[2]-y[0]) - (x[2]-x[0])*(y[1]-y[0])
	if !(area < 0 || twoSided && area > 0) {
		return
	}
	span := func(v vec) (int, int) {
		return int(min(max(min(v[0], v[1], v[2])+0.499, 0), side)), int(min(max(max(v[0], v[1], v[2])+0.501, 0), side))
	}
	left, right := span(x)
	top, bottom := span(y)
	for row := top; row < bottom; row++ {
		for column := left; column < right; column++ {
			px, py := float32(column)+0.5-x[0], float32(row)+0.5-y[0]
			b, d := (px*(y[2]-y[0])-py*(x[2]-x[0]))/area, (py*(x[1]-x[0])-px*(y[1]-y[0]))/area
			const slack = -1e-5 // so that rounding opens no seam
			if b < slack || d < slack || 1-b-d < slack {
				continue
			}
			pixel := row*c.side + column
			if depth := z[0]*(1-b-d) + z[1]*b + z[2]*d; depth > c.depth[pixel] && hit(pixel, vec{1 - b - d, b, d}) {
				c.depth[pixel] = depth
			}
		}
	}
}

// draw returns side² pixels, row by row, each with a weight of 1 where it shows the mesh.
func (s *texturedMesh) draw(c camera, side int) []sample {
	pixels, canvas := make([]sample, side*side), newCanvas(c, side)
	for k, part := range s.parts {
		for i := 0; i+2 < len(part.Indices); i += 3 {
			v := [3]*assets.Vertex{&part.Vertices[part.Indices[i]], &part.Vertices[part.Indices[i+1]], &part.Vertices[part.Indices[i+2]]}
			canvas.triangle([3]vec{v[0].Position, v[1].Position, v[2].Position}, part.Material.DoubleSided, func(pixel int, w vec) bool {
				point, opacity := s.looks[k].at(v, w)
				// What is blended covers its share of the pixels, by a sequence that spreads them evenly.
				if _, threshold := math.Modf(0.7549*float64(pixel%side) + 0.5698*float64(pixel/side)); float64(opacity) <= threshold {
					return false
				}
				if m := &part.Material; m.DoubleSided && !m.Foliage && normal([3]vec{v[0].Position, v[1].Position, v[2].Position}).Dot(c.towards) < 0 {
					point.normal = point.normal.Mul(-1)
				}
				pixels[pixel] = point
				return true
			})
		}
	}
	return pixels
}

func toSRGB(c vec) [3]uint8 { return [3]uint8{srgb.Code(c[0]), srgb.Code(c[1]), srgb.Code(c[2])} }

func toByte(v float32) uint8 { return uint8(min(max(v, 0), 1)*255 + 0.5) }
