package osm

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/step"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newScratch(t *testing.T) *raster.Scratch {
	s := &raster.Scratch{Dir: t.TempDir()}
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func TestTableSortsInSeveralPasses(t *testing.T) {
	table, err := newTable(newScratch(t))
	check(t, err)
	table.runSize = 10 // which makes more runs than are merged at once
	random, want := rand.New(rand.NewPCG(1, 2)), map[int64][]int64{}
	for value := range int64(3000) {
		key := random.Int64N(2000) - 1000
		table.add(key, value)
		want[key] = append(want[key], value)
	}
	check(t, table.sort(t.Context()))
	for key := int64(-1001); key <= 1000; key++ {
		got, err := table.between(nil, key, key)
		if err != nil || !slices.Equal(got, want[key]) {
			t.Fatalf("key %d has %v, %v; want %v", key, got, err, want[key])
		}
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]float64{"12": 12, "12 m": 12, "12,5m": 12.5, "40'": 12.192, `6'3"`: 1.905, "10 ft": 3.048, "3;4": 4, "-1": -1, "~7": 7} {
		if got, ok := (Tags{{"height", text}}).Number("height"); !ok || math.Abs(got-want) > 1e-9 {
			t.Errorf("%q is %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "tall", "nan", "1e400", "3 4", "2 storeys"} {
		if got, ok := (Tags{{"height", text}}).Number("height"); ok {
			t.Errorf("%q is %v", text, got)
		}
	}
}

// A drawing is an extract in metres, for a world of 1000 m a side in the southern and western hemispheres.
type drawing struct{ nodes, rest strings.Builder }

var drawn = assets.Location{Meridian: -70, X: 500, Z: -3650e3}

// way takes pairs of x and z. A node with a negative z is left out of the file.
func (d *drawing) way(id int, tag string, xz ...int) {
	fmt.Fprintf(&d.rest, "<way id='%d'>", id)
	for pair := range slices.Chunk(xz, 2) {
		node := -(pair[0]*10000 + pair[1])
		if longitude, latitude := drawn.Degrees(float64(pair[0]), float64(pair[1])); pair[1] >= 0 {
			fmt.Fprintf(&d.nodes, "<node id='%d' lon='%.7f' lat='%.7f'/>", node, longitude, latitude)
		}
		fmt.Fprintf(&d.rest, "<nd ref='%d'/>", node)
	}
	d.rest.WriteString(tagXML(tag) + "</way>")
}

func tagXML(tag string) string {
	if key, value, ok := strings.Cut(tag, "="); ok {
		return fmt.Sprintf("<tag k='%s' v='%s'/>", key, value)
	}
	return ""
}

// multipolygon takes the ids of inner ways negated.
func (d *drawing) multipolygon(id int, tag string, ways ...int) {
	fmt.Fprintf(&d.rest, "<relation id='%d'>", id)
	for _, way := range ways {
		role := ""
		if way < 0 {
			way, role = -way, "inner"
		}
		fmt.Fprintf(&d.rest, "<member type='way' ref='%d' role='%s'/>", way, role)
	}
	d.rest.WriteString(tagXML("type=multipolygon") + tagXML(tag) + "</relation>")
}

// read puts the nodes last, as Overpass does.
func (d *drawing) read(t *testing.T) *Map {
	e, err := Read(t.Context(), strings.NewReader("<osm>"+d.rest.String()+d.nodes.String()+"</osm>"), newScratch(t))
	check(t, err)
	m, err := e.Project(t.Context(), drawn, [2]float64{1000, 1000})
	check(t, err)
	return m
}

// wantFeatures takes each feature's id, its greatest x and its rings' areas in hundreds of square metres, and then what was skipped.
func wantFeatures(t *testing.T, m *Map, want ...string) {
	t.Helper()
	var got []string
	for _, l := range []Layer{Buildings, Land, Roads, Trees} {
		check(t, m.Each(l, func(f *Feature) error {
			text := fmt.Sprintf("%c%d to %.0f", f.ID.Type, f.ID.Number, f.Box.High.X)
			for _, ring := range f.Rings {
				text += fmt.Sprintf(", %.0f", math.Round(Area(ring)/100))
			}
			got = append(got, text)
			return nil
		}))
	}
	got = append(got, m.Skipped.String())
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestUntidyExtract(t *testing.T) {
	var d drawing
	d.way(1, "building=yes", 100, 100, 140, 100, 140, 140, 100, 140, 100, 100) // the outline of an old-style multipolygon
	d.way(2, "", 110, 110, 120, 110, 120, 120, 110, 120, 110, 110)
	d.multipolygon(1, "", 2, 1)
	d.way(3, "", 200, 200, 230, 200, 230, 230) // two halves that run against each other
	d.way(4, "", 200, 200, 200, 230, 230, 230)
	d.multipolygon(2, "building=church", 3, 4, 999)
	d.way(5, "building=yes", 300, 300, 320, 330, 320, 300, 300, 320, 300, 300)
	d.way(6, "building=yes", 400, 400, 420, 400, 420, -1, 400, 420, 400, 400)
	d.way(7, "landuse=forest", 800, 500, 1100, 500, 1100, -2, 1100, 600, 800, 600, 800, 500) // cut by the border
	d.way(8, "highway=primary", 10, 10, 50, 10, 60, -3, 70, 10, 90000, 10)
	d.way(9, "route=ferry", 10, 900, 500000, 900)
	wantFeatures(t, d.read(t),
		"r1 to 140, 16, -1", "r2 to 230, 9", "w7 to 1100, 300", "w8 to 50", "w8 to 1256",
		"parts of lines that lack nodes (1), rings of buildings that are open or lack nodes (1), rings of buildings that cross themselves (1)",
	)
}

func TestDeletedElementsAreLeftOut(t *testing.T) {
	var d drawing
	d.way(1, "highway=path", 10, 10, 20, 10)
	d.way(2, "highway=path", 10, 20, 30, 20)
	d.way(3, "highway=path", 10, 30, 40, 30, 40, -1)
	text := strings.NewReplacer("<way id='1'", "<way id='1' action='delete'", "<way id='2'", "<way id='2' visible='false'",
		"<way id='3'", "<way id='3' action='modify' timestamp='2009-01-01 10:00:00'").Replace(d.rest.String())
	d.rest.Reset()
	d.rest.WriteString(text + "<node id='-399999'/>")
	wantFeatures(t, d.read(t), "w3 to 40", "nodes without a position (1), parts of lines that lack nodes (1)")
}

func TestXMLAsItIsSaved(t *testing.T) {
	const body = "<osm><node id='1' lon='-70' lat='-33'><tag k='place' v='town'/><tag k='name' v='Ñuble'/></node><remark> runtime error: Query timed out </remark></osm>"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("<?xml version='1.0' encoding='utf-16'?>\r\n" + body)
	check(t, err)
	for _, text := range []string{body, "\uFEFF" + body, wide} {
		e, err := Read(t.Context(), strings.NewReader(text), newScratch(t))
		check(t, err)
		r, err := e.points.find(1)
		check(t, err)
		if _, tags := r.int(), r.tags(); tags.Get("name") != "Ñuble" || !strings.Contains(e.skipped.String(), "Overpass") {
			t.Errorf("%.20q has the tags %q, and skips %q", text, tags, &e.skipped)
		}
	}
	if _, err := Read(t.Context(), strings.NewReader("<?xml version='1.0' encoding='ISO-8859-1'?>"+body), newScratch(t)); !errors.Is(err, errCharset) {
		t.Errorf("Latin-1 gave %v", err)
	}
}

func TestAreasCutByTheBorder(t *testing.T) {
	const missing = 99
	for _, c := range []struct {
		name    string
		members []int
		house   int // its z
		want    []string
	}{
		{"a shore with the town to its north", []int{1, missing}, 100, []string{"r1 to 1256, 8407"}},
		{"the town to its south, and an island", []int{1, -3, missing}, 900, []string{"r1 to 1256, 14455, -100"}},
		{"the two banks of a river", []int{1, 2, missing}, 100, []string{"r1 to 1256, 1512"}},
		{"only an island", []int{missing, -3}, 450, []string{"r1 to 1256, 22861, -100"}},
		{"a town on a peninsula", []int{4, missing}, 900, []string{"r1 to 1256, 19081"}},
		{"an outline that ends in the world", []int{5, -3}, 100, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			var d drawing
			d.way(1, "", -100, 700, 500, 700, 1020, 700)
			d.way(2, "", 1500, 800, -20, 800)
			d.way(3, "", 400, 400, 500, 400, 500, 500, 400, 500, 400, 400)
			d.way(4, "", 200, 1100, 200, 500, 700, 500, 700, 1100)
			d.way(5, "", -100, 600, 700, 600)
			d.way(6, "highway=path", 440, c.house, 450, c.house)
			d.multipolygon(1, "natural=water", c.members...)
			skipped := ""
			if c.want == nil {
				skipped = "holes in areas that have no outline (1), rings of areas that are open or lack nodes (1)"
			}
			wantFeatures(t, d.read(t), append(c.want, "w6 to 450", skipped)...)
		})
	}
}

func TestHoleLendsNoTags(t *testing.T) {
	var d drawing
	d.way(1, "natural=water", 400, 400, 500, 400, 500, 500, 400, 500, 400, 400)
	d.multipolygon(1, "amenity=school", 99, -1)
	wantFeatures(t, d.read(t), "w1 to 500, 100", "")
}

func TestMembersWithTheirOwnPositions(t *testing.T) {
	var d drawing
	d.rest.WriteString("<relation id='1'>")
	for id, line := range [][]float64{{100, 100, 140, 100, 140, 140}, {100, 100, 100, 140, 140, 140}, {110, 110, 130, 110, 130, 120, 110, 110}} {
		fmt.Fprintf(&d.rest, "<member type='way' ref='%d' role=''>", id)
		for xz := range slices.Chunk(line, 2) {
			longitude, latitude := drawn.Degrees(xz[0], xz[1])
			fmt.Fprintf(&d.rest, "<nd lat='%.7f' lon='%.7f'/>", latitude, longitude)
		}
		d.rest.WriteString("</member>")
	}
	d.rest.WriteString(tagXML("type=multipolygon") + tagXML("building=yes") + "</relation>")
	wantFeatures(t, d.read(t), "r1 to 140, 16, -1", "")
}

func TestRepeatedElementsCountOnce(t *testing.T) {
	var d drawing
	d.way(1, "", 10, 10, 20, 10)
	longitude, latitude := drawn.Degrees(50, 50)
	for range 2 {
		d.way(1, "highway=path", 10, 10, 20, 10)
		d.way(2, "", 100, 100, 140, 100, 140, 140, 100, 140, 100, 100)
		d.multipolygon(3, "building=yes", 2)
		fmt.Fprintf(&d.nodes, "<node id='4' lon='%.7f' lat='%.7f'>%s</node>", longitude, latitude, tagXML("natural=tree"))
	}
	wantFeatures(t, d.read(t), "r3 to 140, 16", "w1 to 20", "n4 to 50", "")
}

func TestWithinFindsAllThatTouches(t *testing.T) {
	var d drawing
	random := rand.New(rand.NewPCG(3, 4))
	for id := range 300 {
		x, z, reach := random.IntN(1000), random.IntN(1000), 2<<random.IntN(10)
		d.way(id, "highway=path", x, z, x+1+random.IntN(reach), z+random.IntN(reach))
	}
	m, keys := d.read(t), map[step.Key]string{}
	for range 200 {
		r := Around(Point{X: random.Float64()*1400 - 200, Z: random.Float64()*1400 - 200}).Grow(random.Float64() * 100)
		var want []Feature
		check(t, m.Each(Roads, func(f *Feature) error {
			if f.Box.Touches(r) {
				want = append(want, *f)
			}
			return nil
		}))
		got, err := m.Within(Roads, r)
		if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("in %v are %d features, %v; want %d", r, len(got), err, len(want))
		}
		var h step.Hasher
		m.Depend(&h, Roads, r)
		if earlier, seen := keys[h.Key()]; seen && earlier != fmt.Sprint(got) {
			t.Fatalf("in %v, other features have the same key", r)
		}
		keys[h.Key()] = fmt.Sprint(got)
	}
}
