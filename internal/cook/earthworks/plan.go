package earthworks

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// A Road is a line of points. It is closed if the last is the first.
type Road struct {
	Points  []field.Point // two or more, each different from the one before
	Width   float64       // metres
	Colour  [3]uint8
	Surface assets.Surface

	Smooth      bool    // its corners become curves
	Grade       bool    // it shapes the ground; otherwise it is only painted
	MaxGradient float64 // rise over run
	// Margin is the metres beside it over which it blends into the ground. If it is nil, the road has cuts and embankments.
	Margin *float64
	// Heights, if not nil, are those of the Points, which are then its stations as they are. Other roads ramp to meet it.
	Heights []float64

	// Mapped says that it is one of a map's many roads, on ground that is known only roughly. It then stays nearer to the ground, has
	// grass on its banks, and is level only with the roads that it touches.
	Mapped bool
	Bridge int      // if above 0, it is graded but spans the ground, and passes over the bridges with lower numbers
	Order  [2]int64 // Tiled paints by this, and no two roads may have the same
}

// A Grid is the heightmap on which a plan is made.
type Grid struct {
	Samples [2]int
	Spacing [2]float64 // metres
	Water   *float64   // its level, or nil
	// FineLevels is how often the spacing is halved where the ground is shaped: see FineLevelsFor.
	FineLevels int
}

// FineLevelsFor returns how often a spacing must be halved for a road's bed to be little wider than the road.
func FineLevelsFor(spacing [2]float64) (levels int) {
	const fineEnough, aim = 2, 1.5 // metres
	widest := max(spacing[0], spacing[1])
	for widest > fineEnough && math.Ldexp(widest, -levels) > aim && levels < assets.MaxFineLevels {
		levels++
	}
	return levels
}

// A Plan is roads and pads with their heights. It does not change once made, so goroutines may share it.
type Plan struct {
	// Lines are the middles of the roads, with their curves.
	Lines [][]field.Point
	// Decals paint the bare cuts, and then the roads.
	Decals []source.Decal
	// TooSteep has the steepest point of each road that cannot keep to its MaxGradient.
	TooSteep []Climb
	Decks    []DeckSpan // of the bridges

	banks int // how many of the Decals are cuts
	grid  Grid
	water float64 // metres; without any, below all ground
	// shoulder is a little more than the diagonal of the finest quad, in metres. Level ground reaches that far beyond a road or a pad, so that
	// all four corners of every quad under it are level.
	shoulder  float64
	stretches []stretch
	pads      []pad
	index     index
}

// A Climb is a place on a road.
type Climb struct {
	Road     int
	At       field.Point
	Gradient float64
}

// A stretch is a straight piece of a road.
type stretch struct {
	from, to  field.Point
	heights   [2]float64 // metres, at those two
	halfWidth float64    // metres
	graded    bool
	deck      bool // it is part of a bridge, and so not graded

	blend         float64     // as in pad
	before, after field.Point // the stations next to its ends, or at the road's ends those themselves
}

// reach returns how far from its bed a stretch shapes the ground, in metres.
func (s *stretch) reach() float64 {
	if s.blend > 0 {
		return s.blend
	}
	return bankReach
}

// blendOver turns a margin into the blend of a stretch or a pad.
func (p *Plan) blendOver(margin *float64) float64 {
	if margin == nil {
		return 0
	}
	return max(*margin-p.shoulder, p.shoulder/2)
}

