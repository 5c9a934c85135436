package bench

import (
	"context"
	"fmt"
	"strings"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/cluster"
)

// A DecodeRun is one push of all the blocks into VRAM.
type DecodeRun struct {
	On            string  `json:"on"` // where they were decoded: "cpu" or "gpu"
	Seconds       float64 `json:"seconds"`
	WorkerSeconds float64 `json:"worker_seconds"` // of processor time
	BusBytes      int64   `json:"bus_bytes"`
}

// atlasSide is that of the images into which the GPU decodes.
const atlasSide = 4096

// An atlas is an image that is written over and over, a row of pictures at a time.
type atlas struct {
	image        *gpu.Image
	x, y, height int // of the next picture, and of its row so far
}

func (a *atlas) next(side int) gpu.Rect {
	if a.x+side > atlasSide {
		a.x, a.y, a.height = 0, a.y+a.height, 0
	}
	if a.y+side > atlasSide {
		a.x, a.y, a.height = 0, 0, 0
	}
	a.x, a.height = a.x+side, max(a.height, side)
	return gpu.Rect{X: a.x - side, Y: a.y, Width: side, Height: side}
}

// measureGPU is measureTogether with decoding on the GPU.
func (p *pipeline) measureGPU(ctx context.Context, r *PipelineReport) (err error) {
	for i, format := range [...]gpu.Format{assets.BC1: gpu.BC1, assets.BC3: gpu.BC3, assets.BC5: gpu.BC5} {
		p.atlases[i].image, err = p.device.NewImage(gpu.ImageDesc{Name: "picture sink", Format: format, Width: atlasSide, Height: atlasSide})
		if err != nil {
			return err
		}
	}
	if err := p.uploads.SetDecoding(true); err != nil {
		return err
	}
	// A software driver compiles a shader when it first runs, which must not count.
	all := p.blocks
	for _, table := range []assets.Table{assets.Meshes, assets.Tiles, assets.Pages} {
		for i := range all {
			if x := all[i]; x.table == table && (table != assets.Pages || block.IsCoded(block.LeaveCoded(x.Item, true))) {
				x.ID = 0
				p.blocks = []pipelineBlock{x}
				if _, err := p.stream(ctx, r); err != nil {
					return err
				}
				break
			}
		}
	}
	p.blocks = all
	r.Decode[1], err = p.stream(ctx, r)
	r.Decode[1].On = farfield.DecodeGPU.String()
	return err
}

// sendCoded offers the GPU a block that has been left coded.
func (p *pipeline) sendCoded(x *pipelineBlock, data []byte) (taken bool) {
	picture := func(format assets.TextureFormat, side int, data []byte) bool {
		return p.uploads.InlinePicture(p.atlases[format].image, p.atlases[format].next(side), data, true)
	}
	place := func(size int) int64 {
		if p.nextCoded+size > codedSinkBytes {
			p.nextCoded = 0
		}
		p.nextCoded += size
		return int64(sinkBytes + p.nextCoded - size)
	}
	switch x.table {
	case assets.Meshes:
		return p.uploads.InlineClusters(p.sink, place(cluster.Page(data).DecodedBytes()), data)
	case assets.Tiles:
		return p.uploads.InlineHeights(p.sink, place(len(data)), assets.CodedHeights(data))
	case assets.Pages:
		return p.uploads.Reserve(len(data)) &&
			picture(assets.BC1, assets.PageSide, data[:assets.PageColourBytes]) && picture(assets.BC5, assets.PageSide/2, data[assets.PageColourBytes:])
	}
	return picture(x.format, x.side, data)
}

// submitFrame has the GPU decode what it has been sent. It waits if two such frames are in flight.
func (p *pipeline) submitFrame() error {
	c, err := p.device.BeginFrame()
	if err != nil {
		return err
	}
	p.uploads.Record(c)
	return p.device.Submit(nil)
}

func (r *PipelineReport) describeRace(b *strings.Builder) {
	fmt.Fprintf(b, "\n%-16s %8s %8s %11s %11s\n", "decoded on the", "seconds", "MB/s", "workers, s", "MB on bus")
	for _, run := range r.Decode {
		fmt.Fprintf(b, "%-16s %8.3f %8.0f %11.3f %11.1f\n", strings.ToUpper(run.On), run.Seconds, float64(r.Stages[copying].Bytes)/1e6/run.Seconds, run.WorkerSeconds, float64(run.BusBytes)/1e6)
	}
}
