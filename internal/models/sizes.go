package models

import (
	"errors"
	"slices"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/vram"
)

// ClusterPool is the name of the page cache and of a frame's lists in the device's account.
const ClusterPool = "clusters"

const (
	instanceBytes, bucketBytes = 64, 32
	// An entry has 8 bytes in the cut, 4 in the draw order, and its share of the two lists of groups.
	entryBytes = 8 + 4 + 2*8/glsl.EntriesPerGroup

	leastInstances, leastEntries = 1 << 16, 1 << 17
	// A list has no more entries than one dispatch has threads on every device.
	mostEntries = 1 << 21

	// The cache has at least leastCache, or up to maxLeastCache if the world's roots need that. With room it starts at firstCache.
	leastCache, maxLeastCache, firstCache = 4 << 20, 16 << 20, 16 << 20
	// maxCache has as many buckets as a draw's first vertex can number.
	maxCache  = 2000 << 20
	cacheStep = 1 << 20

	// overlapFrames is how long new buffers wait for room beside the old ones. Dropping slabs of the victim cache takes three frames.
	overlapFrames = 3

	// listPadding is for the alignment of the buffers.
	listPadding = 64 << 10

	// The lists grow once a frame has filled this share. Detail is lowered from the second on, so that they never overflow.
	growAt, coarsenAt = 0.75, 0.9
)

// Sizes are the parts of the VRAM plan that go to clusters. They follow what views need, and not the world.
type Sizes struct {
	CacheBytes int64
	// A frame can draw so many objects, and so many of their clusters.
	Instances, Entries int
}

// LeastSizes are the least for a world without models.
var LeastSizes = Sizes{leastCache, leastInstances, leastEntries}

// buckets returns one for each cluster that the cache can hold, and one for bounds.
func (s Sizes) buckets() int { return int(s.CacheBytes/bytesPerRecord) + 1 }

// Bytes returns the VRAM that they take.
func (s Sizes) Bytes() int64 {
	if s == (Sizes{}) {
		return 0
	}
	return s.CacheBytes + int64(s.Instances*instanceBytes+s.Entries*entryBytes+s.buckets()*(bucketBytes+gpu.IndirectBytes)) + listPadding
}

func roundUpCache(bytes int64) int64 { return (bytes + cacheStep - 1) / cacheStep * cacheStep }

// Share returns the clusters' terms in the VRAM budget.
func (d *Drawer) Share() vram.Share {
	return vram.Share{Pool: d, Weight: 13, Min: d.least().Bytes(), Step: 2 * cacheStep}
}

func (d *Drawer) least() Sizes {
	return Sizes{min(max(roundUpCache(d.cache.worldRootBytes*5/4), leastCache), maxLeastCache), leastInstances, leastEntries}
}

// cacheSizes returns the size of cache that recent views need, and the size that it would have next if there were room.
func (d *Drawer) cacheSizes() (needed, wanted int64) {
	pages, least := &d.cache.pages, d.least().CacheBytes
	most := max(min(roundUpCache(d.cache.pageBytes*5/4), d.ctx.Device.Info().MaxStorageBytes&^(cacheStep-1), maxCache), least)
	needed, wanted = max(roundUpCache(pages.needed*4/3), least), max(pages.size, firstCache)
	// Twice the need leaves room for prefetching and for a denser view. In a small budget, the victim cache has more use for that memory.
	if roomy := roundUpCache(min(2*pages.needed, d.ctx.Device.Memory().Budget/3)); max(needed, roomy*7/8) > pages.size {
		wanted = max(wanted, needed, roomy, roundUpCache(pages.size*3/2))
	} else if d.ctx.NoEviction && (pages.Closed || pages.Bytes() > pages.size*3/4) {
		wanted = 2 * pages.size
	} else if pages.Bytes() > pages.size*3/4 {
		wanted = max(wanted, min(2*pages.size, feature.InPlaceBytes))
	}
	if wanted > pages.size && wanted > most*3/4 { // the last step would be too small to be worth its copy
		wanted = most
	}
	return min(needed, most), max(min(wanted, most), pages.size)
}

// Demand implements vram.Pool.
func (d *Drawer) Demand() vram.Demand {
	with := func(cache int64) int64 { return Sizes{cache, d.wanted.Instances, d.wanted.Entries}.Bytes() }
	needed, wanted := d.cacheSizes()
	demand := vram.Demand{Allocated: d.sizes.Bytes(), Urgent: with(d.least().CacheBytes), Needed: with(needed), Wanted: with(wanted), Overlap: d.overlap}
	for _, b := range d.retired {
		demand.Allocated += b.VRAM()
	}
	return demand
}

// SetLimit implements vram.Pool.
func (d *Drawer) SetLimit(bytes int64) { d.limit = bytes }

// nextSizes returns the sizes that the limit allows. The lists come first, since objects go missing when those are short.
func (d *Drawer) nextSizes() Sizes {
	s := d.least()
	for s.Instances < d.wanted.Instances && s.Bytes()+int64(s.Instances*instanceBytes) <= d.limit {
		s.Instances *= 2
	}
	for s.Entries < d.wanted.Entries && s.Bytes()+int64(s.Entries*entryBytes) <= d.limit {
		s.Entries *= 2
	}
	const stepBytes = cacheStep + cacheStep/bytesPerRecord*(bucketBytes+gpu.IndirectBytes)
	needed, wanted := d.cacheSizes()
	now, allowed := d.sizes.CacheBytes, s.CacheBytes+max(d.limit-s.Bytes(), 0)/stepBytes*cacheStep
	// A small change is not worth a copy, so the cache shrinks by more than it must, and grows only by a good step.
	switch next := min(allowed, wanted); {
	case allowed < now:
		s.CacheBytes = min(allowed, max(needed, roundUpCache(now*3/4)))
	case next >= now+now/8 || next == wanted && needed > now:
		s.CacheBytes = next
	default:
		s.CacheBytes = now
	}
	return s
}

