package console

import (
	"math"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
)

func TestFindPlacesAndDegrees(t *testing.T) {
	w := &assets.Info{Samples: [2]int{101, 101}, Spacing: [2]float64{10, 10}, Location: &assets.Location{Meridian: -70}, Places: map[string][2]float64{
		"Èze": {1, 1}, "Èze-Bord-de-Mer": {2, 2}, "Port Hercule": {3, 3}, "Port de Fontvieille": {4, 4}, "東京": {5, 5},
		"Tromsø": {6, 6}, "Łódź": {7, 7}, "Gießen": {8, 8}, "Βόλος": {9, 9},
	}}
	_, z := w.Location.Locate(-70, -33.5)
	w.Location.X, w.Location.Z = 600, 600-z
	for text, want := range map[string]float64{
		"eze": 1, "eze bord de mer": 2, "HERCULE": 3, "東京": 5, "-70.0,-33.5": 600, "-33.5, -70": 600, "33.5S 70W": 600,
		"tromso": 6, "Lodz": 7, "giessen": 8, "ΒΟΛΟΣ": 9, `33°30'00"S 70°00'00"W`: 600,
	} {
		if x, z, err := find(w, text); err != nil || math.Hypot(x-want, z-want) > 0.01 {
			t.Errorf("%q is at %v, %v: %v", text, x, z, err)
		}
	}
	for text, want := range map[string]string{"port": `["Port Hercule" "Port de Fontvieille"]`, "7.4,43.7": "outside the world", "Nice": "no place"} {
		if _, _, err := find(w, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
