package proxy

import (
	"iter"
	"math"

	"github.com/farfield/farfield/assets"
)

// A Grove is the plants of one bin. It is drawn as one quad that lies over them on the slope, which the fragment shader fills with
// plants of their true size: see shaders/proxies/grove.glsl. One wider plant would not do. It hides the right share of the ground
// from only one elevation, and on a slope it leaves bare rows between the bins.
type Grove struct {
	Card              // of one plant, in their middle
	Plants   float32  // how many such cards have the area of them all
	Side     float32  // of the square that they spread over, in metres
	Crowding float32  // how much their crowns overlap there; 1 for plants that stand at random
	Slope    [2]int16 // of the ground along x and z, in slopeSteps
}

const (
	// GroveBytes is the size of a Grove.
	GroveBytes = 2 * RecordBytes
	slopeSteps = 4096
	// groveReach is how far a grove's quad may reach from its middle, beside the plants' own size, as a share of its Side.
	groveReach = 1.6
	// leastWiden is that below which a bin is little more than one plant, and is drawn as that.
	leastWiden = 1.15
	// usualCrowding is assumed where the cook has not measured it. Scattered plants keep some distance from each other.
	usualCrowding = 0.55
)

func isGrove(s *assets.StandIn) bool { return s.Bin != 0 && s.Widen >= leastWiden }

// binGround holds a point of the ground in each bin of a block that has plants, by StandIn.Bin.
type binGround struct {
	points [1 + assets.ProxyBins*assets.ProxyBins][3]float32
	counts [1 + assets.ProxyBins*assets.ProxyBins]uint32
}

func (g *binGround) add(_ *assets.Model, s assets.StandIn) {
	g.points[s.Bin], g.counts[s.Bin] = s.Position, s.Count
}

// around yields the bins of the block that touch a bin.
func around(bin uint16) iter.Seq[int] {
	const bins = assets.ProxyBins
	return func(yield func(int) bool) {
		column, row := int(bin-1)%bins, int(bin-1)/bins
		for r := max(row-1, 0); r <= min(row+1, bins-1); r++ {
			for c := max(column-1, 0); c <= min(column+1, bins-1); c++ {
				if (r != row || c != column) && !yield(1+r*bins+c) {
					return
				}
			}
		}
	}
}

// enclosed returns the share of a bin's surroundings that are wooded about as densely.
func (g *binGround) enclosed(bin uint16) float32 {
	var wooded, all float32
	for other := range around(bin) {
		wooded, all = wooded+min(1.5*float32(g.counts[other]+1)/float32(g.counts[bin]+1), 1), all+1
	}
	return wooded / all
}

// slope fits a plane through a bin's point to those of the bins round it. Along an axis on which it has no neighbour, the plane is level.
func (g *binGround) slope(bin uint16, binSide float32) (slope [2]int16) {
	here := g.points[bin]
	least := float64(binSide) * float64(binSide) / 32
	xx, zz, xz, xy, zy := least, least, 0.0, 0.0, 0.0
	for other := range around(bin) {
		if p := &g.points[other]; g.counts[other] > 0 {
			x, y, z := float64(p[0]-here[0]), float64(p[1]-here[1]), float64(p[2]-here[2])
			xx, zz, xz, xy, zy = xx+x*x, zz+z*z, xz+x*z, xy+x*y, zy+z*y
		}
	}
	for axis, rise := range [2]float64{xy*zz - zy*xz, zy*xx - xy*xz} {
		if rise /= xx*zz - xz*xz; math.Abs(rise) < math.MaxInt16/slopeSteps {
			slope[axis] = int16(rise * slopeSteps)
		}
	}
	return slope
}

func (m *mesh) addGrove(card assets.Card, s assets.StandIn) {
	binSide := m.side / assets.ProxyBins
	g := Grove{Plants: min(s.Widen*s.Widen, maxMetres), Side: binSide, Crowding: usualCrowding, Slope: m.ground.slope(s.Bin, binSide)}
	if s.Spread != 0 {
		g.Side, g.Crowding = binSide*float32(s.Spread)/assets.FullSpread, float32(s.Crowding)/assets.RandomCrowding
	}
	if radius, _ := CardSize(card, &s.Object); s.Spread != 0 && g.Crowding < 1 {
		// The cook counts pairs in bins of level 0. Plants that keep their distance there do so all the more within a crown's width.
		g.Crowding = float32(math.Pow(float64(g.Crowding), float64(min(max(0.8*m.cellSize/assets.ProxyBins/radius, 1), 3))))
	}
	// A grove reaches beyond its square to blend with its neighbours. Where it has none, that would make the forest larger.
	g.Side *= 0.65 + 0.35*m.ground.enclosed(s.Bin)
	s.Pitch, s.Roll, s.Widen = 0, 0, 1
	steepness := float32(math.Hypot(float64(g.Slope[0]), float64(g.Slope[1]))) / slopeSteps
	g.Card = m.card(card, s, groveReach*g.Side, groveReach*g.Side*min(steepness, 1))
	m.groves[m.Groves] = g
	m.Groves++
}
