package osm

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/geo"
)

// maxBuildingPoints is twice what OpenStreetMap allows a way.
const maxBuildingPoints = 4000

// brokenOff is the fault of a ring that cannot be closed.
const brokenOff = "are open or lack nodes"

// A projector makes a Map of an Extract.
type projector struct {
	*Extract
	m        *Map
	location assets.Location
	box      geo.Box // holds the world and its margin
	// outlines has the ways that only repeat a multipolygon's outline and tags.
	outlines *table
	town     func() []Point // is sampleTown, which few extracts need
}

// Project returns the features that touch a world of some size, in metres. The extract cannot be used afterwards.
func (e *Extract) Project(ctx context.Context, location assets.Location, size [2]float64) (m *Map, err error) {
	m = &Map{Bounds: Rect{High: Point{X: size[0], Z: size[1]}}, Skipped: &e.skipped}
	p := projector{Extract: e, m: m, location: location, box: geo.NoBox}
	p.town = sync.OnceValue(p.sampleTown)
	reach := m.Bounds.Grow(2 * Margin)
	for _, x := range []float64{reach.Low.X, reach.Middle().X, reach.High.X} {
		p.box = p.box.Add(location.Degrees(x, reach.Low.Z)).Add(location.Degrees(x, reach.High.Z))
	}
	for l := range m.features {
		if m.features[l], err = newHeap(e.scratch); err != nil {
			return nil, err
		}
	}
	if m.index, err = newTable(e.scratch); err != nil {
		return nil, err
	}
	if p.outlines, err = newTable(e.scratch); err != nil {
		return nil, err
	}
	each := func(c *catalog, add func(record) error) error {
		return c.each(func(r record) error { return cmp.Or(ctx.Err(), add(r)) })
	}
	if err := cmp.Or(each(e.points, p.addPoint), each(e.relations, p.addMultipolygon), p.outlines.sort(ctx)); err != nil {
		return nil, err
	}
	err = cmp.Or(each(e.ways, p.addWay), e.nodes.err, p.outlines.err, m.index.sort(ctx))
	for _, h := range m.features {
		err = cmp.Or(err, h.flush())
	}
	err = cmp.Or(err, e.nodes.file.Truncate(0), e.points.discard(), e.ways.discard(), e.relations.discard())
	e.nodes, e.points, e.ways, e.relations = nil, nil, nil, nil
	return m, err
}

// find returns the positions of those nodes that the extract has.
func (p *projector) find(nodes []int64) []position {
	positions := make([]position, 0, len(nodes))
	for _, id := range nodes {
		if v, ok := p.nodes.find(id); ok {
			positions = append(positions, unpack(v))
		}
	}
	return positions
}

// runs returns the positions of some nodes, split at each that is missing. A run may be nil.
func (p *projector) runs(nodes []int64) [][]position {
	runs := [][]position{nil}
	for _, id := range nodes {
		if v, ok := p.nodes.find(id); ok {
			runs[len(runs)-1] = append(runs[len(runs)-1], unpack(v))
		} else {
			runs = append(runs, nil)
		}
	}
	return runs
}

// project returns nil for positions whose box misses the world, as most do when a town is cut from a country.
func (p *projector) project(positions []position) []Point {
	box := geo.NoBox
	for _, at := range positions {
		box = box.Add(at.degrees())
	}
	if common := p.box.Intersect(box); !(common.West <= common.East && common.South <= common.North) {
		return nil
	}
	points := make([]Point, len(positions))
	for i, at := range positions {
		points[i].X, points[i].Z = p.location.Locate(at.degrees())
	}
	return slices.Compact(points)
}

func (p *projector) addPoint(r record) error {
	f := Feature{ID: ID{'n', r.int()}, Tags: r.tags()}
	if at := p.project([]position{unpack(r.int())}); at != nil && p.m.Bounds.Holds(at[0]) {
		f.Box = Around(at...)
		p.file(&f)
	}
	return nil
}

// file puts a feature into its layers. A building belongs to the world that holds its middle.
func (p *projector) file(f *Feature) {
	for l := range layerCount {
		if l.holds(f.Tags, f.shape()) && (l != Buildings && l != Places || p.m.Bounds.Holds(f.Box.Middle())) {
			p.m.add(l, f)
		}
	}
}

func (p *projector) addWay(r record) error {
	w := decodeWay(r)
	if w.nodes == nil || !w.tags.wanted(line, area) {
		return nil
	}
	if w.closed() && w.tags.enclosesArea() || w.tags.Has("building", "building:part") {
		if _, repeats := p.outlines.find(w.id); !repeats && w.tags.wanted(area) {
			p.addArea(ID{'w', w.id}, w.tags, [][]int64{w.nodes}, nil)
		}
	} else if w.tags.wanted(line) {
		p.addLine(w)
	}
	return nil
}

// addLine adds the runs of a way whose nodes are there.
func (p *projector) addLine(w way) {
	f := Feature{ID: ID{'w', w.id}, Tags: w.tags}
	runs := p.runs(w.nodes)
	for _, run := range runs {
		for _, f.Line = range p.m.Bounds.Grow(Margin).ClipLine(p.project(run)) {
			f.Box = Around(f.Line...)
			p.file(&f)
			f.Piece++
		}
	}
	if missing := len(runs) - 1; missing > 0 && (f.Piece > 0 || missing >= len(w.nodes)-1) {
		p.skipped.Add("parts of lines that lack nodes")
	}
}

