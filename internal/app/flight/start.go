package flight

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// landmarks returns what the tour passes, in order: the town, then always the nearest place left, then the summit.
// A world with few places gets some points round its summit too. One with map data has its sights in place of all those.
func (l *terrain) landmarks() []mgl64.Vec2 {
	var landmarks []mgl64.Vec2
	left := l.sights()
	seesSights := len(left) >= 3
	for _, name := range []string{"town", "monument", "village", "forest", "lake"} {
		if p, ok := l.place(name); ok && !seesSights {
			left = append(left, p)
		}
	}
	for len(left) > 0 {
		next := 0
		for i, p := range left {
			if n := len(landmarks); n > 0 && distance(landmarks[n-1], p) < distance(landmarks[n-1], left[next]) {
				next = i
			}
		}
		landmarks, left = append(landmarks, left[next]), slices.Delete(left, next, next+1)
	}
	if seesSights {
		return landmarks
	}
	summit := l.summit()
	landmarks = append(landmarks, summit)
	for yaw := yawOf(l.middle().Sub(summit)); len(landmarks) < 3; yaw += 70 {
		landmarks = append(landmarks, l.inside(summit.Add(heading(yaw).Mul(l.reach())), 0.15))
	}
	return landmarks
}

// reach is the distance in metres from which a mountain of this world fills the view well.
func (l *terrain) reach() float64 {
	return min(max(2500, 120*max(l.Spacing[0], l.Spacing[1])), 0.35*l.longSide())
}

// clearance is how far above the ground the tour keeps at its slowest: over any tree or roof, unless the world is so
// small that it would shrink to a dot.
func (l *terrain) clearance() float64 {
	least := 1.0
	if l.Objects > 0 {
		least = 45
	}
	return max(min(max(60, 5*max(l.Spacing[0], l.Spacing[1])), 0.03*l.longSide()), least)
}

// startPose looks at the first landmark from the side that gives the best picture: nothing in the way, high ground behind
// it, the sun not ahead, and no need for the tour to turn back.
func (l *terrain) startPose(landmarks []mgl64.Vec2) Pose {
	const sides, sunYaw = 24, 225 // the sun stands in the south-west
	target, standoff := landmarks[0], l.reach()
	if _, inhabited := l.place("town", "village", "forest", "lake"); inhabited {
		standoff = min(standoff, 650)
	}
	targetY, onward := l.height(target), yawOf(landmarks[1].Sub(target))
	var best Pose
	bestScore := math.Inf(-1)
	for side := range sides {
		eye := l.inside(target.Add(heading(float64(side)*360/sides).Mul(standoff)), 0.04)
		away, yaw, ground := max(distance(eye, target), 1e-9), yawOf(target.Sub(eye)), l.height(eye)
		y := max(ground+l.clearance()+0.08*away, targetY-0.1*away)
		for _, share := range []float64{0.15, 0.3, 0.45, 0.6} { // rise until the line of sight clears what is between
			y = max(y, (l.height(eye.Add(target.Sub(eye).Mul(share)))-share*targetY)/(1-share))
		}
		skyline, dip := l.skyline(eye, y, yaw), math.Atan2(targetY-y, away)*degrees
		score := 3*away/standoff + mgl64.Clamp(skyline, -12, 12)/12 + 0.6*math.Cos((onward-yaw)/degrees) -
			0.7*max(math.Cos((sunYaw-yaw)/degrees), 0) - math.Abs(dip+5)/20 - (y-ground)/standoff
		if score > bestScore {
			best, bestScore = poseAt(eye, y, yaw, mgl64.Clamp(min((skyline+dip)/2-4, -3), -25, 0)), score
		}
	}
	best.Y = max(best.Y, l.overRoofs(best.onMap()))
	return best
}

// skyline returns the mean elevation of the horizon across a view, in degrees. It is low where the world soon ends.
func (l *terrain) skyline(eye mgl64.Vec2, y, yaw float64) float64 {
	const rays, steps = 5, 48
	var sum float64
	for ray := range rays {
		forward, highest := heading(yaw+mix(-30, 30, float64(ray)/(rays-1))), -30.0
		for i := 3; i <= steps; i++ {
			away := 5 * l.reach() * float64(i) / steps
			if p := eye.Add(forward.Mul(away)); p == l.inside(p, 0) {
				highest = max(highest, math.Atan2(l.roughHeight(p)-y, away)*degrees)
			}
		}
		sum += highest
	}
	return sum / rays
}
