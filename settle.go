package farfield

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/process"
)

// loadPinned loads what is always resident, so that the first frame has ground everywhere. It also waits for what more requests, as far as
// there is room for that.
func (e *Engine) loadPinned(more func() (done bool)) error {
	s, uploads := e.ctx.Streamer, e.ctx.Uploads
	indexErr := func(t assets.Table) error {
		return e.ctx.Index.Err(assets.Address{Table: t, Level: e.world.Levels(t) - 1})
	}
	for {
		if err := e.Wait(); err != nil {
			return err
		}
		if err := uploads.Advance(); err != nil {
			return err
		}
		e.tick()
		s.Begin(e.clock.now, uint64(uploads.Completed()))
		pages, pageErr := e.pages.RequestPinned()
		others, tileErr := e.features.requestPinned()
		if errors.Join(pageErr, tileErr, indexErr(assets.Tiles), indexErr(assets.Pages)) != nil {
			return fmt.Errorf("%s cannot be shown without its coarsest level; cook it again", e.world.Name)
		}
		rest := more()
		s.Run(0)
		if err := e.outage(); err != nil {
			return err
		}
		// If the streamer is idle and pages are missing, their index is damaged.
		if others && (pages && rest || s.Idle()) {
			return nil
		}
		if s.Idle() {
			return fmt.Errorf("%s cannot be shown: the device had no memory for its coarsest level", e.world.Name)
		}
		if err := uploads.Finish(); err != nil {
			return err
		}
		e.yield()
	}
}

// yield lets the readers and the decoders have the processor, in a loop that has nothing to do but wait for them.
func (e *Engine) yield() {
	if !e.clock.fixed {
		time.Sleep(200 * time.Microsecond)
	}
}

// outage fails if the world cannot be read at all for now. A flight waits for that to pass, but a still picture cannot.
func (e *Engine) outage() error {
	if err := e.ctx.Streamer.Outage(); err != nil {
		return fmt.Errorf("%s is %w", e.world.Name, err)
	}
	return nil
}

// deadline returns the time at which a wait that starts now gives up. The last frame may be long ago.
func (c *clock) deadline() time.Duration {
	if c.fixed {
		return c.now + time.Hour
	}
	return process.Since(c.start) + time.Hour
}

// streamInPlace streams one more frame for the last camera, on behalf of a call that has to wait. The program's own next frame
// still measures the camera's velocity from its last one, and still reports any misuse of an instance.
func (e *Engine) streamInPlace() error {
	before, camera, misuse := e.camera, e.camera.Camera, e.instances.takeError()
	camera.Velocity = before.velocity
	err := errors.Join(e.Stream(camera), e.outage())
	e.camera, e.instances.err = before, misuse
	e.yield()
	return err
}

var errUnsettled = errors.New("streaming did not come to rest within an hour")

// ErrIncomplete is wrapped by the error of Settle when a part of the world is damaged or cannot be read. The frame has been drawn
// without that part, and the engine goes on working.
var ErrIncomplete = errors.New("the picture is incomplete")

func (e *Engine) incomplete() error {
	if cause := e.ctx.Streamer.Losses().Now; cause != nil {
		return fmt.Errorf("%w, because a part of %s cannot be read: %w", ErrIncomplete, e.world.Name, cause)
	}
	return nil
}

// Settle streams for a still camera until nothing more is wanted, and draws that frame. The picture is the same every time. If the
// world has gone bad, it fails; see ErrIncomplete.
func (e *Engine) Settle(camera Camera) error { return e.SettleContext(context.Background(), camera) }

// SettleContext is Settle with a way to stop it. It draws only when all else has come to rest, to learn which pages that picture
// wants, and ends when a picture has wanted nothing.
func (e *Engine) SettleContext(ctx context.Context, camera Camera) error {
	if err := e.betweenFrames(); err != nil {
		return err
	}
	camera.Velocity = mgl64.Vec3{}
	type progress struct{ loads, pages uint64 }
	var drawn progress // before the last picture
	began, logAfter, deadline := time.Now(), 15*time.Second, e.clock.deadline()
	for pictures := 0; ; pictures++ {
		e.rest.quiet = 0
		for e.rest.quiet < settledFrames && !e.Settings.Frozen {
			if err := errors.Join(ctx.Err(), e.Stream(camera)); err != nil {
				return err
			}
			if e.clock.now > deadline {
				return errUnsettled
			}
			if elapsed := time.Since(began); elapsed > logAfter {
				e.options.Log(e.settleProgress(elapsed, pictures))
				logAfter = 3 * elapsed
			}
			if e.rest.quiet == 0 {
				e.yield()
			}
		}
		if e.Settings.Frozen {
			return errors.Join(e.ExactFrame(camera), e.Drain())
		}
		if err := e.outage(); err != nil {
			return err
		}
		now := progress{e.ctx.Streamer.Stats().Digest, uint64(e.pageChanges())}
		if pictures > 0 && now == drawn && e.meter.drawn {
			return e.finishStill(camera)
		}
		drawn = now
		if err := e.run(camera, drawExact); err != nil {
			return err
		}
	}
}

// finishStill ends a Settle. Its pictures so far have only found out what the view wants, and so did without anti-aliasing.
func (e *Engine) finishStill(camera Camera) error {
	if e.Settings.On(TAA) && e.renderer.HasTemporal() {
		if err := e.ExactFrame(camera); err != nil {
			return err
		}
	}
	return e.incomplete()
}

// settleProgress says why a Settle is taking long: it waits for the drive, or else its time goes into drawing.
func (e *Engine) settleProgress(elapsed time.Duration, pictures int) string {
	s, elapsed := e.ctx.Streamer, elapsed.Round(time.Second)
	if waiting := s.Backlog().Drive; waiting > 0 || pictures == 0 {
		return fmt.Sprintf("still streaming after %v: %v has been read, and %d items wait for the drive", elapsed, size(s.Stats().IO.Bytes), waiting)
	}
	return fmt.Sprintf("still drawing after %v, at picture %d: the view is drawn again until it asks for no more detail, which is quicker at a smaller size", elapsed, pictures)
}

// Finish waits for the GPU to draw the last frame. It changes nothing that later frames see.
func (e *Engine) Finish() error {
	if err := e.usable(); err != nil {
		return err
	}
	return e.ctx.Device.WaitFrame(e.ctx.Device.Frame() - 1)
}

// Drain waits for the GPU, and takes in the Results of all frames so far. It is for the end of a run.
func (e *Engine) Drain() error {
	if err := e.betweenFrames(); err != nil {
		return err
	}
	if err := e.ctx.Uploads.Finish(); err != nil {
		return err
	}
	e.ctx.Device.PreallocateSlabs(0, true) // the driver counts a slab on order only once it is there
	e.ctx.Device.DriverMemory()
	e.readTimings(e.ctx.Device.Frame() - 1)
	return e.readFeedback()
}
