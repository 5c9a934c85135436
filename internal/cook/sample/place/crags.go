package place

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/kit"
	"github.com/farfield/farfield/internal/cook/sample/land"
)

// crags appends the cliffs and boulders of a cell. They mark no ground and displace nothing, so no other object depends on them.
func (p *Plan) crags(dst []assets.Object, x, z int) []assets.Object {
	if len(p.kit.Cliffs) == 0 {
		return dst
	}
	corner := field.Point{X: float64(x) * CellSize, Z: float64(z) * CellSize}
	_, fromRoad := p.land.Road.Closest(corner.Step(field.Point{X: 1, Z: 1}, CellSize/2))
	for _, layer := range []struct {
		number, slots int // along a cell's side
		choose        func(s *slot, fromRoad float64) (*kit.Crag, assets.Transform)
	}{{cliffs, 8, p.cliff}, {boulders, 16, p.boulder}} {
		seed, side := p.seed.At(layer.number, -1), CellSize/float64(layer.slots)
		for i := range layer.slots * layer.slots {
			column, row := x*layer.slots+i%layer.slots, z*layer.slots+i/layer.slots
			s := slot{dice: seed.At(column, row)}
			s.at = field.Point{X: (float64(column) + 0.08 + 0.84*s.dice.Unit(0)) * side, Z: (float64(row) + 0.08 + 0.84*s.dice.Unit(1)) * side}
			crag, transform := layer.choose(&s, fromRoad)
			if crag == nil {
				continue
			}
			o := assets.Object{ID: id(layer.number, column, row), Model: uint32(crag.Model)}
			if o.SetTransform(transform); p.embed(&o, crag, s.at) {
				o.Position[0], o.Position[2] = float32(s.at.X-corner.X), float32(s.at.Z-corner.Z)
				dst = append(dst, o)
			}
		}
	}
	return dst
}

// cliff gathers rock faces in bands on steep ground without trees, and most where they can be seen from the road.
func (p *Plan) cliff(s *slot, fromRoad float64) (*kit.Crag, assets.Transform) {
	const clearance = 90 // metres from the road, the settlements and the edge of the map
	height, slope := p.land.Outline(s.at)
	band := field.Smooth(-0.2, 0.6, p.land.Mottle(height/3, (s.at.X+s.at.Z)/70))
	chance := band * field.Smooth(0.5, 0.75, slope) * field.Smooth(1.9, 1.4, slope) * field.Mix(0.012, 0.8, field.Smooth(2200, 1200, fromRoad))
	if s.dice.Unit(2) >= chance || s.dice.Unit(2) >= chance*field.Smooth(0.55, 0.3, p.land.Cover(s.at).Forest) {
		return nil, assets.Transform{}
	}
	if _, road := p.land.Road.Closest(s.at); road < clearance || min(s.at.X, s.at.Z, p.land.Size-s.at.X, p.land.Size-s.at.Z) < clearance || !p.open(s.at, 45) {
		return nil, assets.Transform{}
	}
	rand := s.dice.Rand()
	uphill, size := p.slope(s.at, 20), rand.Range(0.8, 1.4)
	return &p.kit.Cliffs[rand.Below(len(p.kit.Cliffs))], assets.Transform{
		Yaw: math.Atan2(-float64(uphill[0]), float64(uphill[1]))*180/math.Pi + rand.Range(-8, 8), Align: 1,
		Scale: [3]float64{size * rand.Range(0.85, 1.2), size * rand.Range(0.8, 1.1), size},
	}
}

// boulder strews fields of fallen rock over the slopes near the road, and leaves a few at its side.
func (p *Plan) boulder(s *slot, fromRoad float64) (*kit.Crag, assets.Transform) {
	if fromRoad > 900 || s.dice.Unit(2) > 0.5 {
		return nil, assets.Transform{}
	}
	_, slope := p.land.Outline(s.at)
	road := p.land.Road.Near(s.at)
	strewn := field.Smooth(0.7, 1.5, p.land.Mottle(s.at.X/6+40, s.at.Z/6))
	chance := (0.5*strewn*field.Smooth(0.1, 0.3, slope) + (0.03+0.45*strewn)*field.Smooth(land.RoadReach, 18, road)) * field.Smooth(0.9, 0.7, slope)
	if s.dice.Unit(2) >= chance {
		return nil, assets.Transform{}
	}
	rand, size := s.dice.Rand(), 0.45+1.5*math.Pow(s.dice.Unit(3), 3)
	if radius := 4.5 * size; !p.vacant(s.at, radius) || !p.open(s.at, radius) || p.land.Cover(s.at).Farm > 0.25 && p.land.Crop(p.land.Plot(s.at)) != land.Pasture {
		return nil, assets.Transform{}
	}
	return &p.kit.Boulders[rand.Below(len(p.kit.Boulders))], assets.Transform{
		Yaw: rand.Range(0, 360), Pitch: rand.Range(-18, 18), Roll: rand.Range(-18, 18), Align: 0.7,
		Scale: [3]float64{size * rand.Range(0.8, 1.25), size * rand.Range(0.75, 1.25), size * rand.Range(0.8, 1.25)},
	}
}

// open says whether a disc keeps clear of the settlements, the farms and the named places.
func (p *Plan) open(at field.Point, radius float64) bool {
	for _, site := range p.land.Sites {
		if at.To(site.Centre).Length() < site.Radius+60+radius {
			return false
		}
	}
	for _, place := range []field.Point{p.Summit, p.Monument, p.monument.At} {
		if at.To(place).Length() < radius+25 {
			return false
		}
	}
	return !p.built.overlaps(Footprint{at, field.Point{X: 1}, field.Point{X: radius, Z: radius}})
}

func (p *Plan) slope(at field.Point, footprint float64) [2]float32 {
	height := func(x, z float64) float64 { return p.land.Height(field.Point{X: x, Z: z}) }
	return assets.GroundSlope([2]float64{at.X, at.Z}, footprint, [2]float64{p.land.Size, p.land.Size}, [2]float64{}, height)
}

// embed leans a crag with the ground, and lowers it until all its hem is buried. It refuses one that would then be mostly buried
// itself, as on the crest of a ridge or in a gully.
func (p *Plan) embed(o *assets.Object, crag *kit.Crag, at field.Point) bool {
	var radius float64
	for _, point := range crag.Hem {
		radius = max(radius, math.Hypot(float64(point[0]), float64(point[2]))*float64(o.Scale))
	}
	o.Slope = p.slope(at, 0.7*radius)
	matrix, ground, lift := o.Matrix(), p.land.Height(at), 0.0
	above := func(point [3]float32) float64 {
		q := matrix.Mul3x1(mgl64.Vec3{float64(point[0]), float64(point[1]), float64(point[2])})
		return ground + q[1] - p.land.Height(field.Point{X: at.X + q[0], Z: at.Z + q[2]})
	}
	for _, point := range crag.Hem {
		lift = min(lift, -above(point)-0.15*radius)
	}
	o.Lift, o.Position[1] = float32(lift), float32(ground+lift)
	return above(crag.Top)+lift > 0.12*radius
}
