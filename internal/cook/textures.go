package cook

import (
	"crypto/rand"
	"fmt"
	"image"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/bc"
	"github.com/farfield/farfield/internal/cook/far"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// minLossySide is the side of the smallest texture that is stored in the lossy codec. A smaller one has few bytes to save, and is
// magnified most. It is often a palette, of which one texel colours a whole face.
const minLossySide = 512

// pictureSide is that of the mip from which stand-ins are drawn.
const pictureSide = 128

// A texture is a source's, or an atlas of some.
type texture struct {
	source.Texture
	cutout   bool // its alpha counts
	lossless bool // it stays out of the lossy codec

	once   sync.Once
	packed step.Result[packedTexture]
	err    error
}

type packedTexture struct {
	assets.PackedTexture
	pages  step.Stored[[]assets.Block] // by their numbers
	small  step.Span                   // the mip of pictureSide, or the top one if that is smaller
	hash   xxh3.Uint128                // of all its compressed texels
	sketch *sketch
}

// describe returns the texture as the world lists it.
func (t *texture) describe() assets.Texture {
	return assets.Texture{Name: t.Name, Side: t.Side, Format: t.Format, Paged: t.Paged, Lossless: t.lossless}
}

// key returns that of all that the texture's bytes depend on.
func (t *texture) key() step.Key {
	return step.KeyOf(t.Key, t.Side, t.Format, t.Paged, t.cutout, t.lossless)
}

// draw draws a texture into dst, reusing its memory.
func (t *texture) draw(dst *image.NRGBA) error {
	setRect(dst, image.Rect(0, 0, t.Side, t.Side))
	clear(dst.Pix) // or what Draw leaves out would depend on this core's last texture
	if err := t.Draw(dst); err != nil {
		return fmt.Errorf("texture %q: %w", t.Name, err)
	}
	return nil
}

func (c *cooker) cookTextures() error {
	return c.own(texturing, len(c.textures), func(i int) error {
		_, err := c.cookTexture(i)
		return err
	})
}

// cookTexture is the step that draws and compresses a texture. It returns that, with packed set.
func (c *cooker) cookTexture(number int) (*texture, error) {
	t := c.textures[number]
	t.once.Do(func() {
		t.packed, t.err = run(c, c.key("texture", t.key(), c.lossy), func(out *step.Output) (packedTexture, error) { return c.packTexture(t, out) })
	})
	return t, t.err
}

func (c *cooker) packTexture(t *texture, out *step.Output) (p packedTexture, err error) {
	var (
		pages []assets.Block
		seed  uint64
	)
	w, listed := c.writer(out), t.describe()
	if t.Paged.Levels() > 0 {
		defer enter(c.pagedTextures)()
	}
	chain, _ := pagers.Get().(*pager)
	defer pagers.Put(chain)
	if t.Paged.Levels() > 0 {
		pages, seed, err = t.cutPages(c.ctx, w, &chain.picture)
	} else {
		err = t.draw(&chain.picture)
	}
	if err != nil {
		return p, err
	}
	mips := chain.compress(t)
	seed ^= uint64(t.Format)
	if t.lossless { // a copy in the lossy codec cannot stand for it
		seed = ^seed
	}
	if p.PackedTexture, err = w.PackTexture(&listed, mips); err != nil {
		return p, err
	}
	side := min(t.Side, pictureSide)
	p.Tail, p.small = slices.Clone(p.Tail), out.Append(mips[len(mips)-t.Format.ChainBytes(side):][:t.Format.MipBytes(side)])
	p.pages, p.hash, p.sketch = step.Put(out, &pages), xxh3.Hash128Seed(mips, seed), newSketch(&chain.picture, t.cutout)
	return p, nil
}

// picture decodes a small mip of BC1 or BC3, so that the far field is made of the very colours and holes that the GPU shows.
func (t *texture) picture() (far.Picture, error) {
	side := min(t.Side, pictureSide)
	mip, p := make([]byte, t.Format.MipBytes(side)), far.Picture{Side: side, Texels: make([][4]uint8, side*side)}
	if err := t.packed.Read(mip, t.packed.Value.small); err != nil {
		return p, err
	}
	var (
		texels  [16][3]uint8
		opacity [16]float32
	)
	size := t.Format.MipBytes(4)
	for b := range len(mip) / size {
		block := mip[b*size:][:size]
		solid := bc.DecodeBC1(&texels, le.Uint64(block[size-8:]))
		for i := range opacity {
			opacity[i] = float32(solid >> i & 1)
		}
		if t.Format == assets.BC3 {
			bc.DecodeBC4(&opacity, le.Uint64(block))
		}
		for i, c := range texels {
			p.Texels[(b/(side/4)*4+i/4)*side+b%(side/4)*4+i%4] = [4]uint8{c[0], c[1], c[2], uint8(opacity[i]*255 + 0.5)}
		}
	}
	return p, nil
}

// keptTextures returns those that the world has: the source's but for the duplicates, and then the atlases.
func (c *cooker) keptTextures() (kept []*texture, numbers []uint32) {
	numbers = make([]uint32, len(c.textures))
	for i, t := range c.textures {
		if i >= len(c.keepers) || c.keepers[i] == i {
			numbers[i], kept = uint32(len(kept)), append(kept, t)
		}
	}
	for i, keeper := range c.keepers {
		numbers[i] = numbers[keeper]
	}
	return kept, numbers
}

// addTextures gives c.out the mips and pages of the textures.
func (c *cooker) addTextures() {
	kept, _ := c.keptTextures()
	for i, t := range kept {
		c.out.AddTexture(i, t.packed.Value.PackedTexture, c.joined.Add(t.packed.Data))
	}
	c.out.TexturePages = func(number int) (pages []assets.Block, err error) {
		packed := kept[number].packed
		err = packed.Value.pages.Load(packed.Data, &pages)
		base := c.joined.Add(packed.Data)
		for i := range pages {
			pages[i] = pages[i].Moved(base)
		}
		return pages, err
	}
}

// adoptTextures lists the source's textures, each with how the models use it.
func (c *cooker) adoptTextures() error {
	for i, t := range c.src.Textures {
		if c.identity != (step.Key{}) {
			t.Key = step.KeyOf(c.identity, i)
		} else if t.Key == (step.Key{}) {
			t.Key = step.KeyOf(rand.Text())
		}
		c.textures = append(c.textures, &texture{Texture: t, lossless: c.src.Lossless || t.Side < minLossySide})
	}
	for _, m := range c.src.Models {
		for part := range partsOf(m.Levels) {
			for role, used := range part.Material.UsedMaps {
				if int64(used.Texture) >= int64(len(c.textures)) {
					return fmt.Errorf("model %q: it uses texture %d, and there are %d", m.Name, used.Texture, len(c.textures))
				}
				t := c.textures[used.Texture]
				t.cutout = t.cutout || role == assets.ColourMap && part.Material.Alpha != assets.Opaque
				t.lossless = t.lossless || used.Nearest // its texels show as squares of one colour, and any error as grain in them
				if t.Paged.Levels() > 0 && !part.Material.ReadsPages(role, t.Format) {
					return fmt.Errorf("texture %q is paged, so it must be BC5 for normals, and otherwise BC1 unless its opacity counts", t.Name)
				}
			}
		}
	}
	return nil
}
