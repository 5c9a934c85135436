package farfield

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"slices"

	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/process"
	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/internal/vram"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/trace"
	"github.com/farfield/farfield/upload"
	"github.com/farfield/farfield/vt"
)

// Options are the choices that are made once. The zero value works.
type Options struct {
	// Width and Height are the picture's size in pixels, 1280×720 by default. With a window the picture has the window's size.
	Width, Height int
	// Window, if set, shows every frame. A *window.Window is one. Close it after the engine.
	Window  gpu.Window
	NoVSync bool

	Settings Settings
	Quality  Quality
	// VRAM is the budget in bytes for all device memory. The default is DefaultVRAM plus the render targets.
	VRAM int64
	// RAM is the budget in bytes for streaming data in system memory. The default is 256 MiB.
	RAM int64
	// Passes are the program's own, in the order in which they follow the world's.
	Passes []Pass
	// Log is told what a user should know, such as that a block is damaged. The default is the standard logger.
	Log func(message string)

	Device   string // a number or part of a name from gpu.Devices; the default prefers a discrete card
	Validate bool   // run under the Vulkan validation layer; Close then fails if that has reported an error

	// FixedClock makes every run the same. The clock steps 1/FixedRate seconds a frame, and all that other goroutines and the GPU
	// do takes a fixed number of frames.
	FixedClock bool
	Cold       bool           // bypass the system's file cache
	Throttle   float64        // the most bytes to read in a second; 0 is no limit
	Drive      streamer.Drive // a modelled drive in front of the file
	Trace      *trace.Trace   // records what each thread and request does
	// WrapSource stands between the streamer and the file, so that a test can delay, reorder or damage reads.
	WrapSource func(file io.ReaderAt) io.ReaderAt
}

// check refuses the options that no device could accept.
func (o *Options) check() error {
	switch {
	case o.Width < 0 || o.Height < 0:
		return fmt.Errorf("a picture cannot be %dx%d; give a Width and a Height above zero, or zero for the default", o.Width, o.Height)
	case o.VRAM < 0 || o.RAM < 0:
		return fmt.Errorf("a budget cannot be negative: VRAM is %d and RAM is %d; give bytes, or zero for the default", o.VRAM, o.RAM)
	case !(o.Throttle >= 0):
		return fmt.Errorf("the Throttle is %g; give bytes a second, or zero for no limit", o.Throttle)
	case o.Quality < QualityAuto || o.Quality > QualityHigh:
		return fmt.Errorf("there is no Quality %d; choose QualityAuto, QualityLow or QualityHigh", int(o.Quality))
	case slices.Contains(o.Passes, nil):
		return errors.New("one of the Passes is nil")
	}
	return o.Settings.check()
}

// ErrClosed is returned by the methods of an engine that has been closed.
var ErrClosed = errors.New("the engine has been closed")

var (
	errNotOpen = errors.New("the engine is not open; check the error of Open")
	errNoWorld = errors.New("there is no world; open one with OpenWorld")
	errInFrame = errors.New("a pass or a callback cannot make the engine stream, wait or close; do that between frames")
)

// An Engine streams and draws one world. Only the goroutine that opened it may use it.
type Engine struct {
	// Settings may be changed between frames.
	Settings Settings
	Results

	options   Options
	world     World
	ownsWorld bool
	file      block.Source
	ctx       feature.Context
	scene     *scene.Scene
	pages     *vt.Texture
	features  features
	renderer  *render.Renderer
	instances instances

	models     []*Model  // the program's, in the order in which they were added
	sources    []*Source // that have not been removed
	lastSource int       // the number of the latest; the camera is the first

	clock         clock
	camera        cameraState
	view          feature.View
	frame         render.Frame
	passFrame     PassFrame
	checked       Settings // the last that were found valid
	decode        Decode   // what the setting last asked for on this device
	budget        streamer.FrameBudget
	worker        selectionWorker
	rest          rest
	vram          vramPlanner
	meter         meter
	tracer        tracer
	capture       capture
	growingTables bool  // of the models
	inFrame       bool  // the engine is starting or in a frame, so any call comes from a pass or a callback
	failure       error // of a frame, or ErrClosed; every later frame fails with it
}

// usable returns the reason why the engine cannot be used, if there is one.
func (e *Engine) usable() error {
	if e == nil || e.world.World == nil {
		return errNotOpen
	}
	return e.failure
}

// betweenFrames is usable for the methods that a pass or a callback must not call.
func (e *Engine) betweenFrames() error {
	if e != nil && e.inFrame {
		return errInFrame
	}
	return e.usable()
}

