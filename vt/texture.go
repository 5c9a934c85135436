package vt

import (
	"errors"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/shaders"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

// Pool is the name of the texture's memory in the device's account.
const Pool = "pages"

const (
	// pinnedLevels is how many of the coarsest levels never leave: 21 pages at most.
	pinnedLevels = 3
	// maxLayers is what the 8 bits of a table entry can name.
	maxLayers = 255
)

// An Index locates blocks. If the answer is not at hand it asks for it with the given priority.
type Index interface {
	Locate(a assets.Address, priority float32) (assets.Entry, bool)
}

// Options says what a Texture works with. All are needed.
type Options struct {
	World    *assets.World
	Index    Index
	Streamer *streamer.Streamer
	Device   *gpu.Device
	Uploads  *upload.Queue
}

// A Texture is a world's ground colour and normals. It belongs to the main loop, and lasts as long as its device.
//
// A frame calls Update between the streamer's Begin and Run, then Flush, and Feedback once its main pass is recorded.
type Texture struct {
	o      Options
	kind   streamer.Kind
	levels int
	grids  [][2]int // pages on each level

	cache                 *cache
	table, colour, normal *gpu.Image
	pinned                []pinnedPage
	feedback              feedback
}

// A pinnedPage is kept in RAM too, so that a new cache has something to show at once.
type pinnedPage struct {
	page  page
	bytes []byte
}

// New returns a texture that has no cache until Resize gives it one.
func New(o Options) (*Texture, error) {
	t := &Texture{o: o, levels: o.World.Levels(assets.Pages)}
	for level := range t.levels {
		nx, nz := o.World.Grid(assets.Pages, level)
		t.grids = append(t.grids, [2]int{nx, nz})
	}
	t.kind = o.Streamer.Register("page", (*loader)(t))
	return t, t.feedback.open(o.Device, o.Uploads, t.levels)
}

func (t *Texture) images(layers int) [3]gpu.ImageDesc {
	const side = shaders.AtlasSide
	return [3]gpu.ImageDesc{
		{Name: "page table", Pool: Pool, Format: gpu.R32Uint, Width: shaders.TableSide, Height: shaders.TableSide, Layers: t.levels, Clear: true},
		{Name: "page cache colour", Pool: Pool, Format: gpu.BC1, Width: side, Height: side, Layers: layers},
		{Name: "page cache normals", Pool: Pool, Format: gpu.BC5, Width: side / 2, Height: side / 2, Layers: layers},
	}
}

// Fit returns the largest cache, in layers, that takes at most so many bytes and is of use to this world, and the bytes
// that it takes with its table. It is never less than one layer.
func (t *Texture) Fit(budget int64) (layers int, bytes int64, err error) {
	pages := 0
	for _, grid := range t.grids {
		pages += grid[0] * grid[1]
	}
	layers = min(int(budget/(slotsPerLayer*assets.PageBytes)), (pages-1)/slotsPerLayer+1, maxLayers)
	for layers = max(layers, 1); ; layers-- {
		bytes = 0
		for _, desc := range t.images(layers) {
			n, err := t.o.Device.ImageBytes(desc)
			if err != nil {
				return 0, 0, err
			}
			bytes += n
		}
		if bytes <= budget || layers == 1 {
			return layers, bytes, nil
		}
	}
}

// Drop frees the cache. The GPU must be idle, and Resize must follow before the next frame.
func (t *Texture) Drop() {
	if t.cache == nil {
		return
	}
	for _, s := range t.cache.slots {
		if s.page != noPage && s.page.level() < t.cache.pinned {
			t.o.Streamer.Forget(t.key(s.page))
		}
	}
	t.table.Destroy()
	t.colour.Destroy()
	t.normal.Destroy()
	t.cache = nil
}

// Resize replaces the cache with one that holds only the pinned pages. The GPU and the upload queue must be idle.
func (t *Texture) Resize(layers int) (err error) {
	t.Drop()
	descs := t.images(layers)
	for i, image := range []**gpu.Image{&t.table, &t.colour, &t.normal} {
		if *image, err = t.o.Device.NewImage(descs[i]); err != nil {
			return err
		}
	}
	t.cache = newCache(layers*slotsPerLayer, t.levels, max(t.levels-pinnedLevels, 0))
	for _, p := range t.pinned {
		if !t.store(p.page, t.cache.choose(p.page), p.bytes) {
			return errors.New("the staging ring is too small for the pinned pages")
		}
	}
	return nil
}

// Images returns what shaders/virtual.glsl samples. They change with Resize.
func (t *Texture) Images() (table, colour, normal *gpu.Image) { return t.table, t.colour, t.normal }

// Flush queues the table entries that have changed, for the frame being prepared.
func (t *Texture) Flush() {
	const side = shaders.TableSide
	t.cache.table.flush(func(entry int, value uint32) bool {
		return t.o.Uploads.InlineTexel(t.table, entry/(side*side), entry%side, entry/side%side, value)
	})
}

// A Window places the page table round a camera. Its fields are those of shaders/frame.glsl, in their order.
type Window struct {
	Centre                           [2]int32
	Fraction, PerMetre, Offset, Last [2]float32
	Top                              int32
}

// Window returns the window for a camera position.
func (t *Texture) Window(camera [3]float64) Window {
	w := Window{Top: int32(t.levels - 1)}
	for c, metres := range [2]float64{camera[0], camera[2]} {
		last := float64(t.o.World.Texels[c]) / assets.PageTexels
		at := min(max(metres*t.perMetre(c), 0), last)
		whole := math.Floor(at)
		w.Centre[c], w.Fraction[c], w.Last[c] = int32(whole), float32(at-whole), float32(last-at)
		w.PerMetre[c], w.Offset[c] = float32(t.perMetre(c)), float32(at/t.perMetre(c)-metres)
	}
	return w
}

// perMetre returns the pages of level 0 in a metre along x, or with 1 along z.
func (t *Texture) perMetre(axis int) float64 {
	return float64(t.o.World.Texels[axis]) / assets.PageTexels / t.o.World.Size()[axis]
}

func (t *Texture) key(p page) streamer.Key { return streamer.Key{Kind: t.kind, ID: p.id()} }
