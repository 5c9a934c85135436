package farfield

import (
	"cmp"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/process"
	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/internal/terrain"
	"github.com/farfield/farfield/internal/texturepages"
	"github.com/farfield/farfield/internal/textures"
	"github.com/farfield/farfield/internal/vram"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/vt"
)

// SharpEnough is the share of a frame's pixels that must have their detail for it not to count as late.
const SharpEnough = 0.99

// Results are told what the GPU has found out about a frame, a few frames after it. Any may be nil. A frame is known by the number
// in its FrameStats.
type Results struct {
	OnSharp func(frame uint64, share float64)
	OnDrawn func(frame uint64, triangles, draws int64)
	OnGPU   func(frame uint64, total time.Duration, passes []gpu.PassTime)
	// OnFragments is told how often the world's colour fragment shaders ran for each pixel, on a device that counts that.
	OnFragments func(frame uint64, perPixel float64)
}

// FrameStats are what is known of a frame when it has been submitted.
type FrameStats struct {
	Number uint64
	Camera Camera
	// Length is the wall time since the frame before. Streaming is the main loop's processor time within the time budget, and
	// StreamingWall the wall time of the same work.
	Length, Streaming, StreamingWall time.Duration
	// Selecting is the processor time of the selections that the frame has collected, on whatever thread.
	Selecting time.Duration
	// SelectedOnMainLoop says that the worker had not foreseen the frame's view, so that Streaming includes a selection.
	SelectedOnMainLoop bool
	// Main is all the processor time of the main loop in the frame: streaming, recording and submitting.
	Main  time.Duration
	Hitch bool // Streaming was more than twice the budget

	Allocated, Occupied  PoolBytes
	RAM                  int64
	IOBytes, UploadBytes int64 // during this frame
	// DirectTriangles are those of the terrain and the proxies. The objects' are counted on the GPU, and come later.
	DirectTriangles int64
	Barriers        int // calls of vkCmdPipelineBarrier2
}

// Stats are the figures of an engine's life so far. Streamer, VirtualTexture and GPU have more.
type Stats struct {
	Last, LastDrawn FrameStats

	// These are of the latest frame for which they have come back from the GPU. Sharp and FragmentsPerPixel are NaN before any has.
	Sharp             float64
	Triangles, Draws  int64
	GPUTime           time.Duration
	Passes            []gpu.PassTime
	FragmentsPerPixel float64

	Hitches, LateFrames         int
	Tiles, Cells, Proxies, Mips streamer.Counts
	// Clusters counts pages of clusters, and DrawnClusters the clusters of the last frame that has come back, shadows included.
	Clusters      streamer.Counts
	DrawnClusters int64
	TexturePages  TexturePageStats
	VRAM          VRAMStats
	MappedBytes   int64      // of the RAM budget, for the staging ring and other mapped buffers
	Focus         mgl64.Vec3 // where the camera was when it last streamed
}

// TexturePageStats are the figures of the pages of the objects' large textures.
type TexturePageStats = texturepages.Stats

// VRAMStats are in bytes.
type VRAMStats struct {
	Budget, Allocated        int64 // in force; now
	Asked                    int64 // by the program or by default; above Budget if the driver has cut that
	Allowed                  int64 // by the driver
	Changing                 bool  // another budget or size is about to take force
	OccupiedPeak, DriverPeak int64
	// PoolAllocatedPeak and PoolOccupiedPeak are each pool's own peaks.
	PoolAllocatedPeak, PoolOccupiedPeak PoolBytes
	Fragmented                          int64 // loads that found no gap although their pool had room
}

// A Pool is one use of VRAM.
type Pool int

// The pools, and their number.
const (
	PoolTargets Pool = iota
	PoolPages
	PoolTiles
	PoolMeshes   // with the proxies and the cells' objects
	PoolTextures // with the pages of the large ones
	PoolCache    // the victim cache: what the other pools have evicted
	PoolOther
	Pools
)

var poolNames = [Pools]string{render.Pool, vt.Pool, terrain.Pool, models.Pool, textures.Pool, vram.VictimPool, "other"}

// String returns the pool's name.
func (p Pool) String() string { return poolNames[p] }

// poolOf returns the pool of a name in the device's account.
func poolOf(name string) (p Pool) {
	if name == models.ClusterPool {
		return PoolMeshes
	}
	if name == texturepages.Pool {
		return PoolTextures
	}
	for p < PoolOther && poolNames[p] != name {
		p++
	}
	return p
}

// PoolBytes is a size for each pool.
type PoolBytes [Pools]int64

// Total returns the sum over the pools.
func (b *PoolBytes) Total() (total int64) {
	for _, n := range b {
		total += n
	}
	return total
}

// A meter gathers the Stats.
type meter struct {
	Stats
	drawn     bool     // the targets hold a picture
	drawnView lod.View // of that picture

	startedCPU      time.Duration // this frame, by the thread's clock
	ended           time.Time     // the last frame
	ioBytes, staged int64
	timed           uint64     // the last frame whose GPU times have been taken
	untimed         [8]int     // by frame: the pixels that it drew, until its times have been taken
	fitted          [8]float64 // by frame: the share of the objects in view that there was room to draw
	growing         int        // frames left in which the driver's budget is checked because ours has grown
}

func (m *meter) open() { m.Sharp, m.FragmentsPerPixel, m.ended = math.NaN(), math.NaN(), process.Now() }

// start begins a frame.
func (m *meter) start() {
	m.startedCPU, m.Last.Selecting, m.Last.SelectedOnMainLoop = process.ThreadTime(), 0, false
}

