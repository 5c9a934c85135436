package game

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/flight"
)

// Reload follows a new version of the world, in which the ground under the camera may no longer be at some height. A player on foot goes up
// or down with it, and takes off if the world no longer reaches there. A flying one is only lifted out of it.
func (g *Game) Reload(world *assets.World, camera *flight.Pose, groundBefore float64) {
	clock := g.crowd.clock
	g.world, g.crowd = world, newCrowd(world, g.scene)
	g.crowd.clock = clock
	ground, err := world.Height(camera.X, camera.Z)
	if err != nil {
		return // streaming reports the damage
	}
	p, size := g.Player(), world.Size()
	if !p.Walking || camera.X > size[0] || camera.Z > size[1] {
		if ground > groundBefore {
			camera.Y = max(camera.Y, min(ground+EyeHeight, camera.Y+ground-groundBefore))
		}
		g.Enter(*camera, false)
	} else if ground != groundBefore {
		p.Feet[1] += ground - groundBefore
		camera.Y = p.Feet[1] + EyeHeight
		g.Teleport(p)
	}
}
