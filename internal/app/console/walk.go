package console

import (
	"context"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/game"
)

// WalkSpeed is in metres a second.
const WalkSpeed = 5

// A walkOrder is a walk command under way.
type walkOrder struct {
	to      mgl64.Vec2
	nearest float64 // metres from there
	stuck   float64 // seconds in which it could have come nearer, and has not
}

// Advance steps the game for one frame. The player moves as the keys wish, unless a walk command is leading them.
func (s *Session) Advance(velocity mgl64.Vec2, jump bool, seconds float64) {
	c, t := s.Camera, s.walking
	if t != nil {
		pace := min(WalkSpeed/max(t.left(c), 1e-9), 1/max(seconds, 1e-3))
		velocity, jump = t.to.Sub(mgl64.Vec2{c.X, c.Z}).Mul(pace), false
	}
	moved := s.Game.Step(&c.Pose, velocity, jump, seconds)
	if s.Game.Player().Walking {
		c.Velocity = moved
	}
	if t == nil {
		return
	}
	if left := t.left(c); left < t.nearest-0.01 {
		t.nearest, t.stuck = left, 0
	} else if s.Game.Loaded() {
		t.stuck += seconds
	}
}

func (t *walkOrder) left(c *flight.Motion) float64 { return math.Hypot(t.to[0]-c.X, t.to[1]-c.Z) }

// standAt puts the player on the ground, and waits until the place has loaded.
func (s *Session) standAt(ctx context.Context, x, z float64) (result, error) {
	c := s.Camera
	if err := s.jump(flight.Pose{X: x, Y: game.EyeHeight, Z: z, Yaw: c.Yaw, Pitch: c.Pitch, AboveGround: true}); err != nil {
		return nil, err
	}
	feet := [3]float64{x, c.Y - game.EyeHeight, z}
	s.Game.Teleport(game.Player{Feet: feet, Yaw: c.Yaw, Pitch: c.Pitch, Walking: true, Grounded: true})
	defer s.hold()()
	if err := s.until(ctx, func() bool {
		return s.Engine.Ready(s.Camera.Camera().Position) && (s.Game.Loaded() || s.Engine.Settings.View == farfield.ViewClay)
	}); err != nil {
		return nil, err
	}
	return s.place()
}

func (s *Session) drop(ctx context.Context, args *arguments) (result, error) {
	size := s.Engine.World().Size()
	x, y, z := args.number(0, size[0]), args.number(-assets.MaxHeight, assets.MaxHeight), args.number(0, size[1])
	if args.err != nil {
		return nil, args.err
	}
	c := s.Camera
	if err := s.jump(flight.Pose{X: x, Y: y + game.EyeHeight, Z: z, Yaw: c.Yaw, Pitch: c.Pitch}); err != nil {
		return nil, err
	}
	s.Game.Teleport(game.Player{Feet: [3]float64{x, y, z}, Yaw: c.Yaw, Pitch: c.Pitch, Walking: true})
	return s.where(ctx, args)
}

type walked struct {
	place
	Arrived bool `json:"arrived"`
}

func (w walked) Lines() []string {
	if w.Arrived {
		return w.place.Lines()
	}
	return append([]string{"something is in the way"}, w.place.Lines()...)
}

func (s *Session) walk(ctx context.Context, args *arguments) (result, error) {
	x, z := s.point(args)
	if args.err != nil {
		return nil, args.err
	}
	if !s.Game.Player().Walking {
		s.Game.Enter(s.Camera.Pose, true)
	}
	const arrived, giveUp = 1e-6, 2 // metres; seconds
	t := &walkOrder{to: [2]float64{x, z}, nearest: math.Inf(1)}
	s.walking = t
	defer func() { s.walking = nil }()
	over := func() bool { return (t.left(s.Camera) < arrived || t.stuck > giveUp) && s.Game.Player().Grounded }
	for !over() {
		before := t.nearest // patience is for one step of the way, not for all of it
		if err := s.until(ctx, func() bool { return over() || t.nearest < before || !s.Game.Player().Walking }); err != nil {
			return nil, err
		}
		if !s.Game.Player().Walking {
			return nil, errors.New("the walk ended when the player took off")
		}
	}
	at, err := s.place()
	return walked{at, t.left(s.Camera) < arrived}, err
}

func (s *Session) fly(ctx context.Context, args *arguments) (result, error) {
	s.Game.Enter(s.Camera.Pose, false)
	return s.where(ctx, args)
}
