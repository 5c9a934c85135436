package farfield

import (
	"errors"
	"fmt"

	"github.com/farfield/farfield/internal/feature"
)

// Grass says whether grass, flowers and stones stand on the ground round the camera.
type Grass int

const (
	// GrassAuto is GrassOn at high quality, and GrassOff at low.
	GrassAuto Grass = iota
	// GrassOn draws them in the lit view. They need composed pages.
	GrassOn
	// GrassOff leaves the ground flat.
	GrassOff
)

// String returns "auto", "on" or "off".
func (g Grass) String() string { return nameOf(int(g), "auto", "on", "off") }

func (e *Engine) wantsGrass() bool {
	return e.Settings.Grass == GrassOn || e.Settings.Grass == GrassAuto && e.options.Quality == QualityHigh
}

func (e *Engine) drawsGrass() bool {
	s := &e.Settings
	return e.wantsGrass() && s.On(Compose) && s.View.isLit()
}

// applyGrass gives the grass its place in the VRAM plan and its pipelines, the first time that it is drawn. It keeps both from then on.
func (e *Engine) applyGrass() error {
	if !e.drawsGrass() {
		return nil
	}
	if !e.renderer.PlanGrass(true) {
		return e.renderer.CompileGrass()
	}
	err := e.vram.followAllocations(true)
	if tooSmall := (*VRAMError)(nil); errors.As(err, &tooSmall) {
		e.options.Log(fmt.Sprintf("the grass stays off: %v", tooSmall))
		e.renderer.PlanGrass(false)
		e.Settings.Grass = GrassOff
		return nil
	}
	return errors.Join(err, e.renderer.CompileGrass())
}

// grassReach returns how far round the camera there is grass, in metres. There is none from so high up that it would not reach a hillside.
func (e *Engine) grassReach(view *feature.View, ground float64) float64 {
	reach := e.renderer.GrassReach()
	if !e.drawsGrass() || view.Position[1]-ground > 1.5*reach {
		return 0
	}
	return reach
}
