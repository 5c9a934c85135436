package buildings

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/buildings/polygon"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

const (
	// outlineMetres is how far a wall may be moved to save a corner.
	outlineMetres = 0.15
	// maxBuildingMetres is the longest diagonal of a building.
	maxBuildingMetres = 3000
	// neighbourhood is how far away other buildings count in the design of one, in metres.
	neighbourhood = 90
	// slopeMetres is how far from a building the lie of the land is judged.
	slopeMetres = 100
	// A neighbour that is partyMetres from a wall shares it, and one that is laneMetres away is at most across a lane.
	partyMetres, laneMetres = 0.5, 5.5
)

// A site is a footprint that can be built on.
type site struct {
	*osm.Feature
	outline polygon.Polygon
	area    float64
	centre  field.Point
	seed    field.Seed // which also tells it from all others
	isPart  bool
}

func isPart(tags osm.Tags) bool { return tags.Has("building:part") && !tags.Has("building") }

// newSite returns a site, or what to count the footprint among.
func newSite(f *osm.Feature) (s *site, fault string) {
	switch {
	case f.Tags.Is("location", "underground") || f.Tags.Is("parking", "underground") && !f.Tags.Has("height", "building:levels"):
		return nil, "underground buildings"
	case f.Box.Low.To(f.Box.High).Length() > maxBuildingMetres:
		return nil, "buildings more than 3 km across"
	}
	outline, err := polygon.New(f.Rings, outlineMetres)
	switch {
	case errors.Is(err, polygon.ErrCrossing):
		return nil, "buildings that cross themselves"
	case errors.Is(err, polygon.ErrTooManyCorners):
		return nil, "buildings with more than 2,000 corners"
	case err != nil:
		return nil, "buildings without any area"
	}
	seed := field.Seed(f.ID.Type).At(int(f.ID.Number), f.Piece)
	return &site{f, outline, outline.Area(), outline.Centroid(), seed, isPart(f.Tags)}, ""
}

func sitesOf(features []osm.Feature) (sites []*site) {
	for i := range features {
		if s, _ := newSite(&features[i]); s != nil {
			sites = append(sites, s)
		}
	}
	return sites
}

// isOpen reports whether it is a roof without walls.
func (s *site) isOpen() bool {
	return s.Tags.Is("wall", "no") || s.Tags.Is("building", "roof", "carport") || s.Tags.Is("building:part", "roof")
}

// cost returns how many of modelCorners it takes.
func (s *site) cost() int {
	if s.isOpen() {
		return (s.outline.Corners() + 2) / 3
	}
	return s.outline.Corners()
}

// inside returns the middles of its triangles, the largest first.
func (s *site) inside() (points []field.Point) {
	var triangles []polygon.Polygon
	corners := slices.Concat(s.outline...)
	for _, t := range s.outline.Triangles() {
		triangles = append(triangles, polygon.Polygon{{corners[t[0]], corners[t[1]], corners[t[2]]}})
	}
	slices.SortStableFunc(triangles, func(a, b polygon.Polygon) int { return cmp.Compare(b.Area(), a.Area()) })
	for _, t := range triangles {
		points = append(points, t.Centroid())
	}
	return points
}

// holds reports whether another site is one of this building's parts.
func (s *site) holds(part *site) bool {
	return !s.isPart && part.isPart && s.Box.Touches(part.Box) && s.outline.Contains(append(part.inside(), part.centre)[0])
}

// isReplacedBy reports whether its parts cover so much of a building that they describe all of it. Mappers often add only a tower or a dome.
func (s *site) isReplacedBy(parts []*site) bool {
	covered := 0.0
	for _, part := range parts {
		if s.holds(part) && minHeight(part.Tags, usualStorey) == 0 {
			covered += part.area
		}
	}
	return covered > 0.75*s.area
}

// surroundings are all that a building is designed from.
type surroundings struct {
	sites    []*site
	ground   func(field.Point) float64
	latitude float64
}

// A district sums up the buildings round one.
type district struct {
	urban float64 // from 0, where they cover an eighth of the ground or less, to 1 for a third or more
	grain float64 // their typical area, in square metres
	old   float64 // from 0 to 1, the more the building is hemmed in by others, as in terraces and lanes, or stands on a hilltop
	steep float64 // from 0 on a plain to 1 on a hillside

	// Those of a similar size whose heights are tagged have so many storeys. That says more the greater its weight.
	storeys, weight float64
}

