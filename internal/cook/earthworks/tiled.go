package earthworks

import (
	"cmp"
	"context"
	"image"
	"io"
	"math"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/farfield/farfield/internal/cook/parallel"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

const (
	// tileSide is in metres, and a whole number of buckets. A tile's roads are solved with all those within tileMargin metres of it,
	// which is nearly always farther than one road's heights depend on another's.
	tileSide, tileMargin = 2048, 400
	// loadedStretches is about how many stay in memory.
	loadedStretches = 160 << 10
)

// Works are solved roads and pads: a [Plan], or [Tiled].
type Works interface {
	Height(at field.Point, sample func(column, row int) float64) float64
	Shape(at field.Point, natural float64) float64
	Clear(at field.Point, radius float64) bool
	Depend(h *step.Hasher, low, high field.Point, metres float64)
	FineSpacing() [2]float64

	empty() *Plan // gives the grid
	shapeSamples(heights, shaped []float32, level int, r image.Rectangle)
	mayShape(box) bool
	failure() error
}

func (p *Plan) empty() *Plan        { return p }
func (p *Plan) mayShape(b box) bool { return !p.index.isEmpty(b) }
func (p *Plan) failure() error      { return nil }

// A Survey gives roads by region. Its functions are called from several goroutines.
type Survey struct {
	// Roads returns at least the whole roads that touch the box between two corners, always in the same order.
	Roads func(low, high field.Point) ([]Road, error)
	Pads  []Pad
	// Sampler returns a function as New takes it, for one goroutine, and where that leaves its first failure.
	Sampler func() (sample func(column, row int) float64, failure *error)
}

// A File is where Tiled keeps its stretches and decals.
type File interface {
	io.ReaderAt
	io.WriterAt
}

// Tiled is a plan of more roads than memory should hold. It is solved tile by tile and kept in a file. Each stretch gets its
// heights from the tile that holds its middle, and is copied to all tiles whose ground it can shape, so the ground has no seams.
type Tiled struct {
	// Decks are those of all bridges.
	Decks []DeckSpan

	plan  *Plan // has no stretches, and all pads
	file  File
	size  int64
	tiles map[image.Point]*tile

	mu     sync.Mutex
	loaded []*tile // the most recently used last
	err    error   // the first failure to read
}

type tile struct {
	shares []share      // by rising solver
	weight int          // its stretches
	plan   func() *Plan // nil unless it is loaded
}

// A share is what the solve of one tile gives to one tile.
type share struct {
	solver            int
	stretches, decals extent
	key               step.Key
}

// An extent is some values in the file.
type extent struct {
	offset int64
	count  int
}

// A rankedDecal knows its place in the order of painting.
type rankedDecal struct {
	source.Decal
	order [3]int64
}

// NewTiled plans the roads and pads of a survey.
func NewTiled(ctx context.Context, grid Grid, survey Survey, file File) (*Tiled, error) {
	sample, failure := survey.Sampler()
	t := &Tiled{plan: New(grid, nil, survey.Pads, sample), file: file, tiles: map[image.Point]*tile{}}
	count := t.locate(t.plan.index.size).Add(image.Pt(1, 1))
	decks := make([][]DeckSpan, count.X*count.Y)
	err := parallel.Each(ctx, len(decks), func(i int) (err error) {
		decks[i], err = t.solve(i, image.Pt(i%count.X, i/count.X), survey)
		return err
	})
	for _, tile := range t.tiles {
		slices.SortFunc(tile.shares, func(a, b share) int { return a.solver - b.solver })
	}
	t.Decks = slices.Concat(decks...)
	return t, cmp.Or(err, *failure)
}

func (t *Tiled) locate(p field.Point) image.Point {
	return t.plan.index.locate(p).Div(tileSide / bucketSide)
}

// over visits the tiles that a box touches.
func (t *Tiled) over(b box) func(yield func(image.Point) bool) {
	return func(yield func(image.Point) bool) {
		first, last := t.locate(b.low), t.locate(b.high)
		for at := first; at.Y <= last.Y; at.Y++ {
			for at.X = first.X; at.X <= last.X; at.X++ {
				if !yield(at) {
					return
				}
			}
		}
	}
}

// solve plans one tile with its surroundings, and keeps what lies in it.
func (t *Tiled) solve(solver int, at image.Point, survey Survey) ([]DeckSpan, error) {
	low := field.Point{X: float64(at.X) * tileSide, Z: float64(at.Y) * tileSide}
	area := grow(low, field.Point{X: low.X + tileSide, Z: low.Z + tileSide}, tileMargin)
	roads, err := survey.Roads(area.low, area.high)
	if err != nil {
		return nil, err
	}
	near := t.plan.index.gather(area).pads
	var pads []Pad
	for _, i := range near {
		pads = append(pads, survey.Pads[i])
	}
	sample, failure := survey.Sampler()
	p := New(t.plan.grid, roads, pads, sample)
	owns := func(a, b field.Point) bool { return t.locate(a.Step(a.To(b), 0.5)) == at }
	for k, i := range near {
		if corner := pads[k].Outline[0]; owns(corner, corner) {
			t.plan.pads[i].height = p.pads[k].height
		}
	}

	given := map[image.Point]*contents{}
	give := func(b box, add func(*contents)) {
		for to := range t.over(b) {
			given[to] = cmp.Or(given[to], new(contents))
			add(given[to])
		}
	}
	for _, s := range p.stretches {
		if owns(s.from, s.to) {
			give(p.reachOf(&s), func(c *contents) { c.stretches = append(c.stretches, s) })
		}
	}
	paint := func(decals []source.Decal, order [2]int64) {
		for i, d := range decals {
			if a, b := (field.Point{X: d.From[0], Z: d.From[1]}), (field.Point{X: d.To[0], Z: d.To[1]}); owns(a, b) {
				give(grow(a, b, d.HalfWidth), func(c *contents) { c.decals = append(c.decals, rankedDecal{d, [3]int64{order[0], order[1], int64(i)}}) })
			}
		}
	}
	paint(p.Decals[:p.banks], [2]int64{math.MinInt64, int64(solver)})
	for i, r := range roads {
		paint(r.appendDecals(nil, Subdivide(p.Lines[i], longestDecal)), r.Order)
	}
	for to, c := range given {
		err = cmp.Or(err, t.store(to, solver, c))
	}
	return slices.Clone(slices.DeleteFunc(p.Decks, func(d DeckSpan) bool { return !owns(d.Line[1], d.Line[2]) })), cmp.Or(err, *failure)
}

type contents struct {
	stretches []stretch
	decals    []rankedDecal
}

// bytesOf returns the memory of values that hold no pointers.
func bytesOf[T stretch | rankedDecal](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

func (t *Tiled) store(at image.Point, solver int, c *contents) error {
	key, first, second := step.KeyOf(c.stretches), bytesOf(c.stretches), bytesOf(c.decals)
	t.mu.Lock()
	defer t.mu.Unlock()
	s := share{solver, extent{t.size, len(c.stretches)}, extent{t.size + int64(len(first)), len(c.decals)}, key}
	t.size += int64(len(first) + len(second))
	to := cmp.Or(t.tiles[at], new(tile))
	t.tiles[at], to.shares, to.weight = to, append(to.shares, s), to.weight+len(c.stretches)
	_, errFirst := t.file.WriteAt(first, s.stretches.offset)
	_, errSecond := t.file.WriteAt(second, s.decals.offset)
	return cmp.Or(errFirst, errSecond)
}

func load[T stretch | rankedDecal](file File, e extent) ([]T, error) {
	values := make([]T, e.count)
	_, err := file.ReadAt(bytesOf(values), e.offset)
	return values, err
}

// at returns the plan of a tile, which is right within that tile only.
func (t *Tiled) at(place image.Point) *Plan {
	wanted := t.tiles[place]
	if wanted == nil {
		return t.plan
	}
	t.mu.Lock()
	if last := len(t.loaded) - 1; last < 0 || t.loaded[last] != wanted {
		t.loaded = append(slices.DeleteFunc(t.loaded, func(other *tile) bool { return other == wanted }), wanted)
	}
	if wanted.plan == nil {
		wanted.plan = sync.OnceValue(func() *Plan { return t.read(wanted) })
		t.evict()
	}
	plan := wanted.plan
	t.mu.Unlock()
	return plan()
}

// evict drops the tiles that were used least recently, but keeps enough for each core to work at a corner of four.
func (t *Tiled) evict() {
	total := 0
	for _, tile := range t.loaded {
		total += tile.weight
	}
	for ; total > loadedStretches && len(t.loaded) > 4+runtime.GOMAXPROCS(0); t.loaded = t.loaded[1:] {
		total, t.loaded[0].plan = total-t.loaded[0].weight, nil
	}
}

func (t *Tiled) read(from *tile) *Plan {
	p := &Plan{grid: t.plan.grid, water: t.plan.water, shoulder: t.plan.shoulder, pads: t.plan.pads, stretches: make([]stretch, 0, from.weight)}
	p.index.open(t.plan.index.size)
	for _, s := range from.shares {
		stretches, err := load[stretch](t.file, s.stretches)
		if err != nil {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.err = cmp.Or(t.err, err)
			return t.plan
		}
		for _, s := range stretches {
			p.addStretch(s)
		}
	}
	for i := range p.pads {
		p.indexPad(int32(i))
	}
	return p
}

// Height is as in Plan.
func (t *Tiled) Height(at field.Point, sample func(column, row int) float64) float64 {
	return t.at(t.locate(at)).Height(at, sample)
}

// Shape is as in Plan.
func (t *Tiled) Shape(at field.Point, natural float64) float64 {
	return t.at(t.locate(at)).Shape(at, natural)
}

// Clear is as in Plan. The ground under a bridge is not clear.
func (t *Tiled) Clear(at field.Point, radius float64) bool {
	for place := range t.over(grow(at, at, max(radius-bankReach, 0))) {
		if !t.at(place).Clear(at, radius) {
			return false
		}
	}
	return true
}

// Depend is as in Plan, but adds whole tiles. It reads nothing.
func (t *Tiled) Depend(h *step.Hasher, low, high field.Point, metres float64) {
	t.plan.Depend(h, low, high, metres)
	for place := range t.over(grow(low, high, metres)) {
		for i := 0; t.tiles[place] != nil && i < len(t.tiles[place].shares); i++ {
			h.Add(t.tiles[place].shares[i].key)
		}
	}
	h.Fail(t.failure())
}

// FineSpacing is as in Plan.
func (t *Tiled) FineSpacing() [2]float64 { return t.plan.FineSpacing() }

// Decals implements source.DecalSource.
func (t *Tiled) Decals(low, high [2]float64) ([]source.Decal, error) {
	var found []rankedDecal
	for place := range t.over(box{field.Point{X: low[0], Z: low[1]}, field.Point{X: high[0], Z: high[1]}}) {
		for i := 0; t.tiles[place] != nil && i < len(t.tiles[place].shares); i++ {
			all, err := load[rankedDecal](t.file, t.tiles[place].shares[i].decals)
			if err != nil {
				return nil, err
			}
			found = append(found, slices.DeleteFunc(all, func(d rankedDecal) bool {
				misses := func(k int) bool {
					return max(d.From[k], d.To[k])+d.HalfWidth < low[k] || min(d.From[k], d.To[k])-d.HalfWidth > high[k]
				}
				return misses(0) || misses(1)
			})...)
		}
	}
	slices.SortStableFunc(found, func(a, b rankedDecal) int { return slices.Compare(a.order[:], b.order[:]) })
	decals := make([]source.Decal, 0, len(found))
	for _, d := range slices.Compact(found) { // two tiles may both have one
		decals = append(decals, d.Decal)
	}
	return decals, nil
}

func (t *Tiled) empty() *Plan { return t.plan }

func (t *Tiled) failure() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}

func (t *Tiled) mayShape(b box) bool {
	for place := range t.over(b) {
		if t.at(place).mayShape(b) {
			return true
		}
	}
	return false
}

func (t *Tiled) shapeSamples(heights, shaped []float32, level int, r image.Rectangle) {
	for place := range t.over(t.plan.boxOf(level, r)) {
		own := image.Rectangle{t.plan.firstSample(level, place, tileSide), t.plan.firstSample(level, place.Add(image.Pt(1, 1)), tileSide)}
		if own = own.Intersect(r); !own.Empty() {
			t.at(place).shapePart(heights, shaped, level, r, own)
		}
	}
}
