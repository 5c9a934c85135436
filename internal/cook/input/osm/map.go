package osm

import (
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/internal/cook/step"
)

// The index is a loose grid with several levels. A feature is filed once, under the square of its box's low corner, on the first level
// whose squares are as large as the box. So a query looks one square further towards the origin than it reaches itself.
const (
	finestSquare = 128 // metres; each level's squares are four times as wide
	levels       = 10
	headerBytes  = 48 // of a feature's record: its box and its hash
)

// Margin is how far lines and areas reach beyond the world's edge before they are cut, in metres.
const Margin = 256

// A Map is the features that touch a world. Goroutines may share it.
type Map struct {
	Bounds  Rect // of the world
	Skipped *Skipped

	features [layerCount]*heap
	index    *table
	count    [layerCount]int
	used     [layerCount][levels]bool
}

func squareSide(level int) float64 { return math.Ldexp(finestSquare, 2*level) }

// key orders the squares by layer, level, row and column.
func (m *Map) key(l Layer, level int, p Point) int64 {
	square := func(v, size float64) int64 {
		return int64((min(max(v, -Margin), size+Margin) + Margin) / squareSide(level))
	}
	return int64(l)<<56 | int64(level)<<48 | square(p.Z, m.Bounds.High.Z)<<24 | square(p.X, m.Bounds.High.X)
}

func (m *Map) add(l Layer, f *Feature) {
	var r record
	r.putPoint(f.Box.Low)
	r.putPoint(f.Box.High)
	r = append(r, make(record, headerBytes-len(r))...)
	r.putInt(int64(f.ID.Type))
	r.putInt(f.ID.Number)
	r.putInt(int64(f.Piece))
	r.putTags(f.Tags)
	putList(&r, f.Line, r.putPoint)
	putList(&r, f.Rings, func(ring []Point) { putList(&r, ring, r.putPoint) })
	hash := xxh3.Hash128(r).Bytes()
	copy(r[headerBytes-len(hash):], hash[:])

	level, size := 0, f.Box.Low.To(f.Box.High)
	for level < levels-1 && squareSide(level) < max(size.X, size.Z) {
		level++
	}
	m.index.add(m.key(l, level, f.Box.Low), m.features[l].add(r))
	m.used[l][level] = true
	m.count[l]++
}

func decodeFeature(r record) Feature {
	f := Feature{Box: Rect{r.point(), r.point()}}
	r = r[len(step.Key{}):]
	f.ID, f.Piece, f.Tags = ID{byte(r.int()), r.int()}, int(r.int()), r.tags()
	f.Line = takeList(&r, r.point)
	f.Rings = takeList(&r, func() []Point { return takeList(&r, r.point) })
	return f
}

// Count returns how many features a layer has.
func (m *Map) Count(l Layer) int { return m.count[l] }

// Each visits all features of a layer, one at a time. They may be kept.
func (m *Map) Each(l Layer, visit func(*Feature) error) error {
	return m.features[l].each(func(_ int64, r record) error { return visit(new(decodeFeature(r))) })
}

// Within returns the whole features of a layer whose boxes touch a rectangle, in the order of Each.
func (m *Map) Within(l Layer, r Rect) (features []Feature, err error) {
	err = m.records(l, r, whole, func(found record) { features = append(features, decodeFeature(found)) })
	return features, err
}

// Depend adds to h all that Within would return. It is several times as quick.
func (m *Map) Depend(h *step.Hasher, l Layer, r Rect) {
	var headers []byte
	h.Fail(m.records(l, r, headerBytes, func(found record) { headers = append(headers, found...) }))
	h.Add(headers)
}

// records visits up to so many bytes of each feature whose box touches a rectangle.
func (m *Map) records(l Layer, r Rect, bytes int, visit func(record)) (err error) {
	const row = 1 << 24
	var offsets []int64
	for level, used := range m.used[l] {
		first, last := m.key(l, level, r.Grow(squareSide(level)).Low), m.key(l, level, r.High)
		for columns := last%row - first%row; used && first <= last; first += row {
			if offsets, err = m.index.between(offsets, first, first+columns); err != nil {
				return err
			}
		}
	}
	slices.Sort(offsets)
	for _, at := range offsets {
		found, err := m.features[l].read(at, bytes)
		if err != nil {
			return err
		}
		if header := found; r.Touches(Rect{header.point(), header.point()}) {
			visit(found)
		}
	}
	return nil
}
