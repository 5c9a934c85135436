package farfield

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/horizon"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/proxies"
	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/internal/terrain"
	"github.com/farfield/farfield/internal/texturepages"
	"github.com/farfield/farfield/internal/textures"
	"github.com/farfield/farfield/internal/vram"
	"github.com/farfield/farfield/internal/zones"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/streamer/residency"
	"github.com/farfield/farfield/vt"
)

// features is the one place that knows all of them. It hands what one feature gives to the others that need it.
// See package feature.
type features struct {
	ctx    *feature.Context
	scene  *scene.Scene
	pages  *vt.Texture
	budget vram.Budget

	// The caches belong to the main loop. All but the first two are nil while there is nothing for them to hold.
	terrain      *terrain.Cache
	horizon      *horizon.Map
	models       *models.Cache
	textures     *textures.Cache
	texturePages *texturepages.Cache
	proxies      *proxies.Cache
	zones        *zones.Cache

	snapshot  snapshot
	selectors selectors
	// selected is what frames draw, and next is the one that selection writes.
	selected, next *selection

	unmarked        bool // markAndEvict has not yet seen the selection
	mipsUnsubmitted bool // nor has submitMips
	adjusting       bool // the last markAndEvict changed the detail, or the shares of the memory
	movingTextures  bool // a texture has just moved to another layer, or is waiting to

	// This is a method value, kept so that no frame has to allocate it.
	loaded func(a assets.Address, priority float32) bool
}

// selectors are the features' memory of earlier selections.
type selectors struct {
	terrain  *terrain.Selector
	backdrop *horizon.Selector
	models   *models.Selector
	textures textures.Selector
	proxies  *proxies.Selector
	zones    *zones.Selector
}

// inputs are what a selection is made for.
type inputs struct {
	view     feature.View
	focus    mgl64.Vec3 // the camera's position when it last streamed
	moving   uint64     // a hash of the models that move
	layouts  uint64     // of the cache of clusters
	settings Settings
}

func (e *Engine) inputs(view feature.View) inputs {
	in := inputs{view: view, focus: view.Position, settings: e.Settings.timeless()}
	if e.Settings.Frozen {
		in.focus = e.camera.focus
	}
	if e.features.models != nil {
		in.layouts = e.features.models.Layouts()
	}
	for _, model := range e.instances.moving {
		in.moving = (in.moving + uint64(model) + 1) * 0x9e3779b97f4a7c15
	}
	return in
}

// A snapshot is all that selection may read.
type snapshot struct {
	terrain  terrain.Snapshot
	models   *models.Snapshot
	textures textures.Snapshot
	proxies  proxies.Snapshot
	zones    zones.Snapshot
}

// A selection is what one frame draws, and what it requests.
type selection struct {
	terrain  terrain.Draws
	backdrop horizon.Draws
	models   models.Draws
	textures []textures.Target
	proxies  proxies.Draws
	zones    zones.Selection

	inputs   inputs
	requests residency.Requests
}

// covers reports whether the selection has all that a frame must draw.
func (s *selection) covers(frame *inputs) bool {
	made := &s.inputs
	return made.settings == frame.settings && made.moving == frame.moving && made.layouts == frame.layouts &&
		made.view.Contains(&frame.view.View) && s.zones.Holds(frame.focus)
}

