package assets

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
)

const (
	// MaxGroundMaterials bounds a world's own ground materials.
	MaxGroundMaterials = 64
	// MaxSplats is the most of them that one page of level 0 has weights for.
	MaxSplats = 8
	// SplatBytes is the size of one material's weights in such a page: a byte for each texel of its mask, row by row.
	SplatBytes = PageMaskSide * PageMaskSide
	// MaxGroundPictureSide bounds their pictures.
	MaxGroundPictureSide = 4096

	// groundMaterialsTag names a section that may be missing.
	groundMaterialsTag = "GMAT"
)

// The pictures of a ground material.
const (
	GroundColour    = iota // BC1
	GroundNormal           // BC5; x points east and y north
	GroundRoughness        // BC5, in its first channel

	// GroundPictures is how many there are.
	GroundPictures = iota
)

// GroundFormats has the format of each.
var GroundFormats = [GroundPictures]TextureFormat{BC1, BC5, BC5}

// A GroundMaterial is pictures that repeat over the ground, from the world's north-west corner. They go into the composed pages.
type GroundMaterial struct {
	Size     [2]float64 // metres that the pictures cover along x and z
	Mean     [3]uint8   // the colour from afar, in sRGB
	Layer    *Material  // what stands on it; nil for nothing
	Shuffled bool       // the repeat is hidden at a distance
	Pictures [GroundPictures]GroundPicture
	Digest   [16]byte // of their pixels, so that two versions of a world can be told apart without reading those
}

// A GroundPicture is a square that is cut into textures of MaxTextureSide, row by row, unless it is smaller than one. A texture that is
// larger than its part stands for it by a mip. The zero value means that there is none.
type GroundPicture struct {
	Side     int
	Textures []uint32
}

// PartSide returns the side of each part.
func (p *GroundPicture) PartSide() int { return min(p.Side, MaxTextureSide) }

// RenumberGroundTextures returns a copy of some materials in which their textures have other numbers.
func RenumberGroundTextures(materials []GroundMaterial, number func(texture uint32) uint32) []GroundMaterial {
	materials = slices.Clone(materials)
	for i := range materials {
		for role := range materials[i].Pictures {
			p := &materials[i].Pictures[role]
			p.Textures = slices.Clone(p.Textures)
			for k, texture := range p.Textures {
				p.Textures[k] = number(texture)
			}
		}
	}
	return materials
}

// Blur returns how the material is shown in texels of some metres, both from 0 to 1. The cooker and the composed levels follow it, and
// so agree. shuffle is the share of copies that are shifted at random, in place of the pictures as they repeat. contrast is what is
// left of the difference from the mean: none once a repeat is only a few texels.
func (m *GroundMaterial) Blur(texel float64) (shuffle, contrast float64) {
	ramp := func(from, to, v float64) float64 { return min(max(math.Log(v/from)/math.Log(to/from), 0), 1) }
	texels := max(m.Size[0], m.Size[1]) / texel
	if m.Shuffled {
		shuffle = ramp(0.015, 0.06, texel) * ramp(1024, 256, texels)
	}
	return shuffle, ramp(8, 24, texels)
}

func (m *GroundMaterial) check(textures []Texture) error {
	if !(min(m.Size[0], m.Size[1]) >= minLength && max(m.Size[0], m.Size[1]) <= maxLength) || m.Layer != nil && *m.Layer > MaterialAsphalt {
		return fmt.Errorf("it cannot cover %g by %g m, or has no valid layer", m.Size[0], m.Size[1])
	}
	for role, p := range m.Pictures {
		if p.Side == 0 && len(p.Textures) == 0 {
			continue
		}
		valid := p.Side >= TailSide && p.Side <= MaxGroundPictureSide && bits.OnesCount(uint(p.Side)) == 1 &&
			len(p.Textures) == p.Side/p.PartSide()*(p.Side/p.PartSide())
		for _, t := range p.Textures {
			valid = valid && int64(t) < int64(len(textures)) && textures[t].Format == GroundFormats[role] && textures[t].Side >= p.PartSide()
		}
		if !valid {
			return fmt.Errorf("picture %d has the side %d, and not the textures for that", role, p.Side)
		}
	}
	return nil
}

