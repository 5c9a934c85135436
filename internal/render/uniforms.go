package render

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/lod"
)

// NearPlane is in metres. With reversed float depth, a close one costs no precision in the distance.
const NearPlane = 0.05

// uniforms is the Frame of shaders/common/frame.glsl.
type uniforms struct {
	right, up, forward   [4]float32
	gridCamera, gridLast [2]int32
	gridStep, gridOffset [2]float32
	cellPhase            [2]float32
	cellSize, clearance  float32
	cell                 [2]int32
	jitter               [2]float32
	focal, height        float32
	curvature, phase     float32
	perPixel, shadowTap  [2]float32
	lowest               float32
	_                    [3]float32
}

func uniformsOf(v *lod.View, w *assets.World, clearance float32, s sample, pixels image.Point) uniforms {
	axis := func(a [3]float64, w float64) [4]float32 {
		return [4]float32{float32(a[0]), float32(a[1]), float32(a[2]), float32(w)}
	}
	u := uniforms{
		right: axis(v.Right, v.TanX), up: axis(v.Up, v.TanY), forward: axis(v.Forward, NearPlane),
		height: float32(v.Position[1]), cellSize: float32(w.CellSize), clearance: cmp.Or(clearance, -1e12), focal: float32(v.Focal),
		lowest: float32(w.Heights[0]), curvature: float32(v.Curvature), phase: s.phase, perPixel: [2]float32{2 / float32(pixels.X), 2 / float32(pixels.Y)},
	}
	sin, cos := math.Sincos(math.Pi/4 + 2.5*math.Pi*float64(s.phase))
	reach := 0.78 + 0.9*float64(s.phase)
	u.shadowTap = [2]float32{float32(reach * cos), float32(reach * sin)}
	for c, metres := range [2]float64{v.Position[0], v.Position[2]} {
		step, last := math.Ldexp(w.Spacing[c], lod.FinestLevel), (w.Samples[c]-1)<<-lod.FinestLevel
		point := min(max(math.Round(metres/step), 0), float64(last))
		u.gridCamera[c], u.gridLast[c], u.gridStep[c], u.gridOffset[c] = int32(point), int32(last), float32(step), float32(point*step-metres)
		u.jitter[c] = s.jitter[c] * u.perPixel[c]
		cell := math.Floor(metres / w.CellSize)
		u.cell[c], u.cellPhase[c] = int32(math.Mod(cell, 8)), float32(metres/w.CellSize-cell)
	}
	return u
}

func single(v mgl64.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }
