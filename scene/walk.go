package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/collide"
	"github.com/farfield/farfield/scene/internal/save"
	"github.com/farfield/farfield/streamer"
)

// A Walker is a character controller: an upright cylinder 0.6 m wide and 1.8 m tall that collides with the ground and
// with objects. To put one somewhere, set its fields.
type Walker struct {
	Feet mgl64.Vec3
	// Grounded says that it stands on something, and not on coarse heights that finer ones will replace. A walker that is
	// put down with this set does not fall while its surroundings load.
	Grounded bool

	body    collide.Walker
	last    mgl64.Vec3 // Feet as Walk left them
	started bool
	waiting bool // for what it was put down on to load
}

// Walk moves a walker for up to a second, at a velocity in x and z. It reports whether all that the walker could touch
// had loaded. Until then the walker only falls, onto the finest heights in RAM.
func (c *Scene) Walk(w *Walker, velocity mgl64.Vec2, jump bool, seconds float64) (loaded bool) {
	if !w.started || w.Feet != w.last {
		size := c.world.Size()
		w.Feet[0], w.Feet[2] = mgl64.Clamp(w.Feet[0], 0, size[0]), mgl64.Clamp(w.Feet[2], 0, size[1])
		w.body, w.last, w.started, w.waiting = collide.Walker{Feet: w.Feet, Grounded: w.Grounded}, w.Feet, true, w.Grounded
	}
	c.loadEmpty = true
	if velocity != (mgl64.Vec2{}) {
		c.neededUntil = c.frame + retainFrames
	}
	seconds = min(seconds, 1)
	x, z := w.Feet[0], w.Feet[2]
	fine := c.ground.want(x, z, underfootPriority)
	loaded = c.gatherBodies(x, z, 1+velocity.Len()*seconds) && fine
	if loaded {
		w.waiting = false
	} else {
		velocity, jump = mgl64.Vec2{}, false
	}
	if w.waiting {
		return false
	}
	w.body.Step(&c.ground, &c.obstacles, velocity, jump, seconds)
	if !fine {
		// Coarse heights may lie far above a valley. Lifted onto them, the walker would have a long fall when the fine ones come.
		w.body.Feet[1] = min(w.body.Feet[1], w.Feet[1])
	}
	w.Feet, w.last, w.Grounded = w.body.Feet, w.body.Feet, w.body.Grounded && fine
	return loaded
}

// prefetchDistance is how many metres from a walker heights and shapes are requested, so that a walk need not wait for them.
const prefetchDistance, prefetchPriority = 24, 2

// gatherBodies collects the bodies within reach of a point, and reports whether none is missing, nor any ground.
func (c *Scene) gatherBodies(x, z, reach float64) (loaded bool) {
	loaded = true
	for _, way := range [4][2]float64{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
		c.ground.want(x+way[0]*prefetchDistance, z+way[1]*prefetchDistance, groundPriority)
		arrived := c.awaitCell(c.keyAt(x+way[0]*prefetchDistance, z+way[1]*prefetchDistance))
		loaded = c.ground.want(x+way[0]*reach, z+way[1]*reach, underfootPriority) && arrived && loaded
	}
	c.reachUnknown = false
	c.grid.Reaching(mgl64.Vec3{x, 0, z}, prefetchDistance, func(x, z int) { loaded = c.awaitCell(save.Key{X: x, Z: z}) && loaded })
	loaded = loaded && !c.reachUnknown

	c.obstacles.Bodies, c.obstacles.Triangles = c.obstacles.Bodies[:0], c.obstacles.Triangles[:0]
	c.around(x, z, reach+prefetchDistance, func(cell *Cell, o *Object) {
		if c.hasMesh(cell, o) {
			c.meshBodies(cell, o, func(body collide.MeshBody, m *assets.Model) {
				loaded = c.gatherTriangles(&body, m, x, z, reach) && loaded
			})
			return
		}
		body, m := c.bodyOf(cell, o), c.modelIn(cell.models, o.Model)
		if near := reach + float64(m.reach*o.Scale); math.Abs(body.Position[0]-x) > near || math.Abs(body.Position[2]-z) > near {
			c.shape(m.Model, prefetchPriority)
			return
		}
		body.Shape = c.shape(m.Model, streamer.Critical)
		if body.Shape != nil {
			c.obstacles.Bodies = append(c.obstacles.Bodies, body)
		} else {
			loaded = false
		}
	})
	return loaded
}

// awaitCell reports whether a cell near a walker has arrived or failed, and hurries it if not.
func (c *Scene) awaitCell(key save.Key) (arrived bool) {
	arrived = c.liveCell(key.X, key.Z) != nil || c.cellErr(key) != nil
	if !arrived && !c.bare {
		c.hurry(key) // the load radius may be smaller than prefetchDistance
	}
	return arrived
}

// gatherTriangles is gatherBodies for one body with a mesh. It takes the triangles at every height.
func (c *Scene) gatherTriangles(body *collide.MeshBody, m *assets.Model, x, z, reach float64) (loaded bool) {
	column := func(half float64) (low, high mgl64.Vec3) {
		return mgl64.Vec3{x - half, math.Inf(-1), z - half}, mgl64.Vec3{x + half, math.Inf(1), z + half}
	}
	low, high := column(reach)
	if !body.Touches(m, low, high) {
		if low, high := column(reach + prefetchDistance); body.Touches(m, low, high) {
			c.mesh(m, prefetchPriority)
		}
		return true
	}
	body.Mesh = c.mesh(m, streamer.Critical)
	if body.Mesh == nil {
		return false
	}
	c.obstacles.Triangles = body.Gather(c.obstacles.Triangles, low, high)
	return true
}
