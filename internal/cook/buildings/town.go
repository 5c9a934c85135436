package buildings

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/buildings/facade"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/parallel"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
	"github.com/farfield/farfield/internal/proxy"
)

// modelCorners bounds the corners of the footprints in one model, so that its coarse level fits into one page of clusters.
const modelCorners = 260

// blockMetres is the side of the squares in which models are numbered, and so made. The graded ground is loaded in tiles of this size.
// Whole rows of cells would load each tile of a wide world again for every row.
const blockMetres = 2048

// Ground is what buildings stand on.
type Ground interface {
	// Probe returns the height of the cooked ground, for one goroutine, and a function that says afterwards whether reading it failed.
	Probe() (height func(field.Point) float64, failure func() error)
	// Depend adds all that the heights within a rectangle depend on.
	Depend(h *step.Hasher, r osm.Rect)
}

// Footprints is the part of an osm.Map that has them.
type Footprints interface {
	Within(osm.Layer, osm.Rect) ([]osm.Feature, error)
	Depend(*step.Hasher, osm.Layer, osm.Rect)
}

// A Town is the buildings of a world. Set its exported fields, and call AddTo.
type Town struct {
	Map      Footprints
	Ground   Ground
	Bounds   osm.Rect     // of the world
	Latitude float64      // degrees; it decides the colours and the pitch of roofs
	Skipped  *osm.Skipped // counts the footprints that cannot be used

	cellSize  float64
	materials []assets.ObjectMaterial
	objects   map[image.Point][]assets.Object // by cell
}

// A plannedCell is the models of one cell, and their objects.
type plannedCell struct {
	models    []source.Model
	objects   []assets.Object
	buildings int64
}

// AddTo gives a world the town's models, textures and objects. Their geometry is not made until the world is cooked.
func (t *Town) AddTo(ctx context.Context, w *source.World) error {
	t.cellSize, t.objects = w.CellSize, map[image.Point][]assets.Object{}
	cells, textures := t.cellOf(t.Bounds.High).Add(image.Pt(1, 1)), len(w.Textures)
	t.materials = facade.AddTextures(w)
	side := max(int(blockMetres/t.cellSize), 1)
	for z := 0; z < cells.Y; z += side {
		for x := 0; x < cells.X; x += side {
			if err := t.addBlock(ctx, w, image.Rect(x, z, min(x+side, cells.X), min(z+side, cells.Y))); err != nil {
				return err
			}
		}
	}
	if len(t.objects) == 0 {
		w.Textures = w.Textures[:textures]
	} else {
		w.AddPlacer(t)
	}
	return nil
}

// addBlock plans some cells, and adds their models to the world.
func (t *Town) addBlock(ctx context.Context, w *source.World, block image.Rectangle) error {
	cellAt := func(i int) image.Point { return block.Min.Add(image.Pt(i%block.Dx(), i/block.Dx())) }
	planned := make([]plannedCell, block.Dx()*block.Dy())
	if err := parallel.Each(ctx, len(planned), func(i int) (err error) {
		planned[i], err = t.plan(cellAt(i))
		return err
	}); err != nil {
		return err
	}
	for i, cell := range planned {
		for k, o := range cell.objects {
			o.Model = uint32(len(w.Models) + k)
			t.objects[cellAt(i)] = append(t.objects[cellAt(i)], o)
		}
		w.Models, w.Buildings = append(w.Models, cell.models...), w.Buildings+cell.buildings
	}
	if len(w.Models) > assets.MaxModels {
		return fmt.Errorf("the map has more than %d buildings, which is all that a world's %d models hold; crop it with --bbox", w.Buildings, assets.MaxModels)
	}
	return nil
}

// Place implements source.Placer.
func (t *Town) Place(dst []assets.Object, x, z int) ([]assets.Object, error) {
	return append(dst, t.objects[image.Pt(x, z)]...), nil
}

// Depend implements source.Dependent.
func (t *Town) Depend(h *step.Hasher, cells image.Rectangle) {
	for z := cells.Min.Y; z < cells.Max.Y; z++ {
		for x := cells.Min.X; x < cells.Max.X; x++ {
			h.Add(t.objects[image.Pt(x, z)])
		}
	}
}

// cellOf gives the world's far edges to the last cells.
func (t *Town) cellOf(p field.Point) image.Point {
	along := func(v, size float64) int { return int(field.Clamp(v/t.cellSize, 0, math.Ceil(size/t.cellSize)-1)) }
	return image.Pt(along(p.X, t.Bounds.High.X), along(p.Z, t.Bounds.High.Z))
}

