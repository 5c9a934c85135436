package assets

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/farfield/farfield/internal/lossy"
)

// Scratch is where a Writer keeps blocks until their order is known: usually a temporary file.
type Scratch interface {
	io.ReaderAt
	io.WriterAt
}

// A Writer builds a world. Its Put methods may be called in any order and from several goroutines at once: they
// compress a block and park it in the scratch space. Finish then copies the blocks out in one fixed order, so the file
// does not depend on who came first.
type Writer struct {
	// Lossy has pages and mips stored as coded pictures, wherever that makes them smaller. Set it before the first Put.
	Lossy bool

	// TexturePages returns where in the scratch space the pages of a paged texture lie, by their numbers. Finish asks for one texture
	// at a time, so that the places of all pages need not be in memory.
	TexturePages func(texture int) ([]Block, error)

	scratch Scratch

	mu     sync.Mutex
	info   Info // until Finish, the offsets in it and in index are those in scratch
	index  map[Address]*IndexPage
	tails  [][]byte // by texture
	sheets []byte
	end    int64

	entries []FragmentEntry // in place of index, for a Writer of a Fragment
}

// NewWriter starts a world, or names the limit that info passes. info has a Model for each mesh to come and the Name,
// Side, Format and pages of each Texture. The Writer works out Heights, Objects, Overhangs and all blocks.
func NewWriter(info Info, scratch Scratch) (*Writer, error) {
	if err := info.checkShape(); err != nil {
		return nil, err
	}
	info.Models, info.Textures = slices.Clone(info.Models), slices.Clone(info.Textures)
	info.Heights, info.Objects, info.Tails, info.Impostors = [2]float64{math.Inf(1), math.Inf(-1)}, 0, nil, nil
	info.Overhangs, info.ModelList = nil, ModelList{}
	for i := range info.Models {
		m := &info.Models[i]
		m.Importance = cmp.Or(m.Importance, 1)
		if err := m.check(&info); err != nil {
			return nil, fmt.Errorf("model %q: %w", m.Name, err)
		}
		if max(i+1, int(m.PieceOf)) > ResidentModels && m.PieceOf > 0 {
			return nil, fmt.Errorf("model %q: %w", m.Name, errStreamedPiece)
		}
		m.Geometry = Geometry{}
	}
	info.link()
	tails := make([][]byte, len(info.Textures))
	for i, t := range info.Textures {
		info.Textures[i].Mips, tails[i] = nil, make([]byte, t.Format.TailBytes())
	}
	return &Writer{
		scratch: scratch, info: info, index: map[Address]*IndexPage{}, tails: tails,
		sheets: make([]byte, info.ImpostorCount*ImpostorBytes),
	}, nil
}

// PutTile adds a tile. Its entry spans the heights of its patches.
func (w *Writer) PutTile(level, x, z int, t *QuantisedTile) error {
	low, high := t.span()
	raw := w.info.encodeTile(t)
	if level < 0 {
		raw = append(raw, t.Slopes.bytes()...)
	}
	return w.put(Address{Tiles, level, x, z}, raw, low, high)
}

var pageBuffers = sync.Pool{New: func() any { return new([maxPageBytes]byte) }}

// PutPage adds a page of the virtual texture, with the ground that it lies on. The zero Ground is level grass at height 0.
func (w *Writer) PutPage(level, x, z int, texels *[PageBytes]byte, ground *Ground) error {
	a := Address{Pages, level, x, z}
	if !ground.valid(level) {
		return fmt.Errorf("%v has a facet, a height or a decal that is out of range", a)
	}
	buf := pageBuffers.Get().(*[maxPageBytes]byte)
	defer pageBuffers.Put(buf)
	e := encoder(buf[:0])
	w.info.encodePage(&e, level, texels, ground)
	return w.put(a, e, 0, 0,
		lossy.Source{Format: lossy.BC1, Side: PageSide, Blocks: texels[:PageColourBytes], Step: groundColourStep},
		lossy.Source{Format: lossy.BC5, Side: PageSide / 2, Blocks: ground.WideNormals[:], Step: groundNormalStep})
}

