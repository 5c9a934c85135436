package cook

import (
	"context"
	"fmt"
	"image"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/parallel"
)

// textureTile is the side of the square of a paged texture that one job draws and cuts into the pages of every level. It is one page
// of the coarsest level that there can be, so jobs need nothing from each other.
const textureTile = assets.PageTexels << (assets.MaxPagedLevels - 1)

// A pager has one core's memory for cutting textures.
type pager struct {
	mipChain
	tile image.NRGBA
}

var pagers = sync.Pool{New: func() any { return new(pager) }}

// cutPages packs a texture's pages on all cores, and leaves its top mip in top. It also returns a hash of their texels.
func (t *texture) cutPages(ctx context.Context, w *assets.Writer, top *image.NRGBA) (pages []assets.Block, hash uint64, err error) {
	if t.Release != nil {
		defer t.Release()
	}
	whole, tiles := image.Rect(0, 0, t.Paged[0], t.Paged[1]), gridOf(t.Paged[0], t.Paged[1], textureTile)
	coarsest := image.NewNRGBA(image.Rectangle{Max: whole.Max.Div(1 << (t.Paged.Levels() - 1))}) // the last paged level
	pages, hashes := make([]assets.Block, t.Paged.Pages()), make([]byte, 8*t.Paged.Pages())
	err = parallel.Each(ctx, tiles.count(), func(i int) error {
		p, _ := pagers.Get().(*pager)
		defer pagers.Put(p)
		return t.cutTile(p, square(i%tiles.nx, i/tiles.nx, textureTile).Intersect(whole), coarsest, func(number int, raw []byte) (err error) {
			le.PutUint64(hashes[8*number:], xxh3.Hash(raw))
			pages[number], err = w.PackTexturePage(raw, t.Format, t.lossless)
			return err
		})
	})
	if err == nil {
		t.resample(top, coarsest)
	}
	return pages, xxh3.Hash(hashes), err
}

// cutTile passes the pages of one tile to put, and copies its share of the last paged level into coarsest.
func (t *texture) cutTile(p *pager, area image.Rectangle, coarsest *image.NRGBA, put func(number int, raw []byte) error) error {
	levels := t.Paged.Levels()
	if err := t.drawWrapped(&p.tile, area.Inset(-assets.PageBorder<<(levels-1))); err != nil {
		return err
	}
	for level := range levels {
		if level > 0 {
			t.halve(&p.tile, &p.tile)
			area = image.Rectangle{area.Min.Div(2), area.Max.Div(2)}
		}
		for y := area.Min.Y; y < area.Max.Y; y += assets.PageTexels {
			for x := area.Min.X; x < area.Max.X; x += assets.PageTexels {
				setRect(&p.picture, image.Rect(x, y, x+assets.PageTexels, y+assets.PageTexels).Inset(-assets.PageBorder))
				clear(p.picture.Pix) // the last page of a row may reach beyond the picture and its border
				copyTexels(&p.picture, &p.tile, area.Inset(-assets.PageBorder))
				if err := put(t.Paged.Number(level, x/assets.PageTexels, y/assets.PageTexels), p.compressPage(t)); err != nil {
					return err
				}
			}
		}
	}
	copyTexels(coarsest, &p.tile, area)
	return nil
}

// drawWrapped draws a rectangle of the finest level, which repeats beyond its edges.
func (t *texture) drawWrapped(dst *image.NRGBA, r image.Rectangle) error {
	setRect(dst, r)
	clear(dst.Pix)
	whole := image.Rect(0, 0, t.Paged[0], t.Paged[1])
	for i := range 9 {
		shift := image.Pt((i%3-1)*whole.Max.X, (i/3-1)*whole.Max.Y)
		if part := whole.Add(shift).Intersect(r); !part.Empty() {
			if err := t.Draw(&image.NRGBA{Pix: dst.Pix[dst.PixOffset(part.Min.X, part.Min.Y):], Stride: dst.Stride, Rect: part.Sub(shift)}); err != nil {
				return fmt.Errorf("texture %q: %w", t.Name, err)
			}
		}
	}
	for k := 3; t.Format == assets.BC1 && t.cutout && k < len(dst.Pix); k += 4 {
		dst.Pix[k] = dst.Pix[k] >> 7 * 255 // so that the coarser levels' alpha is the share that is solid
	}
	return nil
}

// setRect gives a picture other bounds, in its own memory if that is enough.
func setRect(picture *image.NRGBA, r image.Rectangle) {
	*picture = image.NRGBA{Pix: resize(picture.Pix, 4*r.Dx()*r.Dy()), Stride: 4 * r.Dx(), Rect: r}
}

// copyTexels copies the part of r that dst has.
func copyTexels(dst, src *image.NRGBA, r image.Rectangle) {
	r = r.Intersect(dst.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		copy(dst.Pix[dst.PixOffset(r.Min.X, y):][:4*r.Dx()], src.Pix[src.PixOffset(r.Min.X, y):])
	}
}
