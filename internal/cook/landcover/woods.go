package landcover

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/buildings"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/kit"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

const (
	treePitch = 8.5 // metres between the spots for plants
	// mostPlants in a cell leaves room for other objects.
	mostPlants = assets.MaxExtendedObjects / 2
	// plantReach is more than any plant keeps from a road, a wall or a shore, in metres.
	plantReach = 8
)

// Woods plants a map's woods, parks and gardens, and its single trees. Set its exported fields, and call AddTo.
type Woods struct {
	Map      *osm.Map
	Ground   buildings.Ground
	Clear    func(at field.Point, radius float64) bool // of roads and pads, on which Ground depends too
	Latitude float64                                   // degrees; it decides the species

	planting
}

// A planting is the plain values that decide where plants stand.
type planting struct {
	conifers, broadleaves, bushes []kit.Species

	cellSize float64
	floor    float64 // metres; nothing grows below it
	height   float64 // of trees, against the sample's
}

// AddTo gives a world the plants, with their models and textures, unless the map has no place for any.
func (w *Woods) AddTo(world *source.World) error {
	planted := w.Map.Count(osm.Trees)+w.Map.Count(osm.Buildings) > 0
	if !planted {
		if err := w.Map.Each(osm.Land, func(f *osm.Feature) error {
			c := classOf(f)
			planted = planted || c != nil && c.trees+c.bushes > 0 || f.Tags.Is("natural", "tree_row")
			return nil
		}); err != nil || !planted {
			return err
		}
	}
	w.planting = planting{cellSize: world.CellSize, floor: math.Inf(-1), height: 1}
	if world.Water != nil {
		w.floor = *world.Water + 1
	}
	conifer, broadleaf := "spruce", "beech"
	if math.Abs(w.Latitude) < 45 {
		conifer, broadleaf, w.height = "stone-pine", "chestnut", 0.85
	}
	k := kit.Plants(world, conifer, "pine", broadleaf, "oak", "hazel")
	w.conifers, w.broadleaves, w.bushes = k.Conifers, k.Broadleaves, k.Bushes
	world.AddPlacer(w)
	return nil
}

func (w *Woods) boxOf(cells image.Rectangle) osm.Rect {
	at := func(p image.Point) field.Point {
		return field.Point{X: float64(p.X) * w.cellSize, Z: float64(p.Y) * w.cellSize}
	}
	return osm.Rect{Low: at(cells.Min), High: at(cells.Max)}
}

// pitch is that of the spots for plants. Very large cells have fewer, as they could not hold them.
func (w *Woods) pitch() float64 { return max(treePitch, w.cellSize/math.Sqrt(mostPlants/2)) }

// reads returns all of the map that is read for some cells.
func (w *Woods) reads(box osm.Rect) (land osm.Rect, nodes lattice) {
	return box.Grow(w.pitch() + plantReach + widestLine), densityNodes(box, w.pitch()/2)
}

// Depend implements source.Dependent.
func (w *Woods) Depend(h *step.Hasher, cells image.Rectangle) {
	box := w.boxOf(cells)
	land, nodes := w.reads(box)
	h.Add(w.planting, w.Map.Bounds)
	w.Map.Depend(h, osm.Land, land)
	w.Map.Depend(h, osm.Trees, box)
	w.Map.Depend(h, osm.Buildings, nodes.box())
	w.Ground.Depend(h, box.Grow(plantReach))
}

// A plot is a cell that is being planted.
type plot struct {
	*Woods
	box       osm.Rect
	points    lattice
	wet       []wetness
	buildings []osm.Feature
	ground    func(field.Point) float64
	plants    []assets.Object
}

// Place implements source.Placer.
func (w *Woods) Place(dst []assets.Object, x, z int) ([]assets.Object, error) {
	box := w.boxOf(image.Rect(x, z, x+1, z+1))
	land, nodes := w.reads(box)
	features, errLand := w.Map.Within(osm.Land, land)
	trees, errTrees := w.Map.Within(osm.Trees, box)
	houses, errHouses := w.Map.Within(osm.Buildings, nodes.box())
	if err := cmp.Or(errLand, errTrees, errHouses); err != nil || len(features)+len(trees)+len(houses) == 0 {
		return dst, err
	}
	ground, failure := w.Ground.Probe()
	p := plot{Woods: w, box: box, points: latticeOver(box, w.pitch()/4), buildings: houses, ground: ground}
	p.wet = wetnessOn(p.points, features, plantReach)
	for _, f := range trees {
		p.plantMapped(&f, f.Box.Low, 0)
	}
	for _, f := range features {
		if f.Tags.Is("natural", "tree_row") {
			p.plantRow(&f)
		}
	}
	p.sow(parcelsOn(p.points, features), densityOf(nodes, houses))
	return append(dst, p.plants...), failure()
}

