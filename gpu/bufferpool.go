package gpu

import (
	"fmt"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/suballoc"
)

const (
	// SlabBytes is the size of a pool's first slabs, and the most that one range may have.
	SlabBytes = 4 << 20
	// After every slabsPerSize a pool's slabs double in size, up to the largest storage buffer that every device binds.
	slabsPerSize, doublings = 16, 5
)

// SlabSize returns the bytes in a pool's slab of some number.
func SlabSize(number int) int64 { return SlabBytes << min(number/slabsPerSize, doublings) }

// SlabsWithin returns how many slabs a pool can have in some bytes, and what they take.
func SlabsWithin(limit int64) (slabs int, bytes int64) {
	for ; slabs < slabsPerSize*doublings && bytes+SlabSize(slabs) <= limit; slabs++ {
		bytes += SlabSize(slabs)
	}
	largest := max(limit-bytes, 0) / SlabSize(slabs)
	return slabs + int(largest), bytes + largest*SlabSize(slabs)
}

// errPoolLimit is made once: a full pool is asked again every frame.
var errPoolLimit = fmt.Errorf("the pool is at its limit of slabs: %w", ErrBudget)

// A BufferPoolDesc describes a BufferPool.
type BufferPoolDesc struct {
	Name  string
	Usage Usage
	// Align divides every offset and rounds every size. It is a multiple of 4, such as a vertex's size; 0 means 4.
	Align int
	// Layout, if set, has one binding for a buffer, and gives each slab a Set that binds all of it.
	Layout *SetLayout
	// KeepsEmpty has the pool hold on to an empty slab, until Truncate takes it.
	KeepsEmpty bool
}

// A BufferPool suballocates ranges of any size from slabs, each of which is one buffer.
type BufferPool struct {
	d               *Device
	desc            BufferPoolDesc
	account         int
	slabs           []slab // without a buffer where a number is not in use
	held, limit     int
	allocated, used int64
}

type slab struct {
	buffer *Buffer
	set    *Set
	ranges suballoc.Ranges // in units of Align
}

// A Range is part of one of a pool's buffers. The zero Range is none.
type Range struct {
	Slab         int // a small number, fixed while the range lives
	Offset, Size int64
	pool         *BufferPool
}

// NewBufferPool creates a pool, which holds no memory yet.
func (d *Device) NewBufferPool(desc BufferPoolDesc) *BufferPool {
	if desc.Align < 0 || desc.Align%4 != 0 {
		panic("gpu: a pool's alignment must be a multiple of 4")
	}
	desc.Align = max(desc.Align, 4)
	p := &BufferPool{d: d, desc: desc, account: d.memory.account(desc.Name), limit: math.MaxInt}
	d.resources = append(d.resources, p)
	return p
}

// SetLimit lets the pool allocate only from slabs whose numbers are below a limit; at first only the budget limits it. It keeps
// the others until they empty.
func (p *BufferPool) SetLimit(slabs int) { p.limit = slabs }

// Slabs returns how many slabs the pool holds. Their numbers may have gaps.
func (p *BufferPool) Slabs() int { return p.held }

// Allocated returns the bytes in those slabs.
func (p *BufferPool) Allocated() int64 { return p.allocated }

// Extent returns the bytes that the pool would have without those gaps. A limit of fewer leaves out a slab that it holds.
func (p *BufferPool) Extent() (bytes int64) {
	var below int64
	for number := range p.slabs {
		below += SlabSize(number)
		if p.slabs[number].buffer != nil {
			bytes = below
		}
	}
	return bytes
}

// Truncate takes away the slabs beyond the limit from a pool without a Layout, and appends their buffers to a list. The caller
// must destroy those, and must not free their ranges.
func (p *BufferPool) Truncate(buffers []*Buffer) []*Buffer {
	for number := p.limit; number < len(p.slabs); number++ {
		if s := &p.slabs[number]; s.buffer != nil {
			p.use(-int64(s.ranges.Used() * p.desc.Align))
			p.held, p.allocated = p.held-1, p.allocated-s.buffer.Size()
			buffers, *s = append(buffers, s.buffer), slab{}
		}
	}
	return buffers
}

