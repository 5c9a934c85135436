// Package polygon is the plane geometry of buildings' outlines: it cleans them, cuts them into triangles, and finds their roofs.
package polygon

import (
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A Point is a place on the map.
type Point = field.Point

// A Ring is a closed line. Its last corner does not repeat its first.
type Ring []Point

// A Polygon is an outer ring, followed by its holes. The inside is to the Right of every edge.
type Polygon []Ring

// MaxCorners bounds a polygon, since much here takes the square of their number.
const MaxCorners = 2000

// leastArea is that of the smallest ring that is kept, in square metres.
const leastArea = 0.05

// These are the reasons why New refuses a polygon.
var (
	ErrNoArea         = errors.New("it has no area")
	ErrCrossing       = errors.New("it crosses itself")
	ErrTooManyCorners = errors.New("it has too many corners")
)

// New returns a polygon within some metres of the rings, which may run either way round and may repeat their points. Holes that have no
// area, or that do not lie within the first ring, are left out.
func New(rings [][]Point, tolerance float64) (Polygon, error) {
	var p Polygon
	for i, points := range rings {
		ring := simplify(points, tolerance)
		area := ring.Area()
		if area < 0 == (i == 0) {
			slices.Reverse(ring)
		}
		if math.Abs(area) >= leastArea && (i == 0 || p.Contains(ring[0].Step(ring[0].To(ring[1]), 0.5))) {
			p = append(p, ring)
		}
		if p == nil {
			break
		}
	}
	var err error
	switch {
	case p.Corners() > MaxCorners:
		return nil, ErrTooManyCorners
	case p.crosses():
		err = ErrCrossing
	case !(p.Area() >= leastArea):
		err = ErrNoArea
	default:
		return p, nil
	}
	if tolerance > 0 { // which may be what has spoilt a narrow one
		return New(rings, 0)
	}
	return nil, err
}

// simplify drops the points that are within some metres of the line without them (Douglas and Peucker).
func simplify(points []Point, tolerance float64) Ring {
	if len(points) < 3 {
		return nil
	}
	// The farthest point from any other is a true corner.
	first := 0
	for i, p := range points {
		if points[0].To(p).Length() > points[0].To(points[first]).Length() {
			first = i
		}
	}
	var (
		ring Ring
		keep func(line []Point) // all but its last point
	)
	keep = func(line []Point) {
		worst, at := max(tolerance, 1e-4), 0
		for i := 1; i < len(line)-1; i++ {
			if d := distanceToEdge(line[i], line[0], line[len(line)-1]); d > worst {
				worst, at = d, i
			}
		}
		if at == 0 {
			ring = append(ring, line[0])
			return
		}
		keep(line[:at+1])
		keep(line[at:])
	}
	keep(slices.Concat(points[first:], points[:first+1]))
	return ring
}

func distanceToEdge(p, a, b Point) float64 {
	if a == b {
		return p.To(a).Length()
	}
	d, _ := p.ToSegment(a, b)
	return d
}

// Cross is positive if b points to the Right of a.
func Cross(a, b Point) float64 { return a.X*b.Z - a.Z*b.X }

// turn is twice the area of a triangle, and positive if c is to the Right of the line from a to b.
func turn(a, b, c Point) float64 { return Cross(a.To(b), a.To(c)) }

// At returns a corner, counting round the ring as often as need be. i is at least -1.
func (r Ring) At(i int) Point { return r[(i+len(r))%len(r)] }

// Area is negative for a hole.
func (r Ring) Area() (area float64) {
	for i := 2; i < len(r); i++ {
		area += turn(r[0], r[i-1], r[i]) / 2
	}
	return area
}

// Offset returns where a corner goes when the edges before and after it move inwards by some metres each. A sharp corner is cut short.
func (r Ring) Offset(i int, before, after float64) Point {
	a, b := r.At(i-1).To(r.At(i)).Unit().Right(), r.At(i).To(r.At(i+1)).Unit().Right()
	cosine := a.Dot(b)
	move := Point{}.Step(a, before-cosine*after).Step(b, after-cosine*before)
	move = Point{}.Step(move, 1/max(1-cosine*cosine, 1e-9))
	if cosine > 0.99 {
		move = Point{}.Step(a, before/2).Step(b, after/2)
	}
	return r.At(i).Step(move, min(2*max(math.Abs(before), math.Abs(after))/max(move.Length(), 1e-9), 1))
}

// Edges visits the ends of each edge, ring by ring.
func (p Polygon) Edges() iter.Seq2[Point, Point] {
	return func(yield func(a, b Point) bool) {
		for _, ring := range p {
			for i, a := range ring {
				if !yield(a, ring.At(i+1)) {
					return
				}
			}
		}
	}
}

// Corners counts those of all rings.
func (p Polygon) Corners() (n int) {
	for _, ring := range p {
		n += len(ring)
	}
	return n
}

// Area is in square metres, without the holes.
func (p Polygon) Area() (area float64) {
	for _, ring := range p {
		area += ring.Area()
	}
	return area
}

// Perimeter is the length of all rings.
func (p Polygon) Perimeter() (metres float64) {
	for a, b := range p.Edges() {
		metres += a.To(b).Length()
	}
	return metres
}

// Centroid need not be inside.
func (p Polygon) Centroid() Point {
	origin, sum := p[0][0], Point{}
	for a, b := range p.Edges() {
		sum = sum.Step(origin.To(a).Step(origin.To(b), 1), turn(origin, a, b))
	}
	return origin.Step(sum, 1/(6*p.Area()))
}

// Contains reports whether a point is inside.
func (p Polygon) Contains(q Point) (inside bool) {
	for a, b := range p.Edges() {
		if a.Z > q.Z != (b.Z > q.Z) && turn(a, b, q) > 0 == (b.Z > a.Z) {
			inside = !inside
		}
	}
	return inside
}

// Distance returns how far a point is from the nearest edge.
func (p Polygon) Distance(q Point) float64 {
	nearest := math.Inf(1)
	for a, b := range p.Edges() {
		nearest = min(nearest, distanceToEdge(q, a, b))
	}
	return nearest
}

// crosses reports whether any two edges cross. They may touch.
func (p Polygon) crosses() bool {
	const hair = 1e-7
	for a, b := range p.Edges() {
		for c, d := range p.Edges() {
			if turn(a, b, c) > hair && turn(a, b, d) < -hair && turn(c, d, a) < -hair && turn(c, d, b) > hair {
				return true
			}
		}
	}
	return false
}

// A Rectangle lies at any angle.
type Rectangle struct {
	Centre, Axis  Point // Axis is a unit vector along its length
	Length, Width float64
}

// Rectangle returns one with the polygon's area and centroid, and the direction and proportions of the smallest that holds it.
func (p Polygon) Rectangle() Rectangle {
	r := Rectangle{Centre: p.Centroid(), Length: math.Inf(1), Width: 1}
	for a, b := range p[:1].Edges() {
		axis, low, high := a.To(b).Unit(), Point{}, Point{}
		for _, q := range p[0] {
			along, across := a.To(q).Dot(axis), Cross(axis, a.To(q))
			low, high = Point{X: min(low.X, along), Z: min(low.Z, across)}, Point{X: max(high.X, along), Z: max(high.Z, across)}
		}
		if size := low.To(high); size.X*size.Z < r.Length*r.Width {
			r.Axis, r.Length, r.Width = axis, size.X, size.Z
		}
	}
	if r.Width > r.Length {
		r.Axis, r.Length, r.Width = r.Axis.Right(), r.Width, r.Length
	}
	scale := math.Sqrt(p.Area() / (r.Length * r.Width))
	r.Length, r.Width = scale*r.Length, scale*r.Width
	return r
}

// Ring returns its corners.
func (r Rectangle) Ring() Ring {
	corner := func(along, across float64) Point {
		return r.Centre.Step(r.Axis, along*r.Length/2).Step(r.Axis.Right(), across*r.Width/2)
	}
	return Ring{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)}
}

// Deviation returns the farthest that a corner of one of two polygons is from the edges of the other.
func (p Polygon) Deviation(q Polygon) (metres float64) {
	for a := range p.Edges() {
		metres = max(metres, q.Distance(a))
	}
	for a := range q.Edges() {
		metres = max(metres, p.Distance(a))
	}
	return metres
}
