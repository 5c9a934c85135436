package input_test

import (
	"image"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/cook/input/fixture"
)

func quadModel() []byte {
	var g fixture.GLTF
	g.Quad(fixture.JSON{}, 1)
	return g.Binary()
}

// head takes seven lines. Its ground is 1000 m square: level at 0 up to x = 500, and then rising at 45°.
const head = `[terrain]
heightmap = "ground.r16"
spacing = 10

[[model]]
name = "sign"
file = "sign.glb"
`

// project writes a manifest, the files that head names, and further pairs of name and content.
func project(t *testing.T, manifest string, more ...string) string {
	t.Helper()
	dir := t.TempDir()
	fixture.Write(t, dir, "ground.r16", fixture.Bytes(le, grid(101, 101, func(x, _ int) uint16 { return uint16(max(x-50, 0) * 10) })))
	fixture.Write(t, dir, "sign.glb", quadModel())
	for pair := range slices.Chunk(more, 2) {
		fixture.Write(t, dir, pair[0], pair[1])
	}
	return fixture.Write(t, dir, "world.toml", manifest)
}

func TestTheExampleCooksToTheSameBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var files [2][]byte
	for i, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		w := open(t, "../../../examples/island/world.toml", input.Flags{})
		cooked := w.cook()
		if w.said != "" || len(w.files) != 7 || cooked.Objects < 1000 || len(cooked.Road) < 200 {
			t.Errorf("it said %q, read %v, and has %d objects and %d points of road", w.said, w.files, cooked.Objects, len(cooked.Road))
		}
		var err error
		files[i], err = os.ReadFile(cooked.Path())
		check(t, err)
	}
	if !slices.Equal(files[0], files[1]) {
		t.Error("the bytes differ")
	}
}

func TestPlacementsStandWhereTheyAreTold(t *testing.T) {
	w := open(t, project(t, head+`
		[places]
		Camp = [10, 20.5]
		[[place]]
		model = "Sign"
		at = [605.0, 300]
		yaw = 90
		scale = 2
		[[placements]]
		file = "sub folder\signs.csv"
		model = "sign"`, "sub folder/signs.csv", "x,y,z\n1000,,1000\n5,77,6\n"), input.Flags{CellSize: new(250.0)})
	got := slices.SortedFunc(maps.Values(w.objects()), func(a, b assets.Object) int { return int(a.Position[0] - b.Position[0]) })
	for i := range got {
		got[i].ID = 0
	}
	want := []assets.Object{
		{Position: [3]float32{5, 77, 6}, Scale: 1}, {Position: [3]float32{605, 105, 300}, Yaw: math.Pi / 2, Scale: 2}, {Position: [3]float32{1000, 500, 1000}, Scale: 1},
	}
	if !slices.Equal(got, want) || w.Places["Camp"] != [2]float64{10, 20.5} || w.CellSize != 250 {
		t.Errorf("objects %v, places %v, cells of %g m", got, w.Places, w.CellSize)
	}
}

func TestATableAndARowGiveTheSameTransform(t *testing.T) {
	const table = "[[place]]\nmodel = 'sign'\nat = [700, 300]\nyaw = 10\n"
	upright := open(t, project(t, head+table), input.Flags{}).objects()
	fromTable := open(t, project(t, head+table+"pitch = 20\nroll = -30\nscale = [1, 2, 3]\nalign = 0.5\nlift = 1.5"), input.Flags{}).objects()
	fromRow := open(t, project(t, head+"[[placements]]\nfile = 'a.csv'",
		"a.csv", "model,x,z,yaw,Pitch (deg),roll,Scale Y,scale_z,align,lift (m)\nsign,700,300,10,20,-30,2,3,0.5,1.5\n"), input.Flags{}).objects()
	want := assets.Transform{Yaw: 10, Pitch: 20, Roll: -30, Scale: [3]float64{1, 2, 3}, Align: 0.5, Lift: 1.5}
	for id := range upright { // whose id it keeps
		if o := fromTable[id]; o.Transform() != want || o.Position[1] != 201.5 || o.Slope != [2]float32{1, 0} || !maps.Equal(fromTable, fromRow) {
			t.Errorf("the table gives %+v, and the row %+v", fromTable, fromRow)
		}
	}
	refused(t, project(t, head+"[[placements]]\nfile = 'a.csv'", "a.csv", "model,x,z,align\nsign,1,1,2\n"), input.Flags{}, "a.csv:2", "align is 2")
}

