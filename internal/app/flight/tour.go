package flight

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	tourSeconds   = 60
	tourRate      = 30 // rows a second
	landmarkSpeed = 80 // metres a second at most, over a landmark
)

// tour flies from the opening view over each landmark, low and slowly there and higher and faster between, and ends
// turning back towards where it began.
func tour(l *terrain) *Path {
	landmarks := l.landmarks()
	startPose, last := l.startPose(landmarks), landmarks[len(landmarks)-1]
	home := l.inside(last.Add(heading(yawOf(landmarks[0].Sub(last))+30).Mul(l.reach()/4)), 0.04)
	route := l.spline(append(append([]mgl64.Vec2{startPose.onMap()}, landmarks...), home))

	n := len(route)
	speed, yaw, floor := make([]float64, n), make([]float64, n), l.floor(route)
	facing := startPose.Yaw
	for i := range route {
		step := route[max(i, 1)].Sub(route[max(i-1, 0)])
		speed[i] = step.Len() * tourRate
		if speed[i] > 1e-6*l.longSide() {
			facing = nearestTurn(yawOf(step), facing)
		}
		yaw[i] = facing
	}
	speed, yaw = blur(speed, tourRate), blur(yaw, 2*tourRate)
	monument, hasMonument := l.place("monument")
	for i := range floor {
		// A fast camera flies high, so that the ground passes at a pace that the eye can follow.
		floor[i] += l.clearance() + 0.3*speed[i]
		floor[i] = max(floor[i], mix(startPose.Y, floor[i], ease(float64(i)/(8*tourRate))))
		if i%4 == 0 {
			floor[i] = max(floor[i], l.overRoofs(route[i]))
		}
		if hasMonument && distance(route[i], monument) < 100 { // which may be taller than the clearance
			floor[i] = max(floor[i], l.highestObject(route[i], 3)+5)
		}
	}
	y, pitch := smoothAbove(floor, 3*tourRate/2), make([]float64, n)
	for i := range pitch {
		climb := math.Atan2((y[min(i+tourRate, n-1)]-y[i]), speed[i]+l.clearance()/10) * degrees
		pitch[i] = mgl64.Clamp(-12+0.4*climb, -22, 5)
	}
	pitch = blur(pitch, 2*tourRate)

	var path Path
	for i, p := range route {
		t := float64(i) / tourRate
		path.add(t, poseAt(p, y[i], mix(startPose.Yaw, yaw[i], ease(t/3)), mix(startPose.Pitch, pitch[i], ease(t/6))))
	}
	return &path
}

// spline returns a point for each row of the tour, on a cubic curve through the stops.
func (l *terrain) spline(stops []mgl64.Vec2) []mgl64.Vec2 {
	// A leg four times as long takes twice the time. Even one of no length takes some.
	times := make([]float64, len(stops))
	for i := 1; i < len(stops); i++ {
		times[i] = times[i-1] + math.Sqrt(max(distance(stops[i-1], stops[i]), l.reach()/8))
	}
	for i := range times {
		times[i] *= tourSeconds / times[len(times)-1]
	}
	velocities := make([]mgl64.Vec2, len(stops))
	for i, stop := range stops {
		var direction mgl64.Vec2
		speed := float64(landmarkSpeed)
		for k := max(i-1, 0); k < min(i+1, len(stops)-1); k++ {
			leg := stops[k+1].Sub(stops[k])
			direction, speed = direction.Add(heading(yawOf(leg))), min(speed, 0.8*leg.Len()/(times[k+1]-times[k]))
		}
		velocities[i] = l.inside(stop.Add(heading(yawOf(direction)).Mul(speed)), 0).Sub(stop)
	}

	const rows = tourSeconds*tourRate + 1
	xs, zs, leg := make([]float64, rows), make([]float64, rows), 0
	for i := range rows {
		t := float64(i) / tourRate
		for leg+2 < len(stops) && t > times[leg+1] {
			leg++
		}
		seconds := times[leg+1] - times[leg]
		s := (t - times[leg]) / seconds
		p := l.inside(stops[leg].Add(stops[leg+1].Sub(stops[leg]).Mul(ease(s))).Add(
			velocities[leg].Mul(
				seconds*s*(1-s)*(1-s))).Add(
			velocities[leg+1].Mul(
				-seconds*s*s*(1-s))),
			0)
		xs[i], zs[i] = p[0], p[1]
	}
	xs, zs = blur(xs, tourRate/3), blur(zs, tourRate/3) // rounds the corner where the edge of the world stopped the curve
	route := make([]mgl64.Vec2, rows)
	for i := range route {
		route[i] = mgl64.Vec2{xs[i], zs[i]}
	}
	return route
}
