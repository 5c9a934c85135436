package farfield

import (
	"github.com/farfield/farfield/lod"
)

// A Curvature says whether the picture has the earth's curve. Positions, heights and collisions are those of the flat map either way.
type Curvature int

const (
	// CurvatureAuto leaves it to the world, which is curved if it was cooked from a georeferenced heightmap. The clay view stays
	// flat, since it is there to be compared with the heightmap.
	CurvatureAuto Curvature = iota
	// CurvatureOn lowers all that is drawn by the square of its distance, as on a sphere of the earth's radius.
	CurvatureOn
	// CurvatureOff draws the world flat.
	CurvatureOff
)

// String returns "auto", "on" or "off".
func (c Curvature) String() string { return nameOf(int(c), "auto", "on", "off") }

// curvature returns lod.View.Curvature for the present settings.
func (e *Engine) curvature() float64 {
	if c := e.Settings.Curvature; c == CurvatureOn || c == CurvatureAuto && e.world.Curved && e.Settings.View != ViewClay {
		return 1 / lod.EarthRadius
	}
	return 0
}

// underground reports whether the camera is known to be below the terrain.
func (e *Engine) underground() bool {
	at := &e.camera.Position
	ground, known := e.scene.Ground(at[0], at[2])
	return known && at[1] < ground
}
