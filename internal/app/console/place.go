package console

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/game"
)

// These are on the engine's clock.
const (
	patience       = 10 * time.Minute // the longest that a command waits for streaming
	outagePatience = time.Second      // the longest that it waits for a world that cannot be read
)

type place struct {
	Pos      [3]float64 `json:"pos"`
	Grounded bool       `json:"grounded"`
	Walking  bool       `json:"walking"`
	Pose     string     `json:"pose"`
	Degrees  []float64  `json:"lon_lat,omitempty"` // in a world that knows where it is
}

func (p place) Lines() []string { return []string{"pose " + p.Pose} }

func (s *Session) where(context.Context, *arguments) (result, error) { return s.place() }

func (s *Session) place() (place, error) {
	c := s.Camera
	if p := s.Game.Player(); p.Walking {
		return place{Pos: p.Feet, Grounded: p.Grounded, Walking: true, Pose: c.String(), Degrees: s.degrees()}, nil
	}
	ground, err := s.Engine.World().Height(c.X, c.Z)
	if err != nil {
		return place{}, err
	}
	p := place{Pos: [3]float64{c.X, c.Y - game.EyeHeight, c.Z}, Pose: c.String(), Degrees: s.degrees()}
	p.Grounded = math.Abs(p.Pos[1]-ground) < 0.01
	if p.Grounded {
		p.Pos[1] = ground
	}
	return p, nil
}

func (s *Session) jump(pose flight.Pose) (err error) {
	if pose, err = pose.Resolve(s.Engine.World()); err != nil {
		return err
	}
	*s.Camera = flight.Motion{Pose: pose}
	if s.Teleported != nil {
		s.Teleported()
	}
	s.Game.Enter(s.Camera.Pose, false)
	return nil
}

// point reads X and Z, which must lie in the world.
func (s *Session) point(args *arguments) (x, z float64) {
	size := s.Engine.World().Size()
	return args.number(0, size[0]), args.number(0, size[1])
}

func (s *Session) pose(ctx context.Context, args *arguments) (result, error) {
	var pose flight.Pose
	if err := pose.UnmarshalText([]byte(args.text())); err != nil {
		return nil, err
	}
	if err := s.jump(pose); err != nil {
		return nil, err
	}
	return s.where(ctx, args)
}

func (s *Session) wait(ctx context.Context, args *arguments) (result, error) {
	seconds := args.number(0, 86400)
	if args.err != nil {
		return nil, args.err
	}
	for end := s.Engine.Now().Seconds() + seconds; s.Engine.Now().Seconds() < end-1e-6; {
		if err := s.Step(ctx); err != nil {
			return nil, err
		}
	}
	return s.where(ctx, args)
}

// hold stops time in the world until the function that it returns is called. What a command sees then does not depend on
// how long it had to wait for the disk.
func (s *Session) hold() (release func()) {
	was := s.Game.Paused
	s.Game.Paused = true
	return func() { s.Game.Paused = was }
}

// until lets at least one frame pass, and more until streaming has brought something about.
func (s *Session) until(ctx context.Context, reached func() bool) error {
	readable := s.Engine.Now()
	for end := s.Engine.Now() + patience; s.Engine.Now() < end; {
		if err := s.Step(ctx); err != nil || reached() {
			return err
		}
		if err := s.Engine.Scene().Outage(); err == nil {
			readable = s.Engine.Now()
		} else if s.Engine.Now()-readable >= outagePatience {
			return fmt.Errorf("%s is %w", s.Engine.World().Name, err)
		}
		if s.Engine.Settings.Frozen {
			return errors.New("that will take effect when streaming is no longer frozen: set freeze off")
		}
	}
	return fmt.Errorf("streaming had not got there after %v", patience)
}

type source struct {
	ID    string `json:"id"`
	Ready bool   `json:"ready"`
}

func (s source) Lines() []string { return []string{fmt.Sprintf("source %s, ready: %v", s.ID, s.Ready)} }

func describeSource(s *farfield.Source) source { return source{fmt.Sprint(s.ID()), s.Ready()} }

func (s *Session) addSource(_ context.Context, args *arguments) (result, error) {
	x, z := s.point(args)
	radius := args.number(0, farfield.MaxRadius)
	if args.err != nil {
		return nil, args.err
	}
	y, err := s.Engine.World().Height(x, z)
	if err != nil {
		return nil, err
	}
	added, err := s.Engine.AddSource(mgl64.Vec3{x, y, z}, radius)
	if err != nil {
		return nil, err
	}
	s.sources = append(s.sources, added)
	return describeSource(added), nil
}

// findSource returns the index in s.sources of the one that the arguments name.
func (s *Session) findSource(args *arguments) (int, error) {
	id := args.whole()
	i := slices.IndexFunc(s.sources, func(other *farfield.Source) bool { return other.ID() == id })
	if args.err == nil && i < 0 {
		return 0, fmt.Errorf("there is no source %d", id)
	}
	return i, args.err
}

func (s *Session) sourceReady(_ context.Context, args *arguments) (result, error) {
	i, err := s.findSource(args)
	if err != nil {
		return nil, err
	}
	return describeSource(s.sources[i]), nil
}

func (s *Session) removeSource(_ context.Context, args *arguments) (result, error) {
	i, err := s.findSource(args)
	if err != nil {
		return nil, err
	}
	was := describeSource(s.sources[i])
	s.sources[i].Remove()
	s.sources = slices.Delete(s.sources, i, i+1)
	return was, nil
}
