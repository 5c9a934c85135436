package models

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// A Mover is an object that may move in every frame, and so belongs to no cell.
type Mover struct {
	Position mgl64.Vec3
	rotation [4]float32 // a quaternion of about unit length: x, y, z and w
	scale    [3]float32
	model    uint32 // its slot, and its tint in the top byte
	// Key tells the object from others that have had its place in a list.
	Key uint32
}

// neutralTint leaves a model's colours as they are.
const neutralTint = 128

// NewMover returns an object of the model in a slot, which has the model's own colours.
func NewMover(model int) Mover { return NewTintedMover(model, neutralTint) }

// NewTintedMover returns an object of the model in a slot, with the tint that proxy.Tint gives to an object of the world.
func NewTintedMover(model int, tint uint8) Mover {
	return Mover{model: uint32(model) | uint32(tint)<<24}
}

// Set scales the object, then rotates it, then moves it. The rotation's length must be about 1, and the scales above zero.
//
// It only stores them. The square root and divisions of the GPU's form are left to writeMovers, in whose loop they overlap.
func (m *Mover) Set(position *mgl64.Vec3, q *mgl64.Quat, scale *mgl64.Vec3) {
	m.Position[0], m.Position[1], m.Position[2] = position[0], position[1], position[2]
	m.rotation[0], m.rotation[1], m.rotation[2], m.rotation[3] = float32(q.V[0]), float32(q.V[1]), float32(q.V[2]), float32(q.W)
	m.scale[0], m.scale[1], m.scale[2] = float32(scale[0]), float32(scale[1]), float32(scale[2])
}

// Model returns the slot of the object's model.
func (m *Mover) Model() int { return int(m.model & 0xffffff) }

// SetModel changes that slot.
func (m *Mover) SetModel(slot int) { m.model = m.model&^0xffffff | uint32(slot) }

func (m *Mover) quaternion() mgl64.Quat {
	q := &m.rotation
	return mgl64.Quat{W: float64(q[3]), V: mgl64.Vec3{float64(q[0]), float64(q[1]), float64(q[2])}}.Normalize()
}

func (m *Mover) unscale(v mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{v[0] / float64(m.scale[0]), v[1] / float64(m.scale[1]), v[2] / float64(m.scale[2])}
}

// ToModel takes a ray into the model's own frame. Distances along it stay the same, so direction does not stay a unit vector.
func (m *Mover) ToModel(origin, direction mgl64.Vec3) (mgl64.Vec3, mgl64.Vec3) {
	inverse := m.quaternion().Conjugate()
	return m.unscale(inverse.Rotate(origin.Sub(m.Position))), m.unscale(inverse.Rotate(direction))
}

// NormalToWorld takes a normal of the model, of any length, to a unit vector in the world.
func (m *Mover) NormalToWorld(normal mgl64.Vec3) mgl64.Vec3 {
	return m.quaternion().Rotate(m.unscale(normal)).Normalize()
}

// fullRecord is the Full of shaders/models/cull.glsl.
type fullRecord struct {
	position [3]float32 // from its cell's corner, or for a Mover from the camera
	scale    float32    // along x
	rotation [3]float32 // modified Rodrigues parameters: the axis, times the tangent of a quarter of the angle
	model    uint32
	stretch  [2]float32 // the scales along y and z, over that along x
	state    uint32
	number   uint32 // of its object in its cell
}

// unmarked is set in the number of an object to which a zone's marks do not apply.
const unmarked = 1 << 31

// writeMovers writes field by field, in order, because the records may be in write-combined memory.
func writeMovers(records []fullRecord, movers []Mover, camera *mgl64.Vec3) {
	records = records[:len(movers)]
	for i := range movers {
		m, r := &movers[i], &records[i]
		r.position[0], r.position[1], r.position[2] = float32(m.Position[0]-camera[0]), float32(m.Position[1]-camera[1]), float32(m.Position[2]-camera[2])
		m.writeShape(r)
		r.state, r.number = 0, 0
	}
}

// writeShape writes a record's scales, rotation and model.
func (m *Mover) writeShape(r *fullRecord) {
	x, y, z, w := m.rotation[0], m.rotation[1], m.rotation[2], m.rotation[3]
	length := float32(math.Sqrt(float64(x*x + y*y + z*z + w*w)))
	if w < 0 { // of the two quaternions for a rotation, the one with w >= 0 gives the shorter vector
		length = -length
	}
	perLength, perScale := 1/(w+length), 1/m.scale[0]
	r.scale, r.rotation[0], r.rotation[1], r.rotation[2] = m.scale[0], x*perLength, y*perLength, z*perLength
	r.model, r.stretch[0], r.stretch[1] = m.model, m.scale[1]*perScale, m.scale[2]*perScale
}
