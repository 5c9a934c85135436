package upload

import (
	"slices"

	"github.com/farfield/farfield/gpu"
)

// endpoints is the source and destination of a copy. Copies that share both become a single command.
type endpoints struct {
	toBuffer, fromBuffer *gpu.Buffer
	toImage, fromImage   *gpu.Image
}

// A pendingCopy is one copy not yet recorded. Its endpoints say which of the three regions counts.
type pendingCopy struct {
	endpoints
	bytes  gpu.BufferCopy
	texels gpu.TexelCopy
	mip    gpu.MipCopy
}

// A batch is a list of copies, and the scratch for turning it into few commands.
type batch struct {
	copies   []pendingCopy
	distinct []endpoints
	bytes    []gpu.BufferCopy
	texels   []gpu.TexelCopy
	mips     []gpu.MipCopy
}

func newBatch() batch { return batch{copies: make([]pendingCopy, 0, 512)} }

// barrier records a barrier for each buffer and image that some copies write, and with sources set for those that they read.
func barrier(c *gpu.Commands, earlier, later gpu.Stage, copies []pendingCopy, sources bool) {
	var last endpoints
	for i := range copies {
		e := copies[i].endpoints
		if e == last {
			continue
		}
		last = e
		c.Barrier(earlier, later, either(e.toBuffer, e.toImage))
		if sources {
			c.Barrier(earlier, later, either(e.fromBuffer, e.fromImage))
		}
	}
}

func either(buffer *gpu.Buffer, image *gpu.Image) gpu.Shared {
	if buffer != nil {
		return buffer
	}
	return image
}

// record records copies that do not depend on one another.
func (b *batch) record(c *gpu.Commands, copies []pendingCopy) {
	b.distinct = b.distinct[:0]
	for first := range copies {
		r := copies[first].endpoints
		if slices.Contains(b.distinct, r) {
			continue
		}
		b.distinct, b.bytes, b.texels, b.mips = append(b.distinct, r), b.bytes[:0], b.texels[:0], b.mips[:0]
		for i := first; i < len(copies); i++ {
			switch p := &copies[i]; {
			case p.endpoints != r:
			case r.toBuffer != nil && r.fromBuffer != nil:
				b.bytes = append(b.bytes, p.bytes)
			case r.toBuffer != nil || r.fromBuffer != nil:
				b.texels = append(b.texels, p.texels)
			default:
				b.mips = append(b.mips, p.mip)
			}
		}
		switch {
		case r.toBuffer != nil && r.fromImage != nil:
			c.CopyFromImage(r.toBuffer, r.fromImage, b.texels...)
		case r.toBuffer != nil:
			c.CopyBuffer(r.toBuffer, r.fromBuffer, b.bytes...)
		case r.fromBuffer != nil:
			c.BeginLabel(r.toImage.Name())
			c.CopyToImage(r.toImage, r.fromBuffer, b.texels...)
			c.EndLabel()
		default:
			c.CopyMips(r.toImage, r.fromImage, b.mips...)
		}
	}
}
