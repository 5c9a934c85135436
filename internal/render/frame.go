package render

import (
	"cmp"
	"math"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/lod"
)

// A Frame is what one frame is to show, and how.
type Frame struct {
	View     lod.View
	Velocity [3]float64 // of the camera, in metres a second; zero turns prediction off
	// Guided says that the zones know what lies ahead, so that Velocity is no reason to read anything else.
	Guided bool
	Time   time.Duration // on the engine's clock; it moves the water
	Error  float32       // of the terrain, in pixels
	Radius float64       // within which cells are loaded, in metres

	Marks []Mark // three for each triangle

	Bare   bool // terrain alone
	IDs    bool // the view is IDs: no textures and no actors
	Frozen bool // nothing is asked for

	// Ordered draws everything in one fixed order, slowly, so that even a pixel where two surfaces meet exactly is the
	// same every time.
	Ordered bool

	Proxies, Morph, Hysteresis, MipStream, Sliced, Zones bool
}

// reachShare of the load radius is as far as cells are drawn, which gives a new one time to arrive unseen.
const reachShare = 0.95

// Guess returns the velocity by which to predict what the zones do not know.
func (f *Frame) Guess() [3]float64 {
	if f.Guided {
		return [3]float64{}
	}
	return f.Velocity
}

func (f *Frame) speed() float64 {
	return math.Sqrt(f.Velocity[0]*f.Velocity[0] + f.Velocity[1]*f.Velocity[1] + f.Velocity[2]*f.Velocity[2])
}

func (f *Frame) reach() float32 { return float32(f.Radius * reachShare) }

// nearPlane is in metres. With reversed float depth, a close one costs no precision in the distance.
const nearPlane = 0.05

// uniforms is the Frame of frame.glsl.
type uniforms struct {
	right, up, forward   [4]float32
	gridCamera, gridLast [2]int32
	gridStep, gridOffset [2]float32
	cellPhase            [2]float32
	cellSize, clearing   float32
	cell                 [2]int32
	hazeBase, hazeRange  float32
	focal, height        float32
	_                    [2]float32
}

func uniformsOf(f *Frame, w *assets.World, clearing float32) uniforms {
	v, size := &f.View, w.Size()
	axis := func(a [3]float64, w float64) [4]float32 {
		return [4]float32{float32(a[0]), float32(a[1]), float32(a[2]), float32(w)}
	}
	u := uniforms{
		right: axis(v.Right, v.TanX), up: axis(v.Up, v.TanY), forward: axis(v.Forward, nearPlane),
		height: float32(v.Position[1]), cellSize: float32(w.CellSize), clearing: cmp.Or(clearing, -1e12), focal: float32(v.Focal),
		// The air is clearer in a larger world, so that its far side can still be seen.
		hazeBase: float32(w.Heights[0]), hazeRange: float32(min(max(1.2*max(size[0], size[1]), 16e3), 90e3)),
	}
	for c, metres := range [2]float64{v.Position[0], v.Position[2]} {
		step, last := math.Ldexp(w.Spacing[c], lod.FinestLevel), (w.Samples[c]-1)<<-lod.FinestLevel
		point := min(max(math.Round(metres/step), 0), float64(last))
		u.gridCamera[c], u.gridLast[c], u.gridStep[c], u.gridOffset[c] = int32(point), int32(last), float32(step), float32(point*step-metres)
		cell := math.Floor(metres / w.CellSize)
		u.cell[c], u.cellPhase[c] = int32(math.Mod(cell, 8)), float32(metres/w.CellSize-cell)
	}
	return u
}
