package input_test

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// A seaside is a world from 4 to 20 thousandths of a degree, as town counts them. Its heightmap falls to 0 at 14 thousandths south.
type seaside struct{ *world }

func openSeaside(t *testing.T, ways map[string][]float64) seaside {
	t.Helper()
	heights := georeferenced(4326, -70.002, -32.99, 0.0004, func(_, y float64) float32 { return float32(max(10*(14+1000*(y+33)), 0)) })
	return seaside{open(t, file(t, "h.tif", heights), input.Flags{
		OSM: file(t, "m.osm", town(ways)), BBox: input.Numbers{-69.996, -33.02, -69.98, -33.004}, TexelSize: new(2.0),
	})}
}

func square(west, north, east, south float64) []float64 {
	return []float64{west, north, west, south, east, south, east, north, west, north}
}

func (s seaside) locate(east, south float64) (x, z float64) {
	return s.Location.Locate(-70+east/1000, -33-south/1000)
}

func (s seaside) height(east, south float64) float64 { return s.heightAt(s.locate(east, south)) }

func (s seaside) wantSea(what string, east, south float64, want bool) {
	s.t.Helper()
	if h := s.height(east, south); h < 0 != want || !want && h < 1 {
		s.t.Errorf("%s is at %.2f m", what, h)
	}
}

// isBlue is the renderer's test for water, roughly.
func (s seaside) isBlue(east, south float64) bool {
	c := s.colour(s.locate(east, south))
	return float64(c[2]) > 1.2*float64(c[0])
}

func TestSeaFollowsCoastline(t *testing.T) {
	s := openSeaside(t, map[string][]float64{
		"natural=coastline name=west":   {0, 12, 10, 12, 10, 10},
		"natural=coastline name=east":   {10, 10, 12, 10, 12, 12, 15, 12, 15.25, 16, 15.5, 12, 25, 12},
		"natural=coastline name=island": square(6, 17, 7, 18),
		"man_made=pier":                 {11, 10, 11, 11},
	})
	if s.Water == nil || *s.Water != 0 || !s.Map.PaintedWater {
		t.Fatalf("the water is at %v, and painted: %v", s.Water, s.Map.PaintedWater)
	}
	s.wantSea("the harbour, where the heightmap has 35 m", 10.5, 10.5, true)
	s.wantSea("the water 10 m from its quay", 10.11, 11, true)
	s.wantSea("the quay", 9.89, 11, false)
	s.wantSea("the island, which the heightmap lacks", 6.5, 17.5, false)
	s.wantSea("the open sea", 19, 19.5, true)
	for _, east := range []float64{15, 15.25, 15.5} {
		s.wantSea("the sea off a sharp cape", east, 16.2, true)
	}
	near(t, "the quay", s.height(9.89, 11), 2.5, 1.5)
	near(t, "the hill behind", s.height(8, 6), 80, 0.6)
	s.HeightBase = 0.5 // at which colour paints
	if !s.isBlue(10.04, 11) || s.isBlue(9.96, 11) || s.isBlue(11, 10.5) {
		t.Error("the paint does not follow the quay and the pier to within 4 m")
	}
}

func TestCutCoastlineLeavesTheRestToTheHeights(t *testing.T) {
	s := openSeaside(t, map[string][]float64{"natural=coastline": {0, 13, 9, 13}})
	s.wantSaid("loose ends of the coastline (1)")
	s.wantSea("the mapped sea", 6, 13.3, true)
	s.wantSea("the land beyond the end", 17, 13.3, false)
	s.wantSea("the sea beyond the end", 17, 16, true)
	s.wantSea("the hill", 17, 6, false)
}

func TestCoastThatLeavesAtAShallowAngleFloodsNoLowland(t *testing.T) {
	s := openSeaside(t, map[string][]float64{"natural=coastline": {24, 22, 22, 10, 19, 8, 19, 5, 21, 1}})
	s.wantSea("the bay", 19.6, 6.5, true)
	for _, east := range []float64{6, 12, 19} {
		s.wantSea("the land that the heightmap has at 0", east, 19, false)
	}
}

