package proxies

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/proxy"
	"github.com/farfield/farfield/scene"
)

const (
	// splitPixels is the error on screen at which a proxy gives way. It is below glsl.SharpPixels, so that what replaces the
	// proxy has time to arrive.
	splitPixels = 1.5
	// unseenFocal is the greatest focal length by which the error of a node out of view is judged. A long lens would otherwise
	// have the world loaded all round.
	unseenFocal = 500
	// indexPriority is low, because these entries of the index only refine a choice that has been made.
	indexPriority = 0.1
)

// A measurement is what is known of how wrong a node's proxy is. It is kept when the proxy is dropped.
type measurement struct {
	proxy.Errors
	id       uint64 // of the proxy that was measured
	standIns int

	// excess is the least height of the highest object, if that has no stand-in. The index's heights are the only trace of such
	// an object. It is valid once hasExcess is set.
	excess    float32
	hasExcess bool
}

// omitted returns the error of leaving out the objects that a node's proxy does not show.
func (m *measurement) omitted(level int32) float32 {
	return max(m.Omitted, m.excess/proxy.OmittedDetail, proxy.LevelError(int(level)))
}

// measure sets the distance within which a node must give way because of its error, if the rule by distance alone is not enough.
func (s *Selector) measure(n *node) {
	q, focal := &n.Proxy, float32(s.view.Focal)
	m := &q.measured
	if id := idOf(addressOf(n, assets.Proxies), q.version); m.id != id && q.known {
		if entry := s.snapshot.proxies.Find(id); entry != nil {
			h, side := &entry.Value.Value, float32(s.side(n))
			*m = measurement{Errors: h.Errors, id: id, standIns: int(h.StandIns)}
			n.Reach = max(n.Reach, -h.Min[0], -h.Min[2], h.Max[0]-side, h.Max[2]-side)
		} else if q.block.Size == 0 && q.version == 0 {
			*m = measurement{Errors: proxy.Errors{Top: n.Low}, id: id}
		}
	}
	if m.id != 0 && !m.hasExcess && !q.empty && (n.High-m.Top)/proxy.OmittedDetail*focal/splitPixels > s.ideal[n.Level] {
		ground, groundKnown := s.highestGround(n)
		if alone, known := s.heightIfAlone(n); known && groundKnown {
			// A merged plant may be taller than the one that is shown for it.
			m.excess, m.hasExcess = max(n.High-max(m.Top, ground+2*m.Plant), alone), true
			n.Reach = max(n.Reach, m.excess)
		}
	}

	// An object that reaches far beyond its cell is as near as its nearest part.
	n.Split = 0
	if reach := s.overhang(n); reach > 0 {
		n.Reach, n.Split = max(n.Reach, reach), s.tree.Splits[n.Level]+reach
	}
	metres := max(m.Solid, m.Card, m.omitted(n.Level)) / splitPixels
	if metres*focal <= s.ideal[n.Level] {
		return
	}
	if box := s.tree.Bounds(n); !s.view.SeesBox(&box) {
		focal = min(focal, unseenFocal)
	}
	if metres*focal > s.ideal[n.Level] {
		n.Split = max(n.Split, metres*focal/s.snapshot.errorScale+n.Reach)
	}
}

// overhang returns how far a node's objects reach beyond their cells, or 0 if that is no more than usual.
func (s *Selector) overhang(n *node) float32 {
	return max(n.Proxy.reach, s.snapshot.versions.Reach(int(n.Level), int(n.X), int(n.Z)))
}

// highestGround returns an upper bound on the ground in a node's square, from the index of the few tiles that cover it.
func (s *Selector) highestGround(n *node) (height float32, known bool) {
	w, level := s.world, 0
	tileSide := func(axis int) float64 { return w.Spacing[axis] * float64(int(assets.TileQuads)<<level) }
	for level < w.Levels(assets.Tiles)-1 && 2*min(tileSide(0), tileSide(1)) < s.side(n) {
		level++
	}
	low, high := s.bounds(n)
	columns, rows := w.Grid(assets.Tiles, level)
	height, known = float32(w.Heights[0]), true
	for z := int(low[2] / tileSide(1)); z < rows && float64(z)*tileSide(1) < high[2]; z++ {
		for x := int(low[0] / tileSide(0)); x < columns && float64(x)*tileSide(0) < high[0]; x++ {
			entry, found := s.snapshot.index.Locate(s.requests, assets.Address{Table: assets.Tiles, Level: level, X: x, Z: z}, indexPriority)
			height, known = max(height, entry.High), known && found
		}
	}
	return height, known
}

// heightIfAlone follows the index down to the cell of a node's highest object. If the object is alone there and has no stand-in,
// the cell's heights are its own, and it returns how tall it is. Otherwise it returns 0.
func (s *Selector) heightIfAlone(n *node) (height float32, known bool) {
	a, entry := addressOf(n, assets.Proxies), assets.Entry{Block: n.Proxy.block, Low: n.Low, High: n.High}
	for a.Level > 0 {
		parent := a
		a.Level, entry = a.Level-1, assets.Entry{}
		columns, rows := s.world.Grid(assets.Proxies, a.Level)
		for q := range 4 {
			child := assets.Address{Table: assets.Proxies, Level: a.Level, X: 2*parent.X + q&1, Z: 2*parent.Z + q>>1}
			if child.X >= columns || child.Z >= rows {
				continue
			}
			if e, found := s.snapshot.index.Locate(s.requests, child, indexPriority); !found {
				return 0, false
			} else if e.High == n.High && e != (assets.Entry{}) {
				a, entry = child, e
			}
		}
		if entry == (assets.Entry{}) {
			return 0, true
		}
	}
	a.Table = assets.Cells
	cell, known := s.snapshot.index.Locate(s.requests, a, indexPriority)
	if entry.Size > 0 || assets.CellObjects(int(cell.Size)) != 1 {
		return 0, known
	}
	return entry.High - entry.Low, true
}

// sharpFrom returns the distances beyond which a node's cards and solids are within one level of their objects. The vertex
// shader also holds each card to the size of its own texels.
func (s *Selector) sharpFrom(n *node, h *proxy.Header) [2]float32 {
	from := s.ideal[n.Level] / 2
	return [2]float32{from, max(from, h.Solid*float32(s.view.Focal)/glsl.SharpPixels)}
}

// omitsTooMuch reports whether an object that a node's proxy leaves out may be large on screen.
func (s *Selector) omitsTooMuch(n *node) bool {
	m := &n.Proxy.measured
	return m.omitted(n.Level)*float32(s.view.Focal) > glsl.SharpPixels*(n.Distance-m.excess) && !s.showsAll(n)
}

// showsAll reports whether a node's proxy has a stand-in for each object of its cell. The stand-ins are then the tightest bounds
// that there are for those objects.
func (s *Selector) showsAll(n *node) bool {
	if q := &n.Proxy; n.Level > 0 || q.id == 0 || q.version != 0 {
		return false
	}
	entry, known := s.snapshot.index.Locate(s.requests, addressOf(n, assets.Cells), indexPriority)
	return known && assets.CellObjects(int(entry.Size)) == n.Proxy.measured.standIns
}

// holdCell asks for the cell of a node that must give way because of its error, since it may lie beyond the load radius.
func (s *Selector) holdCell(n *node) {
	if n.Split > 0 && s.view.Proxies {
		s.out.Held = append(s.out.Held, scene.HeldCell{X: int(n.X), Z: int(n.Z), Priority: min(n.Split/(n.Distance+1), 4) / 2})
	}
}