// New plans roads and pads. sample returns the heightmap's height at a column and a row within it.
func New(grid Grid, roads []Road, pads []Pad, sample func(column, row int) float64) *Plan {
	p := &Plan{grid: grid, water: math.Inf(-1)}
	p.shoulder = 1.5 * math.Hypot(p.FineSpacing()[0], p.FineSpacing()[1]) / math.Sqrt2
	if grid.Water != nil {
		p.water = *grid.Water
	}
	p.index.open(field.Point{X: float64(grid.Samples[0]-1) * grid.Spacing[0], Z: float64(grid.Samples[1]-1) * grid.Spacing[1]})
	natural := func(at field.Point) float64 { return p.interpolate(at.X/grid.Spacing[0], at.Z/grid.Spacing[1], sample) }

	network := network{Plan: p, roads: roads, natural: natural}
	p.Lines = linesOf(roads)
	for i := range roads {
		r, line := &roads[i], Subdivide(p.Lines[i], longestDecal)
		switch {
		case r.Heights != nil:
			network.addRoad(i, r.Points, natural)
		case r.Grade:
			network.addRoad(i, stationsOf(line), natural)
		default:
			for k, to := range line[1:] {
				network.addStretch(stretch{from: line[k], to: to, halfWidth: r.Width / 2}, span{})
			}
		}
	}
	for _, given := range pads {
		network.addPad(given, natural)
	}
	network.raiseBridges()
	network.solve()
	banks := network.bareBanks(natural)
	p.Decals, p.banks = network.appendRoadDecals(banks), len(banks)
	return p
}

// FineSpacing returns the metres between the finest samples.
func (p *Plan) FineSpacing() [2]float64 {
	return [2]float64{math.Ldexp(p.grid.Spacing[0], -p.grid.FineLevels), math.Ldexp(p.grid.Spacing[1], -p.grid.FineLevels)}
}

// interpolate returns the natural ground at a position in samples, as it is cooked: a sample under water is at its level.
func (p *Plan) interpolate(x, z float64, sample func(column, row int) float64) float64 {
	column, u := field.Split(field.Clamp(x, 0, float64(p.grid.Samples[0]-1)))
	row, v := field.Split(field.Clamp(z, 0, float64(p.grid.Samples[1]-1)))
	return bilinear(u, v, func(east, south int) float64 { return max(sample(column+east, row+south), p.water) })
}

// bilinear interpolates within a quad. It asks only for the corners that count.
func bilinear(u, v float64, corner func(east, south int) float64) float64 {
	row := func(south int) float64 {
		if u == 0 {
			return corner(0, south)
		}
		return field.Mix(corner(0, south), corner(1, south), u)
	}
	if v == 0 {
		return row(0)
	}
	return field.Mix(row(0), row(1), v)
}

// Height returns the height of the cooked ground at a point: bilinear between the finest samples, and never under water.
// sample is as for New.
func (p *Plan) Height(at field.Point, sample func(column, row int) float64) float64 {
	x, z := at.X/p.grid.Spacing[0], at.Z/p.grid.Spacing[1]
	if p.index.at(at) == nil {
		return p.interpolate(x, z, sample)
	}
	quad := math.Ldexp(1, -p.grid.FineLevels) // in samples
	column, u := field.Split(field.Clamp(x, 0, float64(p.grid.Samples[0]-1)) / quad)
	row, v := field.Split(field.Clamp(z, 0, float64(p.grid.Samples[1]-1)) / quad)
	return bilinear(u, v, func(east, south int) float64 {
		x, z := float64(column+east)*quad, float64(row+south)*quad
		return p.Shape(field.Point{X: x * p.grid.Spacing[0], Z: z * p.grid.Spacing[1]}, p.interpolate(x, z, sample))
	})
}

// Clear reports whether a disc touches no road and no pad.
func (p *Plan) Clear(at field.Point, radius float64) bool {
	free := true
	check := func(b *bucket) {
		for _, i := range b.stretches {
			s := &p.stretches[i]
			distance, _ := at.ToSegment(s.from, s.to)
			free = free && distance-s.halfWidth >= radius
		}
		for _, i := range b.pads {
			free = free && p.pads[i].outside(at) >= radius
		}
	}
	if radius > bankReach {
		p.index.each(grow(at, at, radius), check)
	} else if b := p.index.at(at); b != nil {
		check(b)
	}
	return free
}

// Depend adds to h all of the plan that bears on the ground, or on Clear, within some metres of the box between two corners.
func (p *Plan) Depend(h *step.Hasher, low, high field.Point, metres float64) {
	near := p.index.gather(grow(low, high, metres))
	stretches := make([]stretch, len(near.stretches))
	for k, i := range near.stretches {
		stretches[k] = p.stretches[i]
	}
	h.Add(p.grid, stretches)
	for _, i := range near.pads {
		h.Add(p.pads[i])
	}
}
