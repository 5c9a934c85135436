package assets

import (
	"errors"
	"fmt"
	"math"

	"github.com/farfield/farfield/internal/geo"
)

// A Location ties a world to the earth. The world's x and z are metres east and south in a transverse Mercator projection of WGS 84,
// which is true to scale along one meridian.
type Location struct {
	Meridian float64 // degrees east
	X, Z     float64 // where that meridian crosses the equator, in the world's coordinates
}

func (l Location) projection() geo.Projection {
	return geo.Projection{Meridian: l.Meridian, Scale: 1, East: l.X, North: -l.Z}
}

// Locate returns the x and z of a longitude and a latitude, in degrees east and north.
func (l Location) Locate(longitude, latitude float64) (x, z float64) {
	east, north := l.projection().Forward(longitude, latitude)
	return east, -north
}

// Degrees undoes Locate.
func (l Location) Degrees(x, z float64) (longitude, latitude float64) {
	longitude, latitude = l.projection().Inverse(x, -z)
	return math.Remainder(longitude, 360), latitude
}

func (l *Location) valid() bool {
	return l == nil || math.Abs(l.Meridian) <= 360 && math.Abs(l.X) <= 1e8 && math.Abs(l.Z) <= 1e8
}

// MapData says what a world has from a map.
type MapData struct {
	Credits []string // must be shown with the world
	Sights  []Sight  // the most notable first
	// PaintedWater says that the ground is water wherever it is blue, at any height, as lakes need. The Painter has painted all of it.
	PaintedWater bool
}

// A Sight is something that a tour should show.
type Sight struct {
	Name   string
	At     [2]float64 // x and z
	Radius float64    // metres
}

// encodeLocation leaves the section empty for a world that is tied to no place.
func encodeLocation(c *contents, e *encoder) {
	if c.Location == nil {
		return
	}
	e.f64(c.Location.Meridian, c.Location.X, c.Location.Z)
	e.count(len(c.Map.Credits))
	for _, credit := range c.Map.Credits {
		e.text(credit)
	}
	e.count(len(c.Map.Sights))
	for _, s := range c.Map.Sights {
		e.text(s.Name)
		e.f64(s.At[0], s.At[1], s.Radius)
	}
	if c.Map.PaintedWater {
		e.u32(1)
	}
}

func decodeLocation(c *contents, d *decoder) {
	if len(d.rest) == 0 {
		return
	}
	c.Location = &Location{Meridian: d.f64(), X: d.f64(), Z: d.f64()}
	c.Map.Credits = list(d, 4, d.text)
	c.Map.Sights = list(d, 28, func() Sight { return Sight{Name: d.text(), At: d.pair(), Radius: d.f64()} })
	c.Map.PaintedWater = len(d.rest) >= 4 && d.u32() != 0
}

// Locate returns the x and z of a longitude and a latitude, or an error that says where the world is if they are not in it.
func (in *Info) Locate(longitude, latitude float64) (x, z float64, err error) {
	if in.Location == nil {
		return 0, 0, errors.New("this world does not know where on earth it is; cook it with --osm or --bbox")
	}
	const slack = 0.01 // metres, for a point on the very edge
	size := in.Size()
	x, z = in.Location.Locate(longitude, latitude)
	if !(min(x, z) >= -slack && x <= size[0]+slack && z <= size[1]+slack) {
		return 0, 0, fmt.Errorf("longitude %g, latitude %g is outside the world, which covers %v (west, south, east, north)", longitude, latitude, geo.NewBox(in.Extent()))
	}
	return min(max(x, 0), size[0]), min(max(z, 0), size[1]), nil
}

// Extent returns the longitudes and latitudes of the middles of the edges of a world that has a Location.
func (in *Info) Extent() (west, south, east, north float64) {
	size := in.Size()
	west, _ = in.Location.Degrees(0, size[1]/2)
	_, south = in.Location.Degrees(size[0]/2, size[1])
	east, _ = in.Location.Degrees(size[0], size[1]/2)
	_, north = in.Location.Degrees(size[0]/2, 0)
	return west, south, east, north
}
