package vt

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/streamer"
)

// In a new version of the world, a baked page that differs is overwritten in its slot. To evict it would evict all its descendants,
// and the coarsest pages differ after nearly any edit to the ground.

// Compare implements block.Reloader.
func (c *client) Compare(changes *block.Changes, id uint64) (streamer.Item, streamer.Change) {
	it, change := changes.Item(id, block.PageItem)
	return block.LeaveCoded(it, c.o.Uploads.Decoding()), change
}

// Reload follows a new version of the world, which has as many ground materials of its own. If those differ, it loads their pictures and
// has every page composed again. The GPU must be idle.
func (t *Texture) Reload(changes *block.Changes) error {
	unnumbered := func(w *assets.World) []assets.GroundMaterial {
		return assets.RenumberGroundTextures(w.GroundMaterials, func(uint32) uint32 { return 0 })
	}
	if assets.SameContent(unnumbered(changes.Before), unnumbered(changes.After)) {
		return nil
	}
	p := &t.composer.pictures
	for _, a := range p.arrays {
		a.image.Destroy()
	}
	p.sampler.Destroy()
	*p = pictures{}
	if err := p.open(&t.o); err != nil {
		return err
	}
	t.Invalidate(mgl64.Vec2{}, t.o.World.Size())
	return t.composer.bind(t.o.Uploads, &t.storage, t.bindings.linear)
}

// overwrite takes the place of makeRoom and insert for a baked page that has a slot already.
func (t *Texture) overwrite(p page, slot int32, decoded *assets.Page, raw []byte) {
	if p.level() == 0 {
		t.sources.release(slot)
		if !t.reserveSource(p, int(decoded.DecalCount), len(decoded.Weights(raw)), visible) {
			decoded.DecalCount, decoded.SplatCount = 0, 0 // the RAM budget has no room for more, and the page cannot do without a source
		}
		t.storeSource(p, slot, decoded, decoded.Weights(raw))
		corner, size := t.bounds(p)
		t.Invalidate(mgl64.Vec2(corner), mgl64.Vec2(corner).Add(size))
	}
	t.cache.facets[slot], t.quietFrames = decoded.Facets, 0
}