func TestScatterLeansAndLiftsTheSameObjects(t *testing.T) {
	const rule = "[[scatter]]\nmodel = 'sign'\ndensity = 10\nregion = [[600, 0], [900, 1000]]\n"
	upright := open(t, project(t, head+rule), input.Flags{}).objects()
	leaning := open(t, project(t, head+rule+"align = 1\nlift = -0.5\ntilt = 10"), input.Flags{}).objects()
	var most float64
	for id, was := range upright {
		o := leaning[id]
		up := o.Rotation().Rotate([3]float64{0, 1, 0})
		most = max(most, math.Acos(min((up[1]-up[0])/math.Sqrt2, 1))*180/math.Pi) // from the ground's normal
		if o.Yaw != was.Yaw || o.Position[0] != was.Position[0] || math.Abs(float64(o.Position[1]-was.Position[1])+0.5) > 1e-3 {
			t.Fatalf("%+v became %+v", was, o)
		}
	}
	if len(leaning) != len(upright) || most < 9.5 || most > 10 {
		t.Errorf("%d of %d objects lean by up to %g degrees", len(leaning), len(upright), most)
	}
}

func TestFilesAreFoundAsAnotherSystemSpeltThem(t *testing.T) {
	manifest := strings.Replace(head, "ground.r16", "Relevés/*.ASC", 1) + "[[model]]\nname = 'b'\nfile = 'SIGN.glb'"
	open(t, project(t, manifest, "releve\u0301s/a.ASC", smallGrid), input.Flags{}).wantHeights(900, 903, 906, 909)
}

func TestWhatWouldNeverBeSeenGetsAWarning(t *testing.T) {
	var g fixture.GLTF
	g.Mesh(fixture.JSON{"attributes": fixture.JSON{"POSITION": g.Floats(3, 5000, 0, 0, 5001, 0, 0, 5000, 1, 0)}})
	manifest := head + "[[scatter]]\nmodel = 'sign'\ndensity = 1\nheight = [600, 700]"
	open(t, project(t, manifest, "sign.glb", string(g.Binary())), input.Flags{}).wantSaid("5000 m from its own origin", "world.toml:8: warning", "0 to 500 m")
}

func TestAModelHasAKind(t *testing.T) {
	for text, want := range map[string]assets.Kind{"": assets.KindProp, `kind = "NPC"`: assets.KindNPC, `kind = "roamer"`: assets.KindRoamer} {
		if got := open(t, project(t, head+text), input.Flags{}).Models[0].Kind; got != want {
			t.Errorf("%q gives a %v", text, got)
		}
	}
	refused(t, project(t, head+`kind = "gate"`), input.Flags{}, "8", "door, chest")
}

