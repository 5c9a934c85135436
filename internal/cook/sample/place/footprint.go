package place

import (
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A Footprint is a turned rectangle.
type Footprint struct {
	Centre, Facing field.Point
	Half           field.Point // metres to its side (X) and to its front (Z)
}

// between is the footprint of a strip from a to b.
func between(a, b field.Point, half float64) Footprint {
	d := a.To(b)
	return Footprint{a.Step(d, 0.5), d.Unit(), field.Point{X: half, Z: d.Length()/2 + half/2}}
}

// Outside is how far p is beyond the nearest side, in metres; negative inside.
func (f Footprint) Outside(p field.Point) float64 {
	d := f.Centre.To(p)
	return max(math.Abs(d.Dot(f.Facing.Right()))-f.Half.X, math.Abs(d.Dot(f.Facing))-f.Half.Z)
}

// reach is how far the footprint extends from its centre along a unit vector.
func (f Footprint) reach(axis field.Point) float64 {
	return f.Half.X*math.Abs(axis.Dot(f.Facing.Right())) + f.Half.Z*math.Abs(axis.Dot(f.Facing))
}

// Bounds returns the north-west and south-east corners of a box round the footprint, with a margin in metres.
func (f Footprint) Bounds(margin float64) (low, high field.Point) {
	half := field.Point{X: f.reach(field.Point{X: 1}) + margin, Z: f.reach(field.Point{Z: 1}) + margin}
	return f.Centre.Step(half, -1), f.Centre.Step(half, 1)
}

// overlaps looks for a side that separates two footprints. They may touch.
func (f Footprint) overlaps(g Footprint) bool {
	const touch = 0.25 // metres
	for _, axis := range [...]field.Point{f.Facing, f.Facing.Right(), g.Facing, g.Facing.Right()} {
		if math.Abs(f.Centre.To(g.Centre).Dot(axis)) > f.reach(axis)+g.reach(axis)-touch {
			return false
		}
	}
	return true
}

// probes are the corners, the middle of each side, and the centre.
func (f Footprint) probes() (points [9]field.Point) {
	for i := range points {
		points[i] = f.Centre.Step(f.Facing, f.Half.Z*float64(i/3-1)).Step(f.Facing.Right(), f.Half.X*float64(i%3-1))
	}
	return points
}

// An atlas finds things by their footprints.
type atlas[T any] struct {
	things     []T
	footprints []Footprint
	squares    map[[2]int][]int32
}

const (
	squareSide  = 64 // metres
	atlasMargin = 10 // metres round a footprint within which it is found
)

func square(p field.Point) [2]int {
	return [2]int{int(math.Floor(p.X / squareSide)), int(math.Floor(p.Z / squareSide))}
}

func squares(low, high field.Point, visit func([2]int)) {
	first, last := square(low), square(high)
	for z := first[1]; z <= last[1]; z++ {
		for x := first[0]; x <= last[0]; x++ {
			visit([2]int{x, z})
		}
	}
}

func (a *atlas[T]) add(thing T, f Footprint) {
	if a.squares == nil {
		a.squares = map[[2]int][]int32{}
	}
	low, high := f.Bounds(atlasMargin)
	squares(low, high, func(s [2]int) { a.squares[s] = append(a.squares[s], int32(len(a.things))) })
	a.things, a.footprints = append(a.things, thing), append(a.footprints, f)
}

// within returns the things near a box, in the order in which they were added.
func (a *atlas[T]) within(low, high field.Point) (things []T) {
	var found []int32
	squares(low, high, func(s [2]int) { found = append(found, a.squares[s]...) })
	slices.Sort(found)
	for _, i := range slices.Compact(found) {
		things = append(things, a.things[i])
	}
	return things
}

func (a *atlas[T]) overlaps(f Footprint) (hit bool) {
	low, high := f.Bounds(0)
	squares(low, high, func(s [2]int) {
		hit = hit || slices.ContainsFunc(a.squares[s], func(i int32) bool { return f.overlaps(a.footprints[i]) })
	})
	return hit
}

// near says whether a footprint is within some metres of p, atlasMargin at most.
func (a *atlas[T]) near(p field.Point, metres float64) bool {
	return slices.ContainsFunc(a.squares[square(p)], func(i int32) bool { return a.footprints[i].Outside(p) < metres })
}
