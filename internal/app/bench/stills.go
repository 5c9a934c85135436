package bench

import (
	"context"
	"errors"
	"math"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/judge"
)

// A stillTrial shows what a switch is for from one settled view, with no flight.
type stillTrial struct {
	name, cures, view, figure string
	pose                      func(*assets.World) flight.Pose
	measure                   func(context.Context, *farfield.Engine, farfield.Camera) (float64, error)
}

var stillTrials = []stillTrial{
	{"morph", "terrain that pops", "high ground, while its detail doubles", "pixels that jump by over ¼ px", overHighGround, poppingPixels},
	{"hlod", "a bare far field", "the opening view", "pixels of objects beyond the loaded cells", flight.Start, farFieldPixels},
	{"backdrop", "a slab in the sky", "the north-west corner, from above", "pixels of sky below the horizon", overTheCorner, skyPixels},
}

const (
	popSteps  = 60
	popPixels = 0.25
)

// settle goes on without the parts of the world that cannot be read. The caller must report io.failed.
func settle(ctx context.Context, e *farfield.Engine, camera farfield.Camera) error {
	if err := e.SettleContext(ctx, camera); !errors.Is(err, farfield.ErrIncomplete) {
		return err
	}
	return nil
}

// overHighGround looks down on the summit, or else on the middle. A level view shows mostly flat ground and a thin line
// of hills, and may have no pops to find.
func overHighGround(w *assets.World) flight.Pose {
	at, ok := w.Places["summit"]
	if !ok {
		at = [2]float64{w.Size()[0] / 2, w.Size()[1] / 2}
	}
	return flight.Pose{X: at[0], Y: 300, Z: at[1], Pitch: -60, AboveGround: true}
}

// poppingPixels returns how many terrain pixels jump by more than a quarter of a pixel from one frame to the next, summed
// over a second in which the detail doubles.
//
// In a real approach everything moves, which would hide the pops. But selection depends only on error over distance,
// so here the camera stands still and the allowed error shrinks instead.
func poppingPixels(ctx context.Context, e *farfield.Engine, camera farfield.Camera) (pops float64, err error) {
	e.Settings.View = farfield.ViewClay
	ground, err := judge.NewGround(e.World().World)
	if err := errors.Join(err, settle(ctx, e, camera)); err != nil {
		return 0, err
	}
	finalError := e.Settings.Error
	var before []float64
	for step := range popSteps + 1 {
		e.Settings.Error = finalError * math.Exp2(1-float64(step)/popSteps)
		if err := errors.Join(ctx.Err(), e.Frame(camera)); err != nil {
			return 0, err
		}
		frame, err := judge.FrameOf(e)
		if err != nil {
			return 0, err
		}
		now, err := frame.Offsets(ground.Height)
		if err != nil {
			return 0, err
		}
		for i := range before {
			if math.Abs(now[i]-before[i]) > popPixels {
				pops++
			}
		}
		before = now
	}
	return pops, nil
}

// farFieldPixels returns how many pixels of a settled frame show an object that lies beyond every loaded cell.
func farFieldPixels(ctx context.Context, e *farfield.Engine, camera farfield.Camera) (pixels float64, err error) {
	if err := settle(ctx, e, camera); err != nil {
		return 0, err
	}
	frame, err := judge.FrameOf(e)
	if err != nil {
		return 0, err
	}
	reach, size := e.Settings.LoadRadius+math.Sqrt2*e.World().CellSize, e.World().Size()
	for i, depth := range frame.Depth {
		if frame.Terrain[i] || math.IsInf(float64(depth), 1) {
			continue
		}
		// What lies outside the world is the backdrop.
		p := frame.View.PointAt(i%frame.Width, i/frame.Width, float64(depth))
		if inside := min(p[0], p[2], size[0]-p[0], size[1]-p[2]) > 1; inside && math.Hypot(p[0]-camera.Position[0], p[2]-camera.Position[2]) > reach {
			pixels++
		}
	}
	return pixels, nil
}

// overTheCorner looks down past the world's edge, steeply enough to have no horizon in view.
func overTheCorner(w *assets.World) flight.Pose {
	return flight.Pose{Y: w.Heights[1] + 500, Yaw: -45, Pitch: -70}
}

func skyPixels(ctx context.Context, e *farfield.Engine, camera farfield.Camera) (pixels float64, err error) {
	if err := settle(ctx, e, camera); err != nil {
		return 0, err
	}
	depth, err := e.Depth()
	if err != nil {
		return 0, err
	}
	for _, metres := range depth.Metres {
		if math.IsInf(float64(metres), 1) {
			pixels++
		}
	}
	return pixels, nil
}
