package osm

import (
	"cmp"
	"math"
	"slices"
)

// An extract of a lakeside town has the ways of the lake that touch its box, and no others. What is left of the outline comes into the
// world and leaves it again. It is closed along the world's edge, which can be done on either side of it, and nothing in the outline
// says which: the ways of a multipolygon run in any direction.

// border is how far within the world's edge an outline may break off and still count as cut by the extract's border, in metres.
const border = 50

// leadOut returns the pieces of an open outline that touch the world, drawn on so that both ends of each lie on the edge of the margin.
// It reports false if the outline ends within the world.
func (p *projector) leadOut(line []Point) (pieces [][]Point, ok bool) {
	if len(line) < 2 {
		return nil, true
	}
	frame := p.m.Bounds.Grow(Margin)
	for range 2 { // at each end
		end := line[len(line)-1]
		if p.m.Bounds.Grow(-border).Holds(end) {
			return nil, false
		}
		side := slices.MaxFunc([]int{0, 1, 2, 3}, func(a, b int) int { return cmp.Compare(frame.beyond(a, end), frame.beyond(b, end)) })
		line = append(line, end.Step([...]Point{{X: -1}, {X: 1}, {Z: -1}, {Z: 1}}[side], 2*Margin))
		slices.Reverse(line)
	}
	return slices.DeleteFunc(frame.ClipLine(line), func(piece []Point) bool { return !p.entersWorld(piece) }), true
}

func (p *projector) entersWorld(line []Point) bool { return p.m.Bounds.ClipLine(line) != nil }

func (r Rect) corners() []Point {
	return []Point{r.Low, {X: r.High.X, Z: r.Low.Z}, r.High, {X: r.Low.X, Z: r.High.Z}}
}

// closeAlong joins lines that run from edge to edge into rings. Their ends divide the edge into stretches, and the rings take every
// other one. A phase of 0 or 1 says which.
func (r Rect) closeAlong(lines [][]Point, phase int) (rings [][]Point) {
	type stop struct {
		at  Point
		end int // twice the number of a line, plus 1 for its last point; -1 for a corner
	}
	var stops []stop
	for _, corner := range r.corners() {
		stops = append(stops, stop{corner, -1})
	}
	for i, line := range lines {
		stops = append(stops, stop{line[0], 2 * i}, stop{line[len(line)-1], 2*i + 1})
	}
	angle := func(s stop) float64 { return math.Atan2(s.at.Z-r.Middle().Z, s.at.X-r.Middle().X) }
	slices.SortStableFunc(stops, func(a, b stop) int { return cmp.Compare(angle(a), angle(b)) })

	stopOf, onward := make([]int, 2*len(lines)), make([]int, 2*len(lines)) // by end: its stop, and the step to the next on its ring
	step := [...]int{1, len(stops) - 1}[phase]
	for i, s := range stops {
		if s.end >= 0 {
			stopOf[s.end], onward[s.end] = i, step
			step = len(stops) - step
		}
	}
	used := make([]bool, len(lines))
	for first := range lines {
		var ring []Point
		for entry := 2 * first; !used[entry/2]; {
			used[entry/2] = true
			ring = append(ring, lines[entry/2]...)
			if entry%2 == 1 {
				slices.Reverse(ring[len(ring)-len(lines[entry/2]):])
			}
			exit := entry ^ 1
			i := (stopOf[exit] + onward[exit]) % len(stops)
			for ; stops[i].end < 0; i = (i + onward[exit]) % len(stops) {
				ring = append(ring, stops[i].at)
			}
			entry = stops[i].end
		}
		if ring = tidyRing(ring); ring != nil {
			rings = append(rings, ring)
		}
	}
	return rings
}

// closeCut returns all rings of an area, given those that are whole and the pieces of the others. It takes the smaller side of the
// pieces, unless that would put most of the town into water or a wood.
func (p *projector) closeCut(tags Tags, whole, pieces [][]Point) [][]Point {
	whole = p.clipHoles(whole)
	frame := p.m.Bounds.Grow(Margin)
	small, large := frame.closeAlong(pieces, 0), frame.closeAlong(pieces, 1)
	size := func(rings [][]Point) (sum float64) {
		for _, ring := range rings {
			sum += math.Abs(Area(p.m.Bounds.ClipRing(ring)))
		}
		return sum
	}
	if size(small) > size(large) {
		small, large = large, small
	}
	small, large = append(small, whole...), append(large, whole...)
	if !tags.Is("natural", "water", "wood") && !tags.Is("landuse", "reservoir", "forest") && !tags.Is("waterway", "riverbank") {
		return small
	}
	town, covered := p.town(), 0
	for _, at := range town {
		inside := false
		for _, ring := range small {
			inside = inside != Inside(at, ring)
		}
		if inside {
			covered++
		}
	}
	if 2*covered > len(town) {
		return large
	}
	return small
}

// clipHoles cuts rings so that they lie within an outline that runs along the edge of the margin.
func (p *projector) clipHoles(rings [][]Point) (kept [][]Point) {
	for _, ring := range rings {
		if ring = p.m.Bounds.Grow(Margin - 1).ClipRing(ring); ring != nil {
			kept = append(kept, ring)
		}
	}
	return kept
}

// sampleTown returns points on an even sample of the world's buildings and roads. A failure to read shows when the ways are added.
func (p *projector) sampleTown() (points []Point) {
	const most = 256
	stride, seen := 1, 0
	_ = p.ways.each(func(r record) error {
		w := decodeWay(r)
		if len(w.nodes) == 0 || !w.tags.Has("building", "highway") {
			return nil
		}
		at := p.project(p.find(w.nodes[len(w.nodes)/2:][:1]))
		if at == nil || !p.m.Bounds.Holds(at[0]) {
			return nil
		}
		if seen%stride == 0 {
			points = append(points, at[0])
		}
		seen++
		if len(points) == most {
			for i := range most / 2 {
				points[i] = points[2*i]
			}
			points, stride = points[:most/2], 2*stride
		}
		return nil
	})
	return points
}
