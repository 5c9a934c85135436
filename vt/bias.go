package vt

import "math"

const (
	// The bias rises when the view wants more than the first share of the cache, and falls when it wants less than the
	// second. Either way it makes for the third.
	crowded, roomy, snug = 0.97, 0.72, 0.88

	biasStep = 1.0 / 32 // levels: too little to see from one frame to the next
	maxBias  = 8
)

// A bias is added to the level that every pixel wants, so that the pages in view fit the cache.
type bias struct {
	levels float64
	// What a view wants does not follow the bias smoothly, and is known late, so the two could chase each other for ever.
	// For as long as the view stands still, the bias stays above the middle of each rise that has followed a fall: it
	// overshoots about as far each way.
	floor, trough float64
	fallen        bool
}

// adjust takes in the share of the cache that the view wants. If that is exact, it goes all the way at once.
func (b *bias) adjust(wanted float64, exact bool) {
	if wanted <= crowded && wanted >= roomy {
		return
	}
	// A level coarser takes a quarter of the pages.
	steps := math.Ceil(math.Log2(max(wanted, 1e-3)/snug) / 2 / biasStep)
	if !exact {
		steps = min(max(steps, -1), 1)
	}
	was := b.levels
	b.levels = min(max(was+steps*biasStep, b.floor), maxBias)
	if b.levels < was {
		b.trough, b.fallen = b.levels, true
	} else if b.levels > was && b.fallen {
		b.floor = min((b.trough+b.levels)/2+biasStep, b.levels)
	}
}

// move tells of a change in the view.
func (b *bias) move() { b.floor, b.fallen = 0, false }
