package render

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/lod"
)

// Proxies form a quadtree over the cells. A node gives way to its four children when the camera is near and they are
// all there; on level 0 it gives way to its cell. Each frame has two walks: plan, which asks for what is wanted and
// moves the fades on, and share, which hands out the dither's thresholds from the top down. Whatever the nodes are
// doing, every threshold over every cell goes to exactly one of them, so nothing is shown twice or not at all.

const (
	// A cell takes over from its proxy where a metre covers this many pixels: a 20 m tree is then 13 pixels tall.
	swapPixels = 1 / 1.5
	// The distances are given for the default cell and load radius, and scale with those.
	usualCell, usualRadius = 256, 768

	// A node takes back over at this multiple of the distance at which it gave way, and its children are asked for at
	// the next.
	mergeAt, preloadAt = 1.08, 1.2

	// A fade is a whole number of these steps. One that the camera has left far behind takes several a frame.
	fadeSteps, hurry = 16, 4
)

// A dither is a range of the thresholds of shaders/dither.glsl.
type dither [2]float32

var whole = dither{0, 1}

// A node is a square of 2^level cells.
type node struct {
	address  assets.Address
	children *[4]node
	fade     int // 0 shows its own proxy, and fadeSteps what is below it

	entry assets.Entry
	known bool // the entry has come
	empty bool // there is nothing in the square, or the square is outside the world
	fresh bool // it has not been planned before

	id        uint64 // of its proxy on the GPU; 0 for none
	slot      int
	covered   bool // it can be shown, by its proxy or by what is below it
	furnished bool // its cell is on the GPU, and the meshes that it needs have come
	box       lod.Box
	distance  float32
}

type far struct {
	root   node
	spare  []*[4]node
	fading bool
	nodes  int // planned in this frame

	frame *Frame
	ahead lod.View // where the camera is expected
}

// swapDistance is the distance within which a cell is drawn, not its proxy.
func (f *Frame) swapDistance() float32 {
	if !f.Proxies {
		return f.reach()
	}
	return min(float32(f.View.Focal/swapPixels*max(f.Radius/usualRadius, 1)), f.reach())
}

// splitDistance is the distance within which a level gives way, if memory allows. It stops growing with the picture
// where the usual radius does, since the number of proxies would grow with its square.
func (r *Renderer) splitDistance(level int) float32 {
	f := r.far.frame
	if level == 0 {
		return f.swapDistance()
	}
	return float32(min(f.View.Focal/swapPixels, usualRadius*reachShare) * r.o.World.CellSize / usualCell * float64(int(1)<<level))
}

func (r *Renderer) selectFar(f *Frame) {
	t := &r.far
	t.frame, t.ahead, t.fading, t.nodes = f, f.View, false, 0
	for c, speed := range f.Velocity {
		t.ahead.Position[c] += speed * lookAhead
	}
	if t.root.address.Table != assets.Proxies {
		t.root = r.newNode(r.o.World.Levels(assets.Proxies)-1, 0, 0)
	}
	var splits [32]float32
	for level := range t.root.address.Level + 1 {
		splits[level] = max(r.splitDistance(level)/r.proxies.relaxed, f.swapDistance())
	}
	r.plan(&t.root, nil, &splits)
	r.share(&t.root, whole)
}

func (r *Renderer) newNode(level, x, z int) node {
	n := node{address: assets.Address{Table: assets.Proxies, Level: level, X: x, Z: z}, fresh: true}
	if columns, rows := r.o.World.Grid(assets.Proxies, level); x >= columns || z >= rows {
		n.known = true
	}
	return n
}

// measure finds a node's entry, version and box. Until the entry has come, its parent's heights stand in.
func (r *Renderer) measure(n, parent *node) (version uint32, heights [2]float32) {
	t, w, a := &r.far, r.o.World, n.address
	if !n.known {
		priority := float32(1)
		if t.frame.Frozen {
			priority = 0
		}
		n.entry, n.known = r.o.Index.Locate(a, priority)
	}
	version, heights = r.scene.FarVersion(a.Level, a.X, a.Z), [2]float32{n.entry.Low, n.entry.High}
	bare := n.entry == assets.Entry{}
	if n.empty = n.known && bare && version == 0; bare {
		heights = [2]float32{float32(w.Heights[0]), float32(w.Heights[1])}
		if parent != nil && parent.entry != (assets.Entry{}) && version == 0 {
			heights = [2]float32{parent.entry.Low, parent.entry.High}
		}
	}
	n.box = squareBox(w, &t.frame.View, a, heights[0], heights[1])
	n.distance = n.box.Distance()
	return version, heights
}

