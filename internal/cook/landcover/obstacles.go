package landcover

import (
	"cmp"
	"slices"

	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/step"
)

// Obstacles are a map's buildings and inland water, which a manifest's scatter rules avoid. It implements place.Obstacles.
type Obstacles struct{ Map *osm.Map }

// Within implements place.Obstacles.
func (o Obstacles) Within(low, high field.Point, reach float64) (func(at field.Point, radius float64) bool, error) {
	box := osm.Rect{Low: low, High: high}
	houses, errHouses := o.Map.Within(osm.Buildings, box.Grow(reach))
	land, errLand := o.Map.Within(osm.Land, box.Grow(widestLine))
	waters := slices.DeleteFunc(land, func(f osm.Feature) bool {
		kind, _ := waterOf(&f)
		return kind == dry || kind == pier
	})
	return func(at field.Point, radius float64) bool {
		return !slices.ContainsFunc(houses, func(f osm.Feature) bool { return touches(&f, at, radius) }) &&
			!slices.ContainsFunc(waters, func(f osm.Feature) bool { return floods(&f, at) })
	}, cmp.Or(errHouses, errLand)
}

// Depend implements place.Obstacles.
func (o Obstacles) Depend(h *step.Hasher, low, high field.Point, reach float64) {
	box := osm.Rect{Low: low, High: high}
	o.Map.Depend(h, osm.Buildings, box.Grow(reach))
	o.Map.Depend(h, osm.Land, box.Grow(widestLine))
}

// floods reports whether a point is in some water, which is an area or a line.
func floods(water *osm.Feature, at field.Point) bool {
	_, width := waterOf(water)
	for k := 1; k < len(water.Line); k++ {
		if distance, _ := at.ToSegment(water.Line[k-1], water.Line[k]); distance < width/2 {
			return true
		}
	}
	return water.Contains(at)
}
