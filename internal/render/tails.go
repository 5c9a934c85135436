package render

import (
	"fmt"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

// tailMips is how many mips a tail has: of side 32, 16, 8 and 4.
const tailMips = 4

// tails holds the smallest mips of every texture for good, one array image for each block of them.
type tails struct {
	world    *assets.World
	streamer *streamer.Streamer
	uploads  *upload.Queue
	kind     streamer.Kind
	images   []*gpu.Image
	sets     []*gpu.Set
}

func (t *tails) open(o *Options, layout *gpu.SetLayout, sampler *gpu.Sampler) error {
	t.world, t.streamer, t.uploads = o.World, o.Streamer, o.Uploads
	t.kind = o.Streamer.Register("tails", t)
	for i := range t.world.Tails {
		name := t.Describe(uint64(i))
		image, err := o.Device.NewImage(gpu.ImageDesc{
			Name: name, Format: gpu.BC1, Width: assets.TailSide, Height: assets.TailSide, Mips: tailMips,
			Layers: min(len(t.world.Textures)-i*assets.TailsPerBlock, assets.TailsPerBlock),
		})
		if err != nil {
			return err
		}
		set, err := layout.NewSet(name, gpu.Binding{Image: image, Sampler: sampler})
		if err != nil {
			return err
		}
		t.images, t.sets = append(t.images, image), append(t.sets, set)
		o.Streamer.Pin(streamer.Key{Kind: t.kind, ID: uint64(i)})
	}
	return nil
}

// prime asks for all tails, and reports whether the waiting for them is over.
func (t *tails) prime() bool {
	done := true
	for i, b := range t.world.Tails {
		t.streamer.Want(t.kind, block.Item(uint64(i), b), primePriority)
		state := t.streamer.State(streamer.Key{Kind: t.kind, ID: uint64(i)})
		done = done && (state == streamer.Live || state == streamer.Failed)
	}
	return done
}

// Decode implements streamer.Client.
func (t *tails) Decode(it streamer.Item, stored, out []byte) error {
	_, err := block.Unpack(it, stored, out)
	return err
}

// Integrate implements streamer.Client. A step is one mip of one texture.
func (t *tails) Integrate(it streamer.Item, data []byte, done int) streamer.Step {
	mip, at := 0, done-done%assets.TailBytes
	size := func() int { return gpu.BC1.Bytes(assets.TailSide>>mip, assets.TailSide>>mip) }
	for ; at < done; mip++ {
		at += size()
	}
	taken, ticket := t.uploads.Mip(t.images[it.ID], done/assets.TailBytes, mip, data[done:done+size()], 0, 0)
	return staged(done, taken, len(data), ticket)
}

// Activate implements streamer.Client. The meshes that need the tails wait for this.
func (t *tails) Activate(uint64) {}

// Release implements streamer.Client. Tails are pinned.
func (t *tails) Release(uint64) streamer.Step { return block.Done() }

// Describe implements streamer.Client.
func (t *tails) Describe(id uint64) string {
	return fmt.Sprintf("smallest mips of the textures from %d on", id*assets.TailsPerBlock)
}
