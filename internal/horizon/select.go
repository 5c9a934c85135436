package horizon

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/lod"
)

// The backdrop is a quadtree of patches, which split by their distance alone and morph as in Strugar's CDLOD. Its grid has the
// world's edges on its lines, so the world is a hole of whole patches.

const (
	// A patch is at least so many of its widths away. With fewer than 3, neighbours could not finish their morphs in time to meet.
	leastWidths, mostWidths = 3, 12

	// A flat world goes on for so many times the camera's height, by which it is within half a degree of the horizon.
	flatReach, leastFlatReach = 128, 100e3
	// farthest is in finest quads, and keeps the grid's points within what a shader can count.
	farthest = 1 << 28
)

// A Patch is the inputs of shaders/horizon/backdrop.vert.
type Patch struct {
	Corner [2]int32 // in finest quads from the world's corner
	Level  int32
	// Side is 0, or for a wall that hangs from the edge of a patch and faces the world, 1 to 4: north, east, south or west of that.
	Side int32
}

// Draws are the backdrop of one frame.
type Draws struct {
	Patches, Walls []Patch // the nearest come first

	from   mgl64.Vec3 // the camera that they were chosen for
	above  float64    // its height over the highest ground
	widths float64
}

// An Occluder knows which boxes outside the world its terrain hides.
type Occluder interface{ Hides(b lod.Box) bool }

// A Selector chooses the patches of the backdrop.
type Selector struct {
	world  *assets.World
	quads  [2]int     // finest quads across the world; powers of two
	quad   [2]float64 // their size in metres
	pixels float64

	terrain Occluder
	view    *lod.View
	reach   float64
	out     *Draws
}

// Selector returns a selector for the map's world. It shares nothing with the map, and so may run on any goroutine.
func (m *Map) Selector() *Selector {
	s := &Selector{world: m.ctx.World, pixels: m.layout.quadPixels}
	s.quads, s.quad = gridOf(s.world, &m.layout)
	return s
}

// gridOf returns the number and the size of the finest quads, which are about those of the finest heights.
func gridOf(w *assets.World, l *layout) (quads [2]int, metres [2]float64) {
	sample := l.sample(0)
	for c, size := range w.Size() {
		quads[c] = glsl.BackdropQuads << max(int(math.Round(math.Log2(size/min(sample[0], sample[1])/glsl.BackdropQuads))), 0)
		metres[c] = size / float64(quads[c])
	}
	return quads, metres
}

// Select chooses the patches that a view sees, out to the horizon.
func (s *Selector) Select(v *lod.View, terrain Occluder, out *Draws) {
	w, height := s.world, max(v.Position[1]-s.world.Heights[0], 0)
	*out = Draws{
		Patches: out.Patches[:0], Walls: out.Walls[:0], from: v.Position, above: max(v.Position[1]-w.Heights[1], 0),
		widths: min(max(v.Focal/s.pixels/glsl.BackdropQuads, leastWidths), mostWidths),
	}
	s.view, s.terrain, s.out, s.reach = v, terrain, out, max(flatReach*height, leastFlatReach)
	if v.Curvature > 0 { // to the horizon, and on to the last summit that can stand above it
		s.reach = 1.05 * (math.Sqrt(2*height/v.Curvature) + math.Sqrt(2*(relief(w)+10)/v.Curvature))
	}
	finest := min(s.quad[0], s.quad[1])
	s.reach = min(s.reach, farthest/4*finest)
	if max(math.Abs(v.Position[0]), math.Abs(v.Position[2])) > farthest*finest {
		return
	}
	level := max(int(math.Ceil(math.Log2(2*s.reach/finest/glsl.BackdropQuads))), 0)
	side := float64(int(glsl.BackdropQuads) << level)
	s.visitFour(level, int(math.Round(v.Position[0]/s.quad[0]/side)*side), int(math.Round(v.Position[2]/s.quad[1]/side)*side))
}

// visitFour visits the patches that meet at a point of the grid, from front to back.
func (s *Selector) visitFour(level, x, z int) {
	side, first := glsl.BackdropQuads<<level, 0
	if s.view.Position[0] > float64(x)*s.quad[0] {
		first |= 1
	}
	if s.view.Position[2] > float64(z)*s.quad[1] {
		first |= 2
	}
	for q := range 4 {
		s.visit(level, x+((q^first)&1-1)*side, z+((q^first)>>1-1)*side)
	}
}

func (s *Selector) visit(level, x, z int) {
	side, heights := glsl.BackdropQuads<<level, s.world.Heights
	east, south := x+side, z+side
	if x >= 0 && z >= 0 && east <= s.quads[0] && south <= s.quads[1] {
		return
	}
	// A camera outside the world presses the backdrop below itself.
	box := s.view.Box(
		mgl64.Vec3{float64(x) * s.quad[0], min(heights[0], s.view.Position[1]-2*lod.ClearanceDepth), float64(z) * s.quad[1]},
		mgl64.Vec3{float64(east) * s.quad[0], heights[1], float64(south) * s.quad[1]})
	distance := float64(box.GroundDistance())
	alongX, alongZ := x < s.quads[0] && east > 0, z < s.quads[1] && south > 0
	straddles := alongX && alongZ
	if distance > s.reach || !s.view.SeesBox(&box) || !straddles && s.terrain.Hides(box) {
		return
	}
	near := s.out.widths * float64(side) * max(s.quad[0], s.quad[1])
	if level > 0 && (straddles || distance*distance+s.out.above*s.out.above < near*near) {
		s.visitFour(level-1, x+side/2, z+side/2)
		return
	}
	patch := func(x, z, side int) Patch { return Patch{[2]int32{int32(x), int32(z)}, int32(level), int32(side)} }
	s.out.Patches = append(s.out.Patches, patch(x, z, 0))
	// Walls run clockwise round the world. They close the gap where the world's own edge is drawn lower than the backdrop's.
	switch {
	case alongX && south == 0:
		s.out.Walls = append(s.out.Walls, patch(x, south, 1))
	case alongZ && x == s.quads[0]:
		s.out.Walls = append(s.out.Walls, patch(x, z, 2))
	case alongX && z == s.quads[1]:
		s.out.Walls = append(s.out.Walls, patch(east, z, 3))
	case alongZ && east == 0:
		s.out.Walls = append(s.out.Walls, patch(east, south, 4))
	}
}
