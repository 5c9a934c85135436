package streets

import (
	"container/heap"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/earthworks"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// These are in metres.
const (
	lapReach     = 2500 // from the town's middle
	idealLap     = 5400 // a minute of the race
	shortestLap  = 300
	lapStep      = 4
	throughHouse = 2000 // what it costs to pass through a building
)

// A graph is the roads that a car can use. Its nodes are their points.
type graph struct {
	points []field.Point
	edges  [][]edge
}

type edge struct {
	to     int
	cost   float64
	bridge bool
}

func newGraph(m *osm.Map, area osm.Rect) (*graph, error) {
	features, err := m.Within(osm.Roads, area)
	if err != nil {
		return nil, err
	}
	g, numbers := &graph{}, map[field.Point]int{}
	node := func(at field.Point) int {
		if _, ok := numbers[at]; !ok {
			numbers[at], g.points, g.edges = len(g.points), append(g.points, at), append(g.edges, nil)
		}
		return numbers[at]
	}
	for _, f := range features {
		c, ok := classOf(&f)
		for i := 1; ok && c.cost > 0 && i < len(f.Line); i++ {
			from, to := f.Line[i-1], f.Line[i]
			if !area.Holds(from) || !area.Holds(to) || !m.Bounds.Holds(from) || !m.Bounds.Holds(to) {
				continue
			}
			cost := c.cost * from.To(to).Length()
			if blocked, err := isBuiltOver(m, from, to); err != nil {
				return nil, err
			} else if blocked {
				cost += throughHouse
			}
			a, b, bridge := node(from), node(to), layerOf(f.Tags) > 0
			g.edges[a], g.edges[b] = append(g.edges[a], edge{b, cost, bridge}), append(g.edges[b], edge{a, cost, bridge})
		}
	}
	return g, nil
}

func isBuiltOver(m *osm.Map, from, to field.Point) (bool, error) {
	buildings, err := m.Within(osm.Buildings, osm.Around(from, to))
	return slices.ContainsFunc(buildings, func(f osm.Feature) bool {
		return slices.ContainsFunc(earthworks.Subdivide([]field.Point{from, to}, lapStep), f.Contains)
	}), err
}

type reached struct {
	node int
	cost float64
}

// A frontier implements heap.Interface.
type frontier []reached

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].cost < f[j].cost }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(r any)        { *f = append(*f, r.(reached)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// search is Dijkstra's algorithm. It returns for each node the next on its cheapest way to a goal, or -1. Nodes to avoid cost much more.
func (g *graph) search(goal int, avoid map[int]bool) []int {
	const avoided = 50
	next, costs := slices.Repeat([]int{-1}, len(g.points)), slices.Repeat([]float64{math.Inf(1)}, len(g.points))
	costs[goal] = 0
	for open := (frontier{{goal, 0}}); len(open) > 0; {
		r, _ := heap.Pop(&open).(reached)
		for _, e := range g.edges[r.node] {
			if avoid[e.to] {
				e.cost *= avoided
			}
			if cost := r.cost + e.cost; r.cost == costs[r.node] && cost < costs[e.to] {
				costs[e.to], next[e.to] = cost, r.node
				heap.Push(&open, reached{e.to, cost})
			}
		}
	}
	return next
}

func follow(next []int, from int) (path []int) {
	for ; from >= 0; from = next[from] {
		path = append(path, from)
	}
	return path
}

// loop returns a closed walk that goes from a far node to the start, and back by other roads if there are any.
func (g *graph) loop(start, far int, towardsStart []int) []int {
	in, used := follow(towardsStart, far), map[int]bool{}
	for _, node := range in[1 : len(in)-1] {
		used[node] = true
	}
	out := follow(g.search(far, used), start)
	if walk := withoutSpurs(slices.Concat(in[1:], out[1:])); g.length(walk) >= shortestLap {
		return walk
	}
	return slices.Concat(in[1:], out[1:]) // there and back
}

// withoutSpurs takes out of a closed walk the dead ends into which it goes only to turn round.
func withoutSpurs(walk []int) (kept []int) {
	for _, node := range walk {
		if n := len(kept); n >= 2 && kept[n-2] == node {
			kept = kept[:n-1]
		} else {
			kept = append(kept, node)
		}
	}
	for n := len(kept); n > 2; n = len(kept) {
		switch {
		case kept[1] == kept[n-1]:
			kept = kept[1 : n-1]
		case kept[0] == kept[n-2]:
			kept = kept[:n-2]
		default:
			return kept
		}
	}
	return nil
}

func (g *graph) length(walk []int) (metres float64) {
	for i, node := range walk {
		metres += g.points[node].To(g.points[walk[(i+1)%len(walk)]]).Length()
	}
	return metres
}

func (g *graph) edge(from, to int) edge {
	return g.edges[from][slices.IndexFunc(g.edges[from], func(e edge) bool { return e.to == to })]
}

// judge returns how poor a lap a closed walk is: a good one has about the ideal length, on main roads that it uses once, through the town.
func (g *graph) judge(walk []int, town field.Point) float64 {
	var cost, twice, away, turns float64
	seen, length := map[int]bool{}, g.length(walk)
	for i, node := range walk {
		next, after := walk[(i+1)%len(walk)], walk[(i+2)%len(walk)]
		step := g.points[node].To(g.points[next])
		cost, away = cost+g.edge(node, next).cost, away+step.Length()*town.To(g.points[node]).Length()
		if seen[node] {
			twice += step.Length()
		}
		if step.Unit().Dot(g.points[next].To(g.points[after]).Unit()) < -0.5 {
			turns++
		}
		seen[node] = true
	}
	return 2*math.Abs(math.Log(length/idealLap)) + (cost/2+6*twice+away/1500)/length + turns/10
}

// Lap returns a closed line along the roads round a town, with a few metres between its points, or nil if there are too few roads.
// onBridge says which of the points are on one.
func Lap(m *osm.Map, town field.Point) (line []field.Point, onBridge []bool, err error) {
	g, err := newGraph(m, osm.Around(town).Grow(lapReach))
	if err != nil || len(g.points) == 0 {
		return nil, nil, err
	}
	const starts, ends = 6, 12
	var best []int
	least, random := math.Inf(1), field.Seed(1).Rand()
	for range starts {
		start := random.Below(len(g.points))
		for range 8 { // the nearest of several
			if other := random.Below(len(g.points)); town.To(g.points[other]).Length() < town.To(g.points[start]).Length() {
				start = other
			}
		}
		next := g.search(start, nil)
		var reachable []int
		for node := range next {
			if next[node] >= 0 {
				reachable = append(reachable, node)
			}
		}
		for i := 0; i < ends && reachable != nil; i++ {
			if walk := g.loop(start, field.Pick(random, reachable...), next); g.length(walk) >= shortestLap && g.judge(walk, town) < least {
				best, least = walk, g.judge(walk, town)
			}
		}
	}
	for i, node := range best {
		next := best[(i+1)%len(best)]
		for _, at := range earthworks.Subdivide([]field.Point{g.points[node], g.points[next]}, lapStep)[1:] {
			line, onBridge = append(line, at), append(onBridge, g.edge(node, next).bridge)
		}
	}
	return roundOff(line), onBridge, nil
}

// roundOff cuts a closed line's corners by about a metre, which keeps it on its road.
func roundOff(line []field.Point) []field.Point {
	rounded := slices.Clone(line)
	for i, at := range line {
		rounded[i] = at.Step(at.To(line[(i+1)%len(line)]), 0.25).Step(at.To(line[(i+len(line)-1)%len(line)]), 0.25)
	}
	return rounded
}
