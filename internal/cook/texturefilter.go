package cook

import (
	"image"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/srgb"
)

// A texelSum averages texels: colour as light and by its opacity, if that counts, and normals as they are.
type texelSum struct{ r, g, b, alpha, weight uint64 }

func (s *texelSum) add(t *texture, c []byte, weight uint64) {
	s.weight += weight
	if t.Format == assets.BC5 {
		s.r, s.g = s.r+weight*uint64(c[0]), s.g+weight*uint64(c[1])
		return
	}
	if t.hasAlpha() {
		weight *= uint64(c[3])
	} else {
		weight *= 255
	}
	s.r, s.g, s.b, s.alpha = s.r+weight*uint64(srgb.Light16[c[0]]), s.g+weight*uint64(srgb.Light16[c[1]]), s.b+weight*uint64(srgb.Light16[c[2]]), s.alpha+weight
}

func (s *texelSum) mean(t *texture) [4]byte {
	if t.Format == assets.BC5 {
		return [4]byte{uint8((s.r + s.weight/2) / s.weight), uint8((s.g + s.weight/2) / s.weight), 0, 255}
	}
	cover := max(s.alpha, 1)
	return [4]byte{srgb.Code16[s.r/cover], srgb.Code16[s.g/cover], srgb.Code16[s.b/cover], uint8((s.alpha + s.weight/2) / s.weight)}
}

func (t *texture) hasAlpha() bool { return t.Format == assets.BC3 || t.cutout }

// halve makes the next level of src, whose bounds are even. dst may be src.
func (t *texture) halve(dst, src *image.NRGBA) {
	from, light, code := *src, &srgb.Light16, &srgb.Code16
	setRect(dst, image.Rectangle{from.Rect.Min.Div(2), from.Rect.Max.Div(2)})
	for y := range dst.Rect.Dy() {
		row, upper, lower := dst.Pix[y*dst.Stride:][:dst.Stride], from.Pix[2*y*from.Stride:], from.Pix[(2*y+1)*from.Stride:]
		for x := 0; x < len(row); x += 4 {
			a, b, out := (*[8]byte)(upper[2*x:]), (*[8]byte)(lower[2*x:]), (*[4]byte)(row[x:])
			switch {
			case t.Format == assets.BC5:
				for c := range 2 { // a half goes to the even neighbour, or each level would tilt the normals a little further
					sum := uint32(a[c]) + uint32(a[4+c]) + uint32(b[c]) + uint32(b[4+c])
					out[c] = uint8((sum + 1 + sum>>2&1) / 4)
				}
			case a[3]&a[7]&b[3]&b[7] == 255 || !t.hasAlpha():
				for c := range 3 {
					out[c] = code[uint16((uint32(light[a[c]])+uint32(light[a[4+c]])+uint32(light[b[c]])+uint32(light[b[4+c]])+2)/4)]
				}
				out[3] = 255
			default:
				var sum texelSum
				for _, texel := range [...][]byte{a[:4], a[4:], b[:4], b[4:]} {
					sum.add(t, texel, 1)
				}
				*out = sum.mean(t)
			}
		}
	}
}

// resample makes a paged texture's top mip, which is a square, from its last paged level. Each texel averages the area that it covers.
func (t *texture) resample(dst, src *image.NRGBA) {
	const side = assets.MaxTextureSide
	width, height := src.Rect.Dx(), src.Rect.Dy()
	if width == 2*side && height == 2*side {
		t.halve(dst, src)
		return
	}
	// overlap returns how much of texel i of n lies in texel k of the square.
	overlap := func(i, n, k int) int { return min((i+1)*side, (k+1)*n) - max(i*side, k*n) }
	setRect(dst, image.Rect(0, 0, side, side))
	for i := range side * side {
		var sum texelSum
		column, row := i%side, i/side
		for y := row * height / side; y*side < (row+1)*height; y++ {
			for x := column * width / side; x*side < (column+1)*width; x++ {
				sum.add(t, src.Pix[src.PixOffset(x, y):], uint64(overlap(x, width, column)*overlap(y, height, row)))
			}
		}
		*(*[4]byte)(dst.Pix[4*i:]) = sum.mean(t)
	}
}
