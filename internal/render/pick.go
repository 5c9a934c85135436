package render

import (
	"math"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/scene"
)

const (
	// smallestRadius is the size in pixels below which an object is not drawn.
	smallestRadius = 1.25

	// Objects are drawn to this share of the load radius, which gives a new cell time to arrive unseen. Over the last
	// tenth of that they shrink away, so that none pops.
	reachShare, shrinkShare = 0.95, 0.1

	// levelSlack is how much further away than need be an object goes before it takes a coarser level.
	levelSlack = 0.15

	// closest bounds an object's magnification when the camera is inside its sphere, in metres.
	closest = 1
)

// objects selects the objects in view, and asks for the meshes and textures of those in view or near.
type objects struct {
	models   []model
	meshes   meshes
	textures textures
	levels   int // the most that any model has

	picks     []pick
	counts    []int32 // by bucket
	ends      []int32 // of each bucket among the instances
	seen      []int32 // models in this frame's picture
	active    []int32 // models in the picture or near
	surveyed  int     // live cells, in the survey under way
	instances stream[instance]
	absent    []absentCell
}

// An instance is the inputs of instance.glsl.
type instance struct {
	position             [3]float32 // from the camera
	scale                float32
	sin, cos, tint, cell float32
}

type pick struct {
	instance
	bucket int32
}

// cellFrame returns a cell's corner and bounds, from the camera.
func cellFrame(v *lod.View, cell *scene.Cell, size float64) (corner [3]float32, box lod.Box) {
	corner = [3]float32{
		float32(float64(cell.X)*size - v.Position[0]), float32(-v.Position[1]), float32(float64(cell.Z)*size - v.Position[2]),
	}
	for c := range corner {
		box.Min[c], box.Max[c] = corner[c]+cell.Min[c], corner[c]+cell.Max[c]
	}
	return corner, box
}

func (o *objects) reset() {
	for _, i := range o.seen {
		m := &o.models[i]
		clear(o.counts[m.bucket : m.missingBucket()+1])
		m.seen, m.pixels = 0, 0
	}
	o.picks, o.seen, o.absent = o.picks[:0], o.seen[:0], o.absent[:0]
}

// pickFrom chooses a cell's objects that are in view and large enough to matter, and a level for each.
func (o *objects) pickFrom(cell *scene.Cell, cellSize float64, f *Frame) (examined int) {
	v, reach, focal := &f.View, f.reach(), float32(f.View.Focal)
	corner, box := cellFrame(v, cell, cellSize)
	if box.Distance() > reach || !v.SeesBox(&box) {
		return 0
	}
	var slack float32
	if f.Hysteresis {
		slack = levelSlack
	}
	radiusPerMetre, colour := smallestRadius/focal, float32((cell.X+2*cell.Z)&7)
	smallest := box.Distance() * radiusPerMetre
	for run := range cell.Objects() {
		for i := range run {
			it := &run[i]
			if it.Radius < smallest {
				return examined + i // and so are all after it
			}
			x, y, z := corner[0]+it.X, corner[1]+it.Middle, corner[2]+it.Z
			if !v.SeesSphere(x, y, z, it.Radius) {
				continue
			}
			distance := float32(math.Sqrt(float64(x*x + y*y + z*z)))
			if distance >= reach || it.Radius < distance*radiusPerMetre {
				continue
			}
			m := &o.models[it.Model]
			if m.seenIn != o.meshes.frame {
				o.meet(int32(it.Model))
			}
			perMetre := focal / atLeast(distance-it.Radius, closest)
			m.seen = atLeast(m.seen, perMetre*it.Scale)
			m.pixels += it.Radius * it.Radius * perMetre * perMetre
			it.Level = lod.MeshLevel(m.errors, perMetre*it.Scale, it.Level, slack)
			bucket := m.bucket + int32(it.Level)
			if m.mesh.Size == 0 {
				bucket = m.missingBucket()
			}
			o.counts[bucket]++
			scale := it.Scale
			if left := (reach - distance) / (reach * shrinkShare); left < 1 {
				scale *= left
			}
			o.picks = append(o.picks, pick{instance{[3]float32{x, corner[1] + it.Y, z}, scale, it.Sin, it.Cos, tint(it.ID), colour}, bucket})
		}
		examined += len(run)
	}
	return examined
}

// atLeast is max without the care for NaN and -0 that makes that several times slower.
func atLeast(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

// tint varies the brightness of instances a little, so that a wood does not look stamped.
func tint(id uint64) float32 { return 0.88 + 0.24/256*float32(uint8(id*0x9e3779b97f4a7c15>>56)) }

// meet notes the first instance of a model in this frame's picture.
func (o *objects) meet(i int32) {
	m := &o.models[i]
	m.seenIn, m.mesh = o.meshes.frame, gpu.Range{}
	if slot, ok := o.meshes.byID[uint64(i)]; ok && o.meshes.slots[slot].live {
		m.mesh = o.meshes.slots[slot].bytes
	}
	o.seen = append(o.seen, i)
	o.list(i)
}

func (o *objects) list(i int32) {
	if m := &o.models[i]; !m.listed {
		m.listed, o.active = true, append(o.active, i)
	}
}
