package buildings_test

import (
	"image"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/srgb"
)

func TestTagsGiveTheHeight(t *testing.T) {
	for tags, want := range map[string]float64{
		"height=12 m,roof:shape=flat":                           12,
		"height=40',roof:shape=gabled":                          12.192,
		"height=30,roof:shape=dome":                             30,
		"height=9,roof:shape=pyramidal,roof:height=4":           9,
		"building:levels=3;4,roof:shape=flat":                   12.35,
		"building:levels=2,roof:shape=hipped,roof:height=2.5":   8.85,
		"height=99999,building:levels=1,roof:shape=flat":        3.35,
		"height=tall,building:levels=2,roof:shape=flat,wall=up": 6.35,
	} {
		var all footprints
		all.add("building=house,"+tags, box(100, 100, 10, 8))
		if got := top(build(t, all, 0)[1], point{X: 105, Z: 104}); math.Abs(got-want) > 0.01 {
			t.Errorf("with %s its top is at %.2f m, want %.2f", tags, got, want)
		}
	}
}

func TestUntaggedHeightsFollowTheNeighbours(t *testing.T) {
	meanHeight := func(pitch float64, neighbours string) (mean float64) {
		var all footprints
		for i := range 81 {
			all.add([]string{"building=yes", neighbours}[i%2], box(100+pitch*float64(i%9), 100+pitch*float64(i/9), 14, 12))
		}
		coarse := build(t, all, 0)[1]
		for i := 30; i < 50; i += 2 {
			mean += top(coarse, all[i].Box.Middle()) / 10
		}
		return mean
	}
	country, town, amongTowers := meanHeight(80, "building=yes"), meanHeight(18, "building=yes"), meanHeight(18, "building=yes,building:levels=12")
	if !(country > 4 && country < 10 && town > country+3 && town < 18 && amongTowers > 28) {
		t.Errorf("the same footprint is %.1f m high in the country, %.1f m in a town and %.1f m among towers", country, town, amongTowers)
	}
}

// A ray from outside that meets the back of a face has come through a hole.
func TestBuildingsAreClosedOnAnySlope(t *testing.T) {
	dice := field.Seed(1).Rand()
	outlines := [][][]point{
		{box(100, 100, 12, 12)},
		{box(100, 100, 24, 9)},
		{ring(100, 100, 124, 101, 123, 109, 110, 108, 109, 124, 99, 122)},
		{box(100, 100, 24, 24), box(108, 108, 8, 8)},
	}
	for _, shape := range []string{"", "flat", "gabled", "hipped", "mansard", "skillion", "pyramidal", "dome"} {
		for i, rings := range outlines {
			var all footprints
			all.add("building=yes,roof:shape="+shape, rings...)
			ground := hillside([]float64{0, 0.2, 1.2}[dice.Below(3)])
			for level, triangles := range build(t, all, ground) {
				hits := 0
				for range 300 {
					above := func(p point, metres float64) mgl64.Vec3 { return mgl64.Vec3{p.X, ground.at(p) + metres, p.Z} }
					from := above(point{X: 112, Z: 112}.Step(field.Heading(dice.Range(0, 7)), 30), math.Exp(dice.Range(-3, 4.5)))
					to := above(point{X: dice.Range(100, 124), Z: dice.Range(100, 124)}, math.Exp(dice.Range(-3, 3)))
					d, behind := cast(triangles, from, to.Sub(from))
					if hit := from.Add(to.Sub(from).Mul(d)); behind && hit[1] > ground.at(point{X: hit[0]}) {
						t.Fatalf("level %d of outline %d with the roof %q on a slope of %g is open from %.2f to %.2f", level, i, shape, ground, from, hit)
					} else if d < 1 {
						hits++
					}
				}
				if p := (point{X: 111, Z: 104}); hits < 20 || top(triangles, p) < ground.at(p)+2.3 {
					t.Fatalf("level %d of outline %d with the roof %q on a slope of %g is buried", level, i, shape, ground)
				}
				if len(rings) > 1 && !math.IsInf(top(triangles, point{X: 112, Z: 112}), -1) {
					t.Fatalf("the roof %q covers a courtyard", shape)
				}
			}
		}
	}
}

func TestPartsReplaceOrAddToTheirBuilding(t *testing.T) {
	var all footprints
	all.add("building=yes,height=50", box(240, 100, 40, 20)) // whose parts lie in two cells
	all.add("building:part=yes,height=10", box(240, 100, 20, 20))
	all.add("building:part=yes,height=50", box(260, 100, 20, 20))
	all.add("building=church,height=12,roof:shape=flat", box(400, 100, 40, 20))
	all.add("building:part=yes,height=30,min_height=20", box(400, 100, 8, 8))
	const slope = 0.1
	coarse := build(t, all, slope)[1]
	for p, want := range map[point]float64{{X: 250, Z: 110}: 240*slope + 10, {X: 270, Z: 110}: 240*slope + 50, {X: 430, Z: 110}: 400*slope + 12, {X: 404, Z: 104}: 400*slope + 30} {
		if got := top(coarse, p); math.Abs(got-want) > 0.01 {
			t.Errorf("the top at %v is at %.2f m, want %.2f", p, got, want)
		}
	}
	if d, behind := cast(coarse, mgl64.Vec3{404, 400*slope + 15, 104}, mgl64.Vec3{0, 1, 0}); math.Abs(d-5) > 0.01 || behind {
		t.Errorf("the underside of the raised part is %.2f m up, want 5", d)
	}
	if w, _ := plan(t, all, slope); w.Buildings != 2 {
		t.Errorf("%d buildings are counted, want 2", w.Buildings)
	}
}

