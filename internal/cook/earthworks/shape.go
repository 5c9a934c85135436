package earthworks

import (
	"cmp"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// The cross-section of a road on a hillside. The dots are the natural ground.
//
//	·
//	  ╲·
//	   ╲  ·
//	cut ╲____·______
//	       bed   ·  ╲ embankment
//	                ·╲
//	                   ·

const (
	// The rise over run of a cut and of an embankment. The second can be walked up.
	cutSlope, fillSlope = 1.0, 0.75
	// bankReach is the most metres from a bed to the natural ground. A bank grows ever steeper towards that distance, and so
	// meets even ground that is steeper than itself.
	bankReach  = 80
	steepening = 0.3
	// rounding is the metres over which a bank's foot and its top are rounded off.
	rounding = 1.5

	// Where several stretches are about equally near, their heights are blended. This is by how many metres one may be
	// farther than the nearest and still count, on the bed. Off the bed it grows by half of the distance.
	blendWidth = 2
)

// bankHeight returns how far the ground may be above or below a bed, at some metres from its edge.
func bankHeight(outside, slope float64) float64 {
	switch {
	case outside <= 0:
		return 0
	case outside >= bankReach:
		return math.Inf(1)
	}
	return slope*(math.Sqrt(outside*outside+rounding*rounding)-rounding) + steepening*outside*outside/(bankReach-outside)
}

// untouched returns how far the natural ground may be from a bed and stay just as it is, given the bank's height there.
func untouched(bank float64) float64 { return bank - min(bank/2, rounding/2) }

// earthMoved returns how much the ground is raised, if it is some metres above a bed and some from its edge.
func earthMoved(above, outside float64) float64 {
	slope := cutSlope
	if above < 0 {
		slope = fillSlope
	}
	bank, offset := bankHeight(outside, slope), math.Abs(above)
	start := untouched(bank)
	if offset <= start {
		return 0
	}
	excess := offset - bank
	if corner := bank - start; excess < corner { // a parabola joins the bank to the ground
		excess = (offset - start) * (offset - start) / (4 * corner)
	}
	return -math.Copysign(excess, above)
}

// remoteness is a distance from a bed, stretched so that it is infinite where the bed stops shaping the ground.
// A bed's weight so falls to zero before it drops out.
func remoteness(outside, reach float64) float64 {
	if outside <= 0 {
		return outside
	}
	if outside >= reach {
		return math.Inf(1)
	}
	return outside * reach / (reach - outside)
}

func blendBeyond(nearest float64) float64 { return blendWidth + max(nearest, 0)/2 }

// A pull is what one stretch or pad asks of a point.
type pull struct {
	outside, remoteness float64 // metres from its bed
	height              float64 // of the bed
	blend               float64 // as in pad
}

// isNearest reports whether a stretch, at some distance from a point, is no farther than its two neighbours. A road with a margin
// pulls only there, as the farther stretches would each ask for less and so narrow its margin.
func (s *stretch) isNearest(at field.Point, distance float64) bool {
	const slack = 1e-9 // metres: two stretches are equally near beside the station that they share
	before, _ := at.ToSegment(s.before, s.from)
	after, _ := at.ToSegment(s.to, s.after)
	return (s.before == s.from || distance < before+slack) && (s.after == s.to || distance < after+slack)
}

// Shape returns the height at a point whose natural ground has a given height.
func (p *Plan) Shape(at field.Point, natural float64) float64 {
	if near := p.index.at(at); near != nil {
		var room [64]pull
		natural, _ = p.shapeBy(p.nearest(near, at), at, natural, room[:0])
	}
	return natural
}

// shapeBy is Shape, given at least the stretches and pads that count. It also returns how far the ground there is the work of
// roads and pads, from 0 to 1. pulls is room to work in.
func (p *Plan) shapeBy(near *bucket, at field.Point, natural float64, pulls []pull) (height, shaped float64) {
	nearest := math.Inf(1)
	add := func(u pull) { // a town has hundreds within reach, and nearly all are too much farther than the nearest to count
		if u.remoteness < nearest+blendBeyond(nearest) {
			pulls, nearest = append(pulls, u), min(nearest, u.remoteness)
		}
	}
	for _, i := range near.stretches {
		s := &p.stretches[i]
		if !s.graded {
			continue
		}
		way := s.from.To(s.to)
		t := s.from.To(at).Dot(way) / way.Dot(way)
		distance := at.To(s.from.Step(way, field.Clamp(t, 0, 1))).Length()
		beyond := 1.0 // a stretch keeps its gradient a little beyond its ends, and so agrees with the neighbours that it is blended with
		if s.blend > 0 {
			if !s.isNearest(at, distance) {
				continue
			}
			beyond = 0
		}
		outside := distance - s.halfWidth - p.shoulder
		add(pull{outside, remoteness(outside, s.reach()), field.Mix(s.heights[0], s.heights[1], field.Clamp(t, -beyond, 1+beyond)), s.blend})
	}
	covered := math.Inf(1) // the distance from the later pads
	for _, i := range slices.Backward(near.pads) {
		pad := &p.pads[i]
		own := pad.outside(at) - p.shoulder
		// Under a later pad's shoulder it is too far away to count, and beside that it soon counts in full.
		outside := max(own, blendWidth-covered*4*blendWidth/p.shoulder)
		covered = min(covered, own)
		add(pull{outside, remoteness(outside, cmp.Or(pad.blend, bankReach)), pad.height, pad.blend})
	}
	if math.IsInf(nearest, 1) {
		return natural, 0
	}
	// Beds with banks are blended into one, which has one bank. Those with a margin are blended in after that.
	ground, width := max(natural, p.water), blendBeyond(nearest)
	var bed, banked, moved, weights float64
	nearestBank := math.Inf(1)
	for i := range pulls {
		u := &pulls[i]
		weight := 1 - (u.remoteness-nearest)/width
		if weight <= 0 {
			continue
		}
		weight *= weight
		weights += weight
		if u.blend == 0 {
			bed, banked, nearestBank = bed+weight*u.height, banked+weight, min(nearestBank, u.outside)
		} else {
			moved += weight * (u.height - ground) * field.Smooth(u.blend, 0, u.outside)
		}
	}
	if banked > 0 {
		moved += banked * earthMoved(ground-bed/banked, nearestBank)
	}
	const plainly = 0.2 // metres moved
	shaped = max(min(math.Abs(moved/weights)/plainly, 1), field.Smooth(1, 0, nearest))
	if moved == 0 {
		return natural, shaped
	}
	height = ground + moved/weights
	if moved > 0 { // an embankment gives way to bridges sooner than a bed does
		fill, bed := p.deckLimits(near, at)
		height = field.Mix(field.Clamp(bed, ground, height), field.Clamp(fill, ground, height), field.Smooth(-p.shoulder, 0, nearest))
	}
	return max(height, p.water), shaped
}

// narrow keeps in dst those of a bucket that can count within some metres of a point. It reports whether they can change ground
// there that lies between two heights.
func (p *Plan) narrow(dst, from *bucket, at field.Point, radius, low, high float64) (changes bool) {
	const slack = 1e-6 // metres, for rounding
	radius += slack
	outsideOf := func(s *stretch) float64 {
		distance, _ := at.ToSegment(s.from, s.to)
		return distance - s.halfWidth - p.shoulder
	}
	nearest, limit := math.Inf(1), math.Inf(1)
	for _, i := range from.stretches {
		if s := &p.stretches[i]; s.graded {
			outside := outsideOf(s)
			nearest, limit = min(nearest, outside), min(limit, remoteness(outside+radius, s.reach()))
			changes = changes || s.blend > 0 && outside-radius < s.blend
		}
	}
	limit += blendBeyond(limit)
	lowestBed, highestBed := math.Inf(1), math.Inf(-1)
	dst.stretches, dst.pads = dst.stretches[:0], dst.pads[:0]
	for _, i := range from.stretches {
		switch s := &p.stretches[i]; {
		case s.graded && remoteness(outsideOf(s)-radius, s.reach()) < limit:
			dst.stretches = append(dst.stretches, i)
			before, after := 2*s.heights[0]-s.heights[1], 2*s.heights[1]-s.heights[0]
			lowestBed, highestBed = min(lowestBed, before, after), max(highestBed, before, after)
		case s.deck && outsideOf(s)-radius < deckReach:
			dst.stretches = append(dst.stretches, i)
		}
	}
	nearest -= radius
	for _, i := range from.pads {
		pad := &p.pads[i]
		outside := pad.outside(at) - p.shoulder - radius
		switch {
		case outside >= max(pad.blend, bankReach):
			continue
		case outside < pad.blend+1 && pad.blend > 0:
			changes = true
		}
		dst.pads = append(dst.pads, i)
		nearest, lowestBed, highestBed = min(nearest, outside), min(lowestBed, pad.height), max(highestBed, pad.height)
	}
	return changes || nearest < 1 ||
		max(high, p.water)-lowestBed+slack > untouched(bankHeight(nearest, cutSlope)) || highestBed-low+slack > untouched(bankHeight(nearest, fillSlope))
}
