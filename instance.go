package farfield

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/proxy"
	"github.com/farfield/farfield/scene"
)

// A Transform places a model in the world: it is scaled, then rotated, then moved. A zero Rotation or Scale means none.
type Transform struct {
	Position mgl64.Vec3
	Rotation mgl64.Quat // need not be normalized
	Scale    mgl64.Vec3 // along the model's own axes, each above zero
}

// An Instance is a model in the world. It may move in every frame, casts shadows, and is culled on the GPU like the world's own
// objects.
//
// Misuse of an instance, such as a transform that is not a number, changes nothing, and is returned as an error by the next frame.
type Instance struct {
	owner *instances
	model *Model // nil once it has been removed
	slot  int32  // in owner.lists[own]
}

// instances holds all that moves, packed for the GPU.
type instances struct {
	lists  [2][]models.Mover
	owners []*Instance // by slot in lists[own]
	inUse  []*Model    // those that have instances
	moving []int32     // their slots, and those of the actors' models
	added  uint32      // how many instances there have ever been
	err    error       // the first since the last frame
}

// The lists of movers: the program's instances, and the scene's actors.
const own, actors = 0, 1

// Add puts an instance of a model into the world. It shows once the model's mesh has streamed to the GPU, which takes some frames
// if no other instance of it is near.
func (e *Engine) Add(model *Model, t Transform) *Instance {
	all := &e.orZero().instances
	in := &Instance{owner: all}
	switch {
	case model == nil || model.engine == nil || model.engine != e:
		all.fail(errors.New("an instance needs a model from LoadModel or NewModel of the same engine"))
	case len(all.owners) >= models.MaxMovers:
		all.fail(fmt.Errorf("there cannot be more than %d instances", models.MaxMovers))
	case !t.normalize():
		all.fail(t.invalid())
	default:
		all.add(in, model)
		in.Set(t)
	}
	return in
}

func (all *instances) add(in *Instance, model *Model) {
	in.model, in.slot = model, int32(len(all.owners))
	all.added++
	mover := models.NewMover(model.slot)
	mover.Key = all.added
	all.lists[own], all.owners = append(all.lists[own], mover), append(all.owners, in)
	model.instances++
	if model.instances == 1 {
		all.inUse = append(all.inUse, model)
	}
}

// Set moves the instance.
func (in *Instance) Set(t Transform) {
	if in == nil {
		return
	}
	if in.model == nil {
		in.owner.fail(errors.New("an instance was moved after it was removed, or could not be added"))
		return
	}
	if !t.normalize() {
		in.owner.fail(t.invalid())
		return
	}
	in.owner.lists[own][in.slot].Set(&t.Position, &t.Rotation, &t.Scale)
}

// Remove takes the instance out of the world. A second call does nothing.
func (in *Instance) Remove() {
	if in == nil || in.model == nil {
		return
	}
	all := in.owner
	all.free(in.slot)
	in.model.instances--
	if in.model.instances == 0 {
		all.inUse = slices.DeleteFunc(all.inUse, func(m *Model) bool { return m == in.model })
	}
	in.model = nil
}

// free fills a slot with the last one.
func (all *instances) free(slot int32) {
	last := int32(len(all.owners) - 1)
	if moved := all.owners[last]; slot != last {
		all.lists[own][slot], all.owners[slot] = all.lists[own][last], moved
		moved.slot = slot
	}
	all.owners[last] = nil
	all.lists[own], all.owners = all.lists[own][:last], all.owners[:last]
}

// The limits of a scale. Their ratio must fit a float32.
const minScale, maxScale = 1e-9, 1e9

// normalize fills in a zero rotation or scale, gives the rotation a length of about 1, and reports whether the transform is valid.
// Every comparison in it is false for NaN.
func (t *Transform) normalize() bool {
	p, q, s := &t.Position, &t.Rotation, &t.Scale
	if s[0] == 0 && s[1] == 0 && s[2] == 0 {
		s[0], s[1], s[2] = 1, 1, 1
	}
	if squared := q.W*q.W + q.V[0]*q.V[0] + q.V[1]*q.V[1] + q.V[2]*q.V[2]; !(squared > 0.25 && squared < 4) {
		switch {
		case *q == mgl64.Quat{}:
			q.W = 1
		case squared > 1e-200 && squared < 1e200:
			*q = q.Scale(1 / math.Sqrt(squared))
		default:
			return false
		}
	}
	return p[0]*p[0]+p[1]*p[1]+p[2]*p[2] <= 3*maxCoordinate*maxCoordinate &&
		s[0] >= minScale && s[1] >= minScale && s[2] >= minScale && s[0]+s[1]+s[2] <= maxScale
}

func (t Transform) invalid() error {
	if s := t.Scale; s[0] <= 0 || s[1] <= 0 || s[2] <= 0 {
		return fmt.Errorf("an instance cannot be mirrored or flattened by the scale %v; give three scales above zero, and mirror the mesh itself", s)
	}
	return fmt.Errorf("an instance cannot have the transform %+v; give numbers within ±%g, and scales from %g", t, maxCoordinate, minScale)
}

func (all *instances) fail(err error) {
	if all != nil && all.err == nil {
		all.err = err
	}
}

func (all *instances) takeError() (err error) {
	err, all.err = all.err, nil
	return err
}

// update lists the scene's actors, and the models that move, which are none unless objects are shown.
func (all *instances) update(s *scene.Scene, cache *models.Cache, shown bool) {
	all.moving, all.lists[actors] = all.moving[:0], all.lists[actors][:0]
	if !shown {
		return
	}
	for _, m := range all.inUse {
		all.moving = append(all.moving, int32(m.slot))
	}
	for _, a := range s.Actors() {
		slot, fits := cache.Keep(a.Model)
		if !fits {
			continue
		}
		sin, cos := math.Sincos(float64(a.Yaw) / 2) // a yaw is clockwise from above
		mover, scale := models.NewTintedMover(slot, proxy.Tint(a.ID)), float64(a.Scale)
		mover.Key = uint32(a.ID)
		mover.Set(&a.Position, &mgl64.Quat{W: cos, V: mgl64.Vec3{0, -sin, 0}}, &mgl64.Vec3{scale, scale, scale})
		all.lists[actors] = append(all.lists[actors], mover)
		if !slices.Contains(all.moving, int32(slot)) {
			all.moving = append(all.moving, int32(slot))
		}
	}
}
