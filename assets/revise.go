package assets

import (
	"context"
	"io"
	"maps"

	"github.com/zeebo/xxh3"
)

// A History remembers what one file holds, so that a revised world can be appended to it. The zero History is that of an empty file.
//
// Only the header is ever written over, and a World reads that when it is opened. So those that are open stay valid, and a block that
// has not changed has the same place in all of them.
type History struct {
	end      int64
	places   map[copyOf]int64
	sources  map[int64]xxh3.Uint128 // the content at each offset of the scratch space that has been read
	sections xxh3.Uint128           // of the last revision
}

// copyOf tells blocks with the same bytes apart, such as pages of the sea, since each needs a place of its own.
type copyOf struct {
	content xxh3.Uint128
	number  int
}

// A revision is what one call of Revise adds to a History, if it succeeds.
type revision struct {
	*History
	added    map[copyOf]int64
	copies   map[xxh3.Uint128]int
	sections xxh3.Uint128
}

// Revise is Finish for a file that may hold earlier revisions of the world. It appends only the blocks that none of those had. The first
// revision is the very file that Finish writes. An offset in the scratch space must mean the same bytes in every call.
func (w *Writer) Revise(ctx context.Context, dst io.WriterAt, h *History) error {
	if h.places == nil {
		*h = History{end: headerBytes, places: map[copyOf]int64{}, sources: map[int64]xxh3.Uint128{}}
	}
	out := newOutput(ctx, dst, w.scratch)
	out.offset, out.revision = h.end, &revision{History: h, added: map[copyOf]int64{}, copies: make(map[xxh3.Uint128]int, len(h.places))}
	out.file.Reset(io.NewOffsetWriter(dst, h.end))
	if err := w.finish(out, dst); err != nil {
		return err
	}
	h.end, h.sections = out.offset, out.revision.sections
	maps.Copy(h.places, out.revision.added)
	return nil
}

// findMoved points a block of the scratch space at its copy in the file, if that is known without reading it.
func (r *revision) findMoved(b *Block) bool {
	content, read := r.sources[b.Offset]
	offset, placed := r.places[copyOf{content, r.copies[content]}]
	if read && placed {
		b.Offset = offset
		r.copies[content]++
	}
	return read && placed
}

// place is output.place: it returns where the file has some bytes, or else end, where they must be written.
func (r *revision) place(stored []byte, from, end int64) int64 {
	content := xxh3.Hash128(stored)
	if from >= 0 {
		r.sources[from] = content
	}
	c := copyOf{content, r.copies[content]}
	r.copies[content]++
	if offset, placed := r.places[c]; placed {
		return offset
	}
	r.added[c] = end
	return end
}

// isRepeat reports whether the file's last revision has the same contents.
func (r *revision) isRepeat(c *contents) bool {
	sections, _ := encodeContents(c, 0)
	r.sections = xxh3.Hash128(sections)
	return r.sections == r.History.sections
}