func TestScatterKeepsToItsRules(t *testing.T) {
	stripe := string(fixture.PNG(100, 1, 8, 0, grid(100, 1, func(x, _ int) uint8 { return uint8(x / 75 * 255) })))
	for rule, c := range map[string]struct {
		hectares float64
		allowed  func(x, y, z float32) bool
	}{
		"":                                  {100, func(_, _, _ float32) bool { return true }},
		"slope = 10":                        {50, func(x, _, _ float32) bool { return x < 500 }},
		"slope = [44, 46]":                  {50, func(x, _, _ float32) bool { return x > 500 }},
		"height = [100, 300]":               {20, func(_, y, _ float32) bool { return y >= 100 && y <= 300 }},
		"region = [[100, 200], [400, 300]]": {3, func(x, _, z float32) bool { return x >= 100 && x <= 400 && z >= 200 && z <= 300 }},
		"region = [[0, 0], [1000, 0], [0, 1000]]":                                               {50, func(x, _, z float32) bool { return x+z <= 1000 }},
		"material = 'east'\n[[material]]\nname = 'east'\nmask = 'mask.png'\ncolour = '#000000'": {25, func(x, _, _ float32) bool { return x > 740 }},
		"[[road]]\npoints = [[0, 500], [1000, 500]]\nwidth = 98\ngrade = false":                 {90, func(_, _, z float32) bool { return z <= 450 || z >= 550 }},
	} {
		objects := open(t, project(t, head+"[[scatter]]\nmodel = 'sign'\ndensity = 100\n"+rule, "mask.png", stripe), input.Flags{}).objects()
		near(t, "the count for "+rule, float64(len(objects)), 100*c.hectares, 3*c.hectares)
		for _, o := range objects {
			if x, y, z := o.Position[0], o.Position[1], o.Position[2]; !c.allowed(x, y, z) || math.Abs(float64(y-max(x-500, 0))) > 0.01 {
				t.Fatalf("%q put an object at %v", rule, o.Position)
			}
		}
	}
	flooded := open(t, project(t, head+"[[scatter]]\nmodel = 'sign'\ndensity = 100"), input.Flags{WaterLevel: new(400.0)})
	near(t, "the count on dry land", float64(len(flooded.objects())), 1000, 30)
}

func TestAnObjectOnAShoreStandsOnTheCookedGround(t *testing.T) {
	// The water's edge is at x = 604, between two samples.
	shore := head + "[[scatter]]\nmodel = 'sign'\ndensity = 100\nregion = [[600, 0], [620, 0], [620, 900], [600, 900]]\n[[place]]\nmodel = 'sign'\nat = [602, 5]"
	w := open(t, project(t, shore), input.Flags{WaterLevel: new(104.0), TexelSize: new(20.0)})
	cooked, objects := w.cook(), w.objects()
	near(t, "the count", float64(len(objects)), 150, 30)
	for _, o := range objects {
		near(t, "a height", float64(o.Position[1]), height(t, cooked, float64(o.Position[0]), float64(o.Position[2])), 0.01)
	}
}

func TestAURLInAManifestOrAModelKeepsItsSecrets(t *testing.T) {
	const url = "https://bob:SECRET@example.org/a.bin?token=SECRET"
	model := `{"asset": {"version": "2.0"}, "buffers": [{"uri": "` + url + `", "byteLength": 36}], "bufferViews": [{"byteLength": 36}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]}`
	for _, manifest := range []string{
		strings.Replace(head, "ground.r16", url, 1), strings.Replace(head, "sign.glb", url, 1), head + "[[placements]]\nfile = '" + url + "'",
		strings.Replace(head, "spacing = 10", "imagery = '"+url+"'", 1), strings.Replace(head, "sign.glb", "far.gltf", 1),
	} {
		if _, err := try(t, project(t, manifest, "far.gltf", model), input.Flags{}); err == nil || !regexp.MustCompile(`URL[ ;]`).MatchString(err.Error()) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s\ngave %v", manifest, err)
		}
	}
}

func TestIdsSurviveOtherObjects(t *testing.T) {
	const kept = `
		[[place]]
		model = "sign"
		at = [10, 10]
		[[place]]
		model = "sign"
		at = [10, 10]
		[[placements]]
		file = "list.csv"
		[[scatter]]
		model = "sign"
		density = 3
		`
	const others = `
		[[model]]
		name = "aardvark"
		file = "sign.glb"
		[[place]]
		model = "sign"
		at = [9, 9]
		[[scatter]]
		model = "sign"
		density = 5
		`
	before := open(t, project(t, head+kept, "list.csv", "model,x,z\nsign,1,2\nsign,3,4\n"), input.Flags{}).objects()
	after := open(t, project(t, head+others+kept, "list.csv", "model,x,z\nsign,3,4\naardvark,7,7\nsign,1,2\n"), input.Flags{CellSize: new(100.0)}).objects()
	for id, o := range before {
		if now := after[id]; now.Yaw != o.Yaw || math.Hypot(float64(now.Position[0]-o.Position[0]), float64(now.Position[2]-o.Position[2])) > 1e-3 {
			t.Fatalf("%+v became %+v", o, now)
		}
	}
	near(t, "objects before", float64(len(before)), 304, 25)
	near(t, "objects added", float64(len(after)-len(before)), 502, 35)

	ids := func(manifest string) []uint64 {
		return slices.Sorted(maps.Keys(open(t, project(t, head+manifest), input.Flags{}).objects()))
	}
	const door, woods = "[[place]]\nmodel = 'sign'\nid = 'door'\nat = ", "[[scatter]]\nmodel = 'sign'\ndensity = 1\nseed = "
	if !slices.Equal(ids(door+"[1, 1]"), ids(strings.ToUpper(door)+"[900, 5]")) || slices.Contains(ids(woods+"1"), ids(woods + "2")[0]) {
		t.Error("a named object lost its id by moving, or a new seed kept one")
	}
}

