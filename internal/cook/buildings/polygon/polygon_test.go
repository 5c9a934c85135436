package polygon

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

func ring(xz ...float64) (points []Point) {
	for pair := range slices.Chunk(xz, 2) {
		points = append(points, Point{X: pair[0], Z: pair[1]})
	}
	return points
}

// outlines returns some with right angles and equal wings, in which many events of a skeleton coincide, and random ones with courtyards.
func outlines(t *testing.T) (all []Polygon) {
	t.Helper()
	list := [][][]Point{
		{ring(0, 0, 10, 0, 10, 10, 0, 10, 0, 0)},
		{ring(0, 0, 0, 8, 20, 8, 20, 0)},
		{ring(0, 0, 20, 0, 20, 8, 8, 8, 8, 20, 0, 20)},
		{ring(8, 0, 16, 0, 16, 8, 24, 8, 24, 16, 16, 16, 16, 24, 8, 24, 8, 16, 0, 16, 0, 8, 8, 8)},
		{ring(0, 0, 8, 0, 8, 8, 16, 8, 16, 0, 24, 0, 24, 24, 16, 24, 16, 16, 8, 16, 8, 24, 0, 24)},
		{ring(0, 0, 40, 0, 40, 24, 0, 24), ring(8, 8, 16, 8, 16, 16, 8, 16), ring(24, 8, 32, 8, 32, 16, 24, 16)},
	}
	dice := field.Seed(1).Rand()
	star := func(centre Point, near, far float64) (points []Point) {
		corners := 6 + dice.Below(14)
		for i := range corners {
			points = append(points, centre.Step(field.Heading((float64(i)+dice.Range(0, 0.8))*2*math.Pi/float64(corners)), dice.Range(near, far)))
		}
		return points
	}
	for i := range 300 {
		centre := Point{X: 50_000, Z: 80_000}
		rings := [][]Point{star(centre, 16, 30), star(centre.Step(Point{X: 4}, 1), 1, 3.5), star(centre.Step(Point{X: 4}, -1), 1, 3.5)}
		list = append(list, rings[:1+i%3])
	}
	for _, rings := range list {
		p, err := New(rings, 0.1)
		if err != nil || len(p) != len(rings) {
			t.Fatalf("%v became %v, %v", rings, p, err)
		}
		all = append(all, p)
	}
	return all
}

// coveredArea fails unless the triangles of a part lie within the whole.
func coveredArea(t *testing.T, part, whole Polygon) (area float64) {
	t.Helper()
	points := slices.Concat(part...)
	for _, corners := range part.Triangles() {
		triangle := Polygon{{points[corners[0]], points[corners[1]], points[corners[2]]}}
		if area += triangle.Area(); triangle.Area() > 0.01 && !whole.Contains(triangle.Centroid()) {
			t.Fatalf("%v lies outside %v", triangle, whole)
		}
	}
	return area
}

func TestTrianglesCoverAPolygonOnce(t *testing.T) {
	for _, p := range outlines(t) {
		if area := coveredArea(t, p, p); math.Abs(area-p.Area()) > 1e-4 {
			t.Fatalf("the triangles of %v cover %g m² of %g", p, area, p.Area())
		}
	}
}

func TestASkeletonIsARoofOverAllOfAPolygon(t *testing.T) {
	for i, p := range outlines(t) {
		limit := [...]float64{100, 100, 3}[i/3%3]
		s := p.Skeleton(limit)
		if s == nil {
			t.Fatalf("%v has no skeleton", p)
		}
		area := 0.0
		for _, face := range s.Faces {
			area += coveredArea(t, Polygon{s.Ring(face)}, p)
		}
		for _, top := range s.Top() {
			area += coveredArea(t, top, p)
		}
		if math.Abs(area-p.Area()) > 0.1 {
			t.Fatalf("the roof of %v covers %g m² of %g", p, area, p.Area())
		}
		for _, node := range s.Nodes {
			if node.Inset > limit+1e-9 || node.Inset > p.Distance(node.Point)+0.01 {
				t.Fatalf("the roof of %v has the node %v, which is %g m from an edge", p, node, p.Distance(node.Point))
			}
		}
	}
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	for want, points := range map[error][]Point{
		ErrCrossing: ring(0, 0, 20, 10, 20, 0, 0, 4),
		ErrNoArea:   ring(0, 0, 5, 5, 10, 10, 0, 0),
		nil:         ring(0, 0, 9, 0, 9, 0, 9, 0.05, 0, 0.05), // narrower than the tolerance
	} {
		if _, err := New([][]Point{points}, 0.1); !errors.Is(err, want) {
			t.Errorf("%v: %v, want %v", points, err, want)
		}
	}
}