// PutCell sorts objects and adds them as a cell. A cell without objects need not be put.
func (w *Writer) PutCell(x, z int, objects []Object) error {
	a := Address{Cells, 0, x, z}
	if len(objects) == 0 {
		return nil
	}
	if limit := CellCapacity(objects); len(objects) > limit {
		return fmt.Errorf("%v has %d objects: the limit is %d, so the cells must be smaller", a, len(objects), limit)
	}
	slices.SortFunc(objects, func(a, b Object) int { return compareObjects(&a, &b) })
	low, high := float32(math.Inf(1)), float32(math.Inf(-1))
	var count int64
	pieces := 0
	for i, o := range objects {
		if w.info.checkObject(&o) != nil || w.info.Models[o.Model].PieceOf != 0 {
			return fmt.Errorf("%v: object %+v needs a model that exists and is no later piece, finite numbers and a scale above 0", a, o)
		}
		if i > 0 && compareObjects(&objects[i-1], &o) == 0 {
			return fmt.Errorf("%v: two objects have the id %d", a, o.ID)
		}
		m := &w.info.Models[o.Model]
		if !m.IsBatch {
			count++
		}
		pieces += m.Pieces()
		bottom, top := o.Heights(m)
		low, high = min(low, bottom), max(high, top)
	}
	if pieces > MaxCellObjects { // a renderer has a record for each
		return fmt.Errorf("the objects of %v have %d pieces: the limit is %d, so the cells must be smaller", a, pieces, MaxCellObjects)
	}
	overhang, overhangs := w.info.overhangOf(x, z, objects)
	w.mu.Lock()
	if overhangs {
		w.info.Overhangs = append(w.info.Overhangs, overhang)
	}
	w.info.Objects += count
	w.mu.Unlock()
	return w.put(a, encodeCell(objects), low, high)
}

// PutMesh adds the geometry of a model.
func (w *Writer) PutMesh(model int, mesh *Mesh) error {
	g, err := w.PackMesh(mesh)
	return cmp.Or(err, w.AddMesh(model, g, 0))
}

// PutTexture adds a texture's mips, one after the other from the top down to side 4.
func (w *Writer) PutTexture(texture int, mips []byte) error {
	packed, err := w.PackTexture(&w.info.Textures[texture], mips)
	w.AddTexture(texture, packed, 0)
	return err
}

// PutImpostor adds one of the ImpostorCount sheets.
func (w *Writer) PutImpostor(sheet int, mips *[ImpostorBytes]byte) {
	copy(w.sheets[sheet*ImpostorBytes:][:ImpostorBytes], mips[:])
}

func (w *Writer) put(a Address, raw []byte, low, high float32, pictures ...lossy.Source) error {
	if !w.info.contains(a) {
		return fmt.Errorf("%v is outside the world", a)
	}
	if !finite(low, high) {
		return fmt.Errorf("%v reaches from %g to %g m", a, low, high)
	}
	b, err := w.park(raw, pictures...)
	if err != nil {
		return err
	}
	return w.enter(a, Entry{b, low, high})
}

// enter records a block that is in the scratch space.
func (w *Writer) enter(a Address, e Entry) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.index == nil {
		w.entries = append(w.entries, FragmentEntry{a, e})
		return nil
	}
	page, slot := a.locate()
	if w.index[page] == nil {
		w.index[page] = new(IndexPage)
	}
	if w.index[page][slot] != (Entry{}) {
		return errors.New(a.String() + " was put twice")
	}
	w.index[page][slot] = e
	if a.Table == Tiles {
		w.info.Heights = [2]float64{min(w.info.Heights[0], float64(e.Low)), max(w.info.Heights[1], float64(e.High))}
	}
	return nil
}

// parkMip is park for a mip or a page of an object's texture.
func (w *Writer) parkMip(blocks []byte, side int, f TextureFormat, lossless bool) (Block, error) {
	if lossless {
		return w.park(blocks)
	}
	return w.park(blocks, f.source(blocks, side))
}

// park compresses raw into the scratch space. pictures are those whose blocks it starts with.
func (w *Writer) park(raw []byte, pictures ...lossy.Source) (Block, error) {
	if len(raw) == 0 {
		return Block{}, nil
	}
	p := packers.Get().(*packer)
	defer packers.Put(p)
	if !w.Lossy {
		pictures = nil
	}
	stored, migration := p.packPictures(raw, pictures)
	b := Block{Stored: uint32(len(stored)), Size: uint32(len(raw)), CRC: checksum(stored), Migration: migration}
	w.mu.Lock()
	b.Offset = w.end
	w.end += int64(len(stored))
	w.mu.Unlock()
	_, err := w.scratch.WriteAt(stored, b.Offset)
	return b, err
}
