package field

import "math"

// Clamp limits v to the range from low to high. It is faster than min and max, which must mind NaN and -0.
func Clamp(v, low, high float64) float64 {
	if v < low {
		return low
	}
	if v > high {
		return high
	}
	return v
}

// Mix goes from a to b as t goes from 0 to 1.
func Mix(a, b, t float64) float64 { return a + (b-a)*t }

// Smooth eases from 0 to 1 as v goes from a to b, which may be in either order.
func Smooth(a, b, v float64) float64 {
	t := Clamp((v-a)*(1/(b-a)), 0, 1)
	return t * t * (3 - 2*t)
}

// Split returns the whole part of v, rounded down, and what is left.
func Split(v float64) (int, float64) {
	whole := math.Floor(v)
	return int(whole), v - whole
}

// Zigzag is a triangle wave: 0 at whole numbers and 1 half way between.
func Zigzag(v float64) float64 { return 1 - math.Abs(2*(v-math.Floor(v))-1) }

// A Point is a place or a direction on the map, in metres: x east, z south.
type Point struct{ X, Z float64 }

// Heading is the unit vector at an angle in radians from east towards south.
func Heading(angle float64) Point { return Point{math.Cos(angle), math.Sin(angle)} }

// Step is the point reached by going t times d from p.
func (p Point) Step(d Point, t float64) Point { return Point{p.X + d.X*t, p.Z + d.Z*t} }

// To is the vector from p to q.
func (p Point) To(q Point) Point { return Point{q.X - p.X, q.Z - p.Z} }

// Dot is the scalar product.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Z*q.Z }

// Length is the size of the vector.
func (p Point) Length() float64 { return math.Sqrt(p.Dot(p)) }

// Unit is the vector scaled to length 1.
func (p Point) Unit() Point { return Point{}.Step(p, 1/p.Length()) }

// Right is the vector turned a quarter clockwise, seen from above.
func (p Point) Right() Point { return Point{-p.Z, p.X} }

// ToSegment returns the distance from p to the segment from a to b, and how far along it the nearest point is, 0 to 1.
func (p Point) ToSegment(a, b Point) (distance, t float64) {
	d := a.To(b)
	t = Clamp(a.To(p).Dot(d)/d.Dot(d), 0, 1)
	return p.To(a.Step(d, t)).Length(), t
}
