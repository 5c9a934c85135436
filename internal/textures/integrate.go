package textures

import (
	"fmt"
	"math/bits"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/vram"
	"github.com/farfield/farfield/streamer"
)

// Pool is the name of the mips' memory in the device's account.
const Pool = "textures"

const (
	classCount = 6 // with class 0
	// maxTextures is as many as a feedback texel can tell apart.
	maxTextures = 1 << 16
	// poolCount is one for each class of each format, format after format.
	poolCount = assets.TextureFormats * classCount
)

// A Cache holds the textures. It is a vram.Pool, and the streamer's client for mips.
type Cache struct {
	ctx    *feature.Context
	kind   streamer.Kind
	images imageTable
	tails  tails

	textures            []texture
	classes, topClasses []uint8 // by texture
	firstPools          []uint8 // by texture: the index in pools of its format's class 0
	version             uint64
	published           []uint8 // the snapshot's copy of classes

	sizes    poolSizes
	bytesFor func(counts []int) int64 // sizes.bytes, kept so that no snapshot has to allocate it
	pools    [poolCount]*array        // nil while one has no image, as for class 0
	retired  []*gpu.Image             // that frames may still read
	copies   []gpu.MipCopy            // scratch space
	// How many textures would be in each pool with no limit, and how many selection has put there.
	wanted, fitted [poolCount]int

	limit, needed int64 // bytes
	moves         int   // in this frame
	cramped       bool  // in this frame the other images have left a pool no room to grow
	stalled       int   // frames in a row in which a texture could not move, and none did
	overLimitFor  int   // frames in a row in which the images have not fitted the limit
}

type texture struct {
	name    string
	mips    []feature.Blob // the top mip first
	tail    tail
	layer   *layer // nil in class 0
	image   int    // the number of the image that it is sampled from
	arrived uint8  // bit k-1 is set if the layer holds the mip that class k adds
	writing uint8  // likewise, for uploads that have begun
}

// shown returns the class that can be sampled: the mips that have arrived without a gap.
func (t *texture) shown() int { return bits.TrailingZeros8(^t.arrived) }

func mipBit(class int) uint8 { return 1 << (class - 1) }

// NewCache returns a cache of the world's textures, with nothing resident.
func NewCache(b *feature.Builder) *Cache {
	c := &Cache{ctx: b.Context}
	c.kind, c.bytesFor = b.Streamer.Register("mip", c), c.sizes.bytes
	c.sizes.measure(b)
	c.tails.open(b)
	for i, where := range c.tails.placeAll(b) {
		c.add(&b.World.Textures[i], nil, where)
	}
	return c
}

// Add adds textures that a program has made, with the bytes of each of their mips, and of their tails. It returns
// the number of the first.
func (c *Cache) Add(stored []assets.Texture, mips [][][]byte, tails [][]byte) (first int, err error) {
	first = len(c.textures)
	if first+len(stored) > maxTextures {
		return 0, fmt.Errorf("there cannot be more than %d textures", maxTextures)
	}
	b := c.ctx.Builder()
	for i := 0; i < len(stored) && b.Err == nil; i++ {
		c.add(&stored[i], mips[i], c.tails.add(b, stored[i].Format, tails[i]))
	}
	return first, b.Err
}

func (c *Cache) add(stored *assets.Texture, memory [][]byte, where tail) {
	c.textures = append(c.textures, texture{tail: where, image: c.images.acquire(where.image)})
	c.classes, c.topClasses, c.firstPools = append(c.classes, 0), append(c.topClasses, 0), append(c.firstPools, 0)
	c.describe(len(c.textures)-1, stored, memory)
}

// describe says where a texture's mips come from.
func (c *Cache) describe(number int, stored *assets.Texture, memory [][]byte) {
	t := &c.textures[number]
	t.name, t.mips = stored.Name, make([]feature.Blob, len(stored.Mips))
	for i, b := range stored.Mips {
		t.mips[i].Block = b
		if memory != nil {
			t.mips[i].Memory = memory[i]
		}
	}
	c.topClasses[number], c.firstPools[number] = uint8(len(t.mips)), uint8(stored.Format)*classCount
	c.version++
}

// Share returns the cache's terms in the VRAM budget.
func (c *Cache) Share() vram.Share { return vram.Share{Pool: c, Weight: 13, Min: LeastBytes} }

// RequestPinned asks for the tails, and reports whether each has arrived or failed.
func (c *Cache) RequestPinned() (done bool) { return c.tails.Request() }

// Tail returns the streamer's name for what holds a texture's tail, and the texture's largest class.
func (c *Cache) Tail(texture int) (key streamer.Key, topClass int) {
	return c.tails.Key(c.textures[texture].tail.blob), int(c.topClasses[texture])
}

// Stored reports whether the mip that a class adds to a texture is resident, or can come back without a read.
func (c *Cache) Stored(texture, class int) bool {
	return c.Has(texture, class) || c.ctx.Victims.Has(c.key(texture, class))
}

// Has reports whether the mip that a class adds to a texture is resident.
func (c *Cache) Has(texture, class int) bool { return c.textures[texture].arrived&mipBit(class) != 0 }

// Counts returns how many mips have been loaded and evicted.
func (c *Cache) Counts() streamer.Counts { return c.ctx.Streamer.Counts(c.kind) }

// key names a mip by its texture and the class that adds it.
func (c *Cache) key(texture, class int) streamer.Key {
	return streamer.Key{Kind: c.kind, ID: block.ID(assets.Address{Level: class, X: texture})}
}

func (c *Cache) mipOf(id uint64) (t *texture, number, class int) {
	a := block.Address(id)
	return &c.textures[a.X], a.X, a.Level
}