func (p *projector) addMultipolygon(r record) error {
	id, tags, outer, inner := ID{'r', r.int()}, r.tags(), takeList(&r, r.int), takeList(&r, r.int)
	members := slices.Concat(outer, inner)
	slices.Sort(members)
	slices.Sort(inner)
	var ways []way
	holes := map[int64]bool{}
	for _, member := range slices.Compact(members) {
		found, err := p.ways.find(member)
		if err != nil {
			return err
		}
		if found != nil {
			if w := decodeWay(found); len(w.nodes) > 1 {
				_, isInner := slices.BinarySearch(inner, member)
				ways = append(ways, w)
				holes[w.nodes[0]] = isInner && outer != nil // without an outer member, the roles are wrong
			}
		}
	}
	if ways == nil {
		if tags.wanted(area) {
			p.skipped.Add("multipolygons without members")
		}
		return nil
	}
	if tags.wanted(area) || slices.ContainsFunc(ways, func(w way) bool { return w.tags.wanted(area) && w.tags.enclosesArea() }) {
		p.addMembers(id, tags, ways, holes)
	}
	return nil
}

// addMembers adds a multipolygon. Until 2017 its tags were often on its outline, or on both. That way must not be added again.
func (p *projector) addMembers(id ID, tags Tags, ways []way, holes map[int64]bool) {
	outline, widest := ways[0], 0.0
	for _, w := range ways {
		box := geo.NoBox
		for _, at := range p.find(w.nodes) {
			box = box.Add(at.degrees())
		}
		if span := box.East - box.West + box.North - box.South; span > widest {
			outline, widest = w, span
		}
	}
	if !tags.wanted(area) {
		if tags = outline.tags; !tags.wanted(area) || !tags.enclosesArea() || holes[outline.nodes[0]] {
			return
		}
	}
	if !p.addArea(id, tags, joinWays(ways), holes) {
		return
	}
	same := func(key string) bool { return outline.tags.Get(key) == tags.Get(key) }
	if tags.Has("building") && outline.tags.Has("building") || same("building") && same("building:part") && same("landuse") && same("natural") && same("leisure") {
		p.outlines.add(outline.id, 0)
	}
}

// addArea adds the polygons that chains of nodes enclose, and reports whether there were any. holes has the first nodes of those chains
// that are known to be inner rings.
func (p *projector) addArea(id ID, tags Tags, chains [][]int64, holes map[int64]bool) bool {
	building, what := Buildings.holds(tags, area), "areas"
	if building {
		what = "buildings"
	}
	var rings, cut [][]Point
	hasOutline, broken := false, false
	for _, chain := range chains {
		ring, pieces, fault := p.ring(chain, building)
		if fault != "" {
			p.skipped.Add("rings of " + what + " that " + fault)
			broken = broken || fault == brokenOff
		} else if ring != nil {
			rings, hasOutline = append(rings, ring), hasOutline || !holes[chain[0]]
		}
		cut = append(cut, pieces...)
	}
	switch {
	case cut != nil && !broken:
		rings = p.closeCut(tags, rings, cut)
	case hasOutline || rings == nil:
	case building || broken || !slices.ContainsFunc(rings, p.entersWorld):
		p.skipped.Add("holes in " + what + " that have no outline")
		return false
	default: // a hole is in the world and its outline does not cross that, so the outline runs round the world
		rings = append(p.clipHoles(rings), p.m.Bounds.Grow(Margin).corners())
	}
	for piece, polygon := range nest(rings) {
		f := Feature{ID: id, Piece: piece, Tags: tags}
		for i, ring := range polygon {
			if !building {
				ring = p.m.Bounds.Grow(Margin).ClipRing(ring)
			}
			if ring != nil && len(f.Rings) >= min(i, 1) {
				f.Rings = append(f.Rings, ring)
			}
		}
		if f.Rings != nil {
			f.Box = Around(f.Rings[0]...)
			p.file(&f)
		}
	}
	return rings != nil
}

// ring returns a chain's points, or its pieces if the extract's border has cut it, or what is wrong with it. It returns none of those if
// the chain is far from the world.
func (p *projector) ring(chain []int64, building bool) (ring []Point, pieces [][]Point, fault string) {
	runs, closed := p.runs(chain), chain[0] == chain[len(chain)-1]
	positions := slices.Concat(runs...)
	if len(positions) == 0 {
		return nil, nil, "lack nodes"
	}
	if ring = p.project(positions); ring == nil {
		return nil, nil, ""
	}
	if last := len(runs) - 1; closed && last > 0 {
		runs[0], runs = append(runs[last], runs[0]...), runs[:last]
	}
	if !closed || len(positions) < len(chain) {
		runs = slices.DeleteFunc(runs, func(run []position) bool { return run == nil })
		if building {
			return nil, nil, brokenOff
		} else if !closed || p.gapCrossesWorld(runs) {
			pieces, fault = p.cut(runs)
			return nil, pieces, fault
		}
	}
	switch ring = tidyRing(ring); {
	case building && len(ring) > maxBuildingPoints:
		return nil, nil, "have too many points"
	case building && crossesItself(ring):
		return nil, nil, "cross themselves"
	case math.Abs(Area(ring)) < 0.01:
		return nil, nil, "enclose nothing"
	}
	return ring, nil, ""
}

// gapCrossesWorld reports whether a straight line from one run of a ring to the next would do so.
func (p *projector) gapCrossesWorld(runs [][]position) bool {
	for i, run := range runs {
		if p.m.Bounds.Grow(-border).ClipLine(p.project([]position{run[len(run)-1], runs[(i+1)%len(runs)][0]})) != nil {
			return true
		}
	}
	return false
}

// cut returns the pieces of some runs as closeCut takes them, or what is wrong with them.
func (p *projector) cut(runs [][]position) (pieces [][]Point, fault string) {
	for _, run := range runs {
		more, ok := p.leadOut(p.project(run))
		if !ok {
			return nil, brokenOff
		}
		pieces = append(pieces, more...)
	}
	return pieces, ""
}
