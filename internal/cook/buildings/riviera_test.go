package buildings_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"image"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/buildings/polygon"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/cook/input/osm"
	_ "github.com/farfield/farfield/internal/cook/input/osm/pbf"
)

var riviera = flag.String("riviera", "", "a world that was cooked from all of the Riviera extract, to measure in place of a part of it")

// A grid files things under the squares of 16 m that they come within some metres of.
type grid[T any] map[image.Point][]T

func squareOf(p point) image.Point { return image.Pt(int(math.Floor(p.X/16)), int(math.Floor(p.Z/16))) }

func (g grid[T]) add(thing T, r osm.Rect) {
	low, high := squareOf(r.Grow(1.5).Low), squareOf(r.Grow(1.5).High)
	for z := low.Y; z <= high.Y; z++ {
		for x := low.X; x <= high.X; x++ {
			g[image.Pt(x, z)] = append(g[image.Pt(x, z)], thing)
		}
	}
}

// A mapped building is one as GDAL reads it, in the world's metres.
type mapped struct {
	outline polygon.Polygon
	box     osm.Rect
	open    bool
	later   bool // it is another outline of the building before it
}

func readByGDAL(t *testing.T, extract string, w *assets.World, where string) (all []*mapped) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "ogr2ogr", "-f", "GeoJSONSeq", "/vsistdout/", extract, "multipolygons", "-where", where).Output()
	check(t, err)
	for line := range bytes.Lines(out) {
		var f struct {
			Properties struct {
				Building string
				Tags     string `json:"other_tags"`
			}
			Geometry struct{ Coordinates [][][][2]float64 }
		}
		check(t, json.Unmarshal(bytes.TrimLeft(line, "\x1e"), &f))
		for i, rings := range f.Geometry.Coordinates {
			m := &mapped{later: i > 0, open: f.Properties.Building == "roof" || strings.Contains(f.Properties.Tags, `"wall"=>"no"`)}
			for _, degrees := range rings {
				var ring polygon.Ring
				for _, p := range degrees[1:] {
					x, z := w.Location.Locate(p[0], p[1])
					ring = append(ring, point{X: x, Z: z})
				}
				if ring.Area() < 0 == (m.outline == nil) {
					slices.Reverse(ring)
				}
				m.outline = append(m.outline, ring)
			}
			m.box = osm.Around(m.outline[0]...)
			all = append(all, m)
		}
	}
	return all
}

// mappedBuildings adds the courtyards that GDAL leaves out where only the outer way of a multipolygon is tagged as a building.
func mappedBuildings(t *testing.T, extract string, w *assets.World) []*mapped {
	t.Helper()
	all := readByGDAL(t, extract, w, "building IS NOT NULL")
	for _, whole := range readByGDAL(t, extract, w, "building IS NULL AND type = 'multipolygon'") {
		if i := slices.IndexFunc(all, func(m *mapped) bool { return m.box == whole.box }); i >= 0 {
			all[i].outline = whole.outline
		}
	}
	return all
}

// cookedTriangles returns the collision meshes of the buildings, which are their finest levels.
func cookedTriangles(t *testing.T, w *assets.World) (triangles []triangle) {
	t.Helper()
	for _, cell := range w.OccupiedCells() {
		objects, err := w.ReadCell(cell.X, cell.Z)
		check(t, err)
		for _, o := range objects {
			m, err := w.ReadModel(o.Model)
			check(t, err)
			if !strings.HasPrefix(m.Name, "buildings-") {
				continue
			}
			raw, err := w.Read(m.Collision)
			check(t, err)
			m.CollisionFaces(raw, func(corners [3][3]float32, _ uint32) {
				triangles = append(triangles, newTriangle(originOf(image.Pt(cell.X, cell.Z), w.CellSize, o.Position), corners[:]...))
			})
		}
	}
	return triangles
}

// lowestNear returns the lowest height of the triangles' edges that come within some metres of a point, as seen from above.
func lowestNear(triangles []triangle, p point, metres float64) float64 {
	lowest := math.Inf(1)
	for k := range triangles {
		t := &triangles[k]
		if min(t[0][0], t[1][0], t[2][0]) > p.X+metres || max(t[0][0], t[1][0], t[2][0]) < p.X-metres {
			continue
		}
		for i := range t {
			if d, along := p.ToSegment(t.corner(i), t.corner(i+1)); d <= metres {
				lowest = min(lowest, t[i][1]+along*(t[(i+1)%3][1]-t[i][1]))
			}
		}
	}
	return lowest
}