// Submit moves textures to the classes that selection chose, and asks for the mips that they lack. With sliced set it makes only
// a few moves in a frame. It reports whether any move was made or is still to be made.
func (c *Cache) Submit(targets []Target, sliced bool) (moving bool) {
	moving = c.rearrange(targets, sliced)
	layers := &c.wanted
	clear(layers[:])
	for i := range targets {
		c.requestMips(&targets[i])
		pool := int(c.firstPools[targets[i].texture]) + targets[i].wanted
		layers[pool] = min(layers[pool]+1, c.sizes.maxLayers) // more memory would be of no use to a full image
	}
	c.needed = max(c.sizes.bytes(layers[:]), c.needed-c.needed/feature.PeakFrames)
	c.ctx.Streamer.Charge(moveCost * time.Duration(c.moves))
	return moving
}

// requestMips asks for the mips that a texture's layer has room for and lacks.
func (c *Cache) requestMips(target *Target) {
	i := target.texture
	t := &c.textures[i]
	for class := t.shown() + 1; class <= min(int(c.classes[i]), target.wanted); class++ {
		if c.Has(i, class) {
			continue
		}
		// A mip that cures an obvious blur matters most, and then one that is in view at all.
		priority := target.priority / 2
		if class >= target.now {
			priority = min(priority, 1) / float32(2+class-target.now)
		}
		if !c.restore(i, class, priority) {
			c.ctx.Streamer.Want(c.kind, block.LeaveCoded(t.mips[len(t.mips)-class].Item(c.key(i, class).ID), c.ctx.Uploads.Decoding()), priority)
		}
	}
}

// keep moves a resident mip to the victim cache.
func (c *Cache) keep(i, class int) {
	image, rect := c.placeOf(i, class)
	if to, ok := c.ctx.Victims.Put(c.key(i, class), image.Format().Bytes(rect.Width, rect.Height), nil); ok {
		c.ctx.Uploads.InlineFromImage(to.Buffer(), to.Offset, image, rect)
	}
}

// restore gets a mip back from the victim cache, and reports whether it could.
func (c *Cache) restore(i, class int, priority float32) bool {
	key := c.key(i, class)
	if !c.ctx.Victims.Has(key) || c.ctx.Streamer.State(key) != streamer.Absent {
		return false
	}
	from, _, _ := c.ctx.Victims.Take(key)
	image, rect := c.placeOf(i, class)
	c.ctx.Uploads.InlineToImage(image, rect, from.Buffer(), from.Offset)
	c.ctx.Streamer.Adopt(key, priority)
	return true
}

// placeOf returns where in a texture's layer the mip that a class adds lies.
func (c *Cache) placeOf(i, class int) (*gpu.Image, gpu.Rect) {
	l, side := c.textures[i].layer, assets.TailSide<<class
	return l.array.image, gpu.Rect{Layer: l.index, Mip: int(c.classes[i]) - class, Width: side, Height: side}
}

// Decode implements streamer.Client.
func (c *Cache) Decode(it streamer.Item, stored, out []byte) error {
	return feature.DecodeBlob(it, stored, out)
}

// Integrate implements streamer.Client. It writes into a layer that is being drawn from. That is safe because the shader
// samples only the mips that have arrived, and the texture does not move until the upload is over.
func (c *Cache) Integrate(it streamer.Item, data []byte, done int) streamer.Step {
	t, i, class := c.mipOf(it.ID)
	if class > int(c.classes[i]) {
		return streamer.Step{Status: streamer.NoRoom}
	}
	t.writing |= mipBit(class)
	if block.IsCoded(it) {
		r := gpu.Rect{Layer: t.layer.index, Mip: int(c.classes[i]) - class, Width: assets.TailSide << class, Height: assets.TailSide << class}
		return feature.Inlined(c.ctx.Uploads.InlinePicture(t.layer.array.image, r, data, true))
	}
	data = t.mips[len(t.mips)-class].Bytes(data)
	taken, ticket := c.ctx.Uploads.Mip(t.layer.array.image, t.layer.index, int(c.classes[i])-class, data, done, feature.StepBytes)
	return feature.Staged(c.ctx.Uploads, data[done:][:taken], done, len(data), ticket)
}

// Activate implements streamer.Client.
func (c *Cache) Activate(id uint64) {
	t, _, class := c.mipOf(id)
	t.writing &^= mipBit(class)
	t.arrived |= mipBit(class)
	c.version++
}

// Release implements streamer.Client. It is called only for abandoned uploads: a resident mip goes when its texture moves to a
// smaller class.
func (c *Cache) Release(id uint64) streamer.Step {
	t, _, class := c.mipOf(id)
	t.writing &^= mipBit(class)
	return block.Done()
}

// Describe implements streamer.Client.
func (c *Cache) Describe(id uint64) string {
	t, _, class := c.mipOf(id)
	side := assets.TailSide << class
	return fmt.Sprintf("%dx%d mip of texture %q", side, side, t.name)
}

// Explain returns the mip that a pixel shows or waits for, given the mip that it wanted. Mip 0 is the largest.
func (c *Cache) Explain(texture, wanted int) feature.Finding {
	t, top := &c.textures[texture], int(c.topClasses[texture])
	shown := top - t.shown()
	f := feature.Finding{Levels: &[2]int{wanted, max(wanted, shown)}}
	class := top - max(wanted, shown-1)
	if class <= 0 {
		f.Key, f.Name = c.tails.Key(t.tail.blob), fmt.Sprintf("32x32 copy of texture %q", t.name)
		return f
	}
	f.Key = c.key(texture, class)
	f.Name, f.NotRequested = c.Describe(f.Key.ID), "the VRAM budget for textures, or the estimate of its size on screen"
	return f
}
