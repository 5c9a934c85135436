package gpu

import (
	"errors"
	"time"

	"github.com/farfield/farfield/gpu/internal/vk"
)

// A Window is somewhere to show pictures.
type Window interface {
	// InstanceExtensions names the Vulkan extensions that CreateSurface needs.
	InstanceExtensions() ([]string, error)
	// CreateSurface returns a VkSurfaceKHR for a VkInstance. The device destroys it.
	CreateSurface(instance uintptr) (uint64, error)
	// Size returns the size in pixels, which is 0×0 while the window is minimised.
	Size() (width, height int)
}

// acquireTimeout lets the program go on, without showing frames, while a hidden window is given no images.
const acquireTimeout = 250 * time.Millisecond

// blitsInFlight is one more than the frames, because a frame's blit follows it.
const blitsInFlight = FramesInFlight + 1

// A presenter owns the swapchain, and shows pictures in the window.
type presenter struct {
	window        Window
	surface       vk.Handle
	vsync         bool
	chain         vk.Swapchain
	width, height int // the window's, when the chain was made
	stale         bool
	index         int // the image being drawn

	// A blit's wait on acquired is over when the blit is. Nothing says when presentation has finished waiting on
	// drawn, except that its image is acquired again: so there is one of those for each image.
	acquired [blitsInFlight]vk.Object
	drawn    []vk.Object
}

// close destroys the swapchain. Presentation is on no timeline, so this is the one place that waits for an idle device.
func (p *presenter) close(d *Device) error {
	if p.chain.Handle == 0 {
		return nil
	}
	err := d.waitIdle()
	d.vk.Destroy(p.chain.Object)
	d.vk.Destroy(p.acquired[:]...)
	d.vk.Destroy(p.drawn...)
	p.chain, p.acquired, p.drawn = vk.Swapchain{}, [blitsInFlight]vk.Object{}, nil
	return err
}

func (p *presenter) rebuild(d *Device, width, height int) (err error) {
	if err := p.close(d); err != nil {
		return err
	}
	if p.chain, err = d.vk.NewSwapchain("window", &d.physical, p.surface, width, height, p.vsync); err != nil || p.chain.Handle == 0 {
		return err
	}
	p.drawn = make([]vk.Object, len(p.chain.Images))
	for _, semaphores := range [][]vk.Object{p.acquired[:], p.drawn} {
		for i := range semaphores {
			if semaphores[i], err = d.vk.NewSemaphore("window", false); err != nil {
				return errors.Join(err, p.close(d))
			}
		}
	}
	p.width, p.height, p.stale = width, height, false
	return nil
}

// acquire takes an image, and reports false if this frame cannot be shown.
func (p *presenter) acquire(d *Device) (ok bool, err error) {
	width, height := p.window.Size()
	if width == 0 || height == 0 {
		return false, nil
	}
	for range 2 {
		if p.chain.Handle == 0 || p.stale || width != p.width || height != p.height {
			if err := p.rebuild(d, width, height); err != nil || p.chain.Handle == 0 {
				return false, err
			}
		}
		p.index, err = d.vk.Acquire(&p.chain, p.acquired[d.blits.submitted%blitsInFlight], acquireTimeout)
		p.stale = errors.Is(err, vk.ErrOutOfDate)
		if !p.stale {
			break
		}
	}
	if p.stale || errors.Is(err, vk.ErrTimeout) {
		return false, nil
	}
	return err == nil, err
}

// show copies a picture to the window and presents it. The frame that draws the picture has been submitted already, so only
// this short submission waits for the window's image.
func (p *presenter) show(d *Device, picture *Image) error {
	t := &d.blits
	if err := t.wait(max(t.submitted+1, blitsInFlight) - blitsInFlight); err != nil { // the semaphore's last use
		return err
	}
	if ok, err := p.acquire(d); !ok {
		return err
	}
	c, err := t.begin()
	if err != nil {
		return err
	}
	image := vk.Barrier{Image: p.chain.Images[p.index], From: vk.StageCopy, To: vk.StageCopy, Aspect: vk.AspectColour, After: vk.LayoutDestination}
	c.BeginLabel("present")
	c.vk.Barrier(image) // chained to the wait for the image
	c.vk.Blit(image.Image, p.chain.Width, p.chain.Height, picture.image, picture.desc.Width, picture.desc.Height)
	image.To, image.Before, image.After = vk.StageAll, vk.LayoutDestination, vk.LayoutPresent
	c.vk.Barrier(image)
	c.EndLabel()
	acquired := vk.SemaphoreOp{Semaphore: p.acquired[t.submitted%blitsInFlight].Handle, Stages: vk.StageCopy}
	if err := t.submit(acquired, vk.SemaphoreOp{}, vk.SemaphoreOp{Semaphore: p.drawn[p.index].Handle, Stages: vk.StageAll}); err != nil {
		return err
	}
	picture.presented = t.submitted
	err = p.chain.Present(t.queue, p.index, p.drawn[p.index])
	p.stale = errors.Is(err, vk.ErrOutOfDate)
	if p.stale {
		return nil
	}
	return err
}
