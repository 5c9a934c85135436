package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/collide"
)

// A Hit is where a ray first meets a surface.
type Hit struct {
	Point, Normal mgl64.Vec3
	Distance      float64 // metres from the ray's origin
	Object        Entity  // its Model is empty if the ray met the ground
}

// Raycast finds the first point within some metres at which a ray meets the ground or the collision shape of an object
// in a live cell. The direction has unit length. It never waits: it uses the finest heights in RAM and skips shapes that
// have not loaded, but requests both, so repeating the call in later frames refines the answer.
func (c *Scene) Raycast(origin, direction mgl64.Vec3, maxDistance float64) (hit Hit, found bool) {
	hit, found = c.RaycastGround(origin, direction, maxDistance)
	if found {
		maxDistance = hit.Distance
	}
	if object, met, _ := c.RaycastObjects(origin, direction, maxDistance); met {
		return object, true
	}
	return hit, found
}

// RaycastObjects is Raycast without the ground. complete says that every shape near the ray had loaded.
func (c *Scene) RaycastObjects(origin, direction mgl64.Vec3, maxDistance float64) (hit Hit, found, complete bool) {
	limit, complete := c.clampRay(origin, maxDistance), true
	end := origin.Add(direction.Mul(limit))
	low, high := mgl64.Vec2{min(origin[0], end[0]), min(origin[2], end[2])}, mgl64.Vec2{max(origin[0], end[0]), max(origin[2], end[2])}
	c.within(low, high, func(cell *Cell, o *Object) {
		take := func(distance float64, normal mgl64.Vec3, met bool) {
			if met {
				change := c.changeOf(cell, o)
				hit = Hit{origin.Add(direction.Mul(distance)), normal, distance, c.describe(cell.key(), &change)}
				limit, found = distance, true
			}
		}
		if c.hasMesh(cell, o) {
			c.meshBodies(cell, o, func(body collide.MeshBody, m *assets.Model) {
				if !body.MayHit(m, origin, direction, limit) {
					return
				}
				body.Mesh = c.mesh(m, 1)
				if body.Mesh == nil {
					complete = false
					return
				}
				take(body.Hit(origin, direction, limit))
			})
			return
		}
		body, m := c.bodyOf(cell, o), c.modelIn(cell.models, o.Model)
		toCentre := mgl64.Vec3(body.Position).Add(mgl64.Vec3{0, float64(m.middle * o.Scale), 0}).Sub(origin)
		if toCentre.Cross(direction).Len() > float64(m.radius*o.Scale) {
			return
		}
		body.Shape = c.shape(m.Model, 1)
		if body.Shape == nil {
			complete = false
			return
		}
		distance, normal, met := body.Hit(origin, direction, limit)
		take(distance, normal, met)
	})
	return hit, found, complete
}

// clampRay shortens a ray's length to one that still crosses all of the world.
func (c *Scene) clampRay(origin mgl64.Vec3, length float64) float64 {
	size := c.world.Size()
	return min(length, origin.Len()+math.Hypot(size[0], size[1])+math.Abs(c.world.Heights[0])+math.Abs(c.world.Heights[1])+1e3)
}

// RaycastGround is Raycast without the objects.
func (c *Scene) RaycastGround(origin, direction mgl64.Vec3, maxDistance float64) (hit Hit, found bool) {
	maxDistance = c.clampRay(origin, maxDistance)
	below := func(distance float64) bool {
		p := origin.Add(direction.Mul(distance))
		return c.inside(p[0], p[2]) && p[1] <= c.ground.height(p[0], p[2])
	}
	// The ray is marched in steps that grow with the distance, and the step that ends below the ground is bisected.
	for near := 0.0; near < maxDistance; {
		far := min(near+max(0.5, near/1000), maxDistance)
		if !below(far) {
			near = far
			continue
		}
		for range 20 {
			if middle := (near + far) / 2; below(middle) {
				far = middle
			} else {
				near = middle
			}
		}
		p := origin.Add(direction.Mul(near))
		c.ground.want(p[0], p[2], groundPriority)
		const d = 0.05 // metres
		east := c.ground.height(p[0]+d, p[2]) - c.ground.height(p[0]-d, p[2])
		south := c.ground.height(p[0], p[2]+d) - c.ground.height(p[0], p[2]-d)
		return Hit{Point: p, Normal: mgl64.Vec3{-east, 2 * d, -south}.Normalize(), Distance: near}, true
	}
	return Hit{}, false
}
