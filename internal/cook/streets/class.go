package streets

import (
	"slices"
	"strings"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/earthworks"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A class is what a kind of way is like, unless its tags say otherwise.
type class struct {
	width    float64 // metres; a one-way road has less
	gradient float64 // the most rise over run; 0 if it is only painted
	look     look
	rank     int // a higher one is painted over a lower
	// cost is how much the race dislikes a metre of it, and 0 if cars cannot use it.
	cost float64
}

type look struct {
	surface assets.Surface
	colour  [3]uint8
}

var (
	marked  = look{assets.SurfaceRoad, [3]uint8{0x58, 0x56, 0x54}}
	asphalt = look{assets.SurfaceLane, [3]uint8{0x58, 0x56, 0x54}}
	paving  = look{assets.SurfaceFlagstones, [3]uint8{0xa0, 0x99, 0x8c}}
	cobbles = look{assets.SurfaceCobbles, [3]uint8{0x7e, 0x78, 0x70}}
	gravel  = look{assets.SurfacePath, [3]uint8{0x9a, 0x88, 0x6c}}
	ballast = look{assets.SurfacePath, [3]uint8{0x6a, 0x60, 0x58}}
	steel   = look{assets.SurfaceLane, [3]uint8{0x30, 0x2a, 0x28}}
)

const (
	laneWidth = 3.2   // metres
	gauge     = 1.435 // metres between the rails
	railWidth = 0.12
	railRank  = 9
)

var (
	footway = class{2, 0.45, paving, 1, 0}
	trail   = class{1.4, 0.45, gravel, 0, 0}
	street  = class{5.5, 0.22, asphalt, 5, 2.5}
	railway = class{4.4, 0.04, ballast, 2, 0}

	// classes has them by key and value. A link, such as motorway_link, is a narrower road of its class.
	classes = map[string]map[string]class{
		"highway": {
			"motorway": {15, 0.07, marked, 7, 1.2}, "trunk": {10, 0.08, marked, 7, 1}, "primary": {7.5, 0.12, marked, 7, 1},
			"secondary": {7, 0.13, marked, 6, 1.2}, "tertiary": {6.5, 0.16, marked, 6, 1.5}, "raceway": {10, 0.15, asphalt, 5, 0.5},
			"residential": street, "unclassified": street, "road": street, "busway": street, "living_street": {4.5, 0.25, asphalt, 4, 4},
			"service": {3.5, 0.28, asphalt, 4, 6}, "track": {3, 0.3, gravel, 0, 8}, "pedestrian": {5, 0.25, paving, 3, 0},
			"cycleway": {2.2, 0.25, asphalt, 1, 0}, "footway": footway, "steps": {2, 0, paving, 1, 0}, "path": trail, "bridleway": trail,
		},
		"railway": {
			"rail": railway, "light_rail": railway, "subway": railway, "preserved": railway, "narrow_gauge": {3.4, 0.08, ballast, 2, 0},
			"funicular": {3.4, 1, ballast, 2, 0}, "tram": {3, 0.12, asphalt, 4, 0},
		},
		"aeroway": {"runway": {45, 0.02, marked, 8, 0}, "taxiway": {18, 0.03, asphalt, 5, 0}},
	}
)

// classOf returns a way's class as its tags adjust it. It reports false for a way that does not show on the surface.
func classOf(f *osm.Feature) (c class, ok bool) {
	tags := f.Tags
	underground := tags.Has("tunnel") && !tags.Is("tunnel", "building_passage") || tags.Is("location", "underground") || tags.Has("indoor")
	if level, _ := tags.Number("level"); f.Line == nil || underground || level < 0 {
		return c, false
	}
	kind, link := strings.CutSuffix(tags.Get("highway"), "_link")
	if c, ok = classes["highway"][kind]; !ok {
		if c, ok = classes["railway"][tags.Get("railway")]; !ok {
			c, ok = classes["aeroway"][tags.Get("aeroway")]
		}
	}
	if !ok || tags.Is("footway", "crossing") {
		return c, false
	}
	oneWay := tags.Has("oneway") || tags.Is("junction", "roundabout") || kind == "motorway" && !tags.Is("oneway", "no")
	switch lanes, _ := tags.Number("lanes"); {
	case c.cost == 0:
	case lanes >= 1 && lanes <= 12:
		c.width = max(lanes*laneWidth+0.6, min(c.width, 4.5))
	case link:
		c.width = 5
	case oneWay:
		c.width = max(0.65*c.width, min(c.width, 4.5))
	}
	if width, _ := tags.Number("width"); width >= 0.5 && width <= 4*c.width+10 && !tags.Has("railway") {
		c.width = width
	}
	switch surface, _, _ := strings.Cut(tags.Get("surface"), ":"); {
	case c.look == ballast:
	case slices.Contains([]string{"unpaved", "gravel", "fine_gravel", "compacted", "dirt", "earth", "ground", "grass", "sand", "pebblestone"}, surface):
		c.look = gravel
	case surface == "cobblestone" || surface == "sett" || surface == "unhewn_cobblestone":
		c.look = cobbles
	case surface == "paving_stones":
		c.look = paving
	case c.look == marked && c.width < 6, c.look == gravel && (surface == "asphalt" || surface == "paved"):
		c.look = asphalt
	}
	if tags.Is("footway", "sidewalk") { // which lies on its road's shoulder
		c.gradient = 0
	}
	return c, true
}

func hasRails(tags osm.Tags) bool {
	_, ok := classes["railway"][tags.Get("railway")]
	return ok
}

// layerOf returns 0 for a way on the ground, and for a bridge how many may be below it, plus one.
func layerOf(tags osm.Tags) int {
	if !tags.Has("bridge") {
		return 0
	}
	layer, _ := tags.Number("layer")
	return int(field.Clamp(layer, 1, 5))
}

// Roads returns the roads that the map has in a rectangle, whole but for what lies beyond the world. Tunnels are not among them.
func Roads(m *osm.Map, r osm.Rect) (roads []earthworks.Road, err error) {
	features, err := m.Within(osm.Roads, r)
	for _, f := range features {
		c, ok := classOf(&f)
		if !ok {
			continue
		}
		for piece, line := range m.Bounds.ClipLine(f.Line) {
			road := earthworks.Road{Points: line, Width: c.width, Colour: c.look.colour, Surface: c.look.surface, Mapped: true, Bridge: layerOf(f.Tags)}
			road.Grade, road.MaxGradient = c.gradient > 0 || road.Bridge > 0, c.gradient
			if c.gradient == 0 {
				road.MaxGradient = 1
			}
			// Roads that look alike follow one another, and are then painted as one, with no edge line across their junctions.
			id := f.ID.Number<<16 | int64(f.Piece&127)<<9 | int64(piece&127)<<2
			road.Order = [2]int64{int64(c.rank)<<32 | int64(c.width*100)<<8 | int64(c.look.surface), id}
			roads = append(roads, road)
			for side := 0; side < 2 && hasRails(f.Tags) && road.Bridge == 0; side++ {
				roads = append(roads, earthworks.Road{
					Points: offset(line, (float64(side)-0.5)*gauge), Width: railWidth, Colour: steel.colour, Surface: steel.surface, Mapped: true,
					Order: [2]int64{railRank << 32, id + 1 + int64(side)},
				})
			}
		}
	}
	return roads, err
}

// across returns the vector from a point of a line to the line that runs a metre to its right, given the points before and after it.
func across(before, at, after field.Point) field.Point {
	var in, out field.Point
	if before != at {
		in = before.To(at).Unit()
	}
	if after != at {
		out = at.To(after).Unit()
	}
	sum := in.Step(out, 1)
	if before == at || after == at {
		return sum.Right()
	}
	return field.Point{}.Step(sum.Right(), 2/max(sum.Dot(sum), 1)) // a sharp corner's mitre is cut short
}

func offset(line []field.Point, metres float64) []field.Point {
	moved := make([]field.Point, len(line))
	for i, at := range line {
		moved[i] = at.Step(across(line[max(i-1, 0)], at, line[min(i+1, len(line)-1)]), metres)
	}
	return moved
}
