package place

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/kit"
	"github.com/farfield/farfield/internal/cook/sample/land"
)

// The town's measures, in metres.
const (
	blockLength, blockDepth = 86, 54
	streetHalf, pavement    = 3.2, 2.2
)

// crossing is where the j-th cross street meets the k-th street that runs beside the road, which is street 0.
func (s surveyor) crossing(site land.Site, j, k int) (at field.Point, inTown bool) {
	road, dice := s.land.Road, s.seed.At(j, k)
	metres := site.Along + (float64(j)+0.5)*blockLength
	across := road.At(metres - 400).To(road.At(metres + 400)).Unit().Right()
	at = road.At(metres).Step(across, float64(k)*blockDepth)
	if k != 0 {
		at = at.Step(field.Point{X: dice.Unit(0) - 0.5, Z: dice.Unit(1) - 0.5}, 14)
	}
	_, slope := s.land.Outline(at)
	limit := site.Radius * (1 - 0.3*dice.Unit(2)*min(math.Abs(float64(k))/3, 1))
	return at, at.To(site.Centre).Length() < limit && slope < 0.16 && s.land.Shore(at) > 40
}

// town bends a grid of streets along the road, and lines them with houses that get lower towards the edge.
func (s surveyor) town(site land.Site) {
	var streets [][2]field.Point
	reach := int(site.Radius/blockDepth) + 1
	for k := -reach; k <= reach; k++ {
		for j := -reach; j <= reach; j++ {
			at, inTown := s.crossing(site, j, k)
			if next, ok := s.crossing(site, j+1, k); inTown && ok && k != 0 {
				streets = append(streets, [2]field.Point{at, next})
			}
			if next, ok := s.crossing(site, j, k+1); inTown && ok {
				streets = append(streets, [2]field.Point{at, next})
			}
		}
	}
	from, to := site.Along-site.Radius, site.Along+site.Radius
	const kerb = land.RoadHalfWidth
	for metres := from; metres < to; metres += 10 {
		f := between(s.land.Road.At(metres), s.land.Road.At(metres+10), kerb+3)
		s.pavings.add(Paving{f, assets.SurfaceFlagstones, metres + 5 - f.Half.Z}, f)
	}
	for _, street := range streets {
		s.pave(between(street[0], street[1], streetHalf+pavement), assets.SurfaceFlagstones)
		s.pave(between(street[0], street[1], streetHalf), assets.SurfaceCobbles)
	}
	s.market(site)

	blocks, terraces := &deck{pieces: s.kit.Blocks}, &deck{pieces: s.kit.Terraces}
	deal := func(at field.Point) *deck {
		if s.seed.At(int(at.X/16), int(at.Z/16)).Unit(0) < field.Smooth(0.95, 0.2, at.To(site.Centre).Length()/site.Radius) {
			return blocks
		}
		return terraces
	}
	s.line(s.road, from, to, frontage{setback: kerb + 3, deal: deal})
	s.furnish(s.road, from, to, kerb)
	for _, street := range streets {
		along, length := straight(street[0], street[1]), street[0].To(street[1]).Length()
		s.line(along, 0, length, frontage{setback: streetHalf + pavement, deal: deal})
		s.furnish(along, 12, length-8, streetHalf)
		for metres := 14.0; metres < length-12; metres += s.Range(6, 50) {
			at, forward := along(metres)
			s.put(field.Pick(s.Rand, s.kit.Cars...), at.Step(forward.Right(), streetHalf-1), forward)
		}
	}
}

// market opens a square beside the road, with a fountain in it and the church behind.
func (s surveyor) market(site land.Site) {
	var corners [4]field.Point
	var middle field.Point
	for i := range corners {
		corners[i], _ = s.crossing(site, i&1-1, i>>1)
		middle = middle.Step(corners[i], 0.25)
	}
	forward := s.land.Road.Forward(site.Along)
	s.put(s.kit.Church, middle.Step(forward, 11), field.Point{}.Step(forward, -1))
	for t := 0.1; t < 1; t += 0.2 { // the block is no rectangle, so it is paved in strips
		from, to := corners[0].Step(corners[0].To(corners[2]), t), corners[1].Step(corners[1].To(corners[3]), t)
		s.pave(between(from, to, 8), assets.SurfaceFlagstones)
	}
	fountain := middle.Step(forward, -18)
	s.put(s.kit.Fountain, fountain, forward)
	for i := range 8 {
		d := field.Heading(float64(i) * math.Pi / 4)
		s.put([]*kit.Piece{s.kit.Bench, s.kit.Lamp}[i%2], fountain.Step(d, 8), field.Point{}.Step(d, -1))
	}
	for i, corner := range corners {
		s.put(s.kit.Broadleaves[1][i%2], corner.Step(corner.To(middle), 0.45), field.Heading(float64(i)))
	}
}

// village strings houses along the road and along lanes that wander off it.
func (s surveyor) village(site land.Site, houses []*kit.Piece) {
	var lanes [][2]field.Point
	for i := range 4 {
		at, forward := s.road(site.Along + site.Radius*(0.36*float64(i)-0.54+s.Range(-0.08, 0.08)))
		heading := field.Point{}.Step(forward.Right(), float64(i%2*2-1))
		for at.To(site.Centre).Length() < 0.8*site.Radius {
			next := at.Step(heading, 45)
			if _, slope := s.land.Outline(next); slope > 0.2 || s.land.Shore(next) < 15 {
				break
			}
			lanes = append(lanes, [2]field.Point{at, next})
			s.pave(between(at, next, 2), assets.SurfacePath)
			at, heading = next, heading.Step(heading.Right(), s.Range(-0.35, 0.35)).Unit()
		}
	}
	for metres := 0.0; metres < site.Radius; metres += 6 {
		if at, forward := s.road(site.Along + metres); s.put(s.kit.Church, at.Step(forward.Right(), -26), forward.Right()) {
			break
		}
	}
	d := &deck{pieces: houses}
	deal := func(field.Point) *deck { return d }
	from, to := site.Along-site.Radius, site.Along+site.Radius
	s.line(s.road, from, to, frontage{setback: 8, gap: 8, loose: 0.8, deal: deal})
	s.furnish(s.road, from+40, to-40, land.RoadHalfWidth)
	for _, lane := range lanes {
		s.line(straight(lane[0], lane[1]), 0, 45, frontage{setback: 4, gap: 9, loose: 1, deal: deal})
	}
}

// farms scatters a house, a barn and a yard over the farmland: more of them if the kit has designs to spare.
func (s surveyor) farms() {
	houses, barns := &deck{pieces: s.kit.Houses}, &deck{pieces: s.kit.Barns}
	step := field.Clamp(s.land.Size/math.Sqrt(40*float64(len(s.kit.Houses))), 60, 330)
	for z := step; z < s.land.Size-step; z += step {
		for x := step; x < s.land.Size-step; x += step {
			at, facing := field.Point{X: x + step*s.Range(-0.4, 0.4), Z: z + step*s.Range(-0.4, 0.4)}, field.Heading(s.Range(0, 7))
			if road := s.land.Road.Near(at); road < 40 || s.land.Cover(at).Farm < 0.7 || !s.put(houses.top(), at, facing) {
				continue
			}
			houses.dealt++
			if s.put(barns.top(), at.Step(facing, 15).Step(facing.Right(), -16), facing.Right()) {
				barns.dealt++
			}
			s.pave(Footprint{at.Step(facing, 12), facing, field.Point{X: 11, Z: 8}}, assets.SurfacePath)
		}
	}
}
