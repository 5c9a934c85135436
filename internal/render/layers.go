package render

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
)

const (
	// reserveSlabs are kept free, so that a texture can always change class: it is copied first and freed after.
	reserveSlabs = 1

	// movesPerFrame slices the moving. Each is a handful of small copies on the GPU.
	movesPerFrame = 8

	// patience is how many frames a move waits for room before it settles for less. Freeing a layer takes a few.
	patience = 8
)

func (t *textures) heldSlabs() (n int) {
	for _, pool := range t.pools[1:] {
		n += pool.Slabs()
	}
	return n
}

// rearrange moves textures to the classes that fit gave them. It reports whether it moved any or left any waiting.
func (t *textures) rearrange(sliced bool) (moving bool) {
	t.moves = 0
	crowded, blocked := t.heldSlabs() > t.slabs-reserveSlabs, false
	// Those that are blurred on screen go first.
	for _, urgent := range [...]bool{true, false} {
		for _, i := range t.active {
			x, class := &t.all[i], t.all[i].fitted
			if class == x.class || urgent != (x.seen > x.class) {
				continue
			}
			switch {
			case x.writing != 0 || sliced && t.moves >= movesPerFrame:
				moving = true
			case class > x.class:
				blocked = !t.grow(i, class) || blocked
			default:
				t.shrink(i, class)
				moving = true
			}
		}
	}
	if crowded || blocked {
		t.compact()
	}
	if t.stalled++; !blocked || t.moves > 0 {
		t.stalled = 0
	}
	return moving || t.moves > 0 || blocked && t.stalled <= 2*patience || crowded && t.uploads.Deferred() > 0
}

// grow moves a texture up, and reports whether it could. The room for it may be the very slab that it and its like
// are in. So when nothing else has moved for a while it may have the reserve, and if even that is taken, it gives up
// its layer and starts again from its tail.
func (t *textures) grow(i, class int) bool {
	slabs := t.slabs - reserveSlabs
	if t.stalled >= patience {
		slabs = t.slabs
	}
	if t.move(i, class, slabs) {
		return true
	}
	if t.stalled >= 2*patience && t.all[i].class > 0 && t.heldSlabs() >= t.slabs {
		t.move(i, 0, 0)
	}
	return false
}

// shrink moves a texture down, or in the end to any smaller class that has room.
func (t *textures) shrink(i, class int) {
	slabs := t.slabs
	if held := t.heldSlabs(); held > slabs {
		slabs = held + 1 // the budget has fallen, and this is the way down to it
	}
	x := &t.all[i]
	for !t.move(i, class, slabs) {
		if x.refused++; x.refused < patience {
			return
		}
		class--
	}
}

// move gives a texture a layer of another class, if the pools can do that within so many slabs.
func (t *textures) move(i, class, slabs int) bool {
	var layer gpu.Layer
	if pool := t.pools[class]; pool != nil {
		pool.SetLimit(pool.Slabs() + max(slabs-t.heldSlabs(), 0))
		var err error
		if layer, err = pool.Alloc(i); err != nil {
			return false
		}
	}
	t.adopt(i, class, layer)
	return true
}

// adopt copies what a texture has into a new layer, and frees the old one. The copies run at the start of this frame,
// so this frame already draws from the new layer.
func (t *textures) adopt(i, class int, layer gpu.Layer) {
	x := &t.all[i]
	for k := class + 1; k <= x.class; k++ {
		t.streamer.Forget(t.key(i, k))
	}
	x.live &= 1<<class - 1
	if class > 0 {
		tail := gpu.MipCopy{FromLayer: i % assets.TailsPerBlock, ToLayer: layer.Index, ToMip: class}
		t.uploads.InlineMips(layer.Image(), t.tails.images[i/assets.TailsPerBlock], tail, tailMips)
	}
	for k := 1; k <= class; k++ {
		if x.live&mipBit(k) != 0 {
			mip := gpu.MipCopy{FromLayer: x.layer.Index, FromMip: x.class - k, ToLayer: layer.Index, ToMip: class - k}
			t.uploads.InlineMips(layer.Image(), x.layer.Image(), mip, 1)
		}
	}
	if x.class > 0 {
		t.uploads.FreeLayer(x.layer)
	}
	x.layer, x.class, x.refused = layer, class, 0
	t.moves++
}

// compact empties thinly filled slabs into the others of their class, so that another class can have them.
func (t *textures) compact() {
	for class := 1; class < classes; class++ {
		for t.moves < movesPerFrame {
			old, ok := t.pools[class].Straggler()
			if !ok || t.all[old.Owner].writing != 0 {
				break
			}
			layer, ok := t.pools[class].Relocate(old)
			if !ok {
				break
			}
			t.adopt(old.Owner, class, layer)
		}
	}
}
