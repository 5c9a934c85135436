package vt

import (
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/internal/lru"
	"github.com/farfield/farfield/streamer"
)

// loader is the Texture as the streamer sees it.
type loader Texture

func (l *loader) Decode(it streamer.Item, stored, out []byte) error {
	_, err := block.Unpack(it, stored, out)
	return err
}

// Integrate chooses the slot only now, with the bytes in hand. So no slot is ever promised to a page that is still on
// its way, and a late page cannot land in a slot that has moved on.
func (l *loader) Integrate(it streamer.Item, data []byte, _ int) streamer.Step {
	t, p := (*Texture)(l), pageOf(block.Address(it.ID))
	if !t.cache.admits(p) {
		switch t.o.Streamer.State(t.key(p.parent())) {
		case streamer.Queued, streamer.Reading, streamer.Decoding, streamer.Decoded:
			return streamer.Step{Status: streamer.Blocked}
		default:
			return streamer.Step{Status: streamer.NoRoom}
		}
	}
	slot := t.cache.choose(p)
	if slot == lru.None {
		return streamer.Step{Status: streamer.NoRoom}
	}
	if !t.store(p, slot, data) {
		return streamer.Step{Status: streamer.Blocked}
	}
	if p.level() >= t.cache.pinned {
		t.pinned = append(t.pinned, pinnedPage{p, slices.Clone(data)})
	}
	return streamer.Step{Status: streamer.Finished, Cost: block.Cost(len(data))}
}

// store copies a page into a slot and maps it, unless the staging ring is full.
func (t *Texture) store(p page, slot int, data []byte) bool {
	if !t.o.Uploads.Reserve(len(data)) {
		return false
	}
	x, y, layer := place(slot)
	rect := func(side int) gpu.Rect {
		return gpu.Rect{Layer: layer, X: x * side, Y: y * side, Width: side, Height: side}
	}
	t.o.Uploads.InlineRect(t.colour, rect(assets.PageSide), data[:assets.PageColourBytes])
	t.o.Uploads.InlineRect(t.normal, rect(assets.PageSide/2), data[assets.PageColourBytes:assets.PageBytes])
	if replaced := t.cache.fill(slot, p); replaced != noPage {
		t.o.Streamer.Forget(t.key(replaced))
	}
	return true
}

// Activate has nothing left to do: the copies are part of the very frame that first samples the page.
func (l *loader) Activate(uint64) {}

func (l *loader) Release(uint64) streamer.Step { return block.Done() }

func (l *loader) Describe(id uint64) string { return block.Address(id).String() }
