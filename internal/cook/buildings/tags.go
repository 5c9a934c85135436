package buildings

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/farfield/farfield/internal/cook/buildings/facade"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// Larger numbers in tags are mistakes, and are ignored.
const maxMetres, maxStoreys = 1000, 200

// usualStorey is the height of one, in metres.
const usualStorey = 3

// number returns a tag's value if that is above zero and within a limit, or else 0.
func number(tags osm.Tags, key string, limit float64) float64 {
	if tags.Get(key) == "" {
		return 0
	}
	if v, _ := tags.Number(key); v > 0 && v <= limit {
		return v
	}
	return 0
}

// taggedStoreys returns 0 if neither the levels nor the height are known.
func taggedStoreys(tags osm.Tags) float64 {
	if n := number(tags, "building:levels", maxStoreys); n > 0 {
		return n
	}
	return number(tags, "height", maxMetres) / usualStorey
}

// minHeight returns how far above the ground something begins.
func minHeight(tags osm.Tags, storey float64) float64 {
	if metres := number(tags, "min_height", maxMetres); metres > 0 {
		return metres
	}
	return storey * number(tags, "building:min_level", maxStoreys)
}

// A kind is what a building is for, as far as that shows.
type kind uint8

const (
	unknown kind = iota
	house
	flats
	offices
	civic
	worship
	hall
	shed
	glasshouse
)

var kinds = [...][]string{
	house:      {"house", "detached", "semidetached_house", "terrace", "bungalow", "farm", "villa", "cabin"},
	flats:      {"apartments", "dormitory", "hotel"},
	offices:    {"office", "hospital"},
	civic:      {"public", "civic", "government", "townhall", "school", "university", "college", "palace", "castle", "museum", "theatre", "casino", "train_station"},
	worship:    {"church", "cathedral", "chapel", "mosque", "temple", "synagogue", "place_of_worship"},
	hall:       {"industrial", "warehouse", "factory", "hangar", "supermarket", "retail", "barn", "farm_auxiliary", "sports_hall", "sports_centre", "stadium", "parking"},
	shed:       {"garage", "garages", "shed", "hut", "kiosk", "service", "toilets", "carport", "roof"},
	glasshouse: {"greenhouse", "conservatory"},
}

func kindOf(tags osm.Tags) kind {
	for _, key := range [...]string{"building", "amenity", "tourism", "historic", "leisure", "shop"} {
		if k := slices.IndexFunc(kinds[:], func(values []string) bool { return tags.Is(key, values...) }); k >= 0 {
			return kind(k)
		}
	}
	return unknown
}

var roofShapes = map[string]roofShape{
	"flat": flat, "gabled": gabled, "pitched": gabled, "saltbox": gabled, "round": gabled, "hipped": hipped, "half-hipped": hipped,
	"mansard": mansard, "gambrel": mansard, "skillion": skillion, "lean_to": skillion, "pyramidal": pyramidal, "cone": pyramidal, "dome": dome, "onion": dome,
}

var wallColours = map[string]uint32{
	"brick": 0xa86850, "stone": 0xc4bca8, "sandstone": 0xd0b488, "limestone": 0xd8d0b8, "concrete": 0xc0c0bc, "wood": 0x987858, "metal": 0xb0b8bc, "glass": 0xf0f0f0,
}

var roofMaterials = map[string]struct {
	surface facade.Surface
	colour  uint32
}{
	"roof_tiles": {facade.Pantiles, 0xbc7454}, "tile": {facade.Pantiles, 0xbc7454}, "slate": {facade.Pantiles, 0x686c78}, "thatch": {facade.Pantiles, 0x988460},
	"metal": {facade.Sheeting, 0x989ca0}, "zinc": {facade.Sheeting, 0x888c98}, "copper": {facade.Sheeting, 0x74a890}, "glass": {facade.Sheeting, 0xa0b8c4},
	"concrete": {facade.Gravel, 0xb4b0a8}, "gravel": {facade.Gravel, 0xa8a498}, "tar_paper": {facade.Gravel, 0x606060}, "grass": {facade.Gravel, 0x688048},
}

// taggedColour reads a name, #rgb or #rrggbb. Mappers say "red" or "white" for paint that is far duller, so it is toned down.
func taggedColour(tags osm.Tags, key string) (c colour.RGB, ok bool) {
	text, _, _ := strings.Cut(strings.ToLower(tags.Get(key)), ";")
	digits := strings.TrimPrefix(text, "#")
	hex, err := strconv.ParseUint(digits, 16, 24)
	if named, isName := colornames.Map[strings.NewReplacer(" ", "", "_", "", "-", "").Replace(text)]; isName {
		c = colour.RGB{R: float64(named.R), G: float64(named.G), B: float64(named.B)}
		c = c.Mix(colour.Hex(0xa0a0a0), (max(c.R, c.G, c.B)-min(c.R, c.G, c.B))/255*0.45)
	} else if err == nil && len(digits) == 6 {
		c = colour.Hex(uint32(hex))
	} else if err == nil && len(digits) == 3 {
		c = colour.Hex(uint32(hex>>8<<16|hex>>4&15<<8|hex&15) * 17)
	} else {
		return c, false
	}
	return c.Mix(colour.Hex(0xa0a0a0), 0.15), true
}

// roofDirection returns the way in which a roof slopes down, given in degrees or as a point of the compass.
func roofDirection(tags osm.Tags) (way field.Point, ok bool) {
	points := strings.Fields("N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW")
	degrees, ok := tags.Number("roof:direction")
	if i := slices.Index(points, strings.ToUpper(tags.Get("roof:direction"))); i >= 0 {
		degrees, ok = 22.5*float64(i), true
	}
	return field.Heading((math.Mod(degrees, 360) - 90) * math.Pi / 180), ok
}
