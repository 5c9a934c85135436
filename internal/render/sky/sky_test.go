package sky

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
)

func TestTheSunRisesInTheEastAndCulminatesTowardsTheEquator(t *testing.T) {
	for latitude, want := range map[float64]mgl64.Vec3{45: {0, math.Sqrt(3) / 2, 0.5}, -45: {0, math.Sqrt(3) / 2, -0.5}, 15: {0, 1, 0}} {
		if noon := Sun(12*time.Hour, latitude); noon.Sub(want).Len() > 1e-9 {
			t.Errorf("at %g° the noon sun is at %v, want %v", latitude, noon, want)
		}
		if morning, midnight := Sun(8*time.Hour, latitude), Sun(0, latitude); morning[0] < 0.5 || midnight[1] > -0.4 {
			t.Errorf("at %g° the sun is at %v at eight, and at %v at midnight", latitude, morning, midnight)
		}
	}
}

func TestTheAirPassesWhatBeersLawSaysAtTheZenith(t *testing.T) {
	depth := rgb{5.8e-3, 13.2e-3, 31.5e-3}.Mul(8).Add(rgb{1.55e-3, 1.8e-3, 0.08e-3}.Mul(15)).Add(white.Mul(0.014 * 1.2))
	if got, want := earth().transmittance.at(1, 0), each(depth.Mul(-1), math.Exp); got.Sub(want).Len() > 0.005 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheLightChangesSmoothlyAndIsNeverBlackAtAnyLatitude(t *testing.T) {
	for _, latitude := range []float64{-90, 0, 45} {
		var before rgb
		for minute := range 24 * 60 {
			l := LightOf(Sun(time.Duration(minute)*time.Minute, latitude))
			ground := l.Direct.Mul(max(l.Direction[1], 0)).Add(l.Sky)
			if !(ground[1] > 0.03 && ground[1] < 3) || minute > 0 && ground.Sub(before).Len() > 0.2*before.Len() {
				t.Fatalf("at %g° and minute %d the ground's light goes from %v to %v", latitude, minute, before, ground)
			}
			before = ground
		}
	}
}

func TestDuskIsRedderThanNoonAndNightIsDarker(t *testing.T) {
	at := func(hours float64) Light { return LightOf(Sun(time.Duration(hours*float64(time.Hour)), 45)) }
	noon, dusk, night := at(12), at(18.7), at(0)
	if noon.Direct[0] > 1.3*noon.Direct[2] || dusk.Direct[0] < 3*dusk.Direct[2] || noon.Sky[2] < 1.3*noon.Sky[0] {
		t.Errorf("noon is %+v and dusk %+v", noon, dusk)
	}
	if night.Direction[1] < 0.4 || night.Direct[1] > noon.Direct[1]/5 || night.Night != 1 || noon.Night != 0 {
		t.Errorf("night is %+v", night)
	}
}

func TestHalfFloats(t *testing.T) {
	for x, want := range map[float64]uint16{0: 0, 1: 0x3c00, 0.333251953125: 0x3555, 0x1p-14: 0x0400, 0x1p-24: 1} {
		if got := half(x); got != want {
			t.Errorf("%g became %#x, want %#x", x, got, want)
		}
	}
}
