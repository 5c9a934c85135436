package geo

import (
	"math"
	"testing"
)

func TestUTM(t *testing.T) {
	for _, c := range []struct {
		zone                             int
		longitude, latitude, east, north float64 // the last two are from gdaltransform
	}{
		{32, 7.4246, 43.7384, 373139.337, 4844024.125},
		{-19, -70.65, -33.45, 346642.695, 6297606.832},
	} {
		east, north := UTM(c.zone).Forward(c.longitude, c.latitude)
		if math.Hypot(east-c.east, north-c.north) > 0.005 {
			t.Errorf("%v is at %.3f, %.3f", c, east, north)
		}
		if longitude, latitude := UTM(c.zone).Inverse(c.east, c.north); math.Hypot(longitude-c.longitude, latitude-c.latitude) > 1e-7 {
			t.Errorf("%v comes back as %v, %v", c, longitude, latitude)
		}
	}
}

func TestBoxesMeetAcrossThe180thMeridian(t *testing.T) {
	if got := NewBox(179, -17, -179, -16).Intersect(NewBox(-180, -18, -178, -16.5)); got != (Box{180, -17, 181, -16.5}) {
		t.Errorf("got %#v", got)
	}
}

func TestParse(t *testing.T) {
	for _, text := range []string{"-70.5,-33.25", "−70.5, −33.25", "70.5W 33.25S", "33.25°s, 70.5°w", `33°15'00"S 70°30'00.0"W`, "-70° 30′, -33°15′0″"} {
		if longitude, latitude, ok := Parse(text); !ok || longitude != -70.5 || latitude != -33.25 {
			t.Errorf("%q is %v, %v, %v", text, longitude, latitude, ok)
		}
	}
	for _, text := range []string{"", "7", "7,91", "181,0", "7E 8E", "7,8,9", "nan,0"} {
		if _, _, ok := Parse(text); ok {
			t.Errorf("%q was taken", text)
		}
	}
}
