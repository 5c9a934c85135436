package upload

import (
	"fmt"

	"github.com/farfield/farfield/gpu"
)

// inline holds the copies for the start of the next frame. They take effect in the order given, but the GPU may run any
// two in either order unless a barrier separates them. So they are kept in groups with a barrier between each two, and a
// copy that conflicts with another in its group starts the next group. Usually there is one group.
type inline struct {
	batch
	decoder  decoder
	groups   []int  // where each but the last ends, in copies
	recorded uint64 // the last frame to have had its copies
	areas    []area // that the last group touches
}

// An area is a part of a resource that a copy reads or writes. That of a buffer is one row of bytes.
type area struct {
	resource gpu.Resource
	gpu.Rect // zero for the whole resource
	written  bool
}

func (a *area) conflicts(b *area) bool {
	return (a.written || b.written) && a.resource == b.resource && (a.Width == 0 || b.Width == 0 ||
		a.Layer == b.Layer && a.Mip == b.Mip && a.X < b.X+b.Width && b.X < a.X+a.Width && a.Y < b.Y+b.Height && b.Y < a.Y+a.Height)
}

func (in *inline) conflicts(a *area) bool {
	for i := range in.areas {
		if in.areas[i].conflicts(a) {
			return true
		}
	}
	return false
}

func (in *inline) endGroup() {
	in.groups = append(in.groups, len(in.copies))
	in.areas = in.areas[:0]
	in.decoder.endGroup()
}

// maxAreas bounds the search for conflicts, at the price of a barrier.
const maxAreas = 512

// admits reports whether the last group can take a copy that touches an area.
func (in *inline) admits(a *area) bool { return len(in.areas) < maxAreas && !in.conflicts(a) }

func (in *inline) add(p pendingCopy, touched ...area) {
	for i := range touched {
		if !in.admits(&touched[i]) {
			in.endGroup()
		}
	}
	in.areas, in.copies = append(in.areas, touched...), append(in.copies, p)
}

// Reserve reports whether InlineRect will take so many bytes in its next calls, up to four: both halves of a page, say.
func (q *Queue) Reserve(size int) bool {
	padded := size + 3*alignment
	if q.available(inRing, padded, padded) == 0 {
		return false
	}
	q.reserved = size
	return true
}

// InlineRect writes a rectangle of an image that frames may be sampling. It takes all of data, which must fit the
// ring or lie in the decode memory, or reports false if the frame's limit or the ring is used up.
func (q *Queue) InlineRect(to *gpu.Image, r gpu.Rect, data []byte) bool {
	if want := to.Format().Bytes(r.Width, r.Height); len(data) != want || want == 0 {
		panic(fmt.Sprintf("upload: %d×%d texels have %d bytes, not %d", r.Width, r.Height, want, len(data)))
	}
	place := q.locateTexels(data, to)
	if q.available(place, len(data), len(data)) == 0 {
		return false
	}
	from, at := q.stage(place, data, syncPoint{frame: unrecorded})
	q.inline.add(pendingCopy{endpoints: endpoints{toImage: to, fromBuffer: from}, texels: gpu.TexelCopy{Offset: at, Rect: r}}, area{to, r, true})
	return true
}

// InlineMips copies count mips, from those that first names downwards, between two images or two layers of one.
// The source's tickets must be done. It needs no staging memory, and so cannot fail.
func (q *Queue) InlineMips(to, from *gpu.Image, first gpu.MipCopy, count int) {
	for m := first; m.FromMip < first.FromMip+count; m.FromMip, m.ToMip = m.FromMip+1, m.ToMip+1 {
		width, height := from.Size(m.FromMip)
		q.inline.add(pendingCopy{endpoints: endpoints{toImage: to, fromImage: from}, mip: m},
			area{from, gpu.Rect{Layer: m.FromLayer, Mip: m.FromMip, Width: width, Height: height}, false},
			area{to, gpu.Rect{Layer: m.ToLayer, Mip: m.ToMip, Width: width, Height: height}, true})
	}
}

func (q *Queue) awaitsRecord() bool {
	return len(q.inline.copies) > 0 || q.options.InFrame && len(q.batch.copies) > 0
}

// nextRecord returns the frame that will carry what is staged now.
func (q *Queue) nextRecord() uint64 { return max(q.dev.Frame(), q.inline.recorded+1) }

// Record records the inline copies, in the order given, with the barriers round them. Call it once a frame, before
// anything is drawn.
func (q *Queue) Record(c *gpu.Commands) {
	in, frame := &q.inline, q.dev.Frame()
	if in.recorded == frame {
		panic("upload: Record was called twice in one frame")
	}
	in.recorded = frame
	if !q.awaitsRecord() {
		return
	}
	const readers = gpu.StageDraw | gpu.StageCompute | gpu.StageCopy
	if len(in.copies) > 0 {
		in.endGroup()
	}
	c.BeginPass("upload")
	if q.options.InFrame && len(q.batch.copies) > 0 {
		barrier(c, readers, gpu.StageCopy, q.batch.copies, true) // a place may have had an earlier owner
		q.batch.record(c, q.batch.copies)
		barrier(c, gpu.StageCopy, readers, q.batch.copies, false)
		q.batch.copies = q.batch.copies[:0]
		q.stats.Batches++
	}
	start := 0
	for group, end := range in.groups {
		barrier(c, readers, gpu.StageCopy, in.copies[start:end], true) // earlier frames' reads and earlier groups' copies, before these writes
		in.decoder.record(c, group)
		in.record(c, in.copies[start:end])
		start = end
	}
	barrier(c, gpu.StageCopy, readers, in.copies, false) // these writes, before this frame's reads
	c.EndPass()
	in.copies, in.groups = in.copies[:0], in.groups[:0]
	in.decoder.reset()
	q.ring.recorded(frame)
	q.inPlace.recorded(frame)
}
