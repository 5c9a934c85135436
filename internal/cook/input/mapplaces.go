package input

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/input/place"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// The engine holds a world's places and sights in memory, so it gets only the most notable of a large map's.
const mostPlaces, mostSights = 2000, 32

// settlements ranks the values of the key "place".
var settlements = map[string]float64{"city": 30, "town": 25, "village": 20, "suburb": 15, "quarter": 12, "hamlet": 10, "neighbourhood": 8}

// A landmark is a feature that has a name.
type landmark struct {
	assets.Sight
	english          string
	rank, attraction float64
}

func landmarkOf(f *osm.Feature) landmark {
	tags, middle := f.Tags, f.Box.Middle()
	l := landmark{Sight: assets.Sight{Name: tags.Get("name"), At: [2]float64{middle.X, middle.Z}, Radius: f.Box.Low.To(middle).Length()}, english: tags.Get("name:en")}
	for _, merit := range []struct {
		has    bool
		points float64
	}{
		{tags.Is("tourism", "attraction"), 3}, {tags.Has("wikidata", "wikipedia"), 2}, {l.english != "", 1},
		{tags.Is("historic", "castle", "monument", "fort", "ruins", "palace") || tags.Is("building", "cathedral"), 2.5},
		{tags.Is("leisure", "marina", "stadium"), 3}, {tags.Is("tourism", "museum", "viewpoint") || tags.Is("amenity", "place_of_worship"), 1},
		{tags.Is("natural", "peak", "volcano") || tags.Is("man_made", "lighthouse", "tower"), 1}, {true, min(l.Radius/100, 2)},
	} {
		if merit.has && !tags.Has("place") {
			l.attraction += merit.points
		}
	}
	l.rank = cmp.Or(settlements[tags.Get("place")], l.attraction)
	return l
}

// addPlaces gives the world the map's names and sights. A manifest's own places keep their names.
func (b *builder) addPlaces(_ context.Context, _ *place.Placer) error {
	var all []landmark
	keepBest := func() {
		slices.SortStableFunc(all, func(a, b landmark) int { return cmp.Compare(b.rank, a.rank) })
		all = all[:min(len(all), mostPlaces)]
	}
	if err := b.osm.Each(osm.Places, func(f *osm.Feature) error {
		all = append(all, landmarkOf(f))
		if len(all) == 2*mostPlaces {
			keepBest()
		}
		return nil
	}); err != nil {
		return err
	}
	keepBest()
	town, err := b.busiest()
	if err != nil {
		return err
	}
	if town != nil {
		all = slices.Insert(all, 0, landmark{Sight: assets.Sight{Name: "town", At: *town}})
	}
	w := &b.world
	for _, l := range all {
		for _, name := range []string{l.Name, l.english} {
			if _, taken := w.Places[name]; !taken && name != "" && len(w.Places) < mostPlaces {
				if w.Places[name], err = b.outdoors(l.At); err != nil {
					return err
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b landmark) int { return cmp.Compare(b.attraction, a.attraction) })
	for _, l := range all[:min(len(all), mostSights)] {
		if l.attraction >= 1 {
			w.Map.Sights = append(w.Map.Sights, l.Sight)
		}
	}
	return nil
}

// busiest returns where the map's roads are densest, or nil if it has none.
func (b *builder) busiest() (*[2]float64, error) {
	type tally struct {
		ways int
		sum  field.Point
	}
	side := max(800, math.Sqrt(b.size()[0]*b.size()[1])/256) // metres
	squares, best := map[image.Point]tally{}, tally{}
	err := b.osm.Each(osm.Roads, func(f *osm.Feature) error {
		if at := f.Box.Middle(); b.osm.Bounds.Holds(at) {
			square := image.Pt(int(at.X/side), int(at.Z/side))
			t := tally{squares[square].ways + 1, squares[square].sum.Step(at, 1)}
			squares[square] = t
			if t.ways > best.ways {
				best = t
			}
		}
		return nil
	})
	if best.ways == 0 {
		return nil, err
	}
	return &[2]float64{best.sum.X / float64(best.ways), best.sum.Z / float64(best.ways)}, err
}

// outdoors returns about the nearest point that is some metres from all buildings, so that a player who goes there is not shut in.
func (b *builder) outdoors(from [2]float64) ([2]float64, error) {
	const reach, step, room = 150, 3, 2 // metres
	start := field.Point{X: from[0], Z: from[1]}
	buildings, err := b.osm.Within(osm.Buildings, osm.Around(start).Grow(reach))
	for i := 0.0; step*math.Sqrt(i) < reach; i++ {
		const goldenAngle = 2.399963
		at := start.Step(field.Heading(i*goldenAngle), step*math.Sqrt(i))
		if b.osm.Bounds.Holds(at) && !slices.ContainsFunc(buildings, func(f osm.Feature) bool {
			return f.Box.Grow(room).Holds(at) && (osm.Inside(at, f.Rings[0]) || osm.Around(at).Grow(room).ClipRing(f.Rings[0]) != nil)
		}) {
			return [2]float64{at.X, at.Z}, err
		}
	}
	return from, err
}
