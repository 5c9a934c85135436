package models

import "github.com/go-gl/mathgl/mgl64"

// A Motion says how an object has moved since the last frame. Each matrix is three rows, and takes the object's bounding box, from
// -1 to 1, to metres from this frame's camera.
type Motion struct{ Now, Then [3][4]float32 }

// A MotionTracker remembers the movers of the last frame. Its zero value is ready.
type MotionTracker struct {
	before  [][]Mover
	motions []Motion
}

// Update returns the motions since the last call, which last until the next. An object that is new to its place in a list has none.
func (t *MotionTracker) Update(d *Drawer, lists [][]Mover, camera mgl64.Vec3) []Motion {
	t.motions = t.motions[:0]
	for len(t.before) < len(lists) {
		t.before = append(t.before, nil)
	}
	for l, movers := range lists {
		for i := range min(len(movers), len(t.before[l])) {
			now, then := &movers[i], &t.before[l][i]
			if m := d.cache.models[now.Model()].Model; m != nil && now.Key == then.Key && *now != *then {
				t.motions = append(t.motions, Motion{now.box(m.Min, m.Max, &camera), then.box(m.Min, m.Max, &camera)})
			}
		}
		t.before[l] = append(t.before[l][:0], movers...)
	}
	return t.motions
}

// box returns a Motion's matrix for a model's bounds. It adds a margin, so that a surface on the bounds is inside them.
func (m *Mover) box(low, high [3]float32, camera *mgl64.Vec3) (rows [3][4]float32) {
	x, y, z, w := m.rotation[0], m.rotation[1], m.rotation[2], m.rotation[3]
	s := 2 / (x*x + y*y + z*z + w*w)
	turn := [3][3]float32{
		{1 - s*(y*y+z*z), s * (x*y - z*w), s * (x*z + y*w)},
		{s * (x*y + z*w), 1 - s*(x*x+z*z), s * (y*z - x*w)},
		{s * (x*z - y*w), s * (y*z + x*w), 1 - s*(x*x+y*y)},
	}
	margin := 0.01 * max(high[0]-low[0], high[1]-low[1], high[2]-low[2])
	for r := range rows {
		rows[r][3] = float32(m.Position[r] - camera[r])
		for c := range 3 {
			scaled := turn[r][c] * m.scale[c]
			rows[r][c] = scaled * ((high[c]-low[c])/2 + margin)
			rows[r][3] += scaled * (high[c] + low[c]) / 2
		}
	}
	return rows
}
