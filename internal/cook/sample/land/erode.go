package land

import (
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// Mountains are what is left when rivers have cut as deep as they can. By the stream power law, a stream that has
// settled is the less steep the more land it drains. So, given who drains into whom, all heights follow in one walk
// uphill from the valley floor; and given the heights, the drainage follows. Alternating the two, from a coarse grid
// to a fine one, gives branching valleys and sharp ridges in a few passes, where simulated rain needs thousands.

const (
	talus       = 1.05  // the steepest slope, which is that of ground that drains nothing
	channelArea = 1.2e5 // square metres drained where a stream has halved that slope
)

// A basin is one grid of the erosion.
type basin struct {
	*field.Grid           // metres above the valley floors
	uplift      []float32 // how steep each node wants to be; 0 on a valley floor
	order       []int32   // every node, each after the one that it drains into
	receiver    []int32
	drained     []float32 // square metres
}

// erode returns the mountains' heights above the valley floors, and the area that drains through each node.
func (l *Land) erode(quads int) (mountains, drained *field.Grid) {
	seed, breadth := l.seed.For("erosion"), l.trip.breadth
	uplift := field.NewGrid(field.Point{}, l.Size, min(quads, 1024), func(p field.Point) float64 {
		upland := l.upland(p)
		foothills := 0.6*field.Smooth(-60*breadth, 480*breadth, upland) + 0.4*field.Smooth(400*breadth, 2000*breadth, upland)
		if upland <= 0 {
			return 0
		}
		return foothills * field.Clamp(1+0.42*seed.Noise(p, 3300*breadth, 3), 0.5, 1.35)
	})
	var b *basin
	for n, passes := 64, 40; n <= quads; n, passes = n*2, max(passes*2/5, 3) {
		coarse, step := b, l.Size/float64(n)
		b = &basin{Grid: field.NewGrid(field.Point{}, l.Size, n, func(p field.Point) float64 {
			bumps := uplift.At(p) * step * 0.3 * seed.Noise(p, 2.3*step, 1)
			if coarse == nil {
				return uplift.At(p)*l.Relief/2 + 4*bumps
			}
			// Bending the coarser grid as it is refined keeps its valleys from running along its axes.
			bend := field.Point{X: seed.At(n, 1).Noise(p, 7*step, 1), Z: seed.At(n, 2).Noise(p, 7*step, 1)}
			return coarse.Cubic(p.Step(bend, 2.2*step*uplift.At(p))) + bumps
		})}
		b.uplift = field.NewGrid(field.Point{}, l.Size, n, func(p field.Point) float64 {
			// Bands of harder and softer rock keep the slopes from being planes.
			return uplift.At(p) * (1 + 0.4*seed.Noise(p, 420*breadth, 2))
		}).Values
		b.receiver, b.drained = make([]int32, len(b.Values)), make([]float32, len(b.Values))
		for range passes {
			b.drain(seed.At(n, 0))
			b.settle()
		}
	}
	scale := float32(l.Relief) / slices.Max(b.Values)
	for i := range b.Values {
		b.Values[i] *= scale
	}
	return b.Grid, &field.Grid{Step: b.Step, Side: b.Side, Values: b.drained}
}

// drain floods the land upwards from the valley floors, lowest node first (Priority-Flood). A node drains into a
// neighbour that was reached before it, so even a pit finds a way out and there are no cycles.
func (b *basin) drain(seed field.Seed) {
	const unseen, queued, done = 0, 1, 2
	state := make([]uint8, len(b.Values))
	var front queue
	for i, uplift := range b.uplift {
		if uplift <= 0 {
			b.Values[i], state[i] = 0, queued
			front.push(0, int32(i))
		}
	}
	b.order = b.order[:0]
	for len(front) > 0 {
		i := int(front.pop())
		x, z, best := i%b.Side, i/b.Side, math.Inf(-1)
		b.receiver[i], b.drained[i], state[i] = int32(i), float32(b.Step*b.Step), done
		b.order = append(b.order, int32(i))
		dice := seed.At(x, z)
		for nz := max(z-1, 0); nz <= min(z+1, b.Side-1); nz++ {
			for nx := max(x-1, 0); nx <= min(x+1, b.Side-1); nx++ {
				switch j := nz*b.Side + nx; {
				case state[j] == unseen:
					state[j] = queued
					front.push(b.Values[j], int32(j))
				case state[j] == done && j != i && b.uplift[i] > 0:
					// Loaded dice, not the steepest way down, or streams would run in only eight directions.
					dice >>= 7
					fall := float64(b.Values[i]-b.Values[j]) * (0.3 + float64(dice&127)/127)
					if nx != x && nz != z {
						fall /= math.Sqrt2
					}
					if fall > best {
						best, b.receiver[i] = fall, int32(j)
					}
				}
			}
		}
	}
	for _, i := range slices.Backward(b.order) {
		if to := b.receiver[i]; to != i {
			b.drained[to] += b.drained[i]
		}
	}
}

// settle moves each node towards the height at which its stream would be at rest.
func (b *basin) settle() {
	for _, i := range b.order {
		to := b.receiver[i]
		run := b.Step
		if gap := max(i-to, to-i); gap != 1 && int(gap) != b.Side {
			run *= math.Sqrt2
		}
		slope := talus * float64(b.uplift[i]) / (1 + math.Sqrt(float64(b.drained[i])/channelArea))
		b.Values[i] = float32(field.Mix(float64(b.Values[i]), float64(b.Values[to])+slope*run, 0.6))
	}
}

// A queue is a binary heap of nodes. Each entry holds a height above a node's number, so that ties break by number.
type queue []uint64

func (q *queue) push(height float32, node int32) {
	entry := uint64(math.Float32bits(max(height, 0)))<<32 | uint64(node) // such floats sort as their bits do
	heap := append(*q, entry)
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2] > entry; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i], *q = entry, heap
}

func (q *queue) pop() int32 {
	heap := *q
	top, n := heap[0], len(heap)-1
	i, last := 0, heap[n]
	for child := 1; child < n; i, child = child, 2*child+1 {
		if heap[child+1] < heap[child] {
			child++
		}
		if heap[child] >= last {
			break
		}
		heap[i] = heap[child]
	}
	heap[i], *q = last, heap[:n]
	return int32(uint32(top))
}
