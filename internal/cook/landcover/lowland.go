package landcover

import (
	"math"

	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// isDryAtZero reports whether the ground at 0 m is land, in a map without a coastline. Heights alone cannot tell a polder from the sea,
// and an extract of only buildings or roads has no coastline even by the sea. But people build on the polder, and keep off the sea.
func isDryAtZero(m *osm.Map, h *Heights) (bool, error) {
	const side = 32 // the square root of the number of points that are tried, on the ground and on each layer
	probe := ground.Probe{Field: h}
	var anywhere, built struct{ points, atZero float64 }
	isAtZero := func(p field.Point) float64 {
		return field.Smooth(0.3, 0.05, math.Abs(probe.At(p.X/h.samples.pitch[0], p.Z/h.samples.pitch[1])))
	}
	for i := range side * side {
		anywhere.points++
		anywhere.atZero += isAtZero(field.Point{X: (float64(i%side) + 0.5) / side * m.Bounds.High.X, Z: (float64(i/side) + 0.5) / side * m.Bounds.High.Z})
	}
	for _, layer := range []osm.Layer{osm.Buildings, osm.Roads} {
		stride, seen := m.Count(layer)/(side*side)+1, 0
		if err := m.Each(layer, func(f *osm.Feature) error {
			if at := f.Box.Middle(); seen%stride == 0 && m.Bounds.Holds(at) {
				built.points++
				built.atZero += isAtZero(at)
			}
			seen++
			return nil
		}); err != nil {
			return false, err
		}
	}
	// Coarse heights put some of a seaside town into the sea, but far less than the sea's share of the ground.
	return 4*built.atZero*anywhere.points > anywhere.atZero*built.points, probe.Err
}
