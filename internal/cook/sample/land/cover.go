package land

import (
	"math"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// The heights at which the country changes, as fractions of Land.Relief above the lake.
const (
	TreeLine = 0.42
	SnowLine = 0.58
)

// forestShare is how much of the map is forest. Fixing it makes the number of trees nearly the same for every seed.
const forestShare = 0.3

// Cover says what the ground is like. The painter and the placer both read it, so that they agree.
type Cover struct {
	Forest float64 // 0 to 1; a forest's edge is at 1/2
	Farm   float64 // 0 to 1; how likely a field is to be tilled
	Stream float64 // 0 to 1; how much water gathers here
	Hollow float64 // -1 on a crest to 1 in a gully
}

// A coverNode is a Cover at a byte for each field.
type coverNode struct{ forest, farm, stream, hollow uint8 }

func toByte(v float64) uint8 { return uint8(field.Clamp(v, 0, 1)*255 + 0.5) }

// sow scores every node for how well trees would do, and gives the best to the forest.
func (l *Land) sow(drained *field.Grid) {
	seed, g, breadth := l.seed.For("cover"), l.ground, l.trip.breadth
	patches := field.NewGrid(field.Point{}, l.Size, min(g.Side/2, 1024), func(p field.Point) float64 {
		return seed.Noise(p, 900*breadth, 4)
	})
	// Beside the road the itinerary decides: 1 for woods and -1 for open country.
	roadside := gridAround(l.trip.middle, l.trip.lap/3.5, 24, func(p field.Point) float64 {
		along, distance := l.Road.Closest(p)
		return (2*l.wooded(along) - 1) * field.Smooth(60+400*breadth, 40, distance)
	})
	l.cover = make([]coverNode, len(g.Values))
	field.Rows(g.Side, func(z int) {
		for x := range g.Side {
			p := g.Node(x, z)
			height, slope := l.Outline(p)
			altitude := (height - LakeLevel) / l.Relief
			hollow := (g.Around(p, 2*g.Step)-height)/g.Step*1.6 + (g.Around(p, 9*g.Step)-height)/g.Step*0.22
			level := field.Smooth(0.2, 0.09, slope) * field.Smooth(0.2, 0.12, altitude)
			open := field.Smooth(50, 8, l.Shore(p))
			for _, site := range l.Sites {
				open = max(open, field.Smooth(site.Radius+90*breadth, site.Radius-20, p.To(site.Centre).Length()))
			}
			stream := field.Smooth(3.6, 6.4, math.Log10(drained.At(p)))
			score := 0.62 + 0.2*patches.At(p) + 0.025*l.Mottle(p.X/4, p.Z/4) + 0.45*roadside.At(p) - 0.14*level - open -
				0.7*field.Smooth(TreeLine-0.2, TreeLine+0.12, altitude) - 0.4*field.Smooth(0.9, 1.5, slope)
			l.cover[z*g.Side+x] = coverNode{toByte(score), toByte(level * (1 - open)), toByte(stream), toByte(0.5 + hollow/2)}
		}
	})
	var histogram [256]int
	for _, node := range l.cover {
		histogram[node.forest]++
	}
	edge := 255
	for wooded := 0; edge > 64 && float64(wooded+histogram[edge]/2) < forestShare*float64(len(l.cover)); edge-- {
		wooded += histogram[edge]
	}
	for i := range l.cover {
		node := &l.cover[i]
		forest := 0.5 + float64(int(node.forest)-edge)/36
		node.forest, node.farm = toByte(forest), toByte(float64(node.farm)/255*field.Smooth(0.45, 0.1, forest))
	}
}

// Cover interpolates the cover at p.
func (l *Land) Cover(p field.Point) Cover {
	x, z, u, v := l.ground.Locate(p)
	north, south := l.cover[z*l.ground.Side+x:][:2], l.cover[(z+1)*l.ground.Side+x:][:2]
	a, b, c, d := north[0], north[1], south[0], south[1]
	east, down := int(u*256), int(v*256)
	wa, wb, wc, wd := (256-east)*(256-down), east*(256-down), (256-east)*down, east*down
	mix := func(a, b, c, d uint8) float64 {
		return float64(int(a)*wa+int(b)*wb+int(c)*wc+int(d)*wd) * (1.0 / 255 / 65536)
	}
	return Cover{
		mix(a.forest, b.forest, c.forest, d.forest), mix(a.farm, b.farm, c.farm, d.farm),
		mix(a.stream, b.stream, c.stream, d.stream), 2*mix(a.hollow, b.hollow, c.hollow, d.hollow) - 1,
	}
}

// A Plot is one field of the patchwork that covers the valley floors.
type Plot struct {
	Seed   field.Seed // the same all over the plot
	Centre field.Point
	Edge   float64     // metres to the nearest boundary
	Out    field.Point // the direction of that boundary, roughly
	Furrow float64     // metres across the furrows
	Hedged bool        // whether that boundary is a hedge
}

// Plot finds the field that p is in. Fields are laid like bricks, in rows that bend, each row with its own length.
func (l *Land) Plot(p field.Point) Plot {
	const cos, sin, depth = 0.8, 0.6, 74
	u, v := cos*p.X+sin*p.Z, cos*p.Z-sin*p.X
	u += 90 * swell(v/1150) // one shear after another can be undone exactly, which gives the plot's centre
	v += 120 * swell(u/1430)
	row, down := field.Split(v / depth)
	rowSeed := l.seed.At(row, -1)
	length := 70 + 110*rowSeed.Unit(0)
	column, across := field.Split(u/length + rowSeed.Unit(1))
	du, dv := (0.5-across)*length, (0.5-down)*depth
	middleU := (float64(column) + 0.5 - rowSeed.Unit(1)) * length
	middleV := (float64(row)+0.5)*depth - 120*swell(middleU/1430)
	middleU -= 90 * swell(middleV/1150)
	plot := Plot{
		Seed: rowSeed.At(column, 0), Centre: field.Point{X: cos*middleU - sin*middleV, Z: sin*middleU + cos*middleV},
		Edge: depth/2 - math.Abs(dv), Furrow: v,
		Out: field.Point{}.Step(field.Point{X: sin, Z: -cos}, math.Copysign(1, dv)),
	}
	plot.Hedged = l.seed.At(row+int(2*down), int(u/260)).Unit(0) < 0.4
	if end := length/2 - math.Abs(du); end < plot.Edge {
		plot.Edge, plot.Hedged = end, rowSeed.At(column+int(2*across), 1).Unit(0) < 0.3
		plot.Out = field.Point{}.Step(field.Point{X: -cos, Z: -sin}, math.Copysign(1, du))
	}
	if plot.Seed.Unit(3) < 0.35 {
		plot.Furrow = u
	}
	return plot
}

// A Crop is what a plot is used for.
type Crop int

// The crops.
const (
	Pasture Crop = iota
	Hay
	Wheat
	Barley
	Ploughed
	Greens
	Rapeseed
)

// Crop says what grows on a plot. Only plots that lie well inside the farmland are tilled.
func (l *Land) Crop(plot Plot) Crop {
	crops := [...]Crop{Pasture, Pasture, Pasture, Pasture, Hay, Hay, Hay, Wheat, Wheat, Wheat, Barley, Barley, Ploughed, Greens, Greens, Rapeseed}
	if l.Cover(plot.Centre).Farm < 0.6 || plot.Centre.To(l.Meadow).Length() < 200*l.trip.breadth+60 {
		return Pasture
	}
	return crops[int(plot.Seed.Unit(0)*float64(len(crops)))]
}

// swell is a cheap wave from 0 to 1 with period 1.
func swell(t float64) float64 { return field.Smooth(0, 1, field.Zigzag(t)) }

// Altitude is the height at p above the lake, as a fraction of the relief.
func (l *Land) Altitude(p field.Point) float64 { return (l.ground.At(p) - LakeLevel) / l.Relief }

// Coniferous is the share of conifers among the trees at p, which is at an altitude. Broadleaves keep to the valleys.
func (l *Land) Coniferous(p field.Point, altitude float64) float64 {
	return field.Smooth(-0.08, 0.14, altitude+0.06*l.Mottle(p.X/14+300, p.Z/14)-0.03)
}

// Settled goes from 0 outside the settlements to 1 inside.
func (l *Land) Settled(p field.Point) float64 {
	for _, site := range l.Sites {
		if d := p.To(site.Centre); d.Dot(d) < (site.Radius+20)*(site.Radius+20) {
			return field.Smooth(site.Radius+20, site.Radius-40, d.Length())
		}
	}
	return 0
}
