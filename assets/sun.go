package assets

import "time"

// A Sun says how a world is lit, unless a setting says otherwise.
type Sun struct {
	Time     time.Duration // local solar time, above zero and at most 24 hours
	Latitude float64       // degrees north
}

// DefaultSun is that of an afternoon in the middle latitudes.
var DefaultSun = Sun{Time: 16 * time.Hour, Latitude: 45}

// Sunlight returns the world's Sun, or the default.
func (in *Info) Sunlight() Sun {
	if in.Sun == nil {
		return DefaultSun
	}
	return *in.Sun
}

// encodeSun leaves the section empty for the default.
func encodeSun(c *contents, e *encoder) {
	if c.Sun != nil {
		e.f64(c.Sun.Time.Seconds())
		e.f64(c.Sun.Latitude)
	}
}

func decodeSun(c *contents, d *decoder) {
	if len(d.rest) > 0 {
		c.Sun = &Sun{Time: time.Duration(d.f64() * float64(time.Second)), Latitude: d.f64()}
	}
}

func (s Sun) valid() bool {
	return s.Time > 0 && s.Time <= 24*time.Hour && s.Latitude >= -90 && s.Latitude <= 90
}
