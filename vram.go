package farfield

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/internal/units"
)

const (
	// DefaultVRAM is the budget, beside the render targets, unless one is given.
	DefaultVRAM = 192 << 20

	// The page cache starts with what a picture usually wants for each of its pixels, within a share of the pools' memory.
	pageBytesPerPixel, maxPageShare = 24, 0.42

	// The pictures of the world's own ground materials may take 1/materialShare of the budget that the engine is opened with.
	materialShare = 5

	// spareSlabs are allocated ahead of need, off the main loop.
	spareSlabs = 2

	// minSide is the longer side of the smallest picture to which a window falls back.
	minSide = 320
	// mostUpscaling is how many times as wide as the frame temporal anti-aliasing may make it. The window stretches what is still too small.
	mostUpscaling = 2
)

// A vramPlan divides a VRAM budget.
type vramPlan struct {
	budget  int64
	size    image.Point // in which the world is drawn
	output  image.Point // of the finished picture; larger if that is upscaled
	targets int64       // their bytes
	pools   int64       // bytes for the features' pools, the page cache and the victim cache
}

func (p vramPlan) sameTargets(q vramPlan) bool {
	return p.size == q.size && p.output == q.output && p.targets == q.targets
}

func (p vramPlan) sizes() render.Sizes { return render.Sizes{Drawn: p.size, Output: p.output} }

func (p vramPlan) usualPages() int64 {
	return int64(min(pageBytesPerPixel*float64(p.size.X*p.size.Y), maxPageShare*float64(p.pools)))
}

// vramPlanner holds the plan that is in force, and the next. A smaller plan takes over only once the pools have shrunk to it, so
// the budget in force is never passed.
type vramPlanner struct {
	engine    *Engine
	device    *gpu.Device
	now, next vramPlan

	asked    int64       // by the program; 0 for the default
	size     image.Point // asked for
	ceiling  int64       // what the driver allows
	fixed    int64       // what is allocated outside the plan: tables, the shadow map, the program's passes
	other    int64       // PoolOther's size when fixed was last worked out
	reserved int64       // about to be allocated outside the plan
	refusals refusals
}

func (v *vramPlanner) changing() bool { return v.now != v.next }

func size(bytes int64) units.Size { return units.Size(bytes) }

func dims(p image.Point) units.Dims { return units.Dims{W: p.X, H: p.Y} }

// A VRAMError refuses a VRAM budget.
type VRAMError struct {
	Budget, Minimum int64 // bytes
	Size            image.Point
	ByDriver        bool // the budget is the driver's, not the program's
}

func (e *VRAMError) Error() string {
	if e.ByDriver {
		return fmt.Sprintf("the driver allows only %v of VRAM, and this world at %v needs %v; close other programs, or draw a smaller picture", size(e.Budget), dims(e.Size), size(e.Minimum))
	}
	return fmt.Sprintf("%v of VRAM is too small for this world at %v; the least that will do is %v", size(e.Budget), dims(e.Size), size(e.Minimum))
}

// A SizeError refuses the size of a picture.
type SizeError struct {
	Size    image.Point
	MaxSide int
}

func (e *SizeError) Error() string {
	return fmt.Sprintf("a picture cannot be %v: this device draws from 1 to %d pixels a side", dims(e.Size), e.MaxSide)
}

// SetVRAM changes the budget; 0 is the default. Memory beyond a lower budget is freed over the next frames.
func (e *Engine) SetVRAM(bytes int64) error {
	if err := e.betweenFrames(); err != nil {
		return err
	}
	v := &e.vram
	if v.refusals.limit > 0 { // the driver may have more by now
		v.refusals.limit = 0
		v.ceiling = v.driverAllows()
	}
	return v.replan(bytes, v.size)
}

// Resize changes the size of the picture, from the next frame on. With a window the picture follows that instead.
func (e *Engine) Resize(width, height int) error {
	if err := e.betweenFrames(); err != nil {
		return err
	}
	return e.vram.replan(e.vram.asked, image.Pt(width, height))
}

// Size returns the size at which frames are drawn. It is smaller than the window's if the budget is too small for that.
func (e *Engine) Size() image.Point { return e.orZero().vram.now.size }

// StreamableBytes returns how much of a VRAM budget would be left for tiles, meshes and textures, in a picture of some size.
func (e *Engine) StreamableBytes(budget int64, width, height int) (int64, error) {
	if err := e.usable(); err != nil {
		return 0, err
	}
	p, err := e.vram.plan(budget, image.Pt(width, height))
	p.pools -= p.usualPages()
	if e.features.models != nil {
		p.pools -= models.LeastSizes.Bytes() - models.LeastSizes.CacheBytes // the lists
	}
	return p.pools, err
}

func (v *vramPlanner) open(e *Engine) error {
	v.engine, v.device = e, e.ctx.Device
	v.fixed, v.other, v.ceiling = v.device.Memory().Allocated, v.otherBytes(), v.driverAllows()
	if err := v.replan(e.options.VRAM, image.Pt(e.options.Width, e.options.Height)); err != nil {
		return err
	}
	if e.drawsObjects() {
		e.pages.Expect(v.next.usualPages())
	}
	if err := v.apply(); err != nil {
		return err
	}
	return v.resizeCaches()
}

// otherBytes returns what is allocated outside the targets, the page cache and the slabs.
func (v *vramPlanner) otherBytes() (bytes int64) {
	for _, p := range v.device.Memory().Pools[1:] { // the first is the spare slabs
		if poolOf(p.Name) == PoolOther && !p.Slabbed {
			bytes += p.Allocated
		}
	}
	return bytes
}

