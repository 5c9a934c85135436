package place

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/kit"
	"github.com/farfield/farfield/internal/cook/sample/land"
	"github.com/farfield/farfield/internal/cook/sample/model"
)

// people gives a settlement villagers by the road, fenced yards with a chest each, and dens a little way out.
func (s surveyor) people(site land.Site) {
	for i := range 4 {
		for metres := 9*float64(i) - 18; metres < site.Radius; metres += 1.5 {
			at, forward := s.road(site.Along + metres)
			out := field.Point{}.Step(forward.Right(), float64(i%2*2-1))
			if s.put(s.kit.Villagers[i%len(s.kit.Villagers)], at.Step(out, land.RoadHalfWidth+1.6), field.Point{}.Step(out, -1)) {
				break
			}
		}
	}
	for range 3 {
		s.outwards(site.Centre, 12, s.yard)
	}
	for _, metres := range []float64{64, 110} {
		s.outwards(site.Centre, metres, func(at, facing field.Point) bool {
			fits := s.level(Footprint{at, facing, field.Point{X: 4, Z: 4}}, 1)
			if fits {
				s.stake(s.kit.Den, at, facing)
			}
			return fits
		})
	}
}

// outwards tries spots along a spiral, facing its centre, until one will do.
func (s surveyor) outwards(centre field.Point, from float64, try func(at, facing field.Point) bool) {
	const step = 2 // metres between spots, and between turns
	for radius, angle := from, 0.0; radius < from+400; radius, angle = radius+step*step/(2*math.Pi*radius), angle+step/radius {
		if out := field.Heading(angle); try(centre.Step(out, radius), field.Point{}.Step(out, -1)) {
			return
		}
	}
}

// level reports whether a footprint is free, off the road, and on ground whose height varies by at most some metres.
func (s surveyor) level(f Footprint, metres float64) bool {
	if s.built.overlaps(f) {
		return false
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, probe := range f.probes() {
		if distance := s.land.Road.Near(probe); distance < land.RoadHalfWidth+3 || s.land.Shore(probe) < 6 {
			return false
		}
		low, high = min(low, s.land.Height(probe)), max(high, s.land.Height(probe))
	}
	return high-low <= metres
}

// stake is put without its questions.
func (s surveyor) stake(piece *kit.Piece, at, facing field.Point) {
	o := Object{Piece: piece, ID: id(listed, len(s.built.things), 0), At: at, Facing: facing, Scale: 1}
	s.built.add(o, o.Footprint())
}

// yard fences in a chest, three panels to a side, with a gate in front.
func (s surveyor) yard(at, facing field.Point) bool {
	const half, apron = 1.5 * model.Panel, 2.5
	plot := Footprint{at.Step(facing, apron/2), facing, field.Point{X: half + 0.6, Z: half + 0.6 + apron/2}}
	if !s.level(plot, 0.9) {
		return false
	}
	for side, out := 0, facing; side < 4; side, out = side+1, out.Right() {
		for i := -1.0; i <= 1; i++ {
			piece := s.kit.Fence
			if side == 0 && i == 0 {
				piece = s.kit.Gate
			}
			s.stake(piece, at.Step(out, half).Step(out.Right(), i*model.Panel), out)
		}
	}
	s.stake(s.kit.Chest, at.Step(facing, -1.5), facing)
	s.pave(plot, assets.SurfacePath) // where nothing grows
	return true
}
