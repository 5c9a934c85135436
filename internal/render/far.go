package render

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/hlod"
)

const (
	// A cell takes over from its proxy where a metre covers this many pixels: a 20 m tree is then 13 pixels tall.
	swapPixels = 1 / 1.5
	// The distances are given for the default cell and load radius, and scale with those.
	usualCell, usualRadius = 256, 768
)

// far is the Renderer as the tree of proxies sees it.
type far struct {
	*Renderer
	tree  hlod.Tree[square]
	frame *Frame
	last  int64     // the proxies' frame in which it last chose
	ideal []float32 // the tree's Splits, were memory no object and the load radius at least the usual
}

type node = hlod.Node[square]

// A square is what is known of a node's contents.
type square struct {
	block     assets.Block
	id        uint64 // of its proxy on the GPU; 0 for none
	slot      int32
	version   uint32 // of the player's changes
	known     bool   // its entry has come
	bare      bool   // the file has nothing there
	furnished bool   // its cell is on the GPU, and the meshes that it needs have come
}

func addressOf(n *node, table assets.Table) assets.Address {
	return assets.Address{Table: table, Level: int(n.Level), X: int(n.X), Z: int(n.Z)}
}

// swapDistance is the distance within which a cell is drawn, not its proxy.
func (f *Frame) swapDistance() float32 {
	if !f.Proxies {
		return f.reach()
	}
	return min(float32(f.View.Focal/swapPixels*max(f.Radius/usualRadius, 1)), f.reach())
}

// usualSwap stops growing with the picture where the usual radius does, or the number of proxies would grow with the
// number of pixels.
func (f *Frame) usualSwap() float64 { return min(f.View.Focal/swapPixels, usualRadius*reachShare) }

// Splits gives, for each level, the distance within which a node gives way when memory is no object.
func (f *Frame) Splits(dst []float32, cellSize float64) {
	dst[0] = f.swapDistance()
	for level := 1; level < len(dst); level++ {
		dst[level] = max(float32(f.usualSwap()*cellSize/usualCell)*float32(int(1)<<level), dst[0])
	}
}

func (t *far) open(r *Renderer) {
	w := r.o.World
	levels := w.Levels(assets.Proxies)
	t.Renderer, t.ideal = r, make([]float32, levels)
	t.tree = hlod.Tree[square]{
		Owner: t, CellSize: w.CellSize, Splits: make([]float32, levels),
		Root: node{Level: int32(levels - 1), Low: float32(w.Heights[0]), High: float32(w.Heights[1])},
	}
}

func (t *far) choose(f *Frame) {
	t.frame, t.tree.Hysteresis = f, f.Hysteresis
	// After a pause, or while the shelf shrinks, any node may have lost its proxy.
	t.tree.Sliced, t.last = f.Sliced && t.last+1 == t.proxies.frame && !t.proxies.beyond, t.proxies.frame
	f.Splits(t.ideal, t.o.World.CellSize)
	for level, metres := range t.ideal {
		t.tree.Splits[level] = max(metres/t.proxies.relaxed, t.ideal[0])
	}
	// A small radius brings proxies nearer, but does not make them sharp there.
	t.ideal[0] = max(t.ideal[0], float32(f.usualSwap()))
	v := f.Guess()
	t.tree.Update(&f.View, [3]float32{float32(v[0] * lookAhead), float32(v[1] * lookAhead), float32(v[2] * lookAhead)})
}

// Find implements hlod.Owner.
func (t *far) Find(n *node) bool {
	s, a := &n.Proxy, addressOf(n, assets.Proxies)
	if !s.known {
		if columns, rows := t.o.World.Grid(assets.Proxies, a.Level); a.X >= columns || a.Z >= rows {
			s.known, s.bare = true, true
			return false
		}
		var priority float32
		if !t.frame.Frozen {
			priority = 1
		}
		if entry, ok := t.o.Index.Locate(a, priority); ok {
			if s.known, s.block, s.bare = true, entry.Block, entry == (assets.Entry{}); !s.bare {
				n.Low, n.High = entry.Low, entry.High
			}
		}
	}
	if s.version = t.scene.FarVersion(a.Level, a.X, a.Z); s.bare && s.version != 0 {
		n.Low, n.High = float32(t.o.World.Heights[0]), float32(t.o.World.Heights[1])
	}
	return !s.bare || s.version != 0
}

// Keep implements hlod.Owner.
func (t *far) Keep(n *node) bool { return t.proxies.keep(addressOf(n, assets.Proxies), &n.Proxy) }

// Ask implements hlod.Owner.
func (t *far) Ask(n *node, priority float32) bool {
	if !n.Proxy.known || t.frame.Frozen {
		return n.Proxy.id != 0
	}
	return t.proxies.ask(addressOf(n, assets.Proxies), &n.Proxy, priority)
}

// Drop implements hlod.Owner.
func (t *far) Drop(n *node) { t.proxies.forget(addressOf(n, assets.Proxies), &n.Proxy) }

// CellReady implements hlod.Owner. Once a cell has taken over, a mesh that goes missing does not bring the proxy back.
func (t *far) CellReady(n *node) bool {
	cell := t.cells.at(int(n.X), int(n.Z))
	n.Proxy.furnished = cell != nil && (n.Proxy.furnished || t.models.ready(t.cells.used[cell.slot]))
	return n.Proxy.furnished || t.cells.vacant(int(n.X), int(n.Z))
}

// ShowProxy implements hlod.Owner.
func (t *far) ShowProxy(n *node, d hlod.Dither) {
	if list := t.zones.marks; list != nil && n.Proxy.version == 0 && list.Hides(addressOf(n, assets.Proxies)) {
		return
	}
	box := t.tree.Box(n)
	if s := &n.Proxy; t.proxies.has(s) && t.proxies.impostors.whole() {
		corner := [3]float32{box.Min[0], float32(-t.frame.View.Position[1]), box.Min[2]}
		t.proxies.show(s, n.Distance, proxyConstants{corner: corner, level: float32(n.Level), dither: d, sharpFrom: t.ideal[n.Level] / 2}, &t.frame.View)
	} else if !s.known || s.block.Size > 0 {
		t.miss(&t.frame.View, addressOf(n, assets.Proxies), box)
	}
}

// ShowCell implements hlod.Owner.
func (t *far) ShowCell(n *node, d hlod.Dither) {
	// A proxy is within one level of its cell down to half the distance. Nearer than that, the cell is missed.
	if d.Empty() && n.Distance >= t.ideal[0]/2 {
		return
	}
	if cell := t.cells.at(int(n.X), int(n.Z)); cell != nil && !d.Empty() {
		cell.dither = d
	} else if !t.cells.vacant(int(n.X), int(n.Z)) {
		t.miss(&t.frame.View, addressOf(n, assets.Cells), t.tree.Box(n))
	}
}
