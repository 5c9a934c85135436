package bench

import (
	"context"
	"errors"
	"image"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/flight"
)

const (
	// An approach is a glide and a turn that end at a view.
	approachFrames               = farfield.FixedRate / 2
	approachMetres, approachRise = 15, 3
	approachDegrees              = 45
	holdFrames                   = 10 * farfield.FixedRate // the longest wait for a sharp frame after it
	hopelessFrames               = farfield.FixedRate / 2  // a view that lacks room is not waited for once nothing has arrived for so long

	// softwareDrawEvery thins out the frames that a software driver draws in motion, each of which can take seconds. All of them stream.
	softwareDrawEvery = 10
)

// An arrival is the outcome of a teleport and an approach.
type arrival struct {
	picture     *image.RGBA // at the moment of reaching the view
	sharp       float64     // the mean over the approach
	timeToSharp *float64    // from the teleport; nil for never
	uploaded    int64       // bytes
}

// approach returns the camera in some frame after the teleport. It stays at the view once it is there.
func approach(e *farfield.Engine, view flight.Pose, frame int) farfield.Camera {
	left := float64(approachFrames-frame) / approachFrames
	if left <= 0 {
		return view.Camera()
	}
	camera, back := view.Camera(), flight.Pose{Yaw: view.Yaw}.Forward().Mul(-approachMetres)
	back[1] = approachRise
	start := camera.Position.Add(back)
	if ground, err := e.Ground(start[0], start[2]); err == nil {
		back[1] += max(ground+approachRise-start[1], 0)
	}
	camera.Position, camera.Yaw = camera.Position.Add(back.Mul(left)), camera.Yaw-approachDegrees*left
	camera.Velocity = back.Mul(-float64(farfield.FixedRate) / approachFrames)
	return camera
}

// arrive teleports near a view, flies into it, and holds it until a frame is sharp. It draws one frame in so many.
func arrive(ctx context.Context, e *farfield.Engine, view flight.Pose, drawEvery int) (a arrival, err error) {
	device, uploads := e.GPU()
	first, uploaded, counted := device.Frame(), uploads.Stats().Bytes, 0
	e.OnSharp = func(number uint64, share float64) {
		if number < first {
			return
		}
		if number <= first+approachFrames {
			counted++
			a.sharp += (share - a.sharp) / float64(counted)
		}
		if share >= farfield.SharpEnough && a.timeToSharp == nil {
			a.timeToSharp = new(float64(number-first) / farfield.FixedRate)
		}
	}
	defer func() { e.OnSharp = nil }()
	// The last frames let the figures of the approach come back.
	for frame, idle := 0, 0; frame <= approachFrames+4 || a.timeToSharp == nil && frame < holdFrames && idle < hopelessFrames; frame++ {
		step := e.Frame
		if frame%drawEvery != 0 {
			step = e.Stream
		} else if drawEvery > 1 || frame == approachFrames { // one of few frames must report all that it lacks
			step = e.ExactFrame
		}
		if err := errors.Join(ctx.Err(), step(approach(e, view, frame))); err != nil {
			return a, err
		}
		if frame == approachFrames {
			a.picture, err = pictureOf(e)
			if err != nil {
				return a, err
			}
		}
		idle++
		if !e.Streamer().Idle() {
			idle = 0
		}
	}
	a.uploaded = uploads.Stats().Bytes - uploaded
	return a, nil
}