func TestMaterialsAndRoadsArePainted(t *testing.T) {
	// From west to east: nothing, all red, half red and half alpha, all alpha.
	splat := fixture.PNG(4, 1, 8, 6, []byte{0, 0, 0, 0, 255, 0, 0, 0, 128, 0, 0, 127, 0, 0, 0, 255})
	w := open(t, project(t, head+`
		[[material]]
		mask = "splat.png"
		channel = "red"
		colour = [200, 0, 0]
		[[material]]
		mask = "splat.png"
		channel = "alpha"
		texture = "blue.png"
		[[road]]
		points = [[100, 100], [900, 100], [900, 900]]
		closed = true
		grade = false
		smooth = false
		width = 12
		colour = "#FFFFFF"`, "splat.png", string(splat), "blue.png", string(fixture.PNG(1, 1, 8, 2, []byte{0, 0, 200}))), input.Flags{})
	w.wantColour(375, 990, [3]uint8{200, 0, 0}, 7)
	w.wantColour(625, 990, [3]uint8{100, 0, 100}, 7)
	w.wantColour(875, 990, [3]uint8{0, 0, 200}, 7)
	w.wantColour(125, 990, open(t, project(t, head), input.Flags{}).colour(125, 990), 1)
	end, along, section := [2]float64{100, 100}, 0.0, 0.0
	for _, d := range w.Decals {
		if d.From != end || d.HalfWidth != 6 || d.Colour != [3]uint8{255, 255, 255} || d.Surface != assets.SurfaceRoad || d.Along != 0 && math.Abs(d.Along-section) > 1e-6 {
			t.Errorf("%g m along the road, at %v, follows %+v", along, end, d)
		}
		length := math.Hypot(d.To[0]-d.From[0], d.To[1]-d.From[1])
		end, along, section = d.To, along+length, d.Along+length
	}
	near(t, "the length of the decals", along, 1600+800*math.Sqrt2, 1e-6)
	if len(w.Routes) != 1 || len(w.Routes[0]) != 4 {
		t.Errorf("the routes are %v", w.Routes)
	}

	whole, part := w.paint(image.Rect(60, 60, 160, 160)), w.paint(image.Rect(77, 103, 140, 104))
	if !slices.Equal(whole[43*100+17:][:63], part) {
		t.Error("a texel's colour depends on the rectangle that it is asked for in")
	}
	for i, p := range w.Road {
		next := w.Road[(i+1)%len(w.Road)]
		near(t, "the road's height", p[1], max(p[0]-500, 0), 1e-3)
		near(t, "a step along the road", math.Hypot(math.Hypot(next[0]-p[0], next[2]-p[2]), next[1]-p[1]), 5.5, 4.5)
	}
	near(t, "points of road", float64(len(w.Road)), (1600+800*math.Sqrt2)/5, 2)
}