// Stats returns the present figures. They belong to the engine, and change with the next frame.
func (e *Engine) Stats() *Stats {
	e = e.orZero()
	s, f := &e.meter.Stats, &e.features
	if e.usable() != nil {
		return s
	}
	s.Tiles, s.Cells = f.terrain.Counts(), e.ctx.Streamer.Counts(e.scene.Key(0, 0).Kind)
	if f.proxies != nil {
		s.Proxies = f.proxies.Counts()
	}
	if f.textures != nil {
		s.Mips, s.Clusters = f.textures.Counts(), f.models.PageCounts()
	}
	s.VRAM.Budget, s.VRAM.Allocated, s.VRAM.Changing, s.VRAM.Fragmented = e.vram.now.budget, e.ctx.Device.Memory().Allocated, e.vram.changing(), f.fragmented()
	s.VRAM.Asked = cmp.Or(e.vram.asked, DefaultVRAM+e.vram.now.targets)
	if f.texturePages != nil {
		s.TexturePages = f.texturePages.Stats()
	}
	s.MappedBytes, s.Focus = ringBytes+mappedBytes, e.camera.focus
	s.VRAM.Allowed, s.VRAM.DriverPeak = e.vram.ceiling, e.ctx.Device.Memory().DriverPeak
	return s
}

// SkipTime leaves some time out of the next frame's Length, such as that of saving a picture.
func (e *Engine) SkipTime(d time.Duration) {
	m := &e.orZero().meter
	m.ended = m.ended.Add(d)
}

// readTimings takes the GPU's times for the frames that were drawn, up to one that is complete.
func (e *Engine) readTimings(complete uint64) {
	m := &e.meter
	for ; m.timed < complete; m.timed++ {
		frame := m.timed + 1
		untimed := &m.untimed[frame%uint64(len(m.untimed))]
		pixels := *untimed
		if pixels == 0 {
			continue
		}
		*untimed = 0
		if calls, ok := e.ctx.Device.Fragments(frame); ok {
			m.FragmentsPerPixel = float64(calls) / float64(pixels)
			if e.OnFragments != nil {
				e.OnFragments(frame, m.FragmentsPerPixel)
			}
		}
		if total, passes, ok := e.ctx.Device.Timings(frame); ok {
			m.GPUTime, m.Passes = total, append(m.Passes[:0], passes...)
			if e.OnGPU != nil {
				e.OnGPU(frame, total, passes)
			}
		}
	}
}

// measure takes the figures of a frame that has been submitted.
func (e *Engine) measure(drawn bool) {
	m, f := &e.meter, &e.meter.Last
	f.Number, f.Camera, f.DirectTriangles = e.ctx.Device.Frame()-1, e.camera.Camera, e.renderer.DirectTriangles()
	f.Barriers, _ = e.ctx.Device.Barriers()
	if drawn {
		m.untimed[f.Number%uint64(len(m.untimed))] = e.vram.now.size.X * e.vram.now.size.Y
	}
	e.readTimings(max(f.Number, gpu.FramesInFlight) - gpu.FramesInFlight)

	f.Main = process.ThreadTime() - m.startedCPU
	f.Streaming, f.StreamingWall, f.Hitch = e.budget.Used, e.budget.Elapsed, e.budget.Used > 2*e.Settings.Budget
	if f.Hitch {
		m.Hitches++
	}
	stats, uploads := e.ctx.Streamer.Stats(), e.ctx.Uploads.Stats()
	f.RAM, f.IOBytes, f.UploadBytes = stats.RAM.Now, stats.IO.Bytes-m.ioBytes, uploads.Bytes-m.staged
	m.ioBytes, m.staged = stats.IO.Bytes, uploads.Bytes
	e.measureVRAM()
	now := process.Now()
	f.Length, m.ended = now.Sub(m.ended), now
	if drawn {
		m.LastDrawn, m.drawn = *f, true
	}
	e.tracer.counters(f, &stats, uploads.InUse)
	e.tracer.endPhase("measure")
}

func (e *Engine) measureVRAM() {
	m, f, memory := &e.meter, &e.meter.Last, e.ctx.Device.Memory()
	// A spare slab is charged when it is ordered, and the driver counts it a frame later.
	m.growing = max(m.growing-1, 0)
	if memory.Allocated > f.Allocated.Total() {
		m.growing = 2
	}
	f.Allocated, f.Occupied = PoolBytes{}, PoolBytes{}
	for _, p := range memory.Pools {
		pool := poolOf(p.Name)
		f.Allocated[pool] += p.Allocated
		f.Occupied[pool] += p.Occupied
	}
	// The page cache is allocated whole, but only its filled slots hold anything.
	pages, v := e.pages.Stats(), &m.VRAM
	if cache := e.features.models; cache != nil {
		f.Occupied[PoolMeshes] -= cache.FreeBytes()
		f.Occupied[PoolTextures] -= e.features.textures.FreeBytes()
	}
	f.Occupied[PoolPages] = f.Allocated[PoolPages] * int64(pages.Filled) / int64(pages.Slots)
	if cache := e.features.texturePages; cache != nil {
		f.Occupied[PoolTextures] -= cache.Demand().Allocated - cache.Stats().Bytes
	}
	for pool := range Pools {
		v.PoolAllocatedPeak[pool], v.PoolOccupiedPeak[pool] = max(v.PoolAllocatedPeak[pool], f.Allocated[pool]), max(v.PoolOccupiedPeak[pool], f.Occupied[pool])
	}
	v.OccupiedPeak = max(v.OccupiedPeak, f.Occupied.Total())
	if full := e.vram.refusals.observe(&memory, e.clock.frames); full || m.growing > 0 || e.clock.frames%FixedRate == 0 {
		e.vram.followDriver()
	}
	if err := e.vram.followAllocations(false); err != nil {
		e.options.Log("a pass has taken memory that the world needs: " + err.Error())
	}
}
