package assets

import (
	"fmt"
	"slices"
)

// A world can be made in fragments, each with a scratch space of its own, at any time and on any machine. The Writer of the whole
// then gets one scratch space that joins theirs, and is told at which offset, the base, each of them begins.

// A Fragment lists some tiles, pages, cells or proxies in a scratch space.
type Fragment struct {
	Entries   []FragmentEntry
	Objects   int64
	Overhangs []Overhang
}

// A FragmentEntry is one of those blocks.
type FragmentEntry struct {
	Address
	Entry
}

// NewFragmentWriter returns a Writer that only parks blocks: by the Put methods of the tables, and by the Pack methods. It trusts info,
// which needs the world's sizes, and its Models for cells and proxies.
func NewFragmentWriter(info *Info, scratch Scratch, lossy bool) *Writer {
	return &Writer{Lossy: lossy, scratch: scratch, info: *info}
}

// Fragment returns what has been put.
func (w *Writer) Fragment() Fragment { return Fragment{w.entries, w.info.Objects, w.info.Overhangs} }

// Moved returns the block at so many bytes further on. The zero Block stays as it is.
func (b Block) Moved(by int64) Block {
	if b.Stored > 0 {
		b.Offset += by
	}
	return b
}

// AddFragment takes in the blocks of a Fragment.
func (w *Writer) AddFragment(f Fragment, base int64) error {
	for _, e := range f.Entries {
		e.Block = e.Moved(base)
		if err := w.enter(e.Address, e.Entry); err != nil {
			return err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.info.Objects, w.info.Overhangs = w.info.Objects+f.Objects, append(w.info.Overhangs, f.Overhangs...)
	return nil
}

// PackMesh parks the blocks of a mesh, for AddMesh.
func (w *Writer) PackMesh(mesh *Mesh) (g Geometry, err error) {
	g = mesh.Geometry
	g.Pages = slices.Clone(g.Pages)
	for i, raw := range mesh.RawPages {
		if g.Pages[i].Block, err = w.park(raw); err != nil {
			return g, err
		}
	}
	g.Collision, err = w.park(mesh.RawCollision)
	return g, err
}

// AddMesh gives a model its geometry, which the Writer keeps and changes.
func (w *Writer) AddMesh(model int, g Geometry, base int64) error {
	if model >= ResidentModels && len(g.Parts) > maxStreamedParts {
		return fmt.Errorf("model %q has %d parts, and the limit after a world's first %d models is %d; use fewer materials, or list it earlier",
			w.info.Models[model].Name, len(g.Parts), ResidentModels, maxStreamedParts)
	}
	for i := range g.Pages {
		g.Pages[i].Block = g.Pages[i].Moved(base)
	}
	g.Collision = g.Collision.Moved(base)
	w.info.Models[model].Geometry = g
	return nil
}

// A PackedTexture is the mips of a texture in a scratch space.
type PackedTexture struct {
	Mips []Block
	Tail []byte
}

// PackTexture parks a texture's mips, which come one after the other from the top down to side 4, for AddTexture.
func (w *Writer) PackTexture(t *Texture, mips []byte) (packed PackedTexture, err error) {
	if size := t.Format.ChainBytes(t.Side); len(mips) != size {
		return packed, fmt.Errorf("texture %q has %d bytes of mips instead of %d", t.Name, len(mips), size)
	}
	for side := t.Side; side > TailSide; side /= 2 {
		b, err := w.parkMip(mips[:t.Format.MipBytes(side)], side, t.Format, t.Lossless)
		if err != nil {
			return packed, err
		}
		packed.Mips, mips = append(packed.Mips, b), mips[t.Format.MipBytes(side):]
	}
	packed.Tail = mips
	return packed, nil
}

// AddTexture gives a texture its mips.
func (w *Writer) AddTexture(texture int, packed PackedTexture, base int64) {
	t := &w.info.Textures[texture]
	for _, b := range packed.Mips {
		t.Mips = append(t.Mips, b.Moved(base))
	}
	copy(w.tails[texture], packed.Tail)
}

// PackTexturePage parks a page of a texture, for TexturePages.
func (w *Writer) PackTexturePage(raw []byte, f TextureFormat, lossless bool) (Block, error) {
	return w.parkMip(raw, PageSide, f, lossless)
}
