package earthworks

import (
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// The limit on the gradient is met with two envelopes. The lower is the highest profile within the limit that is nowhere above the
// ground, so it only cuts. The upper only fills. Their mean keeps the limit too, and of all such profiles it has the least greatest
// distance from the ground (McShane and Whitney's extensions of a Lipschitz function).
//
// An exact envelope can depend on ground that is any distance away. Here each pass carries it one station further, and there is a
// fixed number of passes. In the later ones the limit is relaxed more and more, so that an envelope meets the ground before they end.

// A horizon says how far an envelope is carried: so many passes within the limit, and then so many with it relaxed.
type horizon struct{ strict, relaxed int }

var (
	gradientHorizon = horizon{224, 32}
	junctionHorizon = horizon{1, 15}
	pinnedHorizon   = horizon{48, 48}
)

// solve gives every stretch and pad its height.
func (n *network) solve() {
	n.link()
	y := make([]float64, len(n.nodes))
	for i := range y {
		y[i] = n.nodes[i].ground
	}
	// Smoothing the ground first rounds the crests and dips, and spares the envelopes its small bumps.
	n.smooth(y, 96, func(i, pass int) bool { return pass < n.nodes[i].passes })
	edges := slices.Concat(n.edges, n.links)
	n.keepGradient(y, edges)

	// Where the ground was too steep for that, the gradient stays as it is, and junctions are levelled all the same.
	for i, e := range n.edges {
		edges[i].rise = max(e.rise, math.Abs(y[e.a]-y[e.b]))
	}
	lower, upper := envelope(y, 1, edges, junctionHorizon), envelope(y, -1, edges, junctionHorizon)
	for i := range y {
		y[i] = (lower[i] + upper[i]) / 2
	}
	n.clearBridges(y)
	n.meetPinned(y, edges)

	// The envelopes have kinks. Junctions take part in the last passes only, and so stay level.
	joined := make([]bool, len(y))
	for _, e := range n.links {
		joined[e.a], joined[e.b] = true, true
	}
	n.smooth(y, 10, func(i, pass int) bool { return !joined[i] || pass >= 8 })
	n.keep(y)
}

// smooth moves heights towards the lines between their neighbours. That never makes the steepest gradient steeper.
func (n *network) smooth(y []float64, passes int, moves func(node, pass int) bool) {
	bend := make([]float64, len(y))
	for pass := range passes {
		clear(bend)
		for _, e := range n.edges {
			gradient := (y[e.b] - y[e.a]) / e.length
			bend[e.a] += gradient
			bend[e.b] -= gradient
		}
		for i := range y {
			if moves(i, pass) {
				y[i] += n.nodes[i].stiffness * bend[i]
			}
		}
	}
}

// keepGradient replaces heights by the mean of their envelopes, but moves none by more than its node's depth.
func (n *network) keepGradient(y []float64, edges []edge) {
	lower, upper := envelope(y, 1, edges, gradientHorizon), envelope(y, -1, edges, gradientHorizon)
	// No earthworks could tame a road that is drawn straight up a mountain, and the largest allowed would only scar it. Such a road
	// keeps the ground's gradient.
	hopeless, again := func(i int32) bool { return upper[i]-lower[i] > 2*n.nodes[i].depth }, false
	for i, e := range n.edges {
		if rise := math.Abs(y[e.a] - y[e.b]); rise > e.rise && (hopeless(e.a) || hopeless(e.b)) {
			edges[i].rise, again = rise, true
		}
	}
	if again {
		lower, upper = envelope(y, 1, edges, gradientHorizon), envelope(y, -1, edges, gradientHorizon)
	}
	for i := range y {
		y[i] = field.Clamp((lower[i]+upper[i])/2, y[i]-n.nodes[i].depth, y[i]+n.nodes[i].depth)
	}
}

// meetPinned ramps the roads to the pads and roads whose heights are given.
func (n *network) meetPinned(y []float64, edges []edge) {
	if n.pinned == nil {
		return
	}
	from := func(sign float64) []float64 {
		start := slices.Repeat([]float64{math.Inf(int(sign))}, len(y))
		for _, i := range n.pinned {
			start[i] = n.nodes[i].ground
		}
		return envelope(start, sign, edges, pinnedHorizon)
	}
	ceiling, floor := from(1), from(-1)
	for i := range y {
		if floor[i] > ceiling[i] { // it lies between two heights that no ramp can join
			y[i] = (floor[i] + ceiling[i]) / 2
		} else {
			y[i] = field.Clamp(y[i], floor[i], ceiling[i])
		}
	}
	for _, i := range n.pinned {
		y[i] = n.nodes[i].ground
	}
}

// envelope returns the highest heights that keep the edges' bounds and are not above y. With a sign of -1, it returns the
// lowest that are not below y.
func envelope(y []float64, sign float64, edges []edge, h horizon) []float64 {
	before := make([]float64, len(y))
	for i := range y {
		before[i] = sign * y[i]
	}
	after := slices.Clone(before)
	for pass, changed := 0, true; changed && pass < h.strict+h.relaxed; pass++ {
		slack := 1 + float64(max(pass+1-h.strict, 0))/8
		changed = false
		for _, e := range edges {
			if bound := before[e.b] + slack*e.rise; bound < after[e.a] {
				after[e.a], changed = bound, true
			}
			if bound := before[e.a] + slack*e.rise; bound < after[e.b] {
				after[e.b], changed = bound, true
			}
		}
		copy(before, after)
	}
	for i := range after {
		after[i] *= sign
	}
	return after
}

// keep writes the heights into the plan, and notes the roads that are too steep.
func (n *network) keep(y []float64) {
	// Rounding hides the faint traces that smoothing leaves of a distant edit.
	rounded := make([]float64, len(y))
	for i := range y {
		rounded[i] = math.Round(y[i]*1024) / 1024
	}
	for _, i := range n.pinned {
		rounded[i] = y[i]
	}
	n.keepDecks(rounded)
	for i, node := range n.padNodes {
		n.pads[i].height = rounded[node]
	}
	for i := range n.stretches {
		s, place := &n.stretches[i], &n.spans[i]
		if !s.graded {
			continue
		}
		s.heights = [2]float64{rounded[place.ends[0]], rounded[place.ends[1]]}
		const tolerated = 1.1
		r := &n.roads[place.road]
		climb := Climb{int(place.road), s.from, math.Abs(y[place.ends[1]]-y[place.ends[0]]) / s.from.To(s.to).Length()}
		switch last := len(n.TooSteep) - 1; {
		case climb.Gradient <= tolerated*r.MaxGradient:
		case last < 0 || n.TooSteep[last].Road != climb.Road:
			n.TooSteep = append(n.TooSteep, climb)
		case climb.Gradient > n.TooSteep[last].Gradient:
			n.TooSteep[last] = climb
		}
	}
}
