package engine

import (
	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/scene"
)

func (e *Engine) openScene() {
	e.scene = scene.New(e.o.World.World, e.streamer, e.index)
	e.ground = scene.NewGround(e.o.World.World, e.streamer, e.index)
}

// updateScene is the scene's share of streaming, between the streamer's Begin and Run.
func (e *Engine) updateScene() {
	if !e.frame.Bare {
		e.scene.Update(e.evictMargin())
	}
}

// simulate moves the world on by one frame, before streaming and outside its time.
func (e *Engine) simulate() error { return nil }

// marks returns the triangles that the view lays over the world.
func (e *Engine) marks() []render.Mark { return nil }