func (r *Renderer) plan(n, parent *node, splits *[32]float32) {
	t, f, level := &r.far, r.far.frame, n.address.Level
	t.nodes++
	version, heights := r.measure(n, parent)
	if n.empty {
		r.prune(n)
		n.covered, n.fade = true, 0
		return
	}
	split, soon := splits[level], n.distance
	if f.Velocity != [3]float64{} && level > 0 {
		box := squareBox(r.o.World, &t.ahead, n.address, heights[0], heights[1])
		soon = min(soon, box.Distance())
	}
	near := n.distance < split || n.fade > 0 && f.Hysteresis && n.distance < split*mergeAt

	below := r.planBelow(n, near || n.fade > 0 || soon < split*preloadAt, splits)
	// Deep inside, a node that has given way will not be needed for a while.
	own := false
	if n.fade < fadeSteps || !below || n.distance > split/2 {
		own = r.proxies.want(n, version, r.proxyPriority(n, split), f.Frozen)
	} else {
		n.id = 0
	}
	n.covered = own || near && below

	target := 0
	if below && near || !own && (below || near) {
		target = fadeSteps
	}
	switch step := 1; {
	case n.fresh || !own || !below:
		n.fade = target // there is nothing to fade from
	case n.fade != target:
		if n.distance < split/4 || n.distance > 4*split {
			step = hurry
		}
		n.fade, t.fading = min(max(target, n.fade-step), n.fade+step), true
	}
	n.fresh = false
}

// planBelow plans a node's children, if they are of interest, and reports whether what is below it can be shown.
func (r *Renderer) planBelow(n *node, interesting bool, splits *[32]float32) (ready bool) {
	a := n.address
	if a.Level == 0 {
		cell := r.cells.at(a.X, a.Z)
		n.furnished = cell != nil && (n.furnished || interesting && r.models.ready(r.cells.used[cell.slot]))
		return n.furnished || r.cells.vacant(a.X, a.Z)
	}
	if !interesting {
		r.prune(n)
		return false
	}
	if t := &r.far; n.children == nil {
		if len(t.spare) == 0 {
			t.spare = append(t.spare, new([4]node))
		}
		n.children, t.spare = t.spare[len(t.spare)-1], t.spare[:len(t.spare)-1]
		for q := range n.children {
			n.children[q] = r.newNode(a.Level-1, 2*a.X+q&1, 2*a.Z+q>>1)
		}
	}
	ready = true
	for q := range n.children {
		r.plan(&n.children[q], n, splits)
		ready = ready && n.children[q].covered
	}
	return ready
}

func (r *Renderer) prune(n *node) {
	if n.children == nil {
		return
	}
	for q := range n.children {
		r.prune(&n.children[q])
		r.proxies.forget(&n.children[q])
	}
	r.far.spare, n.children = append(r.far.spare, n.children), nil
}

// proxyPriority is greatest for the proxies that hold up a much finer picture, and small for those out of view.
func (r *Renderer) proxyPriority(n *node, split float32) float32 {
	priority := 0.5 * atMost(2*split/(n.distance+1), 4)
	if n.distance > 2*split || !r.far.frame.View.SeesBox(&n.box) {
		priority /= 3
	}
	return priority
}

// share gives a node's thresholds to its proxy and to what is below it.
func (r *Renderer) share(n *node, d dither) {
	if n.empty {
		return
	}
	f, a := r.far.frame, n.address
	border := d[0] + (d[1]-d[0])*float32(n.fade)/fadeSteps
	if own := (dither{border, d[1]}); own[0] < own[1] && n.id != 0 {
		r.proxies.show(n, own, r.splitDistance(a.Level)/2, &f.View)
	} else if own[0] < own[1] && (!n.known || n.entry.Size > 0) {
		r.miss(&f.View, a, n.box)
	}
	switch below := (dither{d[0], border}); {
	case n.children != nil:
		for q := range n.children {
			r.share(&n.children[q], below)
		}
	case a.Level == 0:
		cell := r.cells.at(a.X, a.Z)
		if cell != nil {
			cell.dither = below
		}
		// A proxy is within one level of its cell down to half the distance. Nearer, or without one, the cell is missed.
		if reach := f.swapDistance(); (cell == nil || below[0] == below[1]) && !r.cells.vacant(a.X, a.Z) &&
			(n.distance < reach/2 || cell == nil && below[0] < below[1]) {
			r.miss(&f.View, assets.Address{Table: assets.Cells, X: a.X, Z: a.Z}, n.box)
		}
	}
}