// orZero lets the methods that return no error answer for a nil engine.
func (e *Engine) orZero() *Engine {
	if e == nil {
		return new(Engine)
	}
	return e
}

// Open opens a world as OpenWorld does, with progress on standard error, and starts an engine that shows it.
func Open(world string, o Options) (*Engine, error) {
	w, err := OpenWorld(context.Background(), world, os.Stderr)
	if err != nil {
		return nil, err
	}
	e, err := New(w, o)
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	e.ownsWorld = true
	return e, nil
}

// New starts an engine for a world that is open, and loads what is always resident. It ties the calling goroutine to its thread
// until Close, because streaming is timed by the thread's clock.
func New(world World, o Options) (*Engine, error) {
	if world.World == nil {
		return nil, errNoWorld
	}
	o.Width, o.Height, o.Settings = cmp.Or(o.Width, 1280), cmp.Or(o.Height, 720), o.Settings.withDefaults()
	if err := o.check(); err != nil {
		return nil, err
	}
	o.Passes = slices.Clone(o.Passes)
	if o.Window != nil {
		width, height := o.Window.Size()
		o.Width, o.Height = max(width, 1), max(height, 1)
	}
	if o.Log == nil {
		o.Log = func(message string) { log.Print(message) }
	}
	file, err := block.Open(world.World, o.Cold)
	if err != nil {
		return nil, err
	}
	runtime.LockOSThread()
	e := &Engine{Settings: o.Settings, options: o, world: world, file: file, lastSource: 1, clock: clock{fixed: o.FixedClock, start: process.Now()}}
	e.inFrame = true
	err = e.open()
	e.inFrame = false
	if err != nil {
		if errors.Is(err, gpu.ErrBudget) && e.vram.now.budget == 0 {
			err = fmt.Errorf("the device has only %v of VRAM, which is too little to start; choose another", size(e.ctx.Device.Info().HeapBytes))
		}
		_ = e.Close() // the first error is the cause
		return nil, err
	}
	// What opening has allocated would otherwise set off a collection early in the flight.
	runtime.GC()
	return e, nil
}

func (e *Engine) open() (err error) {
	o, c := &e.options, &e.ctx
	c.World = new(*e.world.World) // a copy, which Reload overwrites
	go render.MakeTables()        // while the driver loads
	if c.Device, err = gpu.Open(gpu.Options{Device: o.Device, Validate: o.Validate, Window: o.Window, NoVSync: o.NoVSync}); err != nil {
		return err
	}
	o.Quality = o.Quality.on(c.Device.Info())
	if c.Uploads, err = upload.New(c.Device, upload.Options{
		RingBytes: ringBytes, FrameBytes: frameUploadBytes, Lockstep: o.FixedClock, InFrame: !c.Device.Info().TransferQueue,
	}); err != nil {
		return err
	}
	if err := errors.Join(e.applyDecode(), c.MakeLayouts(), e.openStreamer()); err != nil {
		return err
	}
	c.Index, c.Victims = block.NewIndex(c.World, c.Streamer), vram.NewVictimCache(c.Device, c.Uploads, c.Streamer)
	if e.scene == nil {
		e.scene = scene.New(c.World, c.Streamer, c.Index)
	} else {
		e.scene.Reopen(c.World, c.Streamer, c.Index)
	}
	if e.pages, err = vt.New(vt.Options{
		MaterialBytes: cmp.Or(o.VRAM, DefaultVRAM) / materialShare, Log: o.Log,
		World: c.World, Index: c.Index, Streamer: c.Streamer, Device: c.Device, Uploads: c.Uploads, Victims: c.Victims,
	}); err != nil {
		return err
	}
	b := c.Builder()
	e.renderer = render.New(b, e.features.open(b, e.scene, e.pages, o.Quality == QualityHigh), o.Quality == QualityHigh)
	if b.Err != nil {
		return b.Err
	}
	for _, pass := range o.Passes {
		if err := pass.Open(e); err != nil {
			return err
		}
	}
	e.renderer.PlanGrass(e.drawsGrass())
	e.camera.source = c.Streamer.AddSource(streamer.Source{})
	e.meter.open()
	e.worker.open()
	if err := e.vram.open(e); err != nil {
		return err
	}
	if err := e.applySettings(); err != nil {
		return err
	}
	if err := e.loadPinned(func() bool { return true }); err != nil {
		return err
	}
	c.Streamer.SetDrive(o.Drive)
	return nil
}

