package land

import (
	"math"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// gridAround samples f over a square centred on middle, about step metres apart.
func gridAround(middle field.Point, radius, step float64, f func(field.Point) float64) *field.Grid {
	return field.NewGrid(field.Point{X: middle.X - radius, Z: middle.Z - radius}, 2*radius, int(2*radius/step), f)
}

// digLake lays a ragged ellipse against the road, which keeps a strip of bank to itself.
func (l *Land) digLake() {
	const bank = 42 // metres
	trip, seed := l.trip, l.seed.For("lake")
	s, radii := trip.lake*trip.lap, trip.lakeRadii
	l.Lake = l.Road.Beside(s, trip.lakeSide*(0.75*radii.Z+bank))
	forward := l.Road.Forward(s)
	l.shore = gridAround(l.Lake, radii.X+1100*trip.breadth, 14, func(p field.Point) float64 {
		d := l.Lake.To(p)
		outside := (math.Hypot(d.Dot(forward)/radii.X, d.Dot(forward.Right())/radii.Z) - 1) * radii.Z
		outside += 0.25 * radii.Z * seed.Noise(p, 0.9*radii.Z, 4)
		_, road := l.Road.Closest(p)
		if trip.lakeSide*(trip.middle.To(p).Length()-l.radiusTowards(p)) > 0 {
			road = -road // the far side of the road stays dry
		}
		outside = max(outside, bank+14*seed.Noise(p, 90, 2)-road)
		for _, site := range l.Sites {
			outside = max(outside, 0.8*site.Radius-p.To(site.Centre).Length())
		}
		return outside
	})
}

// radiusTowards is the distance from the middle of the loop to the part of the road nearest to p.
func (l *Land) radiusTowards(p field.Point) float64 {
	along, _ := l.Road.Closest(p)
	return l.trip.middle.To(l.Road.At(along)).Length()
}

// Shore is the distance from p to the lake in metres: negative on the water, and only a lower bound far away.
func (l *Land) Shore(p field.Point) float64 { return l.shore.At(p) }

// wooded says how far into one of the itinerary's woods the road is, s metres along it: 1 inside and 0 outside.
func (l *Land) wooded(s float64) float64 {
	most := 0.0
	for _, wood := range l.trip.woods {
		fromMiddle := math.Abs(math.Remainder(s/l.trip.lap-(wood[0]+wood[1])/2, 1))
		most = max(most, field.Smooth(0.008, -0.008, fromMiddle-(wood[1]-wood[0])/2))
	}
	return most
}

// openValley sweeps a disc along the road: wide in open country and narrow in the woods.
func (l *Land) openValley() {
	trip := l.trip
	discs := make([]Site, 0, len(l.Sites)+int(trip.lap/60)+1)
	for _, site := range l.Sites {
		discs = append(discs, Site{Centre: site.Centre, Radius: site.Radius + 200*trip.breadth})
	}
	for s := 0.0; s < trip.lap; s += 60 {
		discs = append(discs, Site{Centre: l.Road.At(s), Radius: 50 + trip.breadth*field.Mix(330, 60, l.wooded(s))})
	}
	l.valley = gridAround(trip.middle, trip.lap/2, trip.lap/256, func(p field.Point) float64 {
		outside := math.Inf(1)
		for _, disc := range discs {
			outside = min(outside, p.To(disc.Centre).Length()-disc.Radius)
		}
		return outside
	})
}

// upland is the distance from p to the nearest valley floor in metres, roughly, and negative on one.
func (l *Land) upland(p field.Point) float64 {
	outside := l.valley.At(p)
	if shore := l.Shore(p); shore < 500*l.trip.breadth {
		outside = min(outside, shore-30+outside*field.Smooth(200*l.trip.breadth, 500*l.trip.breadth, shore))
	}
	// Far from the road, more valleys wind along the lines where a slow noise changes sign.
	const wavelength = 11000
	fromMiddle := p.To(l.trip.middle).Length()
	winding := math.Abs(l.seed.At(1, 1).Noise(p, wavelength, 2))*wavelength*0.8 - 260
	outside = min(outside, winding+5000*field.Smooth(13000, 7000, fromMiddle))
	// Side valleys lead out to the corners, which opens long views and splits the ring of mountains into massifs.
	if fromMiddle > l.trip.lap/7 && l.trip.breadth == 1 {
		d := l.trip.middle.To(p)
		angle := math.Atan2(d.Z, d.X) - math.Pi/4 + 0.22*l.seed.At(3, 3).Noise(p, 3800, 3)
		outside = min(outside, math.Abs(math.Remainder(angle, math.Pi/2))*fromMiddle-110+400*field.Smooth(3300, 1900, fromMiddle))
	}
	// The land also drains over the edge of the map, or it would be a bowl whose summit is a corner.
	edge := min(p.X, p.Z, l.Size-p.X, l.Size-p.Z)
	return min(outside, 1.3*edge+l.trip.breadth*l.trip.breadth*(350+1500*l.seed.At(4, 4).Noise(p, 2900*l.trip.breadth, 2)))
}

// floor is the height of the valley floors. It is level in the middle of each settlement.
func (l *Land) floor(p field.Point) float64 {
	for _, site := range l.Sites {
		if d := p.To(site.Centre).Length(); d < site.Radius {
			return field.Mix(l.rolling(site.Centre), l.rolling(p), field.Smooth(0, site.Radius, d))
		}
	}
	return l.rolling(p)
}

// rolling is gentle country that is calm in the settlements, and lowest at the lake.
func (l *Land) rolling(p field.Point) float64 {
	breadth, calm := l.trip.breadth, 1.0
	for _, site := range l.Sites {
		calm = min(calm, field.Mix(0.25, 1, field.Smooth(0.7*site.Radius, site.Radius+300, p.To(site.Centre).Length())))
	}
	rise := 110 * breadth * field.Smooth(0, l.trip.lap/3, p.To(l.Lake).Length())
	rolling := breadth * (16 + 15*calm*l.seed.At(2, 2).Noise(p, 520*math.Sqrt(breadth), 3))
	return LakeLevel + 1.5 + (rise+rolling)*field.Smooth(-40, 480*breadth, l.Shore(p))
}
