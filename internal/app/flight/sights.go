package flight

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// sights returns the most notable of a map's sights that are apart from each other and within a tour's reach of the first.
func (l *terrain) sights() (chosen []mgl64.Vec2) {
	const most, apart, reach = 5, 350, 4000 // metres
	for _, s := range l.Map.Sights {
		at := l.inside(s.At, 0)
		if math.IsNaN(at[0] + at[1]) {
			continue
		}
		crowded := slices.ContainsFunc(chosen, func(other mgl64.Vec2) bool { return distance(at, other) < apart })
		if len(chosen) == 0 || len(chosen) < most && !crowded && distance(at, chosen[0]) < reach {
			chosen = append(chosen, at)
		}
	}
	return chosen
}

// overRoofs returns a height that clears the towers near a point of a world with map data, which no fixed clearance would.
func (l *terrain) overRoofs(p mgl64.Vec2) float64 {
	const near, above = 10, 12 // metres
	if l.Map.Credits == nil {
		return math.Inf(-1)
	}
	return l.highestObject(p, near) + above
}
