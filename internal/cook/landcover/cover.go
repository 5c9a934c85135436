package landcover

import (
	"image"
	"sync"

	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

var mottle = sync.OnceValue(func() *field.Table {
	return field.NewTable(field.Seed(0).For("land cover"), field.Spectrum{Side: 256, Largest: 32, Smallest: 2, Gain: 0.8})
})

// noiseAt has features from 6 to 100 m, and a deviation of 1.
func noiseAt(p field.Point) float64 { return mottle().At(0.31*p.X+0.12*p.Z, 0.31*p.Z-0.12*p.X) }

// A density is the share of the ground that buildings cover round each point of a lattice. Few towns have their land use mapped, and
// this tells their gardens and paving from the country.
type density struct {
	lattice
	shares []float64
}

const (
	densityRadius = 4 // in pitches
	densityPitch  = 8 // metres, at least
	// From these shares on, the ground is gardens and then paved.
	suburb, downtown = 0.035, 0.24
)

// densityNodes returns the points at which buildings are looked for, to know the density in a rectangle.
func densityNodes(r osm.Rect, pitch float64) lattice {
	g := latticeOver(r, max(pitch, densityPitch))
	g.Rectangle = g.Inset(-2 * densityRadius)
	return g
}

func densityOf(g lattice, buildings []osm.Feature) density {
	d, other := density{g, make([]float64, g.count())}, make([]float64, g.count())
	if len(buildings) == 0 {
		return d
	}
	for _, f := range buildings {
		g.fill(f.Rings, func(i int) { d.shares[i] = 1 })
	}
	// The filter is a tent. What wraps round the end of a row stays in the margin.
	for _, stride := range []int{1, g.Dx()} {
		for i := densityRadius * stride; i < len(other)-densityRadius*stride; i++ {
			other[i] = 0
			for k := -densityRadius; k <= densityRadius; k++ {
				other[i] += d.shares[i+k*stride] * float64(densityRadius+1-max(k, -k)) / ((densityRadius + 1) * (densityRadius + 1))
			}
		}
		d.shares, other = other, d.shares
	}
	return d
}

func (d density) at(p field.Point) float64 {
	x, u := field.Split(p.X / d.pitch[0])
	z, v := field.Split(p.Z / d.pitch[1])
	north, south := d.shares[d.index(x, z):], d.shares[d.index(x, z+1):]
	return field.Mix(field.Mix(north[0], north[1], u), field.Mix(south[0], south[1], u), v)
}

// classAt returns the class of a point in a parcel, which may be nil, and how fully it hides the natural ground.
func (d density) classAt(p field.Point, in *parcel) (*class, float64) {
	if in != nil && !in.yields {
		return in.class, 1
	}
	switch built := d.at(p); {
	case built > downtown:
		return paving, 1
	case in != nil:
		return in.class, 1
	case built > suburb/2:
		return gardens, field.Smooth(suburb/2, 2*suburb, built)
	}
	return nil, 0
}

// Cover paints a map's land over the natural ground. It implements source.Painter.
type Cover struct {
	Map   *osm.Map
	Texel [2]float64 // metres
}

func (c Cover) lattices(r image.Rectangle) (texels, nodes lattice) {
	texels = lattice{r, c.Texel, 0.5}
	return texels, densityNodes(texels.box(), c.Texel[0])
}

// Depend implements source.Dependent.
func (c Cover) Depend(h *step.Hasher, r image.Rectangle) {
	texels, nodes := c.lattices(r)
	h.Add(c.Texel)
	c.Map.Depend(h, osm.Land, texels.box().Grow(quayWidth))
	c.Map.Depend(h, osm.Buildings, nodes.box())
}

// Paint implements source.Painter.
func (c Cover) Paint(dst [][3]uint8, r image.Rectangle, ground source.Surface) error {
	texels, nodes := c.lattices(r)
	features, err := c.Map.Within(osm.Land, texels.box().Grow(quayWidth))
	if err != nil {
		return err
	}
	buildings, err := c.Map.Within(osm.Buildings, nodes.box())
	if len(features)+len(buildings) == 0 {
		return err
	}
	parcels, built := parcelsOn(texels, features), densityOf(nodes, buildings)
	texels.each(texels, func(i int, p field.Point) {
		kind, amount := built.classAt(p, parcels[i])
		if kind == nil {
			return
		}
		noise := noiseAt(p)
		if kind.plots {
			noise = 0.2*noise + 4*field.Seed(0).At(int(parcels[i].ID.Number), 0).Unit(0) - 2
		}
		if kind != rock { // a cliff shows through
			amount *= field.Smooth(0.6, 0.72, float64(ground.Normal[i][1])+0.03*noise)
		}
		grain := field.Seed(2).At(r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx()).Unit(0) - 0.5
		dst[i] = toRGB(dst[i]).Mix(kind.at(noise).Shade(1+0.06*grain), amount).Bytes()
		if amount > 0.5 {
			ground.Material[i] = kind.material
		}
	})
	return err
}

func toRGB(c [3]uint8) colour.RGB {
	return colour.RGB{R: float64(c[0]), G: float64(c[1]), B: float64(c[2])}
}
