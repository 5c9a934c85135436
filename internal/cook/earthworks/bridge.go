package earthworks

import (
	"iter"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// These are in metres, from what is below to a bridge's surface.
const (
	overRoad, overPath = 5.8, 3.4
	overWater          = 3
	overGround         = 1
)

// Embankments stay underDeck metres below a bridge's surface, and return to their own height within deckReach metres of it.
const underDeck, deckReach = 0.2, 12

// bedUnderDeck is the least distance from a road's bed up to a deck, in metres. More would make a step at the bridge's end.
const bedUnderDeck = 0.05

// A DeckSpan is a straight piece of a bridge.
type DeckSpan struct {
	// Line has the station before it, its two ends, and the station after it. At the bridge's ends those repeat.
	Line    [4]field.Point
	Heights [2]float64 // of its surface at its ends, in metres
	Along   float64    // metres from the start of its road
	Open    bool       // no road passes under it, so it may have a pier
	Road    *Road      // without its Points
}

// endHeights returns the heights at which the ends of bridges would like to be. One that meets only other bridges hangs between their
// far ends, and any other is on the ground.
func endHeights(roads []Road, ground func(field.Point) float64) map[field.Point]float64 {
	type neighbour struct {
		at     field.Point
		weight float64
	}
	heights, hanging := map[field.Point]float64{}, map[field.Point][]neighbour{}
	var ends []field.Point
	for _, r := range roads {
		if r.Bridge > 0 {
			a, b := r.Points[0], r.Points[len(r.Points)-1]
			weight := 1 / lengthOf(r.Points)
			heights[a], heights[b], ends = ground(a), ground(b), append(ends, a, b)
			hanging[a], hanging[b] = append(hanging[a], neighbour{b, weight}), append(hanging[b], neighbour{a, weight})
		}
	}
	for _, r := range roads {
		for i := 0; r.Bridge == 0 && len(hanging) > 0 && i < len(r.Points); i++ {
			delete(hanging, r.Points[i])
		}
	}
	ends = slices.DeleteFunc(ends, func(at field.Point) bool { return len(hanging[at]) < 2 })
	for range 200 {
		for _, at := range ends {
			var sum, weights float64
			for _, other := range hanging[at] {
				sum, weights = sum+other.weight*heights[other.at], weights+other.weight
			}
			heights[at] = sum / weights
		}
	}
	return heights
}

func lengthOf(line []field.Point) (metres float64) {
	for i, to := range line[1:] {
		metres += line[i].To(to).Length()
	}
	return metres
}

// raiseBridges takes the bridges off the ground. Each then runs straight from one end to the other, shapes nothing, and is tied only to the
// roads with which it shares a point.
func (n *network) raiseBridges() {
	if !slices.ContainsFunc(n.roads, func(r Road) bool { return r.Bridge > 0 }) {
		return
	}
	ends := endHeights(n.roads, func(at field.Point) float64 { return max(n.natural(at), n.water+freeboard) })
	stations := make([][]int32, len(n.roads)) // of each road
	for i := range n.stretches {
		if s, place := &n.stretches[i], n.spans[i]; s.graded {
			stations[place.road] = append(stations[place.road], place.ends[:]...)
			if n.roads[place.road].Bridge > 0 {
				s.graded, s.deck, n.decks = false, true, append(n.decks, int32(i))
			}
		}
	}
	bridgesAt := map[field.Point][]int32{}
	for i, r := range n.roads {
		for k := 0; r.Bridge > 0 && k < len(r.Points); k++ {
			bridgesAt[r.Points[k]] = append(bridgesAt[r.Points[k]], int32(i))
		}
		for k := 0; r.Bridge > 0 && k < len(stations[i]); k++ {
			station, length := &n.nodes[stations[i][k]], n.nodes[stations[i][len(stations[i])-1]].along
			station.ground, station.depth = field.Mix(ends[r.Points[0]], ends[r.Points[len(r.Points)-1]], station.along/max(length, 1e-9)), maxDepth(math.Inf(1))
		}
	}
	nearest := func(road int32, at field.Point) int32 {
		return slices.MinFunc(stations[road], func(a, b int32) int {
			return int(math.Copysign(1, at.To(n.nodes[a].at).Length()-at.To(n.nodes[b].at).Length()))
		})
	}
	n.joins = map[[2]int32]bool{}
	for i, r := range n.roads {
		for _, at := range r.Points {
			for _, bridge := range bridgesAt[at] {
				if road := int32(i); road != bridge && stations[road] != nil {
					n.links, n.joins[[2]int32{bridge, road}] = append(n.links, edge{a: nearest(bridge, at), b: nearest(road, at)}), true
				}
			}
		}
	}
	n.findUnderpasses()
}

// clearBridges lifts the bridges over what is below them, the lowest layer first, and ramps the roads up to them.
func (n *network) clearBridges(y []float64) {
	var layers []int
	for _, i := range n.decks {
		layers = append(layers, n.roads[n.spans[i].road].Bridge)
	}
	if layers == nil {
		return
	}
	slices.Sort(layers)
	edges := slices.Concat(n.edges, n.links)
	ramps := slices.Clone(edges)
	for i := range ramps {
		ramps[i].rise /= 2
	}
	// arch is how far a station can rise while all roads on the ground stay where they are.
	arch := make([]float64, len(y))
	for _, i := range n.decks {
		arch[n.spans[i].ends[0]], arch[n.spans[i].ends[1]] = math.Inf(1), math.Inf(1)
	}
	arch = envelope(arch, 1, edges, pinnedHorizon)
	for _, layer := range slices.Compact(layers) {
		for i, lift := range envelope(n.shortfall(layer, y), -1, ramps, pinnedHorizon) {
			y[i] += lift
		}
		// A ramp also lifts the roads that branch off it, and one of those may pass under the bridge. The deck alone makes up for that.
		for i, lift := range envelope(n.shortfall(layer, y), -1, ramps, pinnedHorizon) {
			y[i] += min(lift, arch[i])
		}
	}
}

// shortfall returns by how many metres each station of a layer's bridges is too low.
func (n *network) shortfall(layer int, y []float64) []float64 {
	metres := make([]float64, len(y))
	for _, i := range n.decks {
		if n.roads[n.spans[i].road].Bridge == layer {
			for _, station := range n.spans[i].ends {
				metres[station] = max(metres[station], n.floorOf(i, station, y)-y[station])
			}
		}
	}
	return metres
}

// floorOf returns the least height of a station of a bridge's stretch.
func (n *network) floorOf(stretch, station int32, y []float64) float64 {
	points, at := n.roads[n.spans[stretch].road].Points, n.nodes[station].at
	taper := min(at.To(points[0]).Length(), at.To(points[len(points)-1]).Length()) / 12 // a culvert needs no hump
	floor := max(n.natural(at)+overGround*min(taper, 1), n.water+overWater*min(taper, 1))
	for below, t := range n.beneath(stretch, at) {
		clearance := overRoad
		if n.roads[below.road].Width < 3 {
			clearance = overPath
		}
		floor = max(floor, field.Mix(y[below.ends[0]], y[below.ends[1]], t)+clearance)
	}
	return floor
}

// beneath visits the stretches that pass under a point of a bridge's stretch, each with the share of its length at which it does so.
func (n *network) beneath(stretch int32, at field.Point) iter.Seq2[*span, float64] {
	const alongside = 0.94 // the cosine of the angle within which a road runs beside a bridge, and not under it
	own, road := &n.stretches[stretch], n.spans[stretch].road
	return func(yield func(*span, float64) bool) {
		for _, i := range n.index.at(at).stretches {
			s, other := &n.stretches[i], &n.spans[i]
			if other.ends[0] == other.ends[1] || n.roads[other.road].Bridge >= n.roads[road].Bridge || n.joins[[2]int32{road, other.road}] {
				continue
			}
			distance, t := at.ToSegment(s.from, s.to)
			if distance < stationStep*0.75 && math.Abs(s.from.To(s.to).Unit().Dot(own.from.To(own.to).Unit())) < alongside && !yield(other, t) {
				return
			}
		}
	}
}

// An underpass is a point at which a road passes under a bridge.
type underpass struct {
	at     field.Point
	bridge int32
}

func (n *network) findUnderpasses() {
	n.underpasses = map[int32][]underpass{}
	for _, i := range n.decks {
		for _, at := range [2]field.Point{n.stretches[i].from, n.stretches[i].to} {
			for below := range n.beneath(i, at) {
				n.underpasses[below.road] = append(n.underpasses[below.road], underpass{at, n.spans[i].road})
			}
		}
	}
}

// passesUnder reports whether a road goes under a bridge near a point, and another road leads onto that bridge. A short bridge ends so
// near to the lower road that the two beds touch, but they are no junction unless the roads share a point there.
func (n *network) passesUnder(lower, approach int32, at field.Point) bool {
	const reach = 20 // metres
	isNear := func(p field.Point) bool { return at.To(p).Length() < reach }
	return slices.ContainsFunc(n.underpasses[lower], func(u underpass) bool { return isNear(u.at) && n.joins[[2]int32{u.bridge, approach}] }) &&
		!slices.ContainsFunc(n.roads[lower].Points, func(p field.Point) bool { return isNear(p) && slices.Contains(n.roads[approach].Points, p) })
}

// keepDecks lists the bridges' stretches in the plan.
func (n *network) keepDecks(y []float64) {
	styles := map[int32]*Road{}
	for _, i := range n.decks {
		s, place := &n.stretches[i], n.spans[i]
		if styles[place.road] == nil {
			styles[place.road] = new(n.roads[place.road])
			styles[place.road].Points = nil
		}
		open := !slices.ContainsFunc(n.index.at(s.from).stretches, func(k int32) bool {
			const pier = 1 // metres
			other := &n.stretches[k]
			distance, _ := s.from.ToSegment(other.from, other.to)
			return other.graded && distance < other.halfWidth+s.halfWidth/2+pier
		})
		s.heights = [2]float64{y[place.ends[0]], y[place.ends[1]]}
		n.Decks = append(n.Decks, DeckSpan{[4]field.Point{s.before, s.from, s.to, s.after}, s.heights, n.nodes[place.ends[0]].along, open, styles[place.road]})
	}
}

// deckLimits returns how high an embankment and a road's bed may be at a point without burying one of the decks near it. A bed is
// limited only right under a deck, where that of an approach runs on beyond its end.
func (p *Plan) deckLimits(near *bucket, at field.Point) (fill, bed float64) {
	fill, bed = math.Inf(1), math.Inf(1)
	for _, i := range near.stretches {
		if s := &p.stretches[i]; s.deck {
			distance, t := at.ToSegment(s.from, s.to)
			surface, beside := field.Mix(s.heights[0], s.heights[1], t), remoteness(max(distance-s.halfWidth-p.shoulder, 0), deckReach)
			fill = min(fill, surface-underDeck+cutSlope*beside)
			if distance < s.halfWidth && t > 0 && t < 1 {
				bed = min(bed, surface-bedUnderDeck)
			}
		}
	}
	return fill, bed
}
