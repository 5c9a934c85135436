package landcover

import (
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A side says where a point is, as far as the coastline can tell.
type side uint8

const (
	farFromCoast side = iota
	onLand
	atSea
	pastEnd // the nearest point of the coastline is an end of it, as where an extract's border cuts it
)

// A bearing relates a point to the nearest piece of coastline.
type bearing struct {
	side     side
	distance float64 // metres
	across   float64 // metres from the line through that piece
}

// looseEnds holds the points at which more ways of a coastline start than end, or fewer.
type looseEnds map[field.Point]int

func (ends looseEnds) add(line []field.Point) {
	for p, change := range map[int]int{0: 1, len(line) - 1: -1} {
		ends[line[p]] += change
		if ends[line[p]] == 0 {
			delete(ends, line[p])
		}
	}
}

// sidePast returns the side of the points that lie past a loose end. Where the map's margin has cut the coastline, that goes on outside
// the world, so those points are on the same side as their neighbours.
func sidePast(m *osm.Map, end field.Point) side {
	if m.Bounds.Grow(osm.Margin - 1).Holds(end) {
		return pastEnd
	}
	return farFromCoast
}

// bearings relates each point of a lattice to the coastline within some metres of it. It returns nil if there is none.
//
// The usual way is to join the coastline's ways into polygons, but that fails as soon as one is missing. The side of the nearest piece
// needs no joining, and a gap spoils only its own surroundings.
func bearings(m *osm.Map, g lattice, reach float64) ([]bearing, error) {
	near := g.box().Grow(reach)
	ways, err := m.Within(osm.Coastline, near)
	if len(ways) == 0 {
		return nil, err
	}
	loose := looseEnds{}
	for _, way := range ways {
		loose.add(way.Line)
	}
	all := slices.Repeat([]bearing{{distance: reach}}, g.count())
	for _, way := range ways {
		for k, b := range way.Line[1:] {
			a := way.Line[k]
			if !osm.Around(a, b).Touches(near) {
				continue
			}
			seaward, first, last := a.To(b).Unit().Right(), loose[a] != 0, loose[b] != 0
			g.each(g.within(osm.Around(a, b).Grow(reach)), func(i int, p field.Point) {
				// Two pieces are equally near to all beyond their corner. The one that the point is more squarely beside is right.
				const tie = 1e-6
				distance, t := p.ToSegment(a, b)
				across := a.To(p).Dot(seaward)
				if distance > all[i].distance+tie || distance > all[i].distance-tie && math.Abs(across) <= all[i].across {
					return
				}
				all[i] = bearing{onLand, distance, math.Abs(across)}
				switch {
				case t == 0 && first:
					all[i].side = sidePast(m, a)
				case t == 1 && last:
					all[i].side = sidePast(m, b)
				case across > 0:
					all[i].side = atSea
				}
			})
		}
	}
	return all, err
}

// A coast knows the sides of points that are far from the coastline.
type coast struct {
	nodes lattice // so close together that a point is on the side of the nearest, if no coastline is within their pitch of it
	sides []side
	whole bool // it has no loose end, so no land can be missing from the map
}

// findCoast returns nil if the map has no coastline.
func findCoast(m *osm.Map, pitch float64) (*coast, error) {
	c := &coast{nodes: latticeOver(m.Bounds, pitch), whole: true}
	c.sides = make([]side, c.nodes.count())
	var queue []image.Point
	for row := c.nodes; row.Min.Y < c.nodes.Max.Y; row.Min.Y++ {
		row.Max.Y = row.Min.Y + 1
		found, err := bearings(m, row, 2*pitch)
		if err != nil {
			return nil, err
		}
		for x, b := range found {
			if b.side != farFromCoast {
				c.sides[c.nodes.index(x, row.Min.Y)], queue = b.side, append(queue, image.Pt(x, row.Min.Y))
			}
		}
	}
	if queue == nil {
		return nil, nil
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, step := range []image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
			if from, to := queue[0], queue[0].Add(step); to.In(c.nodes.Rectangle) && c.sides[c.nodes.index(to.X, to.Y)] == farFromCoast {
				c.sides[c.nodes.index(to.X, to.Y)], queue = c.sides[c.nodes.index(from.X, from.Y)], append(queue, to)
			}
		}
	}
	loose := looseEnds{}
	err := m.Each(osm.Coastline, func(f *osm.Feature) error {
		loose.add(f.Line)
		return nil
	})
	for p := range loose {
		if sidePast(m, p) == pastEnd {
			c.whole = false
			m.Skipped.Add("loose ends of the coastline")
		}
	}
	return c, err
}
