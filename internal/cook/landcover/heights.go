package landcover

import (
	"cmp"
	"context"
	"image"
	"math"
	"os"
	"slices"
	"unsafe"

	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/parallel"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// These are in metres. The sea is at 0.
const (
	quayHeight = 1.6 // all land is at least so high, one sample from the shore
	seaDepth   = 14
	shelfWidth = 50 // over which the sea gets that deep
	// shoreWidth is how far a heightmap of 90 m smears a shore.
	shoreWidth = 140
	bankWidth  = 35 // over which the ground round a lake returns to its own height
	// steepestLake is by how much the heights in the middle half of a lake may differ. With more it is taken for a river.
	steepestLake = 15
)

// tileSide is that of the squares in which heights are shaped and stored, in samples.
const tileSide = 128

// Heights are a heightmap that agrees with a map's water. They implement ground.Field, in metres.
type Heights struct {
	Sea    bool // they follow a coastline
	Inland bool // the map has lakes, rivers or pools
	// DryAtZero says that there is no coastline, and that the map shows the ground at 0 m to be land.
	DryAtZero bool

	samples lattice
	file    *os.File
	levels  map[lakeID]float64
}

type lakeID struct {
	osm.ID
	piece int
}

// A shaper is what Shape knows of the whole world.
type shaper struct {
	*osm.Map
	spacing float64
	coast   *coast // nil without a sea
	levels  map[lakeID]float64
}

// Shape fits natural heights, in metres, to a map's lakes, and if sea is set to its coastline. It keeps the result in a file.
func Shape(ctx context.Context, m *osm.Map, natural ground.Field, spacing [2]float64, sea bool, file *os.File) (h *Heights, err error) {
	h = &Heights{samples: lattice{natural.Bounds(), spacing, 0}, file: file, levels: map[lakeID]float64{}}
	s := shaper{Map: m, spacing: max(spacing[0], spacing[1]), levels: h.levels}
	if sea {
		if s.coast, err = findCoast(m, max(shoreWidth, 16*s.spacing)); err != nil {
			return nil, err
		}
	}
	h.Sea = s.coast != nil
	probe := &ground.Probe{Field: natural}
	if err := m.Each(osm.Land, func(f *osm.Feature) error {
		kind, _ := waterOf(f)
		h.Inland = h.Inland || kind > pier
		if kind == lake && osm.Area(f.Rings[0]) > s.spacing*s.spacing {
			s.findLevel(f, func(p field.Point) float64 { return probe.At(p.X/spacing[0], p.Z/spacing[1]) })
		}
		return cmp.Or(probe.Err, ctx.Err())
	}); err != nil {
		return nil, err
	}
	tiles := h.tiles()
	err = parallel.Each(ctx, tiles.X*tiles.Y, func(i int) error {
		g := h.samples
		g.Rectangle = h.tile(i%tiles.X, i/tiles.X)
		heights := make([]float32, g.count())
		if err := natural.Values(heights, g.Rectangle); err != nil {
			return err
		}
		if err := s.shape(heights, g); err != nil {
			return err
		}
		_, err := file.WriteAt(bytesOf(heights), int64(i)*4*tileSide*tileSide)
		return raster.DiskError(err)
	})
	if err == nil && !h.Sea {
		h.DryAtZero, err = isDryAtZero(m, h)
	}
	return h, err
}

// findLevel gives a lake the median of the heights in it, or the lowest of its shore if those are of its bed.
func (s *shaper) findLevel(f *osm.Feature, height func(field.Point) float64) {
	const probes = 24 // along a side
	var inside, shore []float64
	size := f.Box.Low.To(f.Box.High)
	g := latticeOver(f.Box, max(size.X, size.Z)/probes).within(s.Bounds)
	g.fill(f.Rings, func(i int) { inside = append(inside, height(g.point(g.Min.X+i%g.Dx(), g.Min.Y+i/g.Dx()))) })
	for k := 0; k < len(f.Rings[0]); k += len(f.Rings[0])/(4*probes) + 1 {
		shore = append(shore, height(f.Rings[0][k]))
	}
	slices.Sort(shore)
	if inside == nil {
		inside = shore
	}
	slices.Sort(inside)
	quartile := func(n int) float64 { return max(inside[n*len(inside)/4], shore[0]) }
	if quartile(3)-quartile(1) > steepestLake && !f.Tags.Is("water", "lake", "reservoir", "pond") {
		s.Skipped.Add("levels of waters that lie on a slope")
		return
	}
	level := quartile(2)
	if s.coast != nil {
		level = max(level, 0.25)
	}
	s.levels[lakeID{f.ID, f.Piece}] = level
}

func (s *shaper) shape(heights []float32, g lattice) error {
	// The ground is level for the diagonal of a quad round a lake, so that all four corners of every quad under it are.
	rim := math.Sqrt2 * s.spacing
	reach := rim + max(bankWidth, s.spacing)
	features, err := s.Within(osm.Land, g.box().Grow(reach))
	if err != nil {
		return err
	}
	if s.coast != nil {
		if err := s.shapeCoast(heights, g, features); err != nil {
			return err
		}
	}
	nearest := slices.Repeat([]struct{ outside, level float64 }{{outside: reach}}, len(heights))
	for _, f := range features {
		if level, ok := s.levels[lakeID{f.ID, f.Piece}]; ok {
			g.depthIn(&f, 0, reach, func(i int, depth float64) {
				if -depth < nearest[i].outside {
					nearest[i].outside, nearest[i].level = -depth, level
				}
			})
		}
	}
	for i, n := range nearest {
		if n.outside < reach && (s.coast == nil || heights[i] > 0) {
			heights[i] = float32(field.Mix(n.level, float64(heights[i]), field.Smooth(rim, reach, n.outside)))
		}
	}
	return nil
}

func (s *shaper) shapeCoast(heights []float32, g lattice, features []osm.Feature) error {
	near, err := bearings(s.Map, g, s.coast.nodes.pitch[0])
	g.each(g, func(i int, p field.Point) {
		b := bearing{side: s.coast.sides[s.coast.nodes.nearest(p)], distance: math.Inf(1)}
		if near != nil && near[i].side != farFromCoast {
			b = near[i]
		}
		heights[i] = float32(s.byCoast(float64(heights[i]), b))
	})
	for _, f := range features {
		if kind, _ := waterOf(&f); kind == pier && f.Rings != nil && !f.Tags.Has("floating") {
			g.depthIn(&f, 0, s.spacing, func(i int, depth float64) {
				if depth > 0 {
					heights[i] = max(heights[i], float32(quayHeight*depth/s.spacing))
				}
			})
		}
	}
	return err
}

// byCoast returns the height of a point, given the heightmap's.
func (s *shaper) byCoast(natural float64, b bearing) float64 {
	// Where the map does not say, the sea is what the heightmap has at about 0.
	unmapped := max(natural-seaDepth*field.Smooth(2, 0, natural), -seaDepth)
	switch b.side {
	case atSea:
		bed := -seaDepth * min(b.distance/shelfWidth, 1)
		if !s.coast.whole && unmapped > bed {
			return field.Mix(bed, unmapped, field.Smooth(0.7*shoreWidth, shoreWidth, b.distance))
		}
		return bed
	case onLand:
		// A low shore has a wide quay or beach. A high one is a cliff, and keeps its height nearly to the water.
		width := field.Mix(0.85*shoreWidth, 30, field.Smooth(14, 38, natural))
		return quayHeight*min(b.distance/s.spacing, 1) + max(natural-quayHeight, 0)*field.Smooth(0.15*width, width, b.distance)
	}
	return unmapped
}

func (h *Heights) tiles() image.Point {
	return h.samples.Max.Add(image.Pt(tileSide-1, tileSide-1)).Div(tileSide)
}

func (h *Heights) tile(x, z int) image.Rectangle {
	return image.Rect(x*tileSide, z*tileSide, (x+1)*tileSide, (z+1)*tileSide).Intersect(h.samples.Rectangle)
}

// Bounds implements ground.Field.
func (h *Heights) Bounds() image.Rectangle { return h.samples.Rectangle }

// Values implements ground.Field.
func (h *Heights) Values(dst []float32, r image.Rectangle) error {
	rows := make([]float32, tileSide*min(r.Dy(), tileSide))
	for z := r.Min.Y / tileSide; z*tileSide < r.Max.Y; z++ {
		for x := r.Min.X / tileSide; x*tileSide < r.Max.X; x++ {
			tile := h.tile(x, z)
			part := tile.Intersect(r)
			first := int64(z*h.tiles().X+x)*tileSide*tileSide + int64((part.Min.Y-tile.Min.Y)*tile.Dx())
			if _, err := h.file.ReadAt(bytesOf(rows[:part.Dy()*tile.Dx()]), 4*first); err != nil {
				return err
			}
			for row := range part.Dy() {
				copy(dst[(part.Min.Y+row-r.Min.Y)*r.Dx()+part.Min.X-r.Min.X:], rows[row*tile.Dx()+part.Min.X-tile.Min.X:][:part.Dx()])
			}
		}
	}
	return nil
}

func bytesOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}
