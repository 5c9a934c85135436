package raster

import (
	"fmt"
	"math"
	"strings"
)

// An Affine maps (x, y) to (a[0] + a[1]x + a[2]y, a[3] + a[4]x + a[5]y), in the order of GDAL's geotransform.
type Affine [6]float64

// Scaling returns the map that multiplies by (sx, sy) and then adds (x, y).
func Scaling(sx, sy, x, y float64) Affine { return Affine{x, sx, 0, y, 0, sy} }

// Apply maps a point.
func (a Affine) Apply(x, y float64) (float64, float64) {
	return a[0] + a[1]*x + a[2]*y, a[3] + a[4]*x + a[5]*y
}

// Then returns the map that applies a, and then b.
func (a Affine) Then(b Affine) Affine {
	x, y := b.Apply(a[0], a[3])
	return Affine{x, b[1]*a[1] + b[2]*a[4], b[1]*a[2] + b[2]*a[5], y, b[4]*a[1] + b[5]*a[4], b[4]*a[2] + b[5]*a[5]}
}

// Inverse returns the map that undoes a.
func (a Affine) Inverse() Affine {
	det := a[1]*a[5] - a[2]*a[4]
	return Scaling(1, 1, -a[0], -a[3]).Then(Affine{0, a[5] / det, -a[2] / det, 0, -a[4] / det, a[1] / det})
}

// Steps returns how far a step along x, and one along y, goes once mapped.
func (a Affine) Steps() [2]float64 {
	return [2]float64{math.Hypot(a[1], a[4]), math.Hypot(a[2], a[5])}
}

// Box returns the bounds of the mapped rectangle from (x0, y0) to (x1, y1).
func (a Affine) Box(x0, y0, x1, y1 float64) (low, high [2]float64) {
	low, high = [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for _, corner := range [...][2]float64{{x0, y0}, {x1, y0}, {x0, y1}, {x1, y1}} {
		x, y := a.Apply(corner[0], corner[1])
		low, high = [2]float64{min(low[0], x), min(low[1], y)}, [2]float64{max(high[0], x), max(high[1], y)}
	}
	return low, high
}

// Valid reports whether a and its inverse are finite.
func (a Affine) Valid() bool {
	inverse := a.Inverse()
	for i := range a {
		if !(math.Abs(a[i]) < 1e15 && math.Abs(inverse[i]) < 1e15) {
			return false
		}
	}
	return true
}

// Lengths in metres.
const (
	Foot       = 0.3048
	SurveyFoot = 1200.0 / 3937
)

// UnitNamed returns the metres in a unit of height, or 0 if the name is not known.
func UnitNamed(name string) float64 {
	switch strings.ToLower(name) {
	case "m", "metre", "metres", "meter", "meters":
		return 1
	case "cm", "centimetre", "centimeter":
		return 0.01
	case "ft", "foot", "feet", "international foot":
		return Foot
	case "us-ft", "ftus", "foot_us", "us survey foot", "us survey feet":
		return SurveyFoot
	}
	return 0
}

// A CRS is as much of a coordinate reference system as the cooker needs. The zero CRS is unknown.
type CRS struct {
	Degrees bool    // longitude and latitude
	Unit    float64 // metres in a unit of a projected system
	EPSG    int     // 0 if unknown
}

// Known reports whether the file named its system.
func (c CRS) Known() bool { return c != CRS{} }

func (c CRS) String() string {
	switch {
	case c.EPSG != 0:
		return fmt.Sprintf("EPSG:%d", c.EPSG)
	case c.Degrees:
		return "EPSG:4326"
	}
	return "an unnamed projection"
}

// Agrees reports whether coordinates mean the same in both systems, as far as the files say. Datums are not told
// apart: today's differ by a metre or two.
func (c CRS) Agrees(d CRS) bool {
	switch {
	case !c.Known() || !d.Known():
		return true
	case c.Degrees || d.Degrees:
		return c.Degrees == d.Degrees
	case c.EPSG != 0 && d.EPSG != 0:
		return onWGS84(c.EPSG) == onWGS84(d.EPSG)
	}
	return math.Abs(c.Unit/d.Unit-1) < 1e-4
}

// onWGS84 turns the code of a UTM zone on NAD83, ETRS89, GDA94 or GDA2020 into that of the same zone on WGS 84.
func onWGS84(epsg int) int {
	switch {
	case epsg >= 26901 && epsg <= 26923, epsg >= 25828 && epsg <= 25838:
		return 32600 + epsg%100
	case epsg >= 28348 && epsg <= 28358, epsg >= 7846 && epsg <= 7859:
		return 32700 + epsg%100
	}
	return epsg
}

// Geo places a raster.
type Geo struct {
	// ToMap takes pixel coordinates, in which (0, 0) is the outer corner of the first pixel, to east and north.
	ToMap Affine
	CRS   CRS
}

// MetresPerDegree returns the length of a degree of longitude and of latitude on the WGS 84 ellipsoid.
func MetresPerDegree(latitude float64) (east, north float64) {
	const radius, eccentricity2, radian = 6378137, 6.69437999014e-3, math.Pi / 180
	sin, cos := math.Sincos(latitude * radian)
	w := math.Sqrt(1 - eccentricity2*sin*sin)
	return radian * radius * cos / w, radian * radius * (1 - eccentricity2) / (w * w * w)
}