// open makes the features that a world needs, and returns their drawers.
func (f *features) open(b *feature.Builder, cells *scene.Scene, pages *vt.Texture, high bool) render.Features {
	f.ctx, f.scene, f.pages, f.loaded = b.Context, cells, pages, f.isLoaded
	f.selected, f.next = new(selection), new(selection)
	f.terrain, f.selectors.terrain = terrain.NewCache(b.Context), terrain.NewSelector(b.World)
	f.budget.Add(b.Victims.Share())
	f.budget.Add(f.terrain.Share())
	f.budget.Add(pages.Share())
	drawers := render.Features{Pages: pages, Terrain: terrain.NewDrawer(b, f.terrain)}
	f.horizon = horizon.NewMap(b, high)
	f.selectors.backdrop, drawers.Horizon = f.horizon.Selector(), horizon.NewDrawer(b, f.horizon)
	if b.World.Zones.Count > 0 {
		f.zones, f.selectors.zones = zones.NewCache(b.Context), zones.NewSelector(b.World)
	}
	if len(b.World.Models) > 0 {
		drawers.Models = f.openModels(b)
		f.proxies = proxies.NewCache(b, cells)
		f.budget.Add(f.proxies.Share())
		f.selectors.proxies, drawers.Proxies = proxies.NewSelector(f.proxies), proxies.NewDrawer(b, f.proxies)
		drawers.TexturePages = f.addTexturePages(b, 0, b.World.Textures, nil)
		if b.Err == nil {
			b.Err = drawers.Models.Resize()
		}
	}
	return drawers
}

// openModels makes the features for objects. In a world without any, that waits until a program adds a model.
func (f *features) openModels(b *feature.Builder) *models.Drawer {
	f.textures = textures.NewCache(b)
	if b.Err != nil {
		return nil
	}
	f.models = models.NewCache(b.Context, models.NewCatalog(b.World, f.textures.Tail), f.scene)
	f.selectors.models = models.NewSelector(f.models.Catalog, b.World.CellSize)
	f.budget.Add(f.models.Share())
	f.budget.Add(f.textures.Share())
	drawer := models.NewDrawer(b, f.models)
	f.budget.Add(drawer.Share())
	return drawer
}

// addTexturePages streams the pages of those of some textures that have any. It returns their cache, which the first of them opens.
func (f *features) addTexturePages(b *feature.Builder, first int, list []assets.Texture, memory [][][]byte) *texturepages.Cache {
	if !texturepages.Needed(list) {
		return f.texturePages
	}
	if f.texturePages == nil {
		f.texturePages = texturepages.NewCache(b)
		f.budget.Add(f.texturePages.Share())
	}
	if b.Err == nil {
		b.Err = f.texturePages.Add(first, list, memory)
	}
	return f.texturePages
}

// requestPinned asks for what is always resident, and reports whether the waiting for it is over.
func (f *features) requestPinned() (done bool, err error) {
	done, err = f.terrain.RequestPinned()
	if f.proxies != nil {
		tails, impostors := f.textures.RequestPinned(), f.proxies.RequestPinned()
		done = done && tails && impostors
	}
	return done, err
}

// takeSnapshot replaces the snapshot. cells may be drawn, and moving lists the models of the objects that move.
func (f *features) takeSnapshot(cells []*scene.Cell, moving []int32) {
	s, index := &f.snapshot, f.ctx.Index.Snapshot()
	s.terrain = f.terrain.Snapshot(index)
	if f.models != nil {
		s.models, s.textures = f.models.Snapshot(cells, moving), f.textures.Snapshot()
	}
	if f.proxies != nil {
		s.proxies = f.proxies.Snapshot(index)
	}
	if f.zones != nil {
		s.zones = f.zones.Snapshot(index)
	}
}

// run is a function of the snapshot, the inputs and the selectors' own memory. It changes nothing but that memory and out.
func (s *selectors) run(snapshot *snapshot, in *inputs, out *selection) {
	out.inputs = *in
	v, requests, shown := &in.view, &out.requests, in.settings.View
	requests.Reset()
	s.terrain.Select(&snapshot.terrain, v, &out.terrain, requests)
	if v.Backdrop {
		s.backdrop.Select(&v.View, s.terrain, &out.backdrop)
	}
	if snapshot.models != nil {
		s.models.Select(snapshot.models, v, &out.models, requests)
	}
	if s.zones != nil && in.settings.On(Zones) && shown.usesPages() {
		s.zones.Select(&snapshot.zones, v, in.focus, out.models.Cells, &out.zones, requests)
	} else {
		out.zones = zones.Selection{}
	}
	if s.proxies != nil && shown != ViewClay {
		s.proxies.Select(&snapshot.proxies, v, out.models.Cells, out.zones.Visible, &out.proxies, requests)
	} else {
		out.proxies = proxies.Draws{}
	}
	if snapshot.models == nil {
		return
	}
	if shown == ViewIDs {
		out.models.Textures = out.models.Textures[:0]
	} else if out.zones.Guided {
		out.models.Textures = s.zones.AdjustMips(out.models.Textures)
	}
	out.textures = s.textures.Select(&snapshot.textures, v, out.models.Textures, out.textures)
}

