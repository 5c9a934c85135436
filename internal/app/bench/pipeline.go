package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/process"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

const (
	// pipelineBytes is as much of a world's file as is pushed.
	pipelineBytes = 2 << 30
	// sinkBytes of VRAM are written over and over. They are more than the decode buffers hold, so no two copies under way overlap.
	sinkBytes = 64 << 20
	// codedSinkBytes follow them, for the cluster pages and tiles that the GPU decodes.
	codedSinkBytes = 16 << 20
	// aheadBytes of the file are asked for at a time.
	aheadBytes = 8 << 20
	// pause keeps the main loop from taking a core from the workers.
	pause = 100 * time.Microsecond
)

// A pipeline pushes a world's tiles, pages, meshes and mips into VRAM.
type pipeline struct {
	config    launch.Config
	blocks    []pipelineBlock // in the order of the file
	file      block.Source
	device    *gpu.Device
	uploads   *upload.Queue
	sink      *gpu.Buffer
	next      int64 // in the sink
	atlases   [assets.TextureFormats]atlas
	nextCoded int  // in the sink's second part
	sent      bool // the GPU has something to decode
	live      []bool
	readOnly  bool // the blocks are read, but neither decoded nor uploaded
}

// Pipeline measures each stage from disk to VRAM alone, and then all of them together: decoding on the CPU, and then on the GPU.
func Pipeline(ctx context.Context, o launch.Config) (r *PipelineReport, err error) {
	p := &pipeline{config: o}
	if err := p.listBlocks(); err != nil {
		return nil, err
	}
	p.file, err = block.Open(o.World.World, o.Cold)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, p.file.Close()) }()
	p.device, err = gpu.Open(gpu.Options{Device: o.Device, Validate: o.Validate})
	if err != nil {
		return nil, err
	}
	defer func() {
		err = errors.Join(err, p.device.Close())
		if p.device.ValidationErrors() > 0 {
			err = errors.Join(err, fmt.Errorf("the validation layer reported: %v", p.device.ValidationMessages()))
		}
	}()
	p.uploads, err = upload.New(p.device, upload.Options{FrameBytes: sinkBytes})
	if err != nil {
		return nil, err
	}
	p.sink, err = p.device.NewBuffer(gpu.BufferDesc{Name: "sink", Size: sinkBytes + codedSinkBytes, Usage: gpu.Storage})
	if err != nil {
		return nil, err
	}
	r = &PipelineReport{World: o.World.Name, Device: p.device.Info().Name, Cold: o.Cold, Cores: runtime.GOMAXPROCS(0)}
	// The first pass only touches memory and fills the system's cache, so that the others start equal.
	for _, pass := range []func(context.Context, *PipelineReport) error{p.measureStages, p.measureStages, p.measureTogether, p.measureGPU} {
		if err := pass(ctx, r); err != nil {
			return nil, err
		}
	}
	r.conclude()
	return r, nil
}

// stage stages what it can of some bytes, and returns how many that was.
func (p *pipeline) stage(data []byte) (taken int, ticket upload.Ticket) {
	if p.next+int64(len(data)) > sinkBytes {
		p.next = 0
	}
	taken, ticket = p.uploads.Buffer(p.sink, p.next, data)
	p.next += int64(taken+3) &^ 3
	return taken, ticket
}

// measureTogether pushes the blocks through the streamer and the upload queue, with no frames to wait for.
func (p *pipeline) measureTogether(ctx context.Context, r *PipelineReport) (err error) {
	if p.config.Cold { // only the streamer reads past the system's cache, so that stage is timed with the others left out
		cpu := process.TotalTime()
		read := &r.Stages[reading]
		p.readOnly = true
		run, err := p.stream(ctx, r)
		if err != nil {
			return err
		}
		p.readOnly, read.Seconds, read.CPUSeconds = false, run.Seconds, (process.TotalTime() - cpu).Seconds()
	}
	r.Decode[0], err = p.stream(ctx, r)
	r.Together, r.Decode[0].On = r.Decode[0].Seconds, farfield.DecodeCPU.String()
	return err
}

