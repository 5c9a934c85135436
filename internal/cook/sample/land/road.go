package land

import (
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

const (
	// RoadHalfWidth is the distance from the road's middle to the edge of its asphalt, in metres.
	RoadHalfWidth = 3.75
	// RoadReach is how far from the road, in metres, its distance is known.
	RoadReach = 48

	roadStep   = 5    // metres between points
	lookupStep = 8    // metres between the entries of Road.nearest
	maxGrade   = 0.06 // rise over run
)

// Asphalt is the colour of the road.
var Asphalt = colour.Hex(0x484a48)

// A Road is a closed loop that runs clockwise.
type Road struct {
	Points  []field.Point
	Heights []float64 // metres, one for each point

	origin  field.Point // of nearest
	side    int
	nearest []int16 // the closest point to each square near the road, and -1 elsewhere
}

// newRoad bends a circle with a few harmonics. A radius that is a function of the angle cannot cross itself.
func newRoad(seed field.Seed, trip itinerary) *Road {
	const steps = 8192
	rand := seed.Rand()
	phase := [4]float64{rand.Range(2.6, 3.4), rand.Range(0.6, 1.6), rand.Range(0, 7), rand.Range(0, 7)}
	curve, along := make([]field.Point, steps+1), make([]float64, steps+1)
	for i := range curve {
		a := 2 * math.Pi * float64(i) / steps
		// The tight bends fade out in the town, whose streets follow the road.
		fromTown := math.Abs(math.Remainder(a-2*math.Pi*trip.town[0]/trip.lap, 2*math.Pi))
		bends := trip.breadth * field.Mix(0.2, 1, field.Smooth(0.2, 0.7, fromTown))
		radius := 1 + (0.45+0.55*trip.breadth)*(0.14*math.Sin(2*a+phase[0])+0.07*math.Sin(3*a+phase[1])) +
			bends*(0.04*math.Sin(7*a+phase[2])+0.013*math.Sin(17*a+phase[3]))
		curve[i] = field.Point{}.Step(field.Heading(a+0.9), radius)
		if i > 0 {
			along[i] = along[i-1] + curve[i-1].To(curve[i]).Length()
		}
	}
	r, scale := &Road{}, trip.lap/along[steps]
	for s, i := 0.0, 0; s < trip.lap; s += roadStep {
		for along[i+1]*scale < s {
			i++
		}
		p := curve[i].Step(curve[i].To(curve[i+1]), (s/scale-along[i])/(along[i+1]-along[i]))
		r.Points = append(r.Points, trip.middle.Step(p, scale))
	}
	r.index(trip.middle, scale*1.3+2*RoadReach)
	return r
}

// index fills nearest for a square that holds the whole road.
func (r *Road) index(middle field.Point, radius float64) {
	r.origin, r.side = field.Point{X: middle.X - radius, Z: middle.Z - radius}, int(2*radius/lookupStep)
	r.nearest = slices.Repeat([]int16{-1}, r.side*r.side)
	const reach = RoadReach/lookupStep + 1
	for i, p := range r.Points {
		px, pz := int((p.X-r.origin.X)/lookupStep), int((p.Z-r.origin.Z)/lookupStep)
		for z := pz - reach; z <= pz+reach; z++ {
			for x := px - reach; x <= px+reach; x++ {
				square := r.origin.Step(field.Point{X: float64(x) + 0.5, Z: float64(z) + 0.5}, lookupStep)
				if best := &r.nearest[z*r.side+x]; *best < 0 || square.To(p).Length() < square.To(r.Points[*best]).Length() {
					*best = int16(i)
				}
			}
		}
	}
}

// level gives the road the ground's heights, smoothed until no grade is steep. Package earthworks would choose others. But the town's
// buildings are fitted to the ground beside the road one after another, so any change gives them other ids, which saves would not find.
func (r *Road) level(ground func(field.Point) float64) {
	r.Heights = make([]float64, len(r.Points))
	for i, p := range r.Points {
		r.Heights[i] = ground(p)
	}
	next := make([]float64, len(r.Points))
	for pass, steepest := 0, 0.0; pass < 100 || steepest > maxGrade; pass++ {
		steepest = 0
		for i, h := range r.Heights {
			after := r.Heights[r.wrap(i+1)]
			next[i] = (r.Heights[r.wrap(i-1)] + h + after) / 3
			steepest = max(steepest, math.Abs(after-h)/roadStep)
		}
		r.Heights, next = next, r.Heights
	}
}

func (r *Road) wrap(i int) int { return (i + len(r.Points)) % len(r.Points) }

// At is the point s metres along the road.
func (r *Road) At(s float64) field.Point {
	i, t := field.Split(s / roadStep)
	a := r.Points[r.wrap(i)]
	return a.Step(a.To(r.Points[r.wrap(i+1)]), t)
}

// Forward is the direction of travel s metres along the road.
func (r *Road) Forward(s float64) field.Point {
	return r.At(s - roadStep).To(r.At(s + roadStep)).Unit()
}

// Beside is the point right metres to the right of the road, which is the inside of the loop.
func (r *Road) Beside(s, right float64) field.Point { return r.At(s).Step(r.Forward(s).Right(), right) }

// Near returns the distance from p to the road's middle, RoadReach at most.
func (r *Road) Near(p field.Point) (distance float64) {
	x, z := int((p.X-r.origin.X)/lookupStep), int((p.Z-r.origin.Z)/lookupStep)
	if x < 0 || z < 0 || x >= r.side || z >= r.side || r.nearest[z*r.side+x] < 0 {
		return RoadReach
	}
	distance = RoadReach
	for k := -2; k < 2; k++ {
		i := r.wrap(int(r.nearest[z*r.side+x]) + k)
		d, _ := p.ToSegment(r.Points[i], r.Points[r.wrap(i+1)])
		distance = min(distance, d)
	}
	return distance
}

// Closest returns, roughly and slowly but for any p, how far along the road p is and how far from it, in metres.
func (r *Road) Closest(p field.Point) (along, distance float64) {
	distance = math.Inf(1)
	for i := 0; i < len(r.Points); i += 8 {
		if d := p.To(r.Points[i]); d.Dot(d) < distance {
			along, distance = float64(i*roadStep), d.Dot(d)
		}
	}
	return along, math.Sqrt(distance)
}

// Length is the length of a lap in metres.
func (r *Road) Length() float64 { return float64(len(r.Points) * roadStep) }

// Passes says whether the road comes within RoadReach of the box between two corners.
func (r *Road) Passes(low, high field.Point) bool {
	const stride, reach = 8, RoadReach + 4*roadStep
	for i := 0; i < len(r.Points); i += stride {
		if p := r.Points[i]; p.X > low.X-reach && p.X < high.X+reach && p.Z > low.Z-reach && p.Z < high.Z+reach {
			return true
		}
	}
	return false
}
