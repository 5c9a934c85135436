package engine

import (
	"fmt"

	"github.com/farfield/farfield/gpu"
)

type capture struct {
	armed, running bool
	prefix         string
}

// CanCapture says how to start under RenderDoc, unless the program has been.
func (e *Engine) CanCapture() error {
	if e.device.RenderDocAttached() {
		return nil
	}
	return gpu.ErrNoRenderDoc
}

// Capture has RenderDoc capture the next frame, uploads included, to a file whose name starts with prefix.
func (e *Engine) Capture(prefix string) error {
	err := e.CanCapture()
	e.capture = capture{armed: err == nil, prefix: prefix}
	return err
}

func (e *Engine) beginCapture() error {
	if !e.capture.armed {
		return nil
	}
	e.capture.armed, e.capture.running = false, true
	return e.device.BeginCapture(e.capture.prefix)
}

func (e *Engine) endCapture() error {
	if !e.capture.running {
		return nil
	}
	e.capture.running = false
	file, err := e.device.EndCapture()
	if err == nil {
		e.o.Say(fmt.Sprintf("captured %s", file))
	}
	return err
}
