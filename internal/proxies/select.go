package proxies

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/proxies/hlod"
	"github.com/farfield/farfield/internal/proxy"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer/residency"
)

// defaultCellSize is in metres. The distances at which proxies split scale with the cell.
const defaultCellSize = 256

// A Snapshot is what selection knows of the cache and of the scene's changes.
type Snapshot struct {
	index      block.IndexSnapshot
	proxies    *residency.Snapshot[feature.Buffered[proxy.Header]]
	versions   scene.ChangeVersions
	frame      int64
	errorScale float32
	shrinking  bool
	drawable   bool // the impostors are resident
}

// Snapshot returns what is resident now.
func (c *Cache) Snapshot(index block.IndexSnapshot) Snapshot {
	proxies := c.Cache.Snapshot()
	return Snapshot{index, proxies, c.scene.ChangeVersions(), c.Frame(), c.ErrorScale(), c.Shrinking(), c.impostors.Complete()}
}

// Draws are the proxies of one frame, and how they share the picture with the cells.
type Draws struct {
	// Fades has a dither range for each of the cells that Select was given.
	Fades []feature.Dither
	// Missing lists the cells and proxies that should be in the picture and are not.
	Missing []feature.Missing
	// Fading says that the picture will change in the next frame even if nothing arrives.
	Fading bool

	// Held lists the cells that are wanted because their proxies are too coarse, the most needed first.
	Held []scene.HeldCell

	proxies []draw
	// Two orders of the proxies, as sort keys: the slab in bySlab only, then the distance, then the index in proxies.
	bySlab, byDistance []uint64
}

// The lowest bit of each field of a sort key.
const distanceShift, slabShift = 20, 52

func (d *Draws) at(key uint64) *draw { return &d.proxies[key&(1<<distanceShift-1)] }

type draw struct {
	bytes        gpu.Range
	commands     [glsl.ProxyTypes]gpu.IndirectCommand
	corner       mgl64.Vec3
	bounds       lod.Box // from the corner
	origin, step float32
	looks
}

// A Selector decides, for every cell in view, whether its own objects are drawn or which proxy is.
type Selector struct {
	world     *assets.World
	builder   *proxy.Builder
	tree      hlod.Tree[square]
	ideal     []float32 // the tree's Splits, if memory were no object and the load radius at least the default
	lastFrame int64
	all       block.Walk

	// Of the present call.
	snapshot *Snapshot
	view     *feature.View
	cells    feature.Cells
	visible  feature.VisibleSet
	out      *Draws
	requests *residency.Requests
}

type node = hlod.Node[square]

// A square is what is known of a node's contents.
type square struct {
	block     assets.Block
	id        uint64 // of the proxy that it shows; 0 for none
	measured  measurement
	reach     float32 // of the file's objects beyond their cells
	version   uint32  // of the scene's changes
	known     bool    // its index entry has arrived
	empty     bool    // the file has nothing there
	cellShown bool    // its cell has taken over
}

func addressOf(n *node, table assets.Table) assets.Address {
	return assets.Address{Table: table, Level: int(n.Level), X: int(n.X), Z: int(n.Z)}
}

// NewSelector returns a selector for a cache's proxies.
func NewSelector(c *Cache) *Selector {
	w := c.ctx.World
	levels := w.Levels(assets.Proxies)
	s := &Selector{world: w, builder: c.builder, ideal: make([]float32, levels)}
	s.tree = hlod.Tree[square]{
		Owner: s, CellSize: w.CellSize, Splits: make([]float32, levels),
		Root: node{Level: int32(levels - 1), Low: float32(w.Heights[0]), High: float32(w.Heights[1])},
	}
	return s
}

// defaultCellDistance is View.CellDistance at the default load radius. Like that it stops growing with the picture, since the
// number of proxies would otherwise grow with the number of pixels.
func defaultCellDistance(v *feature.View) float64 {
	return min(v.Focal/feature.ProxyPixels, float64((&feature.View{LoadRadius: feature.DefaultLoadRadius}).DrawDistance()))
}

// SplitDistances gives, for each level, the distance within which a proxy gives way to finer ones when memory is no object.
func SplitDistances(dst []float32, v *feature.View, cellSize float64) {
	dst[0] = v.CellDistance()
	for level := 1; level < len(dst); level++ {
		dst[level] = max(float32(defaultCellDistance(v)*cellSize/defaultCellSize)*float32(int(1)<<level), dst[0])
	}
}

