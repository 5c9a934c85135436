package farfield

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/scene"
)

// Ground returns the height of the terrain at a point, between its finest samples. Outside the world it is that of the nearest
// edge. It waits for the disk if it must; Scene().Ground never does.
func (e *Engine) Ground(x, z float64) (float64, error) {
	if err := e.usable(); err != nil {
		return 0, err
	}
	return e.world.Height(x, z)
}

// A Hit is where a ray first meets a surface. That is the ground, unless it has an Object or an Instance.
type Hit struct {
	scene.Hit
	Instance *Instance
}

// Raycast finds the first point within some metres at which a ray meets the ground, an instance, or an object in a loaded cell.
// Cells are loaded round the camera and round every Source. The limit may be infinite, and the direction of any length.
// Where the earth curves, the ray is a line of sight from its origin, so the one that Ray gives meets what its pixel shows.
//
// Like Ground it waits for the disk if it must, by streaming further frames. Scene().Raycast never waits, and refines its answer
// from frame to frame.
func (e *Engine) Raycast(origin, direction mgl64.Vec3, maxDistance float64) (hit Hit, found bool, err error) {
	if err := e.betweenFrames(); err != nil {
		return hit, false, err
	}
	if !within(origin, 3*maxCoordinate) || !within(direction, 1e100) || direction.Len() < 1e-100 || !(maxDistance >= 0) {
		return hit, false, fmt.Errorf("there is no ray from %v along %v for %g metres; give a point, a direction and a distance of 0 or more", origin, direction, maxDistance)
	}
	direction = direction.Normalize()
	size, heights := e.world.Size(), e.world.Heights
	pastWorld := origin.Len() + math.Hypot(size[0], size[1]) + math.Abs(heights[0]) + math.Abs(heights[1])
	for start := 0.0; start <= maxDistance && !math.IsInf(start, 1); {
		offset, along, metres := lod.Chord(direction, e.curvature(), start)
		if start > pastWorld { // only instances can be out there
			metres = math.Inf(1)
		}
		if hit, found, err = e.raycastStraight(origin.Add(offset), along.Normalize(), min(metres, maxDistance-start)*along.Len()); found || err != nil {
			hit.Distance = start + hit.Distance/along.Len()
			return hit, found, err
		}
		start += metres
	}
	return Hit{}, false, nil
}

func (e *Engine) raycastStraight(origin, direction mgl64.Vec3, maxDistance float64) (hit Hit, found bool, err error) {
	if hit.Point, hit.Normal, found, err = e.world.Raycast(origin, direction, maxDistance); err != nil {
		return Hit{}, false, err
	} else if found {
		hit.Distance = hit.Point.Sub(origin).Len()
		maxDistance = hit.Distance
	}
	for _, in := range e.instances.owners {
		if distance, normal, met := in.raycast(origin, direction, maxDistance); met {
			hit, found, maxDistance = Hit{scene.Hit{Point: origin.Add(direction.Mul(distance)), Normal: normal, Distance: distance}, in}, true, distance
		}
	}
	for deadline := e.clock.deadline(); e.clock.now < deadline; {
		object, met, complete := e.scene.RaycastObjects(origin, direction, maxDistance)
		if complete || e.Settings.Frozen {
			if met {
				hit, found = Hit{Hit: object}, true
			}
			return hit, found, nil
		}
		if err := e.streamInPlace(); err != nil {
			return Hit{}, false, err
		}
	}
	return Hit{}, false, errUnsettled
}

// Ray returns the ray from the last frame's camera through a point of the picture, in pixels from its top left corner. With a
// window they are the window's pixels, as in its events. The direction has unit length.
func (e *Engine) Ray(x, y float64) (origin, direction mgl64.Vec3) {
	v, size := &e.orZero().view, e.orZero().vram.size
	right, up := (2*x/float64(size.X)-1)*v.TanX, (1-2*y/float64(size.Y))*v.TanY
	return v.Position, v.Forward.Add(v.Right.Mul(right)).Add(v.Up.Mul(up)).Normalize()
}

// raycast tests the triangles of the model's collision mesh.
func (in *Instance) raycast(origin, direction mgl64.Vec3, limit float64) (distance float64, normal mgl64.Vec3, met bool) {
	mover, m := &in.owner.lists[own][in.slot], in.model.cooked
	from, along := mover.ToModel(origin, direction)
	if enters, hit := (&lod.Box{Min: m.Min, Max: m.Max}).Enter(from, along); !hit || enters > limit {
		return 0, normal, false
	}
	widen := func(p [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])} }
	m.CollisionFaces(m.Mesh.RawCollision, func(corners [3][3]float32, _ uint32) {
		// The test of Möller and Trumbore. A ray in the triangle's plane gives NaN, which fails every comparison.
		a := widen(corners[0])
		ab, ac, toOrigin := widen(corners[1]).Sub(a), widen(corners[2]).Sub(a), from.Sub(a)
		p, q := along.Cross(ac), toOrigin.Cross(ab)
		determinant := ab.Dot(p)
		u, v, t := toOrigin.Dot(p)/determinant, along.Dot(q)/determinant, ac.Dot(q)/determinant
		if u >= 0 && v >= 0 && u+v <= 1 && t >= 0 && t < limit {
			limit, normal, met = t, ab.Cross(ac).Mul(math.Copysign(1, determinant)), true
		}
	})
	if !met {
		return 0, normal, false
	}
	return limit, mover.NormalToWorld(normal), true
}
