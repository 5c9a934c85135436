package lod

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// A View is a camera and the picture that it makes. Positions are metres: x east, y up, z south.
type View struct {
	Position           mgl64.Vec3
	Right, Up, Forward mgl64.Vec3 // unit axes
	TanX, TanY         float64    // tangents of half the field of view
	Focal              float64    // pixels that one metre covers at one metre's distance
	// Curvature is 1 / the radius of the sphere on which the world is drawn, or 0 for none. All positions stay those of the flat map.
	Curvature float64
	// Underground says that the camera is below the terrain, which is then pressed down below it.
	Underground bool

	sides [4][3]float32 // inward unit normals of the frustum's sides, which all pass through Position
	reach [4][3]float32 // their absolute values, and a little more against rounding

	margin  float32 // metres by which the camera may be off Position
	upright upright
}

// upright is the smallest frustum without roll that holds the view's.
type upright struct {
	right                                  mgl64.Vec3
	cosPitch, sinRoll, cosRoll, tanX, tanY float64
}

// NewView makes a view from angles in degrees. Yaw 0 looks north and 90 east, pitch is positive upwards, and fov is
// the vertical field of view.
func NewView(position mgl64.Vec3, yaw, pitch, fov float64, width, height int) View {
	return NewRolledView(position, yaw, pitch, 0, fov, width, height)
}

// NewRolledView is NewView for a camera that is also turned about its line of sight. A positive roll lowers its right side.
func NewRolledView(position mgl64.Vec3, yaw, pitch, roll, fov float64, width, height int) View {
	const radians = math.Pi / 180
	sy, cy := math.Sincos(yaw * radians)
	sp, cp := math.Sincos(pitch * radians)
	v := View{
		Position: position,
		Right:    mgl64.Vec3{cy, 0, sy},
		Up:       mgl64.Vec3{-sp * sy, cp, sp * cy},
		Forward:  mgl64.Vec3{cp * sy, sp, -cp * cy},
		TanY:     math.Tan(fov / 2 * radians),
	}
	v.TanX = v.TanY * float64(width) / float64(height)
	v.Focal = float64(height) / 2 / v.TanY
	sr, cr := math.Sincos(roll * radians)
	v.upright = upright{right: v.Right, cosPitch: cp, sinRoll: math.Abs(sr), cosRoll: math.Abs(cr)}
	v.Right, v.Up = v.Right.Mul(cr).Sub(v.Up.Mul(sr)), v.Up.Mul(cr).Add(v.Right.Mul(sr))
	v.setFrustum(v.TanX, v.TanY)
	return v
}

func (v *View) setFrustum(tanX, tanY float64) {
	u := &v.upright
	u.tanX, u.tanY = tanX*u.cosRoll+tanY*u.sinRoll, tanY*u.cosRoll+tanX*u.sinRoll
	for i := range v.sides {
		axis, tan, sign := v.Right, tanX, float64(1-2*(i&1))
		if i >= 2 {
			axis, tan = v.Up, tanY
		}
		for c := range 3 {
			v.sides[i][c] = float32((v.Forward[c]*tan + axis[c]*sign) / math.Hypot(1, tan))
			v.reach[i][c] = max(v.sides[i][c], -v.sides[i][c]) + 1e-6
		}
	}
}

// Widen returns a view of the same picture that also sees all that the camera would if it moved by some metres and turned by
// about some degrees. What is selected for it can be drawn from any view that it Contains.
func (v *View) Widen(metres, degrees float64) View {
	const widest = 88 * math.Pi / 180
	wide := *v
	// A corner of the picture is further from the axis of a turn than the middle of an edge is.
	widen := func(tan, across float64) float64 {
		return max(math.Tan(min(math.Atan(tan)+degrees*math.Pi/180*math.Hypot(1, across), widest)), tan)
	}
	if degrees > 0 {
		wide.setFrustum(widen(v.TanX, v.TanY/math.Hypot(1, v.TanX)), widen(v.TanY, v.TanX/math.Hypot(1, v.TanY)))
	}
	wide.margin = float32(metres)
	return wide
}

// Margin returns the metres by which the camera may be off Position.
func (v *View) Margin() float64 { return float64(v.margin) }

