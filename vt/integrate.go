package vt

import (
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/streamer"
)

const pinnedPriority = 100

// pageCost is what the fixed clock charges for integrating a page and recording its copies.
const pageCost = 20 * time.Microsecond

// RequestPinned requests the pinned pages, and reports whether each has arrived or failed. It returns an error if the
// coarsest page has failed, since nothing can be shown without it.
func (t *Texture) RequestPinned() (done bool, err error) {
	t.anyFailed, done = t.o.Streamer.Stats().IO.Failed > 0, true
	for level := t.top; level >= t.cache.pinnedFrom; level-- {
		grid := t.grid(level)
		for i := range grid[0] * grid[1] {
			if p := pageAt(level, i%grid[0], i/grid[0]); t.cache.find(p) == none && !t.failed(p) {
				t.load(p, pinnedPriority, true)
				done = false
			}
		}
	}
	return done, t.o.Streamer.Err(t.key(pageAt(t.top, 0, 0)))
}

// EndSelect takes the cache back, and requests the pages that Select has found missing. It comes between the streamer's Begin and Run.
func (t *Texture) EndSelect() {
	s := &t.selector
	t.selecting = false
	t.forgetEvicted(true)
	t.sizing.need = max(s.needed, t.sizing.need*(1-1.0/peakFrames))
	if s.bias.levels != t.bias {
		t.bias, t.quietFrames, t.viewChanged = s.bias.levels, 0, true
		t.changes++
	}
	t.anyFailed = t.o.Streamer.Stats().IO.Failed > 0
	for i := range s.loads {
		if r := &s.loads[i]; !t.failed(r.page) {
			t.load(r.page, r.priority, r.intoSlot)
			if r.intoSlot {
				t.quietFrames = 0
			}
		}
	}
	t.loadAll()
}

// Prefetch says that a baked page may soon be seen, and reports whether it is resident. A resident page is kept for the
// next 20 frames if there is room. Another is requested if the priority is above 0 and there are slots to spare.
func (t *Texture) Prefetch(a assets.Address, priority float32) (resident bool) {
	if a.Level < 0 || !t.exists(a.Level, a.X, a.Z) {
		return false
	}
	if t.selecting { // the cache is not at hand, but a resident page must not be read again
		return t.o.Streamer.State(t.Key(a)) == streamer.Live
	}
	i := t.cache.find(pageOf(a))
	if i != none {
		t.cache.markPredicted(i)
	} else if priority > 0 && t.selector.spare > len(t.cache.slots)/4 && !t.view.Settling {
		t.load(pageOf(a), priority, true)
	}
	return i != none
}

// failed reports whether a baked page cannot become resident, because it or an ancestor is damaged.
func (t *Texture) failed(p page) bool {
	for ; t.anyFailed && p.level() <= t.top; p = p.parent() {
		if t.o.Streamer.State(t.key(p)) == streamer.Failed {
			return true
		}
	}
	return false
}

// load requests a baked page from the streamer. Without intoSlot it goes only as far as the block cache in RAM.
func (t *Texture) load(p page, priority float32, intoSlot bool) {
	if t.closedTo(p) {
		return
	}
	if t.kept(p) {
		if intoSlot {
			t.restore(p, priority)
		}
		return
	}
	entry, ok := t.o.Index.Locate(p.address(), priority)
	if !ok {
		t.selector.sendAgain(p)
		return
	}
	if it := block.LeaveCoded(block.PageItem(t.key(p).ID, entry.Block), t.o.Uploads.Decoding()); intoSlot {
		t.o.Streamer.Want(t.kind, it, priority)
	} else {
		t.o.Streamer.Prefetch(t.kind, it, priority)
	}
}

func (t *Texture) key(p page) streamer.Key { return t.Key(p.address()) }

// client is the Texture as a [streamer.Client].
type client Texture

func (c *client) Decode(it streamer.Item, stored, out []byte) error {
	raw, err := block.Unpack(it, stored, out)
	if err != nil {
		return err
	}
	return c.o.World.DecodePage(&block.As[assets.Page](it, out)[0], raw, block.Address(it.ID).Level)
}