// judge returns what is wrong with a building, or "".
func judge(m *mapped, cooked grid[triangle], ground func(point) float64) string {
	if m.outline.Area() < 0.05 { // all that the extract's border has left of some
		return "missing"
	}
	stands := false
	for from, to := range m.outline.Edges() {
		for _, p := range []point{from, from.Step(from.To(to), 0.5)} {
			near := cooked[squareOf(p)]
			if math.IsInf(lowestNear(near, p, 1), 1) {
				return "missing"
			}
			// Walls reach the ground all round, and a roof on posts does somewhere.
			reaches := lowestNear(near, p, 0.35) <= ground(p)
			if stands = stands || reaches; !reaches && !m.open {
				return "floating"
			}
		}
	}
	if !stands {
		return "floating"
	}
	corners := slices.Concat(m.outline...)
	for _, k := range m.outline.Triangles() {
		p := point{}.Step(corners[k[0]], 1.0/3).Step(corners[k[1]], 1.0/3).Step(corners[k[2]], 1.0/3)
		if m.outline.Distance(p) > 0.2 && top(cooked[squareOf(p)], p) < ground(p)+2 {
			return "buried"
		}
	}
	return ""
}

func TestTheRivieraStandsWhereGDALPutsIt(t *testing.T) {
	extract, path := sharedFile(t, "places/riviera-2016.osm.pbf"), *riviera
	if path == "" {
		path = filepath.Join(t.TempDir(), "harbour.ffw")
		t.Setenv("FARFIELD_CACHE", t.TempDir())
		flags := input.Flags{OSM: extract, BBox: input.Numbers{7.416, 43.729, 7.428, 43.738}, TexelSize: new(8.0), Lossless: true}
		check(t, cook.Build(t.Context(), []string{sharedFile(t, "places/N43E007.hgt.zip")}, flags, path, io.Discard, nil))
	}
	w, err := assets.Open(path)
	check(t, err)
	defer w.Close()
	world := osm.Rect{High: point{X: w.Size()[0], Z: w.Size()[1]}}
	ground := func(p point) float64 {
		h, err := w.Height(min(max(p.X, 0), world.High.X), min(max(p.Z, 0), world.High.Z))
		check(t, err)
		return h
	}
	triangles, cooked := cookedTriangles(t, w), grid[triangle]{}
	for _, tr := range triangles {
		cooked.add(tr, osm.Around(tr.corner(0), tr.corner(1), tr.corner(2)))
	}

	all, verdicts, outlines := mappedBuildings(t, extract, w), map[string]int{}, grid[*mapped]{}
	for _, m := range all {
		outlines.add(m, m.box)
	}
	all = slices.DeleteFunc(all, func(m *mapped) bool { return m.later || !world.Holds(m.box.Middle()) })
	slices.SortFunc(all, func(a, b *mapped) int { // so that the tiles under them are read once
		return cmp.Or(cmp.Compare(int(a.box.Low.Z/64), int(b.box.Low.Z/64)), cmp.Compare(a.box.Low.X, b.box.Low.X))
	})
	for _, m := range all {
		verdict := judge(m, cooked, ground)
		if verdicts[verdict]++; verdict != "" && verdicts[verdict] <= 5 {
			t.Logf("the building of %.1f m² at %.1f is %s", m.outline.Area(), m.box.Middle(), verdict)
		}
	}
	astray := 0
	for _, tr := range triangles {
		if p := tr.corner(0); !slices.ContainsFunc(outlines[squareOf(p)], func(m *mapped) bool {
			return m.box.Grow(1).Holds(p) && (m.outline.Contains(p) || m.outline.Distance(p) <= 1)
		}) {
			if astray++; astray <= 5 {
				t.Logf("nothing is mapped within 1 m of %.1f", p)
			}
		}
	}
	t.Logf("of the %d buildings that GDAL reads, %d are right, %d missing, %d floating and %d buried; the world counts %d; %d of its %d triangles are astray",
		len(all), verdicts[""], verdicts["missing"], verdicts["floating"], verdicts["buried"], w.Buildings, astray, len(triangles))
	// GDAL reads nothing where one building is, at the extract's border.
	if least := max(len(all), 400) * 99 / 100; verdicts[""] < least || int(w.Buildings) < least || verdicts["floating"]+verdicts["buried"] > 0 || astray > len(triangles)/100_000 {
		t.Fail()
	}
}

func sharedFile(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "..", "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skip("../shared/data is not there")
	}
	return path
}
