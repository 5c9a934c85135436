package earthworks

import (
	"math"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

const (
	// freeboard is how far a road stays above the water, in metres.
	freeboard = 0.5
	// crossfall is the gradient that a road may have where its bed meets another's, across which it is a bank.
	crossfall = 0.03
	// A road meets itself where the way along it is this much longer than the straight line: at a crossing, or a very tight turn.
	detour = 1.04
)

// A network is the graph on which heights are solved. It has a node for each station and each pad.
type network struct {
	*Plan
	roads   []Road
	natural func(field.Point) float64

	nodes []node
	edges []edge // along the roads
	links []edge // between things that meet
	spans []span // by stretch

	padNodes []int32 // by pad
	pinned   []int32 // the nodes whose heights are given

	decks []int32           // the stretches of bridges
	joins map[[2]int32]bool // a bridge, and a road that shares a point with it

	underpasses map[int32][]underpass // by the lower road
}

type node struct {
	at     field.Point
	along  float64 // metres from the start of its road
	ground float64 // the height that it would like to have
	depth  float64 // how far from that it may be moved for the gradient's sake, in metres
	// In a pass of smoothing it moves by its stiffness, in metres, times the change of gradient at it. It takes part in so many passes.
	stiffness float64
	passes    int
}

// An edge bounds the difference between the heights of two nodes.
type edge struct {
	a, b         int32
	length, rise float64 // metres
}

// A span says what a graded stretch is in the network.
type span struct {
	road int32
	ends [2]int32
	lap  float64 // the road's length in metres if it is closed, and otherwise infinite
}

func (n *network) addStretch(s stretch, place span) {
	n.Plan.addStretch(s)
	n.spans = append(n.spans, place)
}

func (p *Plan) addStretch(s stretch) {
	id := int32(len(p.stretches))
	p.stretches = append(p.stretches, s)
	p.index.insert(p.reachOf(&s), func(b *bucket) {
		b.stretches = append(b.stretches, id)
		if len(b.stretches) == crowded {
			b.cells = new(cells)
		}
	})
}

// reachOf returns a box round all ground that a stretch can shape.
func (p *Plan) reachOf(s *stretch) box {
	reach := float64(bankReach) // which Clear counts on
	if s.graded {
		reach = p.shoulder + max(s.blend+p.shoulder, bankReach)
	}
	return grow(s.from, s.to, s.halfWidth+reach)
}

// maxDepth returns how deep a road's cuts and how high its embankments may become for the gradient's sake, in metres.
func maxDepth(width float64) float64 { return field.Clamp(4*width, 4, 30) }

func (n *network) addRoad(road int, stations []field.Point, natural func(field.Point) float64) {
	r, first, last := &n.roads[road], int32(len(n.nodes)), len(stations)-1
	closed, along := isClosed(stations), 0.0
	for i, at := range stations {
		before, after := math.Inf(1), math.Inf(1)
		if i > 0 {
			before = stations[i-1].To(at).Length()
			along += before
		} else if closed && last > 0 {
			before = stations[last-1].To(at).Length()
		}
		if i < last {
			after = at.To(stations[i+1]).Length()
		} else if closed {
			break
		}
		station := node{at: at, along: along, ground: max(natural(at), n.water+freeboard), depth: maxDepth(r.Width)}
		if r.Mapped {
			station.depth = field.Clamp(0.7/r.MaxGradient, 1.5, 14) // a railway or a motorway is dug in most
		}
		if r.Heights != nil {
			station.ground, n.pinned = r.Heights[i], append(n.pinned, int32(len(n.nodes)))
		} else if !math.IsInf(before+after, 1) { // smoothing leaves the ends where they are
			station.stiffness, station.passes = min(before, after)/4, int(field.Clamp(8*r.Width, 8, 96))
		}
		n.nodes = append(n.nodes, station)
	}
	for i, to := range stations[1:] {
		place := span{int32(road), [2]int32{first + int32(i), first + int32(i) + 1}, math.Inf(1)}
		if closed {
			place.lap, place.ends[1] = along, first+int32((i+1)%last)
		}
		length := stations[i].To(to).Length()
		n.edges = append(n.edges, edge{place.ends[0], place.ends[1], length, r.MaxGradient * length})
		s := stretch{from: stations[i], to: to, halfWidth: r.Width / 2, graded: true, blend: n.blendOver(r.Margin)}
		s.before, s.after = stations[max(i-1, 0)], stations[min(i+2, last)]
		if closed {
			s.before, s.after = stations[(i+last-1)%last], stations[(i+2)%last]
		}
		n.addStretch(s, place)
	}
}

func (n *network) addPad(given Pad, natural func(field.Point) float64) {
	p, id, own := pad{outline: given.Outline, blend: n.blendOver(given.Margin)}, int32(len(n.pads)), int32(len(n.nodes))
	if given.Height != nil {
		p.height, n.pinned = max(*given.Height, n.water), append(n.pinned, own)
	} else {
		p.height = max(p.meanHeight(natural), n.water+freeboard)
	}
	n.pads, n.padNodes, n.nodes = append(n.pads, p), append(n.padNodes, own), append(n.nodes, node{ground: p.height, depth: maxDepth(math.Inf(1))})
	n.indexPad(id)
}

func (p *Plan) indexPad(id int32) {
	p.index.insert(p.pads[id].bounds(2*p.shoulder+max(p.pads[id].blend, bankReach)), func(b *bucket) { b.pads = append(b.pads, id) })
}

// link finds where beds meet, and ties their heights together. Junctions are found by place and not by shared points, so
// roads that merely cross, or run side by side, are joined as well.
func (n *network) link() {
	for i, s := range n.stretches {
		if !s.graded {
			continue
		}
		n.linkStation(int32(i), n.spans[i].ends[0])
		if i+1 == len(n.spans) || n.spans[i+1].ends[0] != n.spans[i].ends[1] {
			n.linkStation(int32(i), n.spans[i].ends[1])
		}
	}
}

// linkStation links an end of a stretch to the pads that its bed touches, and to the nearest station of each such road.
func (n *network) linkStation(id, station int32) {
	own, place, here := &n.stretches[id], &n.spans[id], &n.nodes[station]
	near, bed := n.index.at(here.at), own.halfWidth+2*n.shoulder+1
	if n.roads[place.road].Mapped {
		bed = own.halfWidth + 1.5
	}
	for _, i := range near.pads {
		if n.pads[i].outside(here.at) < bed+stationStep {
			n.links = append(n.links, edge{a: station, b: n.padNodes[i]})
		}
	}
	linked := int32(-1) // the road of the last link
	for _, i := range near.stretches {
		s, other := &n.stretches[i], &n.spans[i]
		if offset, reach := here.at.To(s.from), bed+s.halfWidth+stationStep; !s.graded || offset.Dot(offset) > reach*reach {
			continue
		}
		if n.passesUnder(place.road, other.road, here.at) || n.passesUnder(other.road, place.road, here.at) {
			continue
		}
		for _, end := range other.ends {
			offset := here.at.To(n.nodes[end].at)
			link := edge{station, end, offset.Length(), crossfall * offset.Length()}
			if link.length > bed+s.halfWidth {
				continue
			}
			if along := math.Abs(here.along - n.nodes[end].along); other.road != place.road {
				// Roads that run the same way climb together.
				forward := s.from.To(s.to).Unit()
				cosine := forward.Dot(own.from.To(own.to).Unit())
				link.rise += n.roads[other.road].MaxGradient * math.Abs(offset.Dot(forward)) * cosine * cosine
			} else if min(along, place.lap-along) <= detour*link.length+chordError {
				continue
			}
			if last := len(n.links) - 1; linked != other.road {
				n.links, linked = append(n.links, link), other.road
			} else if link.length < n.links[last].length {
				n.links[last] = link
			}
		}
	}
}
