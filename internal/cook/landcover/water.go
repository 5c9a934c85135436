package landcover

import (
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

var (
	shallowSea, deepSea = colour.Hex(0x347480), colour.Hex(0x14385c)
	// waterColours are those at the shore and in the deep.
	waterColours = [...][2]uint32{lake: {0x3a6468, 0x1c3e50}, river: {0x40666c, 0x284c58}, pool: {0x48a0b4, 0x3890b0}}
)

// Water paints the sea, lakes, rivers and piers from their outlines, which are sharper than the heights. The renderer then takes all
// blue ground for water, so it also turns other blue grey. It implements source.Painter.
type Water struct {
	Map     *osm.Map
	Texel   [2]float64 // metres
	Spacing float64    // metres between height samples
	Level   *float64   // as in source.World
	Heights *Heights   // before any roads
}

// reach is how far from a shore its outline decides the paint, in metres.
func (w Water) reach() float64 { return max(18, 3*w.Spacing, 2*w.Texel[0], 2*w.Texel[1]) }

// Depend implements source.Dependent.
func (w Water) Depend(h *step.Hasher, r image.Rectangle) {
	near := lattice{r, w.Texel, 0.5}.box().Grow(w.reach() + widestLine)
	w.Map.Depend(h, osm.Land, near)
	w.Map.Depend(h, osm.Coastline, near)
	h.Add(w.Texel, w.Spacing, w.Level, w.Heights.Sea) // the ground under a lake stands for its level
}

// A wetness says how far a point is inside the nearest inland water and the nearest pier, in metres.
type wetness struct {
	water, pier float64
	kind        waterKind
	id          lakeID // of that water
}

func wetnessOn(g lattice, features []osm.Feature, reach float64) []wetness {
	all := slices.Repeat([]wetness{{water: -reach, pier: -reach}}, g.count())
	for _, f := range features {
		if kind, width := waterOf(&f); kind != dry {
			g.depthIn(&f, width, reach, func(i int, depth float64) {
				if kind == pier {
					all[i].pier = max(all[i].pier, depth)
				} else if depth > all[i].water {
					all[i].water, all[i].kind, all[i].id = depth, kind, lakeID{f.ID, f.Piece}
				}
			})
		}
	}
	return all
}

// harboursOn returns how much each point belongs to a harbour, from 0 to 1. There the water is deep right up to the quay.
func harboursOn(g lattice, features []osm.Feature) []float64 {
	shares := make([]float64, g.count())
	for _, f := range features {
		if isHarbour(&f) {
			g.depthIn(&f, 0, quayWidth, func(i int, depth float64) { shares[i] = max(shares[i], field.Smooth(-quayWidth, -quayWidth/2, depth)) })
		}
	}
	return shares
}

// Paint implements source.Painter.
func (w Water) Paint(dst [][3]uint8, r image.Rectangle, ground source.Surface) error {
	g, texel := lattice{r, w.Texel, 0.5}, max(w.Texel[0], w.Texel[1])
	features, err := w.Map.Within(osm.Land, g.box().Grow(w.reach()+widestLine))
	var coast []bearing
	if w.Heights.Sea && err == nil {
		coast, err = bearings(w.Map, g, w.reach())
	}
	wet, dredged := wetnessOn(g, features, w.reach()), harboursOn(g, features)
	share := func(depth float64) float64 { return field.Clamp(0.5+depth/texel, 0, 1) }
	g.each(g, func(i int, p field.Point) {
		c, normal := toRGB(dst[i]), &ground.Normal[i]
		if w.Level != nil || math.Abs(float64(ground.Height[i])) > 0.3 { // without a coastline, blue ground at 0 is the heightmap's sea
			c.B = min(c.B, 1.12*c.R)
		}
		lay := func(paint colour.RGB, amount float64, m assets.Material) {
			c = c.Mix(paint, amount)
			if amount > 0.5 {
				ground.Material[i] = m
			}
		}
		var cover float64
		if w.Level != nil {
			depth := *w.Level + 0.02 - float64(ground.Height[i]) // maps give the sea the very height of its level
			cover = field.Clamp(0.5+depth/(texel*math.Sqrt(max(float64(1/(normal[1]*normal[1])-1), 0))+0.02), 0, 1)
			if coast != nil && (coast[i].side == onLand || coast[i].side == atSea) {
				offshore := coast[i].distance
				if coast[i].side == onLand {
					offshore = -offshore
				}
				if m := ground.Material[i]; m == assets.MaterialGrass || m == assets.MaterialForest { // nothing grows in the spray
					lay(rock.at(noiseAt(p)), field.Smooth(-11, -7, offshore+2*noiseAt(p)), rock.material)
				}
				cover = share(offshore) * field.Smooth(-1.8, -1.1, depth) // a road's embankment may stand in the sea
			}
			lay(shallowSea.Mix(deepSea, max(field.Smooth(-2, 0.8*seaDepth, depth), 0.85*dredged[i])), cover, assets.MaterialSand)
		}
		inland := share(wet[i].water) * (1 - cover)
		if level, ok := w.Heights.levels[wet[i].id]; ok && inland > 0 { // where a road's bank reaches into a lake, the shore gives way
			inland *= field.Smooth(0.6, 0.3, math.Abs(float64(ground.Height[i])-level))
		}
		if inland > 0 {
			colours := waterColours[wet[i].kind]
			lay(colour.Hex(colours[0]).Mix(colour.Hex(colours[1]), field.Smooth(0, w.reach(), wet[i].water)), inland, assets.MaterialSand)
			cover += inland
		}
		if deck := share(wet[i].pier); deck > 0 {
			lay(paving.at(1), deck, paving.material)
		}
		dry := float32(1 - cover)
		dst[i], *normal = c.Bytes(), [3]float32{normal[0] * dry, 1 + (normal[1]-1)*dry, normal[2] * dry}
	})
	return err
}