// Range returns a range that Alloc has given, for an owner that keeps only its numbers.
func (p *BufferPool) Range(slab int, offset, size int64) Range { return Range{slab, offset, size, p} }

// Used returns the bytes that have been allocated from the pool and not freed.
func (p *BufferPool) Used() int64 { return p.used }

// Set returns the descriptor set of a slab, if the pool was given a layout.
func (p *BufferPool) Set(slab int) *Set { return p.slabs[slab].set }

func (p *BufferPool) units(bytes int64) int { return (int(bytes) + p.desc.Align - 1) / p.desc.Align }

func (p *BufferPool) use(bytes int64) {
	p.used += bytes
	p.d.memory.occupy(p.account, bytes)
}

// Alloc takes a range from the lowest slab that has room, so that the highest tend to empty. If it needs a slab and
// may not have one, the error wraps ErrBudget.
func (p *BufferPool) Alloc(size int64) (Range, error) {
	units := p.units(size)
	if size <= 0 || units > SlabBytes/p.desc.Align {
		return Range{}, fmt.Errorf("%s: %d bytes do not fit a slab of %d", p.desc.Name, size, SlabBytes)
	}
	for {
		for number := range min(len(p.slabs), p.limit) {
			if start, ok := p.slabs[number].ranges.Alloc(units); ok {
				p.use(int64(units * p.desc.Align))
				if p.held < p.limit && p.allocated-p.used < SlabSize(p.held)/4 {
					p.d.memory.nextSlab = max(p.d.memory.nextSlab, SlabSize(p.held))
				}
				return Range{number, int64(start * p.desc.Align), size, p}, nil
			}
		}
		if err := p.grow(); err != nil {
			return Range{}, err
		}
	}
}

// grow adds the slab with the lowest number that is not in use.
func (p *BufferPool) grow() (err error) {
	number := slices.IndexFunc(p.slabs, func(s slab) bool { return s.buffer == nil })
	if number < 0 {
		number, p.slabs = len(p.slabs), append(p.slabs, slab{})
	}
	s, size := &p.slabs[number], SlabSize(number)
	if number >= p.limit {
		return errPoolLimit
	} else if !p.d.memory.fits(size) {
		return ErrBudget
	}
	name := fmt.Sprintf("%s, slab %d", p.desc.Name, number)
	if s.buffer, err = p.d.newBuffer(BufferDesc{Name: name, Pool: p.desc.Name, Size: size, Usage: p.desc.Usage}, true); err != nil {
		return err
	}
	s.ranges, p.held, p.allocated = suballoc.NewRanges(int(size)/p.desc.Align), p.held+1, p.allocated+size
	if p.desc.Layout != nil {
		if s.set, err = p.desc.Layout.NewSet(name, Binding{Buffer: s.buffer}); err != nil {
			p.freeSlab(s)
		}
	}
	return err
}

func (p *BufferPool) freeSlab(s *slab) {
	p.held, p.allocated = p.held-1, p.allocated-s.buffer.Size()
	s.set.Destroy()
	s.buffer.Destroy()
	*s = slab{}
}

// Destroy implements Resource. The pool's ranges go with it, and freeing them afterwards does nothing.
func (p *BufferPool) Destroy() {
	if p == nil || !p.d.untrack(p) {
		return
	}
	for i := range p.slabs {
		if s := &p.slabs[i]; s.buffer != nil {
			p.freeSlab(s)
		}
	}
	p.use(-p.used)
	p.slabs = nil
}

// Buffer returns the buffer that the range is part of.
func (r Range) Buffer() *Buffer { return r.pool.slabs[r.Slab].buffer }

// Free gives the range back at once, and its slab if that is then empty. For the zero Range it does nothing.
func (r Range) Free() {
	p := r.pool
	if p == nil || p.slabs == nil {
		return
	}
	s, units := &p.slabs[r.Slab], p.units(r.Size)
	s.ranges.Free(p.units(r.Offset), units)
	p.use(-int64(units * p.desc.Align))
	if s.ranges.Used() == 0 && !p.desc.KeepsEmpty {
		p.freeSlab(s)
	}
}