func TestManifestsAndListsAsPeopleSaveThem(t *testing.T) {
	manifest := head + "[[place]]\nmodel = \"sign\"\nat = [12.5, 40.25]\nyaw = 7.5\n[[placements]]\nfile = \"list.csv\"\n"
	const list = "model,x,z,yaw\nsign,1.5,2,30\nsign,700,4.25,0\n"
	want := open(t, project(t, manifest, "list.csv", list), input.Flags{}).objects()

	manifests, lists := fixture.Encodings(manifest), fixture.Encodings(list)
	manifests["letter case"] = strings.NewReplacer("[terrain]", "[TERRAIN]", "[[place]]", "[[Place]]", "yaw", "Yaw", `"sign"`, `"SIGN"`).Replace(manifest)
	manifests["decimal commas"] = strings.NewReplacer("[12.5, 40.25]", "[12,5; 40,25]", "7.5", "7,5").Replace(manifest)
	manifests["curly quotes"] = strings.ReplaceAll(manifest, `"sign"`, "“sign”")
	lists["letter case"] = strings.ToUpper(list)
	lists["decimal commas"] = strings.NewReplacer(",", ";", ".", ",").Replace(list)
	manifests["pasted"] = "```toml\n" + strings.ReplaceAll(manifest, " = ", "\u00A0= ") + "```\n"
	lists["curly quotes"], lists["pasted"] = list, list
	for how := range manifests {
		if got := open(t, project(t, manifests[how], "list.csv", lists[how]), input.Flags{}).objects(); len(got) != 3 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v, want %v", how, got, want)
		}
	}
}

func TestAManifestsMistakesAreShownWithTheirLines(t *testing.T) {
	const place, scatter = "[[place]]\nmodel = 'sign'\n", "[[scatter]]\nmodel = 'sign'\n"
	for text, want := range map[string][]string{
		place + "at = [1, 2]\nsacle = 2":                    {"world.toml:11:", `"sacle"`, `did you mean "scale"`},
		place + "at = [1, 2]\n" + place + "ta = [1, 2]":     {"world.toml:13:", `did you mean "at"`},
		place + "position = [1, 2]":                         {"world.toml:10:", `did you mean "at"`},
		"[[material]]\npitch = 2":                           {"world.toml:9:", "under [[place]], and the keys here are name, mask"},
		"[[pad]]\nregion = [[1, 1], [1, 9]]":                {"world.toml:9:", "two opposite corners"},
		"[[pad]]\nregion = [[1, 1], [9, 2000]]":             {"world.toml:8:", "outside the world"},
		"[[pad]]\nregion = [[1, 1], [9, 9]]\nheight = 9000": {"world.toml:8:", "from all the ground"},
		"[[pad]]\nregion = [[1, 1], [9, 9]]\nmargin = -1":   {"world.toml:10:", "margin takes"},
		"[[road]]\npoints = [[1, 1], [9, 9]]\ngrade = 8":    {"world.toml:10:", "true or false"},
		"[[place]]\nmodel = 'giraffe'\nat = [1, 2]":         {"world.toml:8:", "the models are sign"},
		"[[scater]]":                                            {"world.toml:8:", `did you mean "scatter"`},
		"water_level = 3":                                       {"world.toml:8:", "under [terrain]"},
		place:                                                   {"world.toml:8:", "at is missing"},
		place + "at = [1, 2]\nAt = [3, 4]":                      {"world.toml:11:", "also on line 10"},
		place + "at = [1200,5, 840]":                            {"world.toml:10:", "decimal"},
		place + "at = [1, 2]\nyaw = 1,234":                      {"world.toml:11:", "1.234 or 1234"},
		scatter + "slope = 5,30":                                {"world.toml:10:", "5.30 or [5, 30]"},
		place + "at = [1, nan]":                                 {"world.toml:10:", "at takes"},
		place + "at = [1, 2000]":                                {"world.toml:8:", "outside the world", "1000 m"},
		place + "at = [1, 2]\nscale = 0":                        {"world.toml:11:", "above zero"},
		place + "at = [1, 2":                                    {"world.toml:10:"},
		"[[place]]\nmodel = 'sing'\nat = [1, 2]":                {"world.toml:8:", `did you mean "sign"`},
		"[[model]]\nname = 'SIGN'\nfile = 'sign.glb'":           {"world.toml:8:", "taken"},
		"[[model]]\nname = 'b'\nfile = 'b.glb'":                 {"world.toml:8:", "b.glb", "check the name"},
		"[[placements]]\nfile = 'bad.csv'":                      {"bad.csv:3:", `"cow"`},
		"[places]\ncamp = [5000, 1]":                            {"world.toml:9:", "outside the world"},
		scatter + "density = 1e9":                               {"world.toml:8:", "limit"},
		scatter + "density = 1\nregion = [[-9, -9], [-1, -1]]":  {"world.toml:8:", "no area"},
		scatter + "density = 1\nmaterial = 'moss'":              {"world.toml:8:", "[[material]]"},
		"[[road]]\npoints = [[1, 1], [1, 1]]":                   {"world.toml:8:", "no length"},
		"[[road]]\npoints = [[1, 1], [2, 2]]\ncolour = 'mauve'": {"world.toml:10:", "#rrggbb"},
		"a = " + strings.Repeat("[", 100000):                    {"world.toml:8:", "nest deeper"},
	} {
		refused(t, project(t, head+text, "bad.csv", "model,x,z\nsign,1,1\ncow,2,2\n"), input.Flags{}, want...)
	}
	refused(t, project(t, "[terrain]\nhieghtmap = 'a'"), input.Flags{}, "world.toml:2:", `did you mean "heightmap"`)
	refused(t, project(t, "[terrain]\nheightmap = 'ground.r16'\nraw_type = 'u9'"), input.Flags{}, "world.toml:3:", "raw_type takes")
	coarse := "[terrain]\nheightmap = 'ground.r16'\nspacing = 5000\n"
	refused(t, project(t, coarse+"[[pad]]\nregion = [[1, 1], [9, 9]]"), input.Flags{}, "world.toml:4:", "finer heightmap")
	open(t, project(t, coarse+"[[road]]\npoints = [[1, 1], [90000, 9]]"), input.Flags{}).wantSaid("only painted")
	open(t, project(t, head+"[[road]]\npoints = [[1, 1], [990, 9]]"), input.Flags{}).wantSaid("world.toml:8:", "climbs 100%", "max_gradient")
	refused(t, project(t, ""), input.Flags{}, "[terrain]")

	_, err := open(t, project(t, head+scatter+"density = 10000"), input.Flags{}).Placer.Place(nil, 0, 0)
	fixture.WantError(t, err, "world.toml", "32768", "cell_size")
}

