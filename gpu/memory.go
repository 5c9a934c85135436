package gpu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/farfield/farfield/gpu/internal/vk"
)

// SlabBytes is the size of the pieces in which pools take device-local memory.
const SlabBytes = 4 << 20

var (
	// ErrBudget means that an allocation would pass the budget, or its pool's limit.
	ErrBudget = errors.New("over the VRAM budget")
	// ErrOutOfMemory means that the driver refused an allocation that the budget allowed.
	ErrOutOfMemory = vk.ErrOutOfMemory
)

// A Place is a kind of memory.
type Place uint8

// The places of a buffer. Only the first is charged to the budget, also on a device whose memory is all one.
const (
	DeviceLocal Place = iota // the GPU alone can reach it
	HostWrite                // mapped and coherent; slow for the CPU to read
	HostRead                 // mapped and cached; see Buffer.Invalidate
)

// Memory is a device's account, in bytes as given to vkAllocateMemory.
type Memory struct {
	Budget          int64
	Allocated, Peak int64 // device-local
	Occupied        int64 // the part of Allocated that is in use: dedicated resources, ranges and layers
	Host, HostPeak  int64 // mapped memory, which counts as RAM
	Objects         int64 // Vulkan objects of all kinds; if it keeps growing, something leaks
	Refusals        int64 // allocations that the budget allowed and the driver did not
	// Pools divides the device-local figures by name. The first is the slabs that no pool holds just now.
	// It belongs to the device, and changes with it.
	Pools []PoolMemory
}

// PoolMemory is the account of the pools and dedicated resources that share one name.
type PoolMemory struct {
	Name                      string
	Allocated, Peak, Occupied int64
}

// A block is one allocation.
type block struct {
	vk.Object
	bytes   int64
	kind    int // its memory type
	account int // in Pools; -1 for host memory
}

type memory struct {
	Memory
	d          *Device
	spare      []block // slabs kept for the next pool, since allocating is slow
	stock      stockroom
	driverHeap int // -1 where the driver gives no figures
}

const spareAccount = 0

func (m *memory) open(d *Device) {
	m.d, m.driverHeap = d, -1
	m.account("spare slabs")
	if types := d.physical.MemoryTypes; slices.Contains(d.physical.Extensions, budgetExtension) {
		m.driverHeap = types[memoryType(types, ^uint32(0), DeviceLocal)].Heap
	}
}

// Memory returns the account.
func (d *Device) Memory() Memory {
	d.memory.Objects = d.vk.Objects.Load()
	return d.memory.Memory
}

// DriverMemory returns the driver's own figures for the device-local heap: what this process uses, and what it may.
// They are missing without VK_EXT_memory_budget. Some drivers ask the kernel, so once a second is often enough.
func (d *Device) DriverMemory() (usage, budget int64, ok bool) {
	if d.memory.driverHeap < 0 {
		return 0, 0, false
	}
	usage, budget = d.physical.HeapBudget(d.memory.driverHeap)
	return usage, budget, true
}

// SetBudget changes the budget; 0 is the whole heap. It takes nothing from its owner: while more is allocated than the
// budget allows, allocations fail and each slab that comes back is freed.
func (d *Device) SetBudget(bytes int64) {
	if bytes <= 0 {
		bytes = d.info.HeapBytes
	}
	d.memory.Budget = bytes
	d.memory.trim(bytes)
}

// memoryType picks among the allowed types, or returns -1. It keeps out of memory that is both local and mappable
// while there is any other: on a discrete card that is a small window, and it is VRAM.
func memoryType(types []vk.MemoryType, allowed uint32, place Place) int {
	best, least := -1, 0
	for i, t := range types {
		fits, faults := t.Visible, [2]bool{t.Local, t.Cached != (place == HostRead)}
		switch place {
		case DeviceLocal:
			fits, faults = t.Local, [2]bool{t.Visible}
		case HostWrite:
			fits = t.Visible && t.Coherent
		case HostRead:
		}
		cost := 0
		for _, fault := range faults {
			if cost *= 2; fault {
				cost++
			}
		}
		if fits && !t.Special && allowed&(1<<i) != 0 && (best < 0 || cost < least) {
			best, least = i, cost
		}
	}
	return best
}

func (m *memory) account(name string) int {
	i := slices.IndexFunc(m.Pools, func(p PoolMemory) bool { return p.Name == name })
	if i < 0 {
		i, m.Pools = len(m.Pools), append(m.Pools, PoolMemory{Name: name})
	}
	return i
}

