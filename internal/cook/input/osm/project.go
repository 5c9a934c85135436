package osm

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/geo"
)

// maxBuildingPoints is twice what OpenStreetMap allows a way.
const maxBuildingPoints = 4000

// A projector makes a Map of an Extract.
type projector struct {
	*Extract
	m        *Map
	location assets.Location
	box      geo.Box // holds the world and its margin
	// outlines has the ways that only repeat a multipolygon's outline and tags.
	outlines *table
}

// Project returns the features that touch a world of some size, in metres. The extract cannot be used afterwards.
func (e *Extract) Project(ctx context.Context, location assets.Location, size [2]float64) (m *Map, err error) {
	m = &Map{Bounds: Rect{High: Point{X: size[0], Z: size[1]}}, Skipped: &e.skipped}
	p := projector{Extract: e, m: m, location: location, box: geo.NoBox}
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
	if w.tags == nil || !w.tags.wanted(line, area) {
		return nil
	}
	if w.closed() && w.tags.enclosesArea() || w.tags.Has("building", "building:part") {
		if _, repeats := p.outlines.find(w.id); !repeats && w.tags.wanted(area) {
			p.addArea(ID{'w', w.id}, w.tags, [][]int64{w.nodes})
		}
	} else if w.tags.wanted(line) {
		p.addLine(w)
	}
	return nil
}

// addLine adds the runs of a way whose nodes are there.
func (p *projector) addLine(w way) {
	f := Feature{ID: ID{'w', w.id}, Tags: w.tags}
	var run []position
	end := func() {
		for _, f.Line = range p.m.Bounds.Grow(Margin).ClipLine(p.project(run)) {
			f.Box = Around(f.Line...)
			p.file(&f)
			f.Piece++
		}
		run = run[:0]
	}
	missing := 0
	for _, id := range w.nodes {
		if v, ok := p.nodes.find(id); ok {
			run = append(run, unpack(v))
		} else {
			missing++
			end()
		}
	}
	end()
	if missing > 0 && (f.Piece > 0 || missing >= len(w.nodes)-1) {
		p.skipped.Add("parts of lines that lack nodes")
	}
}

func (p *projector) addMultipolygon(r record) error {
	id, tags, members := ID{'r', r.int()}, r.tags(), takeList(&r, r.int)
	slices.Sort(members)
	var ways []way
	for _, member := range slices.Compact(members) {
		found, err := p.ways.find(member)
		if err != nil {
			return err
		}
		if found != nil {
			if w := decodeWay(found); len(w.nodes) > 1 {
				ways = append(ways, w)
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
		p.addMembers(id, tags, ways)
	}
	return nil
}

// addMembers adds a multipolygon. Until 2017 its tags were often on its outline, or on both. That way must not be added again.
func (p *projector) addMembers(id ID, tags Tags, ways []way) {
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
		if tags = outline.tags; !tags.wanted(area) || !tags.enclosesArea() {
			return
		}
	}
	if !p.addArea(id, tags, joinWays(ways)) {
		return
	}
	same := func(key string) bool { return outline.tags.Get(key) == tags.Get(key) }
	if tags.Has("building") && outline.tags.Has("building") || same("building") && same("building:part") && same("landuse") && same("natural") && same("leisure") {
		p.outlines.add(outline.id, 0)
	}
}

// addArea adds the polygons that chains of nodes enclose, and reports whether there were any.
func (p *projector) addArea(id ID, tags Tags, chains [][]int64) bool {
	building, what := Buildings.holds(tags, area), "areas"
	if building {
		what = "buildings"
	}
	var rings [][]Point
	for _, chain := range chains {
		ring, fault := p.ring(chain, building)
		if fault != "" {
			p.skipped.Add("rings of " + what + " that " + fault)
		} else if ring != nil {
			rings = append(rings, ring)
		}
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

// ring returns a chain's points, or what is wrong with it. It returns neither if the chain is far from the world.
func (p *projector) ring(chain []int64, building bool) (ring []Point, fault string) {
	var positions []position
	var gaps []int // the positions after which nodes are missing, or the chain ends open
	for i, id := range chain {
		v, ok := p.nodes.find(id)
		if ok {
			positions = append(positions, unpack(v))
		}
		if !ok || i == len(chain)-1 && id != chain[0] {
			gaps = append(gaps, len(positions)-1)
		}
	}
	if positions == nil {
		return nil, "lack nodes"
	}
	if ring = p.project(positions); ring == nil {
		return nil, ""
	}
	// The extract's border cuts many woods and lakes. A straight line closes such a gap well enough if it stays out of the world.
	const border = 50 // metres within the world's edge
	for _, i := range slices.Compact(gaps) {
		ends := p.project([]position{positions[(i+len(positions))%len(positions)], positions[(i+1)%len(positions)]})
		if building || p.m.Bounds.Grow(-border).ClipLine(ends) != nil {
			return nil, "are open or lack nodes"
		}
	}
	switch ring = tidyRing(ring); {
	case building && len(ring) > maxBuildingPoints:
		return nil, "have too many points"
	case building && crossesItself(ring):
		return nil, "cross themselves"
	case math.Abs(Area(ring)) < 0.01:
		return nil, "enclose nothing"
	}
	return ring, ""
}