func (p *pipeline) stream(ctx context.Context, r *PipelineReport) (run DecodeRun, err error) {
	// The main loop and the reader must not wait for a worker to give up its turn.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(r.Cores + 2))
	var failure error
	var staging streamer.StagingMemory
	if !p.readOnly {
		staging = p.uploads
	}
	before := p.uploads.Stats()
	s, err := streamer.New(p.file, p.file.Size(), streamer.Options{
		// A cache that is used over and over stays in the processor's cache, as the buffers of measureStages do.
		RAM: 4 * aheadBytes, Workers: r.Cores, Staging: staging,
		OnError: func(err error) { failure = cmp.Or(failure, err) },
	})
	if err != nil {
		return run, err
	}
	defer s.Close()
	kind := s.Register("block", p)
	p.live = make([]bool, len(p.blocks))
	start := process.Now()
	for first, asked, round := 0, 0, 0; first < len(p.blocks); round++ {
		if err := errors.Join(ctx.Err(), failure, p.uploads.Advance()); err != nil {
			return run, err
		}
		s.Begin(process.Since(start), uint64(p.uploads.Completed()))
		for ; first < len(p.blocks) && p.live[first]; first++ {
			s.Forget(streamer.Key{Kind: kind, ID: uint64(first)})
		}
		if round%16 == 0 { // repeat the requests before they expire
			asked = first
		}
		for ; asked < len(p.blocks) && p.blocks[asked].Offset < p.blocks[first].Offset+aheadBytes; asked++ {
			it := block.LeaveCoded(p.blocks[asked].Item, p.uploads.Decoding())
			if p.readOnly {
				it.Decoded, it.InPlace = it.Stored, true
			}
			s.Want(kind, it, float32(len(p.blocks)-asked))
		}
		s.Run(0)
		if err := p.uploads.Flush(); err != nil {
			return run, err
		}
		if !p.sent {
			time.Sleep(pause)
		} else if err := p.submitFrame(); err != nil {
			return run, err
		}
		p.sent = false
	}
	if !p.uploads.Decoding() {
		r.Gathered = s.Stats().Bytes.Gathered + p.uploads.Stats().Copied - before.Copied
	}
	err = p.uploads.Finish()
	return DecodeRun{Seconds: process.Since(start).Seconds(), WorkerSeconds: s.DecodeTimes()["block"].Seconds(), BusBytes: p.uploads.Stats().Bytes - before.Bytes}, err
}

// Decode implements streamer.Client.
func (p *pipeline) Decode(it streamer.Item, stored, out []byte) error {
	if p.readOnly {
		return nil
	}
	if p.blocks[it.ID].table == assets.Tiles {
		return block.DecodeTile(p.config.World.World, it, stored, out, p.uploads.Decoding())
	}
	raw, err := block.Unpack(it, stored, out)
	if err != nil {
		return err
	}
	return p.decode(&p.blocks[it.ID], raw, out)
}

// Integrate implements streamer.Client.
func (p *pipeline) Integrate(it streamer.Item, out []byte, done int) streamer.Step {
	if p.readOnly {
		return block.Done()
	}
	x := &p.blocks[it.ID]
	data := x.onGPU(out)
	if block.IsCoded(it) || x.table == assets.Meshes && cluster.Page(data).IsCoded() || x.table == assets.Tiles && assets.CodedHeights(data) != nil {
		p.sent = true
		return feature.Inlined(p.sendCoded(x, data))
	}
	taken, ticket := p.stage(data[done:])
	done += taken
	if done < len(data) {
		return streamer.Step{Status: streamer.Blocked, Done: done, Ticket: uint64(ticket)}
	}
	return streamer.Step{Status: streamer.Finished, Ticket: uint64(ticket)}
}

// Activate implements streamer.Client.
func (p *pipeline) Activate(id uint64) { p.live[id] = true }

// Release implements streamer.Client.
func (p *pipeline) Release(uint64) streamer.Step { return block.Done() }

// Describe implements streamer.Client.
func (p *pipeline) Describe(id uint64) string {
	return fmt.Sprintf("the %v at offset %d", p.blocks[id].table, p.blocks[id].Offset)
}