// plan shares out the buildings whose middles are in a cell among models.
func (t *Town) plan(cell image.Point) (p plannedCell, err error) {
	corner := field.Point{X: float64(cell.X) * t.cellSize, Z: float64(cell.Y) * t.cellSize}
	features, err := t.Map.Within(osm.Buildings, osm.Rect{Low: corner, High: corner.Step(field.Point{X: 1, Z: 1}, t.cellSize)})
	if err != nil || len(features) == 0 {
		return p, err
	}
	isOwn := func(f *osm.Feature) bool { return t.Bounds.Holds(f.Box.Middle()) && t.cellOf(f.Box.Middle()) == cell }
	var own []*site
	for i := range features {
		if f := &features[i]; isOwn(f) {
			if s, fault := newSite(f); s != nil {
				own = append(own, s)
			} else {
				t.Skipped.Add(fault)
			}
		}
	}
	if len(own) == 0 {
		return p, nil
	}
	// A part takes after the building that it is in, which may reach much further.
	reach := boundsOf(own)
	for i := range features {
		if slices.ContainsFunc(own, func(s *site) bool { return s.isPart && features[i].Box.Touches(s.Box) }) {
			reach = osm.Around(reach.Low, reach.High, features[i].Box.Low, features[i].Box.High)
		}
	}
	for _, s := range own {
		if !s.isPart && s.Piece == 0 {
			p.buildings++
		}
	}
	if features, err = t.Map.Within(osm.Buildings, reach); err != nil {
		return p, err
	}
	parts := sitesOf(slices.DeleteFunc(features, func(f osm.Feature) bool { return !isPart(f.Tags) }))
	own = slices.DeleteFunc(own, func(s *site) bool { return s.isReplacedBy(parts) })

	var h step.Hasher
	h.Add(t.Bounds, t.Latitude, t.cellSize, t.materials)
	t.Map.Depend(&h, osm.Buildings, reach.Grow(neighbourhood))
	t.Ground.Depend(&h, reach.Grow(slopeMetres))
	height, failure := t.Ground.Probe()
	for i, members := range split(own) {
		middle := boundsOf(members).Middle()
		g := group{Town: t, reach: reach, origin: position{math.Floor(middle.X), math.Floor(height(middle)), math.Floor(middle.Z)}}
		for _, s := range members {
			g.members = append(g.members, s.seed)
		}
		p.models = append(p.models, source.Model{
			Name:      fmt.Sprintf("buildings-%d-%d-%d", cell.X, cell.Y, i),
			Generated: &source.Generated{Key: step.KeyOf(h.Key(), g.origin, g.members), Materials: t.materials, Make: g.build},
		})
		p.objects = append(p.objects, assets.Object{
			ID: NeutralID(field.Seed(0).For("buildings").At(cell.X, cell.Y).At(i, 0)), Scale: 1,
			Position: [3]float32{float32(g.origin[0] - corner.X), float32(g.origin[1]), float32(g.origin[2] - corner.Z)},
		})
	}
	return p, cmp.Or(h.Err(), failure())
}

// NeutralID returns an id whose tint leaves colours as they are. Any other would show which buildings share a model.
func NeutralID(seed field.Seed) uint64 {
	for proxy.Tint(uint64(seed)) != 128 {
		seed = seed.At(0, 0)
	}
	return uint64(seed)
}

func boundsOf(sites []*site) osm.Rect {
	r := sites[0].Box
	for _, s := range sites {
		r = osm.Around(r.Low, r.High, s.Box.Low, s.Box.High)
	}
	return r
}

// split cuts some sites across their longer side, until each group is few enough corners for a model.
func split(sites []*site) [][]*site {
	corners := 0
	for _, s := range sites {
		corners += s.cost()
	}
	if len(sites) == 0 {
		return nil
	} else if len(sites) == 1 || corners <= modelCorners {
		return [][]*site{sites}
	}
	bounds, axis := boundsOf(sites), field.Point{X: 1}
	if size := bounds.Low.To(bounds.High); size.Z > size.X {
		axis = axis.Right()
	}
	slices.SortStableFunc(sites, func(a, b *site) int { return cmp.Compare(a.centre.Dot(axis), b.centre.Dot(axis)) })
	groups := (corners + modelCorners - 1) / modelCorners
	n := 1
	for left := corners*(groups/2)/groups - sites[0].cost(); n < len(sites)-1 && left > sites[n].cost()/2; n++ {
		left -= sites[n].cost()
	}
	return append(split(sites[:n]), split(sites[n:])...)
}

// A group is the buildings of one model.
type group struct {
	*Town
	reach   osm.Rect // holds them, and those of which they are parts
	origin  position
	members []field.Seed
}

func (g group) build() ([]source.Level, []source.Mass, error) {
	features, err := g.Map.Within(osm.Buildings, g.reach.Grow(neighbourhood))
	if err != nil {
		return nil, nil, err
	}
	height, failure := g.Ground.Probe()
	m, around := &mesh{origin: g.origin}, surroundings{sitesOf(features), height, g.Latitude}
	for _, seed := range g.members {
		s := around.sites[slices.IndexFunc(around.sites, func(s *site) bool { return s.seed == seed })]
		b := building{design: around.design(s), mesh: m, ground: height}
		b.build()
	}
	return m.levels(g.materials), m.masses, failure()
}
