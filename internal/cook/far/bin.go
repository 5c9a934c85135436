package far

import (
	"math"

	"github.com/farfield/farfield/assets"
)

const (
	// A card that is widened but no taller cannot cover what its plants did from every direction. It does from this
	// elevation, in radians; from higher up it covers more, and from lower down less, unless the wood is closed.
	elevation = 40 * math.Pi / 180
	// widest is the largest radius of a merged card, in bins: enough to close a wood, whose cards are ragged and off centre.
	widest = 0.8
	// filled is the share of a card that a crown fills.
	filled = 0.5
	// overlap is 1/2 for trees that stand at random, and less where they keep their distance.
	overlap = 0.3
)

// A bin sums up the plants in one square. Positions count from the world's corner.
type bin struct {
	count  uint32
	area   float64    // of their cards
	moment [3]float64 // their positions, each times its area
	chosen placed
	lot    float64 // the chosen one's; the lowest wins
}

// A placed object knows its position in the world.
type placed struct {
	assets.Object
	at [3]float64
}

// cardArea returns the area of a card, seen from the elevation, as a·widen² + b·widen. That is a quarter of it.
func cardArea(card assets.Card, scale float32) (a, b float64) {
	r, h := float64(card.Radius*scale), float64(card.HalfHeight*scale)
	return r * r * math.Sin(elevation), r * h * math.Cos(elevation)
}

// newBin holds one plant. Its lot makes its chance to be chosen among others its share of their area (Efraimidis and
// Spirakis), so a mixed wood keeps its mix, and the plant that a level shows is one that the level below shows too.
func newBin(o placed, card assets.Card) bin {
	a, b := cardArea(card, o.Scale)
	hash := (o.ID + 1) * 0xD6E8FEB86659FD93
	hash = (hash ^ hash>>32) * 0xD6E8FEB86659FD93
	area := max(a+b, 1e-9)
	lot := -math.Log((float64(hash>>12)+0.5)/(1<<52)) / area
	return bin{1, area, [3]float64{o.at[0] * area, o.at[1] * area, o.at[2] * area}, o, lot}
}

func (b *bin) add(other *bin) {
	if b.count == 0 || other.count > 0 && other.lot < b.lot {
		b.chosen, b.lot = other.chosen, other.lot
	}
	b.count, b.area = b.count+other.count, b.area+other.area
	for axis, m := range other.moment {
		b.moment[axis] += m
	}
}

// show returns the plant that stands for a bin of the given side in metres, and how much it is widened.
func (b *bin) show(card assets.Card, side float64) (o placed, widen float32) {
	if o = b.chosen; b.count == 1 {
		return o, 1
	}
	// In the middle of its plants it would make a closed wood a chessboard; where it grew, it would leave holes.
	for axis, m := range b.moment {
		o.at[axis] = (o.at[axis] + m/b.area) / 2
	}
	p, q := cardArea(card, o.Scale)
	// Crowns hide each other, and one card does not hide itself. depth is how many of them cover a point of the ground.
	depth := 4 * filled * b.area / math.Sin(elevation) / (side * side)
	area := b.area / (1 + overlap*depth*(1-1/float64(b.count)))
	w := min(2*area/(q+math.Sqrt(q*q+4*p*area)), widest*side/float64(card.Radius*o.Scale))
	return o, float32(math.Round(max(w, 1)*32) / 32)
}