// Integrate chooses the slot only now that the bytes are at hand. So no slot is ever promised to a page that is still
// on its way, and a late page cannot land in a slot that has been given to another.
func (c *client) Integrate(it streamer.Item, data []byte, _ int) streamer.Step {
	t, p := (*Texture)(c), pageOf(block.Address(it.ID))
	if t.selecting {
		return streamer.Step{Status: streamer.Blocked}
	}
	if !t.cache.canInsert(p) {
		switch t.o.Streamer.State(t.key(p.parent())) {
		case streamer.Queued, streamer.Reading, streamer.Decoding, streamer.Decoded:
			return streamer.Step{Status: streamer.Blocked}
		default:
			return streamer.Step{Status: streamer.NoRoom}
		}
	}
	if status := t.store(it, data); status != streamer.Finished {
		return streamer.Step{Status: status}
	}
	return streamer.Step{Status: streamer.Finished, Cost: pageCost}
}

// Activate has nothing to do, since the copies are part of the same frame that first samples the page.
func (c *client) Activate(uint64) {}

func (c *client) Release(uint64) streamer.Step { return block.Done() }

func (c *client) Describe(id uint64) string { return block.Address(id).String() }

// store gives a slot to a decoded page whose parent is resident, and stages its texels.
func (t *Texture) store(it streamer.Item, data []byte) streamer.Status {
	p, decoded, texels := pageOf(block.Address(it.ID)), &block.As[assets.Page](it, data)[0], data[it.Decoded-it.Size:]
	if !t.o.Uploads.Reserve(slotBytes) {
		return streamer.Blocked
	}
	slot, r := t.cache.find(p), t.rankOfArrival(p)
	switch {
	case slot != none:
		t.overwrite(p, slot, decoded, texels)
	case t.makeRoom(p, decoded, r):
		slot = t.insert(p, decoded, texels, r)
	default:
		return streamer.NoRoom
	}
	t.o.Uploads.InlinePicture(t.planes[colour], slotRect(slot, colour), texels[:assets.PageColourBytes], block.IsCoded(it))
	t.o.Uploads.InlinePicture(t.planes[normals], slotRect(slot, normals), texels[assets.PageColourBytes:assets.PageBytes], block.IsCoded(it))
	if p.level() == 0 {
		t.o.Uploads.InlineRect(t.planes[surface], slotRect(slot, surface), texels[assets.PageMaskOffset:][:assets.PageMaskBytes])
	}
	return streamer.Finished
}

func (t *Texture) rankOfArrival(p page) rank {
	if wanted := t.selector.find(p); wanted != nil && wanted.visible {
		return visible
	}
	return incoming
}

// makeRoom frees a slot for a baked page, and on level 0 a source. It reports whether it could.
func (t *Texture) makeRoom(p page, decoded *assets.Page, r rank) bool {
	defer t.forgetEvicted(true)
	// Freeing a slot may free a source too, so it comes first.
	return t.cache.makeRoom(p, r) && (p.level() > 0 || t.reserveSource(p, int(decoded.DecalCount), int(decoded.SplatCount)*assets.SplatBytes, r))
}

// insert gives a baked page the room that has been made for it, and returns its slot. raw ends with its weights.
func (t *Texture) insert(p page, decoded *assets.Page, raw []byte, r rank) int32 {
	t.cache.advanceFades(t.elapsed)
	slot := t.cache.insert(p, r == visible)
	t.cache.facets[slot], t.quietFrames = decoded.Facets, 0
	if p.level() == 0 {
		t.storeSource(p, slot, decoded, decoded.Weights(raw))
	}
	return slot
}

// Flush ends a batch of changes to the cache: the pages to compose, and the page table entries that have changed.
// RecordUpdates must follow in the same frame.
func (t *Texture) Flush() {
	if t.selecting {
		return
	}
	c, m := t.cache, &t.composer
	c.advanceFades(t.elapsed)
	if b := m.batch(c.batch); len(b.slots) > 0 {
		m.flushed, t.quietFrames = b, 0
		m.total += int64(len(b.slots))
		t.changes++
	}
	if len(c.fading) > 0 {
		t.quietFrames = 0
	}
	t.tableWriter.stage(t.o.Device.Frame(), &c.table)
	t.selector.requests, t.filled = t.selector.requests[:0], len(c.slots)-len(c.free)
	t.restored = 0
	c.batch++
}

func slotRect(slot int32, plane int) gpu.Rect {
	x, y, layer := slotPosition(slot)
	side := assets.PageSide / planes[plane].shrink
	return gpu.Rect{Layer: layer, X: x * side, Y: y * side, Width: side, Height: side}
}
