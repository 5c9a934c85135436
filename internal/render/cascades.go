package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/lod"
)

const (
	// The finest cascade is this many metres wide, and each of the others so many times the one before.
	finestCascade, cascadeGrowth = 40, 3.5
	// cascadeLead is the share of its extent by which a cascade's middle lies ahead of the camera.
	cascadeLead = 0.3
	// A cascade is drawn before its turn if it would move by more than this share of its extent.
	cascadeSlack = 0.1
)

// cascades chooses which strips of the shadow map a frame draws. The finest is drawn in every frame, the next in every second, and
// the last in every fourth, on frames that the one before leaves free. In between, a cascade keeps its place in the world.
type cascades struct {
	models.Cascades
	middles [glsl.Cascades]mgl64.Vec3 // along the axes, from the world's origin
	frames  int
}

// axesOf returns right, up and towards the sun.
func axesOf(sun mgl64.Vec3) [3]mgl64.Vec3 {
	sin, cos := math.Sincos(math.Atan2(sun[0], sun[2]))
	right := mgl64.Vec3{cos, 0, -sin}
	return [3]mgl64.Vec3{right, sun.Cross(right), sun}
}

// plan moves the cascades that are due, or all of them. A cascade's size never changes and it moves by whole texels, so a shadow
// falls on the same ones however the camera moves.
func (c *cascades) plan(v *lod.View, sun mgl64.Vec3, all bool) {
	all = all || sun != c.Axes[2]
	c.Set, c.Axes, c.frames = 0, axesOf(sun), c.frames+1
	for i := range c.middles {
		width := finestCascade * math.Pow(cascadeGrowth, float64(i))
		texel := width / glsl.CascadeWidth
		extent := mgl64.Vec3{width, texel * glsl.CascadeHeight, width}
		due := all || c.frames%(1<<i) == 1<<i/2
		var camera, wanted mgl64.Vec3
		for a, axis := range c.Axes {
			camera[a] = axis.Dot(v.Position)
			wanted[a] = math.Round((camera[a]+axis.Dot(v.Forward)*cascadeLead*extent[a])/texel) * texel
			due = due || math.Abs(wanted[a]-c.middles[i][a]) > cascadeSlack*extent[a]
		}
		if due {
			c.Set, c.middles[i] = c.Set|1<<i, wanted
		}
		middle := single(c.middles[i].Sub(camera))
		c.Boxes[i] = [4]float32{middle[0], middle[1], middle[2], float32(texel)}
	}
}
