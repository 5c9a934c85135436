// Package geo takes longitude and latitude on WGS 84 to metres and back.
package geo

import (
	"fmt"
	"math"
	"math/cmplx"
)

const (
	radian     = math.Pi / 180
	flattening = 1 / 298.257223563
	n          = flattening / (2 - flattening) // the third flattening
	// rectifyingRadius is that of a circle as long as a meridian, in metres.
	rectifyingRadius = 6378137 / (1 + n) * (1 + n*n/4 + n*n*n*n/64)
)

// The coefficients of Krüger's series. Three terms are right to a millimetre within 3000 km of the central meridian.
var (
	toPlane    = [3]float64{n/2 - 2*n*n/3 + 5*n*n*n/16, 13*n*n/48 - 3*n*n*n/5, 61 * n * n * n / 240}
	toSphere   = [3]float64{-n/2 + 2*n*n/3 - 37*n*n*n/96, -n*n/48 - n*n*n/15, -17 * n * n * n / 480}
	toLatitude = [3]float64{2*n - 2*n*n/3 - 2*n*n*n, 7*n*n/3 - 8*n*n*n/5, 56 * n * n * n / 15}
)

// A Projection is a transverse Mercator projection. It keeps angles, and its scale is the same all along its central meridian.
// The scale is 0.1% larger at 285 km to either side.
type Projection struct {
	Meridian    float64 // degrees east
	Scale       float64 // on that meridian
	East, North float64 // the coordinates, in metres, of the point where it crosses the equator
}

// UTM returns the projection of a zone, which is negative in the southern hemisphere.
func UTM(zone int) Projection {
	p := Projection{Meridian: 6*math.Abs(float64(zone)) - 183, Scale: 0.9996, East: 500e3}
	if zone < 0 {
		p.North = 10e6
	}
	return p
}

func series(z complex128, terms [3]float64) complex128 {
	sum := z
	for j, c := range terms {
		sum += complex(c, 0) * cmplx.Sin(complex(float64(2*j+2), 0)*z)
	}
	return sum
}

// Forward returns the metres east and north of a longitude and a latitude. The projection has no place for the far side of the earth, so
// that is moved to 60° from the meridian.
func (p Projection) Forward(longitude, latitude float64) (east, north float64) {
	eccentricity := 2 * math.Sqrt(n) / (1 + n)
	sin := math.Sin(min(max(latitude, -89.9999), 89.9999) * radian)
	conformal := math.Sinh(math.Atanh(sin) - eccentricity*math.Atanh(eccentricity*sin)) // the tangent of the conformal latitude
	across, along := math.Sincos(min(max(math.Remainder(longitude-p.Meridian, 360), -60), 60) * radian)
	z := series(complex(math.Atan2(conformal, along), math.Atanh(across/math.Hypot(1, conformal))), toPlane)
	return p.East + p.Scale*rectifyingRadius*imag(z), p.North + p.Scale*rectifyingRadius*real(z)
}

// Inverse undoes Forward. The longitude is near the meridian's, so it may pass 180°.
func (p Projection) Inverse(east, north float64) (longitude, latitude float64) {
	radius := p.Scale * rectifyingRadius
	z := series(complex((north-p.North)/radius, (east-p.East)/radius), toSphere)
	conformal := math.Asin(math.Sin(real(z)) / math.Cosh(imag(z)))
	return p.Meridian + math.Atan2(math.Sinh(imag(z)), math.Cos(real(z)))/radian, real(series(complex(conformal, 0), toLatitude)) / radian
}

// A Box is in degrees. East is above West, so it passes 180 if the box crosses that meridian.
type Box struct{ West, South, East, North float64 }

// NoBox is empty, and grows by Add.
var NoBox = Box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}

// NewBox takes an east below the west to mean a box across the 180th meridian.
func NewBox(west, south, east, north float64) Box {
	if east < west {
		east += 360
	}
	return Box{west, south, east, north}
}

// Empty reports whether the box has no area.
func (b Box) Empty() bool { return !(b.West < b.East && b.South < b.North) }

// Add returns the box grown to hold a point, on whichever side is nearer.
func (b Box) Add(longitude, latitude float64) Box {
	if b.West <= b.East {
		longitude = b.Near(longitude)
	}
	return Box{min(b.West, longitude), min(b.South, latitude), max(b.East, longitude), max(b.North, latitude)}
}

// Near returns a longitude moved by whole turns to the box.
func (b Box) Near(longitude float64) float64 {
	return longitude - 360*math.Round((longitude-(b.West+b.East)/2)/360)
}

// Intersect returns the part of b that is in c.
func (b Box) Intersect(c Box) Box {
	if c.East-c.West >= 360 {
		c.West, c.East = b.West, b.East
	}
	middle := (c.West + c.East) / 2
	shift := b.Near(middle) - middle
	return Box{max(b.West, c.West+shift), max(b.South, c.South), min(b.East, c.East+shift), min(b.North, c.North)}
}

// String gives the box in the form that --bbox takes.
func (b Box) String() string {
	short := func(degrees float64) float64 { return math.Round(degrees*1e4) / 1e4 }
	return fmt.Sprintf("%v,%v,%v,%v", short(math.Remainder(b.West, 360)), short(b.South), short(math.Remainder(b.East, 360)), short(b.North))
}
