package far

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/proxy"
)

const bins = assets.ProxyBins

// A Tree makes the proxies of a world from its cells. The last of four siblings to arrive makes their parent, so if the
// cells come along a Morton curve, little more than one path through the tree is ever in memory.
type Tree struct {
	Info *assets.Info
	Put  func(level, x, z int, standIns []assets.StandIn, low, high float32) error
	// Masses returns those of a model that is assets.FarMerged.
	Masses func(model uint32) ([]source.Mass, error)
	// Top, if it is above 0, is the last level to make. The block that was last made there is left in Branch, for a Tree that goes on from it.
	Top    int
	Branch Branch

	mu      sync.Mutex
	waiting map[assets.Address]*siblings
}

type siblings struct {
	children [4]*node
	arrived  int
}

// A node is what a block passes to its parent. It is nil if there are no objects beneath.
type node struct {
	low, high float32
	unmerged  []placed // shown one by one
	masses    []mass
	bins      [bins * bins]bin
}

// Add takes the objects of a cell, which must be valid. Every cell is added once, from any goroutine.
func (t *Tree) Add(x, z int, objects []assets.Object) error {
	n := t.leaf(x, z, objects)
	if err := t.loadMasses(n, x, z, objects); err != nil {
		return err
	}
	return t.rise(assets.Address{Table: assets.Proxies, X: x, Z: z}, n)
}

// A Branch is all that the levels above a block need of it. The zero Branch has no objects.
type Branch struct{ node *node }

// AddBranch takes the place of Add for all the cells of a block that another Tree has made.
func (t *Tree) AddBranch(level, x, z int, b Branch) error {
	parent, f := t.addToParent(assets.Address{Table: assets.Proxies, Level: level, X: x, Z: z}, b.node)
	if f == nil {
		return nil
	}
	return t.rise(parent, t.join(parent.Level, f))
}

// rise makes a block, and then each one above it that has all its children.
func (t *Tree) rise(a assets.Address, n *node) error {
	for {
		if n != nil {
			if err := t.Put(a.Level, a.X, a.Z, t.standIns(a, n), n.low, n.high); err != nil {
				return err
			}
		}
		if a.Level == t.Info.Levels(assets.Proxies)-1 || t.Top > 0 && a.Level == t.Top {
			t.Branch = Branch{n}
			return nil
		}
		var f *siblings
		if a, f = t.addToParent(a, n); f == nil {
			return nil
		}
		n = t.join(a.Level, f)
	}
}

func (t *Tree) leaf(x, z int, objects []assets.Object) *node {
	if len(objects) == 0 {
		return nil
	}
	n, size := &node{low: math.MaxFloat32, high: -math.MaxFloat32}, t.Info.CellSize
	for _, o := range objects {
		m, p := &t.Info.Models[o.Model], o.Position
		bottom, top := o.Heights(m)
		n.low, n.high = min(n.low, bottom), max(n.high, top)
		one := placed{o, [3]float64{float64(x)*size + float64(p[0]), float64(p[1]), float64(z)*size + float64(p[2])}}
		if proxy.Shown(m, &o, 0) {
			n.unmerged = append(n.unmerged, one)
		}
		if proxy.Merged(m, 1) {
			plant := newBin(one, m.Card)
			n.bins[proxy.Bin(size, 0, z, p[2])*bins+proxy.Bin(size, 0, x, p[0])].add(&plant)
		}
	}
	if n.low == 0 && n.high == 0 { // which the index would take for no objects
		n.high = 1e-3
	}
	return n
}

// addToParent hands a node to its parent, and returns the siblings if it was the last of them.
func (t *Tree) addToParent(a assets.Address, n *node) (assets.Address, *siblings) {
	parent := assets.Address{Table: a.Table, Level: a.Level + 1, X: a.X / 2, Z: a.Z / 2}
	nx, nz := t.Info.Grid(a.Table, a.Level)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.waiting == nil {
		t.waiting = map[assets.Address]*siblings{}
	}
	f := t.waiting[parent]
	if f == nil {
		f = new(siblings)
		t.waiting[parent] = f
	}
	f.children[a.Z%2*2+a.X%2] = n
	f.arrived++
	if f.arrived < min(nx-2*parent.X, 2)*min(nz-2*parent.Z, 2) {
		return parent, nil
	}
	delete(t.waiting, parent)
	return parent, f
}

