package upload

import (
	"fmt"

	"github.com/farfield/farfield/gpu"
)

const (
	// bufferStep keeps the last bytes of a frame's limit from being spent on a sliver.
	bufferStep = 256
	// mipRows is the rows of blocks in a piece of a mip. It is the coarsest granularity in common use, and is kept to on
	// every device, so that all of them cut an item in the same places.
	mipRows = 16
)

// Buffer stages the start of data for a place in a buffer that no frame is reading and no unfinished copy is writing.
// It returns how many bytes it took, and their ticket. The caller may now reuse them, unless they lie in the decode memory.
// Fewer than all means that the frame's limit or the ring is used up: offer the rest, at offset + taken, in a later frame.
// With none, the ticket is 0.
func (q *Queue) Buffer(to *gpu.Buffer, offset int64, data []byte) (taken int, t Ticket) {
	if offset < 0 || offset+int64(len(data)) > to.Size() {
		panic(fmt.Sprintf("upload: %d bytes at %d do not fit a buffer of %d", len(data), offset, to.Size()))
	}
	place := q.locate(data, 1)
	taken = q.available(place, len(data), bufferStep)
	if taken == 0 {
		return 0, 0
	}
	t, until := q.nextTicket()
	from, at := q.stage(place, data[:taken], until)
	q.batch.copies = append(q.batch.copies, pendingCopy{
		endpoints: endpoints{toBuffer: to, fromBuffer: from},
		bytes:     gpu.BufferCopy{From: at, To: offset, Size: int64(taken)},
	})
	return taken, t
}

// Mip is Buffer for one mip of one layer, which no frame is sampling; other mips of the layer may be. data is always
// the whole mip, and sent is the sum of what earlier calls took. If limit is not 0, about that many bytes are copied
// at most, to fit a slice of time: pieces are whole bands of 16 rows of blocks, and at least one is tried.
func (q *Queue) Mip(to *gpu.Image, layer, mip int, data []byte, sent, limit int) (taken int, t Ticket) {
	format := to.Format()
	width, height := to.Size(mip)
	rows := mipRows
	for device := q.dev.Info().TransferRows; rows%device != 0; {
		rows += mipRows
	}
	bandHeight := rows * format.BlockSide()
	band := format.Bytes(width, bandHeight)
	if len(data) != format.Bytes(width, height) || sent%band != 0 && sent != len(data) {
		panic(fmt.Sprintf("upload: a %d×%d mip has %d bytes in bands of %d; got %d, from %d", width, height, format.Bytes(width, height), band, len(data), sent))
	}
	want, place := len(data)-sent, q.locateTexels(data[sent:], to)
	if place == inRing && limit > 0 && limit < want {
		want = min(want, max(limit/band, 1)*band)
	}
	taken = q.available(place, want, band)
	if taken == 0 {
		return 0, 0
	}
	t, until := q.nextTicket()
	from, at := q.stage(place, data[sent:sent+taken], until)
	top := sent / band * bandHeight
	q.batch.copies = append(q.batch.copies, pendingCopy{
		endpoints: endpoints{toImage: to, fromBuffer: from},
		texels: gpu.TexelCopy{
			Offset: at,
			Rect:   gpu.Rect{Layer: layer, Mip: mip, Y: top, Width: width, Height: min((taken+band-1)/band*bandHeight, height-top)},
		},
	})
	return taken, t
}

// nextTicket returns the ticket of what is staged now, and how long its staging bytes are busy.
func (q *Queue) nextTicket() (Ticket, syncPoint) {
	if q.options.InFrame {
		return Ticket(q.nextRecord()), syncPoint{frame: unrecorded}
	}
	t := Ticket(q.dev.NextTransfer())
	return t, syncPoint{ticket: t}
}

// Flush sends what Buffer and Mip have staged, if anything, as one batch. With Options.InFrame that is left to Record.
//
// Another goroutine records and submits the batch. If it is still busy with the last one, this one waits for the next frame.
func (q *Queue) Flush() error {
	if !q.options.Lockstep && q.dev.TransferPending() {
		return q.failed
	}
	return q.flush()
}

func (q *Queue) flush() error {
	if len(q.batch.copies) == 0 || q.options.InFrame || q.failed != nil {
		return q.failed
	}
	// The wait is only for the last batch to have been recorded, so that its list can be reused.
	if err := q.dev.WaitTransfer(0); err != nil {
		return err
	}
	ticket := Ticket(q.dev.NextTransfer())
	q.sending.copies, q.batch.copies = q.batch.copies, q.sending.copies[:0]
	if err := q.dev.Transfer(q.send); err != nil {
		return err
	}
	q.stats.Batches++
	if q.options.Lockstep {
		q.flushed = append(q.flushed, syncPoint{ticket, q.dev.Frame()})
	}
	return nil
}

func (q *Queue) recordSending(c *gpu.Commands) {
	c.BeginLabel("upload")
	barrier(c, gpu.StageCopy, gpu.StageCopy, q.sending.copies, true) // an earlier batch may have written the same place for its last owner
	q.sending.record(c, q.sending.copies)
	c.EndLabel()
}
