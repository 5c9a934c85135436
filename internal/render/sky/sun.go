package sky

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"
)

// declination is the sun's, in degrees, on every day: that of early May in the north, and of early November in the south.
const declination = 15

// Sun returns the unit vector towards the sun at a local solar time, and a latitude in degrees.
func Sun(timeOfDay time.Duration, latitude float64) mgl64.Vec3 {
	sinHour, cosHour := math.Sincos(math.Pi * (timeOfDay.Hours()/12 - 1))
	sinLatitude, cosLatitude := math.Sincos(mgl64.DegToRad(latitude))
	sinSeason, cosSeason := math.Sincos(mgl64.DegToRad(math.Copysign(declination, latitude)))
	return mgl64.Vec3{
		-cosSeason * sinHour,
		sinLatitude*sinSeason + cosLatitude*cosSeason*cosHour,
		sinLatitude*cosSeason*cosHour - cosLatitude*sinSeason,
	}
}