// Select chooses between the loaded cells and the resident proxies, and requests the proxies that it would have liked.
func (s *Selector) Select(snapshot *Snapshot, v *feature.View, cells feature.Cells, visible feature.VisibleSet, out *Draws, requests *residency.Requests) {
	s.snapshot, s.view, s.cells, s.visible, s.out, s.requests = snapshot, v, cells, visible, out, requests
	*out = Draws{
		Fades: append(out.Fades[:0], make([]feature.Dither, len(cells))...), Missing: out.Missing[:0], Held: out.Held[:0],
		proxies: out.proxies[:0], bySlab: out.bySlab[:0], byDistance: out.byDistance[:0],
	}
	// With proxies off, every loaded cell is drawn. The proxies are selected all the same, as the bounds of what is then missing.
	if !v.Proxies {
		for i := range out.Fades {
			out.Fades[i] = feature.Opaque
		}
		if v.IDs {
			return
		}
	}
	// After a pause, or while the cache shrinks, any node may have lost its proxy.
	s.tree.Sliced = v.Slicing && s.lastFrame+1 == snapshot.frame && !snapshot.shrinking
	s.tree.Hysteresis, s.lastFrame = v.Hysteresis, snapshot.frame
	SplitDistances(s.ideal, v, s.world.CellSize)
	for level, metres := range s.ideal {
		s.tree.Splits[level] = max(metres/snapshot.errorScale, s.ideal[0])
	}
	// A small load radius brings proxies nearer, but does not make them sharp there.
	s.ideal[0] = max(s.ideal[0], float32(defaultCellDistance(v)))
	ahead := v.PrefetchVelocity.Mul(feature.LookAhead)
	s.tree.Update(&v.View, [3]float32{float32(ahead[0]), float32(ahead[1]), float32(ahead[2])}, v.Frames)
	out.Fading = s.tree.Fading
	if v.LoadAll {
		s.all.Step(s.world, assets.Proxies, s.load)
	} else {
		s.all = block.Walk{}
	}
	slices.Sort(out.bySlab)
	for _, key := range out.bySlab {
		out.byDistance = append(out.byDistance, key&(1<<slabShift-1))
	}
	slices.Sort(out.byDistance)
	slices.SortStableFunc(out.Held, func(a, b scene.HeldCell) int { return cmp.Compare(b.Priority, a.Priority) })
}

// load asks for a proxy whether or not it is needed, and reports whether there is nothing left to wait for.
func (s *Selector) load(a assets.Address) (done bool) {
	entry, known := s.snapshot.index.Locate(s.requests, a, block.WalkPriority)
	n := node{Level: int32(a.Level), X: int32(a.X), Z: int32(a.Z), Proxy: square{known: known, block: entry.Block, version: s.snapshot.versions.Of(a.Level, a.X, a.Z)}}
	return known && entry.Size == 0 || s.snapshot.proxies.Find(idOf(a, n.Proxy.version)) != nil || s.Request(&n, block.WalkPriority)
}

// cell returns what is known of the cell of a node of level 0. It is zero if that is not loaded.
func (s *Selector) cell(n *node) feature.Cell {
	if i, loaded := s.cells.Find(int(n.X), int(n.Z)); loaded {
		return s.cells[i]
	}
	return feature.Cell{}
}

func (s *Selector) side(n *node) float64 { return s.world.CellSize * float64(int64(1)<<n.Level) }

func (s *Selector) bounds(n *node) (low, high mgl64.Vec3) {
	side := s.side(n)
	west, north := float64(n.X)*side, float64(n.Z)*side
	return mgl64.Vec3{west, float64(n.Low), north}, mgl64.Vec3{west + side, float64(n.High), north + side}
}

func (s *Selector) miss(n *node, table assets.Table) {
	low, high := s.bounds(n)
	reach := mgl64.Vec3{float64(n.Reach), 0, float64(n.Reach)}
	low, high = low.Sub(reach), high.Add(reach)
	if box := s.view.Box(low, high); s.view.SeesBox(&box) {
		s.out.Missing = append(s.out.Missing, feature.Missing{Address: addressOf(n, table), Low: low, High: high})
	}
}

// Find implements hlod.Owner.
func (s *Selector) Find(n *node) bool {
	q, a := &n.Proxy, addressOf(n, assets.Proxies)
	if !q.known {
		if columns, rows := s.world.Grid(assets.Proxies, a.Level); a.X >= columns || a.Z >= rows {
			q.known, q.empty = true, true
			return false
		}
		reach, reachKnown := s.snapshot.index.Reach(s.requests, a.Level, a.X, a.Z, 1)
		if entry, ok := s.snapshot.index.Locate(s.requests, a, 1); ok && reachKnown {
			q.known, q.block, q.reach, q.empty = true, entry.Block, reach, entry == (assets.Entry{})
			if !q.empty {
				n.Low, n.High = entry.Low, entry.High
			}
		}
	}
	q.version = s.snapshot.versions.Of(a.Level, a.X, a.Z)
	if q.empty && q.version != 0 {
		n.Low, n.High = float32(s.world.Heights[0]), float32(s.world.Heights[1])
	}
	if q.empty && q.version == 0 {
		return false
	}
	s.measure(n)
	return true
}