func TestLakesLieLevel(t *testing.T) {
	s := openSeaside(t, map[string][]float64{
		"natural=water name=upper": square(6, 5, 8, 6), "landuse=reservoir": square(12, 9, 14, 10), "natural=water name=long": square(17, 5, 17.5, 13),
	})
	if s.Water != nil || !s.Map.PaintedWater {
		t.Fatalf("without a coast the water is at %v, and painted: %v", s.Water, s.Map.PaintedWater)
	}
	s.wantSaid("waters that lie on a slope (1)")
	near(t, "the upper lake", s.height(7, 5.5), 85, 1)
	near(t, "the lower lake", s.height(13, 9.5), 45, 1)
	for _, corner := range [][2]float64{{6, 5}, {8, 5}, {6, 6}, {8, 6}} {
		near(t, "a corner of the lake", s.height(corner[0], corner[1]), s.height(7, 5.5), 0)
	}
	near(t, "the ground between them", s.height(10, 7), 70, 0.6)
	if !s.isBlue(10, 18) {
		t.Error("the heightmap's sea is not blue")
	}
	s.HeightBase = s.height(7, 5.5) // at which colour paints
	if !s.isBlue(7, 5.5) || s.isBlue(8.05, 5.5) {
		t.Error("the paint does not follow the upper lake")
	}
	s.HeightBase = s.height(13, 9.5)
	if !s.isBlue(13, 9.5) {
		t.Error("the lower lake is not painted")
	}
	s.HeightBase += 2
	if s.isBlue(13, 9.5) {
		t.Error("a bank that stands in the lake is painted as water")
	}
}

func TestWithoutACoastlineTheGroundAtZeroIsLandIfItIsBuiltOn(t *testing.T) {
	ways := map[string][]float64{"building=yes": square(8, 8, 8.2, 8.2), "highway=primary": {5, 9, 19, 9}}
	if !openSeaside(t, ways).isBlue(10, 18) {
		t.Error("the sea beside a town is not blue")
	}
	ways["building=farm"] = square(15, 17, 15.2, 17.2)
	if openSeaside(t, ways).isBlue(10, 18) {
		t.Error("the polder is blue")
	}
}

func TestACoastFarBelowALevelWorldCooks(t *testing.T) {
	s := open(t, file(t, "h.tif", georeferenced(4326, -70.002, -32.99, 0.0004, func(_, _ float64) float32 { return 1120 })), input.Flags{
		OSM: file(t, "m.osm", town(map[string][]float64{"natural=coastline": {0, 7, 20, 7}, "highway=path": {4, 4, 5, 5}})), BBox: input.Numbers{-69.996, -33.005, -69.995, -33.004},
	})
	if s.Water == nil || s.HeightBase/s.HeightStep > 1<<24 {
		t.Errorf("the water is at %v, and the ground at %g m in steps of %g m", s.Water, s.HeightBase, s.HeightStep)
	}
}

var countryside = map[string][]float64{
	"landuse=forest": square(5, 5, 10, 10), "natural=water": square(6, 6, 7, 7), "building=yes": square(8, 8, 8.5, 8.5),
	"highway=primary": {4.5, 9, 11, 9}, "natural=sand": square(8, 5.5, 9, 6.5), "landuse=meadow": square(15, 5, 18, 8),
}

func TestWoodsKeepClear(t *testing.T) {
	s, trees := openSeaside(t, countryside), 0
	for cell := range 3 * 6 {
		objects, err := s.Placer.Place(nil, cell%6, cell/6)
		check(t, err)
		for _, o := range objects {
			if s.Models[o.Model].Generated != nil {
				continue
			}
			trees++
			x, z := float64(cell%6)*s.CellSize+float64(o.Position[0]), float64(cell/6)*s.CellSize+float64(o.Position[2])
			longitude, latitude := s.Location.Degrees(x, z)
			east, south := 1000*(longitude+70), -1000*(latitude+33)
			in := func(tags string, margin float64) bool {
				r := countryside[tags]
				return east > r[0]-margin && south > r[1]-margin && east < r[4]+margin && south < r[5]+margin
			}
			if !in("landuse=forest", 0.03) || in("natural=water", 0.005) || in("building=yes", 0.005) || in("natural=sand", -0.03) || math.Abs(south-9) < 0.034 {
				t.Fatalf("a tree stands at %.3f, %.3f", east, south)
			}
		}
	}
	near(t, "the trees on 23 hectares", float64(trees), 2500, 300)
	s.HeightBase = 85 // at which colour paints
	if sand, meadow := s.colour(s.locate(8.5, 6)), s.colour(s.locate(16, 6)); sand[0] < 160 || meadow[1] <= meadow[0] {
		t.Errorf("the sand is %v and the meadow %v", sand, meadow)
	}
}

