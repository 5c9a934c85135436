package osm

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A Point is x and z in the world, in metres.
type Point = field.Point

// A Rect is the area between two corners.
type Rect struct{ Low, High Point }

// Around returns the least Rect that holds the points.
func Around(points ...Point) Rect {
	r := Rect{Point{X: math.Inf(1), Z: math.Inf(1)}, Point{X: math.Inf(-1), Z: math.Inf(-1)}}
	for _, p := range points {
		r = Rect{Point{X: min(r.Low.X, p.X), Z: min(r.Low.Z, p.Z)}, Point{X: max(r.High.X, p.X), Z: max(r.High.Z, p.Z)}}
	}
	return r
}

// Grow returns r with some metres more on each side.
func (r Rect) Grow(metres float64) Rect {
	return Rect{r.Low.Step(Point{X: 1, Z: 1}, -metres), r.High.Step(Point{X: 1, Z: 1}, metres)}
}

// Middle returns the centre.
func (r Rect) Middle() Point { return r.Low.Step(r.Low.To(r.High), 0.5) }

// Touches reports whether two rectangles share a point.
func (r Rect) Touches(s Rect) bool {
	return r.Low.X <= s.High.X && s.Low.X <= r.High.X && r.Low.Z <= s.High.Z && s.Low.Z <= r.High.Z
}

// Holds reports whether a point is in r or on its edge.
func (r Rect) Holds(p Point) bool { return r.Touches(Rect{p, p}) }

// An ID names an element of the map.
type ID struct {
	Type   byte // 'n', 'w' or 'r', for a node, a way or a relation
	Number int64
}

// A Feature is a point, a line or an area. No two points in a row are equal, and where features share a node they have equal points.
type Feature struct {
	ID ID
	// Piece counts the features that one element gives: the outer rings of a multipolygon, or what the world's edge leaves of a line.
	Piece int
	Tags  Tags
	Box   Rect // for a point, both corners are that
	// Line has two points or more, or is nil. It is closed if the last is the first.
	Line []Point
	// Rings are an area's outline and then its holes, or nil. Their first points are not repeated. The outline's [Area] is positive and the
	// holes' negative. A building's rings do not cross themselves.
	Rings [][]Point
}

func (f *Feature) shape() shape {
	switch {
	case f.Rings != nil:
		return area
	case f.Line != nil:
		return line
	}
	return point
}

// Contains reports whether a point is in the feature's area.
func (f *Feature) Contains(p Point) bool {
	return f.Rings != nil && f.Box.Holds(p) && Inside(p, f.Rings[0]) && !slices.ContainsFunc(f.Rings[1:], func(hole []Point) bool { return Inside(p, hole) })
}

// Skipped counts what could not be used. Goroutines may share it.
type Skipped struct {
	mu     sync.Mutex
	counts map[string]int
}

// Add counts one more of something, which is named in the plural: "buildings that cross themselves".
func (s *Skipped) Add(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.counts == nil {
		s.counts = map[string]int{}
	}
	s.counts[what]++
}

// String lists the counts, the largest first. It is empty if nothing was skipped.
func (s *Skipped) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := slices.SortedFunc(maps.Keys(s.counts), func(a, b string) int { return cmp.Or(s.counts[b]-s.counts[a], strings.Compare(a, b)) })
	for i, what := range list {
		list[i] = fmt.Sprintf("%s (%d)", what, s.counts[what])
	}
	return strings.Join(list, ", ")
}