const (
	// ringBytes is the size of the staging ring. Streamed data does not pass through it, but a program's own models do.
	ringBytes = 4 << 20
	// frameUploadBytes bounds the time that the GPU spends on one frame's copies.
	frameUploadBytes = 8 << 20
	// mappedBytes covers the other mapped buffers: instances, readbacks and a HUD.
	mappedBytes = 8 << 20
	// minClientBytes is what the smallest RAM budget leaves for the index and the live cells.
	minClientBytes = 12 << 20
)

// errorLogger returns the streamer's OnError. It names a bad block once, though several features may read it.
func (e *Engine) errorLogger() func(error) {
	const remembered = 4096
	logged := map[string]bool{}
	return func(err error) {
		message := block.Explain(e.world.Name, err)
		if message == "" || logged[message] {
			return
		}
		if len(logged) == remembered {
			clear(logged)
		}
		logged[message] = !errors.Is(err, streamer.ErrUnavailable) // an outage may come again
		e.options.Log(message)
	}
}

// openStreamer fails with a *streamer.BudgetError if the RAM budget is too small.
func (e *Engine) openStreamer() (err error) {
	o := &e.options
	options := streamer.Options{
		RAM: o.RAM, Reserved: ringBytes + mappedBytes + minClientBytes, Fixed: o.FixedClock, Throttle: o.Throttle,
		Staging: e.ctx.Uploads, Packed: e.world.Zones.Count > 0 && o.Settings.On(Zones),
		OnError: e.errorLogger(),
	}
	if o.Trace != nil {
		options.Trace = e.tracer.span
	}
	if e.ctx.Streamer, err = streamer.New(e.wrapSource(e.file), e.file.Size(), options); err != nil {
		return err
	}
	e.ctx.Streamer.Return(minClientBytes)
	e.tracer = tracer{trace: o.Trace, fixed: o.FixedClock, streamer: e.ctx.Streamer}
	return nil
}

func (e *Engine) wrapSource(file io.ReaderAt) io.ReaderAt {
	if e.options.WrapSource == nil {
		return file
	}
	return e.options.WrapSource(file)
}

// Close saves the scene if it has a save folder, and frees everything. A second call does nothing, nor does one on nil.
func (e *Engine) Close() (err error) {
	if state := e.usable(); errors.Is(state, errNotOpen) || errors.Is(state, ErrClosed) {
		return nil
	}
	if e.inFrame {
		return errInFrame
	}
	e.failure = ErrClosed
	defer runtime.UnlockOSThread()
	e.worker.close()
	if e.scene != nil {
		err = e.scene.Close()
		e.logScene()
	}
	err = errors.Join(err, e.closeDevice(), e.file.Close())
	if e.ownsWorld {
		err = errors.Join(err, e.world.Close())
	}
	return err
}

// closeDevice closes the streamer and the device.
func (e *Engine) closeDevice() (err error) {
	if e.ctx.Streamer != nil {
		e.ctx.Streamer.Close()
	}
	device := e.ctx.Device
	if device == nil {
		return nil
	}
	// Whatever needed a lost device has said so already.
	if closing := device.Close(); !errors.Is(closing, gpu.ErrDeviceLost) {
		err = closing
	}
	for _, message := range device.ValidationMessages() {
		e.options.Log(message)
	}
	if n := device.ValidationErrors(); n > 0 && e.options.Validate {
		err = errors.Join(err, fmt.Errorf("the validation layer reported %d errors", n))
	}
	return err
}

func (e *Engine) logScene() {
	for _, message := range e.scene.Messages() {
		e.options.Log(message)
	}
}

// World returns the world that is shown.
func (e *Engine) World() World { return e.orZero().world }

// Options returns the options that the engine was opened with, with the defaults filled in.
func (e *Engine) Options() Options { return e.orZero().options }

// Scene returns the loaded cells, for collision, navigation, edits and saves. Like the four parts below, it must not be used
// after Close.
func (e *Engine) Scene() *scene.Scene { return e.orZero().scene }

// Streamer returns the streamer, with which a program can register kinds of its own.
func (e *Engine) Streamer() *streamer.Streamer { return e.orZero().ctx.Streamer }

// Index returns the streamed index of the world's blocks.
func (e *Engine) Index() *block.Index { return e.orZero().ctx.Index }

// GPU returns the device and its upload queue, for a program's own passes.
func (e *Engine) GPU() (*gpu.Device, *upload.Queue) {
	return e.orZero().ctx.Device, e.orZero().ctx.Uploads
}

// VirtualTexture returns the ground's texture.
func (e *Engine) VirtualTexture() *vt.Texture { return e.orZero().pages }
