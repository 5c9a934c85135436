package sky

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// A Light is what lights the world at one time of day. Its colours are multiplied by the exposure already, so that they fit
// small floats by day and by night. Each is the radiance of white matte ground that faces the light.
type Light struct {
	// Direction is towards what casts shadows: the sun, or at night the full moon, which is opposite it.
	Direction mgl64.Vec3
	// Direct comes from there, Sky from all above, and Bounce from the ground. Cloud is Direct at the height of the clouds.
	Direct, Sky, Bounce, Cloud rgb
	// Glow is the light of the bright part of the sky round a low sun. It comes from Direction too, and casts no shadow.
	Glow rgb
	// Exposure is what the camera makes of the sun's light above the air.
	Exposure rgb
	// Night goes from 0 to 1 as the twilight fades.
	Night float64
}

const (
	// The light is worked out for these altitudes, in kilometres. That of the land is high enough for peaks to catch the last sun.
	landAltitude, cloudAltitude = 0.8, 4.0
	// The moon takes over at this sine of the sun's elevation, by which the sun has left the clouds too.
	moonrise = -0.06
	// adaptation is how far the exposure makes up for less light: with 1, the night would look like the day.
	adaptation = 0.81
	// noonExposure puts sunlit snow at the top of the tone curve.
	noonExposure = 2.75
)

// LightOf returns the light for a direction of the sun.
func LightOf(sun mgl64.Vec3) Light {
	a := earth()
	l := Light{Direction: sun, Night: smoothstep(-0.05, -0.18, sun[1])}
	source := white
	if sun[1] < moonrise {
		l.Direction, source = sun.Mul(-1), moonColour.Mul(moonlight*smoothstep(moonrise, 2*moonrise, sun[1]))
	}
	l.Direct, l.Cloud = times(source, a.transmittance.at(l.Direction[1], landAltitude)), times(source, a.transmittance.at(l.Direction[1], cloudAltitude))

	// The sky is taken with the sun at a fixed azimuth, so that the light does not waver as that passes the samples.
	const directions = 48
	var weights, sunwardWeights float64
	var sunward rgb
	for i := range directions / 2 {
		direction := spread(i, directions)
		radiance, weight, facing := a.radiance(landAltitude, direction, towards(sun[1])), 0.5+direction[1], max(direction.Dot(towards(sun[1])), 0)
		weight *= 1 - 0.9*facing // between a wall's and a floor's, and away from the glow
		l.Sky, weights = l.Sky.Add(radiance.Mul(weight)), weights+weight
		sunward, sunwardWeights = sunward.Add(radiance.Mul(facing*facing)), sunwardWeights+facing*facing
	}
	if sun[1] > moonrise {
		excess := each(sunward.Mul(1/sunwardWeights).Sub(l.Sky.Mul(1/weights)), func(light float64) float64 { return max(light, 0) })
		l.Glow = excess.Mul(0.5).Add(l.Cloud.Mul(0.05)).Mul(smoothstep(moonrise, 0, sun[1]) * smoothstep(0.6, 0.15, sun[1]))
	}
	// Clouds send on a little of the sun, and the eye discounts some of the blue of shadows.
	l.Sky = l.Sky.Mul(1 / weights).Add(l.Cloud.Mul(0.05 * smoothstep(-0.1, 0.4, l.Direction[1])))
	l.Sky = l.Sky.Mul(0.92).Add(white.Mul(0.08 * l.Sky[1]))
	level := l.Direct.Mul(max(l.Direction[1], 0)).Add(l.Sky)
	l.Bounce = times(level, rgb{0.21, 0.22, 0.16})

	// The meter also sees walls that face the sun, and the glow on the horizon below it.
	metered := level[1] + 0.4*l.Direct[1] + 0.3*(1-l.Night)*a.radiance(landAltitude, towards(0.05), towards(sun[1]))[1]
	// The eye sees into the shadows of a low sun better than a screen can show them beside its sky, so they get more light.
	fill := 1.2 + 0.55*smoothstep(0.5, 0.1, sun[1])*(1-0.5*l.Night)
	l.Sky, l.Bounce = l.Sky.Mul(fill), l.Bounce.Mul(fill)
	// The white balance is that of daylight, so that the sun at noon is only a little warm.
	l.Exposure = rgb{0.97, 1, 1.06}.Mul(noonExposure * math.Pow(metered, -adaptation))
	for _, colour := range [...]*rgb{&l.Direct, &l.Sky, &l.Bounce, &l.Cloud, &l.Glow} {
		*colour = times(*colour, l.Exposure)
	}
	return l
}