func (m *memory) charge(account int, bytes int64) {
	if account < 0 {
		m.Host += bytes
		m.HostPeak = max(m.HostPeak, m.Host)
		return
	}
	p := &m.Pools[account]
	m.Allocated, p.Allocated = m.Allocated+bytes, p.Allocated+bytes
	m.Peak, p.Peak = max(m.Peak, m.Allocated), max(p.Peak, p.Allocated)
}

func (m *memory) occupy(account int, bytes int64) {
	if account >= 0 {
		m.Occupied += bytes
		m.Pools[account].Occupied += bytes
	}
}

// fits reports whether the budget has room for more, once the spare slabs have gone.
func (m *memory) fits(bytes int64) bool {
	return m.Allocated-m.Pools[spareAccount].Allocated+bytes <= m.Budget
}

// trim frees spare slabs until no more than limit is allocated, or none is left.
func (m *memory) trim(limit int64) {
	if m.Allocated > limit {
		m.takeDelivery()
	}
	for m.Allocated > limit && len(m.spare) > 0 {
		last := m.spare[len(m.spare)-1]
		m.spare = m.spare[:len(m.spare)-1]
		m.free(last)
	}
}

// allocate and the stockroom are the only callers of vkAllocateMemory.
func (m *memory) allocate(name string, account int, needs vk.Needs, place Place, image vk.Handle) (block, error) {
	kind := memoryType(m.d.physical.MemoryTypes, needs.Types, place)
	if kind < 0 {
		return block{}, fmt.Errorf("%s: the device has no memory of the right type", name)
	}
	if place == DeviceLocal {
		if !m.fits(needs.Bytes) {
			return block{}, fmt.Errorf("%s needs %.1f MiB: %w", name, float64(needs.Bytes)/(1<<20), ErrBudget)
		}
		m.trim(m.Budget - needs.Bytes)
	}
	o, err := m.d.vk.Allocate(name, needs.Bytes, kind, image)
	if errors.Is(err, ErrOutOfMemory) && len(m.spare) > 0 {
		m.trim(0)
		o, err = m.d.vk.Allocate(name, needs.Bytes, kind, image)
	}
	if err != nil {
		if errors.Is(err, ErrOutOfMemory) {
			m.Refusals++
			err = fmt.Errorf("%w; close other programs that use the card", err)
		}
		return block{}, fmt.Errorf("%s needs %d KiB: %w", name, (needs.Bytes+1023)>>10, err)
	}
	m.charge(account, needs.Bytes)
	return block{o, needs.Bytes, kind, account}, nil
}

func (m *memory) free(b block) {
	m.takeDelivery() // so that the peak that was charged is one that really was
	m.d.vk.Destroy(b.Object)
	m.charge(b.account, -b.bytes)
}

func (m *memory) move(b block, account int) block {
	m.charge(b.account, -b.bytes)
	m.charge(account, b.bytes)
	b.account = account
	return b
}

// A backing says where a resource's memory comes from.
type backing struct {
	pool  string
	place Place
	slab  bool
}

// back finds memory for a new buffer or image, and binds it.
func (m *memory) back(o vk.Object, needs vk.Needs, name string, from backing) (b block, err error) {
	account := -1
	if from.pool == "" {
		from.pool = name
	}
	if from.place == DeviceLocal {
		account = m.account(from.pool)
	}
	if from.slab && len(m.spare) == 0 {
		m.takeDelivery()
	}
	spare := slices.IndexFunc(m.spare, func(b block) bool { return needs.Types&(1<<b.kind) != 0 })
	switch {
	case from.slab && needs.Bytes > SlabBytes:
		return block{}, fmt.Errorf("%s: the driver wants %d bytes, which is more than a slab", name, needs.Bytes)
	case from.slab && spare >= 0:
		b = m.move(m.spare[spare], account)
		m.spare = slices.Delete(m.spare, spare, spare+1)
	case from.slab:
		b, err = m.allocate("a slab", account, vk.Needs{Bytes: SlabBytes, Types: needs.Types}, DeviceLocal, 0)
	case o.Kind == vk.KindImage:
		b, err = m.allocate(name, account, needs, from.place, o.Handle)
	default:
		b, err = m.allocate(name, account, needs, from.place, 0)
	}
	if err != nil {
		return block{}, err
	}
	if err := m.d.vk.Bind(o, b.Object); err != nil {
		m.free(b)
		return block{}, fmt.Errorf("%s: %w", name, err)
	}
	if from.slab {
		m.stock.kind = b.kind + 1
	} else {
		m.occupy(account, b.bytes)
	}
	return b, nil
}

// release takes back what back gave.
func (m *memory) release(b block, slab bool) {
	if slab {
		m.spare = append(m.spare, m.move(b, spareAccount))
		m.trim(m.Budget)
		return
	}
	m.occupy(b.account, -b.bytes)
	m.free(b)
}