func (p *plot) owns(at field.Point) bool {
	return p.box.Holds(at) && at.X < p.box.High.X && at.Z < p.box.High.Z && p.Map.Bounds.Holds(at)
}

// plantMapped plants a tree that the map has, which may stand nearer to things than one that is made up.
func (p *plot) plantMapped(f *osm.Feature, at field.Point, number int) {
	if id := field.Seed(f.ID.Type).For("tree").At(int(f.ID.Number), f.Piece).At(number, 0); p.owns(at) {
		p.plant(id, at, p.familyOf(f.Tags, id.Unit(0)-0.5), 0.6, 0.1)
	}
}

func (p *plot) plantRow(f *osm.Feature) {
	along, number := 0.0, 0
	for k := 1; k < len(f.Line); k++ {
		way := f.Line[k-1].To(f.Line[k])
		for ; along < way.Length(); along, number = along+treePitch, number+1 {
			p.plantMapped(f, f.Line[k-1].Step(way.Unit(), along), number)
		}
		along -= way.Length()
	}
}

// sow tries one spot in each square of a grid that covers the world.
func (p *plot) sow(parcels []*parcel, built density) {
	squares, seed := latticeOver(p.box, p.pitch()), field.Seed(0).For("woods")
	for z := squares.Min.Y; z < squares.Max.Y; z++ {
		for x := squares.Min.X; x < squares.Max.X; x++ {
			id := seed.At(x, z)
			at := squares.point(x, z).Step(field.Point{X: 0.08 + 0.84*id.Unit(0), Z: 0.08 + 0.84*id.Unit(1)}, p.pitch())
			if !p.owns(at) {
				continue
			}
			in := parcels[p.points.nearest(at)]
			c, amount := built.classAt(at, in)
			switch chance := id.Unit(2); {
			case c == nil:
			case chance < amount*c.trees:
				var tags osm.Tags
				if in != nil {
					tags = in.Tags
				}
				p.plant(id, at, p.familyOf(tags, 0.3*noiseAt(field.Point{X: at.X / 4, Z: at.Z / 4})+id.Unit(3)-0.6), c.size, 0.6)
			case chance < amount*(c.trees+c.bushes):
				p.plant(id, at, p.bushes, 1.1, 0.8)
			}
		}
	}
}

// familyOf returns the trees that tags ask for. If they do not say, those are conifers if the bias is positive.
func (p *plot) familyOf(tags osm.Tags, bias float64) []kit.Species {
	switch {
	case tags.Is("leaf_type", "broadleaved") || tags.Is("wood", "deciduous") || tags.Is("landuse", "orchard"):
	case tags.Is("leaf_type", "needleleaved") || tags.Is("wood", "coniferous") || bias > 0:
		return p.conifers
	}
	return p.broadleaves
}

// plant adds one of a family, if there is room for a share of its crown's radius.
func (p *plot) plant(id field.Seed, at field.Point, family []kit.Species, size, share float64) {
	const steepest = 1.3 // rise over run
	dice := id.Rand()
	piece, scale := field.Pick(dice, field.Pick(dice, family...)...), p.height*size*dice.Range(0.8, 1.2)
	room, wet := min(0.3+share*piece.Radius*scale, plantReach), p.wet[p.points.nearest(at)]
	if len(p.plants) == mostPlants || wet.water > -2.5 || wet.pier > 0 || !p.Clear(at, room) ||
		slices.ContainsFunc(p.buildings, func(f osm.Feature) bool { return touches(&f, at, room) }) {
		return
	}
	y := p.ground(at)
	slope := math.Hypot(p.ground(field.Point{X: at.X + 1, Z: at.Z})-y, p.ground(field.Point{X: at.X, Z: at.Z + 1})-y)
	if y < p.floor || slope > steepest {
		return
	}
	p.plants = append(p.plants, assets.Object{
		ID: uint64(id), Model: uint32(piece.Model), Scale: float32(scale), Yaw: float32(dice.Range(0, 2*math.Pi)),
		Position: [3]float32{float32(at.X - p.box.Low.X), float32(y - (0.05+0.3*slope)*scale), float32(at.Z - p.box.Low.Z)},
	})
}

// touches reports whether a disc touches an area.
func touches(f *osm.Feature, at field.Point, radius float64) bool {
	if !f.Box.Grow(radius).Holds(at) {
		return false
	}
	for _, ring := range f.Rings {
		for k, a := range ring {
			if distance, _ := at.ToSegment(a, ring[(k+1)%len(ring)]); distance < radius {
				return true
			}
		}
	}
	return f.Contains(at)
}
