package landcover

import (
	"cmp"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A class is a kind of land.
type class struct {
	colours  [2]uint32 // sRGB, between which it varies
	material assets.Material

	trees, bushes float64 // the shares of the spots for plants that have one
	size          float64 // of its trees, against those of a wood
	plots         bool    // each area has one colour, as a crop has
	yields        bool    // to paving, where buildings stand close together
}

var (
	wood     = &class{colours: [2]uint32{0x3a4226, 0x4a462e}, material: assets.MaterialForest, trees: 0.8, size: 1}
	scrub    = &class{colours: [2]uint32{0x4a5430, 0x6c6a46}, material: assets.MaterialGrass, trees: 0.03, bushes: 0.3, size: 0.5}
	heath    = &class{colours: [2]uint32{0x5a5c38, 0x6c6044}, material: assets.MaterialGrass, bushes: 0.08}
	meadow   = &class{colours: [2]uint32{0x526a32, 0x6e7640}, material: assets.MaterialGrass}
	lawn     = &class{colours: [2]uint32{0x486a2e, 0x587436}, material: assets.MaterialGrass}
	park     = &class{colours: lawn.colours, material: assets.MaterialGrass, trees: 0.35, bushes: 0.15, size: 0.7}
	gardens  = &class{colours: [2]uint32{0x4c6032, 0x74744c}, material: assets.MaterialGrass, trees: 0.16, bushes: 0.08, size: 0.6, yields: true}
	orchard  = &class{colours: [2]uint32{0x586a36, 0x787448}, material: assets.MaterialGrass, trees: 0.85, size: 0.4, plots: true}
	vineyard = &class{colours: [2]uint32{0x5c6636, 0x7a6c48}, material: assets.MaterialSoil, plots: true}
	crops    = &class{colours: [2]uint32{0x587034, 0xa09458}, material: assets.MaterialGrass, plots: true}
	earth    = &class{colours: [2]uint32{0x76644c, 0x8c7c62}, material: assets.MaterialSoil}
	clay     = &class{colours: [2]uint32{0x985c3e, 0xa06644}, material: assets.MaterialSand}
	marsh    = &class{colours: [2]uint32{0x465832, 0x62643c}, material: assets.MaterialGrass, bushes: 0.04}
	sand     = &class{colours: [2]uint32{0xb0a27e, 0xbeb292}, material: assets.MaterialSand}
	shingle  = &class{colours: [2]uint32{0x88847a, 0x9c988c}, material: assets.MaterialScree}
	rock     = &class{colours: [2]uint32{0x6c6860, 0x949084}, material: assets.MaterialRock}
	ice      = &class{colours: [2]uint32{0xd4dce4, 0xe2e7ee}, material: assets.MaterialSnow}
	paving   = &class{colours: [2]uint32{0x847f76, 0x969084}, material: assets.MaterialAsphalt}
	asphalt  = &class{colours: [2]uint32{0x5c5a58, 0x686562}, material: assets.MaterialAsphalt}

	// classes has them by key and value. The first key that a feature has a class for decides.
	classes = []struct {
		key     string
		byValue map[string]*class
	}{
		{"natural", map[string]*class{
			"wood": wood, "scrub": scrub, "heath": heath, "fell": heath, "grassland": meadow, "wetland": marsh, "mud": earth,
			"beach": sand, "sand": sand, "dune": sand, "shingle": shingle, "scree": shingle, "bare_rock": rock, "rock": rock, "glacier": ice,
		}},
		{"leisure", map[string]*class{
			"park": park, "garden": park, "pitch": lawn, "golf_course": lawn, "common": lawn, "playground": sand, "track": clay,
		}},
		{"amenity", map[string]*class{"parking": asphalt, "grave_yard": gardens}},
		{"landuse", map[string]*class{
			"forest": wood, "meadow": meadow, "greenfield": meadow, "grass": lawn, "village_green": lawn, "recreation_ground": lawn,
			"farmland": crops, "farm": crops, "orchard": orchard, "plant_nursery": orchard, "vineyard": vineyard, "allotments": vineyard,
			"residential": gardens, "cemetery": gardens, "farmyard": earth, "construction": earth, "brownfield": earth, "landfill": earth,
			"quarry": shingle, "railway": shingle, "industrial": paving, "commercial": paving, "retail": paving, "garages": paving, "port": paving,
		}},
		{"landcover", map[string]*class{"trees": wood, "grass": lawn}},
	}
	// surfaces override the class of a pitch, a beach and the like.
	surfaces = map[string]*class{
		"sand": sand, "gravel": shingle, "pebblestone": shingle, "pebbles": shingle, "clay": clay, "tartan": clay, "grass": lawn,
		"asphalt": asphalt, "concrete": paving, "paved": paving, "paving_stones": paving,
	}
)

// isCovered reports whether a feature is out of sight from above, or on top of something other than the ground.
func isCovered(tags osm.Tags) bool {
	return tags.Has("tunnel", "covered", "indoor", "building") || tags.Is("location", "underground", "indoor", "roof", "rooftop") ||
		tags.Is("parking", "underground", "multi-storey", "rooftop")
}

// classOf returns nil for a feature that says nothing about the ground.
func classOf(f *osm.Feature) *class {
	for _, k := range classes {
		if c := k.byValue[f.Tags.Get(k.key)]; c != nil && f.Rings != nil && !isCovered(f.Tags) {
			if c == lawn && f.Tags.Is("sport", "tennis") {
				c = clay
			}
			return cmp.Or(surfaces[f.Tags.Get("surface")], c)
		}
	}
	return nil
}

// at returns the class's colour for a noise whose deviation is 1.
func (c *class) at(noise float64) colour.RGB {
	return colour.Hex(c.colours[0]).Mix(colour.Hex(c.colours[1]), field.Clamp(0.5+0.25*noise, 0, 1))
}

// quayWidth is how far the ground round a harbour is paved, in metres. It is less than widestLine.
const quayWidth = 45

// isHarbour reports whether a feature is one. Its outline is often that of its water.
func isHarbour(f *osm.Feature) bool {
	return f.Tags.Is("leisure", "marina") || f.Tags.Is("landuse", "harbour")
}

// A parcel is an area of one class.
type parcel struct {
	*class
	*osm.Feature
	area float64
}

// parcelsOn returns the parcel at each point of a lattice, or nil. A smaller one lies on top of a larger, as a pitch does in a park.
func parcelsOn(g lattice, features []osm.Feature) []*parcel {
	var parcels []*parcel
	for i := range features {
		if f := &features[i]; classOf(f) != nil {
			parcels = append(parcels, &parcel{classOf(f), f, osm.Area(f.Rings[0])})
		}
	}
	slices.SortStableFunc(parcels, func(a, b *parcel) int { return cmp.Compare(b.area, a.area) })
	top := make([]*parcel, g.count())
	for _, p := range parcels {
		g.fill(p.Rings, func(i int) { top[i] = p })
	}
	for _, f := range features {
		if isHarbour(&f) {
			quay := &parcel{class: paving, Feature: &f}
			g.depthIn(&f, 0, quayWidth, func(i int, depth float64) {
				if depth > -quayWidth && (top[i] == nil || top[i].yields) {
					top[i] = quay
				}
			})
		}
	}
	return top
}

// A waterKind says what a feature has to do with water. Those after pier are water.
type waterKind uint8

const (
	dry waterKind = iota
	pier
	lake  // is levelled
	river // follows the ground
	pool
)

// widestLine bounds the width that a line's tags may give it, in metres.
const widestLine = 60

// waterOf returns a feature's kind, and its width in metres if it is a line.
func waterOf(f *osm.Feature) (kind waterKind, width float64) {
	tags := f.Tags
	switch {
	case isCovered(tags) || tags.Has("intermittent"):
	case tags.Is("man_made", "pier"):
		kind, width = pier, 3
	case tags.Is("man_made", "breakwater", "groyne", "quay"):
		kind, width = pier, 6
	case f.Line != nil && tags.Is("waterway", "river", "canal"):
		kind, width = river, 8
	case f.Line != nil:
	case tags.Is("leisure", "swimming_pool") || tags.Is("amenity", "fountain"):
		kind = pool
	case tags.Is("waterway", "riverbank") || tags.Is("water", "river", "stream", "canal", "ditch", "rapids"):
		kind = river
	case tags.Is("natural", "water") || tags.Is("landuse", "reservoir") || tags.Is("waterway", "dock"):
		kind = lake
	}
	if tags.Has("width") {
		if given, _ := tags.Number("width"); given > 0 {
			width = min(given, widestLine)
		}
	}
	return kind, width
}