func TestEveryFlagIsAKeyAndOverridesIt(t *testing.T) {
	path := project(t, `[terrain]
		heightmap = "a.dat"
		spacing = [2, 3]
		height_range = [0, 510]
		height-unit = "m"
		raw_size = "3x2"
		raw_type = "u8"
		byte_order = "big"
		flip_rows = True
		nodata = 9
		imagery = "red.png"
		cell_size = 50
		texel_size = 0.5
		water_level = 1
		lossless = true
		curvature = true
		allow_outside = true`, "a.dat", "\x01\x02\x03\x09\x04\x04", "red.png", string(fixture.PNG(1, 1, 8, 2, []byte{255, 0, 0})))
	w := open(t, path, input.Flags{})
	w.wantColour(1, 1, [3]uint8{255, 0, 0}, 0)
	if h := w.heights(); !slices.Equal(h[1:], []float32{8, 8, 2, 4, 6}) || w.Voids != 1 || w.Spacing != [2]float64{2, 3} || w.CellSize != 50 || *w.Water != 1 || !w.Curved || w.Texels != [2]int{8, 6} {
		t.Errorf("heights %v in %+v", h, w.World)
	}
	near(t, "the flag's spacing", open(t, path, input.Flags{Spacing: input.Numbers{7}}).Spacing[1], 7, 0)

	text, err := os.ReadFile(path)
	check(t, err)
	// The count has heightmap in place of height_encoding, which cannot go with the others and has its own test.
	// So have the two that need real ground, osm and bbox.
	near(t, "the keys", float64(strings.Count(string(text), "=")+2), float64(reflect.TypeFor[input.Flags]().NumField()), 0)
	if want := []string{"a.dat", "red.png", "world.toml"}; !slices.EqualFunc(w.files, want, func(a, b string) bool { return filepath.Base(a) == b }) {
		t.Errorf("it read %v, want %v", w.files, want)
	}
}