// followAllocations makes a new plan if something has been allocated or freed outside the present one, or always is set.
func (v *vramPlanner) followAllocations(always bool) error {
	other := v.otherBytes()
	if other == v.other && !always {
		return nil
	}
	v.fixed, v.other = v.fixed+other-v.other, other
	return v.replan(v.asked, v.size)
}

// resizeCaches lets the page cache, the cache of clusters and a frame's lists follow their limits.
func (v *vramPlanner) resizeCaches() error {
	e := v.engine
	if e.Settings.Frozen && e.clock.frames > 0 {
		return nil
	}
	err := errors.Join(e.pages.FollowLimit(), e.renderer.Models.FollowLimit(e.worker.join))
	// A cache waits for room beside its old memory only as long as the victim cache takes to free it, so that must start now.
	if e.pages.Resizing() || e.renderer.Models.Resizing() {
		e.features.budget.Balance()
	}
	return err
}

func (v *vramPlanner) followWindow() error {
	window := v.engine.options.Window
	if window == nil {
		return nil
	}
	if size := image.Pt(window.Size()); size != v.size && size.X > 0 && size.Y > 0 {
		return v.replan(v.asked, size)
	}
	return nil
}

// makeRoom streams frames, if it must, until some bytes can be allocated outside the plan. followAllocations must follow.
func (v *vramPlanner) makeRoom(bytes int64) error {
	e, memory := v.engine, v.device.Memory()
	v.reserved = bytes
	defer func() { v.reserved = 0 }()
	if _, err := v.plan(v.asked, v.size); err != nil || memory.Allocated-memory.Pools[0].Allocated+bytes <= v.now.budget {
		return err
	}
	if e.Settings.Frozen {
		return errors.New("nothing can be evicted while streaming is frozen")
	}
	err := v.replan(v.asked, v.size)
	for err == nil && v.changing() {
		err = e.streamInPlace()
	}
	return err
}

func (v *vramPlanner) replan(asked int64, wanted image.Point) error {
	next, err := v.plan(asked, wanted)
	if err != nil {
		return err
	}
	log := v.engine.options.Log
	if next.size != wanted && next.size != v.next.size {
		log(fmt.Sprintf("%v of VRAM is too little for a window of %v, so it is drawn at %v", size(next.budget), dims(wanted), dims(next.size)))
	}
	if next.budget < cmp.Or(asked, DefaultVRAM+next.targets) && next.budget != v.next.budget {
		log(fmt.Sprintf("the driver allows only %v of VRAM, so that is the budget", size(next.budget)))
	}
	v.asked, v.size, v.next = asked, wanted, next
	if v.now.pools > 0 {
		v.engine.features.budget.SetTotal(min(v.now.pools, next.pools))
	}
	return nil
}

// plan divides a budget: first the targets and what is fixed, and the rest to the pools, which share it by their needs.
func (v *vramPlanner) plan(asked int64, wanted image.Point) (p vramPlan, err error) {
	e := v.engine
	if most := v.device.Info().MaxImageSide; max(wanted.X, wanted.Y) > most || min(wanted.X, wanted.Y) < 1 {
		return p, &SizeError{wanted, most}
	}
	targets, err := e.renderer.TargetBytes(render.Sizes{Drawn: wanted, Output: wanted})
	if err != nil {
		return p, err
	}
	if asked == 0 {
		asked = DefaultVRAM + targets
	}
	p.budget, p.size, p.output = min(asked, v.ceiling), wanted, wanted
	fixed := v.fixed + v.reserved
	least := fixed + e.features.budget.Min()

	// A window can be drawn smaller, and is, before it leaves the world too little.
	for scale := 1.0; e.options.Window != nil && targets > p.budget-max(least, p.budget/3) && max(p.size.X, p.size.Y) > minSide; {
		scale = max(scale*0.95, minSide/float64(max(wanted.X, wanted.Y)))
		p.size, p.output = scaled(wanted, scale), scaled(wanted, scale)
		if e.renderer.Upscales() && max(p.size.X, p.size.Y) > minSide {
			p.output = scaled(wanted, min(scale*mostUpscaling, 1))
		}
		if targets, err = e.renderer.TargetBytes(p.sizes()); err != nil {
			return p, err
		}
	}
	if p.budget < targets+least {
		return p, &VRAMError{p.budget, int64(size(targets + least).RoundUp()), p.size, p.budget < asked}
	}
	p.targets, p.pools = targets, p.budget-targets-fixed
	return p, nil
}

func scaled(size image.Point, scale float64) image.Point {
	return image.Pt(max(int(math.Round(float64(size.X)*scale)), 1), max(int(math.Round(float64(size.Y)*scale)), 1))
}

// apply puts the next plan into force, if there is one and the pools have made room.
func (v *vramPlanner) apply() error {
	e := v.engine
	if !v.changing() || !e.features.budget.Fits() {
		return nil
	}
	before := v.now
	err := v.install()
	for errors.Is(err, gpu.ErrOutOfMemory) && v.fallBack(before) {
		err = v.install()
	}
	return err
}

// install makes the next plan the present one. Only a new size of the targets waits for the GPU.
func (v *vramPlanner) install() error {
	e, before := v.engine, v.now
	v.now = v.next
	e.features.budget.SetTotal(v.now.pools)
	if v.now.sameTargets(before) {
		v.device.SetBudget(v.now.budget)
		return nil
	}
	if err := e.ctx.Uploads.Finish(); err != nil {
		return err
	}
	if err := e.ctx.Uploads.Advance(); err != nil {
		return err
	}
	e.worker.join()
	e.meter.drawn = false
	e.renderer.FreeTargets()
	v.device.SetBudget(v.now.budget)
	err := e.renderer.Resize(v.now.sizes())
	for i := 0; i < len(e.options.Passes) && err == nil; i++ {
		err = e.options.Passes[i].Resize(e.targets())
	}
	return err
}
