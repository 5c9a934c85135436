package place

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"regexp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/earthworks"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/model"
	"github.com/farfield/farfield/internal/cook/input/paint"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// A Placer is a source.Placer. Set its exported fields, then add to it; after that it is safe for concurrent use.
type Placer struct {
	Name     string       // of the manifest, for messages
	Ground   ground.Field // in metres, as it is without Works
	Spacing  [2]float64
	Canvas   paint.Canvas
	CellSize float64
	Water    *float64
	Works    earthworks.Works
	// Obstacles, if not nil, are what the rules avoid besides roads, pads and the sea.
	Obstacles Obstacles
	// Mapped, if not nil, places the objects of map data. They are placed through this Placer so that edits can change them.
	Mapped source.Placer

	listed  map[image.Point][]object   // by cell
	named   map[field.Seed]image.Point // the cells of those that have an id
	omitted map[image.Point][]uint64   // the ids that edits have taken out of each cell
	edited  map[uint64]image.Point     // the cells in which they have listed them again
	rules   []rule
	taken   map[field.Seed]int // how often each description has come up
}

// Obstacles are places where nothing is scattered.
type Obstacles interface {
	// Within returns a function that reports whether a disc is clear. Its centre must lie between two corners, and its radius be at most reach metres.
	Within(low, high field.Point, reach float64) (isClear func(at field.Point, radius float64) bool, err error)
	// Depend adds to h all that Within reads.
	Depend(h *step.Hasher, low, high field.Point, reach float64)
}

type object struct {
	id    field.Seed
	model model.Entry
	at    field.Point
	y     *float64
	assets.Transform
	editedID uint64 // in place of id, for a scattered object that an edit has listed
}

func (o *object) cookedID() uint64 { return cmp.Or(o.editedID, uint64(o.id.At(0, 0))) }

// identify returns the id of a description, and how many had the same one before. Twins are told apart by that.
func (p *Placer) identify(description string) (id field.Seed, twins int) {
	if p.taken == nil {
		p.taken = map[field.Seed]int{}
	}
	hash := field.Seed(xxh3.HashString(description))
	p.taken[hash]++
	return hash.At(p.taken[hash]-1, 0), p.taken[hash] - 1
}

// Check returns an error if a point is not in the world.
func (p *Placer) Check(at manifest.Point) error {
	const slack = 1e-6 // for a corner that is written as its rounded metres
	if size := p.Canvas.Size; min(at[0], at[1]) < 0 || at[0] > size[0]*(1+slack) || at[1] > size[1]*(1+slack) {
		return fmt.Errorf("%.10g, %.10g is outside the world; x runs from 0 to %.10g m east and z from 0 to %.10g m south of its north-west corner",
			at[0], at[1], size[0], size[1])
	}
	return nil
}

// exportedID matches the ids that the explorer's export command writes.
var exportedID = regexp.MustCompile(`^[0-9a-f]{16}$`)

// Add lists one object.
func (p *Placer) Add(o manifest.Placement, m model.Entry) error {
	if err := p.Check(o.At); err != nil {
		return err
	}
	if o.Y != nil && math.Abs(*o.Y) > assets.MaxHeight {
		return fmt.Errorf("a height of %g m is beyond the limit of %g m; correct it", *o.Y, float64(assets.MaxHeight))
	}
	description := fmt.Sprintf("named %s", o.ID)
	if o.ID == "" {
		y := math.NaN()
		if o.Y != nil {
			y = *o.Y
		}
		// The rest of the transform is left out, so that an object keeps its id when it is tilted, stretched or lifted.
		description = fmt.Sprintf("placed %q %.3f %.3f %.3f %.3f %.6g", o.Model, o.At[0], y, o.At[1], o.Yaw, o.Factor)
	}
	id, twins := p.identify(description)
	if p.listed == nil {
		p.listed, p.named = map[image.Point][]object{}, map[field.Seed]image.Point{}
	}
	if twins > 0 && o.ID != "" {
		if !exportedID.MatchString(o.ID) {
			return fmt.Errorf("the id %.60q is taken; give each object its own", o.ID)
		}
		// Each export holds the earlier ones too, so appending it to the manifest again repeats them. The last one counts.
		id = field.Seed(xxh3.HashString(description)).At(0, 0)
		cell := p.named[id]
		p.listed[cell] = slices.DeleteFunc(p.listed[cell], func(earlier object) bool { return earlier.id == id })
	}
	at := field.Point{X: o.At[0], Z: o.At[1]}
	if o.ID != "" {
		p.named[id] = p.cellOf(at)
	}
	p.listed[p.cellOf(at)] = append(p.listed[p.cellOf(at)], object{id, m, at, o.Y, o.Transform, 0})
	return nil
}

