package osm

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/osm"
)

// A Tag is a key and its value.
type Tag struct{ Key, Value string }

// Tags are in the order of their keys.
type Tags []Tag

// unusedKeys are left out, with all that begin with one of them and a colon.
var unusedKeys = []string{"source", "created_by", "note", "fixme", "addr", "ref", "contact", "tiger", "description", "website", "phone", "opening_hours"}

func tagsOf(all osm.Tags) (tags Tags) {
	for _, t := range all {
		if stem, _, _ := strings.Cut(t.Key, ":"); !slices.Contains(unusedKeys, stem) && (stem != "name" || t.Key == "name" || t.Key == "name:en") {
			tags = append(tags, Tag{t.Key, t.Value})
		}
	}
	slices.SortStableFunc(tags, func(a, b Tag) int { return strings.Compare(a.Key, b.Key) })
	return tags
}

// Get returns the value of a key, or "".
func (tags Tags) Get(key string) string {
	for _, t := range tags {
		if t.Key == key {
			return t.Value
		}
	}
	return ""
}

// Has reports whether one of the keys has a value other than "no".
func (tags Tags) Has(keys ...string) bool {
	return slices.ContainsFunc(tags, func(t Tag) bool { return t.Value != "no" && t.Value != "" && slices.Contains(keys, t.Key) })
}

// Is reports whether a key has one of the values.
func (tags Tags) Is(key string, values ...string) bool { return slices.Contains(values, tags.Get(key)) }

var quantity = regexp.MustCompile(`^(-?(?:\d+(?:[.,]\d*)?|\.\d+))\s*(m|metres?|meters?|km|cm|ft|feet|foot|['′’])?\s*(?:(\d+(?:\.\d+)?)\s*(?:"|″|''|in)?)?$`)

// Number returns a key's value, in metres if it has a unit: 12, 12 m, 12,5, 40', 6'3" or 40 ft. Of a list such as 3;4 it returns the
// largest. It reports false if the key is missing or its value is no such thing.
func (tags Tags) Number(key string) (v float64, ok bool) {
	v = math.Inf(-1)
	for part := range strings.SplitSeq(strings.ToLower(tags.Get(key)), ";") {
		match := quantity.FindStringSubmatch(strings.TrimLeft(strings.TrimSpace(part), "~"))
		if match == nil {
			continue
		}
		number, err := strconv.ParseFloat(strings.Replace(match[1], ",", ".", 1), 64)
		inches, _ := strconv.ParseFloat(match[3], 64) // 0 if there are none
		switch match[2] {
		case "ft", "feet", "foot", "'", "′", "’":
			number, inches = (number+inches/12)*0.3048, 0
		case "km":
			number *= 1000
		case "cm":
			number /= 100
		}
		if err == nil && inches == 0 {
			v, ok = max(v, number), true
		}
	}
	if !ok {
		return 0, false
	}
	return v, true
}

// A Layer is a sort of feature. One feature may be in several.
type Layer uint8

// The layers.
const (
	Buildings Layer = iota // areas with building or building:part
	Roads                  // lines and areas with highway, railway or aeroway
	Land                   // lines and areas with landuse, natural, leisure, waterway and the like, but not the coastline
	Coastline              // lines with the land on their left, as seen from above
	Trees                  // points with natural=tree
	Places                 // points and areas that have a name, and are places or sights
	layerCount
)

type shape uint8

const (
	point shape = iota
	line
	area
)

// holds reports whether the layer has the features with these tags and this shape.
func (l Layer) holds(tags Tags, s shape) bool {
	switch l {
	case Buildings:
		return s == area && tags.Has("building", "building:part")
	case Roads:
		return s != point && tags.Has("highway", "railway", "aeroway")
	case Land:
		return s != point && !tags.Is("natural", "coastline") &&
			(tags.Has("landuse", "landcover", "natural", "leisure", "waterway", "water") ||
				tags.Is("amenity", "parking", "grave_yard", "fountain") || tags.Is("man_made", "pier", "breakwater", "groyne", "quay"))
	case Coastline:
		return s == line && tags.Is("natural", "coastline")
	case Trees:
		return s == point && tags.Is("natural", "tree")
	default:
		return s != line && tags.Has("name") && (tags.Has("place", "historic", "wikidata", "wikipedia") ||
			tags.Is("natural", "peak", "volcano", "cape", "bay", "beach", "water") || tags.Is("leisure", "marina", "stadium", "park", "garden") ||
			tags.Is("tourism", "attraction", "museum", "viewpoint", "zoo", "aquarium", "theme_park") || tags.Is("railway", "station") ||
			tags.Is("amenity", "place_of_worship", "townhall", "casino", "theatre", "university") || tags.Is("man_made", "lighthouse", "tower"))
	}
}

// wanted reports whether any layer has features with these tags and one of the shapes.
func (tags Tags) wanted(shapes ...shape) bool {
	for l := range layerCount {
		for _, s := range shapes {
			if l.holds(tags, s) {
				return true
			}
		}
	}
	return false
}

// enclosesArea reports whether a closed way with these tags is an area, and not a line that returns to its start.
func (tags Tags) enclosesArea() bool {
	switch {
	case tags.Is("natural", "coastline"):
		return false
	case tags.Has("building", "building:part", "area"):
		return true
	}
	return !tags.Is("area", "no") && !tags.Has("highway") && (!tags.Has("railway") || tags.Is("railway", "station", "platform")) &&
		!tags.Is("aeroway", "runway", "taxiway") && !tags.Is("natural", "cliff", "ridge", "tree_row") &&
		!tags.Is("waterway", "river", "stream", "canal", "ditch", "drain")
}
