package textures

import (
	"fmt"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/streamer"
)

const (
	// tailMips is how many mips a tail has: of side 32, 16, 8 and 4.
	tailMips = 4
	// addedTails is how many of a program's textures share an image.
	addedTails = 256
)

// tails holds every texture's smallest mips, as layers of array images of each format. The world's come in blocks. A texture
// that a program adds is a blob of its own.
type tails struct {
	feature.Pinned
	byBlob [][]tail
	next   [assets.TextureFormats]struct {
		image        *gpu.Image
		used, layers int
	}
}

// A tail says where one is.
type tail struct {
	image       *gpu.Image
	layer, blob int
	offset      int // in its blob
}

func (t *tails) open(b *feature.Builder) {
	t.Open(b.Context, "smallest mips", b.World.Tails, func(blob int, data []byte, done int) streamer.Step {
		list := t.byBlob[blob]
		i, starts := slices.BinarySearchFunc(list, done, func(t tail, offset int) int { return t.offset - offset })
		if !starts {
			i--
		}
		return feature.UploadLayers(b.Uploads, list[i].image, tailMips, list[i].layer, data, list[i].offset, done)
	})
}

// placeAll places the world's tails, and returns them by texture.
func (t *tails) placeAll(b *feature.Builder) (all []tail) {
	var left [assets.TextureFormats]int
	for _, stored := range b.World.Textures {
		left[stored.Format]++
	}
	for textures := range slices.Chunk(b.World.Textures, assets.TailsPerBlock) {
		offset := 0
		for _, stored := range textures {
			all = append(all, t.place(b, stored.Format, left[stored.Format], offset))
			offset += stored.Format.TailBytes()
			left[stored.Format]--
		}
		t.byBlob = append(t.byBlob, all[len(all)-len(textures):])
	}
	return all
}

// place takes a layer for a tail of the next blob. If that needs a new image, it has room for so many more.
func (t *tails) place(b *feature.Builder, format assets.TextureFormat, expected, offset int) tail {
	next := &t.next[format]
	if next.used == next.layers {
		next.used, next.layers = 0, min(expected, b.Device.Info().MaxLayers)
		next.image = b.Image(gpu.ImageDesc{
			Name: fmt.Sprintf("smallest mips %d", len(t.byBlob)), Format: feature.TextureFormats[format], Width: assets.TailSide, Height: assets.TailSide, Mips: tailMips, Layers: next.layers,
		})
	}
	next.used++
	return tail{next.image, next.used - 1, len(t.byBlob), offset}
}

func (t *tails) add(b *feature.Builder, format assets.TextureFormat, bytes []byte) tail {
	where := t.place(b, format, addedTails, 0)
	t.Add(feature.Blob{Memory: bytes})
	t.byBlob = append(t.byBlob, []tail{where})
	return where
}