func TestLandKeysFollowEdits(t *testing.T) {
	before := openSeaside(t, countryside)
	for tags, way := range map[string][]float64{
		"natural=water": square(6, 6, 7.2, 7), "building=yes": square(8, 8, 8.8, 8.5), "natural=sand": square(8, 5.5, 9.5, 6.5),
		"the=last natural=tree_row": {11, 6, 12, 6}, // so that no other way gets a new id
	} {
		ways := maps.Clone(countryside)
		ways[tags] = way
		after, kept := openSeaside(t, ways), 0
		for i := range 4 * 3 {
			cell := image.Rect(i%4, i/4, i%4+1, i/4+1)
			texels := image.Rectangle{cell.Min.Mul(128), cell.Max.Mul(128)}
			key := func(part any, r image.Rectangle) step.Key {
				var h step.Hasher
				source.Depend(&h, part, r)
				return h.Key()
			}
			if key(before.Painter, texels) == key(after.Painter, texels) {
				kept++
				if !slices.Equal(before.paint(texels), after.paint(texels)) {
					t.Errorf("%s: the paint of %v changed, and its key did not", tags, texels)
				}
			}
			was, _ := before.Placer.Place(nil, i%4, i/4)
			is, _ := after.Placer.Place(nil, i%4, i/4)
			if key(before.Placer, cell) == key(after.Placer, cell) && !slices.Equal(was, is) {
				t.Errorf("%s: the objects of %v changed, and their key did not", tags, cell)
			}
		}
		if kept < 6 {
			t.Errorf("%s: only %d of 12 pages kept their keys", tags, kept)
		}
	}
}

// mapProject returns a manifest that has a level village, the model "sign" and some more tables.
func mapProject(t *testing.T, ways map[string][]float64, tables string) string {
	t.Helper()
	heights := georeferenced(4326, -70.002, -32.99, 0.0004, func(_, _ float64) float32 { return 50 })
	const manifest = "[terrain]\nheightmap = 'h.tif'\nbbox = [-69.996, -33.008, -69.992, -33.004]\n[osm]\nfile = 'm.osm'\n[[model]]\nname = 'sign'\nfile = 'sign.glb'\n"
	return project(t, manifest+tables, "h.tif", string(heights), "m.osm", town(ways))
}

func TestScatterAvoidsTheMapsBuildingsAndWater(t *testing.T) {
	ways := map[string][]float64{"building=yes": square(5, 5, 6, 6), "natural=water": square(6.5, 5, 7.5, 6), "waterway=canal width=30": {4, 7, 8, 7}}
	w, signs := open(t, mapProject(t, ways, "[[scatter]]\nmodel = 'sign'\ndensity = 50"), input.Flags{}), 0
	for _, o := range w.objects() {
		if o.Model != 0 {
			continue
		}
		signs++
		longitude, latitude := w.Location.Degrees(float64(o.Position[0]), float64(o.Position[2]))
		east, south := 1000*(longitude+70), -1000*(latitude+33)
		if math.Abs(south-5.5) < 0.49 && (math.Abs(east-5.5) < 0.49 || math.Abs(east-7) < 0.49) || math.Abs(south-7) < 0.12 && math.Abs(east-6) < 2 {
			t.Fatalf("a sign stands at %.2f, %.2f", east, south)
		}
	}
	near(t, "the count", float64(signs), 680, 50)
}

func TestEditsChangeTheMapsObjects(t *testing.T) {
	ways := map[string][]float64{"building=yes": square(5, 5, 5.2, 5.2), "natural=wood": square(6.5, 5, 7, 5.5)}
	w := open(t, mapProject(t, ways, ""), input.Flags{})
	before := w.objects()
	var house, tree assets.Object
	for _, o := range before {
		if strings.HasPrefix(w.Models[o.Model].Name, "buildings") {
			house = o
		} else if o.ID > tree.ID {
			tree = o
		}
	}
	edit := func(o assets.Object, change string) string {
		return fmt.Sprintf("[[edit]]\nobject = '%016x'\nwas = [%f, %f]\n%s\n", o.ID, o.Position[0], o.Position[2], change)
	}
	after := open(t, mapProject(t, ways, edit(tree, "remove = true")+edit(house, "at = [300.0, 400.0]")), input.Flags{}).objects()
	if _, stands := after[tree.ID]; stands || len(after) != len(before)-1 {
		t.Errorf("%d of %d objects are left, and the removed tree stands: %v", len(after), len(before), stands)
	}
	if moved := after[house.ID]; moved.Model != house.Model || moved.Position != [3]float32{300, 50, 400} {
		t.Errorf("the house %+v has become %+v", house, moved)
	}
}
