package scene

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/streamer"
)

// loader is the Scene as the streamer sees it.
type loader Scene

const (
	objectCost = 70 * time.Nanosecond // on the fixed clock

	// releaseChunks is how many chunks one step of unloading returns.
	releaseChunks = 8
)

func (c *loader) Decode(it streamer.Item, stored, out []byte) error {
	raw, err := block.Unpack(it, stored, out)
	if err != nil {
		return err
	}
	objects := block.As[assets.Object](it, out)
	if err := c.world.DecodeCell(objects, raw); err != nil {
		return err
	}
	slices.SortFunc(objects, func(a, b assets.Object) int {
		return cmp.Or(cmp.Compare(b.Scale*c.spheres[b.Model].radius, a.Scale*c.spheres[a.Model].radius), cmp.Compare(a.ID, b.ID))
	})
	return nil
}

func (c *loader) Integrate(it streamer.Item, data []byte, done int) streamer.Step {
	if len(c.spare) == 0 {
		if !c.streamer.Reserve(chunkBytes) {
			return streamer.Step{Status: streamer.NoRoom}
		}
		c.spare = append(c.spare, new(chunk))
	}
	cell, k := c.cells[it.ID], pop(&c.spare)
	if cell == nil {
		cell = c.newCell(it.ID)
	}
	cell.chunks = append(cell.chunks, k)

	rest := block.As[assets.Object](it, data)[done:]
	k.count = min(len(rest), chunkObjects)
	for i, o := range rest[:k.count] {
		sin, cos := math.Sincos(float64(o.Yaw))
		s := c.spheres[o.Model]
		k.objects[i] = Object{
			X: o.Position[0], Y: o.Position[1], Z: o.Position[2], Middle: o.Position[1] + s.middle*o.Scale, Radius: s.radius * o.Scale,
			Scale: o.Scale, Model: o.Model, Level: lod.NoLevel, Sin: float32(sin), Cos: float32(cos), ID: o.ID,
		}
		cell.grow(&k.objects[i])
	}
	step := streamer.Step{Status: streamer.More, Done: done + k.count, Cost: time.Duration(k.count) * objectCost}
	if k.count == len(rest) {
		step.Status = streamer.Finished
	}
	return step
}

func (c *loader) newCell(id uint64) *Cell {
	if len(c.spareCells) == 0 {
		c.spareCells = append(c.spareCells, &Cell{chunks: make([]*chunk, 0, 8)})
	}
	const far = math.MaxFloat32
	cell, a := pop(&c.spareCells), block.Address(id)
	*cell = Cell{X: a.X, Z: a.Z, Min: [3]float32{far, far, far}, Max: [3]float32{-far, -far, -far}, chunks: cell.chunks}
	c.cells[id] = cell
	return cell
}

// find keeps the live cells in the world's order, so that the picture does not depend on which arrived first.
func (c *loader) find(cell *Cell) (int, bool) {
	return slices.BinarySearchFunc(c.live, cell, func(a, b *Cell) int { return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X)) })
}

func (c *loader) Activate(id uint64) {
	c.versions++
	c.cells[id].Version = c.versions
	at, _ := c.find(c.cells[id])
	c.live = slices.Insert(c.live, at, c.cells[id])
}

func (c *loader) Release(id uint64) streamer.Step {
	cell := c.cells[id]
	if cell == nil {
		return block.Done()
	}
	if at, live := c.find(cell); live {
		c.live = slices.Delete(c.live, at, at+1)
	}
	for range min(len(cell.chunks), releaseChunks) {
		c.spare = append(c.spare, pop(&cell.chunks))
	}
	if len(cell.chunks) > 0 {
		return streamer.Step{Status: streamer.More, Cost: block.Cost(0)}
	}
	delete(c.cells, id)
	c.spareCells = append(c.spareCells, cell)
	return block.Done()
}

func (c *loader) Describe(id uint64) string { return block.Address(id).String() }

func pop[T any](stack *[]T) T {
	last := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return last
}
