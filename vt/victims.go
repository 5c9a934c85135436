package vt

import (
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/streamer"
)

// A baked page that loses its slot goes to the victim cache, if there is VRAM to spare, and comes back from there without a read.
// A composed page is made again instead.

// A frame restores at most so many pages that are in view, and fewer that are only predicted.
const maxRestored, maxRestoredAhead = 24, 4

// An evictedPage is a baked page that has lost its slot. Its texels and its source are intact until the main loop stores another page.
type evictedPage struct {
	page   page
	slot   int32
	facets [4]assets.Facet
	source *source // on level 0
}

// onEvict is called for each page that loses its slot, on the goroutine that has the cache.
func (t *Texture) onEvict(slot int32, p page) {
	if !p.composed() {
		t.evicted = append(t.evicted, evictedPage{p, slot, t.cache.facets[slot], t.sources.bySlot[slot]})
		t.sources.release(slot)
		t.selector.sendAgain(p)
	}
}

// forgetEvicted tells the streamer of the baked pages that have lost their slots. With keep it offers them to the victim cache.
func (t *Texture) forgetEvicted(keep bool) {
	for i := range t.evicted {
		e := &t.evicted[i]
		t.o.Streamer.Forget(t.key(e.page))
		if keep && t.o.Victims != nil {
			t.keep(e)
		}
	}
	t.evicted = t.evicted[:0]
}

// bakedPlanes returns how many planes a baked page has, and their bytes.
func bakedPlanes(p page) (count, bytes int) {
	if p.level() == 0 {
		return len(planes), slotBytes
	}
	return surface, assets.PageBytes
}

// A note is what the victim cache has of a page beside its texels: as much of an assets.Page as it uses, and straight after that its weights.
type note struct {
	assets.Page
	_ [assets.MaxSplats * assets.SplatBytes]byte
}

// keep copies a page into the victim cache.
func (t *Texture) keep(e *evictedPage) {
	note, used := &t.note, unsafe.Offsetof(t.note.Relief)
	note.Facets = e.facets
	if e.source != nil {
		note.Relief, note.DecalCount = e.source.relief, int32(copy(note.Decals[:], e.source.decals))
		note.Splats, note.SplatCount = e.source.splats, int32(len(e.source.weights)/assets.SplatBytes)
		used = unsafe.Offsetof(note.Decals) + uintptr(note.DecalCount)*uintptr(decalBytes)
		used += uintptr(copy(gpu.AsBytes(note)[used:], e.source.weights))
	}
	count, bytes := bakedPlanes(e.page)
	if to, ok := t.o.Victims.Put(t.key(e.page), bytes, gpu.AsBytes(note)[:used]); ok {
		for plane := range count {
			t.o.Uploads.InlineFromImage(to.Buffer(), to.Offset+int64(planeOffsets[plane]), t.planes[plane], slotRect(e.slot, plane))
		}
	}
}

// kept reports whether the victim cache has a page.
func (t *Texture) kept(p page) bool {
	return t.o.Victims != nil && t.o.Victims.Has(t.key(p)) && t.o.Streamer.State(t.key(p)) == streamer.Absent
}

// restore brings a page back from the victim cache. If it cannot yet, the next selection asks again.
func (t *Texture) restore(p page, priority float32) {
	t.selector.sendAgain(p)
	r, key := t.rankOfArrival(p), t.key(p)
	if t.restored >= maxRestored || r != visible && t.restored >= maxRestoredAhead || !t.cache.canInsert(p) {
		return
	}
	_, kept := t.o.Victims.Note(key)
	decoded, raw := &t.restoring.Page, gpu.AsBytes(&t.restoring)[:len(kept)]
	copy(raw, kept)
	if !t.makeRoom(p, decoded, r) {
		return
	}
	from, _, ok := t.o.Victims.Take(key)
	if !ok { // it gave way to the page that was evicted for it
		return
	}
	slot := t.insert(p, decoded, raw, r)
	count, _ := bakedPlanes(p)
	for plane := range count {
		t.o.Uploads.InlineToImage(t.planes[plane], slotRect(slot, plane), from.Buffer(), from.Offset+int64(planeOffsets[plane]))
	}
	t.o.Streamer.Adopt(key, priority)
	t.o.Streamer.Charge(pageCost / 2)
	t.restored++
}
