package cook

import (
	"image"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/bc"
	"github.com/farfield/farfield/internal/cook/srgb"
)

// A mipChain turns a picture into compressed mips. Each mip is made in the memory of the one before.
type mipChain struct {
	picture image.NRGBA
	colour  [][3]uint8
	cover   []uint8 // how much of each texel was solid in the top mip, out of 255
	solid   []bool
	out     []byte

	wide   [][4]uint16 // for the formats of 16 bytes a block
	pairs  [][2]uint16
	blocks []byte
}

// compress returns the picture's mips down to side 4.
func (m *mipChain) compress(t *texture) []byte {
	if t.Format == assets.BC1 {
		return m.compressBC1(t)
	}
	side := t.Side
	m.widen(t.Format)
	for ; side >= 4; side /= 2 {
		if t.Format == assets.BC3 {
			m.appendBC3(side)
		} else {
			m.appendBC5(side)
		}
		for i := range side * side / 4 {
			first := 2 * (i/(side/2)*side + i%(side/2))
			for k := range m.wide[i] {
				sum := uint32(m.wide[first][k]) + uint32(m.wide[first+1][k]) + uint32(m.wide[first+side][k]) + uint32(m.wide[first+side+1][k])
				m.wide[i][k] = uint16((sum + 2) / 4)
			}
		}
	}
	return m.out
}

// compressPage returns the blocks of the picture, which is one page of a texture.
func (m *mipChain) compressPage(t *texture) []byte {
	const side = assets.PageSide
	switch t.Format {
	case assets.BC3:
		m.widen(t.Format)
		m.appendBC3(side)
	case assets.BC5:
		m.widen(t.Format)
		m.appendBC5(side)
	default:
		m.colour, m.solid = resize(m.colour, side*side), resize(m.solid, side*side)
		for i := range m.colour {
			texel := (*[4]uint8)(m.picture.Pix[4*i:])
			m.colour[i], m.solid[i] = [3]uint8(texel[:]), texel[3] >= 128
		}
		solid := m.solid
		if !t.cutout {
			solid = nil
		}
		m.out = bc.AppendBC1(m.out[:0], m.colour, solid, side)
	}
	return m.out
}

// widen starts the output, and copies the picture into m.wide.
func (m *mipChain) widen(format assets.TextureFormat) {
	m.wide, m.out = resize(m.wide, len(m.picture.Pix)/4), m.out[:0]
	for i := range m.wide {
		c := m.picture.Pix[4*i:][:4]
		m.wide[i] = [4]uint16{uint16(c[0]) * 257, uint16(c[1]) * 257, 0, uint16(c[3]) * 257}
		for k := 0; k < 3 && format == assets.BC3; k++ { // premultiplied, so that what is clear does not colour the mips
			m.wide[i][k] = uint16(uint32(srgb.Light16[c[k]]) * uint32(c[3]) / 255)
		}
	}
}

func (m *mipChain) appendBC5(side int) {
	m.pairs = resize(m.pairs, side*side)
	for i := range m.pairs {
		m.pairs[i] = [2]uint16(m.wide[i][:2])
	}
	m.out = bc.AppendBC5(m.out, m.pairs, side)
}

// appendBC3 pairs a BC4 block of opacity with a BC1 block of colour.
func (m *mipChain) appendBC3(side int) {
	m.colour = resize(m.colour, side*side)
	for i := range m.colour {
		m.colour[i] = [3]uint8{srgb.Code16[m.wide[i][0]], srgb.Code16[m.wide[i][1]], srgb.Code16[m.wide[i][2]]}
	}
	m.blocks = bc.AppendBC1(m.blocks[:0], m.colour, nil, side)
	for b := range side * side / 16 {
		var opacity [16]uint16
		for i := range opacity {
			opacity[i] = m.wide[(b/(side/4)*4+i/4)*side+b%(side/4)*4+i%4][3]
		}
		m.out = append(le.AppendUint64(m.out, bc.EncodeBC4(&opacity)), m.blocks[8*b:][:8]...)
	}
}

func (m *mipChain) compressBC1(t *texture) []byte {
	side := t.Side
	n := side * side
	m.colour, m.cover, m.solid, m.out = resize(m.colour, n), resize(m.cover, n), resize(m.solid, n), m.out[:0]
	covered, paged := 0, t.Paged.Levels() > 0
	for i := range m.colour {
		texel := m.picture.Pix[4*i:][:4]
		m.colour[i], m.cover[i] = [3]uint8(texel), texel[3]>>7*255
		if paged { // its alpha is already the share of the finest level that is solid
			m.cover[i] = texel[3]
		}
		covered += int(m.cover[i])
	}
	for ; side >= 4; side /= 2 {
		if t.cutout && covered < 255*n {
			m.keepCoverage(side*side, float64(covered)/float64(255*n))
			m.out = bc.AppendBC1(m.out, m.colour[:side*side], m.solid, side)
			m.halveCutout(side)
			continue
		}
		m.out = bc.AppendBC1(m.out, m.colour[:side*side], nil, side)
		for z := range side / 2 {
			halveRow(m.colour[z*side/2:][:side/2], m.colour[2*z*side:], m.colour[(2*z+1)*side:])
		}
	}
	return m.out
}

// keepCoverage makes the best-covered of n texels solid, as many as keep the share that the top mip has. With a fixed
// threshold instead, thin leaves would fall below it mip by mip, and a forest would lose its foliage with distance.
func (m *mipChain) keepCoverage(n int, share float64) {
	var histogram [256]int
	for _, c := range m.cover[:n] {
		histogram[c]++
	}
	wanted, threshold := int(share*float64(n)+0.5), 255
	for ; threshold > 1 && histogram[threshold] < wanted; threshold-- {
		wanted -= histogram[threshold]
	}
	// Of the texels at the threshold itself, an evenly spread part makes up the number.
	owed := 0
	for i, c := range m.cover[:n] {
		m.solid[i] = int(c) > threshold
		if int(c) == threshold {
			owed += wanted
			if owed >= histogram[threshold] {
				m.solid[i], owed = true, owed-histogram[threshold]
			}
		}
	}
}

// halveCutout weighs each colour by its cover, so that whatever colour the holes have does not bleed into the edges.
func (m *mipChain) halveCutout(side int) {
	for z := range side / 2 {
		for x := range side / 2 {
			var r, g, b, cover uint32
			first, to := 2*(z*side+x), z*side/2+x
			for _, i := range [4]int{first, first + 1, first + side, first + side + 1} {
				w, c := uint32(m.cover[i]), &m.colour[i]
				r, g, b, cover = r+w*uint32(srgb.Light16[c[0]]), g+w*uint32(srgb.Light16[c[1]]), b+w*uint32(srgb.Light16[c[2]]), cover+w
			}
			m.cover[to] = uint8((cover + 3) / 4)
			if cover > 0 {
				m.colour[to] = [3]uint8{srgb.Code16[r/cover], srgb.Code16[g/cover], srgb.Code16[b/cover]}
			}
		}
	}
}
