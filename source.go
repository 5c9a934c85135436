package farfield

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/streamer"
)

// MaxRadius is the largest radius of a streaming source, in metres.
const MaxRadius = 8192

// A Source keeps the cells round a place loaded, as the camera does: for another player, or the far end of a teleport.
type Source struct {
	engine   *Engine
	number   int
	id       streamer.SourceID // which changes when the engine restarts
	position mgl64.Vec3
	radius   float64
}

// AddSource starts to load the cells within some metres of a point.
func (e *Engine) AddSource(position mgl64.Vec3, radius float64) (*Source, error) {
	if err := e.usable(); err != nil {
		return nil, err
	}
	if !(radius >= 0 && radius <= MaxRadius) {
		return nil, fmt.Errorf("a source's radius is %g; give metres from 0 to %d", radius, MaxRadius)
	}
	e.lastSource++
	s := &Source{engine: e, number: e.lastSource, position: position, radius: radius}
	e.sources = append(e.sources, s)
	if err := s.add(); err != nil {
		s.Remove()
		return nil, err
	}
	return s, nil
}

func (s *Source) add() error {
	s.id = s.engine.ctx.Streamer.AddSource(streamer.Source{})
	return s.Move(s.position)
}

// ID returns a number that no other source of the engine has had.
func (s *Source) ID() int { return s.orZero().number }

// orZero lets a nil source behave like one whose engine is not open.
func (s *Source) orZero() *Source {
	if s == nil {
		return new(Source)
	}
	return s
}

// Move moves the source.
func (s *Source) Move(position mgl64.Vec3) error {
	switch err := s.orZero().engine.usable(); {
	case err != nil:
		return err
	case !within(position, 3*maxCoordinate):
		return fmt.Errorf("a source cannot be at %v; give numbers within ±%g", position, maxCoordinate)
	case !s.engine.ctx.Streamer.MoveSource(s.id, streamer.Source{Position: position, Radius: s.radius, Priority: 0.5}):
		return fmt.Errorf("source %d has been removed", s.number)
	}
	s.position = position
	return nil
}

// Ready reports whether the source's cells have loaded.
func (s *Source) Ready() bool { return s != nil && s.engine.ready(s.id) }

// Remove lets the source's cells unload.
func (s *Source) Remove() {
	if s.orZero().engine.usable() == nil {
		s.engine.ctx.Streamer.RemoveSource(s.id)
		s.id, s.engine.sources = 0, slices.DeleteFunc(s.engine.sources, func(other *Source) bool { return other == s })
	}
}

// Ready reports whether the last frame streamed for a camera at this position, and the cells round it have loaded.
func (e *Engine) Ready(position mgl64.Vec3) bool {
	return e != nil && position == e.camera.focus && e.ready(e.camera.source)
}

func (e *Engine) ready(id streamer.SourceID) bool {
	return e.usable() == nil && (!e.drawsObjects() || e.scene.Ready(id))
}