func (in *Info) checkGroundMaterials() error {
	if len(in.GroundMaterials) > MaxGroundMaterials {
		return fmt.Errorf("%d ground materials: the limit is %d", len(in.GroundMaterials), MaxGroundMaterials)
	}
	for i := range in.GroundMaterials {
		if err := in.GroundMaterials[i].check(in.Textures); err != nil {
			return fmt.Errorf("ground material %d: %w", i, err)
		}
	}
	return nil
}

func encodeGroundMaterials(c *contents, e *encoder) {
	e.count(len(c.GroundMaterials))
	for _, m := range c.GroundMaterials {
		e.f64(m.Size[:]...)
		*e = append(*e, m.Digest[:]...)
		var layer byte
		if m.Layer != nil {
			layer = 1 + byte(*m.Layer)
		}
		e.bytes4(m.Mean[0], m.Mean[1], m.Mean[2], layer|bit(m.Shuffled, flagShuffled))
		for _, p := range m.Pictures {
			e.count(p.Side)
			e.count(len(p.Textures))
			for _, t := range p.Textures {
				e.u32(t)
			}
		}
	}
}

const flagShuffled = 0x80

func decodeGroundMaterials(c *contents, d *decoder) {
	c.GroundMaterials = list(d, 36+8*GroundPictures, func() (m GroundMaterial) {
		m.Size = d.pair()
		le.PutUint64(m.Digest[:], d.u64())
		le.PutUint64(m.Digest[8:], d.u64())
		b := d.bytes4()
		m.Mean, m.Shuffled = [3]uint8(b[:]), b[3]&flagShuffled != 0
		if layer := b[3] &^ flagShuffled; layer > 0 {
			m.Layer = new(Material(layer - 1))
		}
		for i := range m.Pictures {
			m.Pictures[i] = GroundPicture{Side: int(d.u32()), Textures: list(d, 4, d.u32)}
		}
		return m
	})
}

// A page of level 0 on which such materials lie ends with their numbers, and then with their weights.

func encodeSplats(e *encoder, g *Ground) {
	*e = append(*e, g.Splats[:g.SplatCount]...)
	for i := range g.SplatCount {
		*e = append(*e, g.Weights[i][:]...)
	}
}

func (in *Info) decodeSplats(dst *Page, rest []byte) error {
	count := len(rest) / (1 + SplatBytes)
	if count > MaxSplats || len(rest) != count*(1+SplatBytes) {
		return errLength
	}
	dst.SplatCount = int32(copy(dst.Splats[:], rest[:count]))
	for _, material := range rest[:count] {
		if int(material) >= len(in.GroundMaterials) {
			return errNumber
		}
	}
	return nil
}

// Weights returns those of the page's splats, one after the other, given bytes that end as its block does.
func (p *Page) Weights(raw []byte) []byte { return raw[len(raw)-int(p.SplatCount)*SplatBytes:] }

// ReadGroundMip returns the blocks of a picture's mip that has some side, from 4 for each part up to the picture's own. It waits for the drive.
func (w *World) ReadGroundMip(p *GroundPicture, side int) ([]byte, error) {
	across := p.Side / p.PartSide()
	part, format := side/across, w.Textures[p.Textures[0]].Format
	mip, rowBytes := make([]byte, format.MipBytes(side)), format.MipBytes(part)/(part/4)
	for i, texture := range p.Textures {
		blocks, err := w.readMip(int(texture), part)
		if err != nil {
			return nil, fmt.Errorf("texture %q: %w", w.Textures[texture].Name, err)
		}
		for row := range part / 4 {
			copy(mip[((i/across*part/4+row)*across+i%across)*rowBytes:], blocks[row*rowBytes:][:rowBytes])
		}
	}
	return mip, nil
}

func (w *World) readMip(texture, side int) ([]byte, error) {
	t := &w.Textures[texture]
	if side > TailSide {
		return w.Read(t.Mips[len(t.Mips)-streamedMips(side)])
	}
	tails, err := w.Read(w.Tails[texture/TailsPerBlock])
	if err != nil {
		return nil, err
	}
	for _, before := range w.Textures[texture/TailsPerBlock*TailsPerBlock : texture] {
		tails = tails[before.Format.TailBytes():]
	}
	return tails[t.Format.TailBytes()-t.Format.ChainBytes(side):][:t.Format.MipBytes(side)], nil
}