// Contains reports whether v sees all that another view of the same picture does.
func (v *View) Contains(other *View) bool {
	if v.Curvature != other.Curvature || v.Underground != other.Underground {
		return false
	}
	if v.Focal != other.Focal || v.TanX != other.TanX || v.TanY != other.TanY || v.Position.Sub(other.Position).Len() > float64(v.margin) {
		return false
	}
	for corner := 0; corner < 4 && v.sides != other.sides; corner++ {
		ray := other.Forward.Add(other.Right.Mul(other.TanX * float64(corner&1*2-1))).Add(other.Up.Mul(other.TanY * float64(corner&2-1)))
		for _, n := range v.sides {
			if float64(n[0])*ray[0]+float64(n[1])*ray[1]+float64(n[2])*ray[2] < 0 {
				return false
			}
		}
	}
	return true
}

// A Box is axis-aligned, in metres from the camera.
type Box struct{ Min, Max [3]float32 }

// Box moves a box from world to camera-relative coordinates, which is what makes float32 enough.
func (v *View) Box(low, high mgl64.Vec3) Box {
	var b Box
	for c := range 3 {
		b.Min[c], b.Max[c] = float32(low[c]-v.Position[c]), float32(high[c]-v.Position[c])
	}
	return b
}

// gap is how far 0 lies outside the interval.
func gap(low, high float32) float32 {
	switch {
	case low > 0:
		return low
	case high < 0:
		return -high
	}
	return 0
}

// Distance is from the camera to the nearest point of the box; 0 inside it.
func (b *Box) Distance() float32 {
	x, y, z := gap(b.Min[0], b.Max[0]), gap(b.Min[1], b.Max[1]), gap(b.Min[2], b.Max[2])
	return float32(math.Sqrt(float64(x*x + y*y + z*z)))
}

// Enter returns how far along a ray it enters the box, in multiples of its direction, or 0 if it starts inside.
func (b *Box) Enter(origin, direction mgl64.Vec3) (at float64, hit bool) {
	leaves := math.Inf(1)
	for c, step := range direction {
		low, high := float64(b.Min[c])-origin[c], float64(b.Max[c])-origin[c]
		if step != 0 {
			at, leaves = max(at, min(low/step, high/step)), min(leaves, max(low/step, high/step))
		} else if low > 0 || high < 0 {
			return 0, false
		}
	}
	return at, at <= leaves
}

// GroundDistance is Distance seen from above.
func (b *Box) GroundDistance() float32 {
	x, z := gap(b.Min[0], b.Max[0]), gap(b.Min[2], b.Max[2])
	return float32(math.Sqrt(float64(x*x + z*z)))
}

// SeesBox reports whether part of the box may be in the picture.
func (v *View) SeesBox(b *Box) bool {
	part, _ := v.classify(b)
	return part
}

// classify reports whether part of a box may be in the picture, and whether all of it is.
func (v *View) classify(b *Box) (part, all bool) {
	low, high := b.Min[1], b.Max[1]
	if v.Curvature > 0 {
		low, high = v.bend(b)
	}
	x, y, z := b.Min[0]+b.Max[0], low+high, b.Min[2]+b.Max[2] // twice the centre
	dx, dy, dz := b.Max[0]-b.Min[0], high-low, b.Max[2]-b.Min[2]
	all = true
	for i := range v.sides {
		n, a := &v.sides[i], &v.reach[i]
		depth, reach := n[0]*x+n[1]*y+n[2]*z, a[0]*dx+a[1]*dy+a[2]*dz
		if depth < -reach-2*v.margin {
			return false, false
		}
		all = all && depth > reach
	}
	return true, all
}

// SeesSphere reports whether part of a sphere, with its centre in metres from the camera, may be in the picture.
func (v *View) SeesSphere(x, y, z, radius float32) bool {
	if k := float32(v.Curvature); k > 0 {
		away, reach := sqrt(x*x+z*z), radius+v.margin
		y, radius = y-k/2*away*away, radius+k*reach*(away+reach)
	}
	for i := range v.sides {
		if n := &v.sides[i]; n[0]*x+n[1]*y+n[2]*z < -radius-v.margin {
			return false
		}
	}
	return true
}

// Ray returns the direction through the middle of a pixel, one metre long along the view axis.
func (v *View) Ray(x, y int) (along mgl64.Vec3) {
	right, up := (float64(x)+0.5)/v.Focal-v.TanX, v.TanY-(float64(y)+0.5)/v.Focal
	for c := range along {
		along[c] = v.Forward[c] + right*v.Right[c] + up*v.Up[c]
	}
	return along
}
