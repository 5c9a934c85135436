package upload

import (
	"slices"

	"github.com/farfield/farfield/gpu"
)

// A route is where copies go from and to. Those that share one become a single command.
type route struct {
	toBuffer, fromBuffer *gpu.Buffer
	toImage, fromImage   *gpu.Image
}

// A pending is one copy not yet recorded. Its route says which of the three regions counts.
type pending struct {
	route
	bytes  gpu.BufferCopy
	texels gpu.TexelCopy
	mip    gpu.MipCopy
}

// A batch is a list of copies, and the scratch for turning it into few commands.
type batch struct {
	copies []pending
	routes []route
	bytes  []gpu.BufferCopy
	texels []gpu.TexelCopy
	mips   []gpu.MipCopy
}

func newBatch() batch { return batch{copies: make([]pending, 0, 512)} }

// record records copies that do not depend on one another.
func (b *batch) record(c *gpu.Commands, copies []pending) {
	b.routes = b.routes[:0]
	for first := range copies {
		r := copies[first].route
		if slices.Contains(b.routes, r) {
			continue
		}
		b.routes, b.bytes, b.texels, b.mips = append(b.routes, r), b.bytes[:0], b.texels[:0], b.mips[:0]
		for i := first; i < len(copies); i++ {
			switch p := &copies[i]; {
			case p.route != r:
			case r.toBuffer != nil:
				b.bytes = append(b.bytes, p.bytes)
			case r.fromBuffer != nil:
				b.texels = append(b.texels, p.texels)
			default:
				b.mips = append(b.mips, p.mip)
			}
		}
		switch {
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
