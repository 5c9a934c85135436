package vt

import (
	"errors"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
)

// storage is the GPU's side of the cache.
type storage struct {
	planes [len(planes)]*gpu.Image
	blocks *gpu.Buffer // takes the pages that a frame composes
}

func newStorage(d *gpu.Device, layers int) (s storage, err error) {
	s.blocks, err = d.NewBuffer(gpu.BufferDesc{Name: "composed blocks", Pool: Pool, Size: int64(composedAtOnce(layers) * composedBytes), Usage: gpu.Storage})
	for i := 0; i < len(planes) && err == nil; i++ {
		s.planes[i], err = d.NewImage(planeDesc(i, layers))
	}
	if err != nil {
		s.blocks.Destroy()
		for _, image := range s.planes {
			image.Destroy()
		}
	}
	return s, err
}

// Resize gives the cache so many layers of 225 slots. It keeps the pages that fit, and those that matter most if not all do. It comes
// between frames, and not between BeginSelect and Flush.
//
// The GPU copies the pages by way of a buffer. The call waits for that only if the budget has no room for both caches at once.
func (t *Texture) Resize(layers int) (err error) {
	s, device := &t.sizing, t.o.Device
	size := s.holding(float64(layers * slotsPerLayer))
	var saved *gpu.Buffer
	if t.cache == nil {
		t.cache = newCache(0, t.levels, max(t.top+1-PinnedLevels, 0))
		t.cache.onEvict, t.selector = t.onEvict, newSelector(&t.pyramid, t.cache, &t.sources, &t.composer.pictures)
	} else if saved, err = t.savePages(size.bytes); err != nil {
		return err
	}
	next, err := storage{}, gpu.ErrBudget
	if device.Fits(size.bytes) {
		next, err = newStorage(device, size.layers)
	}
	t.retireStorage()
	// The driver may have less than the budget says.
	for tries := 0; (errors.Is(err, gpu.ErrBudget) || errors.Is(err, gpu.ErrOutOfMemory)) && (tries < 2 || size.layers > 1); tries++ {
		if tries > 0 {
			s.mayGrow, size = device.Frame()+stallFrames, s.within(size.bytes*3/4)
		}
		s.mayStall = device.Frame() + stallFrames
		if err = errors.Join(t.o.Uploads.Finish(), t.o.Uploads.Advance()); err == nil {
			next, err = newStorage(device, size.layers)
		}
	}
	if err != nil {
		return err
	}
	t.storage, t.quietFrames = next, 0
	t.changes++
	t.restorePages(saved, size.layers*slotsPerLayer)
	return errors.Join(t.bindings.bind(t.o.Uploads, t.table, &t.planes), t.composer.bind(t.o.Uploads, &t.storage, t.bindings.linear))
}

// retireStorage frees the cache's memory once the GPU has finished with it.
func (t *Texture) retireStorage() {
	if t.blocks == nil {
		return
	}
	for _, old := range []allocation{t.blocks, t.planes[colour], t.planes[normals], t.planes[surface]} {
		t.o.Uploads.Destroy(old)
		t.sizing.retired = append(t.sizing.retired, old)
	}
}

// planeOffsets says where each plane lies among the bytes of a page.
var planeOffsets = [...]int{colour: 0, normals: assets.PageColourBytes, surface: assets.PageBytes}

// pageCopies returns the copies between the filled slots of a plane and a buffer. placeOf gives a slot's place in the buffer, in pages.
func (t *Texture) pageCopies(plane int, placeOf func(slot int) int) (copies []gpu.TexelCopy) {
	for i, s := range t.cache.slots {
		if s.page != noPage && (plane != surface || s.page.level() <= 0) {
			copies = append(copies, gpu.TexelCopy{Offset: int64(placeOf(i)*composedBytes + planeOffsets[plane]), Rect: slotRect(int32(i), plane)})
		}
	}
	return copies
}

// savePages has the GPU copy every page to a buffer. That is in system memory, unless VRAM has room for it beside some more bytes.
func (t *Texture) savePages(more int64) (*gpu.Buffer, error) {
	desc := gpu.BufferDesc{Name: "page cache on the move", Pool: Pool, Size: int64(len(t.cache.slots) * composedBytes)}
	if !t.o.Device.Fits(2*desc.Size + more) {
		desc.Place = gpu.HostWrite
	}
	saved, err := t.o.Device.NewBuffer(desc)
	if errors.Is(err, gpu.ErrOutOfMemory) {
		desc.Place = gpu.HostWrite
		saved, err = t.o.Device.NewBuffer(desc)
	}
	if err != nil {
		return nil, err
	}
	for plane, image := range t.planes {
		t.o.Uploads.InlineRects(saved, image, t.pageCopies(plane, func(slot int) int { return slot }))
	}
	return saved, nil
}

// restorePages gives the cache a number of slots, and has the GPU copy the pages that stay from where savePages put them.
func (t *Texture) restorePages(saved *gpu.Buffer, slots int) {
	c, sources := t.cache, &t.sources
	from := c.resize(slots)
	t.forgetEvicted(false)
	bySlot := make([]*source, slots)
	t.selector.outdated = t.selector.outdated[:0]
	for i, s := range slices.Backward(c.slots) {
		if s.page != noPage && s.page.level() == 0 {
			bySlot[i] = sources.bySlot[from[i]]
			bySlot[i].slot = int32(i)
		}
		if s.outdated {
			t.selector.outdated = append(t.selector.outdated, int32(i))
		}
	}
	sources.bySlot, t.filled = bySlot, slots-len(c.free)
	if saved == nil {
		return
	}
	for plane, image := range t.planes {
		t.o.Uploads.InlineRectsBack(image, saved, t.pageCopies(plane, func(slot int) int { return int(from[slot]) }))
	}
	t.o.Uploads.Destroy(saved)
	t.sizing.retired = append(t.sizing.retired, saved)
}
