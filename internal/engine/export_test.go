package engine

import "fmt"

// VulkanObjects returns how many the device has alive.
func (e *Engine) VulkanObjects() int64 { return e.device.Memory().Objects }

// Rested returns for how many frames nothing has changed what a frame chooses.
func (e *Engine) Rested() int { return e.rest.frames }

// Unfinished returns how many items are on their way, or have failed.
func (e *Engine) Unfinished() int { return e.requests() }

// Audit returns the first promise that is broken.
func (e *Engine) Audit() error {
	if budget, allocated, _ := e.VRAM(); allocated > budget {
		return fmt.Errorf("%d bytes of VRAM in a budget of %d", allocated, budget)
	}
	return e.streamer.Audit()
}
