package gpu

import (
	"fmt"

	"github.com/farfield/farfield/gpu/internal/vk"
)

// FramesInFlight is how many frames may be unfinished. Keep this many copies of whatever the CPU rewrites each frame,
// and write copy Frame() % FramesInFlight, after BeginFrame.
const FramesInFlight = 2

// Frame returns the number of the frame being prepared, which Submit will signal. The first is 1.
func (d *Device) Frame() uint64 { return d.frames.submitted + 1 }

// Completed polls for the last frame that the GPU has finished.
func (d *Device) Completed() (uint64, error) { return d.frames.poll() }

// WaitFrame blocks until a submitted frame is complete.
func (d *Device) WaitFrame(frame uint64) error { return d.frames.wait(frame) }

// BeginFrame starts the frame's commands. It first waits for the frame before last, which is what keeps the CPU from
// running away from the GPU.
func (d *Device) BeginFrame() (*Commands, error) {
	if err := d.frames.wait(max(d.Frame(), FramesInFlight) - FramesInFlight); err != nil {
		return nil, err
	}
	c, err := d.frames.begin()
	if err == nil {
		c.RestartMeasuring()
	}
	return c, err
}

// Submit ends the frame. It may read what was written by every transfer that has been seen to be complete.
// If picture is not nil and there is a window, the picture is scaled to fill it, byte for byte with no further sRGB
// encoding. A minimised window is skipped, and a resized one gets a new swapchain.
// Once a submission has failed, BeginFrame and Transfer return its error.
func (d *Device) Submit(picture *Image) error {
	if d.frames.recording == nil {
		panic("gpu: Submit without BeginFrame")
	}
	if d.failed == nil {
		d.failed = d.submit(d.frames.recording, picture)
	}
	return d.failed
}

func (d *Device) submit(c *Commands, picture *Image) error {
	if err := d.prepareImages(); err != nil {
		return err
	}
	d.timer.endFrame(c)
	d.fragments.endFrame(c)
	err := d.frames.submit(d.transfers.reached(), vk.SemaphoreOp{}, vk.SemaphoreOp{})
	d.barriers, d.globalBarriers = c.vk.Barriers, c.vk.GlobalBarriers
	if err != nil || picture == nil || d.presenter.window == nil {
		return err
	}
	if err := d.presenter.show(d, picture); err != nil {
		return fmt.Errorf("cannot draw to the window: %w", err)
	}
	return nil
}

// Finish blocks until everything submitted is complete. It is for start-up, resizing and shutdown.
func (d *Device) Finish() error {
	if d.submitter.pending {
		if err := d.awaitSubmitter(); err != nil {
			return err
		}
	}
	for _, t := range []*timeline{&d.transfers, &d.setup, &d.frames, &d.blits} {
		if err := t.wait(t.submitted); err != nil {
			return err
		}
	}
	return nil
}
