package vt

import (
	"errors"
	"sync"
	"time"
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/vram"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

// Pool is the name of the texture's memory in the device's account.
const Pool = "pages"

// PinnedLevels is how many of the coarsest levels are always resident. They have 26 pages at most.
const PinnedLevels = 3 + assets.PageTailLevels

// The planes of the cache. The third holds the roughness of a composed page, and the materials of a page on level 0.
const colour, normals, surface = 0, 1, 2

var planes = [...]struct {
	name   string
	format gpu.Format
	shrink int
}{colour: {"colour", gpu.BC1, 1}, normals: {"normals", gpu.BC5, 2}, surface: {"surface", gpu.BC4, 2}}

const slotBytes = assets.PageBytes + assets.PageMaskBytes

// An Index locates blocks, as [block.Index] does. If the answer is not at hand, it requests it with the given priority.
type Index interface {
	Locate(a assets.Address, priority float32) (assets.Entry, bool)
}

// Options says what a Texture works with. The first five are needed.
type Options struct {
	World    *assets.World
	Index    Index
	Streamer *streamer.Streamer
	Device   *gpu.Device
	Uploads  *upload.Queue
	Victims  *vram.VictimCache
	// MaterialBytes bounds the VRAM for the pictures of the world's own ground materials.
	MaterialBytes int64
	Log           func(message string)
}

// A Texture is a world's ground: colour, normals and roughness. It belongs to the main loop, and lasts as long as its
// device. A frame goes:
//
//	t.SetView(view)
//	t.ReadFeedback()           // until it has no more results
//	t.Update()                 // between the streamer's Begin and Run
//	t.Flush()                  // before the upload queue's Record
//	t.RecordUpdates(c)         // after it
//	…                          // draw, with t.Set() bound
//	t.RecordFeedback(c, false)
type Texture struct {
	o    Options
	kind streamer.Kind
	pyramid

	view        View
	window      window
	elapsed     time.Duration // since the frame before
	viewChanged bool          // the camera or the bias has changed since the last feedback
	cameraMoved bool          // since the last selection began
	quietFrames int           // frames in a row in which nothing has changed
	anyFailed   bool          // the streamer has failed to load something
	bias        float64       // in levels, as of the last selection
	filled      int           // slots, as of the last Flush
	changes     int64         // see Stats.Changes

	selectOnce sync.Once
	all        block.Walk // see loadAll
	selecting  bool       // between BeginSelect and EndSelect, when the next four fields are selection's
	selector   selector
	cache      *cache
	evicted    []evictedPage // of which the streamer has yet to be told
	sources    sourcePool

	restored        int  // pages that have come back from the victim cache, in this batch
	note, restoring note // scratch, for a page that goes there and for one that comes back
	sizing          sizing
	feedback        feedback
	composer        composer

	storage
	table       *gpu.Image
	tableWriter tableWriter
	bindings    bindings
}

// New returns a texture that has no cache until Resize or FollowLimit gives it one.
func New(o Options) (*Texture, error) {
	t := &Texture{o: o, pyramid: newPyramid(&o.World.Info)}
	t.kind = o.Streamer.Register("page", (*client)(t))
	ram, weights := o.Streamer.Stats().RAM.Budget, int64(min(len(o.World.GroundMaterials), assets.MaxSplats)*assets.SplatBytes)
	t.sources.limit = int(max(min(ram/sourceShare/sourceBytes, ram/weightShare/max(weights, 1), maxSources), minSources))
	if err := t.bindings.open(o.Device); err != nil {
		return nil, err
	}
	var err error
	t.table, err = o.Device.NewImage(gpu.ImageDesc{
		Name: "page table", Pool: Pool, Format: gpu.R32Uint, Width: glsl.TableSide, Height: glsl.TableSide, Layers: t.layers(),
		Storage: true, Clear: true,
	})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(t.tableWriter.open(o.Device, t.table), t.sizing.open(o.Device)); err != nil {
		return nil, err
	}
	if err := t.composer.open(&t.o); err != nil {
		return nil, err
	}
	return t, t.feedback.open(o.Device, o.Uploads, t.levels)
}

// atRest reports whether nothing has changed for so long that feedback and prediction have both been through a whole
// cycle. There is then nothing to select, compose or fade in.
func (t *Texture) atRest() bool { return t.quietFrames > 2*visibleFor }

// bindings holds the descriptor sets that shaders/vt/virtual.glsl reads.
type bindings struct {
	layout          *gpu.SetLayout
	nearest, linear *gpu.Sampler
	windows         [gpu.FramesInFlight]*gpu.Buffer
	sets            [gpu.FramesInFlight]*gpu.Set
}

func (b *bindings) open(d *gpu.Device) (err error) {
	if b.layout, err = d.NewSetLayout("virtual texture", gpu.UniformBuffer, gpu.Texture, gpu.Texture, gpu.Texture, gpu.Texture); err != nil {
		return err
	}
	if b.nearest, err = d.NewSampler(gpu.SamplerDesc{Name: "page table"}); err != nil {
		return err
	}
	b.linear, err = d.NewSampler(gpu.SamplerDesc{Name: "pages", Linear: true})
	for i := 0; i < len(b.windows) && err == nil; i++ {
		b.windows[i], err = d.NewBuffer(gpu.BufferDesc{Name: "page window", Size: int64(unsafe.Sizeof(window{})), Usage: gpu.Uniform, Place: gpu.HostWrite})
	}
	return err
}

func (b *bindings) bind(uploads *upload.Queue, table *gpu.Image, images *[len(planes)]*gpu.Image) (err error) {
	for i := 0; i < len(b.sets) && err == nil; i++ {
		if b.sets[i] != nil {
			uploads.Destroy(b.sets[i])
		}
		b.sets[i], err = b.layout.NewSet("virtual texture", gpu.Binding{Buffer: b.windows[i]}, gpu.Binding{Image: table, Sampler: b.nearest},
			gpu.Binding{Image: images[colour], Sampler: b.linear}, gpu.Binding{Image: images[normals], Sampler: b.linear},
			gpu.Binding{Image: images[surface], Sampler: b.linear})
	}
	return err
}

// Layout returns the layout of the descriptor set that shaders/vt/virtual.glsl reads.
func (t *Texture) Layout() *gpu.SetLayout { return t.bindings.layout }
