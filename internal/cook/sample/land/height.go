package land

import (
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/earthworks"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// raise sets the mountains on the valley floors, on a grid twice as fine as theirs, and scores them with gullies.
func (l *Land) raise(mountains *field.Grid, quads int) {
	floor := field.NewGrid(field.Point{}, l.Size, min(quads/2, 1024), l.floor)
	step, seed := mountains.Step, l.seed.For("gullies")
	l.rough = field.NewGrid(field.Point{}, l.Size, quads/2, func(p field.Point) float64 {
		steep := field.Smooth(0.35, 1, mountains.Uphill(p, 2*step).Length())
		high := field.Smooth(0.2, 0.65, mountains.At(p)/l.Relief)
		return field.Clamp(steep*(0.52+0.25*high)+0.28*high, 0, 1) * field.Clamp(0.85+0.5*seed.Noise(p, 500, 2), 0.25, 1.2)
	})
	l.ground = field.NewGrid(field.Point{}, l.Size, quads, func(p field.Point) float64 {
		// A little warp bends the ridges off the erosion's grid.
		u, v := p.X/step, p.Z/step
		q := p.Step(field.Point{X: l.Mottle(u*0.9, v*0.9), Z: l.Mottle(u*0.9+200, v*0.9+300)}, 0.8*step)
		rough := l.rough.At(q)
		h := floor.Cubic(p) + field.Mix(mountains.Around(q, step), mountains.Cubic(q), rough)
		if uphill := mountains.Uphill(q, 2.5*step); rough > 0.01 {
			across := field.Point{}.Step(uphill.Right(), 1/(uphill.Length()+0.15))
			h += rough * step * (0.75*gullies(seed, q, across, 6.5*step) + 0.32*gullies(seed+1, q, across, 3*step))
		}
		return h
	})
}

// gullies is noise made of furrows that run downhill, about size metres apart, from -1/2 to 1/2. Each lattice point
// brings its own patch of stripes; one set for the whole map would swirl wherever the slope turned.
func gullies(seed field.Seed, p, across field.Point, size float64) float64 {
	i, u := field.Split(p.X / (1.5 * size))
	j, v := field.Split(p.Z / (1.5 * size))
	stripes := func(di, dj int) float64 {
		offset := field.Point{X: u - float64(di), Z: v - float64(dj)}
		return field.Zigzag(1.5*offset.Dot(across)+seed.At(i+di, j+dj).Unit(0)) - 0.5
	}
	a := field.Smooth(0, 1, u)
	return field.Mix(field.Mix(stripes(0, 0), stripes(1, 0), a), field.Mix(stripes(0, 1), stripes(1, 1), a), field.Smooth(0, 1, v))
}

// wild is the height of the ground before the road is cut.
func (l *Land) wild(p field.Point) float64 {
	shore := l.Shore(p)
	if shore <= 0 {
		return LakeLevel + max(shore/5, -lakeDepth) // the bed, which the cooker floods
	}
	// Two turned copies of one table, at scales with no common multiple, do not visibly repeat.
	x, z := p.X/l.spacing, p.Z/l.spacing
	crags := l.crags.At(0.38*x+0.21*z, 0.38*z-0.21*x) + 0.4*l.crags.At(0.83*x-0.67*z, 0.83*z+0.67*x)
	rough := l.rough.At(p)
	h := l.ground.Cubic(p) + crags*l.spacing*(0.035+2.6*rough*rough)
	if rough > 0.3 { // hard beds of rock stand out as bands of cliff, with ledges between
		h += (rough - 0.3) * l.spacing * 2.2 * l.Mottle((h+0.3*p.X)/(1.5*l.spacing)+2*crags, (x+z)/9)
	}
	return field.Mix(LakeLevel, h, field.Smooth(0, 22, shore))
}

// grade has the road shape the ground, as a manifest's does. The samples are close enough together to need no fine levels.
func (l *Land) grade() {
	side := int(l.Size/l.spacing) + 1
	road := earthworks.Road{
		Points: append(slices.Clone(l.Road.Points), l.Road.Points[0]), Width: 2 * RoadHalfWidth, Surface: assets.SurfaceRoad, Colour: Asphalt.Bytes(),
		Heights: l.Road.Heights, MaxGradient: maxGrade, Margin: new(28 - RoadHalfWidth),
	}
	grid := earthworks.Grid{Samples: [2]int{side, side}, Spacing: [2]float64{l.spacing, l.spacing}, Water: new(float64(LakeLevel))}
	l.Works = earthworks.New(grid, []earthworks.Road{road}, nil, func(x, z int) float64 { return l.wild(l.pointOf(x, z)) })
}

func (l *Land) pointOf(x, z int) field.Point {
	return field.Point{X: float64(x) * l.spacing, Z: float64(z) * l.spacing}
}

// sample is the height of one sample.
func (l *Land) sample(x, z int) float64 {
	return l.Works.Shape(l.pointOf(x, z), l.wild(l.pointOf(x, z)))
}

// Heights fills dst, row by row, with the samples in r.
func (l *Land) Heights(dst []float32, r image.Rectangle) error {
	for z := r.Min.Y; z < r.Max.Y; z++ {
		row := dst[(z-r.Min.Y)*r.Dx():][:r.Dx()]
		for i := range row {
			row[i] = float32(l.wild(l.pointOf(r.Min.X+i, z)))
		}
	}
	l.Works.ShapeSamples(dst, r)
	return nil
}

// Height is the height at p of the triangles between the samples, which is what an object must stand on.
func (l *Land) Height(p field.Point) float64 {
	x, u := field.Split(p.X / l.spacing)
	z, v := field.Split(p.Z / l.spacing)
	if u > v {
		return (1-u)*l.sample(x, z) + (u-v)*l.sample(x+1, z) + v*l.sample(x+1, z+1)
	}
	return (1-v)*l.sample(x, z) + (v-u)*l.sample(x, z+1) + u*l.sample(x+1, z+1)
}

// Outline returns the height and the slope at p without the small features.
func (l *Land) Outline(p field.Point) (height, slope float64) {
	return l.ground.At(p), l.ground.Uphill(p, l.ground.Step).Length()
}

// Summit finds the highest sample. It searches round every node that crags could lift above the highest node.
func (l *Land) Summit() field.Point {
	floor, top, last := float64(slices.Max(l.ground.Values))-20*l.spacing, math.Inf(-1), int(l.Size/l.spacing)
	reach := int(l.ground.Step/l.spacing) + 1
	var summit field.Point
	for i, h := range l.ground.Values {
		if float64(h) < floor {
			continue
		}
		node := l.ground.Node(i%l.ground.Side, i/l.ground.Side)
		nx, nz := int(node.X/l.spacing), int(node.Z/l.spacing)
		for z := max(nz-reach, 0); z <= min(nz+reach, last); z++ {
			for x := max(nx-reach, 0); x <= min(nx+reach, last); x++ {
				if h := l.sample(x, z); h > top {
					top, summit = h, field.Point{X: float64(x) * l.spacing, Z: float64(z) * l.spacing}
				}
			}
		}
	}
	return summit
}
