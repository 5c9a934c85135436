package gpu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/farfield/farfield/gpu/internal/vk"
)

// ErrDeviceLost is wrapped by the error of any call that finds the device gone. Only Destroy and Close are of use after
// it.
var ErrDeviceLost = vk.ErrDeviceLost

const (
	swapchainExtension = "VK_KHR_swapchain"
	budgetExtension    = "VK_EXT_memory_budget"
)

// Options says how to open a device. The zero value opens the best one, without a window.
type Options struct {
	Device   string // a number from Devices, or part of a name; empty prefers a discrete card
	Validate bool   // switch the validation layer on, and keep its messages for ValidationMessages
	Budget   int64  // device-local bytes; 0 is the whole heap
	Window   Window // nil for none
	NoVSync  bool
}

// A Resource is anything that a device has created and that can be destroyed before the device is closed.
type Resource interface {
	// Destroy acts at once, so no unfinished submission may use the resource. A second call, or one on nil, does nothing.
	Destroy()
}

// A Device is an open graphics device.
type Device struct {
	info      Info
	instance  *vk.Instance
	physical  vk.Physical
	vk        *vk.Device
	memory    memory
	cache     pipelineCache
	timer     timer
	fragments fragmentCounter
	presenter presenter

	barriers, globalBarriers int // of the last frame

	frames    timeline
	transfers timeline
	setup     timeline                   // on the graphics queue, between frames: new images' transitions, and screenshots
	blits     timeline                   // on the graphics queue, after frames: their pictures go to the window
	submitter worker[transferJob, error] // see Transfer
	newImages []*Image                   // the images whose transition has not been submitted

	resources []Resource // every live resource, oldest first
	renderDoc *vk.RenderDoc
	failed    error // of a submission: its work is lost, so nothing may be built on it
	closed    bool
}

// Open opens a device. Its errors are fit to show to a user.
func Open(o Options) (*Device, error) {
	var extensions []string
	var noSurfaces error
	// The loader is opened before the window asks for it, so that both use the same one. connect reports a failure.
	if o.Window != nil && vk.Load() == nil {
		extensions, noSurfaces = o.Window.InstanceExtensions()
	}
	// A missing driver also leaves the window without extensions, and is the better thing to report.
	instance, physicals, err := connect(extensions, o.Validate)
	if err != nil {
		return nil, err
	}
	d := &Device{instance: instance, presenter: presenter{window: o.Window, vsync: !o.NoVSync}}
	err = noSurfaces
	if err == nil {
		err = d.open(o, physicals)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Device) open(o Options, physicals []vk.Physical) (err error) {
	var extensions []string
	if o.Window != nil {
		surface, err := o.Window.CreateSurface(uintptr(d.instance.Handle))
		if err != nil {
			return err
		}
		d.presenter.surface, extensions = vk.Handle(surface), []string{swapchainExtension}
	}
	if d.info, err = choose(describeAll(physicals, d.presenter.surface), o.Device); err != nil {
		return err
	}
	d.physical = physicals[d.info.Index]
	if d.info.Software {
		vk.KeepFreedMemory()
	}
	if slices.Contains(d.physical.Extensions, budgetExtension) {
		extensions = append(extensions, budgetExtension)
	}
	graphics, transfer := families(&d.physical, d.presenter.surface)
	if d.vk, err = d.instance.NewDevice(&d.physical, graphics, transfer, extensions); err != nil {
		return fmt.Errorf("cannot open %s: %w", d.info.Name, err)
	}
	d.memory.open(d)
	d.SetBudget(o.Budget)
	d.renderDoc = vk.FindRenderDoc()
	if d.renderDoc != nil {
		d.renderDoc.HideOverlay()
	}
	if err := errors.Join(d.transfers.open(d, "transfers", transfer), d.setup.open(d, "setup commands", graphics),
		d.blits.open(d, "blits", graphics), d.frames.open(d, "frames", graphics), d.cache.open(d), d.timer.open(d, graphics), d.fragments.create(d)); err != nil {
		return fmt.Errorf("cannot open %s: %w", d.info.Name, err)
	}
	return nil
}

// Info describes the device.
func (d *Device) Info() Info { return d.info }

// Close waits for the GPU, saves the pipeline cache, and destroys the device with every resource that is left.
// The window must outlive it. A second call does nothing.
func (d *Device) Close() (err error) {
	if d.closed {
		return nil
	}
	d.closed = true
	if d.vk != nil {
		// A timeline can be reached while the driver's thread still holds the semaphores of that submission. Mesa's
		// crashes if they are destroyed then.
		err = d.waitIdle()
		if err == nil {
			err = d.Finish()
		}
		if closing := d.presenter.close(d); err == nil {
			err = closing
		}
		for len(d.resources) > 0 {
			d.resources[len(d.resources)-1].Destroy()
		}
		d.memory.trim(0)
		d.memory.freeing.Wait()
		d.memory.preallocator.stop()
		d.cache.close(d)
		d.vk.Destroy(d.timer.pool, d.fragments.pool)
		d.frames.close()
		d.transfers.close()
		d.setup.close()
		d.blits.close()
		d.submitter.stop()
		d.vk.Close()
	}
	if d.presenter.surface != 0 {
		d.instance.DestroySurface(d.presenter.surface)
	}
	d.instance.Destroy()
	return err
}

// untrack takes a resource off the list, and reports whether it was on it.
func (d *Device) untrack(r Resource) bool {
	i := slices.Index(d.resources, r)
	if i >= 0 {
		d.resources = slices.Delete(d.resources, i, i+1)
	}
	return i >= 0
}

// ValidationErrors counts the validation layer's errors so far, also where the environment switched it on.
// After Close the count is final, and includes those of shutting down.
func (d *Device) ValidationErrors() int { return d.instance.Errors() }

// ValidationMessages returns the errors and warnings since the last call, at most 32. It works after Close.
// Without Options.Validate there are none: a layer that the environment switched on writes to standard error.
func (d *Device) ValidationMessages() []string { return d.instance.Drain() }