// Keep implements hlod.Owner.
func (s *Selector) Keep(n *node) bool {
	q, proxies := &n.Proxy, s.snapshot.proxies
	if q.known && q.block.Size == 0 && q.version == 0 { // its objects are too small to show
		s.Drop(n)
		return true
	}
	id := idOf(addressOf(n, assets.Proxies), q.version)
	if q.id != id && proxies.Find(id) != nil {
		s.Drop(n)
		q.id = id
	}
	if q.id != 0 && proxies.Use(s.requests, q.id) == nil {
		q.id = 0
	}
	return q.id == id
}

// Request implements hlod.Owner. An older proxy will do meanwhile. One that is damaged, or for which there is no room, is left out
// so that it does not hold up all that is beside it.
func (s *Selector) Request(n *node, priority float32) bool {
	q := &n.Proxy
	if !q.known {
		return q.id != 0
	}
	it := itemOf(s.builder, idOf(addressOf(n, assets.Proxies), q.version), q.block)
	s.snapshot.proxies.Want(s.requests, it, priority)
	return q.id != 0 || s.snapshot.proxies.Unavailable(it.ID)
}

// Drop implements hlod.Owner. A proxy with changes is evicted at once, since it is most often out of date.
func (s *Selector) Drop(n *node) {
	q := &n.Proxy
	if _, changed := splitID(q.id); changed {
		s.snapshot.proxies.Drop(s.requests, q.id)
	}
	q.id = 0
	s.snapshot.proxies.Abandon(s.requests, idOf(addressOf(n, assets.Proxies), q.version))
}

// CellReady implements hlod.Owner. Once a cell has taken over, a mesh that goes missing does not bring the proxy back.
func (s *Selector) CellReady(n *node) bool {
	s.holdCell(n)
	cell := s.cell(n)
	n.Proxy.cellShown = cell.Ready || cell.Uploaded && n.Proxy.cellShown
	return n.Proxy.cellShown || cell.Empty
}

// ShowProxy implements hlod.Owner.
func (s *Selector) ShowProxy(n *node, d feature.Dither) {
	q := &n.Proxy
	if s.visible.List != nil && q.version == 0 && s.overhang(n) == 0 && s.visible.Hides(addressOf(n, assets.Proxies)) {
		return
	}
	// On level 0, ShowCell sees to what is left out.
	if n.Level > 0 && s.omitsTooMuch(n) {
		s.miss(n, assets.Proxies)
	}
	entry := s.snapshot.proxies.Find(q.id)
	if entry == nil || !s.snapshot.drawable {
		if !q.known || q.block.Size > 0 {
			s.miss(n, assets.Proxies)
		}
		return
	}
	h := &entry.Value.Value
	corner, _ := s.bounds(n)
	corner[1] = 0
	box := s.view.Box(corner, corner)
	for c := range box.Min {
		box.Min[c] += h.Min[c]
		box.Max[c] += h.Max[c]
	}
	if h.Groves+h.Cards+h.Indices > 0 && s.view.SeesBox(&box) {
		index, bytes := len(s.out.proxies), entry.Value.Range
		s.out.bySlab = append(s.out.bySlab, uint64(bytes.Slab)<<slabShift|uint64(math.Float32bits(n.Distance))<<distanceShift|uint64(index))
		s.out.proxies = append(s.out.proxies, draw{bytes, commandsFor(h, bytes, uint32(index)), corner, lod.Box{Min: h.Min, Max: h.Max}, h.Origin, h.Step, looks{d, s.sharpFrom(n, h), float32(n.Level)}})
	}
}

// ShowCell implements hlod.Owner.
func (s *Selector) ShowCell(n *node, d feature.Dither) {
	if d.Empty() && !s.lacksCell(n) {
		return
	}
	switch i, loaded := s.cells.Find(int(n.X), int(n.Z)); {
	case loaded && s.cells[i].Uploaded && !s.view.Proxies: // it is drawn in any case
	case loaded && s.cells[i].Uploaded && !d.Empty():
		s.out.Fades[i] = d
	case !loaded || !s.cells[i].Empty:
		s.miss(n, assets.Cells)
	}
}

// lacksCell reports whether the proxy that is shown for a cell leaves out objects that count as missing. By distance alone, a
// proxy is within one level of its cell down to half the distance at which it gives way.
func (s *Selector) lacksCell(n *node) bool {
	return n.Distance < s.ideal[0]/2 && !s.showsAll(n) || s.omitsTooMuch(n)
}
