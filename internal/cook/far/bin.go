package far

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/proxy"
)

// elevation is the angle, in radians, from which plants of different shapes are compared by their area.
const elevation = 40 * math.Pi / 180

// A bin sums up the plants in one square. Positions count from the world's corner.
type bin struct {
	count    uint32
	area     float64    // of their cards
	moment   [3]float64 // their positions, each times its area
	chosen   placed
	priority float64 // of the chosen plant; the lowest is chosen

	// Sums of squared areas: of each plant, of each bin of level 0, and of each bin one and two levels down, or else of level 0. Their
	// differences count the pairs of plants that share a bin, which tells an even wood from a clumped one.
	ofPlants, ofLeaves, ofChildren, ofGrandchildren float64
}

// A placed object knows its position in the world.
type placed struct {
	assets.Object
	at [3]float64
}

// cardArea returns a quarter of the area of a card, seen from the elevation.
func cardArea(card assets.Card, o *assets.Object) float64 {
	radius, halfHeight := proxy.CardSize(card, o)
	r, h := float64(radius), float64(halfHeight)
	return max(r*(r*math.Sin(elevation)+h*math.Cos(elevation)), 1e-9)
}

// newBin holds one plant. Its priority gives weighted reservoir sampling (Efraimidis and Spirakis): its chance to be
// chosen is its share of the area. So a mixed forest keeps its mix, and each level shows a subset of the level below.
func newBin(o placed, card assets.Card) bin {
	hash := (o.ID + 1) * 0xD6E8FEB86659FD93
	hash = (hash ^ hash>>32) * 0xD6E8FEB86659FD93
	area := cardArea(card, &o.Object)
	priority := -math.Log((float64(hash>>12)+0.5)/(1<<52)) / area
	return bin{1, area, [3]float64{o.at[0] * area, o.at[1] * area, o.at[2] * area}, o, priority, area * area, 0, 0, 0}
}

func (b *bin) add(other *bin) {
	if b.count == 0 || other.count > 0 && other.priority < b.priority {
		b.chosen, b.priority = other.chosen, other.priority
	}
	b.count, b.area = b.count+other.count, b.area+other.area
	for axis, m := range other.moment {
		b.moment[axis] += m
	}
	b.ofPlants += other.ofPlants
}

// addChild adds one of the four bins under a bin of some level.
func (b *bin) addChild(child *bin, level int) {
	b.add(child)
	squared := child.area * child.area
	b.ofChildren += squared
	if level == 1 {
		b.ofLeaves, b.ofGrandchildren = b.ofChildren, b.ofChildren
	} else {
		b.ofLeaves, b.ofGrandchildren = b.ofLeaves+child.ofLeaves, b.ofGrandchildren+child.ofChildren
	}
}

// representative returns the plant that stands for a bin of some level, at their centroid, and what its stand-in says of the others.
func (b *bin) representative(card assets.Card, level int) (o placed, s assets.StandIn) {
	o, s = b.chosen, assets.StandIn{Count: b.count, Widen: 1}
	if b.count == 1 {
		return o, s
	}
	for axis, m := range b.moment {
		o.at[axis] = m / b.area
	}
	s.Widen = float32(math.Round(math.Sqrt(max(b.area/cardArea(card, &o.Object), 1))*32) / 32)
	// How many times as dense as the whole bin a plant finds its own smaller bin, some levels down.
	density := func(squares float64, levels int) float64 {
		return math.Ldexp(max(squares-b.ofPlants, 0)/(b.area*b.area), 2*levels)
	}
	patchiness := max(density(b.ofGrandchildren, min(level, 2)), 1)
	s.Spread = uint8(math.Round(assets.FullSpread / math.Sqrt(patchiness)))
	s.Crowding = uint8(min(math.Round(assets.RandomCrowding*density(b.ofLeaves, level)/patchiness), math.MaxUint8))
	return o, s
}
