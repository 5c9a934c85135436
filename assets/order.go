package assets

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"math/bits"
	"slices"
)

// Finish writes the world to dst, once, after the last Put has returned.
//
// The order of the blocks is what a slow drive feels: a seek costs as much as reading a megabyte, and the streamer
// merges reads that touch. So blocks that are wanted at the same moment are made neighbours: the texture tails; the
// impostors; the meshes; the mips of each size; the pages of each large texture; then proxies, cells, tiles and pages, coarse levels first
// and each level along a Morton curve; then the list of models and the whole index.
func (w *Writer) Finish(ctx context.Context, dst io.WriterAt) error {
	return w.finish(newOutput(ctx, dst, w.scratch), dst)
}

func (w *Writer) finish(out *output, dst io.WriterAt) error {
	c := &contents{Info: w.info}
	for tails := range slices.Chunk(w.tails, TailsPerBlock) {
		c.Tails = append(c.Tails, out.add(slices.Concat(tails...)))
	}
	for sheets := range slices.Chunk(w.sheets, ImpostorsPerBlock*ImpostorBytes) {
		c.Impostors = append(c.Impostors, out.add(sheets))
	}
	if err := w.addRest(c, out, min(len(c.Models), ResidentModels)); err != nil {
		return err
	}
	return out.finish(c, dst)
}

// addRest writes the blocks that are streamed, and their index. So many models are resident.
func (w *Writer) addRest(c *contents, out *output, residentModels int) error {
	addMeshes(c.Models, out)
	for side := 2 * TailSide; side <= MaxTextureSide; side *= 2 {
		for _, t := range c.Textures {
			if mip := len(t.Mips) - streamedMips(side); mip >= 0 {
				out.move(&t.Mips[mip])
			}
		}
	}
	out.addTexturePages(c.Textures, w.TexturePages)
	for _, t := range []Table{Proxies, Cells, Tiles, Pages} {
		if err := w.moveTable(out, t); err != nil {
			return err
		}
		if t == Tiles {
			w.moveFineTiles(c, out)
		}
	}
	if err := c.addModelList(out, residentModels); err != nil {
		return err
	}
	c.addReaches(out)
	c.directory = w.addIndex(out)
	w.addFineIndex(c, out)
	return nil
}

// LeadingPages is how many of a model's first pages, which are its coarsest, are wanted as soon as an object of it is near.
const LeadingPages = 16

// addMeshes writes each model's leading pages and its collision mesh, and then the further pages of the large ones.
func addMeshes(models []Model, out *output) {
	for i := range models {
		m := &models[i]
		for page := range min(len(m.Pages), LeadingPages) {
			out.move(&m.Pages[page].Block)
		}
		out.move(&m.Collision)
	}
	for _, m := range models {
		for page := LeadingPages; page < len(m.Pages); page++ {
			out.move(&m.Pages[page].Block)
		}
	}
}

// finish ends the file with its sections, and then gives it its header.
func (o *output) finish(c *contents, dst io.WriterAt) error {
	if o.err == nil && o.revision != nil && o.revision.isRepeat(c) {
		return nil
	}
	tail, h := encodeContents(c, o.offset)
	if o.write(tail); o.err != nil {
		return o.err
	}
	if err := c.check(h.fileBytes); err != nil {
		return fmt.Errorf("the world is incomplete: %w", err)
	}
	if err := o.file.Flush(); err != nil {
		return err
	}
	for _, p := range o.patches {
		if _, err := dst.WriteAt(p.bytes, p.offset); err != nil {
			return err
		}
	}
	// The header goes last, so a file that was cut short on the way never looks like a world.
	_, err := dst.WriteAt(h.encode(), 0)
	return err
}

func (w *Writer) moveTable(out *output, t Table) error {
	for level := w.info.Levels(t) - 1; level >= 0; level-- {
		// IndexSide is a power of two, so the curve finishes one index page before it enters the next.
		for px, pz := range morton(w.info.indexGrid(t, level)) {
			page := w.index[Address{t, level, px, pz}]
			if page == nil && t.sparse() {
				continue
			}
			nx, nz := w.info.Grid(t, level)
			for x, z := range morton(min(IndexSide, nx-px*IndexSide), min(IndexSide, nz-pz*IndexSide)) {
				if !t.sparse() && (page == nil || page[z*IndexSide+x].Stored == 0) {
					return fmt.Errorf("the world is incomplete: %v is missing", Address{t, level, px*IndexSide + x, pz*IndexSide + z})
				}
				out.move(&page[z*IndexSide+x].Block)
			}
		}
	}
	return nil
}

