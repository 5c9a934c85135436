package cook

import (
	"image"
	"math/bits"
	"math/rand/v2"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/parallel"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// key starts the key of a step, with its name and some of what it reads.
func (c *cooker) key(name string, values ...any) *step.Hasher {
	h := new(step.Hasher)
	h.Add(c.program, name)
	h.Add(values...)
	return h
}

// depend adds what a part of the source, such as its Ground, depends on within r.
func (c *cooker) depend(h *step.Hasher, part any, r image.Rectangle) {
	if c.identity != (step.Key{}) {
		h.Add(c.identity)
	} else {
		source.Depend(h, part, r)
	}
}

// run returns the result of a step. compute must read nothing that h lacks.
func run[T any](c *cooker, h *step.Hasher, compute func(out *step.Output) (T, error)) (step.Result[T], error) {
	if err := h.Err(); err != nil {
		return step.Result[T]{}, err
	}
	return step.Run(c.ctx, c.store, h.Key(), func(out *step.Output) (value T, err error) {
		if value, err = compute(out); err == nil {
			err = c.unchanged()
		}
		return value, err
	})
}

// unchanged keeps what was read from a file while it was being saved out of the store, where it would have the key of other contents.
func (c *cooker) unchanged() error {
	if c.src.Unchanged == nil {
		return nil
	}
	return c.src.Unchanged()
}

// writer returns the Writer with which a step packs blocks into its data.
func (c *cooker) writer(out *step.Output) *assets.Writer {
	return assets.NewFragmentWriter(&c.info, out, c.lossy)
}

// add makes the blocks of a step part of the world.
func (c *cooker) add(f assets.Fragment, data step.Data) error {
	if c.out == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.out.AddFragment(f, c.joined.Add(data))
}

// A shard is one of some equal shares of a cook.
type shard struct{ number, of int }

var whole = shard{0, 1}

// own runs the shard's share of n jobs, on all cores. That is a range of them, so neighbours should have close numbers.
func (c *cooker) own(s stage, n int, job func(i int) error) error {
	first, end := ceilDiv(c.shard.number*n, c.shard.of), ceilDiv((c.shard.number+1)*n, c.shard.of)
	return c.each(s, end-first, func(i int) error { return job(first + i) })
}

// all runs every one of n jobs. Each shard does so in an order of its own, so that they do not all wait for the same step.
func (c *cooker) all(s stage, n int, job func(i int) error) error {
	if c.shard == whole {
		return c.each(s, n, job)
	}
	order := rand.New(rand.NewPCG(uint64(c.shard.number), 0)).Perm(n)
	return c.each(s, n, func(i int) error { return job(order[i]) })
}

func (c *cooker) each(s stage, n int, job func(i int) error) error {
	c.meter.advance(s, 0)
	return parallel.Each(c.ctx, n, func(i int) error {
		err := job(i)
		if err == nil {
			c.meter.advance(s, 1/float64(n))
		}
		return err
	})
}

// A grid numbers the regions of some steps along a Z-shaped curve, so that a range of them is compact.
type grid struct{ nx, nz int }

// gridOf returns the grid of regions of some side that cover nx by nz things.
func gridOf(nx, nz, side int) grid { return grid{ceilDiv(nx, side), ceilDiv(nz, side)} }

func (g grid) count() int { return g.nx * g.nz }

func (g grid) bounds() image.Rectangle { return image.Rect(0, 0, g.nx, g.nz) }

func (g grid) at(i int) (p image.Point) {
	for side := 1 << bits.Len(uint(max(g.nx, g.nz)-1)) >> 1; side > 0; side /= 2 {
		for quarter := range 4 {
			q := p.Add(image.Pt(quarter%2, quarter/2).Mul(side))
			inside := clamp(g.nx-q.X, 0, side) * clamp(g.nz-q.Y, 0, side)
			if i < inside {
				p = q
				break
			}
			i -= inside
		}
	}
	return p
}

func square(x, z, side int) image.Rectangle {
	return image.Rect(x*side, z*side, (x+1)*side, (z+1)*side)
}

// points visits those of a rectangle, row by row.
func points(r image.Rectangle) func(yield func(image.Point) bool) {
	return func(yield func(image.Point) bool) {
		for i := range r.Dx() * r.Dy() {
			if !yield(r.Min.Add(image.Pt(i%r.Dx(), i/r.Dx()))) {
				return
			}
		}
	}
}

// A memo remembers results for the rest of a cook, so that their keys are worked out only once.
type memo[K comparable, V any] struct {
	mu    sync.Mutex
	known map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, find func() (V, error)) (V, error) {
	m.mu.Lock()
	if m.known == nil {
		m.known = map[K]func() (V, error){}
	}
	if m.known[key] == nil {
		m.known[key] = sync.OnceValues(find)
	}
	once := m.known[key]
	m.mu.Unlock()
	return once()
}

// enter waits for one of a limited number of places, and returns the function that leaves it.
func enter(places chan struct{}) (leave func()) {
	places <- struct{}{}
	return func() { <-places }
}

func inOrder(phases ...func() error) error {
	for _, phase := range phases {
		if err := phase(); err != nil {
			return err
		}
	}
	return nil
}
