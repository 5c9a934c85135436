package model

import (
	"image"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/gltf"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/source"
)

// A drawing makes one texture from its images. Those of a paged texture stay decoded from its first tile to its last.
type drawing struct {
	recipe
	in   images
	size image.Point // of the texture
	taps image.Point // pixels of the largest image that a texel covers along each axis

	mu      sync.Mutex
	scratch raster.Scratch
	pixels  *[3]*gltf.Pixels // by in.list, while they are decoded
}

// newTexture returns the texture that a recipe makes of some images.
func newTexture(r recipe, in images, scratchDir string) source.Texture {
	d := &drawing{recipe: r, in: in, scratch: raster.Scratch{Dir: scratchDir}}
	largest, side, paged := in.sizes()
	t := source.Texture{Side: side, Paged: paged, Format: r.format, Draw: d.draw, Release: d.release}
	d.size = image.Pt(paged[0], paged[1])
	if paged.Levels() == 0 {
		d.size = image.Pt(side, side)
		t.Draw = func(dst *image.NRGBA) error {
			own := &drawing{recipe: r, in: in, size: d.size, taps: d.taps} // the cooker may draw it on several cores at once
			defer own.release()
			return own.draw(dst)
		}
	}
	d.taps = image.Pt((largest.X-1)/d.size.X+1, (largest.Y-1)/d.size.Y+1)
	return t
}

func (d *drawing) decode() (_ *[3]*gltf.Pixels, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pixels != nil {
		return d.pixels, nil
	}
	var pixels [3]*gltf.Pixels
	for i, t := range d.in.list() {
		if i > 0 && t != nil && d.in.main != nil && t.Hash == d.in.main.Hash {
			pixels[i] = pixels[0]
		} else if t != nil {
			if pixels[i], err = t.Decode(&d.scratch); err != nil {
				return nil, err
			}
		}
	}
	d.pixels = &pixels
	return d.pixels, nil
}

func (d *drawing) release() {
	d.mu.Lock()
	defer d.mu.Unlock()
	_ = d.scratch.Close() // nothing in it is needed any more
	d.pixels, d.scratch = nil, raster.Scratch{Dir: d.scratch.Dir}
}

// samplers returns those of the main, glossy and occlusion images, for a rectangle of the texture.
func (d *drawing) samplers(r image.Rectangle) (list [3]*sampler, err error) {
	pixels, err := d.decode()
	if err != nil {
		return list, err
	}
	for i, t := range d.in.list() {
		if t == nil {
			continue
		}
		if i == 2 && pixels[i] == pixels[0] { // occlusion that is packed with roughness
			list[i] = list[0]
			continue
		}
		s := &sampler{size: t.Size, Map: t.Sampler, aligned: t.Size == d.size}
		if max(d.size.X, d.size.Y) > assets.MaxTextureSide { // the window of a tile does not reach round to the far edge
			s.Wrap = [2]assets.Wrap{assets.Clamp, assets.Clamp}
		}
		under := image.Rect(r.Min.X*t.Size.X/d.size.X, r.Min.Y*t.Size.Y/d.size.Y, r.Max.X*t.Size.X/d.size.X, r.Max.Y*t.Size.Y/d.size.Y)
		if s.window, err = pixels[i].Window(under.Inset(-2).Intersect(image.Rectangle{Max: t.Size})); err != nil {
			return list, err
		}
		list[i] = s
	}
	return list, nil
}

// draw averages the pixels that each texel covers.
func (d *drawing) draw(dst *image.NRGBA) error {
	in, err := d.samplers(dst.Rect)
	if err != nil {
		return err
	}
	for y := dst.Rect.Min.Y; y < dst.Rect.Max.Y; y++ {
		for x := dst.Rect.Min.X; x < dst.Rect.Max.X; x++ {
			var sum [4]float32
			for row := y * d.taps.Y; row < (y+1)*d.taps.Y; row++ {
				for column := x * d.taps.X; column < (x+1)*d.taps.X; column++ {
					u, v := (float32(column)+0.5)/float32(d.size.X*d.taps.X), (float32(row)+0.5)/float32(d.size.Y*d.taps.Y)
					c := d.point(in[0], in[1], in[2], u, v)
					sum[0], sum[1], sum[2], sum[3] = sum[0]+c[0]*c[3], sum[1]+c[1]*c[3], sum[2]+c[2]*c[3], sum[3]+c[3]
				}
			}
			dst.SetNRGBA(x, y, d.texel([3]float32{sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3]}, sum[3]/float32(d.taps.X*d.taps.Y)))
		}
	}
	return nil
}
