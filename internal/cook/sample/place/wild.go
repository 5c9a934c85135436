package place

import (
	"math"

	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/kit"
	"github.com/farfield/farfield/internal/cook/sample/land"
)

// The layers of objects. Each has its own range of ids.
const (
	listed = iota + 1
	canopy
	undergrowth
	verge
	cliffs
	boulders
	landmarks
)

func id(layer, x, z int) uint64 { return uint64(layer)<<56 | uint64(z)<<28 | uint64(x) }

// A slot is a square that holds at most one object of its layer.
type slot struct {
	at   field.Point
	dice field.Seed // Unit(2) and Unit(3) are free
}

// wild visits the plants and rocks in the slots between two corners. The two layers that cover the map give a cell
// at most 1024 and 256.
func (p *Plan) wild(low, high field.Point, visit func(Object)) {
	p.sow(canopy, 8, low, high, p.tree, visit)
	p.sow(undergrowth, 16, low, high, p.shrubOrRock, visit)
	if p.land.Road.Passes(low, high) {
		p.sow(verge, 2, low, high, p.tuft, visit)
	}
}

// sow asks choose for the piece and the scale in each slot; choose may also move the slot by a few metres.
func (p *Plan) sow(layer int, side float64, low, high field.Point, choose func(*slot) (*kit.Piece, float64), visit func(Object)) {
	seed, last := p.seed.At(layer, -1), int(p.land.Size/side)-1
	var s slot
	for z := max(int(low.Z/side), 0); z <= min(int(high.Z/side), last); z++ {
		for x := max(int(low.X/side), 0); x <= min(int(high.X/side), last); x++ {
			s.dice = seed.At(x, z)
			s.at = field.Point{X: (float64(x) + 0.08 + 0.84*s.dice.Unit(0)) * side, Z: (float64(z) + 0.08 + 0.84*s.dice.Unit(1)) * side}
			piece, scale := choose(&s)
			if piece == nil || !p.vacant(s.at, piece.Radius*scale) {
				continue
			}
			visit(Object{
				Piece: piece, ID: id(layer, x, z), At: s.at, Scale: scale,
				Facing: field.Heading(2 * math.Pi * s.dice.At(0, 0).Unit(0)), lift: -0.05 * scale,
			})
		}
	}
}

// vacant says whether something of a radius may stand at a point. A crown may hang over a street or a little over the
// road's edge, but never over its middle.
func (p *Plan) vacant(at field.Point, radius float64) bool {
	road := p.land.Road.Near(at)
	return road > max(land.RoadHalfWidth+0.8+0.5*radius, 2.5+radius) && p.land.Shore(at) > 3 &&
		min(at.X, at.Z) > 1 && max(at.X, at.Z) < p.land.Size-1 &&
		!p.built.near(at, 0.6*radius) && !p.pavings.near(at, 0.3*radius) && at.To(p.land.Meadow).Length() > radius+3
}

// stand picks a species that changes slowly over the map, and one of its shapes.
func (p *Plan) stand(family []kit.Species, s *slot) *kit.Piece {
	dice := s.dice.At(1, 0)
	drift := 8 + 0.3*p.land.Mottle(s.at.X/45+170, s.at.Z/45) + 0.3*dice.Unit(0)*dice.Unit(2)
	_, which := field.Split(drift)
	species := family[int(which*float64(len(family)))]
	return species[int(dice.Unit(1)*float64(len(species)))]
}