func (t *Tree) join(level int, f *siblings) (n *node) {
	for k, child := range f.children {
		if child == nil {
			continue
		}
		if n == nil {
			n = &node{low: child.low, high: child.high}
		}
		n.low, n.high = min(n.low, child.low), max(n.high, child.high)
		n.masses = append(n.masses, child.masses...)
		for _, o := range child.unmerged {
			if m := &t.Info.Models[o.Model]; proxy.Shown(m, &o.Object, level) && !proxy.Merged(m, level) {
				n.unmerged = append(n.unmerged, o)
			}
		}
		for i := range child.bins {
			n.bins[(k/2*bins+i/bins)/2*bins+(k%2*bins+i%bins)/2].addChild(&child.bins[i], level)
		}
	}
	return n
}

// standIns lists what a block shows, and drops from the node the unmerged objects for which there is no room.
func (t *Tree) standIns(a assets.Address, n *node) (list []assets.StandIn) {
	side := t.Info.CellSize * float64(int(1)<<a.Level)
	list, vertices := t.massStandIns(a, n)
	add := func(o placed, s assets.StandIn) bool {
		v, _ := t.Info.StandInSize(o.Model, &t.Info.Models[o.Model])
		vertices += v
		if vertices > assets.MaxProxyVertices {
			return false
		}
		s.Object = o.Object
		for axis, corner := range [3]float64{float64(a.X) * side, 0, float64(a.Z) * side} {
			s.Position[axis] = roundTo(o.at[axis]-corner, math.Ldexp(1, a.Level-5))
		}
		roundTransform(&s.Object, &t.Info.Models[o.Model])
		list = append(list, s)
		return true
	}
	for i := range n.bins {
		if b := &n.bins[i]; a.Level > 0 && b.count > 0 {
			o, s := b.representative(t.Info.Models[b.chosen.Model].Card, a.Level)
			s.Bin = uint16(1 + i)
			add(o, s)
		}
	}
	size := func(o placed) float32 { return proxy.Size(&t.Info.Models[o.Model], &o.Object) }
	slices.SortFunc(n.unmerged, func(p, q placed) int { return cmp.Or(cmp.Compare(size(q), size(p)), cmp.Compare(p.ID, q.ID)) })
	for i, o := range n.unmerged {
		if !add(o, assets.StandIn{Count: 1, Widen: 1}) {
			n.unmerged = n.unmerged[:i]
			break
		}
	}
	return list
}

// roundTransform rounds a stand-in's rotation and scale. Zeros in the low bits are what makes a block small on disk.
func roundTransform(o *assets.Object, m *assets.Model) {
	if o.Tilted() {
		o.SetRotation(o.Rotation())
	}
	o.Align, o.Lift = 0, 0
	// A large object keeps more bits, since the same error would move its ends by metres.
	finer := min(bits.Len(uint(o.Footprint(m)/32)), 15)
	step, low := math.Ldexp(1.0/64, -finer), uint32(1)<<(16-finer)
	o.Yaw, o.Pitch, o.Roll = roundTo(float64(o.Yaw), step), roundTo(float64(o.Pitch), step), roundTo(float64(o.Roll), step)
	var scales [3]float32
	for axis, scale := range o.AxisScales() {
		scales[axis] = max(math.Float32frombits((math.Float32bits(float32(scale))+low/2)&^(low-1)), 1e-30)
	}
	o.SetScales(scales)
	if m.Far == assets.FarImpostor && m.Whole == nil && !o.Tilted() {
		o.Yaw = 0
	}
}

func roundTo(v, step float64) float32 { return float32(math.Round(v/step) * step) }