// Named returns the objects that have an id or an edit in the manifest, as assets.Info lists them.
func (p *Placer) Named() (named []assets.NamedObject) {
	for id, cell := range p.named {
		named = append(named, assets.NamedObject{ID: uint64(id.At(0, 0)), CellX: cell.X, CellZ: cell.Y})
	}
	for id, cell := range p.edited {
		named = append(named, assets.NamedObject{ID: id, CellX: cell.X, CellZ: cell.Y})
	}
	slices.SortFunc(named, func(a, b assets.NamedObject) int { return cmp.Compare(a.ID, b.ID) })
	return named
}

// cellOf gives the world's far edges to the last cells.
func (p *Placer) cellOf(at field.Point) image.Point {
	along := func(v float64, axis int) int {
		return int(min(v/p.CellSize, math.Ceil(p.Canvas.Size[axis]/p.CellSize)-1))
	}
	return image.Pt(along(at.X, 0), along(at.Z, 1))
}

// A cell is one that is being filled.
type cell struct {
	*Placer
	index   image.Point
	corner  field.Point
	probe   ground.Probe
	objects []assets.Object
}

// Place implements source.Placer.
func (p *Placer) Place(dst []assets.Object, x, z int) ([]assets.Object, error) {
	c := p.cellAt(image.Pt(x, z))
	c.objects = dst
	for _, o := range p.listed[c.index] {
		c.objects = append(c.objects, c.stand(o))
	}
	listed := len(c.objects)
	if err := c.generate(); err != nil {
		return nil, err
	}
	if omitted := p.omitted[c.index]; omitted != nil {
		kept := slices.DeleteFunc(c.objects[listed:], func(o assets.Object) bool { return slices.Contains(omitted, o.ID) })
		c.objects = c.objects[:listed+len(kept)]
	}
	if n, limit := len(c.objects)-len(dst), assets.CellCapacity(c.objects[len(dst):]); n > limit {
		return nil, fmt.Errorf("%s: the cell at %g, %g would hold %d objects, and the limit is %d; lower a density or the cell_size",
			p.Name, c.corner.X, c.corner.Z, n, limit)
	}
	return c.objects, c.probe.Err
}

// generate adds the objects that are not listed: those of the rules, and then those of the map.
func (c *cell) generate() (err error) {
	for i := range c.rules {
		if err := c.scatter(&c.rules[i]); err != nil {
			return err
		}
	}
	if c.Mapped != nil {
		c.objects, err = c.Mapped.Place(c.objects, c.index.X, c.index.Y)
	}
	return err
}

// height is the natural ground.
func (c *cell) height(at field.Point) float64 {
	return c.probe.At(at.X/c.Spacing[0], at.Z/c.Spacing[1])
}

// surface is the ground as it will be cooked, with its roads and pads, and never under water.
func (c *cell) surface(x, z float64) float64 {
	return c.Works.Height(field.Point{X: x, Z: z}, c.probe.Sample)
}

// stand sets an object on the ground.
func (c *cell) stand(o object) assets.Object {
	var y float64
	if o.y != nil {
		y = *o.y
	} else {
		y = c.surface(o.at.X, o.at.Z)
	}
	placed := assets.Object{
		ID: o.cookedID(), Model: uint32(o.model.Index),
		Position: [3]float32{float32(o.at.X - c.corner.X), float32(y + o.Lift), float32(o.at.Z - c.corner.Z)},
	}
	placed.SetTransform(o.Transform)
	if placed.Align > 0 {
		footprint := max(o.model.Reach[0]*o.Scale[0], o.model.Reach[2]*o.Scale[2])
		placed.Slope = assets.GroundSlope([2]float64{o.at.X, o.at.Z}, footprint, c.Canvas.Size, c.Works.FineSpacing(), c.surface)
	}
	return placed
}

// Drape returns a line on the ground, with at most 10 m between its points.
func (p *Placer) Drape(points []field.Point) ([][3]float64, error) {
	c := cell{Placer: p, probe: ground.Probe{Field: p.Ground}}
	var line [][3]float64
	for _, at := range earthworks.Subdivide(points, 5) { // which leaves room for the climb
		line = append(line, [3]float64{at.X, c.surface(at.X, at.Z), at.Z})
	}
	return line, c.probe.Err
}
