package srgb

import (
	"math"
	"testing"
)

func TestEveryCodeComesBackFromItsLight(t *testing.T) {
	for code := range 256 {
		if wide, narrow := Code(Light[code]), Code16[Light16[code]]; int(wide) != code || int(narrow) != code {
			t.Errorf("code %d came back as %d and as %d", code, wide, narrow)
		}
	}
}

func TestCodeFollowsTheStandardAndClamps(t *testing.T) {
	for _, c := range []struct {
		light float32
		want  uint8
	}{{0.001, 3}, {0.18, 118}, {0.5, 188}, {-1, 0}, {7, 255}, {float32(math.NaN()), 0}} {
		if got := Code(c.light); got != c.want {
			t.Errorf("light %g has code %d, want %d", c.light, got, c.want)
		}
	}
}