// followLists takes in how long a frame's lists would have been.
func (d *Drawer) followLists(instances, entries int) {
	grow := func(wanted *int, length int) {
		for float64(length) > growAt*float64(*wanted) && *wanted < mostEntries {
			*wanted *= 2
		}
	}
	grow(&d.wanted.Instances, instances)
	grow(&d.wanted.Entries, entries)
	if full := float64(entries) / float64(d.sizes.Entries); full > coarsenAt {
		d.detail = max(d.detail/1.25, 1.0/64)
	} else if full < growAt {
		d.detail = min(d.detail*1.02, 1)
	}
}

// The buffers whose sizes follow the plan, in the order in which shaders/models/cull.glsl binds them.
const (
	cacheBuffer = iota
	instanceBuffer
	groupBuffer
	cutBuffer
	bucketBuffer
	orderBuffer
	commandBuffer
	listBuffers
)

func (s Sizes) describe() [listBuffers]gpu.BufferDesc {
	list := func(name string, size int, usage gpu.Usage) gpu.BufferDesc {
		return gpu.BufferDesc{Name: name, Pool: ClusterPool, Size: int64(size), Usage: gpu.Storage | usage}
	}
	return [...]gpu.BufferDesc{
		cacheBuffer:    list("cluster pages", int(s.CacheBytes), gpu.Indices|gpu.Texels),
		instanceBuffer: list("object instances", s.Instances*instanceBytes, gpu.Texels),
		groupBuffer:    list("cluster groups to visit", 2*8*s.Entries/glsl.EntriesPerGroup, 0),
		cutBuffer:      list("cluster cut", 8*s.Entries, 0),
		bucketBuffer:   list("cluster buckets", s.buckets()*bucketBytes, gpu.Texels),
		orderBuffer:    list("cluster draw order", 4*s.Entries, gpu.Vertices),
		commandBuffer:  list("cluster draws", s.buckets()*gpu.IndirectBytes, gpu.Indirect),
	}
}

// lists are those buffers.
type lists struct {
	sizes             Sizes // zero while there are none
	buffers           [listBuffers]*gpu.Buffer
	buckets, commands *gpu.Buffer
	listSet, drawSet  *gpu.Set

	displaced bool          // some lie in system memory
	retired   []*gpu.Buffer // that frames may still use
	overlap   int64         // the bytes of the buffers that wait for room
	waited    int           // frames
}

// Resizing reports whether the cache or the lists are changing their size.
func (d *Drawer) Resizing() bool {
	return d != nil && (d.overlap > 0 && d.waited <= overlapFrames || len(d.retired) > 0)
}

// FollowLimit changes the sizes of the cache and the lists if it is time to, between frames. No frame waits for that: new buffers are
// made beside the old ones, and the GPU copies the pages. If the budget has no room for both, frames use system memory until the old
// ones have gone. stopSelection is called before pages get new addresses.
func (d *Drawer) FollowLimit(stopSelection func()) error {
	if d == nil {
		return nil
	}
	d.retired = slices.DeleteFunc(d.retired, func(b *gpu.Buffer) bool { return b.VRAM() == 0 })
	next := d.nextSizes()
	if d.overlap = 0; next == d.sizes && !d.displaced || len(d.retired) > 0 {
		d.waited = 0
		return nil
	}
	descs := next.describe()
	for i, b := range d.buffers {
		if b.VRAM() == 0 || b.Size() != descs[i].Size {
			d.overlap += descs[i].Size
		}
	}
	if d.waited++; !d.ctx.Device.Fits(d.overlap) && d.listSet != nil && (d.waited <= overlapFrames || next == d.sizes) {
		return nil
	}
	if next.CacheBytes < d.sizes.CacheBytes {
		stopSelection()
	}
	return d.replace(next)
}

func (d *Drawer) replace(s Sizes) error {
	b, old := d.ctx.Builder(), d.lists
	d.lists = lists{sizes: s, buffers: old.buffers, retired: old.retired}
	var bindings [listBuffers]gpu.Binding
	for i, desc := range s.describe() {
		if buffer := old.buffers[i]; buffer.VRAM() == 0 || buffer.Size() != desc.Size {
			var err error
			if d.buffers[i], err = d.ctx.Device.NewBuffer(desc); errors.Is(err, gpu.ErrBudget) || errors.Is(err, gpu.ErrOutOfMemory) {
				desc.Place, d.displaced = gpu.HostWrite, true
				d.buffers[i], err = d.ctx.Device.NewBuffer(desc)
			}
			if err != nil {
				return err
			}
		}
		bindings[i].Buffer = d.buffers[i]
	}
	d.buckets, d.commands = d.buffers[bucketBuffer], d.buffers[commandBuffer]
	d.listSet = b.Set(d.listLayout, "cluster lists", bindings[:]...)
	d.drawSet = b.Set(d.drawLayout, "cluster draws", bindings[instanceBuffer], bindings[bucketBuffer], bindings[cacheBuffer])
	if d.buffers[cacheBuffer] != old.buffers[cacheBuffer] {
		d.cache.pages.moveTo(d.buffers[cacheBuffer])
	}
	if s.Entries != old.sizes.Entries {
		d.detail = 1
	}
	if old.listSet != nil {
		d.ctx.Uploads.Destroy(old.listSet)
		d.ctx.Uploads.Destroy(old.drawSet)
	}
	for i, buffer := range old.buffers {
		if buffer != nil && buffer != d.buffers[i] {
			d.ctx.Uploads.Destroy(buffer)
			d.retired = append(d.retired, buffer)
		}
	}
	return b.Err
}
