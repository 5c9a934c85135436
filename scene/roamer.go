package scene

import (
	"math"

	"github.com/farfield/farfield/scene/internal/nav"
	"github.com/farfield/farfield/scene/internal/save"
)

// Lengths are metres, and times seconds.
const (
	roamerSpeed = 5.5 // a little above a walk, and below a run
	earshot     = 400

	// A roamer plans again when its plan is stale, or when it has run out and the roamer has rested.
	staleAfter, rest = 2.0, 0.3

	// All roamers share one search, which looks at this many polygons in a frame. The longest wait is served first.
	planSteps = 400
	startCost = 16   // of those, for beginning a search
	planLimit = 2048 // polygons for one plan; it then leads part of the way
)

// A roamer belongs to the cell that it stands in, and to nothing else. It is in exactly one cell's list, steps only
// into live cells, and is saved and unloaded as part of whichever that is. So it cannot be doubled or lost.
type roamer struct {
	save.Roamer
	model uint32
	lost  bool // the world no longer has its model

	way        [8]nav.Point
	next, ends uint8   // in way
	planned    float64 // on the crowd's clock
	moved      float64
}

// A crowd is what the roamers share.
type crowd struct {
	clock   float64
	quarry  [3]float64
	active  []*roamer // valid until a cell next changes
	search  nav.Search
	planner uint64 // whose search is under way, or 0
	corners []nav.Point
	actors  []Actor
	swarmed bool // in this frame
}

func (r *roamer) hears(at [3]float64) bool {
	x, z := at[0]-r.Position[0], at[2]-r.Position[2]
	return !r.lost && x*x+z*z < earshot*earshot
}

// goal gives each roamer a place of its own round the quarry.
func (r *roamer) goal(quarry [3]float64) nav.Point {
	sin, cos := math.Sincos(2 * math.Pi * fraction(r.ID, 0))
	away := 2.5 + 3*fraction(r.ID, 1)
	return nav.Point{quarry[0] + away*sin, quarry[2] + away*cos}
}

// Simulate lets some seconds pass: spawners spawn and roamers chase, if the player is walking, and changes are saved
// now and then. It returns how many roamers took part.
func (c *Scene) Simulate(seconds float64) (roamers int) {
	k := &c.crowd
	c.keepTime(seconds)
	if !k.swarmed {
		k.quarry = c.player.Feet
	}
	running := c.player.Walking || k.swarmed
	if k.active, k.swarmed = k.active[:0], false; !running || !(seconds > 0) {
		return 0
	}
	seconds = min(seconds, 0.25)
	if k.clock += seconds; math.Floor(k.clock/spawnEvery) > math.Floor((k.clock-seconds)/spawnEvery) {
		c.spawn()
	}
	for _, cell := range c.live {
		for i := len(cell.roamers) - 1; i >= 0; i-- {
			c.chase(cell, i, seconds)
		}
	}
	for _, cell := range c.live {
		for i := range cell.roamers {
			if r := &cell.roamers[i]; cell.site.mesh != nil && r.hears(k.quarry) {
				k.active = append(k.active, r)
			}
		}
	}
	c.plan()
	return len(k.active)
}

// chase moves one of a cell's roamers along its way, and hands it over if that crosses a border.
func (c *Scene) chase(cell *Cell, i int, seconds float64) {
	r := &cell.roamers[i]
	if r.next == r.ends || r.moved == c.crowd.clock { // a later cell may have been handed it in this frame
		return
	}
	x, z := r.Position[0], r.Position[2]
	for left := roamerSpeed * seconds; left > 0 && r.next < r.ends; {
		dx, dz := r.way[r.next][0]-x, r.way[r.next][1]-z
		length := math.Sqrt(dx*dx + dz*dz)
		if length > 1e-3 {
			turn := math.Remainder(math.Atan2(dx, -dz)-float64(r.Yaw), 2*math.Pi)
			r.Yaw = float32(math.Remainder(float64(r.Yaw)+turn*min(12*seconds, 1), 2*math.Pi))
		}
		if length > left {
			x, z = x+dx*left/length, z+dz*left/length
			break
		}
		x, z, left = r.way[r.next][0], r.way[r.next][1], left-length
		r.next++
	}
	to := cell
	if key := c.keyAt(x, z); key != cell.key() {
		if to = c.liveCell(key.X, key.Z); to == nil {
			r.next = r.ends
			return
		}
	}
	r.Position, r.moved, cell.dirty = [3]float64{x, c.ground.height(x, z), z}, c.crowd.clock, true
	if to != cell {
		to.roamers, to.dirty = append(to.roamers, *r), true
		*r = cell.roamers[len(cell.roamers)-1]
		pop(&cell.roamers)
	}
}

func (c *Scene) plan() {
	k := &c.crowd
	if k.search.Grid == nil {
		k.search = nav.Search{Grid: &c.squares, Meshes: c.meshOf, Limit: planLimit}
	}
	for budget := planSteps; budget > 0; {
		r := k.nextPlanner()
		if r == nil {
			return
		}
		if r.ID != k.planner {
			k.search.Start(nav.Point{r.Position[0], r.Position[2]}, r.goal(k.quarry))
			k.planner, r.next, r.ends, budget = r.ID, 0, 0, budget-startCost
		}
		var done bool
		if budget, done = k.search.Step(budget); done {
			k.corners, _ = k.search.Route(k.corners[:0])
			k.planner, r.planned, r.ends = 0, k.clock, uint8(copy(r.way[:], k.corners))
		}
	}
}

// nextPlanner returns the roamer whose search is under way, or else the one that has needed one for longest.
func (k *crowd) nextPlanner() (oldest *roamer) {
	for _, r := range k.active {
		if r.ID == k.planner {
			return r
		}
		age := k.clock - r.planned
		if due := age > staleAfter || r.next == r.ends && age > rest; due && (oldest == nil || r.planned < oldest.planned) {
			oldest = r
		}
	}
	k.planner = 0
	return oldest
}

// rethink stops the roamers in and round a cell whose mesh has changed, since their ways may now be barred.
func (c *Scene) rethink(cell *Cell) {
	c.crowd.planner = 0
	for i := range 9 {
		if near := c.liveCell(cell.X+i%3-1, cell.Z+i/3-1); near != nil {
			for j := range near.roamers {
				near.roamers[j].next = near.roamers[j].ends
			}
		}
	}
}

// An Actor is an object that moves, and so is drawn apart from any cell.
type Actor struct {
	Position   [3]float64
	Yaw, Scale float32
	Model      uint32
	ID         uint64
}

// Actors returns the objects that move. The slice is valid until the scene next changes.
func (c *Scene) Actors() []Actor {
	k := &c.crowd
	k.actors = k.actors[:0]
	for _, cell := range c.live {
		for i := range cell.roamers {
			for r, piece := &cell.roamers[i], uint32(0); !r.lost && piece < c.models[r.model].pieces; piece++ {
				k.actors = append(k.actors, Actor{r.Position, r.Yaw, r.Scale, r.model + piece, r.ID + uint64(piece)})
			}
		}
	}
	return k.actors
}