func (p *Plan) tree(s *slot) (*kit.Piece, float64) {
	cover, chance, size := p.land.Cover(s.at), s.dice.Unit(2), s.dice.Unit(3)
	if cover.Farm > 0.25 {
		return p.farmland(s)
	}
	density := 0.82*field.Smooth(0.36, 0.6, cover.Forest) + 0.05*field.Smooth(0, 0.4, cover.Forest)
	if chance >= density {
		if chance > 0.3 || chance > 0.3*p.land.Settled(s.at) {
			return nil, 0
		}
		return p.stand(field.Pick(s.dice.Rand(), p.kit.Broadleaves, p.kit.Broadleaves, p.kit.Bushes), s), 0.55 + 0.35*size // gardens
	}
	altitude := p.land.Altitude(s.at)
	scale := (0.78 + 0.4*size) * field.Mix(1, 0.55, field.Smooth(land.TreeLine-0.16, land.TreeLine+0.04, altitude))
	if s.dice.At(2, 0).Unit(0) < p.land.Coniferous(s.at, altitude) {
		return p.stand(p.kit.Conifers, s), scale
	}
	if chance > 0.68*density { // broad crowns need fewer trunks to close the canopy
		return nil, 0
	}
	return p.stand(p.kit.Broadleaves, s), 1.08 * scale
}

// farmland grows hedges, with a tree here and there, and leaves bales on the hay.
func (p *Plan) farmland(s *slot) (*kit.Piece, float64) {
	plot, chance, size := p.land.Plot(s.at), s.dice.Unit(2), s.dice.Unit(3)
	switch {
	case plot.Hedged && plot.Edge < 6:
		if s.at = s.at.Step(plot.Out, plot.Edge); chance < 0.2 {
			return p.stand(p.kit.Broadleaves, s), 0.6 + 0.5*size
		}
		return p.stand(p.kit.Bushes, s), 0.9 + 0.6*size
	case chance < 0.06 && plot.Edge > 6 && p.land.Crop(plot) == land.Hay:
		return p.kit.Bale, 1
	case chance < 0.004 && p.land.Crop(plot) == land.Pasture:
		return p.stand(p.kit.Broadleaves, s), 0.8 + 0.4*size
	}
	return nil, 0
}

func (p *Plan) shrubOrRock(s *slot) (*kit.Piece, float64) {
	chance, size := s.dice.Unit(2), s.dice.Unit(3)
	if chance > 0.6 {
		return nil, 0
	}
	cover := p.land.Cover(s.at)
	_, slope := p.land.Outline(s.at)
	if cover.Farm > 0.25 || slope > 0.75 {
		return nil, 0
	}
	altitude, clump := p.land.Altitude(s.at), field.Smooth(0, 1.5, p.land.Mottle(s.at.X/5, s.at.Z/5+90))
	shrubs := (0.12*clump + 0.2*field.Smooth(0.1, 0.4, cover.Forest)*field.Smooth(1.4, 0.5, cover.Forest)) *
		field.Smooth(land.TreeLine+0.1, land.TreeLine, altitude)
	rocks := (0.04 + 0.3*clump) * field.Smooth(0.05, 0.4, slope+altitude/2) * field.Smooth(land.SnowLine+0.1, land.SnowLine, altitude)
	switch {
	case chance < shrubs:
		return p.stand(p.kit.Bushes, s), 0.6 + 0.6*size
	case chance < shrubs+rocks*(1-0.7*cover.Forest):
		return p.stand(p.kit.Rocks, s), 0.5 + 2.4*size*size*size
	}
	return nil, 0
}

// tuft grows grass and flowers along the road, where the camera is low enough to see them.
func (p *Plan) tuft(s *slot) (*kit.Piece, float64) {
	chance := s.dice.Unit(2)
	if chance > 0.6 {
		return nil, 0
	}
	road := p.land.Road.Near(s.at)
	if chance /= 0.6 * field.Smooth(26, 4, road) * (1 - p.land.Settled(s.at)); !(chance < 1) {
		return nil, 0
	}
	switch size := s.dice.Unit(3); {
	case p.land.Cover(s.at).Forest < 0.45:
		return field.Pick(s.dice.Rand(), p.kit.Tufts[1:]...)[0], 0.6 + 0.6*size
	case chance < 0.4:
		return p.kit.Tufts[0][0], 0.8 + 0.7*size
	}
	return nil, 0
}
