package textures

import (
	"time"

	"github.com/farfield/farfield/gpu"
)

const (
	// movesPerFrame slices the moving. Each move is a handful of small copies on the GPU.
	movesPerFrame = 8
	// moveCost is what the fixed clock charges for one.
	moveCost = 4 * time.Microsecond

	// smallImageBytes is the size that an image starts with, if there is room.
	smallImageBytes = 2 << 20

	// waitFrames is how long textures wait for room before they give up their layers. Freeing takes a few frames.
	waitFrames = 8
	// overLimitFrames is the same for a limit that has fallen, which is more urgent.
	overLimitFrames = 4
)

// HasMovesLeft reports whether the last Submit made as many moves as a frame may, so that the next frame should call it again.
func (c *Cache) HasMovesLeft() bool { return c.moves >= movesPerFrame }

// rearrange moves textures to their fitted classes. It reports whether it moved any or left any waiting.
func (c *Cache) rearrange(targets []Target, sliced bool) (moving bool) {
	c.moves, c.cramped = 0, false
	clear(c.fitted[:])
	for _, t := range targets {
		c.fitted[int(c.firstPools[t.texture])+t.fitted]++
	}
	overLimit, blocked := c.inImages() > c.limit, false
	// Those that are blurred on screen go first.
	for _, urgent := range [...]bool{true, false} {
		for _, t := range targets {
			class, x := int(c.classes[t.texture]), &c.textures[t.texture]
			switch {
			case t.fitted == class || urgent != (t.now > class):
			case !overLimit && (x.writing != 0 || sliced && c.moves >= movesPerFrame) || c.tails.Loading(x.tail.blob):
				moving = true
			case c.move(t.texture, t.fitted, overLimit && t.fitted < class):
			case c.stalled >= waitFrames && class > 0 && !c.ctx.NoEviction: // the only room may be that of its own layer
				c.move(t.texture, 0, false)
			default:
				blocked = true
			}
		}
	}
	trimmed := (c.cramped || c.bytesWith(0, 0) > c.limit) && c.trim(overLimit)
	c.stalled++
	if !blocked || trimmed || c.moves > 0 {
		c.stalled = 0
	}
	c.overLimitFor++
	if c.inImages() <= c.limit {
		c.overLimitFor = 0
	} else if c.overLimitFor > overLimitFrames {
		c.dropImages()
	}
	return moving || overLimit || trimmed || c.moves > 0 || blocked && c.stalled <= 2*waitFrames
}

// dropImages is the last resort when there is no room for smaller images beside the present ones. Their textures start again
// from their tails.
func (c *Cache) dropImages() {
	for pool, a := range &c.pools {
		if _, _, layers := a.counts(); a == nil || layers <= c.sizes.layersFor(pool, c.fitted[pool]) {
			continue
		}
		for _, l := range a.layers {
			if l.texture >= 0 {
				c.move(l.texture, 0, false)
			}
		}
		c.resize(pool, 0)
	}
}

// move gives a texture a layer of another class, if there is room. With givingWay set the room may lie beyond the limit.
func (c *Cache) move(i, class int, givingWay bool) bool {
	if class == 0 {
		c.copyTo(i, 0, nil)
		return true
	}
	pool := int(c.firstPools[i]) + class
	if _, free, _ := c.pools[pool].counts(); free == 0 && !c.grow(pool, givingWay) {
		return false
	}
	c.copyTo(i, class, c.pools[pool].take(i))
	return true
}

// grow gives a full pool more layers, and reports whether it could. It takes plenty if there is room, since replacing an image
// takes much of a frame's time budget.
func (c *Cache) grow(pool int, givingWay bool) bool {
	used, _, layers := c.pools[pool].counts()
	needed := max(c.fitted[pool], layers+1)
	for _, roomy := range [...]int{max(3*needed, min(int(smallImageBytes/c.sizes.layer[pool]), len(c.textures))), 2 * needed} {
		if roomy = min(roomy, c.sizes.maxLayers); roomy >= needed && c.allows(pool, roomy) {
			return c.resize(pool, roomy)
		}
	}
	if used < layers && c.fitted[pool] <= layers { // a layer is about to be free
		return false
	}
	for _, textures := range [...]int{needed, layers + 1} {
		if textures <= c.sizes.maxLayers && (givingWay || c.allows(pool, textures)) && c.resize(pool, textures) {
			return true
		}
	}
	c.cramped = c.cramped || c.bytesWith(pool, needed) > c.limit
	return false
}

// cancelUploads gives up the mips that are being written to a texture's layer. They are asked for again.
func (c *Cache) cancelUploads(i int) {
	t := &c.textures[i]
	for class := 1; t.writing != 0; class++ {
		if t.writing&mipBit(class) != 0 {
			c.ctx.Streamer.Forget(c.key(i, class))
			t.writing &^= mipBit(class)
		}
	}
}

// copyTo copies what a texture has into a new layer, and frees the old one. The copies run at the start of this frame, so this
// frame already draws from the new layer.
func (c *Cache) copyTo(i, class int, to *layer) {
	t, old, uploads := &c.textures[i], int(c.classes[i]), c.ctx.Uploads
	c.cancelUploads(i)
	for k := class + 1; k <= old; k++ {
		if c.Has(i, k) {
			c.keep(i, k)
		}
		c.ctx.Streamer.Forget(c.key(i, k))
	}
	t.arrived &= 1<<class - 1
	image := t.tail.image
	if class > 0 {
		image = to.array.image
		uploads.InlineMips(image, t.tail.image, gpu.MipCopy{FromLayer: t.tail.layer, ToLayer: to.index, ToMip: class}, tailMips)
	}
	for k := 1; k <= class; k++ {
		if c.Has(i, k) {
			uploads.InlineMips(image, t.layer.array.image, gpu.MipCopy{FromLayer: t.layer.index, FromMip: old - k, ToLayer: to.index, ToMip: class - k}, 1)
		}
	}
	if old > 0 {
		t.layer.texture = -1
		t.layer.array.used--
		uploads.Destroy(t.layer)
	}
	c.images.release(t.image)
	t.layer, t.image, c.classes[i] = to, c.images.acquire(image), uint8(class)
	c.moves++
	c.version++
}
