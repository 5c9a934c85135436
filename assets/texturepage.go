package assets

import (
	"fmt"
	"math/bits"
	"slices"
)

const (
	// MaxPagedSide bounds each side of a texture's finest level.
	MaxPagedSide = 16384
	// MaxPagedLevels is how many paged levels the largest texture has.
	MaxPagedLevels = 4
	// PagesPerIndexBlock is how many of a texture's pages one block of its index locates.
	PagesPerIndexBlock = 1024
)

// A PagedSize is the width and height of a texture that is larger than MaxTextureSide, or zero for one that is not.
//
// Its levels are numbered from 0, the finest, and go on for as long as a side is above MaxTextureSide. Each is cut into pages like
// the ground's, whose borders wrap round the picture. Pages are numbered from the coarsest level on, each level row by row.
type PagedSize [2]int

// FitPagedSize returns the size nearest to a picture's at which every level is whole blocks of 4×4 texels.
func FitPagedSize(width, height int) PagedSize {
	s := PagedSize{min(width, MaxPagedSide), min(height, MaxPagedSide)}
	if s.Levels() == 0 {
		return PagedSize{}
	}
	step := 2 << s.Levels()
	return PagedSize{ceilDiv(s[0], step) * step, ceilDiv(s[1], step) * step}
}

// Valid reports whether a texture can have this size.
func (s PagedSize) Valid() bool {
	return s == PagedSize{} || min(s[0], s[1]) > 0 && s == FitPagedSize(s[0], s[1])
}

// Levels returns how many levels are paged.
func (s PagedSize) Levels() int { return bits.Len(uint((max(s[0], s[1], 1) - 1) / MaxTextureSide)) }

// Grid returns how many pages a level has across and down.
func (s PagedSize) Grid(level int) (nx, ny int) {
	return ceilDiv(s[0], PageTexels<<level), ceilDiv(s[1], PageTexels<<level)
}

// Pages counts the pages of all levels.
func (s PagedSize) Pages() int { return s.coarserThan(-1) }

func (s PagedSize) coarserThan(level int) (pages int) {
	for l := s.Levels() - 1; l > level; l-- {
		nx, ny := s.Grid(l)
		pages += nx * ny
	}
	return pages
}

// Number returns the number of a page.
func (s PagedSize) Number(level, x, y int) int {
	nx, _ := s.Grid(level)
	return s.coarserThan(level) + y*nx + x
}

// Page undoes Number.
func (s PagedSize) Page(number int) (level, x, y int) {
	for level = s.Levels() - 1; ; level-- {
		nx, ny := s.Grid(level)
		if number < nx*ny || level <= 0 {
			return level, number % nx, number / nx
		}
		number -= nx * ny
	}
}

// IndexEntries returns how many pages a block of the index locates.
func (s PagedSize) IndexEntries(block int) int {
	return min(s.Pages()-block*PagesPerIndexBlock, PagesPerIndexBlock)
}

// PageBytes returns the size of one page of a texture on the GPU.
func (f TextureFormat) PageBytes() int { return f.MipBytes(PageSide) }

// ReadsPages reports whether a map of the material can have a paged texture of some format. Normals need BC5, and only an opacity
// that counts may be BC3.
func (m *ObjectMaterial) ReadsPages(role int, f TextureFormat) bool {
	return (f == BC5) == (role == NormalMap) && (f != BC3 || role == ColourMap && m.Alpha != Opaque)
}

// GPUBytes returns the size of all of a texture's mips and pages.
func (t *Texture) GPUBytes() int64 {
	return int64(t.Format.ChainBytes(t.Side)) + int64(t.Paged.Pages())*int64(t.Format.PageBytes())
}

func (t *Texture) checkPageIndex(fileBytes int64) error {
	valid := len(t.PageIndex) == ceilDiv(t.Paged.Pages(), PagesPerIndexBlock)
	for i, b := range t.PageIndex {
		valid = valid && b.within(fileBytes) && int(b.Size) == t.Paged.IndexEntries(i)*blockBytes
	}
	if !valid {
		return fmt.Errorf("texture %q has no valid index of its pages", t.Name)
	}
	return nil
}

// DecodePageIndex turns an unpacked block of a texture's index into dst, which has its number of entries. Each then lies inside the
// file, and has the size of a page.
func (w *World) DecodePageIndex(dst []Block, raw []byte, format TextureFormat) error {
	if len(raw) != len(dst)*blockBytes {
		return errLength
	}
	decodePageIndex(dst, raw)
	for _, b := range dst {
		if !b.within(w.fileBytes) || int(b.Size) != format.PageBytes() {
			return errBlock
		}
	}
	return nil
}

func decodePageIndex(dst []Block, raw []byte) {
	for i := range dst {
		var record [blockBytes]byte
		gather(record[:], raw, i, len(dst))
		dst[i] = (&decoder{rest: record[:]}).block()
	}
}

func encodePageIndex(pages []Block) []byte {
	raw, e := make([]byte, len(pages)*blockBytes), make(encoder, 0, blockBytes)
	for i, b := range pages {
		e = e[:0]
		e.block(b)
		scatter(raw, e, i, len(pages))
	}
	return raw
}

// readTexturePages returns where the pages of a texture lie.
func (w *World) readTexturePages(texture int) ([]Block, error) {
	t := &w.Textures[texture]
	pages := make([]Block, t.Paged.Pages())
	for k, b := range t.PageIndex {
		raw, err := w.Read(b)
		if err == nil {
			err = w.DecodePageIndex(pages[k*PagesPerIndexBlock:][:t.Paged.IndexEntries(k)], raw, t.Format)
		}
		if err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// addTexturePages copies the pages of one texture after another: the coarse levels first, each along a Morton curve, and then the
// texture's index.
func (o *output) addTexturePages(textures []Texture, locate func(texture int) ([]Block, error)) {
	moved := o.moved
	o.moved = nil
	defer func() { o.moved = moved }()
	for i := range textures {
		t := &textures[i]
		if t.Paged.Levels() == 0 || o.err != nil {
			continue
		}
		var pages []Block
		if pages, o.err = locate(i); o.err != nil {
			return
		}
		for level := t.Paged.Levels() - 1; level >= 0; level-- {
			for x, y := range morton(t.Paged.Grid(level)) {
				o.move(&pages[t.Paged.Number(level, x, y)])
			}
		}
		t.PageIndex = nil
		for part := range slices.Chunk(pages, PagesPerIndexBlock) {
			t.PageIndex = append(t.PageIndex, o.add(encodePageIndex(part)))
		}
	}
}