func (a *surroundings) district(s *site) (d district) {
	var covered float64
	for _, other := range a.sites {
		near := 1 - math.Pow(s.centre.To(other.centre).Length()/neighbourhood, 2)
		if near <= 0 || other.isPart {
			continue
		}
		covered, d.grain = covered+near*other.area, d.grain+near*other.area*math.Log(other.area)
		if n := taggedStoreys(other.Tags); n > 0 {
			weight := near * min(s.area, other.area) / max(s.area, other.area)
			d.storeys, d.weight = d.storeys+weight*math.Log(n), d.weight+weight
		}
	}
	d.urban = field.Smooth(0.12, 0.33, covered/(math.Pi*neighbourhood*neighbourhood/2))
	d.grain, d.storeys = math.Exp(d.grain/max(covered, 1e-9)), math.Exp(d.storeys/max(d.weight, 1e-9))
	d.old = field.Smooth(0.25, 0.55, s.shareOf(a.facing(s, laneMetres)))
	ground := func(x, z float64) float64 { return a.ground(s.Box.Middle().Step(field.Point{X: x, Z: z}, slopeMetres)) }
	east, west, south, north := ground(1, 0), ground(-1, 0), ground(0, 1), ground(0, -1)
	d.steep = field.Smooth(0.03, 0.12, math.Hypot(east-west, south-north)/(2*slopeMetres))
	d.old = max(d.old, field.Smooth(6, 12, ground(0, 0)-(east+west+south+north)/4))
	return d
}

// whole returns the building of which a site is a part, or else the site.
func (a *surroundings) whole(s *site) *site {
	if i := slices.IndexFunc(a.sites, func(other *site) bool { return other.holds(s) }); i >= 0 {
		return a.sites[i]
	}
	return s
}

// facing says of each edge whether a neighbour stands some metres from most of it. A porch or a shed does not count.
func (a *surroundings) facing(s *site, metres float64) (faces []bool) {
	var touching []*site
	for _, other := range a.sites {
		if other != s && !other.isPart && !s.isPart && !other.isOpen() && other.area > min(s.area/3, 100) && other.Box.Touches(s.Box.Grow(metres)) {
			touching = append(touching, other)
		}
	}
	for from, to := range s.outline.Edges() {
		hidden := 0
		for _, along := range [...]float64{0.2, 0.5, 0.8} {
			outside := from.Step(from.To(to), along).Step(from.To(to).Unit().Right(), -metres)
			if slices.ContainsFunc(touching, func(other *site) bool { return other.outline.Contains(outside) }) {
				hidden++
			}
		}
		faces = append(faces, hidden >= 2)
	}
	return faces
}

// shareOf returns how much of the outline some of its edges are.
func (s *site) shareOf(edges []bool) float64 {
	metres, edge := 0.0, 0
	for from, to := range s.outline.Edges() {
		if edges[edge] {
			metres += from.To(to).Length()
		}
		edge++
	}
	return metres / s.outline.Perimeter()
}

// groundAlong returns the lowest and the highest ground on a line.
func groundAlong(ground func(field.Point) float64, from, to field.Point) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	steps := math.Ceil(from.To(to).Length()/2 + 1e-9)
	for i := 0.0; i <= steps; i++ {
		h := ground(from.Step(from.To(to), i/steps))
		low, high = min(low, h), max(high, h)
	}
	return low, high
}

// groundUnder returns the lowest ground along a site's walls, and the highest there or within them.
func (a *surroundings) groundUnder(s *site) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for from, to := range s.outline.Edges() {
		l, h := groundAlong(a.ground, from, to)
		low, high = min(low, l), max(high, h)
	}
	pitch := max(4, s.Box.Low.To(s.Box.High).Length()/64)
	for z := s.Box.Low.Z + pitch; z < s.Box.High.Z; z += pitch {
		for x := s.Box.Low.X + pitch; x < s.Box.High.X; x += pitch {
			if p := (field.Point{X: x, Z: z}); s.outline.Contains(p) {
				high = max(high, a.ground(p))
			}
		}
	}
	return low, high
}
