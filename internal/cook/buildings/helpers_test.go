package buildings_test

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/internal/cook/buildings"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

type point = field.Point

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A footprints is a map in memory.
type footprints []osm.Feature

// add takes tags as "key=value,key=value".
func (all *footprints) add(tags string, rings ...[]point) {
	f := osm.Feature{ID: osm.ID{Type: 'w', Number: int64(len(*all))}, Rings: rings, Box: osm.Around(rings[0]...)}
	for tag := range strings.SplitSeq(tags, ",") {
		key, value, _ := strings.Cut(tag, "=")
		f.Tags = append(f.Tags, osm.Tag{Key: key, Value: value})
	}
	*all = append(*all, f)
}

func (all footprints) Within(_ osm.Layer, r osm.Rect) (within []osm.Feature, _ error) {
	for _, f := range all {
		if f.Box.Touches(r) {
			within = append(within, f)
		}
	}
	return within, nil
}

func (all footprints) Depend(h *step.Hasher, l osm.Layer, r osm.Rect) {
	within, _ := all.Within(l, r)
	h.Add(within)
}

func ring(xz ...float64) (points []point) {
	for pair := range slices.Chunk(xz, 2) {
		points = append(points, point{X: pair[0], Z: pair[1]})
	}
	return points
}

func box(x, z, width, depth float64) []point {
	return ring(x, z, x+width, z, x+width, z+depth, x, z+depth)
}

// A hillside rises to the east by so much a metre.
type hillside float64

func (g hillside) at(p point) float64 { return float64(g) * p.X }

func (g hillside) Probe() (func(point) float64, func() error) {
	return g.at, func() error { return nil }
}

func (g hillside) Depend(h *step.Hasher, _ osm.Rect) { h.Add(float64(g)) }

const worldMetres = 2048

// plan returns a world that has nothing but a town.
func plan(t *testing.T, all footprints, ground hillside) (*source.World, *osm.Skipped) {
	t.Helper()
	w := &source.World{CellSize: 256}
	town := &buildings.Town{Map: all, Ground: ground, Bounds: osm.Rect{High: point{X: worldMetres, Z: worldMetres}}, Latitude: 44, Skipped: new(osm.Skipped)}
	check(t, town.AddTo(t.Context(), w))
	return w, town.Skipped
}

// A triangle is in the world, and winds counter-clockwise.
type triangle [3]mgl64.Vec3

func newTriangle(origin mgl64.Vec3, corners ...[3]float32) (t triangle) {
	for i, p := range corners {
		t[i] = origin.Add(mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])})
	}
	return t
}

// normal is twice as long as the area.
func (t triangle) normal() mgl64.Vec3 { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) }

func (t triangle) corner(i int) point { return point{X: t[i%3][0], Z: t[i%3][2]} }

func originOf(cell image.Point, cellSize float64, p [3]float32) mgl64.Vec3 {
	return mgl64.Vec3{float64(cell.X)*cellSize + float64(p[0]), float64(p[1]), float64(cell.Y)*cellSize + float64(p[2])}
}

// build returns the triangles of a town's fine and coarse levels.
func build(t *testing.T, all footprints, ground hillside) (levels [2][]triangle) {
	t.Helper()
	w, _ := plan(t, all, ground)
	for i := range 64 {
		objects, err := w.Placer.Place(nil, i%8, i/8)
		check(t, err)
		for _, o := range objects {
			made, _, err := w.Models[o.Model].Generated.Make()
			check(t, err)
			for l, level := range made {
				for _, p := range level.Parts {
					for k := range slices.Chunk(p.Indices, 3) {
						origin := originOf(image.Pt(i%8, i/8), w.CellSize, o.Position)
						levels[l] = append(levels[l], newTriangle(origin, p.Vertices[k[0]].Position, p.Vertices[k[1]].Position, p.Vertices[k[2]].Position))
					}
				}
			}
		}
	}
	return levels
}

// cast returns how far along a ray the first triangle is, or infinity, and whether that is seen from behind.
func cast(triangles []triangle, from, way mgl64.Vec3) (distance float64, behind bool) {
	distance = math.Inf(1)
	for k := range triangles {
		t := &triangles[k]
		if way[0] == 0 && (min(t[0][0], t[1][0], t[2][0]) > from[0] || max(t[0][0], t[1][0], t[2][0]) < from[0]) {
			continue
		}
		n := t.normal()
		d := t[0].Sub(from).Dot(n) / way.Dot(n)
		hit, inside := from.Add(way.Mul(d)), true
		for i := range t {
			inside = inside && t[(i+1)%3].Sub(t[i]).Cross(hit.Sub(t[i])).Dot(n) >= -1e-9
		}
		if inside && d > 0 && d < distance {
			distance, behind = d, way.Dot(n) > 0
		}
	}
	return distance, behind
}

// top returns the height of the highest triangle over a point.
func top(triangles []triangle, p point) float64 {
	d, _ := cast(triangles, mgl64.Vec3{p.X, 5000, p.Z}, mgl64.Vec3{0, -1, 0})
	return 5000 - d
}