func (w *Writer) addIndex(out *output) (d directory) {
	for t := range Table(tables) {
		d[t] = make([][]Block, w.info.Levels(t))
		empty := encodeIndex(t, new(IndexPage))
		for level := len(d[t]) - 1; level >= 0; level-- {
			nx, nz := w.info.indexGrid(t, level)
			d[t][level] = make([]Block, nx*nz)
			for x, z := range morton(nx, nz) {
				raw := empty
				if page := w.index[Address{t, level, x, z}]; page != nil {
					raw = encodeIndex(t, page)
				}
				d[t][level][z*nx+x] = out.addIndexPage(Address{t, level, x, z}, raw)
			}
		}
	}
	return d
}

// morton visits a grid along the Z-shaped curve that keeps most neighbours close in both directions.
func morton(nx, nz int) iter.Seq2[int, int] {
	return func(yield func(x, z int) bool) {
		var visit func(x, z, side int) bool
		visit = func(x, z, side int) bool {
			if x >= nx || z >= nz {
				return true
			}
			if side == 1 {
				return yield(x, z)
			}
			side /= 2
			return visit(x, z, side) && visit(x+side, z, side) && visit(x, z+side, side) && visit(x+side, z+side, side)
		}
		visit(0, 0, 1<<bits.Len(uint(max(nx, nz))))
	}
}

// An output appends to the file, and does nothing after its first error.
type output struct {
	ctx    context.Context
	source io.ReaderAt // of the blocks that are moved
	file   *bufio.Writer
	offset int64
	buf    []byte
	err    error

	revision *revision // for Revise

	// For Repack.
	moved   map[*Block]bool
	places  map[Address]int64 // of the pages of the index that lie among the blocks
	patches []patch
	// migrations turn the unpacked blocks of older meshes into the current form.
	migrations map[*Block]func(raw []byte) ([]byte, error)
}

func newOutput(ctx context.Context, dst io.WriterAt, source io.ReaderAt) *output {
	return &output{
		ctx: ctx, source: source, offset: headerBytes, buf: make([]byte, MaxBlockBytes),
		file: bufio.NewWriterSize(io.NewOffsetWriter(dst, headerBytes), 1<<20),
	}
}

func (o *output) write(b []byte) {
	if o.err == nil {
		o.err = o.ctx.Err()
	}
	if o.err == nil {
		_, o.err = o.file.Write(b)
	}
	o.offset += int64(len(b))
}

// move copies a block to the file and points b at its new place. A block of an older format is migrated.
func (o *output) move(b *Block) {
	if o.err != nil || b.Stored == 0 || o.moved[b] {
		return
	}
	if o.moved != nil {
		o.moved[b] = true
	}
	if o.revision != nil && o.revision.findMoved(b) {
		return
	}
	stored := o.buf[:b.Stored]
	if _, o.err = o.source.ReadAt(stored, b.Offset); o.err == nil && checksum(stored) != b.CRC {
		o.err = errChecksum
	}
	if migrate := o.migrations[b]; o.err == nil && (b.isOld() || migrate != nil) {
		raw := make([]byte, b.Size)
		o.err = Unpack(raw, stored, b.CRC, b.Migration)
		if o.err == nil && migrate != nil {
			raw, o.err = migrate(raw)
		}
		*b = o.add(raw)
		return
	}
	b.Offset = o.place(stored, b.Offset)
}

// place writes a block's stored bytes, and returns where they lie. from is their offset in the source, or -1 if they are new.
func (o *output) place(stored []byte, from int64) int64 {
	offset := o.offset
	if o.revision != nil {
		offset = o.revision.place(stored, from, o.offset)
	}
	if offset == o.offset {
		o.write(stored)
	}
	return offset
}

// add compresses a new block into the file.
func (o *output) add(raw []byte) Block {
	if len(raw) > MaxBlockBytes {
		o.err = cmp.Or(o.err, errBlock)
		return Block{}
	}
	p := packers.Get().(*packer)
	defer packers.Put(p)
	stored := p.pack(raw)
	return Block{Offset: o.place(stored, -1), Stored: uint32(len(stored)), Size: uint32(len(raw)), CRC: checksum(stored)}
}
