package earthworks

import (
	"image"
	"math/bits"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// bucketSide is in metres.
const bucketSide = 64

// A bucket lists, in rising order, the stretches and pads that can shape the ground in a square.
type bucket struct {
	stretches, pads []int32
	cells           *cells // nil unless it is crowded
}

// A box is the area between two corners.
type box struct{ low, high field.Point }

// grow returns the box that holds two points, with some metres to spare.
func grow(a, b field.Point, metres float64) box {
	return box{
		field.Point{X: min(a.X, b.X) - metres, Z: min(a.Z, b.Z) - metres},
		field.Point{X: max(a.X, b.X) + metres, Z: max(a.Z, b.Z) + metres},
	}
}

// An index is a sparse grid of buckets, under a quadtree that says where there are any.
type index struct {
	size    field.Point // of the world
	buckets map[image.Point]*bucket
	above   []map[image.Point]bool // above[i] has the squares of 2<<i buckets that hold one
}

func (x *index) open(size field.Point) {
	x.size, x.buckets = size, map[image.Point]*bucket{}
	for range bits.Len(uint(max(size.X, size.Z) / bucketSide)) {
		x.above = append(x.above, map[image.Point]bool{})
	}
}

// locate returns the bucket of a point, or of the nearest one in the world.
func (x *index) locate(p field.Point) image.Point {
	return image.Pt(int(field.Clamp(p.X, 0, x.size.X)/bucketSide), int(field.Clamp(p.Z, 0, x.size.Z)/bucketSide))
}

func (x *index) cover(b box) image.Rectangle {
	return image.Rectangle{x.locate(b.low), x.locate(b.high).Add(image.Pt(1, 1))}
}

// at returns the bucket of a point, or nil if that is empty.
func (x *index) at(p field.Point) *bucket { return x.buckets[x.locate(p)] }

// insert calls add for each bucket that a box touches.
func (x *index) insert(b box, add func(*bucket)) {
	r := x.cover(b)
	for at := r.Min; at.Y < r.Max.Y; at.Y++ {
		for at.X = r.Min.X; at.X < r.Max.X; at.X++ {
			if x.buckets[at] == nil {
				x.buckets[at] = new(bucket)
				for i, squares := range x.above {
					squares[at.Div(2<<i)] = true
				}
			}
			add(x.buckets[at])
		}
	}
}

// walk visits the buckets that a box touches, until visit returns false. It reports whether it came to the end.
func (x *index) walk(b box, visit func(image.Point, *bucket) bool) bool {
	r := x.cover(b)
	var descend func(level int, at image.Point) bool
	descend = func(level int, at image.Point) bool {
		if !r.Overlaps(image.Rectangle{at.Mul(1 << level), at.Add(image.Pt(1, 1)).Mul(1 << level)}) {
			return true
		}
		if level == 0 {
			return x.buckets[at] == nil || visit(at, x.buckets[at])
		}
		for q := 0; q < 4 && x.above[level-1][at]; q++ {
			if !descend(level-1, at.Mul(2).Add(image.Pt(q%2, q/2))) {
				return false
			}
		}
		return true
	}
	return descend(len(x.above), image.Point{})
}

func (x *index) each(b box, visit func(*bucket)) {
	x.walk(b, func(_ image.Point, found *bucket) bool {
		visit(found)
		return true
	})
}

func (x *index) isEmpty(b box) bool {
	return x.walk(b, func(image.Point, *bucket) bool { return false })
}

// gather merges the buckets that a box touches.
func (x *index) gather(b box) (all bucket) {
	x.each(b, func(found *bucket) {
		all.stretches, all.pads = append(all.stretches, found.stretches...), append(all.pads, found.pads...)
	})
	slices.Sort(all.stretches)
	slices.Sort(all.pads)
	return bucket{stretches: slices.Compact(all.stretches), pads: slices.Compact(all.pads)}
}
