package render

import (
	"math"
	"math/bits"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

const (
	// A texture's class is how many mips it has above its tail: class 1 has side 64, and the last is the largest.
	classes = 6
	// tailMips is how many mips a tail has: of side 32, 16, 8 and 4.
	tailMips = 4

	// LingerFrames is how long a texture keeps mips that are no longer wanted, if there is room.
	LingerFrames = 150
)

// textures decides which mips of the object textures are on the GPU.
type textures struct {
	world    *assets.World
	streamer *streamer.Streamer
	uploads  *upload.Queue
	kind     streamer.Kind
	tails    sheets
	pools    [classes]*gpu.LayerPool // none for class 0, which is the tail alone
	slabs    int                     // the limit for all pools together, with the reserve

	frame   int64
	all     []texture
	active  []int // wanted, or holding a layer
	demands []lod.MipDemand
	fitter  lod.MipFitter
	moves   int // in this frame
	stalled int // frames in a row in which a texture could not grow, and none moved
}

type texture struct {
	layer   gpu.Layer
	class   int   // of the layer
	fitted  int   // the class that the budget allows it, to which it is on its way
	live    uint8 // bit k-1 is set if the layer holds the mip that class k adds
	writing uint8 // likewise, for uploads that have begun
	refused int   // frames for which a move down has found no room

	listed     bool
	seen, want int // the classes that this frame's picture needs, and that may soon be needed
	priority   float32
	neededIn   int64 // the last frame that wanted all of the layer
}

// shown returns the class that can be sampled: the mips that have arrived without a gap.
func (t *texture) shown() int { return bits.TrailingZeros8(^t.live) }

func (t *textures) open(o *Options, layout *gpu.SetLayout) error {
	t.world, t.streamer, t.uploads, t.all = o.World, o.Streamer, o.Uploads, make([]texture, len(o.World.Textures))
	t.kind = o.Streamer.Register("mip", t)
	sampler, err := o.Device.NewSampler(gpu.SamplerDesc{Name: "object textures", Linear: true, LinearMips: true, Repeat: true})
	if err != nil {
		return err
	}
	t.fitter.PerSlab = make([]int, classes)
	for class := 1; class < classes; class++ {
		desc := gpu.LayerPoolDesc{Name: PoolTextures, Side: assets.TailSide << class, Layout: layout, Sampler: sampler}
		if t.pools[class], err = o.Device.NewLayerPool(desc); err != nil {
			return err
		}
		t.fitter.PerSlab[class] = t.pools[class].LayersPerSlab()
	}
	return t.tails.open(o, sheetsDesc{
		name: "smallest mips", blocks: o.World.Tails, layers: len(o.World.Textures), perBlock: assets.TailsPerBlock, perImage: assets.TailsPerBlock,
		image: gpu.ImageDesc{Format: gpu.BC1, Width: assets.TailSide, Height: assets.TailSide, Mips: tailMips},
	}, layout, sampler)
}

// binding says where a texture is, and how much of it: the mips of object_pixel.glsl.
func (t *textures) binding(i int) (*gpu.Set, [4]float32) {
	x, top := &t.all[i], t.top(i)
	set, layer := t.tails.sets[i/assets.TailsPerBlock], i%assets.TailsPerBlock
	if x.class > 0 {
		set, layer = t.pools[x.class].Set(x.layer.Slab), x.layer.Index
	}
	return set, [4]float32{float32(layer), float32(int(assets.TailSide) << top), float32(top - x.class), float32(top - x.shown())}
}

// top returns the class that holds all of a texture.
func (t *textures) top(i int) int { return len(t.world.Textures[i].Mips) }

// classFor returns the class that a texture needs where a metre of its model covers so many pixels.
func (t *textures) classFor(use *textureUse, magnification float32) int {
	pixels := atMost(magnification, use.upTo) * use.metres
	return min(bits.Len(uint(atMost(pixels, assets.MaxTextureSide)/assets.TailSide)), t.top(use.texture))
}

// need notes that a texture needs one class now, and may soon need another.
func (t *textures) need(i, now, soon int, priority float32) {
	x := &t.all[i]
	if !x.listed {
		x.listed, t.active = true, append(t.active, i)
	}
	x.seen = max(x.seen, now)
	x.want = max(x.want, x.seen, soon)
	if priority > x.priority {
		x.priority = priority
	}
}

// update fits this frame's needs to the budget, moves textures between classes and asks for the mips that they lack.
// It reports whether any move was made or is still to be made.
func (t *textures) update(f *Frame) (moving bool) {
	t.frame++
	for _, i := range t.active {
		x := &t.all[i]
		if !f.MipStream && x.priority > 0 {
			x.want = t.top(i)
		}
		if x.want >= x.class {
			x.neededIn = t.frame
		}
	}
	// In zones, a mip that is let go may cost a seek to have again.
	if lingers := f.Hysteresis && (f.Guided && t.fit(math.MaxInt64) || t.fit(LingerFrames)); !lingers {
		t.fit(0)
	}
	moving = t.rearrange(f.Sliced)
	for _, i := range t.active {
		t.wantMips(i)
	}
	t.active = slices.DeleteFunc(t.active, func(i int) bool {
		x := &t.all[i]
		x.seen, x.want, x.priority, x.listed = 0, 0, 0, x.class > 0
		return !x.listed
	})
	return moving
}

// fit works out a class for each active texture, and reports whether each got what it asked for.
func (t *textures) fit(linger int64) bool {
	t.demands = t.demands[:0]
	asked := 0
	for _, i := range t.active {
		x := &t.all[i]
		d := lod.MipDemand{Class: x.want, Visibility: x.priority}
		if t.frame-x.neededIn < linger {
			d.Class = max(d.Class, x.class)
		}
		// A mip that is only a guess gives way to those in view, whoever has it.
		if x.want > x.seen {
			d.Visibility /= 16
		}
		t.demands, asked = append(t.demands, d), asked+d.Class
	}
	t.fitter.Fit(t.demands, t.slabs-reserveSlabs)
	for at, d := range t.demands {
		t.all[t.active[at]].fitted = d.Class
		asked -= d.Class
	}
	return asked == 0
}