// What the fixed clock charges for submitting a selection, for marking and evicting, and for each block that the zones look at.
const submitCost, evictCost, prefetchCost = 40 * time.Microsecond, 50 * time.Microsecond, 100 * time.Nanosecond

// submit passes the selection's requests to the streamer. Those of zones are spread over several frames.
func (f *features) submit(fresh bool) {
	if fresh {
		f.submitRequests()
	}
	if f.zones != nil {
		f.ctx.Streamer.Charge(prefetchCost * time.Duration(f.zones.Prefetch(&f.selected.zones, f.loaded)))
	}
	if f.texturePages != nil {
		f.texturePages.Submit()
	}
}

// submitMips moves textures to the layers that the selection has chosen, a few in each frame, and requests their mips.
func (f *features) submitMips(v *feature.View) {
	if f.textures != nil && (f.mipsUnsubmitted || f.textures.HasMovesLeft()) {
		f.mipsUnsubmitted = false
		f.textures.RequestPinned()
		f.movingTextures = f.textures.Submit(f.selected.textures, v.Slicing)
	}
}

func (f *features) submitRequests() {
	f.selected.requests.Submit()
	f.ctx.Streamer.Charge(submitCost)
}

// markAndEvict marks what the selection uses, evicts what it does not as far as need be, and adjusts the detail and the shares of the
// memory. It acts once for each selection, at the latest before the next snapshot. While streaming is frozen it only marks.
func (f *features) markAndEvict(frozen bool) {
	if !f.unmarked {
		return
	}
	f.unmarked = false
	f.selected.requests.MarkUsed()
	if frozen {
		return
	}
	f.adjusting = f.terrain.AdjustDetail()
	if f.proxies != nil {
		f.adjusting = f.proxies.AdjustDetail() || f.adjusting
	}
	if f.models != nil {
		f.models.MakeRoom(&f.selected.models)
	}
	f.adjusting = f.budget.Balance() || f.adjusting
	f.ctx.Streamer.Charge(evictCost)
}

// fragmented returns how many loads have found no gap although their pool had room.
func (f *features) fragmented() int64 {
	loads := f.terrain.Fragmented()
	if f.models != nil {
		loads += f.models.Fragmented()
	}
	if f.proxies != nil {
		loads += f.proxies.Fragmented()
	}
	return loads
}

// changing reports whether the picture will go on changing of its own accord.
func (f *features) changing() bool {
	return f.adjusting || f.movingTextures || f.texturePages.Resizing() || f.selected.proxies.Fading
}

// isLoaded tells the zones whether a block that they would prefetch is with its feature already.
func (f *features) isLoaded(a assets.Address, priority float32) bool {
	switch a.Table {
	case assets.Tiles:
		return f.terrain.Stored(block.ID(a))
	case assets.Pages:
		// A page gets a slot as soon as there is one to spare. In the block cache it might not last until it is seen.
		return f.pages.Prefetch(a, priority)
	case assets.Cells:
		return f.ctx.Streamer.State(f.scene.Key(a.X, a.Z)) == streamer.Live
	case assets.Proxies:
		return f.proxies != nil && f.proxies.HasUnchanged(a)
	case assets.Meshes:
		return a.Level != assets.CollisionLevel && f.models.StoresPage(uint32(a.X), a.Z)
	default:
		return f.textures.Stored(a.X, a.Level)
	}
}
