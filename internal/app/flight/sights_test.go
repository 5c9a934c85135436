package flight

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
)

func TestTourPassesOverTheSights(t *testing.T) {
	sights := []mgl64.Vec2{{1000, 1000}, {2200, 900}, {1600, 2000}}
	info := assets.Info{Samples: [2]int{65, 65}, Spacing: [2]float64{50, 50}, Location: &assets.Location{}, Map: assets.MapData{Credits: []string{"someone"}}}
	for _, at := range sights {
		info.Map.Sights = append(info.Map.Sights, assets.Sight{Name: "sight", At: at})
	}
	path, err := Named("tour", openWorld(t, writeWorld(t, info, func(_, _ float64) float64 { return 0 }, sights[1])))
	must(t, err)
	for i, at := range sights {
		var nearest Pose
		least := math.Inf(1)
		for _, r := range path.rows {
			if away := distance(r.pose.onMap(), at); away < least {
				nearest, least = r.pose, away
			}
		}
		if least > 10 || i == 1 && nearest.Y < float64(tower.Max[1])+10 {
			t.Errorf("the tour passes %v at %v", at, nearest)
		}
	}
}
