package flight

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	stormSpeed   = 90 // metres a second along a road
	stormSeconds = 7  // for a lap that has none
	stormRate    = 60 // rows a second. A lap is a whole number of them, so the fixed clock has the same poses on both
	stormHeight  = 6  // metres above the ground
	stormSwing   = 40 // degrees to each side, about once a second
)

// storm flies the same lap twice, so that the second shows what the caches have kept. It looks from side to side as it goes.
func storm(l *terrain) *Path {
	route, onRoad := l.stormRoute()
	n := len(route)
	// With a lap before and a lap after, smoothing leaves no corner where the laps meet.
	floor := l.floor(append(route[:n:n], route[0]))[:n]
	for i, p := range route {
		floor[i] += stormHeight
		if !onRoad {
			floor[i] = max(floor[i], l.highestObject(p, distance(p, route[(i+1)%n])+2)+2)
		}
	}
	y := smoothAbove(slices.Repeat(floor, 3), stormRate/3)[n:]

	path, swings, facing := &Path{lapSeconds: float64(n) / stormRate}, math.Ceil(float64(n)/stormRate), 0.0
	for row := range 2*n + 1 {
		i, phase := row%n, 2*math.Pi*swings*float64(row%n)/float64(n)
		facing = nearestTurn(yawOf(route[(i+8)%n].Sub(route[(i+n-2)%n])), facing)
		pitch := -14 + 6*math.Cos(phase)
		if onRoad { // whose content is beside it, and not below
			pitch = 8 + 8*math.Cos(phase)
		}
		path.add(float64(row)/stormRate, poseAt(route[i], y[i], facing+stormSwing*math.Sin(phase), pitch))
	}
	return path
}

// stormRoute returns a point for each row of a lap. That is the road, if the world says so by having a place named storm.
// Otherwise it is a figure of eight that crosses itself where the content is densest.
func (l *terrain) stormRoute() (route []mgl64.Vec2, onRoad bool) {
	var corners []mgl64.Vec2
	if _, named := l.place("storm"); named {
		for _, p := range l.lap() {
			corners = append(corners, p.onMap())
		}
	}
	if onRoad = corners != nil; !onRoad {
		half := mgl64.Vec2{1, 0.42}.Mul(min(220, 0.3*l.size[0], 0.7*l.size[1]))
		middle := l.densest()
		for axis := range middle {
			middle[axis] = mgl64.Clamp(middle[axis], half[axis], l.size[axis]-half[axis])
		}
		for angle := range 361 {
			corners = append(corners, middle.Add(mgl64.Vec2{-half[0] * math.Cos(float64(angle)/degrees), half[1] * math.Sin(2*float64(angle)/degrees)}))
		}
	}
	var line Path // timed in metres
	metres := 0.0
	for i, p := range corners {
		metres += distance(p, corners[max(i-1, 0)])
		line.add(metres, poseAt(p, 0, 0, 0))
	}
	route = make([]mgl64.Vec2, stormSeconds*stormRate)
	if onRoad {
		route = make([]mgl64.Vec2, max(int(metres/stormSpeed*stormRate), stormRate))
	}
	for i := range route {
		pose, _, _ := line.At(metres * float64(i) / float64(len(route)))
		route[i] = pose.onMap()
	}
	return route, onRoad
}

// densest returns the middle of the objects in the cell whose different models have the most triangles. Repeats count for nothing,
// since they are loaded once. Only the fullest cells and those of the named places are read. Bare terrain has its summit.
func (l *terrain) densest() mgl64.Vec2 {
	const fullest = 256
	best, most := l.summit(), 0.0
	for rank, c := range l.OccupiedCells() {
		corner := mgl64.Vec2{float64(c.X), float64(c.Z)}.Mul(l.CellSize)
		if rank >= fullest && !l.nearPlace(corner, 2*l.CellSize) {
			continue
		}
		objects, _ := l.ReadCell(c.X, c.Z)
		var sum mgl64.Vec2
		var total float64
		for i, o := range objects { // which are sorted by model
			if i > 0 && o.Model == objects[i-1].Model {
				continue
			}
			if m, err := l.ReadModel(o.Model); err == nil {
				triangles := float64(m.Levels[0].Triangles)
				sum, total = sum.Add(mgl64.Vec2{float64(o.Position[0]), float64(o.Position[2])}.Mul(triangles)), total+triangles
			}
		}
		if total > most {
			best, most = corner.Add(sum.Mul(1/total)), total
		}
	}
	return best
}

func (l *terrain) nearPlace(p mgl64.Vec2, metres float64) bool {
	for _, place := range l.Places {
		if distance(p, place) < metres {
			return true
		}
	}
	return false
}
