package earthworks

import (
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

const (
	// chordError is how far the straight pieces of a curve may be from its arc, in metres.
	chordError = 0.03
	// A curve is as wide as it can be while it passes within half a width of its corner. A sharp corner would so get a curve that
	// nothing could drive, and has this radius instead, as long as that cuts no more than so much off it. Both are in widths.
	leastRadius, mostCutOff = 2.5, 3

	// stationStep is the most metres from one station to the next.
	stationStep = 4
	// sectionSide is the side of the squares, in metres, at whose borders measuring along a road starts again.
	// Measuring from the road's start would let one moved point shift every station and every dash after it.
	sectionSide = 512
	// sharpCosine is that of the least turn at which a corner gets a station of its own.
	sharpCosine = 0.94
)

// linesOf returns the middles of roads, with their curves. A road that ends at another's corner ends on its curve.
func linesOf(roads []Road) [][]field.Point {
	lines, junctions := make([][]field.Point, len(roads)), sharedPoints(roads)
	isCurved := func(r *Road) bool { return r.Smooth && r.Heights == nil }
	for i := range roads {
		lines[i] = roads[i].Points
		if isCurved(&roads[i]) {
			lines[i] = roundCorners(lines[i], roads[i].Width, junctions)
		}
	}
	for i, line := range lines {
		if !isCurved(&roads[i]) || isClosed(line) {
			continue
		}
		for _, end := range [...][2]int{{0, 1}, {len(line) - 1, len(line) - 2}} {
			if to, shared := junctions[line[end[0]]]; shared && to.To(line[end[1]]).Dot(line[end[0]].To(line[end[1]])) > 0 {
				line[end[0]] = to
			}
		}
	}
	return lines
}

// sharedPoints returns the points that more than one road has, each mapped to itself.
func sharedPoints(roads []Road) map[field.Point]field.Point {
	first, shared := map[field.Point]int{}, map[field.Point]field.Point{}
	for i, r := range roads {
		for _, p := range r.Points {
			if road, seen := first[p]; !seen {
				first[p] = i
			} else if road != i {
				shared[p] = p
			}
		}
	}
	return shared
}

func isClosed(line []field.Point) bool { return line[0] == line[len(line)-1] }

// roundCorners replaces each corner by an arc that touches both of its sides. Unlike a spline through the points, that
// leaves the straights where they were drawn. The road still covers each corner that is a junction, which
// is mapped to the middle of its arc.
func roundCorners(points []field.Point, width float64, junctions map[field.Point]field.Point) []field.Point {
	var line []field.Point
	add := func(p field.Point) {
		if len(line) == 0 || line[len(line)-1].To(p).Length() > chordError {
			line = append(line, p)
		}
	}
	last, closed := len(points)-1, isClosed(points)
	for i, corner := range points[:last] {
		if i == 0 && !closed {
			add(corner)
			continue
		}
		in, out := points[(i+last-1)%last].To(corner), corner.To(points[i+1])
		turn := math.Atan2(in.Right().Dot(out), in.Dot(out)) // clockwise
		half := math.Abs(turn) / 2
		miss := 1/math.Cos(half) - 1 // of the corner, for each metre of radius
		radius := width / 2 / miss
		_, isJunction := junctions[corner]
		if !isJunction {
			radius = max(radius, min(leastRadius*width, mostCutOff*width/miss))
		}
		radius = min(radius, min(in.Length(), out.Length())/2/math.Tan(half))
		if !(radius*miss > chordError && radius > chordError) {
			add(corner)
			continue
		}
		forward := in.Unit()
		if isJunction {
			junctions[corner] = corner.Step(forward.To(out.Unit()).Unit(), radius*miss)
		}
		start, chords := corner.Step(forward, -radius*math.Tan(half)), math.Ceil(2*half*math.Sqrt(radius/(8*chordError)))
		for k := 0.0; k <= chords; k++ {
			sin, cos := math.Sincos(2 * half * k / chords)
			add(start.Step(forward, radius*sin).Step(forward.Right(), math.Copysign(radius*(1-cos), turn)))
		}
	}
	end := points[last]
	if closed {
		end = line[0]
	}
	if add(end); len(line) < 2 || closed && len(line) < 3 {
		return slices.Clone(points) // which are all within centimetres
	}
	line[len(line)-1] = end
	return line
}

// Subdivide returns a line with no step longer than longest, and none of zero length.
func Subdivide(points []field.Point, longest float64) []field.Point {
	out := []field.Point{points[0]}
	for i, to := range points[1:] {
		along := points[i].To(to)
		steps := math.Ceil(along.Length() / longest)
		for k := steps - 1; k >= 0; k-- {
			out = append(out, to.Step(along, -k/steps))
		}
	}
	return out
}

// startsSection reports whether a step along a road leads into another square.
func startsSection(from, to field.Point) bool {
	return math.Floor(from.X/sectionSide) != math.Floor(to.X/sectionSide) || math.Floor(from.Z/sectionSide) != math.Floor(to.Z/sectionSide)
}

// stationsOf returns points along a line that are evenly spaced within each section, and between sharp corners.
func stationsOf(line []field.Point) []field.Point {
	stations := []field.Point{line[0]}
	add := func(p field.Point) {
		if p != stations[len(stations)-1] {
			stations = append(stations, p)
		}
	}
	first, length := 0, 0.0
	for i := 1; i < len(line); i++ {
		in := line[i-1].To(line[i])
		length += in.Length()
		if i+1 < len(line) && !startsSection(line[i-1], line[i]) && in.Unit().Dot(line[i].To(line[i+1]).Unit()) > sharpCosine {
			continue
		}
		steps := math.Ceil(length / stationStep)
		passed := 0.0 // metres up to line[first]
		for k := 1.0; k < steps; k++ {
			at := length * k / steps
			for ; passed+line[first].To(line[first+1]).Length() < at; first++ {
				passed += line[first].To(line[first+1]).Length()
			}
			add(line[first].Step(line[first].To(line[first+1]).Unit(), at-passed))
		}
		add(line[i])
		first, length = i, 0
	}
	return stations
}