func TestTagsGiveTheColours(t *testing.T) {
	var all footprints
	all.add("building=yes,building:colour=#26c,roof:colour=Dark Green", box(100, 100, 10, 8))
	w, _ := plan(t, all, 0)
	_, masses, err := w.Models[0].Generated.Make()
	check(t, err)
	if b := masses[0].Box; b.Wall[2] < 3*b.Wall[0] || b.Roof[1] < 1.5*max(b.Roof[0], b.Roof[2]) {
		t.Errorf("blue walls are %v, and a green roof is %v", b.Wall, b.Roof)
	}
}

func TestWhatCannotBeBuiltIsCountedOnce(t *testing.T) {
	var all footprints
	all.add("building=yes", ring(250, 100, 270, 110, 270, 100, 250, 104))
	all.add("building=yes", ring(100, 100, 110, 100, 120, 100))
	all.add("building=yes,location=underground", box(300, 300, 10, 10))
	all.add("building=yes", box(worldMetres-10, worldMetres-10, 20, 20))
	w, skipped := plan(t, all, 0)
	if want := "buildings that cross themselves (1), buildings without any area (1), underground buildings (1)"; skipped.String() != want || w.Buildings != 1 {
		t.Errorf("%d are built, and these are skipped: %s", w.Buildings, skipped)
	}
}

func TestAnEditChangesOnlyTheModelsNearIt(t *testing.T) {
	var all footprints
	all.add("building=yes", box(240, 100, 10, 10))
	all.add("building=yes", box(270, 100, 10, 10))
	all.add("building=yes", box(900, 100, 10, 10))
	before, _ := plan(t, all, 0)
	all[0].Tags = append(all[0].Tags, all[0].Tags[0])
	all[0].Tags[1].Key, all[0].Tags[1].Value = "height", "40"
	after, _ := plan(t, all, 0)
	for i, want := range []bool{true, true, false} {
		if changed := before.Models[i].Generated.Key != after.Models[i].Generated.Key; changed != want {
			t.Errorf("the key of model %d has changed: %v, want %v", i, changed, want)
		}
	}
}

type bareGround struct{}

func (bareGround) Heights(dst []float32, _ image.Rectangle) error {
	clear(dst)
	return nil
}

func (bareGround) Paint([][3]uint8, image.Rectangle, source.Surface) error { return nil }

// A town of small houses must keep its roofs, and their colour, in proxies that have no room for each.
func TestEveryLevelOfProxiesCoversWhatTheTownDoes(t *testing.T) {
	var all footprints
	dice, built := field.Seed(2).Rand(), 0.0
	for i := range 3600 {
		width, depth := dice.Range(3, 12), dice.Range(3, 12)
		all.add("building=yes", box(200+15*float64(i%60), 200+15*float64(i/60), width, depth))
		built += width * depth
	}
	src, _ := plan(t, all, 0)
	src.Samples, src.Spacing, src.HeightStep, src.Texels = [2]int{9, 9}, [2]float64{1024, 1024}, 1, [2]int{8, 8}
	src.Ground, src.Painter = bareGround{}, bareGround{}
	for i := range src.Textures {
		src.Textures[i].Side = 64
	}
	path := filepath.Join(t.TempDir(), "town.ffw")
	check(t, cook.Cook(t.Context(), src, path, nil))
	w, err := assets.Open(path)
	check(t, err)
	defer w.Close()
	if w.Buildings != 3600 || w.ModelCount() > 3600/30 {
		t.Errorf("the world has %d buildings in %d models", w.Buildings, w.ModelCount())
	}

	var reds []float64
	for level := range w.Levels(assets.Proxies) {
		var roofs, red, vertices float64
		nx, nz := w.Grid(assets.Proxies, level)
		for i := range nx * nz {
			entry, err := w.Lookup(assets.Address{Table: assets.Proxies, Level: level, X: i % nx, Z: i / nx})
			check(t, err)
			if entry.Size == 0 {
				continue
			}
			raw, err := w.Read(entry.Block)
			check(t, err)
			check(t, w.DecodeProxy(raw, func(_ assets.StandIn, m *assets.Model) {
				if m.Shape.Error != float32(int(1)<<level) {
					t.Errorf("a shape of level %d has an error of %g m", level, m.Shape.Error)
				}
				v := m.Shape.Vertices
				for k := range slices.Chunk(m.Shape.Indices, 3) {
					area := newTriangle(mgl64.Vec3{}, v[k[0]].Position, v[k[1]].Position, v[k[2]].Position).normal()[1] / 2
					roofs, red = roofs+area, red+area*float64(srgb.Light[v[k[0]].Colour[0]])
				}
				vertices += float64(len(v))
			}))
		}
		reds = append(reds, red/roofs)
		if math.Abs(roofs/built-1) > 0.04 || math.Abs(reds[level]/reds[0]-1) > 0.03 || level >= 3 && vertices > 3600*8*16/math.Pow(4, float64(level-1))/2 {
			t.Errorf("level %d has %.0f vertices and roofs over %.3f of the town, whose red is %.3f", level, vertices, roofs/built, reds)
		}
	}
}
